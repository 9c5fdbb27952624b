"""Is this helping? The repeats of the latest weeks, and what came of the hints."""

from datetime import date, timedelta
from typing import NamedTuple

from ..hint_record import HintCounts, HintRecord
from ..learnings.workspace import Workspace
from .cause_index import Scope
from .repeats import Week, weekly

WEEKS = 12
COMPARED = 4


class Helping(NamedTuple):
    weeks: list[Week]
    """`WEEKS` of them with no gap, oldest first."""
    hints: HintCounts
    """From every project, since the record of hints names none."""
    is_current: bool
    """False where the last failure is long past, and the weeks end with it."""

    def repeats_among_mistakes(self, periods_back: int = 0) -> tuple[int, int]:
        """In a period of `COMPARED` weeks."""
        end = WEEKS - periods_back * COMPARED
        weeks = self.weeks[end - COMPARED : end]
        return sum(it.repeats for it in weeks), sum(it.mistakes for it in weeks)


def helping(workspace: Workspace, scope: Scope) -> Helping:
    today = date.today()
    monday = today - timedelta(today.weekday())
    known = {date.fromisoformat(it.week): it for it in weekly(workspace, scope)}
    latest = max((day for day in known if day <= monday), default=monday)
    end = monday if monday - latest < timedelta(weeks=WEEKS - COMPARED) else latest
    mondays = (end - timedelta(weeks=back) for back in reversed(range(WEEKS)))
    with HintRecord() as record:
        weeks = [known.get(day, Week(str(day), 0, 0, 0, 0)) for day in mondays]
        return Helping(weeks, record.counts(), end == monday)
