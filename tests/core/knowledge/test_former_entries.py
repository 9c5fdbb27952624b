"""Ledgers in which 0.1.0 entered every repeated mistake as a false belief."""

from dataclasses import replace

import pytest
from failures import happen, push

from learn_tui.core.knowledge.graph import ledger_problems, load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import (
    MISTAKES,
    Event,
    Node,
    Provenance,
    RecordedFailure,
    content_id,
)
from learn_tui.core.knowledge.what_next import what_next
from learn_tui.core.learnings import catalog
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.review.from_mistakes import enter_mistakes
from learn_tui.core.review.review import agenda


def enter_as_before(command, error, fix, learnings=("a1", "a2")):
    truth = Node(
        id="truth",
        statement=f"`{fix}` is the fix when `{command}` fails",
        domain="Your commands",
        provenance=Provenance(session=MISTAKES),
    )
    said = f"`{command}` works as typed"
    belief = replace(truth, id="belief", statement=said, kind="misconception", replaced_by="truth")
    failure = RecordedFailure(command=command, error=error, fix=fix, fix_from=learnings[0])
    events = [
        Event(
            id=content_id("event", MISTAKES, learning),
            node="belief",
            kind="misconception-signaled",
            learning=learning,
            failure=failure,
        )
        for learning in learnings
    ]
    Ledger().commit("mistake", [truth, belief, *events])


@pytest.mark.parametrize(
    ("command", "error", "fix", "left"),
    [
        ("git status", "fatal: not a git repository", "cd shop && git status", 0),
        ("python a.py", "No module named 'rich'", "source .venv/bin/activate && python a.py", 0),
        ("ship it", "a stage must be given", "ship it --stage test", 1),
    ],
)
def test_a_slip_leaves_the_lists_and_a_gap_stays(command, error, fix, left):
    enter_as_before(command, error, fix)
    assert len(what_next(load_graph(Ledger())).repairs) == left
    assert len(agenda(Workspace(), Ledger()).cards) == left
    assert ledger_problems(Ledger()) == []


def test_a_gap_moves_to_the_idea_behind_it_and_its_look_alikes_go():
    workspace = happen(push("cart"), push("login"), actor="human")
    ids = [it.id for it in catalog.learnings(workspace, catalog.Filter())]
    (command, _, error), (fix, _, _) = push("cart")
    enter_as_before(command, error, fix, [*ids, "look-alike"])
    enter_mistakes(workspace)
    graph = load_graph(Ledger())
    assert not {"truth", "belief"} & graph.nodes.keys()
    (row,) = what_next(graph).repairs
    assert row.why.startswith("behind 2 failed commands")
    assert ledger_problems(Ledger()) == []
