"""The user's folders. Plain strings, since platformdirs and pathlib would slow every hook."""

import os
import sys


def home() -> str:
    return os.path.expanduser("~")


def _user_folder(variable: str, linux: str, macos: str) -> str:
    chosen = os.environ.get(variable, "")
    if os.path.isabs(chosen):
        return chosen
    return os.path.join(home(), macos if sys.platform == "darwin" else linux)


def user_data() -> str:
    return _user_folder("XDG_DATA_HOME", ".local/share", "Library/Application Support")


def data_dir() -> str:
    """Holds `sessions/` and `graph/`."""
    chosen = os.environ.get("LEARN_TUI_DATA")
    if chosen:
        return os.path.abspath(os.path.expanduser(chosen))
    return os.path.join(user_data(), "learn-tui")


def config_dir() -> str:
    base = _user_folder("XDG_CONFIG_HOME", ".config", "Library/Application Support")
    return os.path.join(base, "learn-tui")


def config_file() -> str:
    return os.path.join(config_dir(), "config.toml")


def cache_dir() -> str:
    """Holds only what can be derived again."""
    return os.path.join(_user_folder("XDG_CACHE_HOME", ".cache", "Library/Caches"), "learn-tui")


def state_dir() -> str:
    """Holds the spool, the log and what the app remembers."""
    base = _user_folder("XDG_STATE_HOME", ".local/state", "Library/Application Support")
    return os.path.join(base, "learn-tui")


def upwards(folder: str) -> list[str]:
    """`folder` and each of its parents, nearest first."""
    found = [folder]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def with_tilde(path: str) -> str:
    """Whether `path` goes through a home that is a link, or straight to where that leads."""
    for own in (home().rstrip("/"), os.path.realpath(home()).rstrip("/")):
        if own and is_inside(path, own):
            return "~" + path[len(own) :]
    return path
