"""Week by week, how many failures need not have happened."""

import os
from collections import Counter
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from ..learnings import catalog
from ..learnings.indexing import Progress
from ..learnings.learning import USER_CORRECTED
from ..learnings.workspace import Workspace
from ..output.causes import DIAGNOSTIC, MISTAKE
from . import cause_index
from .cause_index import Scope

_RETRY_SECONDS = 600


class Week(NamedTuple):
    week: str
    """Its Monday, in local time."""
    failures: int
    mistakes: int
    repeats: int
    """Mistakes whose cause had been met before, and fixed."""
    repeated_diagnostics: int
    """Checks that named a diagnostic which an earlier session had met."""


def weekly(workspace: Workspace, scope: Scope, progress: Progress | None = None) -> list[Week]:
    """The weeks that had a failure, oldest first."""
    cause_index.catch_up(workspace, progress, this_project=scope.this_project)
    within, values = cause_index.condition(workspace, scope)
    rows = workspace.index.db.execute(
        "SELECT cause, kind, row, causes.captured_at, session, fixed, rule "
        "FROM causes LEFT JOIN rule_examples USING (row) "
        f"WHERE {within} ORDER BY cause, causes.captured_at",
        values,
    )
    times: dict[int, float] = {}
    mistakes, repeats, met_before = set[int](), set[int](), set[int]()
    for (_, kind), found in groupby(rows.fetchall(), key=lambda each: each[:2]):
        members = [_Member(*each[2:]) for each in found]
        times.update((member.row, member.time) for member in members)
        if kind == MISTAKE:
            mistakes.update(member.row for member in members)
            repeats.update(_after_the_fix(workspace, members))
        elif kind == DIAGNOSTIC:
            met_before.update(it.row for it in members if it.session != members[0].session)
    days = {row: date.fromtimestamp(time) for row, time in times.items()}
    mondays = {day: day - timedelta(day.weekday()) for day in set(days.values())}
    counts = [
        Counter(mondays[days[row]] for row in chosen)
        for chosen in (times, mistakes, repeats, met_before)
    ]
    return [Week(str(week), *(count[week] for count in counts)) for week in sorted(counts[0])]


class _Member(NamedTuple):
    row: int
    time: float
    session: str
    fixed: bool
    rule: str | None


def _after_the_fix(workspace: Workspace, members: list[_Member]) -> list[int]:
    fixed = [member for member in members[:-1] if member.fixed]
    if not fixed:
        return []
    learnings = catalog.load(workspace, [member.row for member in members if member.fixed])
    corrections = {row: learning.correction for row, learning in learnings.items()}

    def known_at(member: _Member) -> float:
        """A learned fix follows its failure at once; a person's may be written much later."""
        learning = learnings.get(member.row)
        if learning and learning.correction_type == USER_CORRECTED:
            return max(member.time, _modified(learning.path))
        return member.time

    since, first = min((known_at(member), member) for member in fixed)

    def is_retry(member: _Member) -> bool:
        """Whether it is part of the struggle that first found the fix."""
        soon = member.session == first.session and member.time - first.time < _RETRY_SECONDS
        if not soon or since != first.time:
            return False
        if member.fixed:  # The same rule with other arguments shows a mistake made afresh.
            return member.rule != first.rule or corrections.get(member.row) == corrections.get(
                first.row
            )
        return not any(it.correction for it in catalog.load(workspace, [member.row]).values())

    return [member.row for member in members if member.time > since and not is_retry(member)]


def _modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except FileNotFoundError:
        return float("inf")
