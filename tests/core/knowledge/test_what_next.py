import random
from fractions import Fraction

import networkx as nx
import pytest
from graphs import sketch

from learn_tui.core.clock import DAY
from learn_tui.core.knowledge import schedule
from learn_tui.core.knowledge.export import node_json
from learn_tui.core.knowledge.graph import derive
from learn_tui.core.knowledge.history import Records
from learn_tui.core.knowledge.schema import Event, Node, now
from learn_tui.core.knowledge.what_next import what_next
from learn_tui.core.knowledge.wording import badge, standing

RIGHT, WRONG = "check-correct", "check-incorrect"


def ids(rows):
    return [row.node.id for row in rows]


def test_territory_counts_the_whole_missing_ancestry_and_not_the_edges():
    graph = sketch("k1>wide k2>wide k3>wide a>b b>deep", k1=RIGHT, k2=RIGHT, k3=RIGHT)
    assert ids(what_next(graph).territory) == ["a", "wide", "b", "deep"]


def test_generated_nodes_unlock_less_the_deeper_they_lie():
    guesses = [Node(id=name, statement=name, depth=2) for name in ("g1", "g2", "g3")]
    found = what_next(sketch("a>g1 a>g2 a>g3 z>real", nodes=guesses))
    assert ids(found.territory)[:2] == ["z", "a"]
    assert "suggested by a model" in next(row.why for row in found.territory if row.node.depth)


def test_a_goal_narrows_every_list_and_its_route_includes_what_was_missed():
    graph = sketch("a>b b>goal goal>after other>x", a=WRONG, other=WRONG, x=RIGHT)
    found = what_next(graph, graph.nodes["goal"])
    assert ids(found.territory) == ["b", "goal"]
    assert ids(found.repairs) == ["a"]
    assert found.conversions == []
    assert ids(found.route) == ["a", "b", "goal"]


def random_graph(seed):
    chance = random.Random(seed)
    size = chance.choice((8, 30, 250))
    reach = chance.choice((4, size))
    targets = (chance.randrange(1, size) for _ in range(2 * size))
    arrows = [f"n{chance.randrange(max(0, b - reach), b)}>n{b}" for b in targets]
    if seed % 3 == 0:
        arrows += [">".join(arrow.split(">")[::-1]) for arrow in arrows[:2]]
    options = ("", "", RIGHT, RIGHT, WRONG, f"{WRONG} {RIGHT}")
    nodes = [Node(id=f"n{n}", statement=f"n{n}", depth=chance.randrange(3)) for n in range(size)]
    histories = {node.id: chance.choice(options) for node in nodes}
    return sketch(" ".join(arrows), nodes=nodes, **histories)


@pytest.mark.parametrize("seed", range(45))
def test_the_quick_rankings_agree_with_the_definitions_worked_out_slowly(seed):
    graph = random_graph(seed)
    nodes, requires = graph.nodes, graph.requires
    missing = {n for n in nodes if nodes[n].state != "known"}
    floating = {n for n in nodes if n not in missing and nx.ancestors(requires, n) & missing}

    def unlock(node):
        distances = nx.single_source_shortest_path_length(requires, node).items()
        return sum(
            Fraction(1, 2 ** (distance + nodes[other].depth))
            for other, distance in distances
            if distance and other in missing
        )

    territory = sorted(
        (n for n in nodes if nodes[n].state == "candidate"),
        key=lambda n: (len(nx.ancestors(requires, n) & missing), -unlock(n), n),
    )
    repairs = sorted(
        (n for n in nodes if nodes[n].knowing in ("absent", "shakily-known")),
        key=lambda n: (nodes[n].knowing, -len(nx.descendants(requires, n)), n),
    )
    above = {n: len(nx.descendants(requires, n) & floating) for n in missing}
    conversions = sorted(
        (n for n in missing if above[n] and not nx.ancestors(requires, n) & missing),
        key=lambda n: (-above[n], n),
    )
    for limit in (3, None):
        found = what_next(graph, limit=limit)
        assert ids(found.territory) == territory[:limit]
        assert ids(found.repairs) == repairs[:limit]
        assert ids(found.conversions) == conversions[:limit]
        assert all(row.why for row in found.territory + found.repairs + found.conversions)
    assert {n for n in nodes if nodes[n].floating} == floating


def answered(**days_ago):
    """A node for each name, answered rightly so many days ago; a list may hold (day, kind)."""
    moment, events = now(), {}
    for name, history in days_ago.items():
        for step in history:
            day, kind = step if isinstance(step, tuple) else (step, "check-correct")
            key, time = f"{name}{day}", moment - day * DAY * 1000
            events[key] = Event(id=key, node=name, kind=kind, entry_id=key, timestamp=time)
    nodes = {name: Node(id=name, statement=name) for name in days_ago}
    return derive(Records(nodes=nodes, events=events))


@pytest.mark.parametrize(
    ("history", "word"),
    [
        ([15], "understood"),
        ([17], "fading"),
        ([400, 1], "understood"),
        ([400, 398, 387, 340, 180], "understood"),
        ([2400, 2398, 2387, 2340, 2180], "fading"),
        ([(400, "marked-known")], "understood"),
        ([500, (400, "check-incorrect")], "not held"),
    ],
)
def test_a_node_fades_once_it_is_long_overdue_for_what_it_had_earned(history, word):
    graph = answered(a=history)
    node, is_fading = graph.nodes["a"], word == "fading"
    assert (badge(node).word, node_json(node)["fading"]) == (word, is_fading)
    assert standing(node).endswith("now fading") == is_fading
    assert [row.node for row in what_next(graph).fading] == [node] * is_fading


def test_what_fades_is_found_without_replaying_every_schedule(monkeypatch):
    practised = {f"n{number}": [400, 398, 387, 340, 180] for number in range(300)}
    graph, replayed = answered(**practised, once=[40], long_ago=[300]), []
    due_at = schedule.due_at
    monkeypatch.setattr(schedule, "due_at", lambda events: replayed.append(1) or due_at(events))
    assert [row.node.id for row in what_next(graph).fading] == ["long_ago", "once"]
    assert len(replayed) <= 50
