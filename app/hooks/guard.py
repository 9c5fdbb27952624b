"""What keeps a hook from hurting its host: a deadline, a log for its trouble, and exit 0. Lean."""

import _signal  # pyright: ignore[reportMissingImports] - `signal`, without the enums it builds
import _thread
import os
import sys
import time
from collections.abc import Callable
from typing import NoReturn

from ...core import hook_log
from ...core.capture import spool
from ...core.deadline import DEADLINE_VARIABLE, deadline
from ...core.learnings.index import Index
from ...core.learnings.workspace import Workspace

_LOCK_WAIT_SECONDS = 0.05
_GRACE_SECONDS = 0.25


def hook_workspace(cwd: str) -> Workspace:
    """A workspace that does not queue for a busy index."""
    return Workspace(cwd, Index(wait=_LOCK_WAIT_SECONDS))


def run_guarded(hook: str, job: Callable[[], None], seconds: float = 1.0) -> NoReturn:
    """Run `job` as the hook of that shell or agent, wake the worker, and exit with 0.

    Have `job` spool its Run before it looks for a hint: the deadline then costs only the hint.
    """
    seconds = deadline(os.environ.get(DEADLINE_VARIABLE), seconds)

    def give_up(*_: object) -> None:
        _thread.start_new_thread(_after, (_GRACE_SECONDS, os._exit, 0))  # the log may hang too
        hook_log.log(hook, f"the hook gave up after {seconds:g} s")
        _finish(hook)

    # A signal interrupts a regular expression; a thread outlasts SQLite or a stuck disk.
    _signal.signal(_signal.SIGALRM, give_up)
    _signal.setitimer(_signal.ITIMER_REAL, seconds)
    _thread.start_new_thread(_after, (seconds + _GRACE_SECONDS, give_up))
    try:
        with hook_log.logged(hook):
            job()
            sys.stdout.flush()
    finally:
        _finish(hook)


def _after(seconds: float, action: Callable[..., object], *arguments: object) -> None:
    time.sleep(seconds)
    action(*arguments)


def _finish(hook: str) -> NoReturn:
    try:
        with hook_log.logged(hook):
            spool.wake_worker()
            hook_log.note_fired(hook)
    finally:
        os._exit(0)
