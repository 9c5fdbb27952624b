"""Counting what lies above or below many nodes in one walk, with a bit for each node."""

import heapq
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from .graph import Graph

# Terms below ½ to this power are lost in a float beside the first one.
_HORIZON = 52


class _Counters:
    """One counter a source, added to all at once: `planes[i]` holds bit `i` of every counter."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._planes: dict[int, int] = defaultdict(int)

    def add(self, sources: int, power: int = 0) -> None:
        """Add 2 to the `power` to the counter of each source whose bit is set."""
        planes = self._planes
        while sources:
            plane = planes[power]
            planes[power] = plane ^ sources
            sources &= plane
            power += 1

    def values(self) -> list[int]:
        lowest = min(self._planes, default=0)
        powers = range(max(self._planes, default=0), lowest - 1, -1)
        rows = (f"{self._planes[power]:0{self._size}b}"[::-1] for power in powers)
        return [int("".join(digits), 2) << lowest for digits in zip(*rows, strict=True)]


def count_dependants(
    graph: Graph, sources: Sequence[str], among: Container[str] | None = None
) -> dict[str, int]:
    """For each source, how many nodes require it, directly or not."""
    if not sources:
        return {}
    position = {source: at for at, source in enumerate(sources)}
    counters = _Counters(len(sources))
    successors = graph.children
    reached: dict[str, int] = {}
    for component in graph.components:
        below = 0
        for node in component:
            below |= reached.pop(node, 0)
            if node in position:
                below |= 1 << position[node]
        for node in component if below else ():
            if among is None or node in among:
                counters.add(below ^ (1 << position[node]) if node in position else below)
            for child in successors[node]:
                reached[child] = reached.get(child, 0) | below
    return dict(zip(sources, counters.values(), strict=True))


def by_missing_ancestors(graph: Graph, scope: Container[str]) -> Iterator[tuple[int, str]]:
    """The missing nodes in `scope`, each with its number of missing ancestors, fewest first.

    A node has at least as many as its parent, so the walk goes no further than it is read.
    """
    nodes, successors = graph.nodes, graph.children
    components = [c for c in graph.components if c[0] in scope and not nodes[c[0]].understood]
    index = {node: at for at, component in enumerate(components) for node in component}
    waiting = [0] * len(components)
    for node, at in index.items():
        for child in successors[node]:
            if index.get(child, at) != at:
                waiting[index[child]] += 1

    def least(at: int) -> int:
        """The nodes of a cycle are each other's ancestors."""
        others = sum(nodes[node].missing for node in components[at]) - 1
        return ancestors.get(at, 0).bit_count() + max(others, 0)

    ancestors: dict[int, int] = {}
    ready = [(least(at), at) for at, parents in enumerate(waiting) if not parents]
    heapq.heapify(ready)
    bits = 0
    while ready:
        count, at = heapq.heappop(ready)
        passed_on = ancestors.pop(at, 0)
        children = [index.get(child, at) for node in components[at] for child in successors[node]]
        for node in components[at]:
            if nodes[node].missing:
                yield count, node
                if children:
                    passed_on |= 1 << bits
                    bits += 1
        for child in children:
            if child != at:
                ancestors[child] = ancestors.get(child, 0) | passed_on
                waiting[child] -= 1
                if not waiting[child]:
                    heapq.heappush(ready, (least(child), child))


def unlock_ranks(graph: Graph, sources: Sequence[str], wanted: int) -> dict[str, int]:
    """Numbers that put the best `wanted` sources first, in order of unlock value.

    The walk goes outwards a step at a time, and drops a source once all that is still
    unseen could not change its place.
    """
    nodes, successors = graph.nodes, graph.children
    counters = _Counters(len(sources))
    front = {source: 1 << at for at, source in enumerate(sources)}
    seen = dict(front)
    for distance in range(1, _HORIZON + 1):
        arriving: dict[str, int] = {}
        for node, bits in front.items():
            for child in successors[node]:
                arriving[child] = arriving.get(child, 0) | bits
        front = {}
        for node, bits in arriving.items():
            before = seen.get(node, 0)
            if (after := before | bits) != before:
                seen[node] = after
                front[node] = new = after ^ before
                concept = nodes[node]
                if concept.state != "known":
                    counters.add(new, max(_HORIZON - distance - concept.depth, 0))
        if front and distance > 2 and len(front) > 50:
            slack = graph.missing_count << max(_HORIZON - distance - 1, 0)
            undecided = _undecided(counters.values(), wanted, slack)
            front = {node: kept for node, bits in front.items() if (kept := bits & undecided)}
        if not front:
            break
    return dict(zip(sources, counters.values(), strict=True))


def _undecided(values: list[int], wanted: int, slack: int) -> int:
    """The sources that may be among the best and lie within `slack` of another."""
    order = sorted(range(len(values)), key=values.__getitem__, reverse=True)
    floor = values[order[min(wanted, len(order)) - 1]] - slack
    close = 0
    for better, worse in pairwise(order):
        if values[worse] >= floor and values[better] - values[worse] <= slack:
            close |= 1 << better | 1 << worse
    return close
