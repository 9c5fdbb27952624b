"""`prune`."""

from argparse import Namespace
from collections.abc import Iterator

from ....core import paths
from ....core.clock import ago, iso, parse_duration
from ....core.erasure import deleting
from ....core.errors import LearnError, UsageError
from ....core.learnings import prune as pruning
from ....core.learnings.learning import GLOBAL, PROJECT
from ....core.learnings.prune import Candidate, Preview
from ....core.learnings.workspace import Workspace
from ....core.text import counted, one_line
from ....core.worker import after_change
from ..commands import arg, command, flag
from ..opening import read_learnings
from ..report import Line, Report, progress_bar
from .learning_lines import skipped


@command(
    "prune",
    arg("--older-than", required=True, metavar="AGE", help="90d, 12w, 6m or 1y; at least 1d"),
    flag("--yes", "--confirm", help="really delete"),
    flag("--dry-run", help="only list, as is the default"),
    flag("--global", dest="global_only", help="your own store, even in a project"),
    flag(
        "--include-corrected",
        help="also delete what has a correction that cannot be worked out again",
    ),
)
def prune(arguments: Namespace) -> Report:
    """Age is when a learning was captured. Without --yes it only lists what would go."""
    age = parse_duration(arguments.older_than)
    if arguments.yes and arguments.dry_run:
        raise UsageError("--yes and --dry-run contradict each other")
    workspace = Workspace()
    source = PROJECT if workspace.root and not arguments.global_only else GLOBAL
    preview = read_learnings(
        workspace,
        lambda: pruning.preview(
            workspace, source, age, include_corrected=arguments.include_corrected
        ),
    )
    warnings, errors = workspace.problems + skipped(preview.unreadable), []
    if arguments.yes:
        with progress_bar("Deleting") as progress:
            outcome, left = deleting.prune(workspace, preview.going, progress)
        warnings += [f"kept {c.id[:8]}: it changed meanwhile" for c in outcome.changed]
        warnings += [*after_change(workspace).problems, *left]
        errors = [LearnError(failure) for failure in outcome.failures]
        preview = preview._replace(going=outcome.deleted)
    data = {
        "store": source.lower(),
        "folders": preview.folders,
        "scanned": preview.scanned,
        "matched": len(preview.going) + len(errors),
        "deleted": len(preview.going) if arguments.yes else 0,
        "skipped_corrected": len(preview.kept),
        "dry_run": not arguments.yes,
        "learnings": [_as_json(candidate) for candidate in preview.going],
        "unreadable": [file._asdict() for file in preview.unreadable],
    }
    return Report(data, _lines(preview, source, arguments), warnings, errors)


def _as_json(candidate: Candidate) -> dict[str, str]:
    learning_id, path, start, captured_at, *_ = candidate
    return {"id": learning_id, "path": path, "command": start, "captured_at": iso(captured_at)}


def _lines(preview: Preview, source: str, arguments: Namespace) -> Iterator[Line]:
    where = " and ".join(map(paths.with_tilde, preview.folders))
    yield [(f"{source} store ", "bold"), where]
    for old in preview.going:
        yield [
            (f"  {old.id[:8]} ", "cyan"),
            (f"{ago(old.captured_at):>10}  ", "dim"),
            one_line(old.command),
        ]
    verb = "Deleted" if arguments.yes else "Dry run: would delete"
    share = f"{len(preview.going):,} of {counted(preview.scanned, 'file')}"
    yield f"{verb} {share}, older than {arguments.older_than}."
    if preview.kept:
        yield f"Kept {len(preview.kept):,} for a correction; --include-corrected takes those too."
    if preview.going and not arguments.yes:
        yield "Add --yes to delete."
