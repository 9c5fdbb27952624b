"""Decisions: what cannot be derived from the learnings, kept as one small file each.

A file's name derives from what it decides on, so two clones that decide alike never conflict.
"""

import json
import os
from typing import Any, NamedTuple

from .. import paths
from ..errors import LearnError
from ..files import read_text, write_atomic
from .store import Store

FOLDER = "decisions"
FORMAT_VERSION = 1
# Its subject is the run_key of a learning that was pruned, deleted or moved to another store.
REMOVED = "removed"
_FILE_LIMIT = 2**20


class Decision(NamedTuple):
    kind: str
    subject: str
    details: dict[str, Any]


def path_of(store: Store, kind: str, subject: str) -> str:
    from hashlib import sha256

    folder = os.path.join(store.folder, FOLDER)
    if store.root and not paths.is_inside(os.path.realpath(folder), store.root):
        raise LearnError(f"{folder} leads outside the project")
    return os.path.join(folder, f"{kind}-{sha256(subject.encode()).hexdigest()[:24]}.json")


def write(store: Store, decision: Decision) -> str:
    """Returns the file's path. `library.decide` also puts it in the index."""
    path = path_of(store, decision.kind, decision.subject)
    text = json.dumps({"format": FORMAT_VERSION} | decision._asdict(), ensure_ascii=False)
    # A prune writes thousands of these, and losing one only lets an import bring a run back.
    write_atomic(path, text + "\n", private=store.is_private, durable=decision.kind != REMOVED)
    return path


def read(path: str) -> Decision:
    try:
        stored = json.loads(read_text(path, _FILE_LIMIT))
    except (json.JSONDecodeError, RecursionError) as error:
        raise LearnError(f"it is not JSON: {error}") from None
    match stored:
        case {"format": 1, "kind": str(kind), "subject": str(subject), "details": dict(details)}:
            return Decision(kind, subject, details)
    raise LearnError("it is no decision that this version knows")


def was_removed(store: Store, run_key: str) -> bool:
    return os.path.exists(path_of(store, REMOVED, run_key))


def is_indexed_name(name: str) -> bool:
    """Removals are many, and are looked up by their file's name instead."""
    return name.endswith(".json") and not name.startswith(REMOVED + "-")
