"""Asking the rules of the visible stores about a failure. On the hook path, so lean."""

import json
from functools import reduce
from typing import NamedTuple

from ..cmdline.word_forms import family, spelling
from ..learnings.rule_index import clues, correction_id, line_key
from ..learnings.workspace import Workspace
from ..rules.apply import Failure, apply_rule, same_error
from ..rules.identity import sharpened
from ..rules.rule import Rule

# Kinds of decision. The subject is a rule's id; for a failure, a space and the run's key follow.
SWITCHED_OFF = "rule-off"
ADVICE_FAILED = "rule-failed"
_MOST_TRIED = 16
_MOST_WORDS = 4000
_REPEATED = 2


class Found(NamedTuple):
    fix: str
    rule_id: str
    """Empty for a correction that taught no rule."""
    learning_id: str
    rule: Rule | None = None
    """None where the fix is only what was done last time."""
    is_command: bool = True


class Rulebook:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, workspace.index.db
        self._visible = f"store IN ({workspace.index.numbers(workspace.stores)})"

    def answer(self, failure: Failure) -> Found | None:
        """The fix from the rule that fits best: this project's first, then the most particular."""
        ranked = []
        for rule_id in self._candidates(failure):
            rule, row, taught_at, is_local = self.load(rule_id)
            answer = apply_rule(rule, failure)
            if answer and (strength := self.strength(rule_id, rule["examples"])) > 0:
                # A rule that saw the error outranks one that goes by the command alone.
                rank = (answer.fit[0], is_local, answer.fit, strength, taught_at)
                ranked.append((rank, Found(answer.fix, rule_id, self._learning_id(row), rule)))
        if not ranked:
            return None
        rank, best = max(ranked, key=lambda each: each[0])
        guessed = not rank[0] and best.rule and not best.rule["self_evident"]
        return None if guessed and any(found.fix != best.fix for _, found in ranked) else best

    def last_time(self, failure: Failure, *, private_prose_only: bool = False) -> Found | None:
        """What fixed this very command before, unless its error shows another cause."""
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
            if example["error"] and failure.error.lines:
                # A rule has had its say on this error already.
                alike = not rule_id and same_error(example["error"], failure.error, []) is not None
            else:
                alike = failure.exit_code is None or exit_code in (failure.exit_code, 1, None)
            usable = "[REDACTED]" not in fix and spelling(fix) != spelling(failure.line)
            trusted = is_private or not (prose and private_prose_only)
            decided_as = rule_id or correction_id(failure.line, fix)
            if alike and usable and trusted and self._is_in_force(decided_as):
                return Found(fix, rule_id, learning_id, None, not prose)
        return None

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

    def failures(self, rule_id: str) -> int:
        return self._db.execute(
            "SELECT count(*) FROM decisions WHERE kind = ? AND subject > ? AND subject < ? "
            f"AND {self._visible}",
            (ADVICE_FAILED, f"{rule_id} ", f"{rule_id}!"),
        ).fetchone()[0]

    def _is_in_force(self, rule_id: str) -> bool:
        query = f"SELECT coalesce(sum(examples), 0) FROM rules WHERE rule = ? AND {self._visible}"
        return self.strength(rule_id, self._db.execute(query, (rule_id,)).fetchone()[0]) > 0

    def _learning_id(self, row: int) -> str:
        return self._db.execute("SELECT id FROM details WHERE row = ?", (row,)).fetchone()[0]

    def _candidates(self, failure: Failure) -> list[str]:
        key = line_key(failure.line)
        programs = {"", *(family(command.program) for command in failure.commands)}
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
            f"project = :project DESC, taught_at DESC LIMIT {_MOST_TRIED}",
            {
                "said": json.dumps(list(said)),
                "programs": json.dumps(list(programs)),
                "words": json.dumps(["", f"#{key}", *words]),
                "key": key,
                "project": self._workspace.project,
            },
        )
        return list(dict.fromkeys(rule_id for (rule_id,) in rows))
