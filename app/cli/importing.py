"""`import`: turn the history on disk into learnings."""

import time
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from ...core.agents.protocol import all_agents
from ...core.clock import parse_duration
from ...core.learnings.workspace import Workspace
from ...core.mistakes.came_back import CameBack, came_back
from ...core.paths import with_tilde
from ...core.review.from_mistakes import Entered
from ...core.sources.discovery import usual_places
from ...core.sources.importer import Summary, import_history
from ...core.text import counted
from ...core.worker import after_change
from .commands import arg, command, flag
from .entered import entered_lines
from .opening import read_learnings
from .report import Line, Report, progress_bar, prose

_FORMAT_NAMES = {name: agent.title for name, agent in all_agents().items()} | {"runs": "Runs"}
_COUNTS = ("runs", "failures", "added", "fixes", "no_exit_code", "no_result", "skipped_lines")
_WARNINGS_SHOWN = 5


@command(
    "import",
    arg("paths", nargs="*", metavar="PATH", complete="file", help="files or folders to read"),
    arg("--since", metavar="AGE", help="only commands newer than this, such as 30d"),
    flag("--dry-run", help="count what would be stored, and store nothing"),
    flag("--again", help="read from the start what an earlier import has read"),
)
def import_(options: Namespace) -> Report:
    """With no PATH, it reads the history of Claude Code, Codex, Gemini CLI, opencode, pi and
    atuin from their usual places. A PATH may also hold Runs as JSON Lines.

    The sources are only read, what is stored is private, and nothing is stored twice.
    """
    since = 0.0 if options.since is None else time.time() - parse_duration(options.since)
    workspace = Workspace()
    # What the hooks have seen is stored first, so that it is not taken for new.
    read_learnings(workspace, lambda: None)
    with progress_bar("Importing") as progress:
        summary = import_history(
            workspace,
            options.paths,
            since=max(since, 0.0),
            dry_run=options.dry_run,
            again=options.again,
            progress=progress,
        )
    warnings = [f"{it.path}: {it.reason}" for it in summary.unreadable if not it.error]
    warnings = (warnings + summary.problems)[:_WARNINGS_SHOWN]
    errors = [it.error for it in summary.unreadable if it.error]
    changed = (summary.added or summary.fixes) and not options.dry_run
    found = read_learnings(workspace, lambda: came_back(workspace)) if changed else CameBack()
    data = counts_of(summary) | {"dry_run": options.dry_run} | found.as_json()
    entered = Entered() if options.dry_run else after_change(workspace, everywhere=bool(changed))
    lines = [*_lines(summary, options), *came_back_lines(found), *entered_lines(entered)]
    return Report(data, lines, [*workspace.problems, *warnings, *entered.problems], errors)


def counts_of(summary: Summary) -> dict[str, Any]:
    data = {name: getattr(summary, name) for name in (*_COUNTS, "files", "unchanged_files")}
    data["unreadable"] = [{"path": it.path, "reason": it.reason} for it in summary.unreadable]
    return data


def came_back_lines(found: CameBack) -> Iterator[Line]:
    if found.sentences:
        yield from ("", ("What came back most", "bold"))
        yield from (prose(text, indent="    ", lead="  • ") for text in found.sentences)
        yield prose("`learn-tui mistakes` lists them all.", "dim", indent="  ")


def _lines(summary: Summary, options: Namespace) -> Iterator[Line]:
    if not summary.files:
        yield from _nothing_read(summary, options)
        return
    kinds = ", ".join(f"{n:,} {_FORMAT_NAMES.get(name, name)}" for name, n in summary.files.items())
    yield (
        f"Read {counted(sum(summary.files.values()), 'file')} ({kinds}): "
        f"{counted(summary.runs, 'command')}, {summary.failures:,} failed."
    )
    add, learn = ("Would add", "learn") if options.dry_run else ("Added", "learned")
    added, fixes = counted(summary.added, "learning"), counted(summary.fixes, "fix", "fixes")
    yield (f"{add} {added} and {learn} {fixes}.", "bold")
    if summary.failures > summary.added:
        yield ("The other failures were stored before, ignored, or no real failure.", "dim")
    if summary.skipped_lines:
        yield (f"Skipped {counted(summary.skipped_lines, 'damaged line')}.", "dim")
    if summary.unreadable:
        yield (f"Could not read {counted(len(summary.unreadable), 'file')}.", "dim")


def _nothing_read(summary: Summary, options: Namespace) -> Iterator[Line]:
    if summary.unchanged_files:
        yield f"Nothing new in {counted(summary.unchanged_files, 'file')}."
    elif not summary.unreadable:
        yield "No history found in:"
        yield from (f"  {with_tilde(place)}" for place in options.paths or usual_places())
        if not options.paths:
            yield "If yours is elsewhere, name it: learn-tui import PATH"
