"""Load these with `pytest_plugins = ["model_fixtures"]`."""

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
