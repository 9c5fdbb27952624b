"""`review`: ask what is due, or list it."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...core.clock import iso
from ...core.knowledge.ledger import Ledger
from ...core.learnings.workspace import Workspace
from ...core.review.from_mistakes import enter_mistakes
from ...core.review.review import Agenda, Deck, agenda
from ...core.text import counted, one_line
from .commands import arg, command, flag
from .opening import read_learnings
from .report import Line, Report


@command(
    "review",
    flag("--list", help="only list what is due, as a pipe or --json does"),
    arg("--export", metavar="FILE", complete="file", help="write every question as an Anki deck"),
)
def run_review(args: Namespace) -> Report:
    """It asks the quizzes of past lessons, and what fixes your repeated mistakes. No model is
    needed. A quiz is recalled before its options are shown, and a fix is typed.
    """
    workspace = Workspace()
    problems = read_learnings(workspace, lambda: enter_mistakes(workspace)).problems
    if args.export is not None:
        return _export(Deck(workspace, Ledger()), Path(args.export), problems)
    found = agenda(workspace, Ledger())
    is_interactive = sys.stdin.isatty() and sys.stdout.isatty() and not (args.json or args.list)
    if found.cards and is_interactive:
        from ..tui.app import run_app

        return Report(None, exit_code=run_app("knowledge", lambda tab: tab.shell.action_review()))
    data = {
        "due": len(found.cards),
        "cards": [card.as_json() for card in found.cards],
        "waiting": found.waiting,
        "next_due": found.next_due and iso(found.next_due / 1000),
    }
    return Report(data, _lines(found), [*workspace.problems, *problems, *found.problems[:20]])


def _export(deck: Deck, path: Path, problems: Sequence[str]) -> Report:
    from ...core.review.anki import export_deck

    notes = export_deck(deck, path)
    said = f"Wrote {counted(notes, 'question')} to {path}. In Anki, choose File › Import."
    if not notes:
        said = "Nothing to export yet. Questions come from your lessons and repeated mistakes."
    data = {"notes": notes, "file": str(path) if notes else None}
    return Report(data, [said], [*problems, *deck.problems[:20]])


def _lines(found: Agenda) -> Iterator[Line]:
    yield (found.outlook, "bold" if found.cards else "")
    for card in found.cards:
        yield [f"  {card.title}", (f"  {one_line(card.topic)}", "dim")]
