"""Reading the disk within a budget of time, each thing once. Lean."""

import _thread
import os
import stat
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ..errors import LearnError
from ..files import read_text

FILE, PROGRAM, FOLDER = "file", "program", "folder"
_LARGEST_FILE = 2**23
_CROWDED_BYTES = 2**18
_Seen = TypeVar("_Seen")


class LookTooSlowError(Exception):
    """The time for looking is spent. Whoever asked must do without the answer."""


class Disk:
    """Paths are absolute. What cannot be read counts as empty."""

    def __init__(self, seconds: float) -> None:
        # A huge folder must not use up the time for the small looks that check a fix.
        self._seconds_left = {True: seconds, False: seconds}
        self._seen: dict[tuple[object, str], Any] = {}

    def kind(self, path: str) -> str:
        """`FOLDER`, `PROGRAM` for a file that may be run, `FILE`, or "" if nothing is there."""
        return self._look(_kind, path, "")

    def names(self, folder: str) -> list[str]:
        return self._look(os.listdir, folder, [])

    def is_crowded(self, folder: str) -> bool:
        """Whether listing it would be felt: its own size says that it has about 10,000 entries."""
        return self._look(os.path.getsize, folder, 0) > _CROWDED_BYTES

    def among(self, folder: str, names: Iterable[str]) -> list[str]:
        """Those of `names` that are in `folder`, found without listing it."""

        def present(_: str) -> list[str]:
            return [name for name in names if os.access(f"{folder}/{name}", os.F_OK)]

        return self._look(present, folder, [])

    def folders(self, folder: str) -> list[str]:
        return self._look(_folders, folder, [])

    def text(self, path: str) -> str:
        return self._look(_text, path, "")

    def is_plain_text(self, path: str) -> bool:
        """Judged by its first bytes."""
        return self._look(_is_plain_text, path, False)

    def _look(self, read: Callable[[str], _Seen], path: str, nothing: _Seen) -> _Seen:
        """In a thread, since a call into a dead network mount cannot be interrupted."""
        key, is_listing = (read, path), isinstance(nothing, list)
        if key not in self._seen:
            done = _thread.allocate_lock()

            def work() -> None:
                try:
                    self._seen[key] = read(path)
                except (OSError, ValueError, LearnError):
                    self._seen[key] = nothing
                done.release()

            started = time.monotonic()
            if self._seconds_left[is_listing] > 0:
                done.acquire()
                _thread.start_new_thread(work, ())
                done.acquire(timeout=self._seconds_left[is_listing])
            self._seconds_left[is_listing] -= time.monotonic() - started
            if key not in self._seen:
                raise LookTooSlowError(path)
        return self._seen[key]


def _kind(path: str) -> str:
    if stat.S_ISDIR(os.stat(path).st_mode):
        return FOLDER
    return PROGRAM if os.access(path, os.X_OK) else FILE


def _folders(folder: str) -> list[str]:
    with os.scandir(folder) as entries:
        return [entry.name for entry in entries if entry.is_dir()]


def _is_plain_text(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return "".join(file.read(256).decode().split()).isprintable()


def _text(path: str) -> str:
    return read_text(path, _LARGEST_FILE)
