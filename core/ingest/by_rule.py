"""Extraction without a model: nodes and edges from the plan, events from the quizzes."""

import math
import re
from collections import Counter

from ..knowledge.schema import EventKind, statement_key
from ..knowledge.wording import subject_of
from ..lessons.normalize import Lesson, Quiz, Said
from ..lessons.plan import Plan, find_plans, statements
from ..lessons.step_names import named_steps
from ..text import shorten
from .extraction import ExtractedEdge, ExtractedEvent, ExtractedNode, Extraction

# The share of a statement's words that a quiz must hold, and its lead over the next statement.
_CONFIDENT, _LEAD = 0.6, 0.25
# A quiz that follows a miss needs less, since the method repairs a step before it moves on.
_RETRY = 0.2
_FILLER = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be because but by can do does each for from has have how if in into is "
        "it its of on one or so than that the their them then there these they this to was what "
        "when where which while who why will with you your",
    )
)


def extract_by_rule(lesson: Lesson) -> Extraction:
    plans = find_plans(lesson)
    domain = topic_of(lesson)
    steps = _Steps(plans)
    nodes: dict[str, ExtractedNode] = {}
    events: list[ExtractedEvent] = []

    def use(statement: str, name: str) -> str:
        key = statement_key(statement)
        if key not in nodes:
            taken = any(node.local_id == name for node in nodes.values())
            local_id = f"{name}.{len(nodes)}" if taken else name
            nodes[key] = ExtractedNode(local_id=local_id, statement=statement, domain=domain)
        return nodes[key].local_id

    for plan in _standing(plans):
        for name, statement in statements(plan.chart).items():
            use(statement, name)

    drawn = {plan.entry_id: plan for plan in plans}
    current: Plan | None = None
    taught = pending = None
    passed: set[str] = set()
    for entry in lesson.entries:
        if isinstance(entry, Said) and entry.role == "assistant":
            current = drawn.get(entry.id, current)
            if current and (step := _introduced(entry.text, current, passed)):
                taught, pending = step, None
                node = use(step, steps.names[step])
                events.append(ExtractedEvent(node=node, kind="taught", entry_id=entry.id))
        elif not isinstance(entry, Quiz):
            # The learner has had a turn, and may have changed the subject.
            taught, pending = None, taught or pending
        elif entry.is_evidence:
            step = _named(entry, current) or steps.tested_by(entry, taught, pending)
            node = use(step, steps.names[step]) if step else use(quiz_statement(entry), entry.id)
            kind = event_kind(entry, is_probe=current is None)
            events.append(
                ExtractedEvent(node=node, kind=kind, entry_id=entry.id, evidence=entry.evidence)
            )
            taught, pending = None, (step if entry.outcome != "right" else None)
            if step:
                (passed.discard if pending else passed.add)(step)
    edges = _edges(plans, {key: node.local_id for key, node in nodes.items()})
    return Extraction(
        session=lesson.id, nodes=tuple(nodes.values()), edges=tuple(edges), events=tuple(events)
    )


def event_kind(quiz: Quiz, *, is_probe: bool) -> EventKind:
    if quiz.outcome == "dont-know":
        return "dontKnow"
    if quiz.outcome == "right":
        return "probe-correct" if is_probe else "check-correct"
    return "probe-miss" if is_probe else "check-incorrect"


def quiz_statement(quiz: Quiz) -> str:
    """The claim of a quiz that tests no step of the plan: its question with the right answer."""
    question = " ".join(filter(None, (quiz.question, shorten(quiz.context, 200)))) or "Quiz"
    key = quiz.key or (quiz.answer if quiz.outcome == "right" else ())
    return f"{question} → {'; '.join(key)}" if key else question


def topic_of(lesson: Lesson) -> str:
    return subject_of(lesson.topic)


def _standing(plans: list[Plan]) -> list[Plan]:
    later = [*plans[1:], None]
    return [p for p, n in zip(plans, later, strict=False) if not (n and n.replaces_last)]


def _edges(plans: list[Plan], local_ids: dict[str, str]) -> list[ExtractedEdge]:
    """A redrawn plan has the last word on every pair of nodes that it holds."""
    edges: dict[tuple[str, str], ExtractedEdge] = {}
    for plan in plans:
        ids = {n: local_ids.get(statement_key(s)) for n, s in statements(plan.chart).items()}
        held = set(ids.values())
        edges = {pair: edge for pair, edge in edges.items() if not held.issuperset(pair)}
        for start, end, kind in plan.chart.arrows:
            if (source := ids[start]) and (target := ids[end]):
                edges[source, target] = ExtractedEdge(
                    source=source, target=target, type=kind, entry_id=plan.entry_id
                )
    return list(edges.values())


def _introduced(text: str, plan: Plan, passed: set[str]) -> str | None:
    """The one step that a message turns to. Citing a step that was passed does not teach it."""
    named = list(named_steps(text, statements(plan.chart)))
    found = {step for step, opens_line in named if opens_line} or {step for step, _ in named}
    if len(found) > 1 or not any(opens_line for _, opens_line in named):
        found -= passed
    return found.pop() if len(found) == 1 else None


def _named(quiz: Quiz, plan: Plan | None) -> str | None:
    for text in (quiz.step, quiz.question, quiz.context):
        label = re.match(r"[\W_]*(?:(?i:check|checking|step) )?(\w+)(?:[:\]]|$)", text)
        if plan and label and label[1] in plan.chart.labels:
            return statements(plan.chart)[label[1]]
    return None


class _Steps:
    """The statements of every version of the plan, to be matched against a quiz's words."""

    def __init__(self, plans: list[Plan]) -> None:
        self.names = {s: name for plan in plans for name, s in statements(plan.chart).items()}
        self._words = {statement: content_words(statement) for statement in self.names}
        uses = Counter(word for words in self._words.values() for word in words)
        # A word that every step shares says little about which one is meant.
        self._weights = {word: math.log(1 + len(self.names) / n) for word, n in uses.items()}

    def tested_by(self, quiz: Quiz, taught: str | None, pending: str | None) -> str | None:
        """`pending` was missed last, or was taught before the learner last spoke."""
        asked = content_words(" ".join((quiz.question, quiz.context, *quiz.key)))
        explained = content_words(quiz.explanation) - asked
        shares = {step: self._share(words, asked, explained) for step, words in self._words.items()}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is None:
            return None
        second = max((share for step, share in shares.items() if step != best), default=0.0)
        leads = shares[best] - second >= _LEAD
        confident = leads and shares[best] >= _CONFIDENT and len(self._words[best] & asked) > 1
        if taught and (not confident or shares[taught] >= _RETRY):
            return taught
        if confident:
            return best
        enough = max(_RETRY, shares[best] - _LEAD)
        return pending if pending and shares[pending] >= enough else None

    def _share(self, words: set[str], asked: set[str], explained: set[str]) -> float:
        """An explanation also names what a step rests on, so its words count for less."""

        def weight(some: set[str]) -> float:
            return math.fsum(self._weights[word] for word in some)

        return (weight(words & asked) + 0.6 * weight(words & explained)) / (weight(words) or 1)


def content_words(text: str) -> set[str]:
    words = (word for word in re.findall(r"\w+", text.lower()) if word not in _FILLER)
    return {re.sub(r"(?<=\w{3})(?:ing|e[ds]|ly|[se])$", "", word) for word in words}
