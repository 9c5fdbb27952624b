"""Disk, index and model work, off the thread that draws."""

import asyncio
import sqlite3
from collections.abc import Callable
from typing import TypeVar

from textual.dom import DOMNode
from textual.widget import Widget

from ...core.errors import LearnError, explain
from ...core.text import printable

T = TypeVar("T")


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


def tell(node: DOMNode, message: str, *, error: bool = False) -> None:
    """A notice whose text stays text."""
    severity = "error" if error else "information"
    node.app.notify(printable(message), severity=severity, markup=False, timeout=8 if error else 3)
