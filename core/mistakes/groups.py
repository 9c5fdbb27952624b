"""Failures grouped by cause, and what is known about each group."""

import json
import re
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..clock import DAY, iso
from ..errors import NotFoundError, UsageError
from ..here.packages import missing_import
from ..learnings import catalog
from ..learnings.indexing import Progress
from ..learnings.learning import USER_CORRECTED, Learning
from ..learnings.rule_index import correction_id, harm_of
from ..learnings.workspace import Workspace
from ..output.causes import MISTAKE
from ..rules.alignment import is_prose
from ..rules.apply import Failure, apply_rule
from ..rules.generalise import learn_rule
from ..suggest.rule_list import ON, ListedRule, rule_taught_by
from ..suggest.rulebook import SWITCHED_OFF, Rulebook
from ..text import valid_unicode
from . import cause_index
from .cause_index import EVERYTHING, Scope

WEEK = 7 * DAY
TREND_WEEKS = 8
_BARS = "▂▃▄▅▆"
_RULES_WEIGHED = 4
_MEMBERS_TRIED = 12
_MESSAGES = 6


class Group(NamedTuple):
    id: str
    kind: str
    """As in `causes`. Every kind but `MISTAKE` is a check."""
    label: str
    language: str
    message: str
    """What its latest failure said."""
    latest_id: str
    count: int  # pyright: ignore[reportIncompatibleMethodOverride]
    sessions: int
    corrected: int
    """How many of its failures have a correction that is more than a guess."""
    first_seen: float
    last_seen: float
    weeks: tuple[int, ...]
    """Failures a week, oldest first, up to `Groups.until`."""

    @property
    def trend(self) -> str:
        """The last four weeks against the four before them."""
        half = TREND_WEEKS // 2
        before, lately = sum(self.weeks[:half]), sum(self.weeks[half:])
        if not lately or time.time() - self.last_seen > half * WEEK:
            return "quiet"
        if lately == self.count:
            return "new"
        if abs(lately - before) <= max(lately, before) / 3 or abs(lately - before) < 2:
            return "steady"
        return "rising" if lately > before else "falling"

    @property
    def sparkline(self) -> str:
        most = max(*self.weeks, 3)
        return "".join(_BARS[(n * len(_BARS) - 1) // most] if n else "·" for n in self.weeks)

    def as_json(self) -> dict[str, Any]:
        times = {"first_seen": iso(self.first_seen), "last_seen": iso(self.last_seen)}
        return self._asdict() | times | {"language": self.language or None, "trend": self.trend}


class Groups(NamedTuple):
    mistakes: list[Group]
    checks: list[Group]
    until: float
    """The latest failure's time, at which every trend ends."""


class KnownFix(NamedTuple):
    example: Learning
    """The learning that holds it, as its correction."""
    rule: ListedRule | None
    shape: str
    """As in `Cause`."""
    accepted: bool = False
    """A person has accepted it, which writing it is not."""

    @property
    def subject(self) -> str:
        """What a decision on it is filed under."""
        it = self.example
        return self.rule.id if self.rule else correction_id(it.command, it.correction)

    @property
    def harm(self) -> str:
        return harm_of(self.example)

    @property
    def text(self) -> str:
        return self.rule.text if self.rule else self.example.correction

    @property
    def sides(self) -> tuple[str, str]:
        """What failed and what to run instead, as generally as is known."""
        return self.rule.sides if self.rule else (self.example.command, self.example.correction)

    @property
    def is_known(self) -> bool:
        """False for a guess, and for a rule that was rejected, has worn out or is held back."""
        is_vouched = self.accepted or self.example.correction_type == USER_CORRECTED
        in_force = self.rule.state == ON if self.rule else is_vouched or not self.harm
        return self.example.has_lasting_correction and in_force

    @property
    def is_for_agents(self) -> bool:
        """Neither harm that nobody accepted, nor a rule that installs whatever an import names."""
        guesses = re.search(r" (?:install|i|add) (?:-\S+ )*<", self.sides[1])
        if guesses and missing_import(self.example.error_output):
            return False
        return self.is_known and (self.accepted or not self.harm)

    def as_json(self) -> dict[str, Any]:
        return {
            "command": self.example.command,
            "correction": self.example.correction,
            "correction_type": self.example.correction_type,
            "learning_id": self.example.id,
            "rule": self.rule and self.rule.as_json(),
        }


def find_groups(
    workspace: Workspace, scope: Scope = EVERYTHING, progress: Progress | None = None
) -> Groups:
    """Those that came back in the most sessions first."""
    cause_index.catch_up(workspace, progress, this_project=scope.this_project)
    within, values = cause_index.condition(workspace, scope)
    until = cause_index.latest(workspace, scope)
    age = f"max(CAST((:until - captured_at) / {WEEK} AS INTEGER), 0)"
    # With one max(), SQLite takes the bare rowid from the latest failure.
    found = workspace.index.summary(
        "SELECT cause, kind, label, language, message, "
        "(SELECT id FROM details WHERE row = latest.row), total, sessions, corrected, "
        f"(SELECT min(captured_at) FROM causes WHERE cause = latest.cause AND {within}), "
        "last, ages FROM (SELECT rowid AS at, max(captured_at) AS last, count(*) AS total, "
        "count(DISTINCT session) AS sessions, sum(fixed) AS corrected, "
        f"json_group_array({age}) FILTER (WHERE captured_at > :until - {TREND_WEEKS * WEEK}) "
        f"AS ages FROM causes INDEXED BY causes_grouped WHERE {within} GROUP BY cause) "
        "CROSS JOIN causes AS latest ON latest.rowid = at "
        "ORDER BY sessions DESC, total DESC, last DESC, cause",
        values | {"until": until},
    )
    groups = [Group._make((*facts, _weeks(ages))) for *facts, ages in found]
    mistakes = [group for group in groups if group.kind == MISTAKE]
    return Groups(mistakes, [group for group in groups if group.kind != MISTAKE], until)


def _weeks(ages: str) -> tuple[int, ...]:
    weeks = [0] * TREND_WEEKS
    for age in json.loads(ages) if ages != "[]" else ():
        weeks[-1 - age] += 1
    return tuple(weeks)


def group_named(groups: list[Group], name: str) -> Group:
    """By its label, or by its id or a prefix of that."""
    name = valid_unicode(name).strip().lower()
    found = [group for group in groups if group.label.lower() == name]
    found = found or [group for group in groups if len(name) > 3 and group.id.startswith(name)]
    if not found:
        raise NotFoundError(f"no failure here has the cause {name!r}")
    if len(found) > 1:
        choices = ", ".join(f"{group.id} ({group.language or group.kind})" for group in found[:5])
        raise UsageError(f"{name!r} is ambiguous; give one of these ids: {choices}")
    return found[0]


def examples(
    workspace: Workspace, group: Group, scope: Scope = EVERYTHING, limit: int = -1
) -> list[Learning]:
    """Newest first."""
    within, values = cause_index.condition(workspace, scope)
    rows = workspace.index.db.execute(
        f"SELECT row FROM causes WHERE cause = :cause AND {within} "
        "ORDER BY captured_at DESC LIMIT :limit",
        values | {"cause": group.id, "limit": limit},
    )
    return list(catalog.load(workspace, [row for (row,) in rows]).values())


def messages(workspace: Workspace, group: Group, scope: Scope = EVERYTHING) -> list[str]:
    """The latest few different things that its failures said."""
    within, values = cause_index.condition(workspace, scope)
    rows = workspace.index.db.execute(
        f"SELECT DISTINCT message FROM causes WHERE cause = :cause AND {within} AND message != '' "
        f"ORDER BY captured_at DESC LIMIT {_MESSAGES}",
        values | {"cause": group.id},
    )
    return [message for (message,) in rows]


def sessions_by(workspace: Workspace, group: Group, scope: Scope, column: str) -> dict[str, int]:
    """In how many sessions each `shape` or `detail` of its cause came up, the commonest first."""
    within, values = cause_index.condition(workspace, scope)
    rows = workspace.index.summary(
        f"SELECT {column}, count(DISTINCT session) FROM causes "
        f"WHERE cause = :cause AND {within} GROUP BY 1 ORDER BY 2 DESC, 1",
        values | {"cause": group.id},
    )
    return dict(rows)


def fix_of(workspace: Workspace, group: Group, scope: Scope = EVERYTHING) -> KnownFix | None:
    """The best that its failures offer: a person's word first, then what fits the most of them."""
    within, values = cause_index.condition(workspace, scope)
    rows = workspace.index.summary(
        "SELECT row, shape, count(*), max(causes.captured_at) AS last FROM causes "
        "CROSS JOIN learnings USING (row) LEFT JOIN rule_examples USING (row) "
        f"WHERE cause = :cause AND {within} AND correction_type != '' "
        "GROUP BY rule, correction_type ORDER BY fixed DESC, "
        f"correction_type = 'user-corrected' DESC, count(*) DESC, last DESC LIMIT {_RULES_WEIGHED}",
        values | {"cause": group.id},
    )
    shapes = {row: shape for row, shape, *_ in rows}
    held = catalog.load(workspace, list(shapes))
    support = {held[row].id: count for row, _, count, _ in rows if row in held}
    fixes = [
        KnownFix(it, rule_taught_by(workspace, it.id), shapes[row]) for row, it in held.items()
    ]
    book = Rulebook(workspace)
    fixes = [fix._replace(accepted=book.is_accepted(fix.subject)) for fix in fixes]
    if len(known := [fix for fix in fixes if fix.is_known]) < 2:
        return next(iter(known or fixes), None)
    members = examples(workspace, group, scope, _MEMBERS_TRIED)
    usual = sessions_by(workspace, group, scope, "shape")

    best_support = max(support[fix.example.id] for fix in known)

    def worth(fix: KnownFix) -> tuple[bool, bool, bool, int, int, int]:
        fitted = sum(1 for _ in carried_over(fix.example, fix.example.correction, members))
        by_person = fix.example.correction_type == USER_CORRECTED
        return (
            fix.accepted or not fix.harm,
            by_person,
            # A loose rule fits every failure, so it must also have worked about as often.
            3 * support[fix.example.id] > best_support,
            fitted,
            usual.get(fix.shape, 0),
            -len(fix.text),
        )

    return max(known, key=worth)


def with_fix(workspace: Workspace, scope: Scope = EVERYTHING) -> set[str]:
    """The ids of the groups that have a correction whose rule was not rejected."""
    within, values = cause_index.condition(workspace, scope)
    rows = workspace.index.db.execute(
        "SELECT DISTINCT cause FROM rule_examples CROSS JOIN causes USING (row) "
        f"WHERE {within} AND rule NOT IN "
        f"(SELECT subject FROM decisions WHERE kind = :off AND {catalog.visible(workspace)})",
        values | {"off": SWITCHED_OFF},
    )
    return {cause for (cause,) in rows}


def carried_over(
    example: Learning, correction: str, others: list[Learning]
) -> Iterator[tuple[Learning, str]]:
    """Each failure that `example`'s correction fits, with the correction as it would read there."""
    if not correction:
        return
    rule = learn_rule(example.command, example.error_output, example.exit_code or 1, correction)
    in_words = not rule and is_prose(correction, example.command)
    for it in others:
        failure = Failure(it.command, it.error_output, None)
        if in_words or it.id == example.id:
            yield it, correction
        elif answer := rule and apply_rule(rule, failure, presume=True):
            yield it, answer.fix
        elif it.command == example.command and (not rule or not it.error_output.strip()):
            yield it, correction
