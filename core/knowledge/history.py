"""Which lines of the ledgers count. The answer never depends on the order of the lines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, TypeVar

from .schema import (
    BY_HAND,
    GRADED,
    Batch,
    Edge,
    Event,
    Mapping,
    Node,
    Record,
    Session,
    SessionNodeRef,
    content_id,
    statement_key,
)

R = TypeVar("R", bound=Record)
_order = attrgetter("timestamp", "id")


@dataclass(frozen=True)
class Records:
    """What counts, by id."""

    sessions: dict[str, Session] = field(default_factory=dict)
    nodes: dict[str, Node] = field(default_factory=dict)
    edges: dict[str, Edge] = field(default_factory=dict)
    events: dict[str, Event] = field(default_factory=dict)
    mappings: dict[str, Mapping] = field(default_factory=dict)
    problems: tuple[str, ...] = ()


class History:
    def __init__(self) -> None:
        self.batches: dict[str, Batch] = {}
        self.problems: list[str] = []
        self.latest = 0
        self._lines: dict[tuple[type, str | None], list[Any]] = defaultdict(list)
        self._readings: dict[str, list[Batch]] = defaultdict(list)
        self._retractions: list[Batch] = []

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            if type(record) is Batch:
                self._add_batch(record)
            else:
                self._lines[type(record), record.batch].append(record)

    def _add_batch(self, batch: Batch) -> None:
        # Two machines may commit the same batch. The earlier time precedes all that builds on it.
        twin = self.batches.get(batch.id)
        if twin and twin.timestamp <= batch.timestamp:
            return
        self.batches[batch.id] = batch
        self.latest = max(self.latest, batch.timestamp)
        groups = [self._readings[batch.reading.session]] if batch.reading else []
        for group in [*groups, *([self._retractions] if batch.retracts else [])]:
            if twin in group:
                group.remove(twin)
            group.append(batch)

    def lines(self, kind: type[R], batch: str | None) -> list[R]:
        """The records that name `batch`. Those that name none are learnharness's."""
        return self._lines.get((kind, batch), [])

    def retracted(self) -> dict[str, Batch]:
        """Each withdrawn id, with the batch that withdrew it and has not been withdrawn itself."""
        found: dict[str, Batch] = {}
        for batch in sorted(self._retractions, key=_order, reverse=True):
            if batch.id not in found:
                found.update(dict.fromkeys(batch.retracts, batch))
        return found

    def chain(self, session: str, retracted: dict[str, Batch]) -> list[Batch]:
        """A session's latest ingest and those that it builds on, oldest first.

        When two machines read one session differently, the later reading stands alone, so its
        evidence is not counted twice.
        """
        chain: list[Batch] = []
        wanted = None
        for batch in sorted(self._readings.get(session, ()), key=_order, reverse=True):
            if batch.reading and (batch.id == wanted if chain else batch.id not in retracted):
                chain.append(batch)
                wanted = batch.reading.follows
        return [batch for batch in reversed(chain) if batch.id not in retracted]

    def held(self, chain: list[Batch], first: Iterable[Record] = ()) -> dict[str, Record]:
        """The records that a chain of ingests leaves, retracted ones included."""
        held = {record.id: record for record in first}
        for batch in chain:
            for record_id in batch.supersedes:
                held.pop(record_id, None)
            for kind in (Session, Node, Edge, Event, Mapping):
                held.update((record.id, record) for record in self.lines(kind, batch.id))
        return held

    def live(self) -> Records:
        retracted = self.retracted()
        batches = [b for b in self.batches.values() if not b.reading and b.id not in retracted]
        for session in self._readings.keys() - retracted.keys():
            batches += self.chain(session, retracted)
        batches.sort(key=_order)

        events = self._standing(Event, batches, retracted)
        self._carry_retractions_forward(events, retracted)
        edges = self._standing(Edge, batches, retracted)
        nodes = self._standing(Node, batches, retracted)
        self._keep_nodes_in_use(nodes, events, edges, retracted)
        mappings = self._standing(Mapping, batches, retracted)
        mappings.update((m.id, m) for m in self._missed_merges(nodes) if m.id not in retracted)
        return Records(
            self._standing(Session, batches, retracted),
            nodes,
            edges,
            events,
            mappings,
            tuple(self.problems),
        )

    def _standing(
        self, kind: type[R], batches: list[Batch], retracted: dict[str, Batch]
    ) -> dict[str, R]:
        standing: dict[str, R] = {}
        for batch in (None, *batches):
            for record_id in batch.supersedes if batch else ():
                standing.pop(record_id, None)
            for record in self.lines(kind, batch.id if batch else None):
                twin = standing.get(record.id)
                # Lines that share an id and a batch have no order, so their text decides.
                if not twin or twin.batch != record.batch or repr(twin) < repr(record):
                    standing[record.id] = record
        for record_id in retracted:
            standing.pop(record_id, None)
        return standing

    def every(self, kind: type[R]) -> Iterable[R]:
        """Each committed record of a kind, whether it counts or not, oldest batch first."""
        for batch in (None, *sorted(self.batches.values(), key=_order)):
            yield from self.lines(kind, batch.id if batch else None)

    def _carry_retractions_forward(
        self, events: dict[str, Event], retracted: dict[str, Batch]
    ) -> None:
        """A retracted answer stays out when another ingest ties it to another node."""
        if not retracted:
            return
        answers: dict[tuple[str, str | None], set[str | None]] = defaultdict(set)
        for event in self.every(Event):
            if event.id in retracted and event.entry_id and event.kind in GRADED:
                answers[event.session, event.entry_id].add(event.batch)
        for event in list(events.values()) if answers else ():
            batches = answers.get((event.session, event.entry_id))
            if batches and event.batch not in batches:
                del events[event.id]

    def _keep_nodes_in_use(
        self,
        nodes: dict[str, Node],
        events: dict[str, Event],
        edges: dict[str, Edge],
        retracted: dict[str, Batch],
    ) -> None:
        """A superseded node stays while a mark, a review or another session's edge needs it."""
        gone = [node for node in self.every(Node) if node.id not in nodes]
        if not gone:
            return
        used = {event.node for event in events.values()}
        used.update(end for edge in edges.values() for end in (edge.source, edge.target))
        for node in gone:
            session = node.provenance.session if node.provenance else None
            if node.id in used and not retracted.keys() & {node.id, node.batch, session}:
                nodes[node.id] = node

    def _missed_merges(self, nodes: dict[str, Node]) -> Iterator[Mapping]:
        """For equal statements that two machines ingested apart, the mapping that one would have.

        It is never written, but has the id that an ingest would give it, so it can be undone.
        """
        joins = (mapping for mapping in self.every(Mapping) if mapping.verdict == "same")
        decided = {mapping.node for mapping in joins if mapping.decided_by != BY_HAND}
        ingests = {batch.id for batch in self.batches.values() if batch.reading}
        apart = (n for n in nodes.values() if n.batch in ingests and n.id not in decided)
        oldest: dict[tuple[str, str], Node] = {}
        for node in sorted(apart, key=attrgetter("created_at", "id")):
            first = oldest.setdefault((node.kind, statement_key(node.statement)), node)
            if first is not node and node.provenance:
                yield Mapping(
                    id=content_id("map", node.id, first.id, "same"),
                    session_node_ref=SessionNodeRef(
                        session=node.provenance.session, local_id=node.local_id or ""
                    ),
                    canonical_node=first.id,
                    decided_by="equal-statement",
                    confidence=1.0,
                    session_statement=node.statement,
                    node=node.id,
                )
