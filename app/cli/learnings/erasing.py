"""`erase`."""

import getpass
import sys
from argparse import Namespace
from collections.abc import Iterator

from ....core import paths
from ....core.erasure.erase import erase_commands, erase_text
from ....core.errors import LearnError, UsageError
from ....core.learnings.workspace import Workspace
from ....core.text import counted
from ..commands import command, flag
from ..opening import read_learnings
from ..report import Line, Report, progress_bar

_INPUT_LIMIT = 2**16


@command(
    "erase",
    flag("--all", help="also the copies of commands that are still stored as learnings"),
    flag("--text", help="instead, mask a text in everything stored; it is asked for, or piped in"),
    flag("--yes", help="rewrite the files; without it they are only named"),
)
def erase(arguments: Namespace) -> Report:
    """Erase the commands of deleted learnings from the graph's ledgers and the logs of reviews.

    This rewrites files that are otherwise only appended to, and cannot be undone.
    """
    if arguments.all and arguments.text:
        raise UsageError("give either --all or --text")
    texts = _named_texts() if arguments.text else []
    workspace = Workspace()
    read_learnings(workspace, lambda: None)
    if arguments.text:
        with progress_bar("Searching") as progress:
            files, failures = erase_text(workspace, texts, write=arguments.yes, progress=progress)
    else:
        files, failures = erase_commands(workspace, stored_too=arguments.all, write=arguments.yes)
    data = {"files": files, "dry_run": not arguments.yes}
    lines = _lines(files, arguments, is_whole=not failures)
    return Report(data, lines, workspace.problems, list(map(LearnError, failures)))


def _named_texts() -> list[str]:
    """Never an argument, which the shell's history would keep."""
    if sys.stdin.isatty():
        try:
            given = getpass.getpass("Text to erase (it is not shown): ")
        except EOFError:
            given = ""
    elif len(raw := sys.stdin.buffer.read(_INPUT_LIMIT + 1)) > _INPUT_LIMIT:
        raise UsageError(f"the text is longer than the limit of {_INPUT_LIMIT // 1024} KB")
    else:
        given = raw.decode("utf-8-sig", errors="replace")
    return [line.strip() for line in given.splitlines() if line.strip()]


def _lines(files: list[str], arguments: Namespace, *, is_whole: bool) -> Iterator[Line]:
    yield from (f"  {paths.with_tilde(path)}" for path in files)
    if not files and is_whole:
        copied = "a command" if arguments.all else "a deleted command"
        yield "No stored file holds it." if arguments.text else f"No ledger holds {copied}."
    elif not arguments.yes:
        yield f"Dry run: would rewrite {counted(len(files), 'file')}. Add --yes to erase for good."
    elif is_whole:
        yield f"Erased from {counted(len(files), 'file')}."
        yield ("Backups, git's history and other machines keep theirs: revoke a secret.", "dim")
