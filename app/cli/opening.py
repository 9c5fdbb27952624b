"""How a command gets at the learnings."""

from collections.abc import Callable
from typing import TypeVar

from ...core import worker
from ...core.learnings import catalog
from ...core.learnings.workspace import Workspace
from .report import progress_bar

T = TypeVar("T")


def read_learnings(workspace: Workspace, job: Callable[[], T]) -> T:
    """Bring the index up to date, then run `job`, which runs again if the index proves damaged."""
    with progress_bar("Indexing") as progress:
        worker.refresh(workspace, progress)
        return catalog.healing(workspace, job, progress)
