"""What a teacher is told of the learner before a lesson."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import networkx as nx

from ..ingest.by_rule import content_words
from ..knowledge.failures import failure_of
from ..knowledge.graph import Concept, Graph, derive, load_graph
from ..knowledge.ledger import Ledger
from ..knowledge.schema import MISSED, PROJECT_COURSE, RecordedFailure, statement_key
from ..knowledge.wording import evidence_lines, standing, subject_of
from ..learnings.workspace import MARKER, Workspace
from ..mistakes.habits import mended
from ..text import code_span, shorten
from .live import LessonRequest

_MOST_BENEATH, _MOST_ABOVE, _MOST_MISSES = 25, 5, 3
_MOST_NEAR, _MOST_BELIEFS, _MOST_WORDS, _LONGEST_ROW = 15, 8, 100, 1_000
_WISHING = content_words("teach me i my want learn understand explain about please help notes work")
_BELIEFS = "False beliefs that the learner still holds"


def graph_for_agents(ledger: Ledger, workspace: Workspace) -> Graph:
    """Without the ideas of a project's course, unless that project is trusted."""
    graph = load_graph(ledger)
    foreign = {
        it.id
        for it in graph.records.sessions.values()
        if it.id.startswith(f"{PROJECT_COURSE}_") and not _is_trusted(it.file, workspace)
    }
    if not foreign:
        return graph
    # A lesson has a node of its own for each idea that it reached, merged with the course's.
    hidden = {
        node.id
        for concept in graph.nodes.values()
        if any(it.provenance and it.provenance.session in foreign for it in concept.members)
        for node in concept.members
    }
    nodes = {key: node for key, node in graph.records.nodes.items() if key not in hidden}
    return derive(replace(graph.records, nodes=nodes))


def _is_trusted(course_file: str, workspace: Workspace) -> bool:
    root = Workspace(os.path.dirname(os.path.expanduser(course_file)), workspace.index).root
    return workspace.trusts(root) if root else course_file.startswith(f"~/{MARKER}/")


def briefed(graph: Graph, request: LessonRequest, *, quote_errors: bool = True) -> LessonRequest:
    """With the held nodes and live misconceptions nearest its topic, which may name a node."""
    if request.about:
        return request
    about = ""
    if named := _named(graph, request.topic):
        lesson = lesson_on(graph, named, quote_errors=quote_errors)
        told, about = lesson.background, lesson.about
    else:
        headings = re.findall(r"(?m)^#+ (.+)", request.background)[:_MOST_WORDS]
        near, title = _nearest(graph, " ".join((request.topic, *headings))), "near this topic"
        if not _held(near) and not _beliefs(graph, near):
            # A topic often shares no word with what it builds on.
            near, title = _of_last_lesson(graph), "from their last lesson, which may be unrelated"
        told = _record({f"What they hold {title}": _held(near), _BELIEFS: _beliefs(graph, near)})
    background = "\n\n".join(filter(None, (request.background, told)))
    return replace(request, background=background, about=about)


def lesson_on(graph: Graph, concept: Concept, *, quote_errors: bool = True) -> LessonRequest:
    """A misconception is taught by way of its truth. An agent is never told an error's text."""
    goal = graph.nodes[concept.replaced_by] if concept.replaced_by else concept
    ids: list[str] = []
    if goal.id in graph.requires:
        distances = nx.single_target_shortest_path_length(graph.requires, goal.id)
        ids = sorted(distances.keys() - {goal.id}, key=lambda node: (distances[node], node))
    beneath = [graph.nodes[node] for node in ids[:_MOST_BENEATH]]
    listed = {goal.id, *ids[:_MOST_BENEATH]}
    near = [node for node in _nearest(graph, goal.statement) if node.id not in listed]
    above = sorted(graph.children.get(goal.id, ()))[:_MOST_ABOVE]
    misses = [event for event in goal.events if event.kind in MISSED][-_MOST_MISSES:]
    failures = [it if quote_errors else replace(it, error="") for it in _failures(graph, goal)]
    sections = {
        "The goal, on which the plan should end": [_standing(goal)],
        "What it rests on, nearest first": list(map(_standing, beneath)),
        "What else they hold near it": _held(near),
        _BELIEFS: _beliefs(graph, [goal, *beneath, *near]),
        "Their latest misses on the goal": [" / ".join(evidence_lines(event)) for event in misses],
        "Commands of theirs that failed for want of it; teach from these, and end with a quiz "
        "whose right answer is the mended command": list(map(_example, failures)),
        "What it leads to": [graph.nodes[node].statement for node in above],
    }
    return LessonRequest(goal.statement, _record(sections), about=goal.id)


def _named(graph: Graph, topic: str) -> Concept | None:
    names = {statement_key(text).casefold() for text in (topic, subject_of(topic))}
    found = [
        concept
        for concept in graph.nodes.values()
        if concept.kind == "truth"
        and any(statement_key(node.statement).casefold() in names for node in concept.members)
    ]
    return found[0] if len(found) == 1 else None


def _nearest(graph: Graph, topic: str) -> list[Concept]:
    """The nodes that share its rarest words, then those one arrow from them."""
    wanted = sorted(content_words(topic) - _WISHING)[:_MOST_WORDS]
    shared: dict[str, set[str]] = {}
    for concept in graph.nodes.values():
        text = " ".join(f"{node.statement} {node.domain}" for node in concept.members).lower()
        if any(word in text for word in wanted):
            shared[concept.id] = content_words(text).intersection(wanted)
    uses = Counter(word for words in shared.values() for word in words)
    scores = {
        node: math.fsum(math.log(1 + len(graph.nodes) / uses[word]) for word in words)
        for node, words in shared.items()
        if words
    }
    ranked = sorted(scores, key=lambda node: (-scores[node], -_last_seen(graph.nodes[node]), node))
    sides = (graph.parents, graph.children)
    beside = [n for side in sides for node in ranked[:_MOST_NEAR] for n in side.get(node, ())]
    order = (*ranked[:_MOST_ABOVE], *beside, *ranked)
    return [graph.nodes[node] for node in dict.fromkeys(order)]


def _of_last_lesson(graph: Graph) -> list[Concept]:
    lessons = {s.id for s in graph.records.sessions.values() if s.kind == "lesson"}
    events = [event for event in graph.records.events.values() if event.session in lessons]
    last = max(events, key=lambda event: event.timestamp).session if events else None
    found = (graph.concept(event.node) for event in events if event.session == last)
    return list({concept.id: concept for concept in found if concept}.values())


def _last_seen(concept: Concept) -> int:
    return concept.events[-1].timestamp if concept.events else 0


def _held(near: Iterable[Concept]) -> list[str]:
    return list(map(_standing, [node for node in near if node.state == "known"][:_MOST_NEAR]))


def _beliefs(graph: Graph, near: Iterable[Concept]) -> list[str]:
    ids = dict.fromkeys(one for node in near for one in (node.id, *node.misconceptions))
    beliefs = (graph.nodes[one] for one in ids)
    return [b.statement for b in beliefs if b.kind == "misconception" and b.knowing][:_MOST_BELIEFS]


def _record(sections: dict[str, list[str]]) -> str:
    parts = [
        "\n- ".join((f"{title}:", *(shorten(row, _LONGEST_ROW) for row in rows)))
        for title, rows in sections.items()
        if rows
    ]
    opening = (
        "From the record of this learner's earlier lessons. Where your plan holds one of these "
        "statements, keep its exact words."
    )
    return "\n\n".join((opening, *parts)) if parts else ""


def _failures(graph: Graph, goal: Concept) -> list[RecordedFailure]:
    """The latest, read from their learnings unless 0.1.0 kept a copy."""
    nodes = [goal, *(graph.nodes[belief] for belief in goal.misconceptions)]
    events = [event for node in nodes for event in node.failures][-_MOST_MISSES:]
    found = [event.failure for event in events if event.failure]
    if pointers := [event.learning or "" for event in events if not event.failure]:
        workspace = Workspace()
        habits = mended(workspace, pointers)
        found += [failure_of(it, it.slips[0], workspace.redactor) for it in habits]
    return found


def _example(failure: RecordedFailure) -> str:
    said = f" and said {code_span(failure.error)}" if failure.error else ""
    return f"{code_span(failure.command)} failed{said}. The fix: {code_span(failure.fix)}"


def _standing(concept: Concept) -> str:
    return f"{concept.statement} ({standing(concept).replace('your own', 'their own')})"
