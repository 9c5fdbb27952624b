"""The working files that copy a learning's text: the spool, the recorder's state, logs, caches.

Each place names its files that hold such text, and takes it out if the sweep is to `write`.
"""

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from .. import hook_log
from ..capture import shell_session, spool
from ..capture.recorder_state import RecorderState
from ..errors import LearnError, explain
from ..files import TEMPORARY_PREFIX, Lock, read_bytes, write_atomic
from ..hint_record import HintRecord
from ..learnings.index import Index
from ..mistakes import wishes
from .json_text import Mask, masked

_WORKER_WAIT_SECONDS = 10.0
_FILE_LIMIT = 64 * 2**20
# A younger temporary file may yet be renamed into its place.
_WRITE_SECONDS = 2.0
_RUN_TEXTS = ("command", "output", "fix", "awaited")
# These come from files that are no learnings, and are slow to make again.
_NOT_FROM_LEARNINGS = ("starter", "settings", "thesaurus")


class Swept(NamedTuple):
    files: list[str]
    """Those that held such text."""
    failures: list[str]


class Sweep:
    def __init__(self, index: Index, mask: Mask, *, write: bool) -> None:
        self._index, self._mask, self._write = index, mask, write

    def run(self, stores: list[str], deleted: Collection[str] = ()) -> Swept:
        """One failure stops no other place. `stores` are searched for abandoned files only.

        Given the `deleted` commands, a spooled failure of any other is a new learning, and stays.
        """
        swept = Swept([], [])

        def attempt(place: Callable[[], Iterator[str]]) -> None:
            try:
                swept.files.extend(place())
            except (LearnError, OSError, sqlite3.Error) as error:
                swept.failures.append(explain(error))

        with contextlib.ExitStack() as stack:
            # The worker keeps the recorder's state in memory, and would write it back.
            if self._write and os.path.isdir(spool.folder()):
                try:
                    stack.enter_context(Lock(spool.folder(), _WORKER_WAIT_SECONDS))
                except (LearnError, OSError) as error:
                    swept.failures.append(explain(error))
            attempt(lambda: self._abandoned([spool.folder(), *stores]))
            attempt(lambda: self._spool(deleted))
            if not deleted:  # these come from prompts, and copy no learning
                attempt(self._wishes)
            for place in (self._recorder, self._hints, self._sessions, self._log, self._caches):
                attempt(place)
        if self._write:
            spool.wake_worker()  # a hook that came meanwhile took the lock for the worker's
        return swept

    def _holds(self, text: str) -> bool:
        return self._mask(text) != text

    def _spool(self, deleted: Collection[str]) -> Iterator[str]:
        for path in spool.waiting():
            with contextlib.suppress(FileNotFoundError):
                entry = _parsed(_text_of(path))
                clean = masked(entry, self._mask, _RUN_TEXTS)
                match entry:
                    case {"run": {"command": str(command), "exit_code": code}} if deleted:
                        is_kept = command not in deleted and (code or clean == entry)
                        clean = entry if is_kept else None
                    case str() if self._holds(entry):
                        clean = None
                if clean != entry:
                    yield path
                    if self._write and clean:
                        write_atomic(path, json.dumps(clean), durable=False)
                    elif self._write:
                        os.unlink(path)

    def _abandoned(self, folders: list[str]) -> Iterator[str]:
        """What a process left when it was killed in the middle of a write."""
        for path in (it for folder in folders for it in _files_in(folder, TEMPORARY_PREFIX)):
            with contextlib.suppress(FileNotFoundError):
                if time.time() - os.path.getmtime(path) > _WRITE_SECONDS:
                    yield from self._remove_if_it_holds(path)

    def _sessions(self) -> Iterator[str]:
        for path in _files_in(shell_session.folder()):
            with contextlib.suppress(FileNotFoundError):
                yield from self._remove_if_it_holds(path)

    def _wishes(self) -> Iterator[str]:
        for wish in wishes.waiting():
            if self._holds(wish.original) or self._holds(wish.corrected):
                yield wish.path
                if self._write:
                    wishes.drop(wish)

    def _remove_if_it_holds(self, path: str) -> Iterator[str]:
        content = _parsed(_text_of(path))
        if masked(content, self._mask) != content:
            yield path
            if self._write:
                os.unlink(path)

    def _recorder(self) -> Iterator[str]:
        with contextlib.closing(RecorderState()) as state:
            if state.forget(self._holds, write=self._write):
                yield state.path

    def _hints(self) -> Iterator[str]:
        with HintRecord() as record:
            if rows := record.rows_where(self._holds):
                yield record.path
                if self._write:
                    record.erase(rows)

    def _log(self) -> Iterator[str]:
        for path in filter(os.path.isfile, hook_log.log_paths()):
            rows = [line.rpartition("\t") for line in _text_of(path).split("\n")]
            if any(self._holds(message) for *_, message in rows):
                yield path
                if self._write:
                    lines = (start + tab + self._mask(message) for start, tab, message in rows)
                    write_atomic(path, "\n".join(lines), durable=False)

    def _caches(self) -> Iterator[str]:
        db = self._index.db
        digests = db.execute("SELECT rowid, text FROM digests WHERE typeof(text) = 'text'")
        stale = [("digests", row) for row, text in digests.fetchall() if self._holds(text)]
        for row, *columns in db.execute("SELECT rowid, * FROM cache").fetchall():
            key, *rest = map(json.loads, columns)
            if not key.startswith(_NOT_FROM_LEARNINGS) and masked(rest, self._mask) != rest:
                stale.append(("cache", row))
        if stale:
            yield self._index.path
        if stale and self._write:
            for table, row in stale:
                db.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))
            self._index.compact()


def _files_in(folder: str, prefix: str = "") -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    found = (os.path.join(folder, name) for name in names if name.startswith(prefix))
    return list(filter(os.path.isfile, found))


def _text_of(path: str) -> str:
    return read_bytes(path, _FILE_LIMIT).decode(errors="replace")


def _parsed(text: str) -> object:
    """A file that is torn, or no JSON, is one string."""
    try:
        return json.loads(text)
    except ValueError:
        return text.replace("\\n", "\n")
