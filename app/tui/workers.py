"""Disk, index and model work, off the thread that draws."""

import asyncio
import sqlite3
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual.dom import DOMNode
from textual.widget import Widget

from ...core.errors import LearnError, explain
from ...core.text import printable

T = TypeVar("T")
_MOST_UNDOS = 100


def background(
    owner: DOMNode,
    job: Callable[[], T],
    then: Callable[[T], object] = lambda _: None,
    *,
    latest: str = "",
    failed: Callable[[str], object] | None = None,
) -> None:
    """Run `job` in a thread, then `then(result)` on the app's own.

    Of the jobs that share a `latest` name, only the newest one's result is used. A failure is
    shown as a notice, or handed to `failed`.
    """

    async def run() -> None:
        try:
            result = await asyncio.to_thread(job)
        except (LearnError, OSError, UnicodeError, sqlite3.Error) as error:
            if failed:
                failed(printable(explain(error)))
            else:
                tell(owner, explain(error), error=True)
        else:
            if owner.app.is_running and (not isinstance(owner, Widget) or owner.is_attached):
                then(result)

    owner.run_worker(run, group=latest or "background", exclusive=bool(latest))


class UndoHistory:
    """Runs a tab's changes one at a time. `report(message, error=…)` hears how each ended."""

    def __init__(self, owner: DOMNode, report: Callable[..., None]) -> None:
        self._owner, self._report = owner, report
        self._undos: deque[Callable[[], object]] = deque(maxlen=_MOST_UNDOS)
        self._in_turn = threading.Lock()

    def run(self, change: Callable[[], str]) -> None:
        def job() -> str:
            with self._in_turn:
                return change()

        background(self._owner, job, self._report, failed=partial(self._report, error=True))

    def keep(self, undo: Callable[[], object]) -> None:
        self._undos.append(undo)

    def undo(self) -> None:
        def latest() -> str:
            if not self._undos:
                return "There is nothing to undo."
            self._undos.pop()()
            return "Undone."

        self.run(latest)


async def saved(node: DOMNode, write: Callable[[], object]) -> bool:
    """Wait for `write` in a thread. If it fails, the user is told."""
    try:
        await asyncio.to_thread(write)
    except (LearnError, OSError) as error:
        tell(node, f"Not saved: {explain(error)}", error=True)
        return False
    return True


def tell(node: DOMNode, message: str, *, error: bool = False) -> None:
    """A notice whose text stays text."""
    severity = "error" if error else "information"
    node.app.notify(printable(message), severity=severity, markup=False, timeout=8 if error else 3)
