"""Changing the text inside JSON, and inside a file of JSON Lines."""

import json
import os
from collections.abc import Callable, Collection, Iterator
from typing import Any

from .. import jsonl
from ..files import read_bytes, write_atomic
from ..text import valid_unicode

FILE_LIMIT = 512 * 2**20
Mask = Callable[[str], str]
"""Gives a text back without what must go, or unchanged."""
Line = dict[str, Any]


def masked(value: Any, mask: Mask, keys: Collection[str] | None = None, key: str = "") -> Any:
    """Every string in `value`; with `keys`, only those that stand under one of them."""
    if isinstance(value, str):
        return mask(value) if keys is None or key in keys else value
    if isinstance(value, list):
        return [masked(item, mask, keys, key) for item in value]
    if isinstance(value, dict):
        return {name: masked(item, mask, keys, name) for name, item in value.items()}
    return value


def lines_in(path: str | os.PathLike[str], *signs: bytes) -> Iterator[Line]:
    """The lines that can be read, and that hold one of `signs`."""
    content = read_bytes(path, FILE_LIMIT)
    if any(sign in content for sign in signs):
        for _, raw in jsonl.numbered_lines(content):
            if any(sign in raw for sign in signs) and (line := jsonl.parse_object(raw, "replace")):
                yield line


def rewrite(
    path: str | os.PathLike[str], change: Callable[[Line], Line], torn: Mask, *, write: bool
) -> int:
    """How many lines change. The others keep their bytes. The caller holds the file's lock."""
    before = read_bytes(path, FILE_LIMIT).splitlines(keepends=True)
    after = [_rewritten(raw, change, torn) for raw in before]
    count = sum(old != new for old, new in zip(before, after, strict=True))
    if count and write:
        write_atomic(os.path.realpath(path), b"".join(after))
    return count


def _rewritten(raw: bytes, change: Callable[[Line], Line], torn: Mask) -> bytes:
    if (line := jsonl.parse_object(raw, "replace")) is None:
        return torn(raw.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    if (changed := change(line)) == line:
        return raw
    text = json.dumps(changed, ensure_ascii=False, separators=(",", ":"))
    return valid_unicode(text).encode() + b"\n"
