"""`rules`: what has been learned from corrections."""

from argparse import Namespace
from collections.abc import Iterator

from ...core.errors import NotFoundError, UsageError
from ...core.learnings.workspace import Workspace
from ...core.suggest import rule_list, starter_list
from ...core.suggest.rule_list import HELD_BACK, OFF, ON, WORN_OUT, ListedRule
from ...core.text import counted
from ...core.worker import after_change
from .commands import arg, command, flag, positive_number
from .opening import read_learnings
from .report import Line, Report

_ALL_OFF = "None of these is used: `suggestions.starter` is false in your settings."
_NONE_YET = "No rules yet. Fix a failed command in a hooked shell, or use `learn-tui correct`."


@command(
    "rules",
    flag("--project", help="only rules that were taught in this project"),
    flag("--starter", help="list the starter examples instead"),
    arg("--off", metavar="ID", help="stop a rule from giving advice, or decline a proposal"),
    arg("--on", metavar="ID", help="switch a rule back on"),
    arg("--accept", metavar="ID", help="let a shared or harmful fix reach your agents"),
    arg("--write", metavar="FILE", complete="file", help="keep the digest in FILE; - prints it"),
    flag("--all", help="with --write: draw on every project, not only this one"),
    flag("--force", help="with --write: empty the block if there is nothing to say"),
    arg("--lines", type=positive_number, default=20, metavar="N", help="with --write: at most; 20"),
)
def rules(options: Namespace) -> Report:
    """List the rules learned from corrections, or switch one off or on.

    `--write AGENTS.md` keeps one marked block in that file up to date with what keeps failing
    here, for your coding agent to read. The rest of the file is left as it is.
    """
    workspace = Workspace()
    if options.all and options.project:
        raise UsageError("give either --all or --project")
    if options.write is not None:
        from .digest import write_digest

        return write_digest(workspace, options)
    if [options.off, options.on, options.accept].count(None) < 2:
        raise UsageError("give either --off or --on or --accept")
    if options.accept is not None:
        return _accept(workspace, options.accept)
    if options.off is not None or options.on is not None:
        return _switch(workspace, options.off or options.on or "", on=options.on is not None)
    if options.starter:
        return _starters(workspace, project_only=options.project)
    found = read_learnings(
        workspace, lambda: rule_list.list_rules(workspace, project_only=options.project)
    )
    lines = (line for rule in found for line in _lines(rule)) if found else [_NONE_YET]
    return Report({"rules": [rule.as_json() for rule in found]}, lines)


def _switch(workspace: Workspace, prefix: str, *, on: bool) -> Report:
    if starter_list.is_starter_id(prefix):
        return _switch_starter(workspace, prefix, on=on)
    try:
        rule_id = read_learnings(workspace, lambda: rule_list.get_rule(workspace, prefix)).id
    except NotFoundError:
        if on:
            raise
        from .trust import decline_item

        return decline_item(workspace, prefix)
    (rule_list.switch_on if on else rule_list.switch_off)(workspace, rule_id)
    rule = rule_list.get_rule(workspace, rule_id)
    lines = [f"Switched {'on' if on else 'off'}:", *_lines(rule)]
    return Report(rule.as_json(), lines, after_change(workspace).problems)


def _accept(workspace: Workspace, prefix: str) -> Report:
    try:
        rule_id = read_learnings(workspace, lambda: rule_list.get_rule(workspace, prefix)).id
    except NotFoundError:
        from .trust import accept_item

        return accept_item(workspace, prefix)
    rule_list.accept(workspace, rule_id)
    rule = rule_list.get_rule(workspace, rule_id)
    return Report(rule.as_json(), ["Accepted:", *_lines(rule)], after_change(workspace).problems)


def _starters(workspace: Workspace, *, project_only: bool) -> Report:
    if project_only:
        raise UsageError("give either --starter or --project")
    found = read_learnings(workspace, lambda: starter_list.list_starters(workspace))
    enabled = workspace.settings.suggestions.starter
    lines = [*map(_starter_line, found), *([] if enabled else [_ALL_OFF])]
    return Report({"starter": [each.as_json() for each in found], "enabled": enabled}, lines)


def _switch_starter(workspace: Workspace, name: str, *, on: bool) -> Report:
    rule_id = read_learnings(workspace, lambda: starter_list.get_starter(workspace, name)).id
    (rule_list.switch_on if on else rule_list.switch_off)(workspace, rule_id)
    example = starter_list.get_starter(workspace, rule_id)
    return Report(example.as_json(), [f"Switched {'on' if on else 'off'}:", _starter_line(example)])


def _starter_line(example: starter_list.ListedStarter) -> Line:
    marks = {example.state: example.state != ON, "destructive": example.destructive}
    flags = [(f"  [{name}]", "yellow") for name, holds in marks.items() if holds]
    return [(example.id, "cyan"), "  ", f"{example.command} → {example.correction}", *flags]


def _lines(rule: ListedRule) -> Iterator[Line]:
    marks = {
        "off": rule.state == OFF,
        "worn out": rule.state == WORN_OUT,
        "destructive": rule.destructive,
        rule.harm: bool(rule.harm),
        "from the project's store; awaits you": rule.awaits,
        "held back": rule.state == HELD_BACK,
        "not for agents": bool(rule.harm) and rule.state != HELD_BACK and not rule.accepted,
    }
    flags = [(f"  [{name}]", "yellow") for name, holds in marks.items() if holds]
    yield [(rule.id[:8], "cyan"), "  ", (rule.text, "bold"), *flags]
    facts = [f"when: {rule.error}" if rule.error else "taught with no error text"]
    facts.append(counted(rule.examples, "example"))
    if rule.failures:
        facts.append(f"advice failed {rule.failures}×")
    yield (" " * 10 + " · ".join([*facts, f"learning {rule.learning_id[:8]}"]), "dim")
