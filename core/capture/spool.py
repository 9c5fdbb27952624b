"""Where hooks leave their Runs for the worker to store. Lean.

An entry is one file, renamed into place, so appending takes no lock and is whole or nothing.
The lock on the folder belongs to whoever is draining it.
"""

import json
import os
import sys
import time
from typing import Any, NamedTuple

from .. import paths
from ..cmdline.run import Run
from ..cmdline.scrub import COMMAND_LIMIT, scrubbed
from ..files import Lock, LockBusyError, make_folder, read_text, write_atomic
from ..learnings.workspace import Workspace

_SUFFIX = ".json"
_ENTRY_LIMIT = 64 * 2**20
_WORKER = "learn_tui.core.worker"


class SpoolEntry(NamedTuple):
    run: Run
    duration: float = 0.0
    """How many seconds the command took, where that is known."""
    followed: str = ""
    """The id of the rule whose advice this command was."""
    hint: dict[str, Any] | None = None
    """A `GivenHint`'s fields. The Run then only names the folder."""


def folder() -> str:
    # The number is the format's version.
    return os.path.join(paths.state_dir(), "spool-1")


def submit(workspace: Workspace, run: Run, duration: float = 0.0, followed: str = "") -> Run | None:
    """Redact a Run and append it. Returns it as appended, or None if it is not to be kept."""
    settings = workspace.settings.learnings
    if not settings.enabled or len(run.command) > COMMAND_LIMIT:
        return None
    workspace.require_redaction()
    run = scrubbed(run._replace(cwd=run.cwd or workspace.cwd), workspace.redactor, settings)
    append(run, duration, followed)
    return run


def append(run: Run, duration: float = 0.0, followed: str = "") -> None:
    """Append a Run that is redacted already."""
    # Its time is part of its key, which keeps it single if it is recorded twice.
    run = run._replace(time=run.time or time.time())
    _append(SpoolEntry(run, duration, followed))


def append_hint(cwd: str, hint: dict[str, Any]) -> None:
    """Append a hint that is redacted already. An earlier release's worker sees only a no-op."""
    _append(SpoolEntry(Run(":", 0, cwd=cwd, time=time.time()), hint=hint))


def _append(entry: SpoolEntry) -> None:
    text = json.dumps(entry._asdict() | {"run": entry.run._asdict()})
    make_folder(paths.state_dir())
    name = f"{time.time_ns():020}-{os.getpid()}{_SUFFIX}"
    write_atomic(os.path.join(folder(), name), text, durable=False)


def waiting() -> list[str]:
    """The entries' files, oldest first."""
    try:
        names = os.listdir(spool := folder())
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [os.path.join(spool, name) for name in sorted(names) if name.endswith(_SUFFIX)]


def read(path: str) -> SpoolEntry:
    stored = json.loads(read_text(path, _ENTRY_LIMIT))
    return SpoolEntry(
        Run(**stored["run"]), stored["duration"], stored["followed"], stored.get("hint")
    )


def is_being_drained() -> bool:
    try:
        with Lock(folder(), wait=0):
            return False
    except LockBusyError:
        return True


def wake_worker() -> None:
    """Start the worker, unless it is running: it looks again after it has let go of the lock."""
    if not waiting() or is_being_drained():
        return
    start_detached(f"from {_WORKER} import main; main()")


def start_detached(code: str, *arguments: str) -> None:
    silenced = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    command = [*python_command(code), *arguments]
    try:
        os.posix_spawn(command[0], command, os.environ, file_actions=silenced, setsid=True)
    except NotImplementedError:
        # conda-forge's and uv's Pythons are built for a C library without that flag. A process
        # group of its own also keeps Ctrl-C and the terminal's hangup away from the child.
        os.posix_spawn(command[0], command, os.environ, file_actions=silenced, setpgroup=0)


def python_command(code: str) -> list[str]:
    """This interpreter, deaf to PYTHONPATH and to any `json.py` in the user's folder."""
    return [sys.executable, "-EPc", code]
