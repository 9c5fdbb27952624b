"""What is due for review: quizzes from past lessons, and the fixes for one's own failures."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..clock import iso, until
from ..errors import LearnError, explain
from ..knowledge.bulk_counts import count_dependants
from ..knowledge.graph import Concept, Graph, load_graph
from ..knowledge.ledger import Ledger
from ..knowledge.schema import GRADED, REVIEW, Event, Node, RecordedFailure, now
from ..learnings.workspace import Workspace
from ..lessons.normalize import Quiz, read_lesson
from ..lessons.quiz import MOST_OPTIONS
from ..mistakes.habits import own_corrections, was_withdrawn
from ..text import code_span, counted, one_line, printable, shorten
from .mistake_nodes import event_id, failure_of, truth_of
from .schedule import due_at

FIX_QUESTION = "This failed. What fixes it?"


@dataclass(frozen=True)
class Card:
    node: str
    topic: str
    due: int
    """In milliseconds; 0 for one that was never answered."""
    source: Quiz | RecordedFailure
    new_node: Node | None = None
    """For a correction that is not in the graph until it is first answered."""

    @property
    def question(self) -> str:
        return self.source.question if isinstance(self.source, Quiz) else FIX_QUESTION

    @property
    def title(self) -> str:
        """One line that tells it from the others."""
        if isinstance(self.source, Quiz):
            return one_line(self.source.question)
        return f"What fixes {code_span(shorten(self.source.command, 100))}?"

    @property
    def context(self) -> str:
        """Markdown, to stand under the question."""
        if isinstance(self.source, Quiz):
            return self.source.context
        failure = self.source
        # An error often spells out its own fix.
        error = failure.error.replace(failure.fix, "…") or f"(exit code {failure.exit_code or 1})"
        lines = printable(f"$ {failure.command}\n{error}").replace("```", "ˋˋˋ")
        return f"```\n{lines}\n```"

    def as_json(self) -> dict[str, Any]:
        """Without the answer, which the node's statement would give away too."""
        failure = self.source if isinstance(self.source, RecordedFailure) else None
        return {
            "node": self.node,
            "kind": "fix" if failure else "quiz",
            "topic": self.topic,
            "question": self.question,
            "context": self.context or None,
            "command": failure and failure.command,
            "due": iso(self.due / 1000) if self.due else None,
        }


@dataclass(frozen=True)
class Agenda:
    cards: list[Card]
    """Due now, those that the most rests on first."""
    next_due: int | None
    """When the next of the others is."""
    problems: list[str]

    @property
    def outlook(self) -> str:
        if self.cards:
            return f"{counted(len(self.cards), 'question is', 'questions are')} due."
        if self.next_due:
            return f"Nothing is due. The next question comes {until(self.next_due / 1000)}."
        return "Nothing to review yet. Questions come from your lessons and your corrections."


def agenda(workspace: Workspace, ledger: Ledger) -> Agenda:
    graph, moment = load_graph(ledger), now()
    quizzes = _Quizzes(workspace, ledger, graph)
    corrections = {card.node: card for card in _corrections(workspace, ledger, graph)}
    cards = [card for card in corrections.values() if card.new_node]
    later: list[tuple[int, Concept]] = []

    def card_for(concept: Concept, due: int) -> Card | None:
        failures = [event.failure for event in _events(graph, concept) if event.failure]
        correction = corrections.get(concept.id)
        sources = [
            *(it for it in failures[-1:] if not was_withdrawn(workspace, it.fix_from)),
            *([correction.source] if correction else []),
        ]
        for found in (sources, quizzes.on(concept)):
            for source in found:
                card = Card(concept.id, concept.domain, due, source)
                if not quizzes.was_disputed(card):
                    return card
        return None

    for concept in graph.nodes.values():
        events = _events(graph, concept) if concept.kind == "truth" else []
        if concept.id in corrections or any(e.kind in GRADED or e.failure for e in events):
            if (due := due_at(events)) > moment:
                later.append((due, concept))
            elif card := card_for(concept, due):
                cards.append(card)
    carried = count_dependants(graph, [card.node for card in cards if not card.new_node])

    def urgency(card: Card) -> tuple[int, bool, bool, int]:
        is_held_wrongly = not card.new_node and graph.nodes[card.node].knowing == "misconception"
        return -carried.get(card.node, 0), not is_held_wrongly, bool(card.new_node), card.due

    later.sort(key=lambda each: each[0])
    next_due = next((due for due, concept in later if card_for(concept, due)), None)
    return Agenda(sorted(cards, key=urgency), next_due, [*graph.problems, *quizzes.problems])


def _events(graph: Graph, truth: Concept) -> list[Event]:
    beliefs = (graph.nodes[belief] for belief in truth.misconceptions)
    return [*truth.events, *(event for belief in beliefs for event in belief.events)]


def _corrections(workspace: Workspace, ledger: Ledger, graph: Graph) -> Iterator[Card]:
    """Those that are not in the ledgers as a misconception, and were not retracted from them."""
    if not workspace.settings.knowledge.from_mistakes:
        return
    history = ledger.history()
    entered = {event.id for event in history.every(Event) if event.learning}
    ever = {node.id for node in history.every(Node)}
    for habit in own_corrections(workspace):
        truth, slip = truth_of(habit, workspace.redactor), habit.slips[0]
        concept = graph.concept(truth.id)
        if event_id(slip) not in entered and (concept or truth.id not in ever):
            failure = failure_of(habit, slip, workspace.redactor)
            node, new_node = (concept.id, None) if concept else (truth.id, truth)
            yield Card(node, truth.domain, 0, failure, new_node)


class _Quizzes:
    """The quizzes in the sessions' files, each file read once and only if it is needed."""

    def __init__(self, workspace: Workspace, ledger: Ledger, graph: Graph) -> None:
        self.problems: list[str] = []
        self._workspace, self._ledger, self._graph = workspace, ledger, graph
        self._of_session = cache(self._read)
        reviews = (s.id for s in graph.records.sessions.values() if s.kind == REVIEW)
        self._reviews = set(reviews)
        self._disputed = {
            (quiz.question, quiz.context, quiz.key)
            for session in self._reviews
            for quiz in self._of_session(session).values()
            if quiz.disputed
        }

    def on(self, concept: Concept) -> Iterator[Quiz]:
        """Its lessons' quizzes that can be asked again, the longest unasked first."""
        graded = [event for event in concept.events if event.kind in GRADED]
        asked = {e.evidence.quiz_question: e.timestamp for e in graded if e.evidence}
        graded.sort(key=lambda e: asked.get(e.evidence.quiz_question, 0) if e.evidence else 0)
        for event in graded:
            if event.session not in self._reviews:
                quiz = self._of_session(event.session).get(event.entry_id or "")
                if quiz and _can_be_asked(quiz):
                    yield quiz

    def was_disputed(self, card: Card) -> bool:
        key = card.source.key if isinstance(card.source, Quiz) else (card.source.fix,)
        return any(
            (question, context) == (card.question, card.context) and _bare(key) == _bare(old_key)
            for question, context, old_key in self._disputed
        )

    def _read(self, session_id: str) -> dict[str, Quiz]:
        session = self._graph.records.sessions.get(session_id)
        if not session or not session.file:
            return {}
        folder = self._ledger.sessions_dir
        # learnharness names the file by its full path on the machine that wrote it.
        places = (folder / session.file, folder / session.file.rpartition("/")[2])
        if not (path := next((place for place in places if place.is_file()), None)):
            return {}
        try:
            entries = read_lesson(path, self._workspace.redactor).entries
        except (LearnError, OSError) as error:
            self.problems.append(f"{path}: {explain(error)}")
            return {}
        return {entry.id: entry for entry in entries if isinstance(entry, Quiz)}


def _bare(labels: tuple[str, ...]) -> set[str]:
    return {" ".join(label.replace("⏎", "").strip("` ").split()) for label in labels}


def _can_be_asked(quiz: Quiz) -> bool:
    distinct = set(quiz.options) - {""}
    has_choice = 2 <= len(distinct) == len(quiz.options) <= MOST_OPTIONS
    return bool(quiz.question and quiz.key and has_choice) and not quiz.disputed
