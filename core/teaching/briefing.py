"""A lesson on a node of the graph: what the teacher is told of the learner beforehand."""

import networkx as nx

from ..knowledge.graph import Concept, Graph
from ..knowledge.schema import MISSED, RecordedFailure
from ..knowledge.wording import evidence_lines, standing
from ..text import code_span
from .live import LessonRequest

_MOST_BENEATH, _MOST_ABOVE, _MOST_MISSES = 25, 5, 3


def lesson_on(graph: Graph, concept: Concept) -> LessonRequest:
    """A misconception is taught by way of its truth."""
    goal = graph.nodes[concept.replaced_by] if concept.replaced_by else concept
    beneath: list[str] = []
    if goal.id in graph.requires:
        distances = nx.single_target_shortest_path_length(graph.requires, goal.id)
        beneath = sorted(distances.keys() - {goal.id}, key=lambda node: (distances[node], node))
    near = [goal, *(graph.nodes[node] for node in beneath[:_MOST_BENEATH])]
    beliefs = [graph.nodes[belief] for node in near for belief in node.misconceptions]
    above = sorted(graph.children.get(goal.id, ()))[:_MOST_ABOVE]
    misses = [event for event in goal.events if event.kind in MISSED][-_MOST_MISSES:]
    failures = [e.failure for b in goal.misconceptions for e in graph.nodes[b].events if e.failure]
    sections = {
        "The goal": [_standing(goal)],
        "What it rests on, nearest first": [_standing(node) for node in near[1:]],
        "False beliefs that the learner still holds": [b.statement for b in beliefs if b.knowing],
        "Their latest misses on the goal": [" / ".join(evidence_lines(event)) for event in misses],
        "Commands of theirs that failed for want of it; teach from these, and end with a quiz "
        "whose right answer is the mended command": list(map(_example, failures[-_MOST_MISSES:])),
        "What it leads to": [graph.nodes[node].statement for node in above],
    }
    parts = [
        "From the record of this learner's earlier lessons. Where your plan holds one of these "
        "statements, keep its exact words.",
        *(f"{title}:\n- " + "\n- ".join(rows) for title, rows in sections.items() if rows),
    ]
    background = "\n\n".join(parts)
    return LessonRequest(goal.statement, background, about=goal.id if failures else "")


def _example(failure: RecordedFailure) -> str:
    said = f" and said {code_span(failure.error)}" if failure.error else ""
    return f"{code_span(failure.command)} failed{said}. The fix: {code_span(failure.fix)}"


def _standing(concept: Concept) -> str:
    return f"{concept.statement} ({standing(concept).replace('your own', 'their own')})"
