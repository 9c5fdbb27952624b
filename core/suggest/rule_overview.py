"""Every rule, remedy and starter example in one list, with its origin and what it has done."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..cmdline.destructive import is_destructive
from ..hint_record import HintCounts, HintRecord
from ..learnings import catalog, library
from ..learnings.decisions import Decision
from ..learnings.learning import GLOBAL, Learning
from ..learnings.origin import author_id
from ..learnings.workspace import Workspace
from ..rules.remedy import ANOTHER_WAY, ARROW, OTHER_WORK, RETRY, SWAP
from ..rules.signs import FIXER, NAME, TASK
from . import rule_list
from .remedies import Seen, proven, sightings_where
from .rule_list import HELD_BACK, OFF, ON, WORN_OUT, ListedRule
from .rulebook import ACCEPTED, Rulebook

YOURS, TEAMMATES, STARTER = "yours", "teammate's", "starter"
RULE, REMEDY = "rule", "remedy"
_MOST_SIGNS = 500


class RuleEntry(NamedTuple):
    id: str
    kind: str
    origin: str
    wrong: str
    right: str
    """These two as generally as is known, with `<name>` and `…` for what varies."""
    state: str
    marks: tuple[str, ...] = ()
    """What a person should know before they take it."""
    needs_accepting: bool = False
    """Until then it reaches no agent."""
    error: str = ""
    examples: int = 0
    example: tuple[str, str] = ("", "")
    """A real command and its fix, where those say more than `wrong` and `right`."""
    learning_id: str = ""
    hints: HintCounts = HintCounts()


def all_entries(workspace: Workspace) -> list[RuleEntry]:
    """The most often shown first. Among equals, the most often taught."""
    own = _taught_by_user(workspace)
    rules = (_of_rule(rule, rule.id in own) for rule in rule_list.list_rules(workspace))
    entries = _with_hints([*rules, *_remedies(workspace), *_starters(workspace)])
    return sorted(entries, key=lambda it: (-it.hints.shown - it.hints.prevented, -it.examples))


def entry_of(workspace: Workspace, learning: Learning) -> RuleEntry | None:
    """The rule that it taught, or else the remedy that it bears out."""
    if rule := rule_list.rule_taught_by(workspace, learning.id):
        return _with_hints([_of_rule(rule, bool(_taught_by_user(workspace, rule.id)))])[0]
    if not learning.cured_by:
        return None
    seen = sightings_where(workspace, "id = ?", learning.id)
    wanted = {it.remedy_id for it in seen}
    found = [it for it in _remedies(workspace, [it.row for it in seen]) if it.id in wanted]
    return next(iter(_with_hints(found)), None)


def switch(workspace: Workspace, entry: RuleEntry) -> Callable[[], None]:
    """On if it is off or worn out, and otherwise off. Returns the undo."""
    on, off = (
        partial(it, workspace, entry.id) for it in (rule_list.switch_on, rule_list.switch_off)
    )
    change, undo = (on, off) if entry.state in (OFF, WORN_OUT) else (off, on)
    change()
    return undo


def accept(workspace: Workspace, entry: RuleEntry) -> Callable[[], None]:
    """Let a rule reach agents, as it was shown. Returns the undo."""
    was_accepted = Rulebook(workspace).is_accepted(entry.id)
    take_back = rule_list.vouch_for_fix(workspace, *entry.example)
    library.decide(workspace, workspace.global_store, Decision(ACCEPTED, entry.id, {}))

    def undo() -> None:
        take_back()
        if not was_accepted:
            library.withdraw(workspace, workspace.global_store, ACCEPTED, entry.id)

    return undo


def remedy_sides(kind: str, text: str, command: str) -> tuple[str, str]:
    """A remedy for the failure of `command`, as what failed and what to run instead."""
    if kind in (SWAP, ANOTHER_WAY):
        old, _, new = text.partition(ARROW)
        return old, new
    return command, "# a plain retry" if kind == RETRY else f"{text} && {command}"


def _with_hints(entries: list[RuleEntry]) -> list[RuleEntry]:
    with HintRecord() as record:
        counts = record.counts_by_rule()
    return [it._replace(hints=counts.get(it.id, HintCounts())) for it in entries]


def _is_users(workspace: Workspace) -> str:
    """SQL, given the user's id. A clone's file may claim any author, so it must be vouched for."""
    return f"({catalog.visible(workspace, GLOBAL)} OR store > 0 AND author = ?)"


def _taught_by_user(workspace: Workspace, rule_id: str = "") -> set[str]:
    rows = workspace.index.db.execute(
        "SELECT DISTINCT rule FROM rule_examples CROSS JOIN details USING (row) "
        f"WHERE rule {'=' if rule_id else '!='} ? AND {catalog.visible(workspace)} "
        f"AND {_is_users(workspace)}",
        (rule_id, author_id()),
    )
    return {rule for (rule,) in rows}


def _of_rule(rule: ListedRule, is_own: bool) -> RuleEntry:
    unaccepted_harm = bool(rule.harm) and not rule.accepted
    marks = {
        "destructive": rule.destructive,
        rule.harm: bool(rule.harm),
        "awaits you": rule.awaits,
        "not for agents": unaccepted_harm and rule.state != HELD_BACK,
    }
    return RuleEntry(
        *(rule.id, RULE, YOURS if is_own else TEAMMATES, *rule.sides, rule.state),
        marks=tuple(mark for mark, holds in marks.items() if holds),
        needs_accepting=rule.awaits or unaccepted_harm,
        error=rule.error,
        examples=rule.examples,
        example=(rule.command, rule.correction),
        learning_id=rule.learning_id,
    )


def _starters(workspace: Workspace) -> list[RuleEntry]:
    from .starter_list import list_starters  # which loads their tables

    return [
        RuleEntry(
            *(it.id, RULE, STARTER, it.command, it.correction, it.state),
            marks=("destructive",) if it.destructive else (),
        )
        for it in (list_starters(workspace) if workspace.settings.suggestions.starter else ())
    ]


def _remedies(workspace: Workspace, rows: list[int] | None = None) -> list[RuleEntry]:
    """Those that are borne out, or were until they were switched off or wore out."""
    among = f"AND row IN ({','.join(map(str, rows))})" if rows is not None else ""
    signs = workspace.index.db.execute(
        f"SELECT clue, sign FROM cures WHERE kind != ? AND {catalog.visible(workspace)} {among} "
        f"GROUP BY sign ORDER BY count(*) DESC LIMIT {_MOST_SIGNS}",
        (OTHER_WORK,),
    ).fetchall()
    book = Rulebook(workspace)
    backing: dict[str, list[Seen]] = {}
    in_force: set[str] = set()
    for clue, sign in signs:
        sightings = sightings_where(workspace, "clue = ? AND sign = ?", clue, sign)
        in_force.update(it.remedy_id for _, it in proven(workspace, sightings, everywhere=True))
        for it in sightings:
            backing.setdefault(it.remedy_id, []).append(it)
    with HintRecord() as record:
        shown = record.counts_by_rule()
    found = []
    for remedy_id, seen in backing.items():
        if remedy_id in in_force:
            # One that only says again what rules say goes off and on with them.
            if remedy_id in shown or not all(it.rule for it in seen):
                found.append(_of_remedy(workspace, seen, ON))
        elif book.strength(remedy_id, len({it.row for it in seen})) <= 0:
            found.append(_of_remedy(workspace, seen, OFF if book.is_off(remedy_id) else WORN_OUT))
    return sorted(found, key=lambda it: -it.examples)


def _of_remedy(workspace: Workspace, seen: list[Seen], state: str) -> RuleEntry:
    latest, rows = seen[0], {it.row for it in seen}
    command = catalog.load(workspace, [latest.row])[latest.row].command
    is_own = workspace.index.db.execute(
        "SELECT 1 FROM learnings CROSS JOIN details USING (row) "
        f"WHERE row IN ({','.join(map(str, rows))}) AND {_is_users(workspace)}",
        (author_id(),),
    ).fetchone()
    wrong, right = remedy_sides(latest.kind, latest.remedy, command)
    return RuleEntry(
        *(latest.remedy_id, REMEDY, YOURS if is_own else TEAMMATES, wrong, right, state),
        marks=("destructive",) if is_destructive(latest.remedy) else (),
        error=_describe_sign(min((it.sign for it in seen), key=lambda it: it.startswith(TASK))),
        examples=len(rows),
        learning_id=latest.learning_id,
    )


def _describe_sign(sign: str) -> str:
    kind, _, value = sign.partition(" ")
    wordings = {FIXER: "{} can mend what it found", NAME: "the error names {}", TASK: "{} fails"}
    return wordings.get(kind, "{}").format(value)
