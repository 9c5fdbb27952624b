"""Finding the plan among a lesson's diagrams, and reading a plan that stands alone."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ..errors import LearnError
from ..files import read_text
from ..knowledge.schema import content_id, statement_key
from ..learnings.redact import Redactor
from ..text import shorten
from .extraction import ExtractedEdge, ExtractedNode, Extraction
from .mermaid import Flowchart, mermaid_blocks, parse_flowchart
from .normalize import Lesson, Quiz, Said

MAX_PLAN_BYTES = 16 * 2**20
_GOAL = re.compile(r"\W*(?:final |your |the )?goal\b\s*(?:[:—–]|- )\s*", re.IGNORECASE)
_NUMBERING = re.compile(r"^(?:[Ss]tep \d+(?:[:.)]| [—–-])|\d{1,2}[.)]|[A-Z]\d(?:[:.)]| —)) +")
_ANNOUNCEMENT = re.compile(
    r"\b(?:plan|roadmap|syllabus|prerequisites|dependency (?:map|graph)"
    r"|(?:our|the|learning) (?:route|path) (?:to|from|is|we))\b",
    re.IGNORECASE,
)


class NoPlanError(LearnError):
    code = "no_plan"


@dataclass(frozen=True)
class Plan:
    entry_id: str
    chart: Flowchart
    replaces_last: bool
    """True of a redrawn plan; false of the plan for a further topic."""


def statements(chart: Flowchart) -> dict[str, str]:
    """Each node's claim, without a leading `GOAL:`, `Step 2.` or its own name."""
    found = {}
    for name, label in chart.labels.items():
        goal = _GOAL.match(label)
        text = label[goal.end() :] if goal else label
        text = _NUMBERING.sub("", text.removeprefix(f"{name}: ") if len(name) < 5 else text)
        found[name] = text or label
    return found


def find_plans(lesson: Lesson) -> list[Plan]:
    """In order. A diagram that illustrates the subject is no plan."""
    plans: list[Plan] = []
    quizzed_since = False
    for at, entry in enumerate(lesson.entries):
        quizzed_since |= isinstance(entry, Quiz)
        if not isinstance(entry, Said) or entry.role != "assistant":
            continue
        # The method ends a turn with the plan, for the learner to agree to it.
        following = lesson.entries[at + 1 : at + 2]
        awaits_consent = not any(isinstance(other, Quiz) for other in following)
        for start, source in mermaid_blocks(entry.text):
            chart = parse_flowchart(source)
            if not chart or not chart.labels:
                continue
            lead_in = entry.text[max(0, start - 400) : start].rpartition("```\n")[2]
            declared = _ANNOUNCEMENT.search(lead_in) or any(map(_GOAL.match, chart.labels.values()))
            redrawn = bool(plans) and _overlap(plans[-1].chart, chart)
            likely = not plans and awaits_consent and _reads_as_claims(chart) and lesson.quizzes
            if redrawn or likely or (declared and (not plans or awaits_consent)):
                plans.append(Plan(entry.id, chart, redrawn or not quizzed_since))
                quizzed_since = False
    return plans


def _overlap(one: Flowchart, other: Flowchart) -> bool:
    old, new = ({*map(statement_key, statements(chart).values())} for chart in (one, other))
    return 2 * len(old & new) >= len(old)


def _reads_as_claims(chart: Flowchart) -> bool:
    """A process is drawn with short labels and questions; a plan is not."""
    labels = chart.labels.values()
    words = sum(len(label.split()) for label in labels)
    return words >= 3 * len(labels) and not any(label.endswith("?") for label in labels)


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
    for number, (start, source) in enumerate(blocks):
        chart = parse_flowchart(source) or Flowchart()
        first_line, counted_to = first_line + text.count("\n", counted_to, start), start
        problems += [
            f"{path}:{first_line + line}: cannot read "
            f"`{shorten(redactor.redact(unread), 60)}`; line skipped"
            for line, unread in chart.problems
        ]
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
