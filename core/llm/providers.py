"""The model setting, and where it leads. Nothing here imports a client or sends anything."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from .. import paths
from ..errors import CredentialsError, UsageError
from ..settings import Model
from ..settings_files import load_settings, save_user_settings


@dataclass(frozen=True)
class Provider:
    name: str
    title: str
    url: str
    key_variable: str
    example: str
    hosted: bool = True
    url_variable: str = ""
    """The provider's own way to name a proxy, whose key must not go anywhere else."""


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openrouter",
            "OpenRouter",
            "https://openrouter.ai/api/v1",
            "OPENROUTER_API_KEY",
            "anthropic/claude-sonnet-4.6",
        ),
        Provider(
            "anthropic",
            "Anthropic",
            "https://api.anthropic.com",
            "ANTHROPIC_API_KEY",
            "claude-sonnet-5-5",
            url_variable="ANTHROPIC_BASE_URL",
        ),
        Provider(
            "openai",
            "OpenAI",
            "https://api.openai.com/v1",
            "OPENAI_API_KEY",
            "gpt-6.1-sol",
            url_variable="OPENAI_BASE_URL",
        ),
        Provider(
            "ollama", "Ollama", "http://localhost:11434/v1", "OLLAMA_API_KEY", "qwen3", hosted=False
        ),
        Provider(
            "local",
            "llama.cpp or another server",
            "http://localhost:8080/v1",
            "LEARN_TUI_API_KEY",
            "default",
            hosted=False,
        ),
    )
}


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    model: str
    url: str
    timeout: float
    thinking: str = "default"

    @property
    def name(self) -> str:
        return f"{self.provider.name}:{self.model}"

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_hosted(self) -> bool:
        """Whether this is the provider's own service, not a server that speaks its protocol."""
        return self.provider.hosted and self.url == self.provider.url

    def key(self) -> str:
        """Read when needed and kept nowhere. A server of one's own may need none."""
        variable = self.provider.key_variable
        key = os.environ.get(variable, "").strip()
        if not key and self.is_hosted:
            raise CredentialsError(
                f"{variable} is not set: export your {self.provider.title} key, then start again"
            )
        if not (key.isascii() and key.isprintable()):
            raise CredentialsError(f"{variable} holds characters that no key has: copy it again")
        return key


def endpoint(setting: Model) -> Endpoint:
    if not setting.name.strip():
        raise UsageError(
            "no model is chosen: `learn-tui teach` asks for one, "
            f"or set [model] name in {paths.with_tilde(paths.config_file())}"
        )
    prefix, _, model = (part.strip() for part in setting.name.partition(":"))
    provider = PROVIDERS.get(prefix.lower())
    if not provider or not model:
        raise UsageError(
            f"the model {setting.name!r} should be PROVIDER:MODEL, such as ollama:qwen3; "
            f"the providers are {', '.join(PROVIDERS)}"
        )
    if "://" in model:
        raise UsageError("the model's name should not be an address; base_url holds that")
    if not 0 < setting.timeout_seconds <= 86_400:
        raise UsageError("the model's timeout_seconds should be above 0 and at most 86400")
    url = setting.base_url.strip() or os.environ.get(provider.url_variable, "").strip()
    url = _address(url or provider.url, provider)
    return Endpoint(provider, model, url, setting.timeout_seconds, setting.thinking)


def chosen_model() -> Model:
    """Read afresh, since it can change while the app runs. No project can set it."""
    return load_settings(None).settings.model


def choose_model(setting: Model) -> None:
    """Check the choice and write it to the user's settings."""
    chosen = endpoint(setting)
    url = chosen.url if setting.base_url.strip() else ""
    save_user_settings("model", name=chosen.name, base_url=url)


def _address(url: str, provider: Provider) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        parts, usable = None, False
    if not parts or not usable or not url.isprintable() or " " in url:
        raise UsageError(f"the model's address should look like {provider.url}")
    if parts.username or parts.query:
        raise UsageError(f"keep keys out of the model's address: export {provider.key_variable}")
    # Servers print their bare address when they start, and that is what people paste.
    bare = not parts.path.strip("/") and provider.url.endswith("/v1")
    return url.rstrip("/") + ("/v1" if bare else "")
