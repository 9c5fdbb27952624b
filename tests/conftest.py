import os
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Under `nohup` or `&` the tests' shells would ignore these too. A handler is not inherited.
for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)

_PERSONAL_PREFIXES = ("XDG_", "LEARN_TUI_", "TMUX", "GIT_", "CLAUDE_", "CODEX_", "PI_", "ATUIN_")
_PERSONAL_PREFIXES += ("OPENAI_", "ANTHROPIC_", "OPENROUTER_", "OLLAMA_", "GEMINI_", "OPENCODE_")
_PERSONAL_PREFIXES += ("STY", "ZELLIJ", "KITTY_")
_PERSONAL = {"NO_COLOR", "FORCE_COLOR", "EDITOR", "VISUAL", "ZDOTDIR", "DISPLAY", "WAYLAND_DISPLAY"}


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home folder, which is also the working folder. No test sees the real one."""
    folder = tmp_path_factory.mktemp("home").resolve()
    for name in list(os.environ):
        if name in _PERSONAL or name.startswith(_PERSONAL_PREFIXES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    # Named outright, so that tests find the same folders on macOS.
    for kind, place in (("DATA", ".local/share"), ("STATE", ".local/state")):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder / place))
    for kind in ("CONFIG", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder / f".{kind.lower()}"))
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def project(home, monkeypatch):
    """A project named `shop` with an empty store, as the working folder."""
    folder = home / "shop"
    (folder / ".terraphim" / "learnings").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder
