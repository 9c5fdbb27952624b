"""Asking the rules of the visible stores about a failure. On the hook path, so lean."""

import json
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from ..cmdline.word_forms import spelling
from ..learnings.learning import USER_CORRECTED
from ..learnings.rule_index import clues, correction_id, line_key
from ..learnings.workspace import Workspace
from ..output.error_text import ErrorLine
from ..rules.apply import Failure, apply_or_refuse, apply_rule, same_error
from ..rules.binding import DoesNotApply
from ..rules.identity import sharpened
from ..rules.rule import Rule

# Kinds of decision. The subject is a rule's id; for a failure, a space and the run's key follow.
SWITCHED_OFF = "rule-off"
ADVICE_FAILED = "rule-failed"
ACCEPTED = "rule-accepted"
_MOST_TRIED = 16
_MOST_EXPLAINED = 20
_MOST_WORDS = 4000
_REPEATED = 2
# A rule with so many times the support of another outranks it, wherever either was taught.
_DWARFING = 3


class Found(NamedTuple):
    fix: str
    rule_id: str
    """Empty for a correction that taught no rule."""
    learning_id: str
    rule: Rule | None = None
    """None where the fix is only what was done last time."""
    is_command: bool = True
    dropped: str = ""
    """Why it is not to be offered. For a rule that wrote no fix, `fix` is the rule in words."""
    is_shared_prose: bool = False


class Rulebook:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, workspace.index.db
        self._visible = f"store IN ({workspace.index.numbers(workspace.stores)})"

    def answer(self, failure: Failure) -> Found | None:
        """The fix from the rule that fits best: this project's first, then the best supported."""
        return next((found for found in self.answers(failure) if not found.dropped), None)

    def answers(self, failure: Failure, *, explain: bool = False) -> Iterator[Found]:
        """The fix of each rule that applies, best first. To `explain`, the other rules follow."""
        ranked = []
        for rule_id in self._candidates(failure):
            rule, row, taught_at, is_local = self.load(rule_id)
            try:
                answer = apply_or_refuse(rule, failure)
            except DoesNotApply:
                continue
            if (strength := self.strength(rule_id, rule["examples"])) > 0:
                by_error, same_words, particular, familiar, lines = answer.fit
                # Support outranks particularity, but not a tie to this very value.
                tied = (same_words, bool(rule["pins"]), familiar)
                rank = (by_error, is_local, tied, strength, particular, lines, taught_at)
                is_guess = not by_error and not rule["self_evident"]
                found = Found(answer.fix, rule_id, self._learning_id(row), rule)
                ranked.append((rank, is_guess, found))
        most = max((rank[3] for rank, _, _ in ranked), default=0)
        # A rule that saw the error outranks one that goes by the command alone.
        ranked.sort(key=lambda it: (it[0][0], it[0][3] * _DWARFING > most, it[0]), reverse=True)
        disagree = len({found.fix for _, _, found in ranked}) > 1
        for _, is_guess, found in ranked:
            unsure = disagree and (is_guess or ranked[0][1])
            reason = "the rules disagree, and no error text decides between them" if unsure else ""
            yield found._replace(dropped=reason)
        if explain:
            answered = {found.rule_id for _, _, found in ranked}
            near = dict.fromkeys([*self._candidates(failure), *self._of_programs(failure)])
            yield from (self._passed_over(each, failure) for each in near if each not in answered)

    def is_switched_off(self, failure: Failure, fix: str) -> bool:
        """Whether a rule that is off gives this very fix."""
        off = (self.load(it)[0] for it in self._candidates(failure) if self.is_off(it))
        answers = filter(None, (apply_rule(rule, failure) for rule in off))
        return any(spelling(answer.fix) == spelling(fix) for answer in answers)

    def last_time(self, failure: Failure, *, private_prose_only: bool = False) -> Found | None:
        """What fixed this very command before, unless its error shows another cause."""
        usable = (found for found in self.earlier_fixes(failure) if not found.dropped)
        return next((f for f in usable if not (f.is_shared_prose and private_prose_only)), None)

    def earlier_fixes(self, failure: Failure) -> Iterator[Found]:
        """The corrections of this very command: this project's first, then the newest."""
        private = self._workspace.index.numbers([self._workspace.global_store])
        earlier = self._db.execute(
            "SELECT rule, id, correction, exit_code, body, example.store IN "
            f"({private}) FROM (SELECT * FROM rule_examples WHERE line_key = ? AND {self._visible} "
            "ORDER BY captured_at DESC LIMIT 20) AS example JOIN learnings USING (row) "
            "JOIN details USING (row) ORDER BY example.project = ? DESC, example.captured_at DESC",
            (line_key(failure.line), self._workspace.project),
        )
        for rule_id, learning_id, fix, exit_code, body, is_private in earlier.fetchall():
            example = json.loads(body)
            prose = example.get("prose", False)
            dropped = (
                _why_another_failure(failure, example["error"], exit_code, has_rule=bool(rule_id))
                or _why_unusable(fix, failure.line)
                or self._why_silenced(rule_id or correction_id(failure.line, fix))
            )
            shared = prose and not is_private
            yield Found(fix, rule_id, learning_id, None, not prose, dropped, shared)

    def before_running(self, command: str) -> tuple[Found, int] | None:
        """The known fix for a command that keeps failing in this project, and how often it has."""
        from ..learnings.indexing import command_key

        project, failure = self._workspace.project, Failure(command, "", None)
        here = f"project = ? AND {self._visible}"
        counts = self._db.execute(
            f"SELECT (SELECT count(*) FROM learnings WHERE command_key = ? AND {here}), "
            f"(SELECT count(*) FROM rule_examples WHERE line_key = ? AND {here})",
            (command_key(command), project, line_key(command), project),
        )
        failures = max(counts.fetchone())
        found = self.answer(failure)
        if found and found.rule and found.rule["self_evident"]:
            query = f"SELECT sum(examples) FROM rules WHERE rule = ? AND {here}"
            taught = self._db.execute(query, (found.rule_id, project)).fetchone()[0]
            failures = max(failures, taught or 0)
        else:
            found = self.last_time(failure, private_prose_only=True)
        return (found, failures) if found and failures >= _REPEATED else None

    def load(self, rule_id: str) -> tuple[Rule, int, float, bool]:
        """A rule as all its examples teach it; the row and the time of the latest of them, this
        project's if it has one; and whether it has."""
        rows = self._db.execute(
            f"SELECT body, row, taught_at, project = ? AS here FROM rules WHERE rule = ? "
            f"AND {self._visible} ORDER BY here DESC, taught_at DESC",
            (self._workspace.project, rule_id),
        ).fetchall()
        rule = reduce(sharpened, (json.loads(body) for body, *_ in rows))
        return rule, rows[0][1], rows[0][2], bool(rows[0][3])

    def strength(self, rule_id: str, examples: int) -> int:
        """Above 0 while the rule is on, and its advice has not failed more often than it worked."""
        return 0 if self.is_off(rule_id) else examples + 1 - self.failures(rule_id)

    def is_off(self, rule_id: str) -> bool:
        query = f"SELECT 1 FROM decisions WHERE kind = ? AND subject = ? AND {self._visible}"
        return bool(self._db.execute(query, (SWITCHED_OFF, rule_id)).fetchone())

    def is_accepted(self, rule_id: str) -> bool:
        """Only the user's own store counts: a project's came with the clone."""
        private = self._workspace.index.numbers([self._workspace.global_store])
        query = f"SELECT 1 FROM decisions WHERE kind = ? AND subject = ? AND store IN ({private})"
        return bool(self._db.execute(query, (ACCEPTED, rule_id)).fetchone())

    def is_written(self, rule_id: str, learning_id: str) -> bool:
        """Whether a person wrote an example of the rule; with no rule, that one correction."""
        table, column = ("rule_examples", "rule") if rule_id else ("details", "id")
        found = self._db.execute(
            f"SELECT 1 FROM {table} CROSS JOIN learnings USING (row) WHERE {column} = ? "
            f"AND correction_type = ? AND learnings.{self._visible}",
            (rule_id or learning_id, USER_CORRECTED),
        )
        return bool(found.fetchone())

    def is_foreign(self, rule_id: str, learning_id: str) -> bool:
        """Whether it rests only on a project's files that the user has not vouched for."""
        found = self._db.execute(
            f"SELECT coalesce((SELECT max(store) FROM rules WHERE rule = ? AND {self._visible}), "
            "(SELECT min(store) FROM details CROSS JOIN learnings USING (row) "
            f"WHERE id = ? AND {self._visible}), 0) < 0",
            (rule_id, learning_id),
        )
        return bool(found.fetchone()[0])

    def example(self, learning_id: str) -> tuple[str, str] | None:
        """A learning's correction and its project."""
        query = "SELECT correction, project FROM details JOIN learnings USING (row) WHERE id = ?"
        return self._db.execute(f"{query} AND {self._visible}", (learning_id,)).fetchone()

    def failures(self, rule_id: str) -> int:
        return self._db.execute(
            "SELECT count(*) FROM decisions WHERE kind = ? AND subject > ? AND subject < ? "
            f"AND {self._visible}",
            (ADVICE_FAILED, f"{rule_id} ", f"{rule_id}!"),
        ).fetchone()[0]

    def _why_silenced(self, rule_id: str) -> str:
        query = f"SELECT coalesce(sum(examples), 0) FROM rules WHERE rule = ? AND {self._visible}"
        if self.strength(rule_id, self._db.execute(query, (rule_id,)).fetchone()[0]) > 0:
            return ""
        if self.is_off(rule_id):
            return "it is switched off"
        return "it is worn out: its advice has failed more often than it has examples"

    def _passed_over(self, rule_id: str, failure: Failure) -> Found:
        from ..rules.describe import describe, describe_error

        rule, row, _, _ = self.load(rule_id)
        try:
            text = apply_or_refuse(rule, failure).fix
            reason = f"the index did not find it among the {_MOST_TRIED} likeliest rules"
        except DoesNotApply as refusal:
            text, reason = describe(rule), str(refusal)
            if error := describe_error(rule):
                reason += f" (its error: {error})"
        reason = self._why_silenced(rule_id) or reason
        return Found(text, rule_id, self._learning_id(row), rule, dropped=reason)

    def _of_programs(self, failure: Failure) -> list[str]:
        """The newest rules for the programs of the line, whatever their errors."""
        programs = sorted(failure.programs)
        rows = self._db.execute(
            "SELECT rule FROM rules WHERE program IN (SELECT value FROM json_each(?)) "
            f"AND {self._visible} GROUP BY rule ORDER BY max(taught_at) DESC LIMIT ?",
            (json.dumps(programs), _MOST_EXPLAINED),
        )
        return [rule_id for (rule_id,) in rows]

    def _learning_id(self, row: int) -> str:
        return self._db.execute("SELECT id FROM details WHERE row = ?", (row,)).fetchone()[0]

    def _candidates(self, failure: Failure) -> list[str]:
        key = line_key(failure.line)
        programs = {"", *failure.programs}
        words = {word.value for command in failure.commands for word in command.words[1:200]}
        said = dict.fromkeys(clues(f"{failure.error.text} {failure.line[:_MOST_WORDS]}"))
        fits = "(first IN said OR second IN said OR (first = '' AND blind))"
        rows = self._db.execute(
            "WITH said AS MATERIALIZED (SELECT value FROM json_each(:said)) "
            "SELECT rule FROM rules INDEXED BY rules_by_failure "
            "WHERE program IN (SELECT value FROM json_each(:programs)) "
            f"AND word IN (SELECT value FROM json_each(:words)) AND {self._visible} "
            f"AND (pin = '' OR pin IN said) AND {fits if failure.error.lines else 'blind'} "
            "ORDER BY line_key = :key DESC, "
            "(first IN said) + (second IN said) + (word != '') DESC, "
            f"examples >= 3 DESC, project = :project DESC, taught_at DESC LIMIT {_MOST_TRIED}",
            {
                "said": json.dumps(list(said)),
                "programs": json.dumps(list(programs)),
                "words": json.dumps(["", f"#{key}", *words]),
                "key": key,
                "project": self._workspace.project,
            },
        )
        return list(dict.fromkeys(rule_id for (rule_id,) in rows))


def _why_another_failure(
    failure: Failure, error: list[ErrorLine], exit_code: int | None, *, has_rule: bool
) -> str:
    if not (error and failure.error.lines):
        alike = failure.exit_code is None or exit_code in (failure.exit_code, 1, None)
        return "" if alike else "the exit code was another then"
    if has_rule:
        return "there is error text to compare, so the rule that it taught decides"
    return "" if same_error(error, failure.error, []) else "the error was another then"


def _why_unusable(fix: str, line: str) -> str:
    if "[REDACTED]" in fix:
        return "it holds a redacted secret"
    return "it is the command that failed" if spelling(fix) == spelling(line) else ""
