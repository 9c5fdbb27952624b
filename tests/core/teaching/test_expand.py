import pytest
from scripted_model import BAD_KEY
from teaching import WrittenLesson, judge, ledger_bytes

from learn_tui.core.errors import CredentialsError
from learn_tui.core.ingest.ingest import find_files, ingest
from learn_tui.core.ingest.pipeline import Pipeline
from learn_tui.core.knowledge import amend
from learn_tui.core.knowledge.export import graph_json
from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.lookup import find_node
from learn_tui.core.knowledge.what_next import what_next
from learn_tui.core.redaction.redact import Redactor
from learn_tui.core.teaching.briefing import lesson_on
from learn_tui.core.teaching.expand import expand

pytest_plugins = ["model_fixtures"]

TILT = "The axis of the Earth is tilted"
SEASONS = "Seasons come from the angle of sunlight"
OWLS, BREAD = "Owls hunt at night", "Bread rises with yeast"


@pytest.fixture(autouse=True)
def seasons(home):
    lesson = WrittenLesson("seasons", TILT, SEASONS)
    lesson.quiz("Is the axis tilted?", "right", step="S1")
    lesson.quiz("Is it the angle?", "right", step="S2")
    list(ingest(Ledger(), find_files(Ledger()), Redactor()))
    return lesson


def node(statement):
    return find_node(load_graph(Ledger()), statement)


def grow(model, statement, direction, suggestions, *rulings):
    model.script = [{"statements": suggestions}, judge(*rulings)]
    return expand(Ledger(), node(statement).id, direction, Pipeline(model.setting, Redactor()))


def test_what_comes_next_enters_as_a_candidate_with_its_origin(model):
    events = len(Ledger().read().events)
    (added,) = grow(
        model, SEASONS, "next", [OWLS, f"{OWLS}.", "", "Owls", "Why do owls hunt?"]
    ).added
    origin = added.members[0].provenance
    assert (added.state, added.depth) == ("candidate", 1)
    assert (origin.model, origin.expanded_from) == ("local:scripted", node(SEASONS).id)
    assert len(Ledger().read().events) == events
    assert [row.node.statement for row in what_next(load_graph(Ledger())).territory] == [OWLS]
    assert grow(model, OWLS, "next", [BREAD]).added[0].depth == 2


def test_what_lies_beneath_is_required_by_the_node(model):
    grow(model, TILT, "beneath", [OWLS])
    assert node(SEASONS).floating
    assert [row.node.statement for row in what_next(load_graph(Ledger())).conversions] == [OWLS]


def test_an_expansion_can_be_undone_and_made_again(model):
    before = graph_json(load_graph(Ledger()))
    amend.retract(Ledger(), grow(model, SEASONS, "next", [OWLS]).batch)
    assert graph_json(load_graph(Ledger())) == before
    assert grow(model, SEASONS, "next", [OWLS]).added


def test_a_suggestion_that_would_close_a_circle_is_left_out(model):
    before, leaning = ledger_bytes(), "Earth's axis leans to one side"
    grown = grow(model, SEASONS, "next", [SEASONS, leaning], (leaning, TILT, "same"))
    assert (grown.batch, ledger_bytes()) == (None, before)


def test_a_suggestion_that_the_graph_has_elsewhere_is_linked_not_repeated(model):
    WrittenLesson("birds", OWLS, BREAD)
    list(ingest(Ledger(), find_files(Ledger()), Redactor()))
    nocturnal = "Owls are nocturnal hunters"
    grown = grow(model, SEASONS, "next", [nocturnal], (nocturnal, OWLS, "same"))
    assert (grown.added, [(c.statement, c.depth) for c in grown.linked]) == ([], [(OWLS, 0)])
    assert node(SEASONS).id in load_graph(Ledger()).ancestors(node(OWLS).id)


def test_a_failure_in_the_merge_leaves_the_ledgers_untouched(model):
    before = ledger_bytes()
    model.play({"statements": ["Earth's axis leans to one side"]}, BAD_KEY)
    with pytest.raises(CredentialsError):
        expand(Ledger(), node(SEASONS).id, "next", Pipeline(model.setting, Redactor()))
    assert ledger_bytes() == before


def test_a_lesson_on_a_node_is_told_what_the_graph_holds_near_it(seasons):
    seasons.quiz("Is summer when we are nearest?", "wrong", "distance, surely", "S2")
    list(ingest(Ledger(), find_files(Ledger()), Redactor()))
    request = lesson_on(load_graph(Ledger()), node(SEASONS))
    assert request.topic == SEASONS
    for told in (
        f"{TILT} (known and understood)",
        "(not held)",
        "distance, surely",
    ):
        assert told in request.background
