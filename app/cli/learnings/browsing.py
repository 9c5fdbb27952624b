"""`list`, `query` and `show`."""

from argparse import Namespace

from ....core.errors import UsageError
from ....core.learnings import catalog
from ....core.learnings.catalog import Filter
from ....core.learnings.learning import GLOBAL
from ....core.learnings.workspace import Workspace
from ..commands import arg, command, flag, positive_number
from ..opening import read_learnings
from ..report import Report
from .learning_lines import details, listing, skipped

ID = arg("id", metavar="ID", help="a learning's id, or any unambiguous start of it")
_GLOBAL = flag("--global", dest="global_only", help="only your own, private store")
_PROJECT = flag("--project", help="only what happened in this project")


@command(
    "list",
    arg("--recent", type=positive_number, metavar="N", help="only the newest N"),
    _GLOBAL,
    _PROJECT,
)
def list_learnings(arguments: Namespace) -> Report:
    empty = "No learnings yet. `learn-tui import` or `learn-tui capture` adds some."
    return _report(arguments, Filter(), arguments.recent, empty)


@command(
    "query",
    arg("pattern", metavar="PATTERN", nargs="+", help="put -- before one that begins with a dash"),
    flag("--exact", help="find the pattern as one phrase, without its synonyms"),
    flag("--semantic", help="find synonyms too, as is done anyway; Terraphim's scripts pass it"),
    arg("--limit", type=positive_number, metavar="N", help="only the best N"),
    _GLOBAL,
    _PROJECT,
)
def query(arguments: Namespace) -> Report:
    """Every word must be found, in any letter case, as itself or as a synonym from the thesaurus.
    The best match comes first.
    """
    pattern = " ".join(arguments.pattern)
    if not pattern.strip():
        raise UsageError("the pattern is empty")
    wanted = Filter(pattern, arguments.exact, order="relevance")
    return _report(arguments, wanted, arguments.limit, "Nothing matches.")


def _report(arguments: Namespace, wanted: Filter, limit: int | None, empty: str) -> Report:
    workspace, source = Workspace(), GLOBAL if arguments.global_only else ""
    wanted = wanted._replace(source=source, this_project=arguments.project)
    found, unreadable = read_learnings(
        workspace,
        lambda: (
            catalog.learnings(workspace, wanted, limit or -1),
            catalog.unreadable(workspace, source),
        ),
    )
    if arguments.json:
        learnings = [learning.as_json() for learning in found]
        data = {"learnings": learnings, "unreadable": [file._asdict() for file in unreadable]}
        return Report(data, warnings=workspace.problems)
    lines = listing(found) if found else [empty]
    return Report(None, lines, workspace.problems + skipped(unreadable), crop=True)


@command("show", ID)
def show(arguments: Namespace) -> Report:
    workspace = Workspace()
    learning = read_learnings(workspace, lambda: catalog.get(workspace, arguments.id))
    return Report(learning.as_json(), details(learning), workspace.problems)
