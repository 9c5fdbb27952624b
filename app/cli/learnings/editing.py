"""`correct`, `share` and `delete`."""

from argparse import Namespace

from ....core import paths
from ....core.errors import UsageError
from ....core.learnings import catalog, library
from ....core.learnings.learning import Learning
from ....core.learnings.workspace import Workspace
from ....core.text import one_line
from ....core.worker import after_change
from ..commands import arg, command, flag
from ..entered import entered_lines
from ..opening import read_learnings
from ..report import Line, Report
from .browsing import ID
from .learning_lines import correction_spans


def _chosen(arguments: Namespace) -> tuple[Workspace, Learning]:
    workspace = Workspace()
    return workspace, read_learnings(workspace, lambda: catalog.get(workspace, arguments.id))


@command(
    "correct",
    ID,
    arg("--correction", metavar="TEXT", help="what to run instead"),
    flag("--clear", help="remove the correction"),
)
def correct(arguments: Namespace) -> Report:
    if arguments.clear == bool((arguments.correction or "").strip()):
        raise UsageError("give either --correction TEXT or --clear")
    workspace, learning = _chosen(arguments)
    learning = library.correct(workspace, learning.path, arguments.correction or "").learning
    outcome = correction_spans(learning) if learning.correction else ["has no correction now"]
    line: Line = [(f"{learning.short_id} ", "cyan"), *outcome]
    entered = after_change(workspace, learning)
    lines = [line, *entered_lines(entered)]
    return Report(learning.as_json(), lines, [*workspace.problems, *entered.problems])


@command("share", ID)
def share(arguments: Namespace) -> Report:
    """Commit its file, and your team has it too."""
    workspace, learning = _chosen(arguments)
    shared = library.share(workspace, learning.path)[-1].learning
    verb = "is in the project's store already:" if shared.path == learning.path else "moved to"
    line: Line = [(f"{shared.short_id} ", "cyan"), f"{verb} {paths.with_tilde(shared.path)}"]
    problems = after_change(workspace, shared).problems
    return Report(shared.as_json(), [line], [*workspace.problems, *problems])


@command("delete", ID)
def delete(arguments: Namespace) -> Report:
    """Its text also leaves the index and every working file. A warning says where any is left."""
    from ....core.erasure import deleting

    workspace, learning = _chosen(arguments)
    left = deleting.delete(workspace, [learning.path])
    line: Line = ["Deleted ", (f"{learning.short_id} ", "cyan"), one_line(learning.command)]
    problems = after_change(workspace, learning).problems
    return Report(learning.as_json(), [line], [*workspace.problems, *problems, *left], crop=True)
