"""A habit as records: a misconception, the truth that replaces it, and an event a failure."""

from dataclasses import replace

from ..knowledge.history import History
from ..knowledge.ledger import Ledger
from ..knowledge.schema import (
    MISTAKES,
    Event,
    Evidence,
    Node,
    Provenance,
    RecordedFailure,
    content_id,
    now,
)
from ..learnings.learning import USER_CORRECTED
from ..mistakes.habits import Habit, Slip, complaint_of
from ..redaction.redact import Redactor
from ..rules.alignment import is_prose
from ..text import code_span, one_line, shorten

TOPIC = "Your commands"
_COMMAND_LENGTH = 2000


def truth_of(habit: Habit, redactor: Redactor) -> Node:
    """Its id follows from the fix, so a review and a later repeat meet in one node."""
    wrong, right = (shorten(side, 240) for side in habit.fix.sides)
    complaint = complaint_of(habit)
    fails = f"{code_span(wrong)} fails" + (f" with “{complaint}”" if complaint else "")
    statement = f"{code_span(right)} is the fix when {fails}"
    if is_prose(habit.fix.example.correction, habit.fix.example.command):
        statement = f"When {fails}: {one_line(right)}"
    key = content_id("fix", wrong, right)
    return Node(
        id=content_id("node", MISTAKES, key),
        statement=redactor.redact(statement),
        domain=TOPIC,
        created_at=_time(habit.slips[-1]),
        provenance=Provenance(session=MISTAKES),
        local_id=key,
    )


def failure_of(habit: Habit, slip: Slip, redactor: Redactor) -> RecordedFailure:
    it = slip.learning
    command, fix = redactor.redact_together(it.command, slip.fix)
    return RecordedFailure(
        command=shorten(command, _COMMAND_LENGTH),
        exit_code=it.exit_code,
        error=redactor.redact(slip.message),
        fix=shorten(fix, _COMMAND_LENGTH),
        fix_from=habit.fix.example.id,
    )


def event_id(slip: Slip) -> str:
    return content_id("event", MISTAKES, slip.learning.id)


def _time(slip: Slip) -> int:
    """Never ahead of now, or no answer could come after it."""
    return max(min(round(slip.learning.captured_at * 1000), now()), 0)


class MistakeBook:
    """Keeps what it has read from one habit to the next, so many take linear time."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._ledger = Ledger()
        self._read: History | None = None
        self._done: set[str] = set()

    def enter(self, habit: Habit) -> bool:
        """True if the ledgers gained a failure. What was retracted is not written again."""
        with self._ledger.writing() as history:
            self._catch_up(history)
            truth, belief = self._nodes_of(habit)
            if any(n.id in self._ever and n.id not in self._nodes for n in (truth, belief)):
                return False
            events = [self._event(habit, slip, belief) for slip in habit.slips]
            if habit.fix.example.correction_type == USER_CORRECTED and belief.id not in self._done:
                self._reword(truth, belief, events)
            self._done.add(belief.id)
            if not (new := [event for event in events if event.id not in self._events]):
                return False
            nodes = [node for node in (truth, belief) if node.id not in self._nodes]
            self._commit("mistake", nodes, new)
            return True

    def _catch_up(self, history: History) -> None:
        if history is not self._read:
            self._read, self._nodes = history, history.live().nodes
            self._ever = {node.id: node for node in history.every(Node)}
            self._events = {event.id: event for event in history.every(Event) if event.learning}

    def _nodes_of(self, habit: Habit) -> tuple[Node, Node]:
        """Under the ids that they have already, if one of its failures was entered before."""
        truth = truth_of(habit, self._redactor)
        wrong = code_span(shorten(habit.slips[-1].learning.command, 120))
        complaint = complaint_of(habit)
        statement = f"{wrong} works as typed" + (f", despite “{complaint}”" if complaint else "")
        belief = replace(
            truth,
            id=content_id("node", truth.id, "misconception"),
            statement=self._redactor.redact(statement),
            kind="misconception",
            local_id=None,
            replaced_by=truth.id,
        )
        earlier = (self._events.get(event_id(slip)) for slip in habit.slips)
        held = next((self._ever.get(event.node) for event in earlier if event), None)
        if not held or not held.replaced_by:
            return truth, belief
        truth = replace(truth, id=held.replaced_by)
        return truth, replace(belief, id=held.id, replaced_by=truth.id)

    def _event(self, habit: Habit, slip: Slip, belief: Node) -> Event:
        it, failure = slip.learning, failure_of(habit, slip, self._redactor)
        said = f": {failure.error}" if failure.error else ""
        before = self._events.get(event_id(slip))
        return Event(
            id=event_id(slip),
            node=belief.id,
            kind="misconception-signaled",
            session=it.session or MISTAKES,
            entry_id=it.id,
            timestamp=before.timestamp if before else _time(slip),
            evidence=Evidence(text=f"{code_span(shorten(failure.command, 160))} failed{said}"),
            learning=it.id,
            failure=failure,
        )

    def _reword(self, truth: Node, belief: Node, events: list[Event]) -> None:
        """The person has since written another fix, which replaces the one that was entered."""
        held = self._nodes.get(truth.id)
        if held and held.local_id != truth.local_id:
            entered = [event for event in events if event.id in self._events]
            self._commit(f"rewording of {held.batch}", [truth, belief], entered)

    def _commit(self, reason: str, nodes: list[Node], events: list[Event]) -> None:
        batch = self._ledger.commit(reason, [*nodes, *events])
        for node in nodes:
            self._nodes[node.id] = self._ever[node.id] = replace(node, batch=batch.id)
        self._events.update((event.id, event) for event in events)
