"""A store: one folder of Markdown files."""

import os
from typing import NamedTuple

from .learning import GLOBAL, Learning


class Store(NamedTuple):
    folder: str
    source: str
    """`Project` or `Global`."""
    root: str = ""
    """The project's folder, for a project store."""
    vouched_only: bool = False
    """It is seen without what this user neither wrote nor accepted."""

    @property
    def is_private(self) -> bool:
        return self.source == GLOBAL

    def path_for(self, learning: Learning) -> str:
        prefix = "correction" if learning.category else "learning"
        return os.path.join(self.folder, f"{prefix}-{learning.id}.md")


def is_learning_name(name: str) -> bool:
    """Any other file in a store is left as it is."""
    lowered = name.lower()
    return lowered.endswith(".md") and lowered.startswith(("learning-", "correction-"))


def signature(status: os.stat_result) -> int:
    """Changes whenever the file does, even if its modification time is put back."""
    return hash((status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino)) % 2**40
