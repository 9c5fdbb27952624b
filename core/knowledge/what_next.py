"""What to learn next: new territory, repairs, and the gaps beneath what is known."""

from collections.abc import Container
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from ..clock import ago
from ..text import counted, shorten
from .bulk_counts import by_missing_ancestors, count_dependants, unlock_ranks
from .graph import Concept, Graph, was_retried
from .ledger import collector_paused
from .schedule import FADES_AFTER
from .schema import RIGHT, now

RANKED_ROWS = 500
"""Further down a list, nodes that are equally ready stand in alphabetical order."""
_FADING_TRIED = 50


class Row(NamedTuple):
    node: Concept
    why: str


@dataclass(frozen=True)
class WhatNext:
    territory: list[Row]
    repairs: list[Row]
    conversions: list[Row]
    route: list[Row]
    """With a goal: all that is missing on the way, tried before or not, prerequisites first."""
    totals: dict[str, int]
    """How long each of the three lists would be without a limit."""
    fading: list[Row] = field(default_factory=list)
    """Some of what is long overdue. Counting it all would mean replaying every schedule."""


def what_next(graph: Graph, goal: Concept | None = None, limit: int | None = 10) -> WhatNext:
    """With a goal, only it and its ancestors. A misconception as a goal stands for its truth."""
    if goal and goal.replaced_by:
        goal = graph.nodes[goal.replaced_by]
    scope = graph.ancestors(goal.id) | {goal.id} if goal else graph.nodes
    concepts = [c for c in graph.nodes.values() if c.id in scope or c.replaced_by in scope]
    candidates = {c.id for c in concepts if c.state == "candidate"}
    with collector_paused():
        repairs = _repairs(graph, concepts)
        conversions = _conversions(graph, concepts)
        route = _in_learning_order(graph, scope, scope, None, goal) if goal else []
        territory = route if goal else _territory(graph, candidates, repairs, limit)
        return WhatNext(
            territory=[row for row in territory if row.node.id in candidates][:limit],
            repairs=[Row(c, _why_repair(graph, c, n)) for c, n in repairs[:limit]],
            conversions=[
                Row(c, f"missing beneath {counted(n, 'thing')} that you know")
                for c, n in conversions[:limit]
            ],
            route=route,
            fading=_fading(concepts, limit),
            totals={
                "territory": len(candidates),
                "repairs": len(repairs),
                "conversions": len(conversions),
            },
        )


def frontier(graph: Graph) -> Concept | None:
    """Where to expand from once no new ground is left: the last dead end that was learned."""
    known = (c for c in graph.nodes.values() if c.state == "known")
    return max(
        known,
        key=lambda c: (not graph.children[c.id], c.decided_by and c.decided_by.timestamp, c.id),
        default=None,
    )


def _fading(concepts: list[Concept], limit: int | None) -> list[Row]:
    """Only the likeliest are replayed: those long unasked for the time that they were practised."""
    moment = now()
    unasked = [
        ((moment - at) / (at - c.events[0].timestamp + FADES_AFTER), c.id, at, c)
        for c in concepts
        if c.knowing in ("known", "fluent") and c.decided_by and c.decided_by.kind in RIGHT
        if moment - (at := c.decided_by.timestamp) >= FADES_AFTER
    ]
    likeliest = nlargest(len(unasked) if limit is None else max(limit, _FADING_TRIED), unasked)
    found = (Row(c, f"last answered {ago(at / 1000)}") for _, _, at, c in likeliest if c.fading)
    return list(islice(found, limit))


def _territory(
    graph: Graph, candidates: set[str], repairs: list[tuple[Concept, int]], limit: int | None
) -> list[Row]:
    """What lies beneath a mistake comes before other new ground."""
    gaps = [c.id for c, _ in repairs if c.decided_by and c.decided_by.learning]
    beneath = set[str]().union(*map(graph.ancestors, gaps))
    first = _in_learning_order(graph, beneath, candidates, limit, None) if beneath else []
    rest = _in_learning_order(graph, graph.nodes, candidates - beneath, limit, None)
    return [Row(node, f"beneath a mistake of yours; {why}") for node, why in first] + rest


def _in_learning_order(
    graph: Graph,
    scope: Container[str],
    listed: Container[str],
    limit: int | None,
    goal: Concept | None,
) -> list[Row]:
    rows: list[Row] = []
    for missing, tier in groupby(by_missing_ancestors(graph, scope), key=itemgetter(0)):
        ids = [node for _, node in tier if node in listed]
        wanted = len(ids) if limit is None else limit - len(rows)
        is_ranked = len(ids) > 1 and len(rows) < RANKED_ROWS
        ranks = unlock_ranks(graph, ids, wanted) if is_ranked else dict.fromkeys(ids, 0)
        ids.sort(key=lambda node: (-ranks[node], graph.nodes[node].statement, node))
        for node in ids[:wanted]:
            concept = graph.nodes[node]
            rows.append(Row(concept, _why_learn(graph, concept, missing, scope, goal)))
        if len(rows) == limit:
            break
    return rows


def _repairs(graph: Graph, concepts: list[Concept]) -> list[tuple[Concept, int]]:
    weak = [
        c
        for c in concepts
        if (c.knowing in ("absent", "shakily-known"))
        or (c.knowing == "misconception" and not _stands_behind_misconception(graph, c))
    ]
    counts = count_dependants(graph, list({c.replaced_by or c.id for c in weak}))
    severity = {"misconception": 0, "absent": 1, "shakily-known": 2}
    return sorted(
        ((c, counts[c.replaced_by or c.id]) for c in weak),
        key=lambda row: (
            row[0].knowing == "shakily-known",
            -row[1],
            severity[row[0].knowing or ""],
            row[0].kind,
            *_name(row[0]),
        ),
    )


def _stands_behind_misconception(graph: Graph, truth: Concept) -> bool:
    """The false belief has a row of its own; its truth needs one only if it was missed too."""
    return truth.state != "not-held" and any(graph.nodes[m].knowing for m in truth.misconceptions)


def _conversions(graph: Graph, concepts: list[Concept]) -> list[tuple[Concept, int]]:
    floating = {c.id for c in concepts if c.floating}
    cycles = {node: cycle for cycle in graph.cycles for node in cycle}

    def rests_on_known(concept: Concept) -> bool:
        cycle = cycles.get(concept.id, (concept.id,))
        if any(graph.nodes[node].missing for node in cycle if node != concept.id):
            return False
        beneath = (parent for node in cycle for parent in graph.parents[node])
        return all(graph.nodes[p].understood or cycles.get(p) is cycle for p in beneath)

    ready = [c for c in concepts if floating and c.missing and rests_on_known(c)]
    counts = count_dependants(graph, [c.id for c in ready], among=floating)
    rows = [(c, counts[c.id]) for c in ready if counts[c.id]]
    return sorted(rows, key=lambda row: (-row[1], *_name(row[0])))


def _name(concept: Concept) -> tuple[str, str]:
    return concept.statement, concept.id


def _why_learn(
    graph: Graph, concept: Concept, missing: int, scope: Container[str], goal: Concept | None
) -> str:
    parts = ["your goal"] if concept is goal else []
    if concept.state == "not-held":
        parts.append(_what_went_wrong(concept))
    elif concept.knowing == "misconception":
        parts.append("replaces a false belief of yours")
    if missing:
        parts.append(f"{counted(missing, 'step')} to learn first")
    else:
        parts.append(
            "you know all it needs" if graph.parents[concept.id] else "needs nothing first"
        )
    children = (graph.nodes[child] for child in graph.children[concept.id] if child in scope)
    opened = [child for child in children if child.missing]
    if len(opened) == 1 and len(opened[0].statement) <= 40:
        parts.append(f"leads to “{opened[0].statement}”")
    elif opened:
        parts.append(f"leads to {counted(len(opened), 'step')}")
    if concept.depth:
        parts.append("suggested by a model")
    return "; ".join(parts)


def _why_repair(graph: Graph, concept: Concept, dependants: int) -> str:
    parts = [_what_went_wrong(concept)]
    if failures := [event.failure for event in concept.events if event.failure]:
        times = counted(len(failures), "time")
        parts = [f"failed {times}", f"the fix: {shorten(failures[0].fix, 80)}"]
    elif concept.replaced_by:
        parts.append(f"in truth “{shorten(graph.nodes[concept.replaced_by].statement, 80)}”")
    elif concept.decided_by and concept.decided_by.learning:
        beneath = sorted(_name(graph.nodes[it]) for it in graph.parents.get(concept.id, ()))
        parts += [f"rests on “{text}”" for text, it in beneath if graph.nodes[it].missing][:1]
    if dependants:
        parts.append(f"{counted(dependants, 'step rests', 'steps rest')} on it")
    return "; ".join(parts)


def _what_went_wrong(concept: Concept) -> str:
    latest = concept.decided_by
    if concept.kind == "misconception":
        return "a false belief"
    if latest and latest.learning:
        return f"behind {counted(len(concept.failures), 'failed command')}"
    if concept.knowing == "misconception" or not latest:
        return "you hold a false version of it"
    if concept.knowing == "shakily-known":
        retried = was_retried(concept.events, latest)
        return "right only after a miss" if retried else "right, but you were unsure"
    said = {"dontKnow": "you said you did not know", "marked-not-held": "you marked it not known"}
    return said.get(latest.kind, "you missed it last time")
