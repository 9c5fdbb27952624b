"""This user's own mistakes whose fix is known, slips aside: the repeated, and all corrected."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..cmdline.parse import program_of
from ..cmdline.run import HUMAN
from ..learnings import catalog
from ..learnings.learning import GLOBAL, USER_CORRECTED, Learning
from ..learnings.origin import author_id
from ..learnings.workspace import Workspace
from ..output.causes import MISTAKE, causes_of
from ..output.faults import proposition_behind
from ..suggest.rule_list import rule_taught_by
from ..text import one_line, shorten
from . import cause_index
from .groups import KnownFix, carried_over
from .slip_or_gap import Judgement, judge

TIMES_IN_ONE_SESSION = 3
_OWN = cause_index.Scope(own=True)
_RELATIVES, _FIXES_WEIGHED, _FAILURES_WEIGHED, _FAILURES_A_SESSION = 50, 12, 60, 5
_CORRECTIONS = 300
_APART_SECONDS = 3600


class Slip(NamedTuple):
    """One time that a mistake was made."""

    learning: Learning
    fix: str
    """As it reads for this command."""

    @property
    def message(self) -> str:
        """The telling line of its error."""
        it = self.learning
        lines = it.error_output.strip().splitlines()
        if telling := lines if len(lines) == 1 else list(filter(proposition_behind, lines[:40])):
            return shorten(one_line(telling[0]), 200)
        message = causes_of(it.command, it.error_output, it.exit_code)[0].message
        # A cause calls every shell `sh`; the person should see what they saw.
        said = message.removeprefix("sh: ")
        lines = lines if said != message else []
        return next((one_line(ln) for ln in lines if ln.endswith(said) and len(ln) < 200), message)


class Habit(NamedTuple):
    fix: KnownFix
    slips: list[Slip]
    """Newest first."""


def look_at_new(workspace: Workspace, most: int) -> None:
    """Work out the causes of the latest failures that lack one and could bear on a habit."""
    rows = workspace.index.db.execute(
        f"SELECT row FROM learnings WHERE category = '' AND +{catalog.visible(workspace)} "
        "AND NOT EXISTS (SELECT 1 FROM causes WHERE causes.row = learnings.row) "
        "ORDER BY captured_at DESC LIMIT ?",
        (most,),
    )
    cause_index.work_out(workspace, [row for (row,) in rows])


def look_around(workspace: Workspace, learning: Learning) -> str:
    """The same for one failure and the latest of its program. Returns its cause."""
    rows = workspace.index.db.execute(
        "SELECT row FROM (SELECT row FROM details WHERE id = ? UNION SELECT * FROM "
        f"(SELECT row FROM learnings WHERE program = ? AND +{catalog.visible(workspace)} "
        f"ORDER BY row DESC LIMIT {_RELATIVES})) AS near "
        "WHERE NOT EXISTS (SELECT 1 FROM causes WHERE causes.row = near.row)",
        (learning.id, program_of(learning.command)),
    )
    cause_index.work_out(workspace, [row for (row,) in rows])
    return causes_of(learning.command, learning.error_output, learning.exit_code)[0].id


def recurring(workspace: Workspace, cause: str = "") -> dict[str, list[float]]:
    """The causes that may hold a habit, each with numbers that change when its failures do."""
    own, values = cause_index.condition(workspace, _OWN)
    rows = workspace.index.db.execute(
        "SELECT cause, max(fixed), max(message), count(*), total(signature % 1000003) "
        f"FROM causes JOIN files USING (row) WHERE kind = :kind "
        f"AND causes.{catalog.visible(workspace)} {'AND cause = :cause' if cause else ''} "
        f"GROUP BY cause HAVING count(DISTINCT session) FILTER (WHERE {own}) > 1 "
        f"OR count(*) FILTER (WHERE {own}) >= {TIMES_IN_ONE_SESSION}",
        values | {"kind": MISTAKE, "cause": cause},
    )
    return {it: state for it, fixed, said, *state in rows if fixed or proposition_behind(said)}


def own_failures(workspace: Workspace, cause: str) -> dict[Learning, str]:
    """The latest of one cause, newest first, each with its session."""
    own, values = cause_index.condition(workspace, _OWN)
    sessions = dict(
        workspace.index.db.execute(
            "SELECT row, session FROM (SELECT row, session, captured_at, row_number() OVER "
            "(PARTITION BY session ORDER BY captured_at DESC) AS place FROM causes "
            f"WHERE cause = :cause AND {own}) WHERE place <= {_FAILURES_A_SESSION} "
            f"ORDER BY captured_at DESC LIMIT {_FAILURES_WEIGHED}",
            values | {"cause": cause},
        )
    )
    return {it: sessions[row] for row, it in catalog.load(workspace, list(sessions)).items()}


def habits_of(workspace: Workspace, cause: str) -> Iterator[Habit]:
    """One cause may hold several, as `make docs` and `make deploy` have different fixes."""
    session_of = own_failures(workspace, cause)
    left = [it for it in session_of if not _was_mended_as_slip(it)]
    for fix in _fixes_of(workspace, cause):
        slips = _fitted(fix, left)
        taken = [slip.learning for slip in slips]
        if span_sessions(taken, session_of):
            left = [it for it in left if it not in taken]
            yield Habit(fix, slips)


def mended(workspace: Workspace, learning_ids: Sequence[str]) -> Iterator[Habit]:
    """Each of these failures that is still stored, with the fix that holds for it now.

    Those that were mended come first, since a fix carried over from another may not fit.
    """
    workspace = workspace.for_agents()
    failures = [it for learning_id in learning_ids for it in stored(workspace, learning_id)]
    for it in sorted(failures, key=lambda it: not it.has_lasting_correction):
        cause = causes_of(it.command, it.error_output, it.exit_code)[0].id
        fixes = [_worth_learning(workspace, it), *_fixes_of(workspace, cause)]
        habits = [Habit(fix, slips) for fix in fixes if fix and (slips := _fitted(fix, [it]))]
        yield from [habit for habit in habits if _is_written(habit)][:1] or habits[:1]


def _is_written(habit: Habit) -> bool:
    return habit.fix.example.correction_type == USER_CORRECTED


def _fitted(fix: KnownFix, failures: list[Learning]) -> list[Slip]:
    example = fix.example
    # No rule is applied to a redacted command, so the very same failure is matched by its text.
    same = (it for it in failures if _text(it) == _text(example))
    fitted = dict.fromkeys(same, example.correction)
    fitted.update(carried_over(example, example.correction, failures))
    return [Slip(it, fitted[it]) for it in failures if it in fitted]


def fixes_for(workspace: Workspace, command: str, error: str, exit_code: int | None) -> set[str]:
    """All that is known to mend a failure, by any rule of anyone's."""
    failure = Learning("", command, exit_code, error, 0)
    examples = _examples(workspace, causes_of(command, error, exit_code)[0].id)
    return {fix for it in examples for _, fix in carried_over(it, it.correction, [failure])}


def own_corrections(workspace: Workspace) -> Iterator[Habit]:
    """The latest example of each thing that this user corrected, or was seen to fix."""
    workspace = workspace.for_agents()  # a file's author is only a claim, and agents read the graph
    rows = workspace.index.db.execute(
        "SELECT row, max(captured_at) AS last FROM rule_examples CROSS JOIN details USING (row) "
        f"WHERE +{catalog.visible(workspace)} AND actor = ? "
        f"AND (author = ? OR (author = '' AND +{catalog.visible(workspace, GLOBAL)})) "
        f"GROUP BY rule, iif(rule = '', line_key, 0) ORDER BY last DESC LIMIT {_CORRECTIONS}",
        (HUMAN, author_id()),
    )
    for it in catalog.load(workspace, [row for row, _ in rows]).values():
        if fix := _worth_learning(workspace, it):
            yield Habit(fix, [Slip(it, it.correction)])


def was_withdrawn(workspace: Workspace, learning_id: str) -> bool:
    """Whether a learning is still there, but its correction was cleared or its rule rejected."""
    return any(not _worth_learning(workspace, it) for it in stored(workspace, learning_id))


def stored(workspace: Workspace, learning_id: str) -> list[Learning]:
    rows = workspace.index.db.execute(
        "SELECT row FROM details CROSS JOIN files USING (row) "
        f"WHERE id = ? AND {catalog.visible(workspace)}",
        (learning_id,),
    )
    return list(catalog.load(workspace, [row for (row,) in rows]).values())


def complaint_of(habit: Habit) -> str:
    """What its failures say, without what varies between them."""
    it = habit.slips[0].learning
    cause = causes_of(it.command, it.error_output, it.exit_code)[0]
    return shorten(cause.label.partition(": ")[2] or cause.message, 80) if cause.message else ""


def _examples(workspace: Workspace, cause: str) -> list[Learning]:
    """One for each different fix: a person's word first, then the most seen, respellings last."""
    rows = workspace.index.db.execute(
        "SELECT row, max(causes.captured_at) AS last FROM causes CROSS JOIN learnings USING (row) "
        "CROSS JOIN rule_examples USING (row) "
        f"WHERE cause = ? AND causes.{catalog.visible(workspace)} GROUP BY rule, correction_type "
        "ORDER BY EXISTS (SELECT 1 FROM rules WHERE rules.rule = rule_examples.rule "
        "AND json_extract(rules.body, '$.typo')), "
        f"correction_type = ? DESC, count(*) DESC, last DESC LIMIT {_FIXES_WEIGHED}",
        (cause, USER_CORRECTED),
    )
    return list(catalog.load(workspace, [row for row, _ in rows]).values())


def _fixes_of(workspace: Workspace, cause: str) -> Iterator[KnownFix]:
    return filter(None, (_worth_learning(workspace, it) for it in _examples(workspace, cause)))


def _worth_learning(workspace: Workspace, example: Learning) -> KnownFix | None:
    fix = KnownFix(example, rule_taught_by(workspace, example.id), "")
    return fix if fix.is_known and not verdict_on(fix).is_slip else None


def verdict_on(fix: KnownFix) -> Judgement:
    it, is_respelt = fix.example, bool(fix.rule and fix.rule.typo)
    return judge(it.command, it.error_output, it.correction, is_respelt=is_respelt)


def _was_mended_as_slip(it: Learning) -> bool:
    return it.has_lasting_correction and judge(it.command, it.error_output, it.correction).is_slip


def _text(failure: Learning) -> tuple[str, str]:
    return failure.command, failure.error_output


def span_sessions(failures: list[Learning], session_of: dict[Learning, str]) -> bool:
    """A failure with no session may be a second record of another, or a retry across midnight."""
    return any(
        session_of[one] != session_of[other]
        and (
            (one.session and other.session) or one.captured_at - other.captured_at > _APART_SECONDS
        )
        for one in failures
        for other in failures
    )
