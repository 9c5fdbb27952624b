from pathlib import Path

import pytest

from learn_tui.core import paths
from learn_tui.core.errors import CredentialsError, UsageError
from learn_tui.core.llm.providers import choose_model, endpoint
from learn_tui.core.settings import Model
from learn_tui.core.settings_files import load_settings


@pytest.mark.parametrize(
    ("setting", "name", "url"),
    [
        (Model(" Ollama : qwen3:8b "), "ollama:qwen3:8b", "http://localhost:11434/v1"),
        (Model("local:m", "http://127.0.0.1:9000/"), "local:m", "http://127.0.0.1:9000/v1"),
        (Model("local:m", "http://box/api/v2/"), "local:m", "http://box/api/v2"),
        (Model("anthropic:m", "http://proxy"), "anthropic:m", "http://proxy"),
        (Model("openrouter:a/b:free"), "openrouter:a/b:free", "https://openrouter.ai/api/v1"),
    ],
)
def test_one_setting_names_the_model_and_its_address(setting, name, url):
    assert (endpoint(setting).name, endpoint(setting).url) == (name, url)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        (Model(), "no model is chosen"),
        (Model("qwen3:8b"), "PROVIDER:MODEL"),
        (Model("local:http://box"), "not be an address"),
        (Model("openai:"), "PROVIDER:MODEL"),
        (Model("local:m", "localhost:8080"), "should look like"),
        (Model("local:m", "http://box:port"), "should look like"),
        (Model("local:m", "http://me:pw@box/v1"), "keep keys out"),
        (Model("local:m", "", 0), "timeout_seconds"),
    ],
)
def test_a_bad_setting_says_what_is_wrong(setting, message):
    with pytest.raises(UsageError, match=message):
        endpoint(setting)


def test_only_a_providers_own_service_needs_a_key():
    with pytest.raises(CredentialsError, match="OPENAI_API_KEY is not set"):
        endpoint(Model("openai:m")).key()
    assert endpoint(Model("openai:m", "http://box/v1")).key() == ""


def test_a_key_that_belongs_to_a_proxy_goes_to_the_proxy(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://proxy/v1")
    assert endpoint(Model("openai:m")).host == "proxy"
    assert endpoint(Model("ollama:m")).host == "localhost:11434"


def test_a_choice_is_saved_without_its_key(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "plain-words")
    choose_model(Model("Anthropic:m"))
    assert load_settings(None).settings.model == Model("anthropic:m")
    assert "plain-words" not in Path(paths.config_file()).read_text()
