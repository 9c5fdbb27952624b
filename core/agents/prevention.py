"""The guard: which command is refused before it runs, and for which fix. Lean.

A refusal costs the agent a turn, so each doubt lets the command through.
"""

import json
import os
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from ..capture import passes, shell_session
from ..cmdline.parse import split_commands
from ..cmdline.run import Run
from ..cmdline.word_forms import essence, mentions
from ..learnings.index import lookup_key
from ..learnings.workspace import Workspace

if TYPE_CHECKING:
    from ..suggest.candidate import Suggestion

_MOST_COMPARED = 60


class Refusal(NamedTuple):
    fix: "Suggestion"
    expected: Run
    """The command, with the exit code and the output that it had last time."""
    sessions: int
    attempt: passes.Attempt


class _Earlier(NamedTuple):
    command: str
    folder: str
    session: str
    time: float
    cause: str
    kind: str
    exit_code: int | None
    output: str
    correction: str


def refusal_of(workspace: Workspace, run: Run, environment: Mapping[str, str]) -> Refusal | None:
    """Why the command would fail yet again."""
    if len(run.command) > passes.LONGEST_WATCHED or not workspace.settings.learnings.enabled:
        return None
    workspace = workspace.for_agents()
    workspace.require_redaction()
    command = workspace.redactor.redact(run.command)
    rows = passes.failures_like(workspace, command)
    if not rows or not (attempt := passes.attempt_of(command, workspace.cwd)):
        return None
    _work_out_causes(workspace, rows)
    failures = _standing_failures(workspace, attempt, rows)
    if (sessions := len({it.session for it in failures})) < 2:
        return None
    expected = run._replace(
        exit_code=failures[0].exit_code or 1, output=failures[0].output, cwd=workspace.cwd
    )
    fix = _todays_fix(workspace, expected, failures, environment)
    if not fix or _has_changed(expected, environment):
        return None
    return Refusal(fix, expected, sessions, attempt)


def _work_out_causes(workspace: Workspace, rows: list[int]) -> None:
    """The worker has nearly always done so."""
    query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT row FROM causes)"
    if lacking := [row for (row,) in workspace.index.db.execute(query, (json.dumps(rows),))]:
        from ..mistakes.cause_index import work_out

        workspace.index.tolerating(lambda: work_out(workspace, lacking))


def _standing_failures(
    workspace: Workspace, attempt: passes.Attempt, rows: list[int]
) -> list[_Earlier]:
    """Its failures since it last passed that have the latest one's cause, newest first."""
    found = workspace.index.db.execute(
        "SELECT command, working_dir, causes.session, causes.captured_at, cause, kind, exit_code, "
        "error_output, correction FROM causes JOIN learnings USING (row) JOIN details USING (row) "
        "WHERE cause IN (SELECT cause FROM causes WHERE row IN (SELECT value FROM json_each(?1))) "
        "AND causes.project = ?2 AND causes.captured_at > ?3 "
        f"AND causes.store IN ({workspace.index.numbers(workspace.stores)}) "
        "ORDER BY row IN (SELECT value FROM json_each(?1)) DESC, causes.captured_at DESC "
        f"LIMIT {_MOST_COMPARED}",
        (json.dumps(rows), workspace.project, passes.last_pass(workspace, attempt)),
    )
    alike = sorted(map(_Earlier._make, found), key=lambda it: -it.time)
    # Only a wrong command is refused, never a check that did its job.
    if not any(it.kind == "mistake" for it in alike):
        return []
    places = {(it.command, it.folder) for it in alike}
    same = {
        (command, folder)
        for command, folder in places
        if passes.attempt_of(command, passes.folder_now(workspace, folder)) == attempt
    }
    alike = [it for it in alike if (it.command, it.folder) in same]
    return [it for it in alike if (it.cause, it.kind) == (alike[0].cause, "mistake")]


def _todays_fix(
    workspace: Workspace, run: Run, failures: list[_Earlier], environment: Mapping[str, str]
) -> "Suggestion | None":
    """The gates believe an error, but this one is old: a branch that it names may be gone."""

    def fix_for(output: str) -> "Suggestion | None":
        return _proven_fix(workspace, run._replace(output=output), environment)

    fix = fix_for(run.output)
    if not fix or (_words(fix.text) - _words(run.command)).isdisjoint(_words(run.output)):
        return fix
    today = fix_for("")
    if not today or today.rule_id != fix.rule_id:
        return None
    if essence(today.text) not in {essence(fix.text), *(essence(it.correction) for it in failures)}:
        return today  # it has been given this folder's own values
    earlier = fix_for(next(it.output for it in failures if it.session != failures[0].session))
    is_steady = earlier and essence(earlier.text) == essence(today.text) == essence(fix.text)
    return fix if is_steady else None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _proven_fix(
    workspace: Workspace, run: Run, environment: Mapping[str, str]
) -> "Suggestion | None":
    from ..learnings.learning import LEARNED
    from ..suggest.candidate import REMEDY, FixCandidate, Inquiry
    from ..suggest.suggest import suggest

    def unproven(_: Inquiry, candidate: FixCandidate) -> str:
        fix = candidate.suggestion
        seen = workspace.index.db.execute(
            "SELECT 1 FROM learnings JOIN details USING (row) "
            "WHERE (correction_type = ?1 OR (id = ?2 AND cured_by != '' AND ?4)) "
            f"AND +store IN ({workspace.index.numbers(workspace.stores)}) "
            "AND row IN (SELECT row FROM details WHERE id = ?2 "
            "UNION SELECT row FROM rule_examples WHERE rule = nullif(?3, ''))",
            (LEARNED, fix.learning_id, fix.rule_id, fix.source == REMEDY),
        )
        if not (fix.is_command and seen.fetchone()):
            return "it was never seen to work"
        return "it is destructive" if fix.destructive else ""

    return suggest(workspace, run, [unproven], environment)


def _has_changed(run: Run, environment: Mapping[str, str]) -> bool:
    """Whether the program or the file that the error missed is there by now."""
    from ..here.view import look_at
    from ..output.faults import says

    if not (here := look_at(run.cwd, environment, run.command)):
        return True
    commands = [it.words for it in split_commands(run.command) if it.words]
    for line in run.output.splitlines()[:20]:
        if says(line, "no-program"):
            named = [words[0].value for words in commands if mentions(line, words[0].value)]
            if named and all(map(here.program, named)):
                return True
        elif says(line, "no-file"):
            named = [it.value for words in commands for it in words[1:] if mentions(line, it.value)]
            if named and all(map(here.exists, named)):
                return True
    return False


def is_first_try(session: str, refusal: Refusal) -> bool:
    """True once for each command in a session. It raises if it cannot note that it was asked."""
    kind = f"refused-{lookup_key(json.dumps(refusal.attempt).encode()):x}"
    try:
        os.close(os.open(shell_session.note_file(session, kind), os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        os.utime(shell_session.note_file(session, kind))
        return False
    return True
