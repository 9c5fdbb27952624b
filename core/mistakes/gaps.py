"""This user's repeated mistakes that show something not understood."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..learnings.learning import Learning
from ..learnings.workspace import Workspace
from .habits import (
    TIMES_IN_ONE_SESSION,
    Habit,
    habits_of,
    own_failures,
    span_sessions,
    verdict_on,
)
from .slip_or_gap import judge


class Gap(NamedTuple):
    failures: list[Learning]
    """Newest first."""
    behind: str | Habit
    """A course's proposition, or else the habit itself."""


def gap_in(habit: Habit) -> Gap:
    return Gap([slip.learning for slip in habit.slips], verdict_on(habit.fix).proposition or habit)


def gaps_of(workspace: Workspace, cause: str) -> Iterator[Gap]:
    """Where a course has the idea behind it, no fix need be known."""
    session_of = own_failures(workspace, cause)
    ideas = {
        it: judge(
            it.command, it.error_output, it.correction * it.has_lasting_correction
        ).proposition
        for it in session_of
    }
    for gap in map(gap_in, habits_of(workspace, cause)):
        if isinstance(gap.behind, str):
            ideas.update(dict.fromkeys(gap.failures, gap.behind))
        elif not any(map(ideas.get, gap.failures)):
            yield gap
    grouped: dict[str, list[Learning]] = defaultdict(list)
    for failure, idea in ideas.items():
        grouped[idea].append(failure)
    for idea, failures in grouped.items():
        if idea and (len(failures) >= TIMES_IN_ONE_SESSION or span_sessions(failures, session_of)):
            yield Gap(failures, idea)
