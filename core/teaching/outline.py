"""A lesson's plan as steps in an order that can be followed, each with how its checks went."""

import math
import re
from dataclasses import dataclass
from typing import Literal

import networkx as nx

from ..ingest.by_rule import extract_by_rule
from ..knowledge.schema import GRADED, RIGHT, statement_key
from ..lessons.mermaid import Flowchart
from ..lessons.normalize import Lesson
from ..lessons.plan import find_plans, statements

Progress = Literal["ahead", "taught", "missed", "checked"]


@dataclass(frozen=True)
class PlanStep:
    name: str
    """What the teacher calls it, if that is short, and else its number."""
    statement: str
    rests_on: tuple[str, ...]
    progress: Progress = "ahead"


def outline(lesson: Lesson) -> list[PlanStep]:
    """Of the latest plan. Empty until there is one."""
    plans = find_plans(lesson)
    if not plans:
        return []
    extraction = extract_by_rule(lesson)
    keys = {node.local_id: statement_key(node.statement) for node in extraction.nodes}
    progress: dict[str, Progress] = {}
    for event in extraction.events:
        if event.kind in GRADED:
            progress[keys[event.node]] = "checked" if event.kind in RIGHT else "missed"
        else:
            progress.setdefault(keys[event.node], "taught")
    return steps_of(plans[-1].chart, progress)


def steps_of(chart: Flowchart, progress: dict[str, Progress]) -> list[PlanStep]:
    """As the teacher numbered or wrote them, where the arrows allow. A cycle stays together."""
    said = statements(chart)
    graph = nx.DiGraph([(source, target) for source, target, _ in chart.arrows if source != target])
    graph.add_nodes_from(said)
    rank = {
        name: (int(digits[:9]) if (digits := re.sub(r"\D", "", name)) else math.inf, at)
        for at, name in enumerate(said)
    }
    groups = nx.condensation(graph)
    members = {
        group: sorted(names, key=rank.__getitem__) for group, names in groups.nodes("members")
    }
    order = nx.lexicographical_topological_sort(groups, key=lambda group: rank[members[group][0]])
    numbers = {name: n for n, name in enumerate((m for g in order for m in members[g]), 1)}
    short = all(len(name) <= 4 for name in numbers)
    shown = {name: name if short else str(number) for name, number in numbers.items()}
    return [
        PlanStep(
            shown[name],
            said[name],
            tuple(shown[n] for n in sorted(graph.predecessors(name), key=numbers.__getitem__)),
            progress.get(statement_key(said[name]), "ahead"),
        )
        for name in numbers
    ]
