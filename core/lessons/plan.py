"""Finding the plan among a lesson's diagrams."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

import networkx as nx

from .. import released_names
from ..errors import LearnError
from ..knowledge.schema import statement_key
from .mermaid import Flowchart, mermaid_blocks, parse_flowchart
from .normalize import Entry, Lesson, Quiz, Said
from .step_names import named_steps

_GOAL = re.compile(
    r"^\W*(?:(?:(?:final|your|the) )?goal\b\s*(?:[:—–]|- )\s*|(?-i:GOAL) +)| *[(\[]goal[)\]]$",
    re.IGNORECASE,
)
_NUMBERING = re.compile(r"^(?:[Ss]tep \d+(?:[:.)]| [—–-])|\d{1,2}[.)]|[A-Z]\d(?:[:.)]| —)) +")
# A teacher ticks steps off in a redrawn plan. They are still the same steps.
_TICKS = "✓✔✅☑\ufe0f🎯⭐★ "
_PROGRESS_NOTE = re.compile(r" [(\[](?:(?:already )?known|done|checked)[)\]]$", re.IGNORECASE)
_ANNOUNCEMENT = re.compile(
    r"\b(?:plan|roadmap|syllabus|prerequisites|dependency (?:map|graph)|I propose"
    r"|(?:our|the|learning|proposed) (?:route|path)(?::| (?:to|from|is|we)\b))(?!\w)",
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
    """Each node's claim, without `GOAL:`, `Step 2.`, its own name or a tick."""
    found = {}
    for name, label in chart.labels.items():
        text = _GOAL.sub("", _PROGRESS_NOTE.sub("", label.strip(_TICKS)))
        if len(name) < 5:
            text = text.removeprefix(f"{name}: ")
        found[name] = _NUMBERING.sub("", text).strip(_TICKS) or label
    return found


def find_plans(lesson: Lesson) -> list[Plan]:
    """In order. A diagram that illustrates the subject is no plan."""
    drawings = list(_drawings(lesson))
    last_sure = max((drawing.at for drawing in drawings if drawing.is_sure), default=-1)
    plans: list[Plan] = []
    since = 0
    for drawing, following in zip_longest(drawings, drawings[1:]):
        chart = drawing.chart
        if plans:
            chart = with_earlier_labels(chart, plans[-1].chart)
            redrawn = _overlap(plans[-1].chart, chart)
            is_further = drawing.has_goal or (drawing.announced and not _is_process(chart))
            is_plan = redrawn or (is_further and drawing.ends_turn)
        else:
            redrawn = False
            later = lesson.entries[drawing.at + 1 : following.at if following else None]
            is_likely = drawing.announced or (_has_claims(chart) and bool(lesson.quizzes))
            is_plan = (
                drawing.is_sure
                or (is_likely and drawing.at > last_sure)
                or len(_steps_taken(chart, later)) >= (1 if is_likely else 2)
            )
        if is_plan:
            quizzed = any(isinstance(entry, Quiz) for entry in lesson.entries[since : drawing.at])
            plans.append(Plan(lesson.entries[drawing.at].id, chart, redrawn or not quizzed))
            since = drawing.at
    return plans


@dataclass(frozen=True)
class _Drawing:
    at: int
    """The position of its message among the lesson's entries."""
    chart: Flowchart
    announced: bool
    ends_turn: bool
    """The method ends a turn with the plan, for the learner to agree to it."""

    @property
    def has_goal(self) -> bool:
        return any(map(_GOAL.search, self.chart.labels.values()))

    @property
    def is_sure(self) -> bool:
        return self.has_goal or (self.announced and self.ends_turn and _has_claims(self.chart))


def _drawings(lesson: Lesson) -> Iterator[_Drawing]:
    for at, entry in enumerate(lesson.entries):
        if not isinstance(entry, Said) or entry.role != "assistant":
            continue
        ends_turn = not any(isinstance(other, Quiz) for other in lesson.entries[at + 1 : at + 2])
        blocks = list(mermaid_blocks(entry.text))
        for start, source in blocks:
            chart = parse_flowchart(source)
            if chart and chart.labels:
                around = entry.text[max(0, start - 400) : start].rpartition("```\n")[2]
                if len(blocks) == 1:
                    around += entry.text[start + len(source) :][:200]
                yield _Drawing(at, chart, bool(_ANNOUNCEMENT.search(around)), ends_turn)


def _steps_taken(chart: Flowchart, later: Iterable[Entry]) -> set[str]:
    """Those that the lesson goes on to, each in a message or a quiz of its own."""
    steps = statements(chart)
    taken: set[str] = set()
    for entry in later:
        if isinstance(entry, Said) and entry.role == "assistant":
            named = {step for step, opens_line in named_steps(entry.text, steps) if opens_line}
            taken.update(named if len(named) == 1 else ())
        elif isinstance(entry, Quiz) and entry.step in steps:
            taken.add(steps[entry.step])
    return taken


def with_earlier_labels(chart: Flowchart, earlier: Flowchart) -> Flowchart:
    """A second drawing may give only the name of a node that the first one spelled out."""
    labels = {
        name: earlier.labels.get(name, name) if label == name else label
        for name, label in chart.labels.items()
    }
    return replace(chart, labels=labels)


def _overlap(one: Flowchart, other: Flowchart) -> bool:
    old, new = ({*map(statement_key, statements(chart).values())} for chart in (one, other))
    return 2 * len(old & new) >= len(old)


def _has_claims(chart: Flowchart) -> bool:
    words = sum(len(label.split()) for label in chart.labels.values())
    return words >= 3 * len(chart.labels) and not _is_process(chart)


def _is_process(chart: Flowchart) -> bool:
    """It loops or asks questions, which a plan does not."""
    loops = not nx.is_directed_acyclic_graph(nx.DiGraph([arrow[:2] for arrow in chart.arrows]))
    return loops or any(label.endswith("?") for label in chart.labels.values())


__getattr__ = released_names(__name__)
