"""The learner's own changes to the graph. Each is one more batch, and can itself be retracted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from .. import released_names
from ..errors import NotFoundError, UsageError
from .graph import Concept, Graph, derive, moment
from .history import History
from .ledger import Ledger
from .lookup import find_node, ids_starting
from .schema import (
    BY_HAND,
    MARKS,
    Edge,
    Event,
    Evidence,
    Mapping,
    Node,
    Provenance,
    Record,
    Session,
    SessionNodeRef,
    content_id,
    node_id,
    now,
)
from .wording import why_merged

OWN_WORD = "marks"
"""The session of a mark, which belongs to no lesson."""


@dataclass(frozen=True)
class Amendment:
    batch: str
    """Retracting this undoes the change."""
    ids: tuple[str, ...]
    summary: str


@dataclass(frozen=True)
class Merge:
    mapping: Mapping
    into: Concept
    reason: str
    edge: Edge | None = None
    """The arrow that was drawn between two related nodes."""

    @property
    def sides(self) -> tuple[str, str, str]:
        """Two statements, and the sign between them. An arrow starts at the prerequisite."""
        own, other = self.mapping.session_statement, self.into.statement
        if self.mapping.verdict == "same":
            return other, "=", own
        starts_at_own = self.edge and self.edge.source == self.mapping.node
        return (own, "→", other) if starts_at_own else (other, "→", own)


def merges(graph: Graph) -> list[Merge]:
    """The decisions that joined or linked two nodes, a model's first: those are worth a look."""
    edges = graph.records.edges
    found = (
        Merge(mapping, into, why_merged(graph, mapping), edges.get(mapping.edge or ""))
        for mapping in graph.records.mappings.values()
        if mapping.verdict != "unrelated"
        and (into := graph.concept(mapping.canonical_node))
        and (mapping.node is None or mapping.node in graph.records.nodes)
        and (mapping.node != into.id or len(into.members) > 1)
    )
    return sorted(
        found,
        key=lambda m: (m.mapping.decided_by == "equal-statement", m.into.statement, m.mapping.id),
    )


def mark(ledger: Ledger, concept: Concept, known: bool) -> Amendment:
    """Log the learner's own word on a node. Any graded answer outweighs it."""
    if concept.kind != "truth":
        raise UsageError("a misconception is cleared by a right answer, not by a mark")
    kind = "marked-known" if known else "marked-not-held"
    timestamp = max([now(), *(e.timestamp + 1 for e in concept.events if e.kind in MARKS)])
    event = Event(
        id=content_id("event", concept.id, kind, timestamp),
        node=concept.id,
        kind=kind,
        session=OWN_WORD,
        timestamp=timestamp,
        evidence=Evidence(text="Your own word"),
    )
    summary = f"Marked “{concept.statement}” as {'known' if known else 'not known'}"
    if concept.decided_by and concept.decided_by.kind not in MARKS:
        summary += ", but your last answer still decides"
    return Amendment(ledger.commit("mark", [event]).id, (event.id,), summary)


def merge(ledger: Ledger, node: str, into: str) -> Amendment:
    """Join two nodes, each named as `find_node` takes it. The words of the second stay."""
    with ledger.writing() as history:
        graph = derive(history.live())
        joined, kept = find_node(graph, node), find_node(graph, into)
        _require_joinable(graph, joined, kept)
        own = graph.records.nodes[joined.id]
        session = own.provenance.session if own.provenance else ""
        mapping = Mapping(
            # With the time in it, so that a merge that was undone can be made again.
            id=content_id("map", joined.id, kept.id, BY_HAND, history.latest),
            session_node_ref=SessionNodeRef(session=session, local_id=own.local_id or ""),
            canonical_node=kept.id,
            decided_by=BY_HAND,
            session_statement=joined.statement,
            node=joined.id,
        )
        summary = f"Merged “{joined.statement}” into “{kept.statement}”"
        return Amendment(ledger.commit("merge", [mapping]).id, (mapping.id,), summary)


def _require_joinable(graph: Graph, one: Concept, other: Concept) -> None:
    if one is other:
        raise UsageError(f"both name the one node “{one.statement}”")
    if one.kind != other.kind:
        raise UsageError("a truth and a misconception cannot be one node")
    for lower, upper in ((one, other), (other, one)):
        if between := graph.dependants(lower.id) & graph.ancestors(upper.id) - {lower.id}:
            step = graph.nodes[min(between)].statement
            raise UsageError(f"“{step}” lies between the two, and would come to rest on itself")


def unmerge(ledger: Ledger, prefix: str) -> Amendment:
    with ledger.writing() as history:
        graph = derive(history.live())
        mappings = graph.records.mappings
        return _unmerge(ledger, graph, mappings[_one(prefix, mappings, "merge", history)])


def retract(ledger: Ledger, prefix: str) -> Amendment:
    """Withdraw a node, edge, event, merge, session or batch. A retraction is a batch too."""
    with ledger.writing() as history:
        graph = derive(history.live())
        live = graph.records
        records: dict[str, Record] = {**live.sessions, **live.nodes, **live.edges, **live.events}
        retracted = history.retracted()
        batches = {i: batch for i, batch in history.batches.items() if i not in retracted}
        records |= live.mappings | batches
        record = records[_one(prefix, records, "record", history)]
        if isinstance(record, Mapping):
            return _unmerge(ledger, graph, record)
        ids, what = _extent(graph, record)
        if record.id in batches:
            summary = f"Undid the {batches[record.id].reason} {record.id}"
        else:
            summary = f"Retracted {what}"
        return Amendment(ledger.commit("retraction", retracts=ids).id, ids, summary)


def _one(prefix: str, ids: Iterable[str], noun: str, history: History) -> str:
    if not (prefix := prefix.strip()):
        raise UsageError(f"give the id of a {noun}")
    found = ids_starting(prefix, ids)
    if len(found) > 1:
        raise UsageError(f"{prefix!r} starts {len(found):,} ids, such as {', '.join(found[:3])}")
    if found:
        return found[0]
    retracted = history.retracted()
    if len(gone := ids_starting(prefix, retracted)) == 1:
        raise NotFoundError(
            f"{gone[0]} is withdrawn already; "
            f"`learn-tui retract {retracted[gone[0]].id}` brings it back"
        )
    raise NotFoundError(f"no {noun} has an id that starts with {prefix!r}")


def _extent(graph: Graph, record: Record) -> tuple[tuple[str, ...], str]:
    """All the records behind the one thing that the learner sees, and its name."""
    ids, what = {record.id}, record.id
    if isinstance(record, Node) and (concept := graph.concept(record.id)):
        ids, what = {node.id for node in concept.members}, f"the node “{concept.statement}”"
    elif isinstance(record, Event):
        concept = graph.concept(record.node)
        same = (e for e in graph.records.events.values() if moment(e) == moment(record))
        ids |= {event.id for event in same if concept and graph.concept(event.node) is concept}
        what = f"the {record.kind} event" + (f" of “{concept.statement}”" if concept else "")
    elif isinstance(record, Edge):
        for link, edges in graph.links.items():
            if any(edge is record for edge in edges):
                ids = {edge.id for edge in edges}
                source, target = graph.nodes[link.source], graph.nodes[link.target]
                what = f"the edge “{source.statement}” → “{target.statement}”"
    elif isinstance(record, Session):
        what = f"the {record.kind} “{record.topic}”"
        # No batch ties learnharness's records to their session.
        ids |= {r.id for r in _of_session(graph, record.id) if r.batch is None}
    return tuple(sorted(ids)), what


def _of_session(graph: Graph, session: str) -> list[Event | Edge]:
    edges = graph.records.edges.values()
    return [
        *(event for event in graph.records.events.values() if event.session == session),
        *(edge for edge in edges if edge.provenance and edge.provenance.session == session),
    ]


def _unmerge(ledger: Ledger, graph: Graph, mapping: Mapping) -> Amendment:
    ids = [mapping.id, *([mapping.edge] if mapping.edge else [])]
    was_rewritten = mapping.node is None and mapping.verdict == "same"
    records, moved = _split_off(graph, mapping) if was_rewritten else ([], [])
    batch = ledger.commit("unmerge", records, supersedes=moved, retracts=ids)
    return Amendment(batch.id, tuple(ids), f"“{mapping.session_statement}” stands alone again")


def _split_off(graph: Graph, mapping: Mapping) -> tuple[list[Record], list[str]]:
    """learnharness merges by rewriting, so undoing it moves the session's records to a new node."""
    session, old = mapping.session_node_ref.session, graph.records.nodes.get(mapping.canonical_node)
    if old is None:
        return [], []
    statement = mapping.session_statement or old.statement
    new = node_id(session, statement, old.kind)
    origin = Provenance(session=session)
    records: list[Record] = [replace(old, id=new, statement=statement, provenance=origin)]
    moved = []
    for record in _of_session(graph, session):
        ends = ("node",) if isinstance(record, Event) else ("source", "target")
        if changes := {end: new for end in ends if getattr(record, end) == old.id}:
            copy_id = content_id(type(record).__name__.lower(), record.id, new)
            records.append(replace(record, id=copy_id, **changes))
            moved.append(record.id)
    return records, moved


__getattr__ = released_names(__name__)
