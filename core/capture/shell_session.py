"""The small files through which a hooked shell hears from the worker and from `run`. Lean."""

import json
import os
import time

from .. import paths
from ..cmdline.run import Run
from ..files import make_folder, read_text, write_atomic

_HANDOVER_SECONDS = 10
_KEPT_SECONDS = 3600
_HANDOVER_LIMIT = 2**23


def current() -> str:
    """The hooked shell that this process runs in, as `SHELL-PID-NUMBER`, or ""."""
    return os.environ.get("LEARN_TUI_SESSION", "")


def is_child_of_shell() -> bool:
    return current().split("-")[1:2] == [str(os.getppid())]


def await_fix(session: str) -> str:
    """Make the file, and return its path, that has the shell report its successes too."""
    make_folder(paths.state_dir())
    make_folder(_folder())
    os.close(os.open(path := _path(session, "awaits"), os.O_WRONLY | os.O_CREAT, 0o600))
    os.utime(path)
    return path


def is_awaiting(session: str) -> bool:
    return os.path.exists(_path(session, "awaits"))


def stop_awaiting(session: str) -> None:
    _remove(_path(session, "awaits"))


def hand_over(run: Run) -> None:
    """Leave the redacted failure that `run` has spooled for the hook, which gives the hint."""
    write_atomic(_path(run.session, "ran"), json.dumps(run), durable=False)


def take_over(session: str) -> Run | None:
    if not os.path.exists(path := _path(session, "ran")):
        return None
    fresh = time.time() - os.path.getmtime(path) < _HANDOVER_SECONDS
    text = read_text(path, _HANDOVER_LIMIT)
    _remove(path)
    return Run(*json.loads(text)) if fresh else None


def note_advice(session: str, rule_id: str, fix: str) -> None:
    """For an agent's session, which has no variables of its own to keep them in."""
    write_atomic(_path(session, "advised"), json.dumps([rule_id, fix]), durable=False)


def rule_followed(session: str, command: str) -> str:
    """The rule behind the last advice, if `command` is that advice."""
    if not os.path.exists(path := _path(session, "advised")):
        return ""
    rule_id, fix = json.loads(read_text(path, _HANDOVER_LIMIT))
    return rule_id if fix.split() == command.split() else ""


def forget_old() -> None:
    """A shell that has closed leaves its files behind."""
    for entry in os.scandir(_folder()) if os.path.isdir(_folder()) else ():
        try:
            if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                _remove(entry.path)
        except FileNotFoundError:
            continue


def _folder() -> str:
    return os.path.join(paths.state_dir(), "shells")


def _path(session: str, kind: str) -> str:
    name = "".join(char for char in session[:100] if char.isalnum() or char == "-")
    return os.path.join(_folder(), f"{name}.{kind}")


def _remove(path: str) -> None:
    try:  # noqa: SIM105 - contextlib is not lean
        os.unlink(path)
    except FileNotFoundError:
        pass
