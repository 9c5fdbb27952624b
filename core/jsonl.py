"""JSON Lines, as the ledgers, the lessons and the agents' transcripts are written."""

import json
import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

from pydantic_core import from_json

_OBJECT_START = re.compile(r'\{\s*"')
_GOES_ON = re.compile(r"\s*[,\]}]")
_MOST_FALSE_STARTS = 32


def numbered_lines(content: bytes) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, each with its number in the file."""
    if b"\r" in content:  # Looking is many times quicker than replacing nothing.
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = enumerate(BytesIO(content.removeprefix(BOM_UTF8)), 1)
    return (numbered for numbered in lines if not numbered[1].isspace())


def parse_object(line: bytes, errors: str = "strict") -> dict[str, Any] | None:
    """None for a line that is torn or no object. `errors` is as for `bytes.decode`."""
    try:
        parsed = from_json(line, cache_strings="keys")
    except ValueError:
        # The slower parser also takes half a surrogate pair, which agents leave when truncating.
        try:
            parsed = json.loads(line.decode("utf-8-sig", errors))
        except (ValueError, RecursionError):
            return None
    return parsed if isinstance(parsed, dict) else None


def salvage(line: bytes) -> tuple[list[dict[str, Any]], bool]:
    """The whole objects on a damaged line, and whether they are all that it holds.

    Two writers glue their records together or tear each other's, and a crash leaves NULs.
    """
    text, decoder = line.decode("utf-8-sig", "replace").replace("\0", " "), json.JSONDecoder()
    found: list[dict[str, Any]] = []
    at, false_starts, is_whole = 0, 0, True
    while false_starts < _MOST_FALSE_STARTS and (start := _OBJECT_START.search(text, at)):
        is_whole = is_whole and not text[at : start.start()].strip()
        try:
            parsed, at = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            at, false_starts, is_whole = start.start() + 1, false_starts + 1, False
        else:
            if not _GOES_ON.match(text, at):  # else it is a part of a torn one
                found.append(parsed)
    return found, is_whole and bool(found) and not text[at:].strip()


def append(path: str | os.PathLike[str], lines: Iterable[str], *, create: bool = False) -> None:
    """On disk when it returns. A line that a kill left torn is ended first, to spoil no other."""
    descriptor = os.open(path, os.O_RDWR | os.O_APPEND | (os.O_CREAT if create else 0), 0o600)
    with open(descriptor, "ab") as file:
        if file.tell() and os.pread(descriptor, 1, file.tell() - 1) != b"\n":
            file.write(b"\n")
        file.write("".join(f"{line}\n" for line in lines).encode())
        file.flush()
        os.fsync(descriptor)
