"""What a person may ask about a shell's last failure: more fixes, or that a hint stop."""

import os
import time
from typing import NamedTuple

from ..cmdline.run import Run
from ..errors import NotFoundError
from ..hint_record import GivenHint, HintRecord
from ..learnings import catalog, decisions, library
from ..learnings.decisions import Decision
from ..learnings.workspace import Workspace
from ..output.causes import causes_of
from ..suggest.candidate import Suggestion
from ..suggest.live_hint import live_choices
from ..suggest.outcomes import WRONG, change_of, wrong_marks

_MOST_CAUSES = 10
# How far a learning's time may be from that of the hint's failure, in seconds.
_CLOCK_SLACK = 2.0


class FixChoices(NamedTuple):
    failed: Run
    fixes: list[Suggestion]
    """The best first."""
    given: set[str]
    """The changes of those that have been offered for this failure."""

    def next_for_key(self) -> Suggestion | None:
        """The key shows no mark, so it passes over a fix that needs one."""
        unmarked = (it for it in self.fixes if it.is_command and not (it.marks or it.is_foreign))
        new = (it for it in unmarked if change_of(self.failed.command, it.text) not in self.given)
        return next(new, None) if self.given else None


def choices(workspace: Workspace, session: str) -> FixChoices:
    """For that session's last failure; with no session, for the person's latest anywhere."""
    if not (it := catalog.last_failure(workspace, session)):
        where = " in this shell" if session else "; `learn-tui doctor` checks the hooks"
        raise NotFoundError(f"no failure has been recorded{where}")
    failed = Run(
        it.command, it.exit_code or 0, it.error_output, it.working_dir, it.captured_at, it.session
    )
    with HintRecord() as record:
        given = [hint for hint in record.of_session(it.session) if _is_for(hint, failed)]
    if given:  # to the microsecond, so that one hint is not counted twice
        failed = failed._replace(time=given[0].failed_at)
    changes = {hint.change for hint in given if hint.failed_at == failed.time}
    return FixChoices(failed, live_choices(workspace, failed, os.environ), changes)


def _is_for(hint: GivenHint, failed: Run) -> bool:
    return hint.command == failed.command and abs(hint.failed_at - failed.time) < _CLOCK_SLACK


def last_hint(session: str) -> GivenHint | None:
    with HintRecord() as record:
        return next(iter(record.of_session(session, 1)), None)


def mark_wrong(workspace: Workspace, hint: GivenHint) -> list[str]:
    """Never offer it again for its failure's causes. Returns the decisions' files."""
    failure = workspace.index.db.execute(
        "SELECT command, error_output, exit_code FROM learnings JOIN details USING (row) "
        "WHERE captured_at BETWEEN ?1 - ?2 AND ?1 + ?2 AND session = ?3 "
        "ORDER BY command = ?4 DESC, abs(captured_at - ?1)",
        (hint.failed_at, _CLOCK_SLACK, hint.session, hint.command),
    ).fetchone()
    command, error, exit_code = failure or (hint.command, "", None)
    details = {"rule": hint.rule, "had_error": bool(error.strip()), "time": time.time()}
    store, causes = workspace.global_store, causes_of(command, error, exit_code)[:_MOST_CAUSES]
    subjects = [f"{cause.id} {hint.change}" for cause in causes]
    for subject in subjects:
        library.decide(workspace, store, Decision(WRONG, subject, details))
    return [decisions.path_of(store, WRONG, subject) for subject in subjects]


def unmark_latest(workspace: Workspace) -> int:
    """Undo the latest `mark_wrong` that still stands. Returns how many are left."""
    times: dict[float, list[str]] = {}
    for subject, details in wrong_marks(workspace):
        when = details.get("time")
        times.setdefault(when if isinstance(when, float | int) else 0, []).append(subject)
    if not times:
        raise NotFoundError("no hint is marked as wrong")
    for subject in times[max(times)]:
        library.withdraw(workspace, workspace.global_store, WRONG, subject)
    return len(times) - 1
