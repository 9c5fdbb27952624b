"""The history that set-up imports, and what it shows."""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from .. import worker
from ..errors import LearnError, explain
from ..learnings import catalog
from ..learnings.indexing import Progress
from ..learnings.workspace import Workspace
from ..mistakes.came_back import CameBack, came_back
from ..sources.importer import Summary, import_history, unread_history

_TROUBLE = (LearnError, OSError, sqlite3.Error)


class Backlog(NamedTuple):
    files: int = 0
    size: int = 0
    """In bytes."""


class Harvest(NamedTuple):
    summary: Summary
    came_back: CameBack
    failure: str = ""
    """What stopped the import as a whole."""
    problems: tuple[str, ...] = ()


def backlog(workspace: Workspace) -> Backlog:
    try:
        sizes = unread_history(workspace)
    except _TROUBLE:
        return Backlog()  # the import meets the same trouble, and reports it
    return Backlog(len(sizes), sum(sizes))


def harvest(
    workspace: Workspace, progress: Progress, cancelled: Callable[[], bool] = lambda: False
) -> Harvest:
    """Import from the usual places. What came back is of the whole store, so a rerun shows it."""
    summary = Summary()
    try:
        # What the hooks have seen is stored first, so that it is not taken for new.
        worker.refresh(workspace)
        summary = import_history(workspace, progress=progress, cancelled=cancelled)
        if summary.cancelled:
            return Harvest(summary, CameBack())
        found = catalog.healing(workspace, lambda: came_back(workspace))
    except _TROUBLE as error:
        return Harvest(summary, CameBack(), explain(error))
    entered = worker.after_change(workspace, everywhere=bool(summary.added or summary.fixes))
    return Harvest(summary, found, problems=entered.problems)
