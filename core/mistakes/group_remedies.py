"""Each remedy that is borne out, with the groups of failures that it answers."""

import json
import re
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from ..cmdline.run import Run
from ..learnings import catalog
from ..learnings.learning import Learning
from ..learnings.workspace import Workspace
from ..output.error_text import ErrorText
from ..rules.apply import Failure
from ..rules.remedy import filled_in, is_pinned_here
from ..rules.signs import FAULT, LINE, clue_of, shows
from ..suggest.candidate import Inquiry
from ..suggest.outcomes import is_marked_wrong, wrong_marks
from ..suggest.remedies import Seen, offer_of, proven, sightings_where
from . import cause_index
from .cause_index import Scope

_MOST_SIGNS = 100
_EXAMPLES = 12


class GroupRemedy(NamedTuple):
    kind: str
    text: str
    sign: str
    causes: list[str]
    """The commonest first."""
    sessions: int
    """How many met one of its causes."""
    fault: str
    shape: str
    """These two as in `Cause`, for the commonest."""
    examples: list[Learning]


def remedies_of_groups(workspace: Workspace, scope: Scope) -> list[GroupRemedy]:
    within, values = cause_index.condition(workspace, scope)
    db = workspace.index.db
    signs = db.execute(
        "SELECT clue, sign FROM cures CROSS JOIN causes USING (row) "
        f"WHERE cures.kind != 'other work' AND {within} "
        f"GROUP BY sign ORDER BY count(*) DESC LIMIT {_MOST_SIGNS}",
        values,
    ).fetchall()
    backing: dict[tuple[str, str], list[list[Seen]]] = {}
    for clue, sign in signs:
        rows = sightings_where(workspace, "clue = ? AND sign = ?", clue, sign)
        for _, best in proven(workspace, rows, everywhere=not scope.this_project)[:1]:
            key = best.kind, best.remedy
            backing.setdefault(key, []).append([it for it in rows if (it.kind, it.remedy) == key])
    found = (_with_groups(workspace, scope, each) for each in backing.values())
    return list(filter(None, found))


def _worded_alike(workspace: Workspace, scope: Scope, seen: Seen) -> list[str]:
    """Groups go by the command at fault too, so one error may be in several."""
    kind, _, value = seen.sign.partition(" ")
    if kind not in (LINE, FAULT):
        return []
    within, values = cause_index.condition(workspace, scope)
    test = "detail = :text" if kind == FAULT else "instr(lower(message), :text)"
    rows = workspace.index.db.execute(
        f"SELECT cause, message FROM causes WHERE {within} AND {test} GROUP BY cause LIMIT 50",
        values | {"text": value if kind == FAULT else clue_of(seen.sign)},
    )
    facts = seen.facts
    return [
        cause
        for cause, message in rows
        if (kind == FAULT or shows(seen.sign, ErrorText(message)))
        and is_pinned_here(facts, failure := Failure("", message, None))
        and filled_in(seen.remedy or seen.kind, facts, failure)
    ]


def _with_groups(
    workspace: Workspace, scope: Scope, by_sign: list[list[Seen]]
) -> GroupRemedy | None:
    within, values = cause_index.condition(workspace, scope)

    def causes_where(column: str, wanted: list[object]) -> list[tuple[str, str, str, str]]:
        return workspace.index.db.execute(
            f"SELECT cause, session, detail, shape FROM causes WHERE {within} "
            f"AND {column} IN (SELECT value FROM json_each(:wanted))",
            values | {"wanted": json.dumps(wanted)},
        ).fetchall()

    cured = [
        Counter(it[0] for it in causes_where("row", [s.row for s in each])) for each in by_sign
    ]
    met = causes_where("cause", [cause for each in cured for cause in each])
    totals = Counter(it[0] for it in met)
    # What only came up beside the usual cause, and at other times alone, was not cured by it.
    causes = [
        cause
        for each in cured
        for at, (cause, count) in enumerate(each.most_common())
        if not at or count == totals[cause]
    ]
    causes += (cause for each in by_sign for cause in _worded_alike(workspace, scope, each[0]))
    if not (met := causes_where("cause", list(causes))):
        return None
    usual = _usual([it[2:] for it in met if it[0] == causes[0]])
    first = by_sign[0][0]
    held = catalog.load(workspace, [it.row for it in by_sign[0][:_EXAMPLES]])
    if any(_is_marked_wrong(workspace, first, it) for it in held.values()):
        return None
    marks = ((subject.split()[0], it.get("rule")) for subject, it in wrong_marks(workspace))
    if any(cause in causes and rule == first.remedy_id for cause, rule in marks):
        return None
    sessions = len({it[1] for it in met})
    return GroupRemedy(
        first.kind, first.remedy, first.sign, causes, sessions, *usual, [*held.values()]
    )


def run_of(failure: Learning) -> Run:
    return Run(failure.command, failure.exit_code or 1, failure.error_output, failure.working_dir)


def _is_marked_wrong(workspace: Workspace, seen: Seen, example: Learning) -> bool:
    """Also where the hint that was marked came from a rule which makes the same change."""
    if not wrong_marks(workspace):
        return False
    run = run_of(example)
    offer = offer_of(Inquiry(workspace, run, Failure(run.command, run.output, None)), seen, 1)
    return bool(offer and is_marked_wrong(workspace, run, offer._replace(rule_id=seen.rule or "")))


def _usual(failures: list[tuple[str, str]]) -> tuple[str, str]:
    """The commonest fault and shape. A shape that was seen once loses that day's names."""
    (fault, shape), count = Counter(failures).most_common(1)[0]
    if count == 1:
        program, *rest = shape.split() or [""]
        shape = " ".join([program, *takewhile(re.compile(r"[\w:-]+").fullmatch, rest[:2])])
    return fault, shape
