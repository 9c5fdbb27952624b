from itertools import pairwise

import pytest
from graphs import sketch

from learn_tui.core.errors import NotFoundError, UsageError
from learn_tui.core.knowledge.export import graph_mermaid
from learn_tui.core.knowledge.lookup import find_node
from learn_tui.core.knowledge.neighbourhood import neighbourhood
from learn_tui.core.knowledge.schema import Node, statement_key
from learn_tui.core.knowledge.what_next import what_next
from learn_tui.core.knowledge.wording import standing
from learn_tui.core.lessons.mermaid import parse_flowchart

RIGHT, WRONG = "check-correct", "check-incorrect"
BELIEF = Node(id="belief", statement="belief", kind="misconception", replaced_by="truth")


@pytest.mark.parametrize(
    ("history", "state", "knowing"),
    [
        ("", "candidate", None),
        ("taught", "candidate", None),
        ("probe-correct", "known", "known"),
        ("dontKnow", "not-held", "absent"),
        (f"taught {RIGHT} {WRONG} taught", "not-held", "absent"),
        (f"s1:probe-miss s1:{RIGHT}", "known", "known"),
        (f"s1:dontKnow s1:taught s1:{RIGHT}", "known", "known"),
        (f"s1:taught s1:dontKnow s1:{RIGHT}", "known", "shakily-known"),
        (f"s1:probe-miss s1:taught s1:{WRONG} s1:{RIGHT}", "known", "shakily-known"),
        ("s1:probe-miss s1:probe-correct", "known", "shakily-known"),
        ("s1:dontKnow s1:recall-at-delay", "known", "shakily-known"),
        (f"s1:{WRONG} s2:{RIGHT}", "known", "known"),
        (f"s1:{WRONG} s1:{RIGHT} s2:recall-at-delay", "known", "known"),
        (f"s1:{RIGHT} s2:recall-incorrect", "not-held", "absent"),
        (f"{RIGHT} fluent", "known", "fluent"),
        (f"{RIGHT} doubt", "known", "shakily-known"),
        (f"s1:{RIGHT} s1:doubt s2:{RIGHT}", "known", "known"),
        (f"{RIGHT} fluent {WRONG}", "not-held", "absent"),
        ("fluent", "candidate", None),
        (f"{WRONG} misconception-signaled", "not-held", "misconception"),
        (f"s1:misconception-signaled s2:{RIGHT}", "known", "known"),
        ("marked-known", "known", "known"),
        ("marked-known marked-not-held", "not-held", "absent"),
        (f"{WRONG} marked-known", "not-held", "absent"),
        (f"marked-not-held {RIGHT}", "known", "known"),
    ],
)
def test_state_and_knowing_come_from_the_events(history, state, knowing):
    node = sketch(a=history).nodes["a"]
    assert (node.state, node.knowing) == (state, knowing)


def test_understood_needs_every_ancestor_and_the_weakest_link_is_a_missed_one():
    graph = sketch("a>b b>c new>c ok>fine", a=WRONG, b=RIGHT, c=RIGHT, ok=RIGHT, fine=RIGHT)
    assert {n for n, c in graph.nodes.items() if c.understood} == {"ok", "fine"}
    assert {n for n, c in graph.nodes.items() if c.floating} == {"b", "c"}
    assert graph.weakest_link("c").id == "a"
    assert graph.weakest_link("fine") is None


def test_a_misconception_is_active_until_its_truth_is_answered_later():
    signal = "misconception-signaled"
    active = sketch(nodes=[BELIEF], truth=RIGHT, belief=signal)
    assert [row.node.id for row in what_next(active).repairs] == ["belief"]
    assert [n.node.id for n in neighbourhood(active, active.nodes["truth"]).beliefs] == ["belief"]

    marked = sketch(nodes=[BELIEF], belief=signal, truth="marked-known")
    assert marked.nodes["belief"].knowing == "misconception"

    cleared = what_next(sketch(nodes=[BELIEF], belief=signal, truth="recall-at-delay"))
    assert cleared.repairs == cleared.territory == []


def test_a_cycle_is_reported_and_breaks_nothing():
    graph = sketch("root>a a>b b>c c>a c>top", root=RIGHT, top=RIGHT)
    assert graph.cycles == [("a", "b", "c")]
    assert "retract c>a" in graph.problems[0]
    assert graph.weakest_link("top").id == "c"
    assert [row.node.id for row in what_next(graph).territory] == ["a", "b", "c"]


def test_a_chain_five_thousand_deep():
    names = [f"n{at}" for at in range(5_000)]
    graph = sketch(" ".join(f"{a}>{b}" for a, b in pairwise(names)), n4999=RIGHT)
    found = what_next(graph, graph.nodes["n4999"])
    assert [row.node.id for row in found.route] == names[:-1]
    assert [row.node.id for row in found.conversions] == ["n0"]
    assert graph.weakest_link("n4999").id == "n4998"


def test_coverage_counts_each_topic():
    nodes = [Node(id=name, statement=name, domain="git") for name in "abc"]
    graph = sketch("a>b", nodes=nodes, a=WRONG, b=RIGHT, other=RIGHT)
    assert graph.coverage() == [("git", 3, 1, 0, 1), ("Other", 1, 1, 1, 0)]


def test_a_node_is_found_by_what_a_person_would_type():
    graph = sketch(
        nodes=[
            Node(id="node_add1234", statement="Gradient descent", local_id="gd"),
            Node(id="node_add9999", statement="Stochastic gradient descent"),
            Node(id="node_ffff000", statement="Vectors add by component"),
        ]
    )
    for text in ("gradient descent", "gd", "node_add1", "add12"):
        assert find_node(graph, text).id == "node_add1234"
    assert find_node(graph, "descent stochastic").id == "node_add9999"
    assert find_node(graph, "add").id == "node_ffff000"
    with pytest.raises(UsageError, match="fits 2 nodes"):
        find_node(graph, "descent")
    with pytest.raises(NotFoundError):
        find_node(graph, "tensors")


def test_statements_are_equal_despite_dress_but_not_despite_meaning():
    assert statement_key("A  branch is a `Pointer`.") == statement_key("a branch is a pointer")
    for one, other in [
        ("git branch -d deletes", "git branch -D deletes"),
        ("x < y", "x > y"),
        ("C++ has classes", "C has classes"),
        ("cd ..", "cd ."),
        ("The set A is finite", "The set a is finite"),
    ]:
        assert statement_key(one) != statement_key(other)


@pytest.mark.parametrize(
    "statement",
    ['"] --> X["', "<script>alert(1)</script>", "%%{init}%% `a` **b** #quot; \\n a;b", "end"],
)
def test_a_statement_stays_text_in_mermaid(statement):
    text = graph_mermaid(sketch("a>b", nodes=[Node(id="a", statement=statement)]))
    chart = parse_flowchart(text)
    assert list(chart.labels.values()) == [statement, "b"]
    assert len(chart.arrows) == 1
    assert "<" not in text and "%%" not in text


def test_a_false_belief_with_no_evidence_is_not_called_cleared():
    belief = sketch(nodes=[BELIEF], truth="taught").nodes["belief"]
    assert standing(belief) == "a false belief, with no sign that you hold it"
