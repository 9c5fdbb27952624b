"""The rules as a person sees them, and what a person or a failed attempt decides about one."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..cmdline.destructive import is_destructive
from ..cmdline.harm import harm_in
from ..cmdline.run import Run
from ..errors import NotFoundError, UsageError
from ..learnings import catalog, library
from ..learnings.decisions import Decision
from ..learnings.learning import USER_CORRECTED
from ..learnings.origin import run_key
from ..learnings.workspace import Workspace
from ..rules.describe import describe, describe_error
from ..text import counted
from .rulebook import ACCEPTED, ADVICE_FAILED, SWITCHED_OFF, Rulebook

ON, OFF, WORN_OUT = "on", "off", "worn-out"
HELD_BACK = "held-back"
"""It does harm, and no person wrote or accepted it."""


class ListedRule(NamedTuple):
    id: str
    text: str
    """`git push → git push --set-upstream origin <branch>`"""
    error: str
    """The error that it holds for; another program's words, so not for an agent."""
    state: str
    examples: int
    failures: int
    """How often its advice was followed and failed."""
    typo: bool
    destructive: bool
    in_project: bool
    learning_id: str
    """Its latest example, with that learning's command and correction."""
    command: str
    correction: str
    harm: str = ""
    """As `harm_in` words it."""
    accepted: bool = False
    awaits: bool = False
    """It came with the project, and reaches no agent until it is accepted or trusted."""

    @property
    def sides(self) -> tuple[str, str]:
        """What failed and what to run instead, as generally as is known."""
        wrong, _, right = self.text.partition(" → ")
        return (wrong, right) if right and " → " not in right else (self.command, self.correction)

    def as_json(self) -> dict[str, Any]:
        return self._asdict()


def list_rules(workspace: Workspace, *, project_only: bool = False) -> list[ListedRule]:
    """This project's first, then the most often taught."""
    book = Rulebook(workspace)
    found = [_listed(workspace, book, rule_id) for rule_id in _ids(workspace, "")]
    found.sort(key=lambda rule: (not rule.in_project, -rule.examples, rule.text, rule.id))
    return [rule for rule in found if rule.in_project or not project_only]


def get_rule(workspace: Workspace, id_or_prefix: str) -> ListedRule:
    prefix = id_or_prefix.strip().lower()
    ids = _ids(workspace, prefix) if prefix else []
    if not ids:
        raise NotFoundError(f"no rule has an id that starts with {id_or_prefix!r}")
    if len(ids) > 1:
        raise UsageError(f"{counted(len(ids), 'rule')} have an id that starts with {prefix!r}")
    return _listed(workspace, Rulebook(workspace), ids[0])


def rule_taught_by(workspace: Workspace, learning_id: str) -> ListedRule | None:
    found = workspace.index.db.execute(
        "SELECT rule FROM details JOIN rule_examples USING (row) WHERE id = ? AND rule != '' "
        f"AND store IN ({workspace.index.numbers(workspace.stores)})",
        (learning_id,),
    ).fetchone()
    return _listed(workspace, Rulebook(workspace), found[0]) if found else None


def switch_off(workspace: Workspace, rule_id: str) -> None:
    """Switch a rule off, or reject it, for this user. Further examples leave it off."""
    library.decide(workspace, workspace.global_store, Decision(SWITCHED_OFF, rule_id, {}))


def switch_on(workspace: Workspace, rule_id: str) -> None:
    """Undo `switch_off`, and forget the times that the rule's advice failed."""
    # With the space, since one starter example's id may begin another's.
    decided = workspace.index.db.execute(
        "SELECT kind, subject FROM decisions WHERE kind IN (?, ?) "
        "AND instr(subject || ' ', ? || ' ') = 1",
        (SWITCHED_OFF, ADVICE_FAILED, rule_id),
    ).fetchall()
    for store in workspace.stores:
        for kind, subject in decided:
            library.withdraw(workspace, store, kind, subject)


def accept(workspace: Workspace, rule_id: str) -> None:
    """Vouch for a rule, so that it is offered, to agents too, even if it does harm.

    Of a project's examples, that covers those which read like the one that the rule is shown with.
    """
    if _ids(workspace, rule_id):
        shown = _listed(workspace, Rulebook(workspace), rule_id)
        vouch_for_fix(workspace, shown.command, shown.correction)
    library.decide(workspace, workspace.global_store, Decision(ACCEPTED, rule_id, {}))


def vouch_for_fix(
    workspace: Workspace, command: str, correction: str, cured_by: str = ""
) -> Callable[[], None]:
    """Accept the project's learnings of this very command that advise this, or nothing."""
    rows = workspace.index.db.execute(
        "SELECT row FROM learnings CROSS JOIN details USING (row) "
        f"WHERE {catalog.visible(workspace)} AND store < 0 AND command = ? "
        "AND correction IN ('', ?) AND (cured_by IN ('', ?) OR correction_type = ?)",
        (command, correction, cured_by, USER_CORRECTED),
    )
    return library.vouch(
        workspace, list(catalog.load(workspace, [row for (row,) in rows]).values())
    )


def advice_failed(workspace: Workspace, rule_id: str, run: Run) -> None:
    """`run` followed the rule's advice, and failed. Reporting one run twice counts once."""
    decision = Decision(ADVICE_FAILED, f"{rule_id} {run_key(run)}", {})
    library.decide(workspace, workspace.global_store, decision)


def _ids(workspace: Workspace, prefix: str) -> list[str]:
    rows = workspace.index.db.execute(
        "SELECT DISTINCT rule FROM rules WHERE rule >= :prefix AND rule < :prefix || 'g' "
        f"AND store IN ({workspace.index.numbers(workspace.stores)})",
        {"prefix": prefix.encode(errors="replace").decode()},
    )
    return [rule_id for (rule_id,) in rows]


def _listed(workspace: Workspace, book: Rulebook, rule_id: str) -> ListedRule:
    rule, row, _, in_project = book.load(rule_id)
    query = "SELECT id, command, correction FROM details WHERE row = ?"
    learning_id, command, correction = workspace.index.db.execute(query, (row,)).fetchone()
    in_force = book.strength(rule_id, rule["examples"]) > 0
    harm, accepted = harm_in(command, correction), book.is_accepted(rule_id)
    state = ON if in_force else OFF if book.is_off(rule_id) else WORN_OUT
    if state == ON and harm and not (accepted or book.is_written(rule_id, learning_id)):
        state = HELD_BACK
    return ListedRule(
        id=rule_id,
        text=describe(rule),
        error=describe_error(rule),
        state=state,
        examples=rule["examples"],
        failures=book.failures(rule_id),
        typo=rule["typo"],
        destructive=is_destructive(correction),
        in_project=in_project,
        learning_id=learning_id,
        command=command,
        correction=correction,
        harm=harm,
        accepted=accepted,
        awaits=book.is_foreign(rule_id, learning_id) and not workspace.trusts(workspace.root),
    )
