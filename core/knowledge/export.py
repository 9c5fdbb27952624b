"""The graph for other programs, as JSON or mermaid. A statement stays text in both."""

import re
from typing import Any

from ..clock import iso
from ..text import one_line
from .graph import Concept, Graph
from .schema import Event, as_json
from .what_next import WhatNext

_STYLES = {
    "known": "fill:#d5f0d5,stroke:#2e7d32,color:#000",
    "floating": "fill:#fff3cd,stroke:#9a7400,color:#000",
    "notHeld": "fill:#fadada,stroke:#c62828,color:#000",
    "candidate": "fill:#f2f2f2,stroke:#777,color:#000,stroke-dasharray:4",
    "misconception": "fill:#ecd9f5,stroke:#7b1fa2,color:#000",
}


def node_json(concept: Concept) -> dict[str, Any]:
    return {
        "id": concept.id,
        "statement": concept.statement,
        "kind": concept.kind,
        "state": concept.state,
        "knowing": concept.knowing,
        "understood": concept.understood,
        "floating": concept.floating,
        "fading": concept.fading,
        "domain": concept.domain,
        "depth": concept.depth,
        "replacedBy": concept.replaced_by,
    }


def what_next_json(found: WhatNext, goal: Concept | None) -> dict[str, Any]:
    lists = {
        name: [{**node_json(row.node), "why": row.why} for row in getattr(found, name)]
        for name in ("territory", "repairs", "conversions", "route", "fading")
    }
    return lists | {"goal": goal and node_json(goal), "totals": found.totals}


def event_json(event: Event) -> dict[str, Any]:
    always = {"entryId": None, "evidence": None}
    return {**always, **as_json(event), "time": iso(event.timestamp / 1000)}


def graph_json(graph: Graph) -> dict[str, Any]:
    return {
        "nodes": [node_json(concept) for concept in graph.nodes.values()],
        "edges": [
            {"id": min(e.id for e in edges), "from": source, "to": target, "type": kind}
            for (source, target, kind), edges in sorted(graph.links.items())
        ],
        "cycles": [list(cycle) for cycle in graph.cycles],
        "topics": [coverage._asdict() for coverage in graph.coverage()],
    }


def graph_mermaid(graph: Graph) -> str:
    # An id from another tool's ledger may hold anything, so it is never written out.
    names = {node_id: f"n{at}" for at, node_id in enumerate(graph.nodes, 1)}
    lines = ["graph TD"]
    for concept in graph.nodes.values():
        lines.append(f'{names[concept.id]}["{_label(concept.statement)}"]:::{_style(concept)}')
    for source, target, kind in sorted(graph.links):
        lines.append(f"{names[source]} {'-->' if kind == 'requires' else '-.->'} {names[target]}")
    for concept in graph.nodes.values():
        if concept.replaced_by:
            lines.append(f"{names[concept.id]} -.-x|replaced by| {names[concept.replaced_by]}")
    lines += [f"classDef {name} {style}" for name, style in _STYLES.items()]
    return "\n    ".join(lines) + "\n"


def _label(statement: str) -> str:
    """Whatever mermaid, Markdown or HTML would act on is written as an entity code."""
    special = r"[\"#&<>`*_\\$%;:\[\]{}|~]|^[-+]|(?<=^\d)[.)]"
    return re.sub(special, lambda found: f"#{ord(found[0])};", one_line(statement))


def _style(concept: Concept) -> str:
    if concept.kind == "misconception":
        return "misconception"
    return "floating" if concept.floating else concept.state.replace("not-held", "notHeld")
