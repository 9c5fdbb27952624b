"""Reading a plan that stands alone in a file."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ..files import read_text
from ..knowledge.schema import content_id
from ..lessons.mermaid import Flowchart, mermaid_blocks, parse_flowchart
from ..lessons.plan import NoPlanError, statements, with_earlier_labels
from ..redaction.redact import Redactor
from ..text import shorten
from .extraction import ExtractedEdge, ExtractedNode, Extraction

MAX_PLAN_BYTES = 16 * 2**20


@dataclass(frozen=True)
class PlanFile:
    title: str
    extraction: Extraction
    problems: list[str]


def read_plan_file(path: Path, redactor: Redactor) -> PlanFile:
    """A `.mmd` file, or every flowchart in a Markdown note. Its path is its identity."""
    text = read_text(path, MAX_PLAN_BYTES)
    blocks = list(mermaid_blocks(text)) or [(0, text)]
    heading = re.search(r"(?m)^[ \t]*(?:#|title:)[ \t]+(\S.*)", text[:5000])
    title = shorten(redactor.redact(heading[1].strip("\"' ") if heading else path.stem), 60)
    nodes: dict[str, ExtractedNode] = {}
    edges: list[ExtractedEdge] = []
    problems: list[str] = []
    first_line, counted_to = 0, 0
    chart = Flowchart()
    for number, (start, source) in enumerate(blocks):
        chart = with_earlier_labels(parse_flowchart(source) or Flowchart(), chart)
        first_line, counted_to = first_line + text.count("\n", counted_to, start), start
        problems += [
            f"{path}:{first_line + line}: cannot read "
            f"`{shorten(redactor.redact(unread), 60)}`; line skipped"
            for line, unread in chart.problems
        ]
        if chart.reads_backwards:
            problems.append(
                f"{path}: “{chart.reads_backwards}” on an arrow does not turn it; "
                "`A --> B` always means that B requires A"
            )
        names = {
            name: f"{number}.{at}" if name in nodes or redactor.redact(name) != name else name
            for at, name in enumerate(chart.labels)
        }
        for name, statement in statements(chart).items():
            nodes[names[name]] = ExtractedNode(
                local_id=names[name],
                statement=redactor.redact(statement),
                domain=redactor.redact(chart.groups.get(name, "")) or title,
            )
        edges += [
            ExtractedEdge(source=names[a], target=names[b], type=t) for a, b, t in chart.arrows
        ]
    if not nodes:
        raise NoPlanError("no mermaid flowchart with nodes: a plan starts with `graph TD`")
    session = content_id("plan", os.path.realpath(path))
    extraction = Extraction(session=session, nodes=tuple(nodes.values()), edges=tuple(edges))
    return PlanFile(title, extraction, problems)
