"""Streaming the Calls of one file, and carrying on later where the reading stopped."""

import hashlib
import os
import sqlite3
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO, cast
from urllib.parse import quote

from ..errors import LearnError
from ..jsonl import parse_object, salvage
from .call import Call, LineFormat, Record, unanswered
from .claude import Claude
from .codex import Codex
from .gemini import Gemini
from .pi import Pi
from .run_lines import RunLines

LONGEST_LINE = 16 * 2**20
_FORMATS: tuple[type[LineFormat], ...] = (Codex, Gemini, Pi, Claude, RunLines)
_LINES_TO_RECOGNISE = 100
_PROBLEMS_KEPT = 5
_BUFFER = 2**20
_FINGERPRINT_BYTES = 1024
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_WRONG_SHAPE = (KeyError, TypeError, AttributeError, IndexError, RecursionError, OverflowError)

Checkpoint = dict[str, Any]
"""JSON holding positions and digests, and none of the file's text."""


class Reader:
    """One source file, read once. `calls` yields None now and then, to let progress be shown."""

    format = ""
    position = 0
    """How many of the file's bytes have been dealt with."""
    resumed = False
    skipped = 0

    def __init__(self, path: str) -> None:
        self.path = path
        self.problems: list[str] = []

    def calls(self, checkpoint: Checkpoint | None = None) -> Iterator[Call | None]:
        raise NotImplementedError

    def checkpoint(self) -> Checkpoint | None:
        """Where to carry on. Valid after a None from `calls`, and at its end."""
        raise NotImplementedError

    def skip(self, place: str, reason: str) -> None:
        self.skipped += 1
        if len(self.problems) < _PROBLEMS_KEPT:
            self.problems.append(f"{place}: {reason}")


class DatabaseReader(Reader):
    """Another program's SQLite file, which that program may be writing."""

    reached: Checkpoint | None = None

    def calls(self, checkpoint: Checkpoint | None = None) -> Iterator[Call | None]:
        with snapshot(self.path, f"{self.format} history") as database:
            yield from self.rows(database, checkpoint)

    def checkpoint(self) -> Checkpoint | None:
        return self.reached

    def rows(
        self, database: sqlite3.Connection, checkpoint: Checkpoint | None
    ) -> Iterator[Call | None]:
        """As `calls`. It sets `reached` at its end."""
        raise NotImplementedError


@contextmanager
def snapshot(path: str, kind: str) -> Iterator[sqlite3.Connection]:
    address = f"file:{quote(os.fsencode(path))}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            database.row_factory = sqlite3.Row
            database.execute("BEGIN")
            yield database
    except sqlite3.Error as error:
        raise LearnError(f"not a readable {kind} ({error})") from error


class LineReader(Reader):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._offset = self._line_number = 0
        self._parser: LineFormat | None = None
        self._compressed = False

    def calls(self, checkpoint: Checkpoint | None = None) -> Iterator[Call | None]:
        with open(self.path, "rb", buffering=_BUFFER) as raw, _decompressed(raw) as file:
            self._compressed = file is not raw
            parser = self._parser = self._recognise(file)
            if parser is None:
                return
            self.format = parser.name
            if checkpoint and checkpoint["digest"] == self._digest(checkpoint["offset"]):
                self._resume(file, parser, checkpoint)
            else:
                file.seek(0)
            pause_at = self._offset + _BUFFER
            for line, length in _lines(file):
                yield from self._read_line(parser, line, length)
                if self._offset >= pause_at:
                    self.position, pause_at = raw.tell(), self._offset + _BUFFER
                    yield None
        yield from (unanswered(call.run) for call in parser.open_calls.values())

    def checkpoint(self) -> Checkpoint | None:
        if self._compressed or not self._parser:
            return None
        return {
            "offset": self._offset,
            "line": self._line_number,
            "digest": self._digest(self._offset),
            "replay": self._parser.offsets_to_replay(),
        }

    def _read_line(self, parser: LineFormat, line: bytes, length: int) -> list[Call]:
        records = []
        if (record := parse_object(line, "replace")) is not None:
            records = [record]
        elif length > len(line):
            self._skip_line(f"longer than the limit of {LONGEST_LINE // 2**20} MB")
        elif line.removeprefix(BOM_UTF8).strip():
            records, is_whole = salvage(line)
            if not is_whole:
                self._skip_line("not a whole JSON object")
                if not line.endswith(b"\n"):
                    return []  # still being written: read it again next time
                records = [it for it in records if _is_of(type(parser), it)]
        calls: list[Call] = []
        for record in records:
            try:
                calls.extend(parser.read(record, self._offset))
            except ValueError as error:
                self._skip_line(str(error))
            except _WRONG_SHAPE:
                self._skip_line("a record of an unknown shape")
        self._offset += length
        self._line_number += line.endswith(b"\n") or length > len(line)
        return calls

    def _skip_line(self, reason: str) -> None:
        self.skip(f"line {self._line_number + 1}", reason)

    def _recognise(self, file: BinaryIO) -> LineFormat | None:
        """The file's format; None while it is empty."""
        empty = True
        for _, (line, _length) in zip(range(_LINES_TO_RECOGNISE), _lines(file), strict=False):
            empty = empty and not line.strip()
            if line.startswith((b"\xff\xfe", b"\xfe\xff")):
                raise LearnError("this is UTF-16; save the file as UTF-8")
            record = parse_object(line, "replace")
            whole, is_all = ([record], True) if record is not None else salvage(line)
            for candidate in _FORMATS if is_all else ():
                if _is_of(candidate, whole[0]):
                    return candidate(self.path)
        if empty:
            return None
        raise LearnError(
            "not a Claude Code, Codex, Gemini CLI or pi transcript, an atuin or opencode database, "
            'or Runs as JSON Lines (one object a line, with "command" and "exit_code")'
        )

    def _resume(self, file: BinaryIO, parser: LineFormat, checkpoint: Checkpoint) -> None:
        for self._offset in checkpoint["replay"]:
            file.seek(self._offset)
            line = file.readline(LONGEST_LINE)
            self._read_line(parser, line, len(line))
        parser.replayed()
        self.skipped, self.problems, self.resumed = 0, [], True
        self._offset, self._line_number = checkpoint["offset"], checkpoint["line"]
        file.seek(self._offset)

    def _digest(self, offset: int) -> str:
        """Changes if what was read has since been rewritten, rather than added to."""
        length = min(offset, _FINGERPRINT_BYTES)
        with open(self.path, "rb", buffering=0) as file:
            ends = [os.pread(file.fileno(), length, at) for at in (0, offset - length)]
        return hashlib.sha256(b"".join(ends)).hexdigest()[:8]


def _is_of(form: type[LineFormat], record: Record) -> bool:
    return isinstance(record.get("type", ""), str) and form.recognises(record)


@contextmanager
def _decompressed(raw: BinaryIO) -> Iterator[BinaryIO]:
    """Codex compresses its older rollouts."""
    if os.pread(raw.fileno(), 4, 0) != _ZSTD_MAGIC:
        yield raw
        return
    try:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
    except ImportError:
        raise LearnError("it is compressed, and this Python was built without zstd") from None
    try:
        yield cast(BinaryIO, zstd.ZstdFile(raw))
    except (zstd.ZstdError, EOFError) as error:
        raise LearnError(f"its compression is damaged or cut short ({error})") from error


def _lines(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Each line and its length. One past the limit comes without its text."""
    while line := file.readline(LONGEST_LINE):
        length = len(line)
        if length == LONGEST_LINE:
            while line and not line.endswith(b"\n"):
                line = file.readline(_BUFFER)
                length += len(line)
            line = b""
        yield line, length
