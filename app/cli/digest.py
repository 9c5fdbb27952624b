"""`rules --write`: the digest, kept in a file that a coding agent reads."""

from argparse import Namespace

from ...core.errors import UsageError
from ...core.learnings.workspace import Workspace
from ...core.marked_block import MARKER_LINES, BlockFilledError, write_block
from ...core.mistakes.digest import FEWEST_LINES, build_digest
from ...core.text import counted
from .opening import read_learnings
from .report import Line, Report, progress_bar

_NOTHING_YET = "No failure has come back yet."


def write_digest(workspace: Workspace, options: Namespace) -> Report:
    if options.off is not None or options.on is not None:
        raise UsageError("give either --write, --off or --on")
    if not options.write:
        raise UsageError("--write needs a file's name, such as AGENTS.md")
    if options.lines < FEWEST_LINES + MARKER_LINES:
        raise UsageError(f"--lines must be at least {FEWEST_LINES + MARKER_LINES}")
    workspace.require_redaction()

    def build() -> str:
        with progress_bar("Finding causes") as progress:
            return build_digest(
                workspace,
                this_project=not options.all,
                most_lines=options.lines - MARKER_LINES,
                progress=progress,
            )

    digest = read_learnings(workspace, build)
    elsewhere = "" if options.all else " `--all` draws on every project."
    asides = [] if digest else [_NOTHING_YET + elsewhere]
    if options.write == "-":
        return Report({"digest": digest}, digest.splitlines(), workspace.problems, asides=asides)
    try:
        replace = bool(digest) or options.force
        changed = write_block(options.write, digest or _NOTHING_YET, replace=replace)
    except BlockFilledError as error:
        kept = f"{error}, since there is nothing to put in its block; `--force` empties that"
        data = {"digest": digest, "path": options.write, "changed": False}
        return Report(data, [], [*workspace.problems, kept], asides=asides)
    data = {"digest": digest, "path": options.write, "changed": changed}
    size = counted(len((digest or _NOTHING_YET).split("\n")) + MARKER_LINES, "line")
    outcome = f"Wrote a block of {size} in {options.write}."
    lines: list[Line] = [outcome if changed else f"{options.write} is up to date."]
    lines += ((line, "dim") for line in digest.splitlines() if changed)
    return Report(data, lines, workspace.problems, asides=asides)
