"""The records of the ledgers. Field names are learnharness's; what it lacks is optional."""

import hashlib
import json
import time
import unicodedata
from dataclasses import field
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, cast, dataclass_transform

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, model_validator
from pydantic.alias_generators import to_camel
from pydantic.dataclasses import dataclass

from .. import released_names

FORMAT_VERSION = 1
T = TypeVar("T")

NodeKind = Literal["truth", "misconception"]
EdgeType = Literal["requires", "supports"]
Verdict = Literal["same", "related", "unrelated"]
EventKind = Literal[
    "probe-correct",
    "probe-miss",
    "check-correct",
    "check-incorrect",
    "recall-at-delay",
    "recall-incorrect",
    "dontKnow",
    "taught",
    "misconception-signaled",
    "fluent",
    "doubt",
    "marked-known",
    "marked-not-held",
]
RIGHT = frozenset({"probe-correct", "check-correct", "recall-at-delay"})
MISSED = frozenset({"probe-miss", "check-incorrect", "recall-incorrect", "dontKnow"})
GRADED = RIGHT | MISSED
MARKS = frozenset({"marked-known", "marked-not-held"})
REVIEW = "review"
"""A kind of session."""
PROJECT_COURSE = "course"
"""Begins the id of the plan that a project's own course enters."""
MISTAKES = "mistakes"
"""The session of the nodes that come from failed commands."""
BY_HAND = "hand"
"""What decided a merge that the learner made."""

# Since the epoch, up to the end of the year 9999. A fraction of one is dropped.
Milliseconds = Annotated[
    int,
    Field(ge=0, le=253_402_300_799_000),
    BeforeValidator(lambda number: number // 1 if type(number) is float else number),
]
Id = Annotated[str, Field(min_length=1)]


def now() -> int:
    return time.time_ns() // 1_000_000


def content_id(prefix: str, *parts: object) -> str:
    """Sixteen digits, since learnharness's ten would collide in one large ledger in 200."""
    return f"{prefix}_{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]}"


def statement_key(statement: str) -> str:
    """Equal for statements that differ only in spacing, capitalised words or a full stop.

    Other capitals count, since `git branch -d` and `git branch -D` are different claims.
    """
    words = unicodedata.normalize("NFC", statement).replace("`", "").replace("’", "'").split()
    text = " ".join(
        word.lower() if word[0].isalpha() and word.istitle() and (word[1:] or not at) else word
        for at, word in enumerate(words)
    )
    return text[:-1] if text.endswith(".") and not text.endswith(("..", " .")) else text


def node_id(session: str, statement: str, kind: NodeKind = "truth") -> str:
    """Each session has nodes of its own; only a mapping joins them, so a merge can be undone."""
    return content_id("node", session, kind, statement_key(statement))


_JSON_NAMES = ConfigDict(
    alias_generator=lambda name: {"source": "from", "target": "to"}.get(name, to_camel(name)),
    validate_by_name=True,
    serialize_by_alias=True,
)


class Shape(BaseModel):
    """The base of what a model is asked for, spelled as the ledgers are."""

    model_config = _JSON_NAMES | ConfigDict(frozen=True)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def _stored(cls: type[T]) -> type[T]:
    """Checked as a `Shape` is, in a third of the memory: ledgers hold very many records."""
    checked = dataclass(frozen=True, slots=True, kw_only=True, config=_JSON_NAMES)(cls)
    return cast(type[T], checked)


@cache
def adapter(kind: type[T]) -> TypeAdapter[T]:
    return TypeAdapter(kind)


@_stored
class Provenance:
    session: str = ""
    entry_id: str | None = None
    model: str | None = None
    """The model that generated this, outside any lesson."""
    expanded_from: str | None = None


@_stored
class Evidence:
    quiz_question: str | None = None
    quiz_context: str | None = field(default=None, compare=False)
    """Shown under the question, such as code. 0.1.0 kept none, so it tells no answers apart."""
    answer: tuple[str, ...] | None = None
    note: str | None = None
    text: str | None = None
    """What happened, for evidence that is no quiz. It outlives what it points at."""


@_stored
class RecordedFailure:
    """Enough of a failed command to ask about it and teach from it, once its learning is gone."""

    command: str
    exit_code: int | None = None
    error: str = ""
    fix: str
    fix_from: str = ""
    """The learning whose correction gave the fix."""


@_stored
class Record:
    id: Id
    batch: str | None = None
    v: Annotated[int, Field(le=FORMAT_VERSION)] = FORMAT_VERSION


@_stored
class Session(Record):
    started_at: str = ""
    topic: str = ""
    file: str = ""
    kind: str = "lesson"


@_stored
class Node(Record):
    statement: Id
    kind: NodeKind = "truth"
    domain: str = ""
    created_at: Milliseconds = 0
    provenance: Provenance | None = None
    local_id: str | None = None
    """Its name in the plan or extraction that it came from."""
    replaced_by: str | None = None
    """For a misconception, the truth that replaces it."""
    depth: Annotated[int, Field(ge=0)] = 0
    """Steps into model-generated territory."""


@_stored
class Edge(Record):
    source: str
    """The prerequisite; `from` in the file."""
    target: str
    type: EdgeType = "requires"
    provenance: Provenance | None = None


@_stored
class Event(Record):
    node: str
    kind: EventKind
    session: str = ""
    entry_id: str | None = None
    timestamp: Milliseconds = 0
    evidence: Evidence | None = None
    learning: str | None = None
    """The learning that this points at, in place of a lesson entry."""
    failure: RecordedFailure | None = None


@_stored
class SessionNodeRef:
    session: str
    local_id: str


@_stored
class Mapping(Record):
    session_node_ref: SessionNodeRef
    canonical_node: str
    decided_by: str = ""
    confidence: float | str | None = None
    session_statement: str = ""
    node: str | None = None
    """The session's own node. learnharness keeps none: its events name the canonical one."""
    verdict: Verdict = "same"
    edge: str | None = None
    """The edge that a `related` verdict made, which stands and falls with the mapping."""

    @model_validator(mode="before")
    @classmethod
    def _give_learnharness_mappings_an_id(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and "id" not in fields:
            return {**fields, "id": content_id("map", json.dumps(fields, sort_keys=True))}
        return fields


@_stored
class Reading:
    """Which state of a session an ingest read, and with what."""

    session: str
    fingerprint: str
    entries: int
    model: str | None = None
    follows: str | None = None
    """The batch of the same session that this one builds on."""
    holds: int = 0
    """How many records the session has with this batch, to notice a lost line."""


@_stored
class Batch(Record):
    """A commit line. The records that name it count from the moment it is written."""

    timestamp: Milliseconds
    reason: str
    reading: Reading | None = None
    supersedes: tuple[str, ...] = ()
    """Records whose earlier lines no longer count; a later batch may bring them back."""
    retracts: tuple[str, ...] = ()
    """Records and batches that never count, however often they are written."""


def as_json(record: Record) -> dict[str, Any]:
    return adapter(type(record)).dump_python(record, mode="json", exclude_none=True)


LEDGERS: dict[type[Record], str] = {
    Session: "sessions",
    Node: "nodes",
    Edge: "edges",
    Event: "events",
    Mapping: "mappings",
    Batch: "batches",
}


__getattr__ = released_names(__name__)
