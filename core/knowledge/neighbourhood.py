"""The part of the graph around one node."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from .graph import Concept, Graph

Relation = Literal["needs", "self", "unlocks", "weakest link", "misconception", "truth"]


class Neighbour(NamedTuple):
    node: Concept
    relation: Relation
    required: bool = True
    """False across a `supports` edge."""
    edge: str | None = None


@dataclass(frozen=True)
class Neighbourhood:
    centre: Concept
    needs: list[Neighbour]
    unlocks: list[Neighbour]
    beliefs: list[Neighbour]
    """Its misconceptions or, of a misconception, the truth."""
    weakest_link: Concept | None
    ancestors: int
    dependants: int


def neighbourhood(graph: Graph, centre: Concept) -> Neighbourhood:
    """In each list, what is required and missing comes first."""
    needs: dict[str, Neighbour] = {}
    unlocks: dict[str, Neighbour] = {}
    beliefs = [Neighbour(graph.nodes[other], "misconception") for other in centre.misconceptions]
    if centre.replaced_by:
        beliefs.append(Neighbour(graph.nodes[centre.replaced_by], "truth"))
    for (source, target, kind), edges in graph.links.items():
        if centre.id in (source, target):
            found, other = (needs, source) if target == centre.id else (unlocks, target)
            if kind == "requires" or other not in found:
                relation = "needs" if found is needs else "unlocks"
                found[other] = Neighbour(
                    graph.nodes[other], relation, kind == "requires", edges[0].id
                )

    def in_order(found: dict[str, Neighbour]) -> list[Neighbour]:
        return sorted(
            found.values(), key=lambda n: (not n.required, n.node.understood, n.node.statement)
        )

    return Neighbourhood(
        centre,
        in_order(needs),
        in_order(unlocks),
        beliefs,
        graph.weakest_link(centre.id),
        len(graph.ancestors(centre.id)),
        len(graph.dependants(centre.id)),
    )
