"""Decisions: what cannot be derived from the learnings, kept as one small file each.

A file's name derives from what it decides on, so two clones that decide alike never conflict.
"""

import json
import os
from typing import Any, NamedTuple

from ..errors import LearnError
from ..files import read_text, write_atomic
from ..text import valid_unicode
from ..trust.places import objection_to
from .store import Store

FOLDER = "decisions"
FORMAT_VERSION = 1
# Its subject is the run_key of a learning that was pruned, deleted or moved to another store.
REMOVED = "removed"
# How the kinds begin whose subject begins with the id of a rule, or of a cause.
ON_RULE, ON_CAUSE = "rule-", "advice"
# Ends the kind of a private file that only holds anchors for a project's decision.
LENT = "-examples"
MOST_ANCHORS = 40
_FILE_LIMIT = 2**20


class Anchor(NamedTuple):
    """A redacted failure that a decision was about, from which its id can be derived again."""

    learning: str
    command: str
    exit_code: int | None
    error: str
    fix: str = ""
    label: str = ""
    """This and the message say which of the failure's causes is meant."""
    message: str = ""
    alone: bool = False
    """It had no other cause."""


class Decision(NamedTuple):
    kind: str
    subject: str
    details: dict[str, Any]
    anchors: tuple[Anchor, ...] = ()


def is_on_rule(kind: str) -> bool:
    return kind.startswith(ON_RULE)


def is_on_cause(kind: str) -> bool:
    return kind.startswith(ON_CAUSE)


def id_in(subject: str) -> str:
    return subject.partition(" ")[0]


def folder_of(store: Store) -> str:
    folder = os.path.join(store.folder, FOLDER)
    if store.root and (objection := objection_to(folder, store.root)):
        raise LearnError(f"{folder} {objection}")
    return folder


def path_of(store: Store, kind: str, subject: str) -> str:
    return os.path.join(folder_of(store), name_of(kind, subject))


def name_of(kind: str, subject: str) -> str:
    from hashlib import sha256

    return f"{kind}-{sha256(subject.encode()).hexdigest()[:24]}.json"


def write(store: Store, decision: Decision) -> str:
    """Returns the file's path. `library.decide` also puts it in the index."""
    path = path_of(store, decision.kind, decision.subject)
    write_at(path, store, decision)
    return path


def write_at(path: str, store: Store, decision: Decision) -> None:
    kind, subject, details, anchors = decision
    stored = {"format": FORMAT_VERSION, "kind": kind, "subject": subject, "details": details}
    if anchors:
        stored["examples"] = [anchor._asdict() for anchor in anchors]
    text = json.dumps(stored, ensure_ascii=False)
    # A prune writes thousands of these, and losing one only lets an import bring a run back.
    write_atomic(path, text + "\n", private=store.is_private, durable=kind != REMOVED)


def read(path: str) -> Decision:
    try:
        stored = json.loads(read_text(path, _FILE_LIMIT))
        # An escape can spell half a character, in any key or value.
        stored = json.loads(valid_unicode(json.dumps(stored, ensure_ascii=False)))
    except UnicodeError:
        raise
    except (ValueError, RecursionError) as error:
        raise LearnError(f"it is not JSON: {error}") from None
    match stored:
        case {"format": 1, "kind": str(kind), "subject": str(subject), "details": dict(details)}:
            examples = stored.get("examples")
            anchors = map(_anchor, examples[:MOST_ANCHORS] if isinstance(examples, list) else ())
            return Decision(kind, subject, details, tuple(filter(None, anchors)))
    raise LearnError("it is no decision that this version knows")


def _anchor(stored: Any) -> Anchor | None:
    """None for one that an edit has spoilt: the decision still holds by its id and the others."""
    match stored:
        case {"command": str(), "error": str(), "exit_code": int() | None as exit_code}:
            keys = ("learning", "command", "error", "fix", "label", "message")
            texts = {key: str(stored.get(key) or "") for key in keys}
            return Anchor(exit_code=exit_code, alone=stored.get("alone") is True, **texts)
    return None


def was_removed(store: Store, run_key: str) -> bool:
    return os.path.exists(path_of(store, REMOVED, run_key))


def is_indexed_name(name: str) -> bool:
    """Removals are many, and are looked up by their file's name instead."""
    return name.endswith(".json") and not name.startswith(REMOVED + "-")
