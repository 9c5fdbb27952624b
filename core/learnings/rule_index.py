"""Keeping the index's rule tables in step with the learnings, inside its transactions."""

import json
import re
import sqlite3
from functools import reduce
from typing import TYPE_CHECKING

from ..cmdline.word_forms import essence
from .index import lookup_key
from .learning import Learning

if TYPE_CHECKING:
    from ..rules.rule import Rule

# A rule is sharpened by its latest examples only, so that one more costs the same at any size.
_SHARPENED_BY = 12
_LONGEST_PARSED = 8000


def add_example(db: sqlite3.Connection, row: int, store: int, learning: Learning) -> None:
    """Learn from a correction. Call `settle` before the transaction ends."""
    if learning.category or not learning.correction or not learning.has_lasting_correction:
        return
    from ..output.error_signature import signature_of
    from ..rules.alignment import is_prose
    from ..rules.identity import rule_id

    rule = _taught(learning.command, learning.error_output, learning.exit_code, learning.correction)
    prose = not rule and is_prose(learning.correction, learning.command)
    group = (rule_id(rule) if rule else "", store, learning.project)
    body = json.dumps(rule or {"error": signature_of(learning.error_output), "prose": prose})
    values = (row, *group, learning.captured_at, line_key(learning.command), body)
    db.execute("INSERT INTO rule_examples VALUES (?,?,?,?,?,?,?)", values)
    db.execute("INSERT OR IGNORE INTO rules_unsettled VALUES (?,?,?)", group)


def id_taught_by(command: str, error: str, exit_code: int | None, fix: str) -> str:
    from ..rules.identity import rule_id

    rule = _taught(command, error, exit_code, fix)
    return rule_id(rule) if rule else correction_id(command, fix)


def correction_id(command: str, fix: str) -> str:
    """Stands in for a rule's id where a rejected correction no longer teaches any rule."""
    return f"~{lookup_key(f'{line_key(command)} {fix}'.encode(errors='replace')):x}"


def harm_of(learning: Learning) -> str:
    """What is wrong with its correction, if that is a command."""
    if not learning.correction:
        return ""
    from ..cmdline.harm import harm_in
    from ..rules.alignment import is_prose

    harm = harm_in(learning.command, learning.correction)
    return "" if harm and is_prose(learning.correction, learning.command) else harm


def _taught(command: str, error: str, exit_code: int | None, fix: str) -> "Rule | None":
    from ..rules.generalise import learn_rule

    return learn_rule(command, error, 1 if exit_code is None else exit_code, fix)


def remove_example(db: sqlite3.Connection, row: int) -> None:
    db.execute(
        "INSERT OR IGNORE INTO rules_unsettled "
        "SELECT rule, store, project FROM rule_examples WHERE row = ?",
        (row,),
    )
    db.execute("DELETE FROM rule_examples WHERE row = ?", (row,))


def settle(db: sqlite3.Connection) -> None:
    """Derive again each rule that gained or lost an example."""
    from ..rules.identity import sharpened

    of_group = "WHERE rule = ? AND store = ? AND project = ?"
    for group in db.execute("SELECT * FROM rules_unsettled WHERE rule != ''").fetchall():
        db.execute(f"DELETE FROM rules {of_group}", group)
        latest = db.execute(
            f"SELECT body, row, captured_at, line_key FROM rule_examples {of_group} "
            f"ORDER BY captured_at DESC LIMIT {_SHARPENED_BY}",
            group,
        ).fetchall()
        if latest:
            rule: Rule = reduce(sharpened, (json.loads(body) for body, *_ in latest))
            counted = db.execute(f"SELECT count(*) FROM rule_examples {of_group}", group)
            rule["examples"] = counted.fetchone()[0]
            values = (*group, *latest[0][1:], *_keys(rule), rule["examples"], json.dumps(rule))
            db.execute(f"INSERT INTO rules VALUES ({','.join('?' * len(values))})", values)
    db.execute("DELETE FROM rules_unsettled")


def line_key(line: str) -> int:
    """Equal for one command however it is quoted, and behind any `cd` or before any `| tail`."""
    text = (line if len(line) > _LONGEST_PARSED else essence(line)).encode(errors="replace")
    return lookup_key(text)


def clues(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _keys(rule: "Rule") -> tuple[str, str, str, str, str, bool]:
    """What a failure must have for the rule to be worth loading: its program, a word of the
    command, a pinned value, and one of two words of the error."""
    from ..rules.rule import is_habit

    fixed = [n for n in rule["needs"][1:] if n["kind"] in ("word", "subcommand")]
    words = [need["text"] for need in fixed if not need.get("loose")]
    word = f"#{line_key(rule['verbatim'][0])}" if rule["verbatim"] else "".join(words[-1:])
    pin = max(clues(" ".join(rule["pins"])), key=len, default="")
    said = [max(clues(each), key=len, default="") for line in rule["error"][:1] for each in line]
    first = max(said, key=len, default="")
    others = [each for each in said if each and each != first]
    second = "".join(([each for each in others if len(each) > 2] or others)[-1:])
    program = "" if rule.get("any_program") else rule["program"]
    if "fault" in rule or "absent" in rule:
        return program, word, pin, "", first, True  # it has other wordings, so no word is sure
    return program, word, pin, first, second or first, rule["self_evident"] or is_habit(rule)
