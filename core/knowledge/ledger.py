"""The append-only files under `graph/`: reading them, and committing a batch whole."""

import gc
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, replace
from pathlib import Path

from pydantic import ValidationError

from .. import jsonl, paths
from ..errors import LearnError
from ..files import Lock, make_folder, read_bytes, write_atomic
from .history import History, Records
from .schema import (
    FORMAT_VERSION,
    LEDGERS,
    Batch,
    Reading,
    Record,
    Session,
    adapter,
    content_id,
    now,
)

MAX_LEDGER_BYTES = 512 * 2**20


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building many lasting objects sets off collections that find nothing and double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            # Straight to the oldest generation, which spares two passes over them all.
            gc.freeze()
            gc.unfreeze()
            gc.enable()


class Ledger:
    """One object serves one thread. Any number of them may share a folder."""

    def __init__(self, data_dir: str | os.PathLike[str] | None = None) -> None:
        self.data_dir = Path(data_dir or paths.data_dir())
        self.folder = self.data_dir / "graph"
        self.sessions_dir = self.data_dir / "sessions"
        self._history = History()
        self._seen: object = None
        self._locked = False

    def read(self) -> Records:
        """The records that count now, and the lines that could not be read."""
        return self.history().live()

    def history(self) -> History:
        """Every line, withdrawn ones too. The same object until someone else writes."""
        if self.signature() != self._seen and self.folder.exists():
            with self._lock():
                seen = self.signature()
                contents = {kind: self._bytes(kind) for kind in LEDGERS}
            history = History()
            with collector_paused():
                for kind in LEDGERS:
                    history.add(self._parse(kind, contents.pop(kind), history.problems))
            self._history, self._seen = history, seen
        return self._history

    def session_ids(self) -> set[str]:
        """The sessions that were ever written, without the cost of reading every ledger."""
        return {session.id for session in self._parse(Session, self._bytes(Session), [])}

    def signature(self) -> object:
        """Changes whenever a ledger does."""
        found = (path.stat() for path in map(self._path, LEDGERS) if path.exists())
        return [(status.st_ino, status.st_size, status.st_mtime_ns) for status in found]

    @contextmanager
    def writing(self) -> Iterator[History]:
        """Keep other writers out, to decide on a batch and commit it as one step."""
        make_folder(self.data_dir)
        make_folder(self.folder)
        with self._lock():
            yield self.history()

    def commit(
        self,
        reason: str,
        records: Sequence[Record] = (),
        *,
        supersedes: Iterable[str] = (),
        retracts: Iterable[str] = (),
        reading: Reading | None = None,
    ) -> Batch:
        """Append `records`, then the line that makes them count. A kill between loses nothing.

        The batch's id comes from its content, so committing it again writes nothing.
        """
        supersedes, retracts = tuple(sorted(supersedes)), tuple(sorted(retracts))
        with self.writing() as history:
            # Later than every batch seen, whatever the clock of the machine that wrote it.
            timestamp = max(now(), history.latest + 1)
            batch_id = content_id(
                "batch",
                reason,
                sorted(map(_line, records)),
                supersedes,
                # Retracting again what was restored is a new act, not a repeat.
                (retracts, timestamp) if retracts else None,
                astuple(reading) if reading else None,
            )
            if batch_id in history.batches:
                return history.batches[batch_id]
            batch = Batch(
                id=batch_id,
                timestamp=timestamp,
                reason=reason,
                reading=reading,
                supersedes=supersedes,
                retracts=retracts,
            )
            written = [replace(record, batch=batch_id) for record in records]
            written.append(batch)
            if not history.batches and not (self.folder / ".gitattributes").exists():
                write_atomic(self.folder / ".gitattributes", "*.jsonl merge=union\n")
            for kind in LEDGERS:  # Batch comes last.
                if lines := [_line(record) for record in written if type(record) is kind]:
                    jsonl.append(self._path(kind), lines, create=True)
            history.add(written)
            self._seen = self.signature()
            return batch

    @contextmanager
    def _lock(self) -> Iterator[None]:
        if self._locked:
            yield
            return
        with Lock(self.folder):
            self._locked = True
            try:
                yield
            finally:
                self._locked = False

    def _path(self, kind: type[Record]) -> Path:
        return self.folder / f"{LEDGERS[kind]}.jsonl"

    def _bytes(self, kind: type[Record]) -> bytes:
        path = self._path(kind)
        try:
            return read_bytes(path, MAX_LEDGER_BYTES) if path.exists() else b""
        except LearnError as error:
            raise LearnError(f"{path} is {error}") from None

    def _parse(self, kind: type[Record], content: bytes, problems: list[str]) -> Iterator[Record]:
        validate = adapter(kind).validator.validate_json
        for number, line in jsonl.numbered_lines(content):
            try:
                yield validate(line)
            except ValidationError as error:
                problems.append(f"{self._path(kind)}:{number}: {_fault(error)}; line skipped")


def _line(record: Record) -> str:
    return adapter(type(record)).dump_json(record, exclude_none=True).decode()


def _fault(error: ValidationError) -> str:
    faults = error.errors()
    if any(fault["loc"] == ("v",) and fault["type"] == "less_than_equal" for fault in faults):
        return f"written in a format newer than {FORMAT_VERSION}, so upgrade learn-tui"
    if faults[0]["type"] == "json_invalid":
        return "torn or not JSON"
    return f"{'.'.join(map(str, faults[0]['loc'])) or 'record'}: {faults[0]['msg']}"
