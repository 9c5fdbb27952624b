"""What the left pane lists, for each of its views."""

from dataclasses import dataclass, field
from typing import Literal

from ....core.knowledge import amend, wording
from ....core.knowledge.graph import Concept, Coverage, Graph
from ....core.knowledge.lookup import search
from ....core.knowledge.what_next import Row, frontier, what_next
from ....core.text import counted
from ....widgets.node_list import Heading, Item, More, Offer

_FADING_SHOWN = 3


@dataclass(frozen=True)
class View:
    kind: Literal["next", "route", "search", "topics", "topic", "merges"] = "next"
    about: str = ""
    """The goal's id, the words sought or the topic."""
    grown: tuple[str, ...] = field(default=(), compare=False)
    """A list's name for each time that more of it was asked for."""


@dataclass(frozen=True)
class Listing:
    title: str
    items: list[Item]
    empty: str


def listing(graph: Graph, view: View, room: int) -> Listing:
    """`room` is the number of rows that the three lists of what is next share at first."""
    if view.kind == "route" and (goal := graph.concept(view.about)):
        return _route(graph, goal)
    if view.kind == "search":
        found = search(graph, view.about)
        return Listing(counted(len(found), "match", "matches"), _rows(found), "Nothing matches.")
    if view.kind == "topics":
        return Listing("Topics", [*graph.coverage()], "No topics yet.")
    if view.kind == "topic":
        return Listing(view.about, _rows(graph.by_topic().get(view.about, [])), "Nothing is left.")
    if view.kind == "merges":
        empty = "No merges. When two sessions state the same thing, their nodes are joined."
        return Listing("Merges", [*amend.merges(graph)], empty)
    return _next(graph, view.grown, room)


def identity(item: Item | None) -> str | None:
    """What finds a row again once the graph has changed."""
    if isinstance(item, Row):
        return item.node.id
    if isinstance(item, amend.Merge):
        return item.mapping.id
    return item.topic if isinstance(item, Coverage) else None


def _rows(concepts: list[Concept]) -> list[Item]:
    return [Row(c, wording.standing(c) if c.kind == "misconception" else "") for c in concepts]


def _next(graph: Graph, grown: tuple[str, ...], room: int) -> Listing:
    factors = {name: 5 ** grown.count(name) for name in wording.LISTS}
    found = what_next(graph, limit=room * max(factors.values()))
    share = max(2, room // max(sum(map(bool, found.totals.values())), 1))
    items: list[Item] = []
    for name, (title, meaning) in wording.LISTS.items():
        if rows := getattr(found, name)[: share * factors[name]]:
            items += [Heading(title, meaning, gap_above=bool(items)), *rows]
        if hidden := found.totals[name] - len(rows):
            items.append(More(name, hidden))
    items += _fading(found.fading[: min(share, _FADING_SHOWN)], gap_above=bool(items))
    if not found.totals["territory"] and (edge := frontier(graph)):
        items += [Heading("Territory", "none is left", bool(items)), Offer(edge), Offer()]
    return Listing("What next", items, "You hold everything here. Take a lesson on something new.")


def _route(graph: Graph, goal: Concept) -> Listing:
    found = what_next(graph, goal, limit=None)
    steps = counted(len(found.route), "step") if found.route else "You hold all of it"
    way = "to" if found.route else "up to"
    items: list[Item] = [Heading(steps, f"{way} “{goal.statement}”"), *found.route]
    if not found.route and (end := graph.nodes[goal.replaced_by or goal.id]).kind == "truth":
        items.append(Offer(end))
    if shaky := [row for row in found.repairs if not row.node.missing]:
        items += [Heading("Repairs", "on the way", gap_above=True), *shaky]
    return Listing("Route", items + _fading(found.fading, gap_above=True), "")


def _fading(rows: list[Row], *, gap_above: bool) -> list[Item]:
    return [Heading(*wording.FADING_LIST, gap_above), *rows] if rows else []
