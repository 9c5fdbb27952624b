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
# Reading and redacting a longer command can take all of a hook's time.
_LONG_COMMAND = 16 * 1024
_OVERTIME_SECONDS = 60.0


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


def allow_overtime(command: str, *answer_descriptors: int) -> None:
    """For a long command, the job goes on in a child, which lets go of the host at the deadline.

    Call this before opening the index: a SQLite connection does not survive a fork.
    """
    if len(command) <= _LONG_COMMAND:
        return
    left = _signal.setitimer(_signal.ITIMER_REAL, 0)[0] or _GRACE_SECONDS
    waiting, holding = os.pipe()
    if os.fork():
        os.close(holding)
        os.read(waiting, 1)
        os._exit(0)
    give_up = _signal.getsignal(_signal.SIGALRM)

    def let_go() -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2, *answer_descriptors, holding):
            os.dup2(nowhere, descriptor, inheritable=descriptor <= 2)

    def go_on_alone(*_: object) -> None:
        _signal.signal(_signal.SIGALRM, give_up)
        _signal.setitimer(_signal.ITIMER_REAL, _OVERTIME_SECONDS)
        os.setsid()
        let_go()

    _signal.signal(_signal.SIGALRM, go_on_alone)
    _signal.setitimer(_signal.ITIMER_REAL, left)
    _thread.start_new_thread(_after, (left + _GRACE_SECONDS, let_go))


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
