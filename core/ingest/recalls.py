"""Answers that count for a node which is in the graph already: a review's, and a lesson's that
was started on a repeated mistake."""

from collections.abc import Collection

from ..knowledge.history import History
from ..knowledge.schema import GRADED, Event, EventKind, Node, statement_key
from ..lessons.normalize import Lesson, Quiz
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
    """A teacher seldom keeps a command's exact words in its plan, so no merge would tie them.

    A quiz counts for the mistake's truth if it checks the plan's goal, or the fix is its answer.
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
    on_goal = _on_goal(lesson)
    events = [
        _event(quiz, truth, event_kind(quiz, is_probe=False))
        for quiz in lesson.quizzes
        if quiz.id not in counted
        and (quiz.id in on_goal or any(c and c <= _words(" ".join(quiz.key)) for c in changes))
    ]
    return found.model_copy(update={"events": (*found.events, *events)})


def _on_goal(lesson: Lesson) -> set[str]:
    plan = extract_by_rule(lesson)
    goals = {edge.target for edge in plan.edges} - {edge.source for edge in plan.edges}
    return _answers(plan, goals) if len(goals) == 1 else set()


def _answers(extraction: Extraction, nodes: Collection[str]) -> set[str]:
    return {e.entry_id for e in extraction.events if e.node in nodes and e.kind in GRADED}


def _event(quiz: Quiz, node: str, kind: EventKind) -> ExtractedEvent:
    return ExtractedEvent(node=node, kind=kind, entry_id=quiz.id, evidence=quiz.evidence)


def _words(text: str) -> set[str]:
    return set(text.replace("`", " ").split())
