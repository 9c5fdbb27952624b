"""A gap as records: an event for each failure, on the idea behind it or on a node of its own.

Nothing in the ledgers can be erased, so a record points at a learning and copies none of it.
"""

import re
from dataclasses import replace

from ...data.ideas import IDEAS
from ..cmdline.parse import main_command, split_commands
from ..cmdline.word_forms import is_flag
from ..courses.catalogue import enter_proposition
from ..knowledge.failures import failure_of as failure_of
from ..knowledge.history import History
from ..knowledge.ledger import Ledger
from ..knowledge.schema import (
    GRADED,
    MISTAKES,
    Event,
    Evidence,
    Node,
    Provenance,
    content_id,
    now,
)
from ..learnings.learning import Learning
from ..learnings.workspace import Workspace
from ..mistakes.gaps import Gap, gap_in
from ..mistakes.habits import Habit, Slip, verdict_on
from ..output.faults import fault_in
from ..redaction.redact import Redactor
from ..rules.alignment import is_prose
from ..text import shorten

TOPIC = "Your commands"


def truth_of(habit: Habit, redactor: Redactor) -> Node:
    """For a gap that no course has. Its id follows from the fix, so repeats meet in one node."""
    key = content_id("fix", *(shorten(side, 240) for side in habit.fix.sides))
    example = habit.fix.example
    statement = verdict_on(habit.fix).idea or _in_words(example.command, example.correction)
    return Node(
        id=content_id("node", MISTAKES, key),
        statement=redactor.redact(statement),
        domain=TOPIC,
        created_at=_time(habit.slips[-1].learning),
        provenance=Provenance(session=MISTAKES),
        local_id=key,
    )


def _in_words(command: str, fix: str) -> str:
    """What kind of thing is not understood. Of the command it has the program's name at most."""
    failed, mended = main_command(command), main_command(fix)
    words = [word.raw for word in failed.words] if failed else []
    is_named = words[1:] and re.fullmatch(r"[a-z][a-z0-9+-]{0,19}", words[0])
    subject = f"`{words[0]}`" if is_named else "A command of yours"
    if not failed or not mended or is_prose(fix, command):
        return f"{subject} needs something that you tend to forget"
    if len(split_commands(fix)) > len(split_commands(command)):
        return f"{subject} needs a step before it that you tend to skip"
    if failed.program != mended.program:
        return f"You reach for {subject[0].lower()}{subject[1:]} where another command does the job"
    if mended.prefix and not failed.prefix:
        return f"{subject} works only with something put in front of it"
    if len(mended.words) > len(words) and any(
        is_flag(word.raw) and word.raw not in words for word in mended.words
    ):
        return f"{subject} needs an option that you tend to leave out"
    return f"{subject} takes its arguments in another form than you expect"


def event_id(slip: Slip) -> str:
    return _event_id(slip.learning)


def _event_id(failure: Learning) -> str:
    return content_id("event", MISTAKES, failure.id)


def _time(failure: Learning) -> int:
    """Never ahead of now, or no answer could come after it."""
    return max(min(round(failure.captured_at * 1000), now()), 0)


def _event(failure: Learning, node: str) -> Event:
    fault = next(filter(None, map(fault_in, failure.error_output.splitlines()[:20])), "")
    said = f"{fault[:1].upper()}{fault[1:]}; " if fault else ""
    return Event(
        id=_event_id(failure),
        node=node,
        kind="misconception-signaled",
        session=failure.session or MISTAKES,
        entry_id=failure.id,
        timestamp=_time(failure),
        evidence=Evidence(text=f"{said}`learn-tui show {failure.short_id}` has the command"),
        learning=failure.id,
    )


class MistakeBook:
    """Keeps what it has read from one gap to the next, so many take linear time."""

    def __init__(self, redactor: Redactor, workspace: Workspace | None = None) -> None:
        self._redactor, self._workspace = redactor, workspace or Workspace()
        self._ledger = Ledger()
        self._read: History | None = None

    def enter(self, habit: Habit) -> bool:
        return self.enter_gap(gap_in(habit))

    def enter_gap(self, gap: Gap) -> bool:
        """True if the ledgers gained a failure. What was retracted is not written again."""
        self._catch_up(self._ledger.history())
        if any(map(self._was_retracted, self._entered(gap))):
            return False
        if isinstance(gap.behind, str):
            node, own = enter_proposition(self._ledger, self._workspace, gap.behind), None
            self._read = None
        else:
            own = truth_of(gap.behind, self._redactor)
            node = own.id
        with self._ledger.writing() as history:
            self._catch_up(history)
            entered = self._entered(gap)
            # A correction that was rewritten since gives another id to the same mistake.
            if own and (held := next(filter(None, map(self._own_truth, entered)), None)):
                node = held
            elif own and own.statement in IDEAS:
                alike = (it.id for it in self._nodes.values() if it.statement == own.statement)
                node = next(alike, node)
            if node in self._ever and node not in self._nodes:
                return False
            new = [_event(it, node) for it in gap.failures if _event_id(it) not in self._events]
            # 0.1.0 put them on a false belief, which is left behind once they have moved.
            moved = [
                replace(_event(it, node), timestamp=event.timestamp)
                for it in gap.failures
                if (event := self._events.get(_event_id(it))) and event.failure
                if own or self._own_truth(event) not in self._answered
            ]
            if new or moved:
                self._commit([own] if own and node not in self._nodes else [], new + moved)
            return bool(new)

    def _catch_up(self, history: History) -> None:
        if history is not self._read:
            live = history.live()
            self._read, self._nodes, self._retracted = history, live.nodes, history.retracted()
            self._ever = {node.id for node in history.every(Node)}
            self._events = {event.id: event for event in history.every(Event) if event.learning}
            self._events.update((e.id, e) for e in live.events.values() if e.learning)
            self._answered = {event.node for event in live.events.values() if event.kind in GRADED}

    def _entered(self, gap: Gap) -> list[Event]:
        return list(filter(None, (self._events.get(_event_id(it)) for it in gap.failures)))

    def _was_retracted(self, event: Event) -> bool:
        node = self._nodes.get(event.node)
        truth = node and self._nodes.get(node.replaced_by or node.id)
        return not truth or event.batch in self._retracted

    def _own_truth(self, event: Event) -> str | None:
        node = self._nodes.get(event.node)
        return (node.replaced_by or node.id) if node and node.domain == TOPIC else None

    def _commit(self, nodes: list[Node], events: list[Event]) -> None:
        self._ledger.commit("mistake", [*nodes, *events])
        self._nodes.update((node.id, node) for node in nodes)
        self._events.update((event.id, event) for event in events)
