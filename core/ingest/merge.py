"""Deciding whether new nodes are known already. A duplicate is better than a wrong merge."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from ..knowledge.schema import Node, Shape, Verdict
from ..llm.faults import TooLongError
from .extraction import ExtractedNode, MergeDecision
from .findings import Label, json_line
from .shortlist import Shortlister

if TYPE_CHECKING:
    from ..llm.model import Client

Shortlist = tuple[ExtractedNode, list[Node]]

_NEGATIONS = frozenset({"not", "no", "never", "none", "neither", "nor", "without"})
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "il", "non", "non-", "dis", "a", "anti")
_NEARLY_ALL = 0.6


class Ruling(Shape):
    new: Label
    known: Label
    verdict: Verdict
    first: Literal["known", "new"] = "known"
    required: bool = False


class Rulings(Shape):
    decisions: list[Ruling]


def shortlists(
    new: Sequence[ExtractedNode], others: Sequence[Node], shortlister: Shortlister
) -> list[Shortlist]:
    """A truth is never offered a misconception, however alike they read."""
    found: list[Shortlist] = []
    for kind in ("truth", "misconception"):
        nodes = [node for node in new if node.kind == kind]
        known = [node for node in others if node.kind == kind]
        nearest = shortlister.nearest([n.statement for n in nodes], [n.statement for n in known])
        pairs = zip(nodes, nearest, strict=True)
        found += [(node, [known[at] for at in near]) for node, near in pairs if near]
    return found


async def adjudicate(
    client: "Client", lists: Sequence[Shortlist]
) -> tuple[list[MergeDecision], list[str]]:
    """The decisions, and a line for each ruling that code turned down."""
    decisions: dict[tuple[str, str], MergeDecision] = {}
    dropped: list[str] = []
    for ruling, node, known in await _rulings(client, lists):
        if node is None or known is None:
            dropped.append(f"{ruling.new} is {ruling.verdict} to {ruling.known}: no such pair")
        elif fault := _fault(ruling, node, known, list(decisions.values())):
            dropped.append(
                f"“{node.statement}” is {ruling.verdict} to “{known.statement}”: {fault}"
            )
        else:
            decision = MergeDecision(
                node.local_id,
                known.id,
                ruling.verdict,
                decided_by="llm-adjudication",
                edge_type="requires" if ruling.required else "supports",
                canonical_is_prerequisite=ruling.first == "known",
            )
            decisions.setdefault((node.local_id, known.id), decision)
    return list(decisions.values()), dropped


async def _rulings(
    client: "Client", lists: Sequence[Shortlist]
) -> list[tuple[Ruling, ExtractedNode | None, Node | None]]:
    if not lists:
        return []
    ids = dict.fromkeys(node.id for _, near in lists for node in near)
    labels = {node_id: f"k{number}" for number, node_id in enumerate(ids, 1)}
    text = "\n".join(
        json_line(
            new=f"n{number}",
            statement=node.statement,
            known={labels[other.id]: other.statement for other in near},
        )
        for number, (node, near) in enumerate(lists, 1)
    )
    try:
        answer = await client.ask("merge", text, Rulings, sum(len(near) for _, near in lists))
    except TooLongError:
        if len(lists) == 1:
            raise
        middle = len(lists) // 2
        return await _rulings(client, lists[:middle]) + await _rulings(client, lists[middle:])
    offered: dict[tuple[str, str], tuple[ExtractedNode | None, Node | None]] = {
        (f"n{number}", labels[other.id]): (node, other)
        for number, (node, near) in enumerate(lists, 1)
        for other in near
    }
    return [(r, *offered.get((r.new, r.known), (None, None))) for r in answer.decisions]


def _fault(ruling: Ruling, node: ExtractedNode, known: Node, made: list[MergeDecision]) -> str:
    if ruling.verdict == "related" and node.kind == "misconception":
        return "nothing rests on a misconception"
    if ruling.verdict != "same":
        return ""
    for other in made:
        if other.verdict == "same" and (other.local_id == node.local_id) != (
            other.canonical_node == known.id
        ):
            return "that would join two statements that were kept apart"
    return false_twins(node.statement, known.statement)


def false_twins(one: str, other: str) -> str:
    """Why two statements in nearly the same words still differ, where code can tell."""
    words, others = _words(one), _words(other)
    only_here, only_there = Counter(words) - Counter(others), Counter(others) - Counter(words)
    if len(words) - only_here.total() < _NEARLY_ALL * min(len(words), len(others)):
        return ""
    if not only_here and not only_there:
        return "the same words stand in another order" if words != others else ""
    negations = sum(n for word, n in (only_here + only_there).items() if word in _NEGATIONS)
    negations += sum(
        prefix + word in there
        for here, there in ((only_here, only_there), (only_there, only_here))
        for word in here
        for prefix in _NEGATING_PREFIXES
        if len(word) > 3
    )
    if negations % 2:
        return "one negates the other"
    if all(any(re.search(r"\d|^-", word) for word in side) for side in (only_here, only_there)):
        return "they differ in a number or an option"
    return ""


def _words(statement: str) -> list[str]:
    spelled = re.sub(r"(?i)n['’]t\b|(?<=\bcan)not\b", " not", statement)
    # `-d` and `-D` are different options.
    found = re.findall(r"-*\w[\w-]*(?:\.\d+)?|[<>≤≥=+*/]", spelled)
    return [word if word.startswith("-") else word.casefold() for word in found]
