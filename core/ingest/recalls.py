"""Answers that count for a node which is in the graph already: a review's, and a lesson's that
was started on it."""

from collections.abc import Collection
from itertools import takewhile

from ..knowledge.history import History
from ..knowledge.schema import GRADED, RIGHT, Event, EventKind, Node, statement_key
from ..lessons.normalize import Lesson, Quiz
from ..lessons.plan import find_plans, statements
from .by_rule import event_kind, extract_by_rule
from .extraction import ExtractedEvent, Extraction

_RECALLS: dict[str, EventKind] = {
    "right": "recall-at-delay",
    "wrong": "recall-incorrect",
    "dont-know": "dontKnow",
}


def extract_review(review: Lesson) -> Extraction:
    events = (_event(quiz, quiz.step, _RECALLS[quiz.outcome]) for quiz in review.quizzes)
    return Extraction(session=review.id, events=tuple(event for event in events if event.node))


def tied_to_mistake(found: Extraction, lesson: Lesson, truth: str, history: History) -> Extraction:
    """A plan seldom keeps the words of a command or a syllabus, so no merge would tie them.

    A quiz counts for the lesson's node if it checks the plan's goal, or the fix is its answer.
    """
    nodes = {node.id: node for node in history.every(Node)}
    if truth not in nodes:
        return found
    failures = [
        event.failure
        for event in history.every(Event)
        if event.failure and event.node in nodes and nodes[event.node].replaced_by == truth
    ]
    general = _words(nodes[truth].statement)
    changes = [(_words(it.fix) - _words(it.command)) & general for it in failures]
    key = statement_key(nodes[truth].statement)
    merged = {node.local_id for node in found.nodes if statement_key(node.statement) == key}
    counted = _answers(found, merged | {truth})
    # A plan that holds the node itself may go on past it.
    on_goal = set() if merged and counted and not failures else _on_goal(lesson)
    events = [
        _event(quiz, truth, event_kind(quiz, is_probe=False))
        for quiz in lesson.quizzes
        if quiz.id not in counted
        and (quiz.id in on_goal or any(c and c <= _words(" ".join(quiz.key)) for c in changes))
    ]
    return found.model_copy(update={"events": (*found.events, *events)})


def _on_goal(lesson: Lesson) -> set[str]:
    """Of the first topic's plan. Where it ends in several steps, a pass needs them all."""
    plans = find_plans(lesson)
    if not plans:
        return set()
    chart = [plans[0], *takewhile(lambda plan: plan.replaces_last, plans[1:])][-1].chart
    needed = {source for source, _, _ in chart.arrows}
    ends = {statement_key(text) for name, text in statements(chart).items() if name not in needed}
    read = extract_by_rule(lesson)
    goals = {node.local_id for node in read.nodes if statement_key(node.statement) in ends}
    passed: set[str] = set()
    counted: set[str] = set()
    for event in read.events:
        if event.node in goals and event.kind in GRADED:
            (passed.add if event.kind in RIGHT else passed.discard)(event.node)
            if event.kind not in RIGHT or passed == goals:
                counted.add(event.entry_id)
    return counted


def _answers(extraction: Extraction, nodes: Collection[str]) -> set[str]:
    return {e.entry_id for e in extraction.events if e.node in nodes and e.kind in GRADED}


def _event(quiz: Quiz, node: str, kind: EventKind) -> ExtractedEvent:
    return ExtractedEvent(node=node, kind=kind, entry_id=quiz.id, evidence=quiz.evidence)


def _words(text: str) -> set[str]:
    return set(text.replace("`", " ").split())
