"""What is due for review: quizzes from past lessons, and the fixes for one's own failures."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from ..clock import iso, until
from ..knowledge.bulk_counts import count_dependants
from ..knowledge.failures import failure_of
from ..knowledge.graph import Concept, load_graph
from ..knowledge.ledger import Ledger
from ..knowledge.schedule import due_at
from ..knowledge.schema import GRADED, Node, RecordedFailure, now
from ..learnings.workspace import Workspace
from ..lessons.normalize import Quiz
from ..mistakes.habits import mended, own_corrections, was_withdrawn
from ..text import code_span, counted, one_line, printable, shorten
from .mistake_nodes import TOPIC, truth_of
from .questions import Quizzes, needs_options

_FAILURES_TRIED = 10
FIX_QUESTION = "This failed. What fixes it?"


@dataclass(frozen=True)
class Card:
    node: str
    topic: str
    due: int
    """In milliseconds; 0 for one that was never answered."""
    source: Quiz | RecordedFailure
    new_node: Node | None = None
    """Entered in the graph when the card is first answered."""

    @property
    def question(self) -> str:
        return self.source.question if isinstance(self.source, Quiz) else FIX_QUESTION

    @property
    def options(self) -> list[str]:
        """Those that the question makes no sense without, in an order that tells nothing."""
        quiz = self.source
        return sorted(quiz.options) if isinstance(quiz, Quiz) and needs_options(quiz) else []

    @property
    def title(self) -> str:
        """One line that tells it from the others."""
        if isinstance(self.source, Quiz):
            return one_line(self.source.question)
        said = shorten(one_line(self.source.error.replace(self.source.fix, "…")), 60)
        return f"What fixes {code_span(shorten(self.source.command, 100))}? {said}".strip()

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
            "options": self.options or None,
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
    waiting: int = 0
    """New questions that are past the day's limit."""

    @property
    def outlook(self) -> str:
        more = f" {counted(self.waiting, 'new one waits', 'new ones wait')} for another day."
        more *= bool(self.waiting)
        if self.cards:
            return f"{counted(len(self.cards), 'question is', 'questions are')} due.{more}"
        if self.waiting:
            return f"Nothing more is due today.{more}"
        if self.next_due:
            return f"Nothing is due. The next question comes {until(self.next_due / 1000)}."
        return "Nothing to review yet. Questions come from your lessons and repeated mistakes."


def agenda(workspace: Workspace, ledger: Ledger) -> Agenda:
    deck, moment = Deck(workspace, ledger), now()
    graph, times = deck.graph, deck.due_times()
    due = [card for it, time in times if time <= moment and (card := deck.card_for(it, time))]
    carried = count_dependants(graph, [card.node for card in due if card.node in graph.requires])

    def urgency(card: Card) -> tuple[bool, int, bool, int]:
        concept = graph.nodes[card.node]
        is_wrong = concept.knowing == "misconception"
        # A mistake that is still being made must not wait behind the day's limit.
        return (
            not (is_wrong and concept.failures),
            -carried.get(card.node, 0),
            not is_wrong,
            card.due,
        )

    due.sort(key=urgency)
    today = datetime.fromtimestamp(moment / 1000).replace(hour=0, minute=0, second=0, microsecond=0)
    first_asked = deck.first_asked()
    begun = sum(time >= today.timestamp() * 1000 for time in first_asked.values())
    room = max(workspace.settings.knowledge.new_questions_per_day - begun, 0)
    waiting = set([card.node for card in due if card.node not in first_asked][room:])
    later = (time for it, time in times if time > moment and deck.card_for(it, time))
    tomorrow = round((today + timedelta(days=1)).timestamp() * 1000)
    next_due = min(filter(None, (next(later, 0), tomorrow * bool(waiting))), default=None)
    cards = [card for card in due if card.node not in waiting]
    return Agenda(cards, next_due, deck.problems, len(waiting))


class Deck:
    """Every question that review asks, due or not."""

    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._workspace, self.graph = workspace, load_graph(ledger)
        self._quizzes = Quizzes(workspace, ledger, self.graph)

    @property
    def problems(self) -> list[str]:
        return [*self.graph.problems, *self._quizzes.problems]

    def due_times(self) -> list[tuple[Concept, int]]:
        """Soonest first. A false belief is asked about through its truth, if it has one."""
        found: list[tuple[Concept, int]] = []
        for concept in self.graph.nodes.values():
            events = [] if concept.replaced_by else concept.scheduled_by
            if any(e.kind in GRADED or e.kind == "misconception-signaled" for e in events):
                found.append((concept, due_at(events)))
        return sorted(found, key=lambda each: each[1])

    def first_asked(self) -> dict[str, int]:
        """When each node first came up in a review."""
        reviews, nodes = self._quizzes.reviews, self.graph.nodes.values()
        return {c.id: e.timestamp for c in nodes for e in c.events[::-1] if e.session in reviews}

    def card_for(self, concept: Concept, due: int) -> Card | None:
        return next(self.cards_for(concept, due), None)

    def cards_for(self, concept: Concept, due: int = 0) -> Iterator[Card]:
        """A fix and the lessons' quizzes take turns, until the mistake is made again."""
        latest = concept.decided_by and concept.decided_by.evidence
        kinds = [self._fixes(concept), self._quizzes.on(concept)]
        for sources in kinds[:: -1 if latest and latest.quiz_question == FIX_QUESTION else 1]:
            cards = (Card(concept.id, concept.domain, due, source) for source in sources)
            yield from (card for card in cards if not self._was_disputed(card))

    def _fixes(self, concept: Concept) -> Iterator[RecordedFailure]:
        """The latest of its failures, read from the learning unless 0.1.0 kept a copy."""
        workspace = self._workspace
        events = [event for event in concept.scheduled_by if event.learning]
        events.sort(key=lambda event: -event.timestamp)
        pointers = [event.learning or "" for event in events if not event.failure]
        if habit := next(mended(workspace, pointers[:_FAILURES_TRIED]), None):
            yield failure_of(habit, habit.slips[0], workspace.redactor)
        elif events and (copy := events[0].failure):
            yield from () if was_withdrawn(workspace, copy.fix_from) else (copy,)
        elif not events and concept.domain == TOPIC and concept.id in self._corrections:
            yield self._corrections[concept.id]

    @cached_property
    def _corrections(self) -> dict[str, RecordedFailure]:
        """0.1.0 asked about single corrections too. Those that were answered go on being asked."""
        redactor = self._workspace.redactor
        return {
            truth_of(habit, redactor).id: failure_of(habit, habit.slips[0], redactor)
            for habit in own_corrections(self._workspace)
        }

    def _was_disputed(self, card: Card) -> bool:
        source = card.source
        if isinstance(source, Quiz):
            return any(
                (it.question, set(it.key)) == (source.question, set(source.key))
                and it.context in (source.context, "")
                for it in self._quizzes.disputed
            )
        return any(
            (it.question, it.step) == (FIX_QUESTION, card.node) for it in self._quizzes.disputed
        )
