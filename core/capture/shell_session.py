"""A shell's or an agent's live session: what its failure sets off, and its small files. Lean."""

import json
import os
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from .. import hook_log, paths
from ..cmdline.run import HUMAN, Run
from ..files import make_folder, read_text, write_atomic
from ..learnings.workspace import Workspace
from . import spool
from .ending import why_ignored

if TYPE_CHECKING:
    from ..suggest.suggest import Suggestion

_HANDOVER_SECONDS = 10
_KEPT_SECONDS = 3600
_HANDOVER_LIMIT = 2**23


def on_failure(
    workspace: Workspace,
    run: Run,
    environment: Mapping[str, str],
    duration: float = 0.0,
    followed: str = "",
    before_hint: Callable[[Run | None], object] = lambda _: None,
) -> "Suggestion | None":
    """Spool a failure, await its fix and find its hint. The caller then wakes the worker.

    The folder is the workspace's, and the error text is `run.output`. `before_hint` is given the
    Run as it was spooled, ahead of a search that a deadline may cut short. It is not called for
    what is ignored, or is no failure.
    """
    from ..cmdline.failure import is_failure

    settings = workspace.settings.learnings
    if not is_failure(run) or why_ignored(settings, run):
        return None
    workspace.require_redaction()  # a hint is redacted too
    kept = None
    # A spool that cannot be written to leaves the store with its fixes to give.
    with hook_log.logged(run.session.partition("-")[0] if run.actor == HUMAN else run.actor):
        followed = followed or rule_followed(run.session, run.command)
        kept = spool.submit(workspace, run, duration, followed)
        await_fix(run.session)
    before_hint(kept)
    from ..suggest.live_hint import live_hint

    # Rules were learned from stored output, but a fix needs the command's real values.
    return live_hint(workspace, run._replace(output=(kept or run).output), environment)


def current() -> str:
    """The hooked shell that this process runs in, as `SHELL-PID-NUMBER`, or ""."""
    return os.environ.get("LEARN_TUI_SESSION", "")


def is_child_of_shell() -> bool:
    return current().split("-")[1:2] == [str(os.getppid())]


def await_fix(session: str) -> str:
    """Make the file, and return its path, that has the shell report its successes too."""
    os.close(os.open(path := note_file(session, "awaits"), os.O_WRONLY | os.O_CREAT, 0o600))
    os.utime(path)
    return path


def note_file(session: str, kind: str) -> str:
    """Where to keep a small note on a session. It is deleted an hour after its last change."""
    make_folder(paths.state_dir())
    make_folder(folder())
    return _path(session, kind)


def marker(session: str) -> str:
    return _path(session, "awaits")


def is_awaiting(session: str) -> bool:
    return os.path.exists(marker(session))


def stop_awaiting(session: str) -> None:
    _remove(marker(session))


def hand_over(run: Run) -> None:
    """Leave the redacted failure that `run` has spooled for the hook, which gives the hint."""
    write_atomic(_path(run.session, "ran"), json.dumps(run), durable=False)


def take_over(session: str) -> Run | None:
    return Run(*json.loads(text)) if (text := _taken(session, "ran")) else None


def _taken(session: str, kind: str) -> str:
    """What the command that has just ended left for the hook. It is given once."""
    if not os.path.exists(path := _path(session, kind)):
        return ""
    fresh = time.time() - os.path.getmtime(path) < _HANDOVER_SECONDS
    text = read_text(path, _HANDOVER_LIMIT)
    _remove(path)
    return text if fresh else ""


def leave_for_key(session: str, fix: "Suggestion | None") -> None:
    """Have the hook, as the running command ends, put this redacted fix on the key, or none."""
    if session:
        write_atomic(note_file(session, "key"), json.dumps(fix), durable=False)
        await_fix(session)


def left_for_key(session: str) -> "list[Suggestion] | None":
    """The one fix for the key, or no fix. None if the key stays as it is."""
    if not (text := _taken(session, "key")):
        return None
    from ..suggest.candidate import Suggestion

    return [Suggestion(*fields)] if (fields := json.loads(text)) else []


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
    for entry in os.scandir(folder()) if os.path.isdir(folder()) else ():
        try:
            if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                _remove(entry.path)
        except FileNotFoundError:
            continue


def folder() -> str:
    return os.path.join(paths.state_dir(), "shells")


def _path(session: str, kind: str) -> str:
    name = "".join(char for char in session[:100] if char.isalnum() or char == "-")
    return os.path.join(folder(), f"{name}.{kind}")


def _remove(path: str) -> None:
    try:  # noqa: SIM105 - from Python 3.13, `typing` no longer brings contextlib with it
        os.unlink(path)
    except FileNotFoundError:
        pass
