"""`trust`: letting what came with a project reach the user's agents."""

from argparse import Namespace

from ...core import paths
from ...core.errors import UsageError
from ...core.learnings.workspace import Workspace
from ...core.mistakes import awaiting
from ...core.mistakes.awaiting import SYNONYMS, Awaiting
from ...core.text import counted, one_line
from ...core.worker import after_change
from .commands import command, flag
from .opening import read_learnings
from .report import Line, Report

_HOW = "`learn-tui rules --accept ID` accepts one, and `learn-tui trust` all that a project shares."


@command(
    "trust",
    flag("--undo", help="stop trusting it; what you accepted one by one stays accepted"),
    flag("--list", help="only list what awaits you"),
)
def trust(options: Namespace) -> Report:
    """Fixes, preferences and synonyms that came with a clone reach no agent until you accept them.

    This accepts all that this project has, and all that a later pull brings.
    """
    if options.undo and options.list:
        raise UsageError("give either --undo or --list")
    workspace = Workspace()
    before = read_learnings(workspace, lambda: awaiting.awaiting(workspace))
    if options.list:
        data = {"awaiting": [it.as_json() for it in before]}
        return Report(data, [*map(line_of, before), _HOW] if before else ["Nothing awaits you."])
    folders = awaiting.set_trust(workspace, trusted=not options.undo)
    problems = after_change(workspace).problems
    left, where = awaiting.awaiting(workspace), " and ".join(map(paths.with_tilde, folders))
    lines: list[Line] = [f"No longer trusted: {where}."]
    if not options.undo:
        lines = [
            f"Trusted: {where}. Its shared fixes reach your agents, as will those pulled later."
        ]
        lines += (line_of(it) for it in before if it not in left)
        lines.append("`learn-tui trust --undo` takes that back.")
    if left:
        lines.append(f"Awaiting you: {counted(len(left), 'item')}; `learn-tui trust --list`.")
    data = {"trusted": not options.undo, "folders": folders}
    return Report(data | {"awaiting": [it.as_json() for it in left]}, lines, problems)


def accept_item(workspace: Workspace, name: str) -> Report:
    item = read_learnings(workspace, lambda: awaiting.named(workspace, name))
    awaiting.accept(workspace, item)
    return Report(item.as_json(), ["Accepted:", line_of(item)], after_change(workspace).problems)


def decline_item(workspace: Workspace, name: str) -> Report:
    item = read_learnings(workspace, lambda: awaiting.named(workspace, name))
    awaiting.decline(item)
    return Report(item.as_json(), ["Declined:", line_of(item)])


def line_of(item: Awaiting) -> Line:
    name = one_line(item.id if item.kind == SYNONYMS else item.id[:8])
    marks = [(f"  [{mark}]", "yellow") for mark in item.marks]
    return [(name, "cyan"), (f"  {item.kind}  ", "dim"), item.text, *marks]
