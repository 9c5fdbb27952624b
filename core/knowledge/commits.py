"""What the file of batches tells without loading the graph's libraries. Each commit ends in it."""

import os

from .. import paths


def _path() -> str:
    return os.path.join(paths.data_dir(), "graph", "batches.jsonl")


def extent() -> int:
    """Grows with every commit; 0 while there are no ledgers."""
    return os.path.getsize(_path()) if os.path.isfile(_path()) else 0


def first() -> str:
    """The first batch, which tells these ledgers from ones that were begun anew."""
    if not extent():
        return ""
    with open(_path(), encoding="utf-8", errors="replace") as file:
        return file.readline()
