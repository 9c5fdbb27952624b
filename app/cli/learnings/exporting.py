"""`compile` and `export-kg`."""

import json
import os
from argparse import Namespace

from ....core.files import write_atomic
from ....core.learnings.learning import TOOL_PREFERENCE
from ....core.learnings.preferences import compiled, export_concepts, preferences
from ....core.learnings.workspace import Workspace
from ....core.text import counted
from ..commands import arg, command
from ..opening import read_learnings
from ..report import Report

_COMPILED = "compiled-corrections.json"


@command(
    "compile",
    arg("--output", default=_COMPILED, metavar="FILE", complete="file", help=f"else {_COMPILED}"),
    arg("--merge-with", metavar="FILE", complete="file", help="a thesaurus to lay them over"),
)
def compile_(arguments: Namespace) -> Report:
    workspace = Workspace()
    chosen = read_learnings(workspace, lambda: preferences(workspace))
    thesaurus = compiled(chosen, arguments.merge_with)
    text = json.dumps(thesaurus, indent=2, ensure_ascii=False) + "\n"
    # A link is followed to its file, and so stays a link.
    is_file = os.path.isfile(arguments.output)
    target = os.path.realpath(arguments.output) if is_file else arguments.output
    write_atomic(target, text, private=False)
    data = {
        "output": arguments.output,
        "preferences": len(chosen),
        "entries": len(thesaurus["data"]),
    }
    entries = counted(data["entries"], "entry", "entries")
    line = f"Wrote {entries} to {arguments.output}, {len(chosen):,} from your tool preferences."
    return Report(data, [line], workspace.problems)


@command(
    "export-kg",
    arg("--output", required=True, metavar="DIR", complete="file", help="the folder to write to"),
    arg(
        "--correction-type",
        choices=(TOOL_PREFERENCE, "all"),
        default=TOOL_PREFERENCE,
        help="which preferences to take",
    ),
)
def export_kg(arguments: Namespace) -> Report:
    """A concept file that is there already keeps its text, and gains the synonyms that it lacks."""
    workspace = Workspace()
    category = "" if arguments.correction_type == "all" else arguments.correction_type
    chosen = read_learnings(workspace, lambda: preferences(workspace, category))
    os.makedirs(arguments.output, exist_ok=True)
    files, skipped = export_concepts(chosen, arguments.output)
    line = f"Wrote {counted(len(files), 'concept file')} to {arguments.output}."
    return Report({"files": files, "skipped": skipped}, [line], workspace.problems + skipped)
