"""Counting what lies above or below many nodes at once. A large set of nodes is an int's bits."""

import heapq
from collections.abc import Container, Iterator, Sequence

from .graph import Graph

# Terms below ½ to this power are lost in a float beside the first one.
_HORIZON = 52


def count_dependants(
    graph: Graph, sources: Sequence[str], among: Container[str] | None = None
) -> dict[str, int]:
    """For each source, how many nodes require it, directly or not."""
    if not sources:
        return {}
    counts: dict[str, int] = {}
    reached: dict[str, int] = {}
    for component in reversed(graph.components):
        dependants = 0
        for node in component:
            dependants |= reached.pop(node, 0)
            if among is None or node in among:
                dependants |= 1 << len(counts)
                counts[node] = -1  # It is in that set, but is no dependant of its own.
        for node in component:
            counts[node] = counts.get(node, 0) + dependants.bit_count()
            for parent in graph.parents[node]:
                reached[parent] = reached.get(parent, 0) | dependants
    return {source: counts.get(source, 0) for source in sources}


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
    unseen could not lift it among those.
    """
    nodes, children = graph.nodes, graph.children
    ranks = dict.fromkeys(sources, 0)
    fronts = {source: {source} for source in sources}
    seen = {source: {source} for source in sources}
    for distance in range(1, _HORIZON + 1):
        for source, front in fronts.items():
            fronts[source] = new = {child for at in front for child in children[at]} - seen[source]
            seen[source] |= new
            depths = (nodes[node].depth for node in new if nodes[node].state != "known")
            ranks[source] += sum(1 << max(_HORIZON - distance - depth, 0) for depth in depths)
        most_to_gain = graph.missing_count << max(_HORIZON - distance - 1, 0)
        floor = min(heapq.nlargest(wanted, ranks.values()), default=0) - most_to_gain
        fronts = {s: front for s, front in fronts.items() if front and ranks[s] >= floor}
        if not fronts:
            break
    return ranks
