"""Growing the frontier by one step. What a model suggests is a candidate, never evidence."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from ..errors import UsageError
from ..ingest.audit import statement_fault
from ..ingest.extraction import (
    ExtractedEdge,
    ExtractedNode,
    Extraction,
    MergeDecision,
    Origin,
    to_records,
)
from ..ingest.findings import Sentence, json_line
from ..ingest.matching import Matcher
from ..ingest.pipeline import Pipeline
from ..knowledge.graph import Concept, Graph, load_graph
from ..knowledge.ledger import Ledger
from ..knowledge.schema import Shape, content_id, node_id, now, statement_key
from ..text import counted

Direction = Literal["next", "beneath"]
_MOST_CANDIDATES = 5
_MOST_NEIGHBOURS = 20


class Suggestions(Shape):
    statements: list[Sentence]


@dataclass(frozen=True)
class Expansion:
    added: list[Concept]
    linked: list[Concept]
    """What the graph held already, and is now tied to the node."""
    batch: str | None
    """Retracting this undoes the expansion."""

    @property
    def summary(self) -> str:
        parts = [f"added {counted(len(self.added), 'candidate')}"] if self.added else []
        parts += (
            [f"linked {counted(len(self.linked), 'node')} that the graph had"]
            if self.linked
            else []
        )
        return (" and ".join(parts) or "the model suggested nothing new").capitalize()


def expand(ledger: Ledger, concept_id: str, direction: Direction, pipeline: Pipeline) -> Expansion:
    graph = load_graph(ledger)
    anchor = graph.concept(concept_id)
    if anchor is None or anchor.kind != "truth":
        raise UsageError("only a truth can be expanded: nothing rests on a misconception")
    created_at = now()
    # With the time in it, so that an expansion that was undone can be made again.
    session = content_id("expansion", anchor.id, direction, created_at)
    nodes = _suggested(graph, anchor, direction, pipeline)

    matcher = Matcher(ledger)
    equal, unmatched = matcher.equal(session, nodes)
    decisions = [*equal, *pipeline.merge(unmatched, matcher.others(session))]
    with ledger.writing():
        graph = load_graph(ledger)
        nodes, decisions = _fitting(graph, anchor, nodes, decisions, pipeline)
        if not nodes:
            return Expansion([], [], None)
        pairs = [(anchor.id, n.local_id)[:: 1 if direction == "next" else -1] for n in nodes]
        edges = tuple(ExtractedEdge(source=source, target=target) for source, target in pairs)
        extraction = Extraction(session=session, nodes=tuple(nodes), edges=edges)
        origin = Origin(
            created_at,
            depth=anchor.depth + 1,
            model=pipeline.endpoint.name,
            expanded_from=anchor.id,
        )
        batch = ledger.commit("expansion", to_records(extraction, decisions, origin))
        after = load_graph(ledger)
    found = [c for n in nodes if (c := after.concept(node_id(session, n.statement)))]
    added = [concept for concept in found if len(concept.members) == 1]
    return Expansion(added, [concept for concept in found if len(concept.members) > 1], batch.id)


def _suggested(
    graph: Graph, anchor: Concept, direction: Direction, pipeline: Pipeline
) -> list[ExtractedNode]:
    def listed(ids: Iterable[str]) -> list[str]:
        return [graph.nodes[other].statement for other in sorted(ids)[:_MOST_NEIGHBOURS]]

    text = json_line(
        statement=anchor.statement,
        topic=anchor.domain,
        direction=direction,
        already_beneath=listed(graph.parents[anchor.id]),
        already_next=listed(graph.children[anchor.id]),
    )
    answer = pipeline.call(lambda client: client.ask("expand", text, Suggestions, _MOST_CANDIDATES))
    nodes: dict[str, ExtractedNode] = {}
    for statement in answer.statements:
        if fault := statement_fault(statement):
            pipeline.dropped.append(f"“{statement[:200]}”: {fault}")
        elif len(nodes) < _MOST_CANDIDATES:
            node = ExtractedNode(
                local_id=f"x{len(nodes)}", statement=statement, domain=anchor.domain
            )
            nodes.setdefault(statement_key(statement), node)
    return list(nodes.values())


def _fitting(
    graph: Graph,
    anchor: Concept,
    nodes: list[ExtractedNode],
    decisions: list[MergeDecision],
    pipeline: Pipeline,
) -> tuple[list[ExtractedNode], list[MergeDecision]]:
    """Without what the graph links to the node already, either way round: that would add nothing
    or close a circle."""
    linked = graph.ancestors(anchor.id) | graph.dependants(anchor.id) | {anchor.id}

    def is_linked(decision: MergeDecision) -> bool:
        concept = graph.concept(decision.canonical_node)
        return concept is None or concept.id in linked

    repeats = {d.local_id for d in decisions if d.verdict == "same" and is_linked(d)}
    pipeline.dropped += (
        f"“{n.statement}”: the graph has it there already" for n in nodes if n.local_id in repeats
    )
    kept = [
        # A guess beside a guess must not hold anything back, so a side link only supports.
        replace(decision, edge_type="supports")
        for decision in decisions
        if decision.local_id not in repeats and not is_linked(decision)
    ]
    return [node for node in nodes if node.local_id not in repeats], kept
