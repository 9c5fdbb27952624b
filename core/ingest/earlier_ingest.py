"""What an earlier ingest left of a session, and what a new reading may add to it."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from ..knowledge.history import History
from ..knowledge.schema import Batch, Edge, Event, Mapping, Node, Reading, Record, Session, node_id
from ..lessons.normalize import Lesson, Quiz
from ..lessons.session_file import SessionFile
from .extraction import ExtractedNode, Extraction, MergeDecision


@dataclass(frozen=True)
class Before:
    """What the ledgers hold of one session."""

    chain: list[Batch]
    held: dict[str, Record]
    foreign: bool
    """learnharness ingested it, so its records belong to no batch."""

    @classmethod
    def of(cls, history: History, session: str) -> "Before":
        chain = history.chain(session, history.retracted())
        foreign = any(record.id == session for record in history.lines(Session, None))
        events = (e for e in history.lines(Event, None) if e.session == session)
        return cls(chain, history.held(chain, events if foreign else ()), foreign)

    @property
    def reading(self) -> Reading | None:
        return self.chain[-1].reading if self.chain else None

    @property
    def read_by_model(self) -> bool:
        return self.foreign or any(batch.reading and batch.reading.model for batch in self.chain)

    def is_current(self, fingerprint: str, model: str | None) -> bool:
        last = self.reading
        if last is None or last.holds != len(self.held):
            return False
        return last.fingerprint == fingerprint and bool(last.model or not model)


@dataclass(frozen=True)
class ModelReading:
    """How far a model has read a session that has grown since, and what it found there."""

    entries: frozenset[str]
    nodes: list[Node]
    edges: list[Edge]
    events: list[Event]

    @classmethod
    def last(cls, history: History, before: Before, file: SessionFile) -> "ModelReading | None":
        """None also when the ledgers lost a line of it, which only reading again can mend."""
        chain = list(before.chain)
        while chain and not (chain[-1].reading and chain[-1].reading.model):
            chain.pop()
        held = history.held(chain).values()
        if not (chain and (reading := chain[-1].reading) and reading.holds == len(held)):
            return None
        return cls(
            frozenset(line["id"] for line in file.lines[: reading.entries]),
            [record for record in held if isinstance(record, Node)],
            [record for record in held if isinstance(record, Edge)],
            [record for record in held if isinstance(record, Event)],
        )


def new_nodes(extraction: Extraction, held: Container[str]) -> list[ExtractedNode]:
    by_id = {node_id(extraction.session, n.statement, n.kind): n for n in extraction.nodes[::-1]}
    return [node for own_id, node in reversed(by_id.items()) if own_id not in held]


def not_yet_decided(
    decisions: Sequence[MergeDecision], extraction: Extraction, history: History
) -> list[MergeDecision]:
    """Two sessions that a model reads again would each be mapped to the other."""
    ids = {n.local_id: node_id(extraction.session, n.statement, n.kind) for n in extraction.nodes}
    decided = {(m.canonical_node, m.node) for m in history.every(Mapping)} if decisions else ()
    return [d for d in decisions if (ids[d.local_id], d.canonical_node) not in decided]


def beside_earlier_reading(
    extraction: Extraction, lesson: Lesson, before: Before
) -> tuple[Extraction, list[Record]]:
    """Rules never overwrite a model's reading: they add the answers and plans that it lacks."""
    standing = {e.id for e in lesson.entries if not isinstance(e, Quiz) or e.is_evidence}
    kept = [r for r in before.held.values() if not isinstance(r, Event) or r.entry_id in standing]
    cited = {record.entry_id for record in kept if isinstance(record, Event)}
    events = [e for e in extraction.events if e.entry_id not in cited and e.kind != "taught"]
    has_plan = before.foreign or any(isinstance(record, Edge) for record in kept)
    edges = () if has_plan else extraction.edges
    used = {event.node for event in events} | {end for e in edges for end in (e.source, e.target)}
    nodes = [node for node in extraction.nodes if node.local_id in used]
    added = Extraction(session=lesson.id, nodes=tuple(nodes), edges=edges, events=tuple(events))
    return added, kept
