"""The commands that build, read and amend the knowledge graph."""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core.clock import ago
from ...core.errors import LearnError, UsageError
from ...core.ingest.ingest import Ingested, find_files, ingest
from ...core.ingest.pipeline import Pipeline
from ...core.knowledge import amend, wording
from ...core.knowledge.export import (
    event_json,
    graph_json,
    graph_mermaid,
    node_json,
    what_next_json,
)
from ...core.knowledge.graph import Concept, Graph, load_graph
from ...core.knowledge.ledger import Ledger
from ...core.knowledge.lookup import find_node, short_id
from ...core.knowledge.picture import graph_html
from ...core.knowledge.schema import as_json
from ...core.knowledge.what_next import Row, WhatNext, frontier, what_next
from ...core.learnings.workspace import Workspace
from ...core.text import counted, one_line, printable
from .commands import arg, command, flag, positive_number
from .model_use import with_model_use
from .report import Line, Report, Span, progress_bar

_TONES = {"good": "green", "warn": "yellow", "bad": "red", "plain": ""}
_NODE_HELP = "an id, a statement, its name in a plan, or words that only it has"
_EMPTY = "The graph is empty. Take a lesson with `learn-tui teach`, or `learn-tui ingest PLAN.mmd`."


@command(
    "ingest",
    arg("paths", nargs="*", metavar="PATH", complete="file", help="files, or folders of them"),
    flag("--no-model", help="read plans and quizzes by rule, even if a model is set"),
)
def run_ingest(args: Namespace) -> Report:
    """Add lessons (pi's JSONL) or plans (.mmd, or Markdown with a mermaid block) to the graph.

    With no PATH, takes the lessons in your own sessions folder. Running it again adds only
    what is new.
    """
    workspace, ledger = Workspace(), Ledger()
    workspace.require_redaction()
    files = find_files(ledger, args.paths)
    setting = workspace.settings.model
    pipeline = None if args.no_model else Pipeline.if_chosen(setting, workspace.redactor)
    results: list[Ingested] = []
    with progress_bar("Ingesting") as advance:
        for result in ingest(
            ledger, files, workspace.redactor, pipeline.steps if pipeline else None
        ):
            results.append(result)
            advance(len(results), len(files))
    statuses = Counter(result.status for result in results)
    added = sum((result.added for result in results), Counter[str]())
    data = {
        **{status: statuses[status] for status in ("ingested", "unchanged", "skipped", "failed")},
        "added": {name: added[name] for name in ("nodes", "edges", "events", "mappings")},
        "files": [_ingested_json(result) for result in results],
    }
    problems = [problem for result in results for problem in result.problems]
    report = Report(
        data,
        _ingest_lines(results, len(files)),
        warnings=_first_few(problems) + _first_few(load_graph(ledger).problems),
        errors=[_failure(result) for result in results if result.status == "failed"],
    )
    return with_model_use(report, pipeline)


def _ingested_json(result: Ingested) -> dict[str, Any]:
    fields = ("status", "session", "topic", "reason", "batch", "added", "superseded", "problems")
    return {"path": str(result.path), **{name: getattr(result, name) for name in fields}}


def _failure(result: Ingested) -> LearnError:
    failure = LearnError(f"{result.path}: {result.reason}")
    if isinstance(result.error, LearnError):
        failure.code, failure.exit_code = result.error.code, result.error.exit_code
    return failure


def _ingest_lines(results: list[Ingested], found: int) -> Iterator[Line]:
    if not found:
        yield "No lessons (.jsonl) or plans (.mmd) found. Take a lesson with `learn-tui teach`."
        yield ("A plan in a Markdown note is read when you name the note itself.", "dim")
        return
    for result in results:
        if result.status == "ingested":
            name = one_line(wording.subject_of(result.topic) or result.path.name)
            yield [("+ ", "green"), name, (f"  {result.gains}", "dim")]
        elif result.status != "failed" and result.reason and (found <= 5 or result.topic):
            yield (f"- {result.path}: {result.reason}", "dim")
    statuses = Counter(result.status for result in results)
    parts = [f"{count:,} {status}" for status, count in statuses.items()]
    if found > len(results):
        parts.append(f"{found - len(results):,} not tried")
    advice = " See what to learn with `learn-tui next`." if statuses["ingested"] else ""
    yield f"{counted(found, 'file')}: {', '.join(parts)}.{advice}"


@command(
    "graph",
    arg(
        "--format",
        choices=("mermaid", "json", "html", "text", "obsidian"),
        default="mermaid",
        help="default: mermaid",
    ),
    arg("--output", metavar="DIR", complete="file", help="the folder for Obsidian's notes"),
)
def run_graph(args: Namespace) -> Report:
    """Print the whole graph. `text` lists each topic and node, with its state and id.

    `html` is a picture to explore offline: `learn-tui graph --format html > graph.html`.
    `obsidian` writes linked notes, and never changes a note that you wrote or edited.
    """
    if (args.format == "obsidian") != bool(args.output):
        raise UsageError("`--format obsidian` and `--output DIR` go together")
    graph = load_graph(Ledger())
    if args.output:
        return _write_vault(graph, Path(args.output))
    data, warnings = graph_json(graph), _first_few(graph.problems)
    if args.json or args.format == "text":
        return Report(data, _outline(graph), warnings)
    if args.format == "html":
        if sys.stdout.isatty():
            raise UsageError("this is a web page; save it with `> graph.html`, and open that")
        return Report(data, warnings=warnings, verbatim=graph_html(graph))
    if args.format == "json":
        return Report(data, warnings=warnings, verbatim=json.dumps(data, indent=2) + "\n")
    return Report(data, warnings=warnings, verbatim=graph_mermaid(graph))


def _write_vault(graph: Graph, folder: Path) -> Report:
    from ...core.knowledge.obsidian import write_notes

    if not graph.nodes:
        return Report({"notes": 0, "written": 0, "removed": 0}, [_EMPTY])
    done = write_notes(graph, folder)
    data = {"notes": done.notes, "written": done.written, "removed": done.removed}
    said = f"{counted(done.notes, 'note')} in {folder}: {done.written:,} written"
    said += f", {done.removed:,} removed." if done.removed else "."
    return Report(data, [said], _first_few(done.problems) + _first_few(graph.problems))


def _outline(graph: Graph) -> Iterator[Line]:
    if not graph.nodes:
        yield _EMPTY
    members = graph.by_topic()
    for topic in graph.coverage():
        held = f"  {topic.known:,} of {topic.total:,} known, {topic.understood:,} understood"
        yield [(one_line(topic.topic), "bold"), (held, "dim")]
        for concept in members[topic.topic]:
            yield ["  ", *_node(concept), (f"  {short_id(concept.id)}", "dim")]
    shown = {wording.badge(concept).glyph for concept in graph.nodes.values()}
    if shown:
        yield ""
    for (glyph, word, tone), meaning in wording.LEGEND.items():
        if glyph in shown:
            yield [(f"{glyph} ", _TONES[tone]), (f"{word}: {meaning}", "dim")]


@command(
    "next",
    arg("--goal", metavar="NODE", help=f"show only the route there; {_NODE_HELP}"),
    arg("--limit", type=positive_number, metavar="N", help="rows a list (default 10; JSON 100)"),
)
def run_next(args: Namespace) -> Report:
    """Say what to learn next, and why.

    Repairs are what you missed or hold shakily. Conversions are gaps beneath things that you
    know. Territory is new ground, the readiest first.
    """
    graph = load_graph(Ledger())
    goal = None if args.goal is None else find_node(graph, args.goal)
    limit = args.limit or (None if goal else 100 if args.json else 10)
    found = what_next(graph, goal, limit)
    data = what_next_json(found, goal)
    lines = _route_lines(found, goal) if goal else _next_lines(found, graph)
    return Report(data, lines, _first_few(graph.problems))


def _next_lines(found: WhatNext, graph: Graph) -> Iterator[Line]:
    names = [name for name in wording.LISTS if found.totals[name]]
    if not names:
        yield "You hold everything in the graph." if graph.nodes else _EMPTY
    for name in names:
        (title, meaning), rows = wording.LISTS[name], getattr(found, name)
        if name != names[0]:
            yield ""
        yield [(title, "bold"), (f"  {meaning}", "dim")]
        for row in rows:
            yield from _row(row, "  ")
        if more := found.totals[name] - len(rows):
            yield (f"  and {more:,} more; see them with --limit", "dim")
    yield from _fading_lines(found)
    if not found.totals["territory"] and (edge := frontier(graph)):
        yield from ("", "No new ground is left.", _how_to_expand(edge))


def _fading_lines(found: WhatNext) -> Iterator[Line]:
    if found.fading:
        title, meaning = wording.FADING_LIST
        yield ""
        yield [(title, "bold"), (f"  {meaning}; run `learn-tui review`", "dim")]
    for row in found.fading:
        yield from _row(row, "  ")


def _how_to_expand(concept: Concept) -> Line:
    command = f"`learn-tui expand {short_id(concept.id)}`"
    return (f"{command} asks the model what comes after “{one_line(concept.statement)}”.", "dim")


def _route_lines(found: WhatNext, goal: Concept) -> Iterator[Line]:
    steps = counted(len(found.route), "step") if found.route else "you hold all of it"
    yield [("Route to ", "bold"), (one_line(goal.statement), "bold"), (f"  {steps}", "dim")]
    for number, row in enumerate(found.route, 1):
        yield from _row(row, f"{number:>{len(str(len(found.route))) + 2}}. ")
    if shaky := [row for row in found.repairs if not row.node.missing]:
        yield from ("", ("Repairs on the way", "bold"))
        for row in shaky:
            yield from _row(row, "  ")
    yield from _fading_lines(found)
    if not found.route and goal.kind == "truth":
        yield from ("", _how_to_expand(goal))


def _row(row: Row, lead: str) -> Iterator[Line]:
    yield [(lead, "dim"), *_node(row.node)]
    yield (f"{' ' * len(lead)}  {one_line(row.why)} · {short_id(row.node.id)}", "dim")


@command("evidence", arg("node", nargs="+", metavar="NODE", help=_NODE_HELP))
def run_evidence(args: Namespace) -> Report:
    """Show what a node's state rests on: every answer about it, oldest first."""
    graph = load_graph(Ledger())
    concept = find_node(graph, " ".join(args.node))
    weakest = graph.weakest_link(concept.id)
    data = {
        "node": node_json(concept),
        "events": [event_json(event) for event in concept.events],
        "weakestLink": weakest and node_json(weakest),
        "ancestors": len(graph.ancestors(concept.id)),
        "dependants": len(graph.dependants(concept.id)),
    }

    def lines() -> Iterator[Line]:
        yield [*_node(concept, "bold"), (f"  {short_id(concept.id)}", "dim")]
        yield f"  {wording.standing(concept).capitalize()}. " + (
            f"It rests on {counted(data['ancestors'], 'node')} and carries {data['dependants']:,}."
        )
        if weakest:
            yield ["  Weakest link: ", *_node(weakest)]
        if concept.replaced_by:
            yield ["  In truth: ", *_node(graph.nodes[concept.replaced_by])]
        from ...core.knowledge.failures import with_commands

        events = with_commands(Workspace(), concept.events) if concept.failures else concept.events
        for event in events:
            glyph, word, tone = wording.event_badge(event)
            where = [ago(event.timestamp / 1000), wording.session_name(graph, event.session)]
            facts = one_line(" · ".join(filter(None, (*where, short_id(event.id)))))
            yield ""
            yield [(f"{glyph} {word}", _TONES[tone]), (f"  {facts}", "dim")]
            for part in wording.evidence_lines(event):
                yield from _markdown_lines(part)

    return Report(data, lines(), _first_few(graph.problems))


def _markdown_lines(markdown: str) -> Iterator[Line]:
    for at, part in enumerate(wording.prose_and_code(printable(markdown))):
        margin, style = ("    ", "cyan") if at % 2 else ("  ", "")
        yield from ((margin + line, style) for line in part.splitlines())


@command("merges")
def run_merges(_: Namespace) -> Report:
    """List the decisions that joined nodes from different sessions. `unmerge ID` undoes one."""
    graph = load_graph(Ledger())
    merges = amend.merges(graph)
    data = [
        {**as_json(merge.mapping), "canonicalStatement": merge.into.statement} for merge in merges
    ]

    def lines() -> Iterator[Line]:
        if not merges:
            yield "No nodes have been merged."
        for merge in merges:
            first, sign, second = merge.sides
            yield [(short_id(merge.mapping.id), "bold"), (f"  {one_line(merge.reason)}", "dim")]
            yield f"    {one_line(first)}"
            yield f"  {sign} {one_line(second)}"

    return Report({"merges": data}, lines(), _first_few(graph.problems))


@command(
    "merge",
    arg("node", metavar="A", help=f"the node to join to B: {_NODE_HELP}"),
    arg("into", metavar="B", help="the node whose words stay"),
)
def run_merge(args: Namespace) -> Report:
    """Join two nodes that say the same thing. The one node has the evidence and edges of both.

    Nothing is rewritten, so `unmerge` gives each its own back.
    """
    change = amend.merge(Ledger(), args.node, args.into)
    (merge,) = change.ids
    undo = f"Undo it with `learn-tui unmerge {short_id(merge)}`."
    data = {"batch": change.batch, "merge": merge, "summary": change.summary}
    return Report(data, [one_line(change.summary) + ".", (undo, "dim")])


@command("unmerge", arg("id", metavar="ID", help="a merge's id, from `merges`"))
def run_unmerge(args: Namespace) -> Report:
    """Undo a merge. Each node gets its own evidence and edges back."""
    return _changed(amend.unmerge(Ledger(), args.id))


@command("retract", arg("id", metavar="ID", help="of a node, edge, event, session or batch"))
def run_retract(args: Namespace) -> Report:
    """Withdraw something wrong from the graph, such as the answer to a quiz with a bad key.

    Nothing is erased, and ingesting again does not bring it back. Retracting the retraction does.
    """
    report = _changed(amend.retract(Ledger(), args.id))
    kept = "Its text stays in the ledgers; `learn-tui erase --help` says how to take it out."
    return report._replace(lines=[*report.lines, (kept, "dim")])


def _changed(change: amend.Amendment) -> Report:
    undo = f"Undo it with `learn-tui retract {short_id(change.batch)}`."
    data = {"batch": change.batch, "retracted": change.ids, "summary": change.summary}
    return Report(data, [one_line(change.summary) + ".", (undo, "dim")])


def _node(concept: Concept, style: str = "") -> list[Span]:
    glyph, _, tone = wording.badge(concept)
    false = "False: " if concept.kind == "misconception" else ""
    return [(f"{glyph} {false}", _TONES[tone]), (one_line(concept.statement), style)]


def _first_few(problems: list[str]) -> list[str]:
    return problems if len(problems) <= 20 else [*problems[:19], f"and {len(problems) - 19:,} more"]
