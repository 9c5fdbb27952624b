"""What a person decides about a whole group of mistakes: its correction, and its rule."""

from functools import partial
from typing import NamedTuple

from ..errors import UsageError
from ..learnings import library
from ..learnings.learning import AUTO_SUGGESTED, USER_CORRECTED, Learning
from ..learnings.library import FileChange
from ..learnings.workspace import Workspace
from ..suggest import rule_list
from ..suggest.remedies import id_of_remedy
from ..suggest.rule_list import OFF, WORN_OUT
from ..suggest.rulebook import ACCEPTED, Rulebook
from .advice import Undo
from .cause_index import Scope
from .group_remedies import GroupRemedy
from .groups import Group, KnownFix, carried_over, examples

# Each is a file to rewrite, and the rule that they teach answers for the older ones too.
MOST_CORRECTED = 200


class Done(NamedTuple):
    corrected: int
    undo: Undo


def correct_group(
    workspace: Workspace, group: Group, scope: Scope, example: Learning, correction: str
) -> Done:
    """Correct `example`, and give each other failure the same fix with its own arguments.

    A failure that the fix does not fit is left alone, as is one that a person corrected in
    another way.
    """
    if not (correction := correction.strip()):
        raise UsageError("the correction is empty, so nothing was saved")
    if correction == example.command:
        raise UsageError("that is the command that failed, so nothing was saved")
    others = [it for it in examples(workspace, group, scope, MOST_CORRECTED) if it.id != example.id]
    before = dict(carried_over(example, example.correction, others))
    wanted = [
        (it, text)
        for it, text in carried_over(example, correction, others)
        if it.correction_type != USER_CORRECTED or it.correction == before.get(it)
    ]
    return _correct(workspace, [(example, correction), *wanted], example)


def accept_fix(workspace: Workspace, group: Group, scope: Scope, fix: KnownFix) -> Done:
    """Put its rule in force, and give its correction to the failures that have none yet."""
    open_ones = [
        it
        for it in examples(workspace, group, scope, MOST_CORRECTED)
        if it.correction_type in ("", AUTO_SUGGESTED)
    ]
    take_back = rule_list.vouch_for_fix(workspace, fix.example.command, fix.example.correction)
    done = _correct(workspace, list(carried_over(fix.example, fix.example.correction, open_ones)))
    if not (fix.rule or fix.harm):
        return Done(done.corrected, lambda: done.undo() or take_back())
    was_accepted = Rulebook(workspace).is_accepted(fix.subject)
    if was_silent := fix.rule and fix.rule.state in (OFF, WORN_OUT):
        rule_list.switch_on(workspace, fix.subject)
    rule_list.accept(workspace, fix.subject)

    def undo() -> None:
        done.undo()
        take_back()
        if not was_accepted:
            library.withdraw(workspace, workspace.global_store, ACCEPTED, fix.subject)
        if was_silent:
            rule_list.switch_off(workspace, fix.subject)

    return Done(done.corrected, undo)


def reject_fix(workspace: Workspace, group: Group, scope: Scope, fix: KnownFix) -> Done:
    """Switch its rule off. With no rule, clear that correction wherever the group has it."""
    if rule := fix.rule:
        if rule.state == OFF:
            raise UsageError("that rule is rejected already")
        rule_list.switch_off(workspace, rule.id)
        return Done(0, partial(rule_list.switch_on, workspace, rule.id))
    members = {fix.example, *examples(workspace, group, scope, MOST_CORRECTED)}
    alike = carried_over(fix.example, fix.example.correction, list(members))
    return _correct(workspace, [(it, "") for it, text in alike if it.correction == text])


def reject_remedy(workspace: Workspace, remedy: GroupRemedy) -> Undo:
    remedy_id = id_of_remedy(remedy.kind, remedy.text)
    rule_list.switch_off(workspace, remedy_id)
    return partial(rule_list.switch_on, workspace, remedy_id)


def is_accepted(workspace: Workspace, fix: KnownFix) -> bool:
    """Whether a person vouches for it, by accepting it or, if it does no harm, by writing it."""
    if Rulebook(workspace).is_foreign(fix.subject, fix.example.id):
        return False
    is_written = fix.example.correction_type == USER_CORRECTED
    return (is_written and not fix.harm) or Rulebook(workspace).is_accepted(fix.subject)


def _correct(
    workspace: Workspace, wanted: list[tuple[Learning, str]], seen: Learning | None = None
) -> Done:
    changes: list[FileChange] = []
    try:
        for learning, text in wanted:
            changes.append(library.correct(workspace, learning.path, text, seen=learning == seen))
    except BaseException:
        library.undo(workspace, changes)
        raise
    return Done(len(changes), partial(library.undo, workspace, changes))
