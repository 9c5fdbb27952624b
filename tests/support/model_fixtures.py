"""Load these with `pytest_plugins = ["model_fixtures"]`."""

import sys

import pytest
from scripted_model import ScriptedModel


@pytest.fixture
def model(embedding_cache):
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def embedding_cache(request, monkeypatch):
    """The real embedding model, downloaded once into pytest's cache and never into a home."""
    folder = str(request.config.cache.mkdir("huggingface"))
    monkeypatch.setenv("HF_HOME", folder)
    monkeypatch.setenv("HF_HUB_CACHE", folder)
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    # The library reads its variables once, which may have been in another test's home.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", folder)
    return folder


@pytest.fixture
def embeddings(embedding_cache):
    """For a test that cannot do with text similarity in their place."""
    if sys.version_info >= (3, 15):
        pytest.importorskip("onnxruntime")
