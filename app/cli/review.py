"""`review`: ask what is due, or list it."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from ...core.clock import iso
from ...core.knowledge.ledger import Ledger
from ...core.learnings.workspace import Workspace
from ...core.review.from_mistakes import enter_mistakes
from ...core.review.review import Agenda, agenda
from ...core.text import one_line
from .commands import command, flag
from .opening import read_learnings
from .report import Line, Report


@command("review", flag("--list", help="only list what is due, as a pipe or --json does"))
def run_review(args: Namespace) -> Report:
    """It asks the quizzes of past lessons, and what fixes your own failed commands. No model is
    needed. Recall the answer first; the options come after.
    """
    workspace = Workspace()
    problems = read_learnings(workspace, lambda: enter_mistakes(workspace)).problems
    found = agenda(workspace, Ledger())
    is_interactive = sys.stdin.isatty() and sys.stdout.isatty() and not (args.json or args.list)
    if found.cards and is_interactive:
        from ..tui.app import run_app

        return Report(None, exit_code=run_app("knowledge", lambda tab: tab.shell.action_review()))
    data = {
        "due": len(found.cards),
        "cards": [card.as_json() for card in found.cards],
        "next_due": found.next_due and iso(found.next_due / 1000),
    }
    return Report(data, _lines(found), [*workspace.problems, *problems, *found.problems[:20]])


def _lines(found: Agenda) -> Iterator[Line]:
    yield (found.outlook, "bold" if found.cards else "")
    for card in found.cards:
        yield [f"  {card.title}", (f"  {one_line(card.topic)}", "dim")]
