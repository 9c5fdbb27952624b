"""One history gives one schedule. A release of fsrs that fails here is outside our range."""

import pytest

from learn_tui.core.clock import DAY
from learn_tui.core.knowledge.schedule import due_at
from learn_tui.core.knowledge.schema import Event

DAYS = DAY * 1000
RIGHT, WRONG = ["check-correct"], ["check-incorrect"]
HARD, EASY = [*RIGHT, "doubt"], [*RIGHT, "fluent"]


def waits(answers, early=False):
    """The days until due after each answer, given when due or, if `early`, a minute apart."""
    events, time, found = [], DAYS, []
    for entry, kinds in enumerate(answers):
        for kind in kinds:
            events.append(
                Event(
                    id=f"e{len(events)}", node="n", kind=kind, entry_id=str(entry), timestamp=time
                )
            )
        due = due_at(events)
        found.append((due - time) // DAYS)
        time = time + 60_000 if early else due
    return found


@pytest.mark.parametrize(
    ("answers", "early", "days"),
    [
        ([RIGHT] * 6, False, [2, 11, 46, 163, 497, 1346]),
        ([EASY, RIGHT, WRONG, RIGHT, HARD, EASY], False, [8, 39, 0, 3, 6, 20]),
        ([EASY, HARD, HARD, RIGHT, EASY], True, [8, 8, 8, 8, 13]),
    ],
)
def test_a_history_always_gives_the_same_waits(answers, early, days):
    assert waits(answers, early) == days
