"""The commands that need a model: `teach` and `expand`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ...core.errors import UsageError
from ...core.ingest.pipeline import Pipeline
from ...core.knowledge.export import node_json
from ...core.knowledge.graph import load_graph
from ...core.knowledge.ledger import Ledger
from ...core.knowledge.lookup import find_node, short_id
from ...core.learnings.workspace import Workspace
from ...core.teaching.expand import expand
from ...core.teaching.live import LessonRequest, notes_background
from ...core.text import one_line
from .commands import arg, command, flag
from .model_use import with_model_use
from .report import Line, Report


@command(
    "teach",
    arg("topic", nargs="*", metavar="TOPIC", help="what you want to understand"),
    arg(
        "--from",
        dest="notes",
        metavar="PATH",
        complete="file",
        help="your own notes on it: a file, or a folder of Markdown, up to 256 KiB in all",
    ),
)
def run_teach(args: Namespace) -> Report:
    """Take a lesson in the app. The first one asks which model to use.

    Leaving a lesson adds it to your graph. The Lessons tab resumes it.
    """
    topic, background = " ".join(args.topic).strip(), ""
    skipped: list[str] = []
    if args.notes is not None:
        background = notes_background(args.notes, skipped)
        topic = topic or f"My notes in {Path(args.notes).resolve().name}"
    if args.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("a lesson is a conversation, so it needs a terminal and has no --json")
    Workspace().require_redaction()
    from ..tui.app import run_app
    from ..tui.lessons.tab import LessonsTab
    from ..tui.lessons.teaching import teach
    from ..tui.workers import tell

    request = LessonRequest(topic, background) if topic else None

    def begin(tab: LessonsTab) -> None:
        if skipped:
            more = [f"and {len(skipped) - 3:,} more"] if len(skipped) > 3 else []
            tell(tab, "\n".join([*skipped[:3], *more]), error=True)
        teach(tab, request, tab.reload)

    return Report(None, warnings=skipped, exit_code=run_app("lessons", begin))


@command(
    "expand",
    arg("node", nargs="+", metavar="NODE", help="an id, a statement, or words that only it has"),
    flag("--beneath", help="ask for what it rests on, not for what comes next"),
)
def run_expand(args: Namespace) -> Report:
    """Ask the model for the propositions one step from a node.

    They enter the graph as candidates: never as evidence, and ranked lower the further they lie
    from anything that a lesson has touched.
    """
    workspace, ledger = Workspace(), Ledger()
    workspace.require_redaction()
    anchor = find_node(load_graph(ledger), " ".join(args.node))
    pipeline = Pipeline(workspace.settings.model, workspace.redactor)
    direction = "beneath" if args.beneath else "next"
    grown = expand(ledger, anchor.id, direction, pipeline)
    data = {
        "node": node_json(anchor),
        "direction": direction,
        "added": list(map(node_json, grown.added)),
        "linked": list(map(node_json, grown.linked)),
        "batch": grown.batch,
    }

    def lines() -> Iterator[Line]:
        yield [("Beneath " if args.beneath else "After ", "bold"), one_line(anchor.statement)]
        for mark, concepts in (("+ ", grown.added), ("= ", grown.linked)):
            for concept in concepts:
                name = (f"  {short_id(concept.id)}", "dim")
                yield [(mark, "green"), one_line(concept.statement), name]
        if grown.batch:
            yield f"{grown.summary}. Undo it with `learn-tui retract {short_id(grown.batch)}`."
        else:
            yield f"{grown.summary}."

    return with_model_use(Report(data, lines()), pipeline)
