"""What an extractor finds in a lesson, and the ledger records that it becomes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..knowledge.schema import (
    Edge,
    EdgeType,
    Event,
    EventKind,
    Evidence,
    Mapping,
    Node,
    NodeKind,
    Provenance,
    Record,
    SessionNodeRef,
    Shape,
    Verdict,
    content_id,
    node_id,
)


class ExtractedNode(Shape):
    local_id: str
    statement: str
    kind: NodeKind = "truth"
    domain: str = ""
    replaced_by: str | None = None
    """For a misconception, the local id of the truth that replaces it."""


class ExtractedEdge(Shape):
    source: str
    """The prerequisite; `from` in JSON."""
    target: str
    type: EdgeType = "requires"
    entry_id: str | None = None


class ExtractedEvent(Shape):
    node: str
    kind: EventKind
    entry_id: str
    evidence: Evidence | None = None


class ExtractedKnowing(Shape):
    """An extractor's reading of the rubric. It is never stored: only events are."""

    node: str
    level: Literal["misconception", "absent", "shakily-known", "known", "fluent"]
    justification: str = ""


class Extraction(Shape):
    """A node is named by its local id or, if it is in the graph already, by its id there."""

    session: str
    nodes: tuple[ExtractedNode, ...] = ()
    edges: tuple[ExtractedEdge, ...] = ()
    events: tuple[ExtractedEvent, ...] = ()
    knowing: tuple[ExtractedKnowing, ...] = ()


@dataclass(frozen=True)
class MergeDecision:
    local_id: str
    canonical_node: str
    verdict: Verdict = "same"
    decided_by: str = "equal-statement"
    confidence: float | None = None
    edge_type: EdgeType = "supports"
    """For `related`: the edge to draw between the two."""
    canonical_is_prerequisite: bool = True


@dataclass(frozen=True)
class Origin:
    """When and how an extraction came about. Times are in milliseconds."""

    created_at: int
    entry_times: dict[str, int] = field(default_factory=dict)
    depth: int = 0
    model: str | None = None
    """For generated candidates: the model, and the node that it was asked about."""
    expanded_from: str | None = None


def to_records(
    extraction: Extraction, decisions: Sequence[MergeDecision], origin: Origin
) -> list[Record]:
    """The content of one batch, for `Ledger.commit`."""
    session = extraction.session
    provenance = Provenance(session=session, model=origin.model, expanded_from=origin.expanded_from)
    ids = {n.local_id: node_id(session, n.statement, n.kind) for n in extraction.nodes}
    records: list[Record] = [
        Node(
            id=ids[node.local_id],
            statement=" ".join(node.statement.split()),
            kind=node.kind,
            domain=node.domain,
            created_at=origin.created_at,
            provenance=provenance,
            local_id=node.local_id,
            replaced_by=node.replaced_by and ids.get(node.replaced_by, node.replaced_by),
            depth=origin.depth,
        )
        for node in extraction.nodes
    ]
    for edge in extraction.edges:
        source, target = ids.get(edge.source, edge.source), ids.get(edge.target, edge.target)
        if source != target:
            drawn_at = replace(provenance, entry_id=edge.entry_id)
            records.append(_edge(source, target, edge.type, drawn_at))
    for event in extraction.events:
        node = ids.get(event.node, event.node)
        records.append(
            Event(
                id=content_id("event", node, event.kind, session, event.entry_id),
                node=node,
                kind=event.kind,
                session=session,
                entry_id=event.entry_id,
                timestamp=origin.entry_times.get(event.entry_id, origin.created_at),
                evidence=event.evidence,
            )
        )
    statements = {node.local_id: node.statement for node in extraction.nodes}
    for decision in decisions:
        local = decision.local_id
        records += _merge_records(decision, ids[local], statements[local], provenance)
    unique: dict[str, Record] = {}
    for record in records:
        unique.setdefault(record.id, record)
    return list(unique.values())


def _edge(source: str, target: str, type: EdgeType, provenance: Provenance, *why: str) -> Edge:
    edge_id = content_id("edge", provenance.session, source, target, type, *why)
    return Edge(id=edge_id, source=source, target=target, type=type, provenance=provenance)


def _merge_records(
    decision: MergeDecision, node: str, statement: str, provenance: Provenance
) -> Iterable[Record]:
    mapping_id = content_id("map", node, decision.canonical_node, decision.verdict)
    edge = None
    if decision.verdict == "related":
        ends = (decision.canonical_node, node)
        source, target = ends if decision.canonical_is_prerequisite else ends[::-1]
        yield (edge := _edge(source, target, decision.edge_type, provenance, mapping_id))
    yield Mapping(
        id=mapping_id,
        session_node_ref=SessionNodeRef(session=provenance.session, local_id=decision.local_id),
        canonical_node=decision.canonical_node,
        decided_by=decision.decided_by,
        confidence=decision.confidence,
        session_statement=statement,
        node=node,
        verdict=decision.verdict,
        edge=edge.id if edge else None,
    )
