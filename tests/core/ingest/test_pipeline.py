import json
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from scripted_model import BAD_KEY, PAST_LLAMA_CPP, RATE_LIMIT, SILENCE, TOO_LONG, Reply
from teaching import WrittenLesson, auditor, findings, judge, ledger_bytes, plan
from terminals import until

from learn_tui.core import paths
from learn_tui.core.ingest.ingest import find_files, ingest
from learn_tui.core.ingest.merge import false_twins
from learn_tui.core.ingest.pipeline import Pipeline
from learn_tui.core.ingest.shortlist import Shortlister
from learn_tui.core.knowledge import amend
from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import GRADED
from learn_tui.core.redaction.redact import Redactor

pytest_plugins = ["model_fixtures"]

PARTS = "Only parts of equal size can be counted together"
ADDING = "Fractions are added by first giving them one denominator"
ACROSS = "Fractions are added by adding tops and bottoms"
REWORDED = "To add two fractions, bring them to a common denominator first"
HALF = "A half is more than a third"
NOTHING = findings()


def fractions():
    """Entries: e1 topic, e2 plan, e3 consent, e4 teaching, e5 a pass, e6 a miss."""
    lesson = WrittenLesson("Teach me fractions", PARTS, ADDING)
    lesson.teach("Slices must match before you count them, since a half outweighs a third.")
    lesson.quiz(
        "Can two fifths and one fifth be counted?", "right", "both are fifths, so equal", "S1"
    )
    lesson.quiz("Is 1/2 + 1/3 equal to 5/6?", "wrong", "I add the tops and the bottoms", "S2")
    return lesson


PASS = ("S1", "check-correct", "e5", "two fifths and one fifth")
MISS = ("S2", "check-incorrect", "e6", "1/2 + 1/3 equal")
BELIEF = ("m", ACROSS, "e6", "add the tops and the bottoms", "misconception", "S2")
SIGNAL = ("m", "misconception-signaled", "e6", "I add the TOPS and the bottoms.")
FLUENT = ("S1", "fluent", "e5", "both are fifths")
FAITHFUL = findings([BELIEF], [], [PASS, MISS, SIGNAL, FLUENT], [("S1", "fluent")])


def run(model, *script, **setting):
    model.play(*script)
    pipeline = Pipeline(model.setting._replace(**setting), Redactor())
    results = list(ingest(Ledger(), find_files(Ledger()), Redactor(), pipeline.steps))
    return results[-1], pipeline


def by_rule():
    return list(ingest(Ledger(), find_files(Ledger()), Redactor()))


def concepts():
    return {concept.statement: concept for concept in load_graph(Ledger()).nodes.values()}


def standing():
    return {statement: (c.state, c.knowing) for statement, c in concepts().items()}


def graded():
    return sorted(e.kind for e in Ledger().read().events.values() if e.kind in GRADED)


AS_GRADED = {PARTS: ("known", "known"), ADDING: ("not-held", "absent")}


@pytest.mark.parametrize("name", ["local:scripted", "openrouter:vendor/scripted"])
def test_a_model_adds_what_only_the_learners_words_show(model, name):
    fractions()
    result, pipeline = run(model, FAITHFUL, auditor(), name=name)
    assert (result.status, pipeline.dropped) == ("ingested", [])
    assert standing() == {
        PARTS: ("known", "fluent"),
        ADDING: ("not-held", "misconception"),
        ACROSS: ("not-held", "misconception"),
    }
    assert concepts()[ACROSS].events[0].evidence.note == "I add the tops and the bottoms"
    assert load_graph(Ledger()).ancestors(concepts()[ADDING].id) == {concepts()[PARTS].id}
    assert (len(model.requests), pipeline.tokens.input, pipeline.tokens.output) == (2, 200, 40)


@pytest.mark.parametrize(
    ("claims", "reason"),
    [
        ({"events": [("S2", "check-correct", "e6", "1/2 + 1/3 equal")]}, "graded wrong"),
        ({"events": [("S2", "dontKnow", "e6", "1/2 + 1/3 equal")]}, "graded wrong"),
        ({"events": [("S2", "check-correct", "e99", "1/2 + 1/3 equal")]}, "no entry e99"),
        ({"events": [("S2", "check-correct", "e3", "Yes, go on")]}, "no quiz"),
        ({"events": [("S2", "check-correct", "e5", "words of my own")]}, "quote is not in"),
        ({"events": [("S2", "check-correct", "e5", "a")]}, "quote is not in"),
        ({"events": [PASS, ("S2", *PASS[1:])]}, "one node already"),
        ({"events": [("ghost", *PASS[1:])]}, "does not stand"),
        ({"events": [PASS, ("S1", "fluent", "e5", "two fifths and one")]}, "learner's own words"),
        ({"events": [PASS, ("S2", *FLUENT[1:])]}, "does not test this node"),
        ({"events": [MISS, ("S2", "fluent", "e6", "I add the tops")]}, "graded wrong"),
        ({"events": [("S1", *SIGNAL[1:])]}, "wrong kind of node"),
        ({"nodes": [("n", "Cats purr", "e4", "cats purr when content")]}, "quote is not in"),
        ({"nodes": [("n", "Why must slices match?", "e4", "Slices must match")]}, "a question"),
        ({"nodes": [("S1", ADDING + " too", "e4", "Slices must match")]}, "another node"),
        ({"nodes": [BELIEF]}, "no words of theirs"),
        ({"nodes": [(*BELIEF[:5], "ghost")], "events": [SIGNAL]}, "no truth replaces it"),
        ({"edges": [("S2", "S1", "requires")]}, "circle"),
        ({"edges": [("S2", "ghost", "requires")]}, "no truth that stands"),
        ({"knowing": [("S2", "known")]}, "events do not show"),
    ],
)
def test_code_drops_a_false_claim_even_when_the_auditor_would_pass_it(model, claims, reason):
    fractions()
    _, pipeline = run(model, findings(**claims), auditor())
    assert any(reason in line for line in pipeline.dropped), pipeline.dropped
    assert standing() == AS_GRADED
    assert graded() == ["check-correct", "check-incorrect"]
    assert len(load_graph(Ledger()).links) == 1


def test_what_the_audit_refuses_falls_with_all_that_leans_on_it(model):
    fractions()
    _, pipeline = run(model, FAITHFUL, auditor(refusing="corrects"))
    assert standing() == AS_GRADED | {PARTS: ("known", "fluent")}
    assert [line.rpartition(": ")[2] for line in pipeline.dropped] == [
        "not so",
        "its node does not stand",
    ]


def test_a_local_server_is_told_where_each_list_must_end(model):
    fractions()
    run(model, FAITHFUL, auditor())
    lists = [r["response_format"]["json_schema"]["schema"]["properties"] for r in model.requests]
    assert all(12 <= field["maxItems"] < 20 for field in lists[0].values())
    assert lists[1]["verdicts"]["maxItems"] == 5


def test_a_claim_that_the_audit_passes_over_does_not_count(model):
    fractions()
    run(model, FAITHFUL, {"verdicts": []})
    assert standing() == AS_GRADED


def test_a_plans_topic_is_restated_and_a_probe_gets_a_statement(model):
    lesson = WrittenLesson("fractions", "Equal parts", "Common denominators")
    lesson.teach(f"{ADDING}.")
    lesson.quiz("Is a half more than a third?", "right")
    halves = "A half is larger than a third"
    nodes = [("S2", ADDING, "e4", "one denominator"), ("n", halves, "e5", "more than a third")]
    events = [("n", "probe-correct", "e5", "more than a third")]
    run(model, findings(nodes, [("n", "S1", "supports")], events), auditor())
    assert set(concepts()) == {"Equal parts", ADDING, halves}
    assert sorted(link.type for link in load_graph(Ledger()).links) == ["requires", "supports"]


def test_a_disputed_quiz_is_not_shown_to_the_model(model):
    lesson = fractions()
    lesson.log.dispute(lesson.quiz("Is the moon cheese?", "wrong", step="S1"))
    run(model, NOTHING)
    assert "cheese" not in model.sent()
    assert standing() == AS_GRADED


def test_secrets_reach_neither_the_model_nor_the_ledgers(model, home):
    secret = "ghp_" + "a1B2" * 9
    path = fractions().log.path
    path.write_text(path.read_text().replace("Slices must", f"{secret} Slices must"))
    run(model, findings([("n", f"The token is {secret}", "e4", "Slices must match")]), auditor())
    assert "The token is [REDACTED]" in concepts()
    assert secret not in model.sent() + str(ledger_bytes())


def test_a_later_model_ingest_counts_nothing_twice(model):
    lesson = fractions()
    by_rule()
    run(model, FAITHFUL, auditor())
    assert graded() == ["check-correct", "check-incorrect"]
    before = ledger_bytes()
    assert run(model)[0].status == "unchanged"
    assert (ledger_bytes(), len(model.requests)) == (before, 2)

    lesson.quiz("Is 1/4 + 1/2 equal to 3/4?", "right", step="S2")
    run(model, NOTHING)
    assert graded() == ["check-correct", "check-correct", "check-incorrect"]
    assert standing()[ADDING] == ("known", "shakily-known")
    assert standing()[ACROSS][1] is None


def read_in_part(model):
    """With a step that the model spelled out, and a node and an edge of its own."""
    lesson = WrittenLesson("Teach me fractions", "Equal parts", ADDING)
    lesson.teach("Slices must match before you count them, since a half outweighs a third.")
    lesson.quiz("Can two fifths and one fifth be counted?", "right", "both are fifths", "S1")
    missed = lesson.quiz("Is 1/2 + 1/3 equal to 5/6?", "wrong", "I add the tops and the bottoms")
    nodes = [("S1", PARTS, "e4", "Slices must match"), ("h", HALF, "e4", "a half outweighs")]
    found = findings([*nodes, BELIEF], [("h", "S1", "supports")], [PASS, MISS, SIGNAL, FLUENT])
    assert run(model, found, auditor())[1].dropped == []
    return lesson, missed


@pytest.mark.parametrize("by_rule_between", [False, True])
def test_a_resumed_lesson_keeps_its_nodes_and_sends_only_its_new_part(model, by_rule_between):
    lesson, _ = read_in_part(model)
    before = Ledger().read()
    lesson.log.user("Thanks, that will do for today.")
    if by_rule_between:
        by_rule()
    result, _ = run(model, findings([("S2", REWORDED, "e7", "will do for today")]))
    sent = model.requests[-1]["messages"][-1]["content"].partition("The lesson:\n")[2]
    assert sent == '{"entry": "e7", "learner": "Thanks, that will do for today."}'
    assert (result.gains, Ledger().read()) == ("nothing new", before)


def test_a_resumed_lesson_may_renumber_its_plan(model):
    lesson, _ = read_in_part(model)
    before = standing()
    lesson.teach(plan("A whole can be cut into parts", "Equal parts", ADDING))
    lesson.quiz("Can a cake be halved?", "right", step="S1")
    run(model, NOTHING)
    assert standing() == before | {"A whole can be cut into parts": ("known", "known")}
    graph = load_graph(Ledger())
    assert len(graph.ancestors(concepts()[ADDING].id)) == 2


def test_a_later_dispute_withdraws_its_evidence_with_no_call(model):
    lesson, missed = read_in_part(model)
    lesson.log.dispute(missed, "the key is wrong")
    assert run(model)[0].status == "ingested"
    untried = ("candidate", None)
    assert standing() == {PARTS: ("known", "fluent"), HALF: untried, ADDING: untried}


@pytest.mark.parametrize("stage", [0, 1, 2], ids=["extract", "audit", "merge"])
@pytest.mark.parametrize(
    ("faults", "code"),
    [
        ([BAD_KEY], "credentials"),
        ([RATE_LIMIT] * 2, "rate_limit"),
        ([Reply("Sure! Here it is."), Reply('{"nodes": 1}'), Reply("{")], "bad_reply"),
    ],
    ids=["key", "rate", "nonsense"],
)
def test_a_failure_at_any_stage_leaves_the_ledgers_untouched(model, stage, faults, code):
    WrittenLesson("sums", REWORDED, "Mixed numbers hold a whole and a fraction")
    run(model, NOTHING)
    fractions()
    before = ledger_bytes()
    stages = [FAITHFUL, auditor(), judge()]
    result, _ = run(model, *stages[:stage], *faults)
    assert (result.status, result.error.code) == ("failed", code)
    assert ledger_bytes() == before
    assert run(model, *stages)[0].status == "ingested"


@pytest.mark.parametrize(
    ("fault", "code"), [(SILENCE, "timeout"), (Reply(fault="drop"), "network")]
)
def test_a_server_that_stalls_or_hangs_up_fails_the_ingest(model, fault, code):
    fractions()
    result, _ = run(model, fault, fault, timeout_seconds=0.5 if code == "timeout" else 60)
    assert (result.error.code, ledger_bytes()) == (code, {})


def test_stopping_ends_the_call_under_way(model):
    fractions()
    pipeline = Pipeline(model.setting, Redactor(), is_wanted=lambda: not model.requests)
    model.play(SILENCE)
    (result,) = ingest(Ledger(), find_files(Ledger()), Redactor(), pipeline.steps)
    assert "stopped" in result.reason
    assert ledger_bytes() == {}


def shown_entries(requests):
    lines = (line for r in requests for line in r["messages"][-1]["content"].splitlines())
    return [json.loads(line) for line in lines if line.startswith('{"entry"')]


def test_a_long_session_is_split_and_nothing_is_cut(model):
    lesson = fractions()
    lecture = " ".join(f"Sentence number {n} of the lecture." for n in range(700))
    lesson.teach(lecture)
    lesson.quiz("Is this the end?", "right")
    run(model, *[NOTHING] * 20)
    shown = shown_entries(model.requests)
    assert len(model.requests) > 2
    assert "".join(entry["teacher"] for entry in shown if entry["entry"] == "e7") == lecture
    assert shown[-1]["quiz"] == "Is this the end?"
    assert all(PARTS in request["messages"][-1]["content"] for request in model.requests)


@pytest.mark.parametrize(
    "refusals", [[TOO_LONG], [PAST_LLAMA_CPP], [replace(PAST_LLAMA_CPP, status=500)] * 2]
)
def test_a_part_that_the_model_finds_too_long_is_halved(model, refusals):
    fractions()
    result, _ = run(model, *refusals, NOTHING, FAITHFUL, auditor())
    assert [e["entry"] for e in shown_entries(model.requests[-3:-1])] == [
        f"e{n}" for n in range(1, 7)
    ]
    assert (result.status, standing()[PARTS]) == ("ingested", ("known", "fluent"))


def test_a_model_too_small_for_any_part_fails_clearly(model):
    fractions()
    result, _ = run(model, *[TOO_LONG] * 10)
    assert (result.error.code, ledger_bytes()) == ("too_long", {})


def next_millisecond():
    """Lessons are taken in the order of the times in their names."""
    this = time.time_ns() // 10**6
    until(lambda: time.time_ns() // 10**6 > this)


def two_lessons(model, known, *rulings):
    WrittenLesson("sums", known, "Mixed numbers hold a whole and a remainder")
    run(model, NOTHING)
    next_millisecond()
    fractions()
    return run(model, NOTHING, judge(*rulings))[1]


def test_same_makes_an_alias_that_can_be_undone(model, embeddings):
    pipeline = two_lessons(model, REWORDED, (ADDING, REWORDED, "same"))
    assert pipeline.notices == []
    assert ADDING not in standing()
    assert standing()[REWORDED] == ("not-held", "absent")
    (merge,) = amend.merges(load_graph(Ledger()))
    amend.unmerge(Ledger(), merge.mapping.id)
    assert (standing()[REWORDED][0], standing()[ADDING][0]) == ("candidate", "not-held")


def test_related_makes_an_edge_between_sessions_that_can_be_undone(model):
    known = "A denominator says how many parts make a whole fraction"
    two_lessons(model, known, (ADDING, known, "related"))
    graph = load_graph(Ledger())
    assert concepts()[known].id in graph.ancestors(concepts()[ADDING].id)
    amend.unmerge(Ledger(), amend.merges(graph)[0].mapping.id)
    assert concepts()[known].id not in load_graph(Ledger()).ancestors(concepts()[ADDING].id)


def test_nearness_alone_merges_nothing(model):
    two_lessons(model, REWORDED, (ADDING, REWORDED, "unrelated"))
    assert {ADDING, REWORDED} <= set(concepts())
    assert [m.verdict for m in Ledger().read().mappings.values()] == ["unrelated"]


def test_a_model_cannot_merge_a_statement_with_its_negation(model):
    denial = "Fractions are not added by first giving them one denominator"
    pipeline = two_lessons(model, denial, (ADDING, denial, "same"))
    assert {ADDING, denial} <= set(concepts())
    assert "negates" in pipeline.dropped[0]


def test_two_lessons_read_again_by_a_model_are_merged_once(model):
    WrittenLesson("sums", REWORDED, "Mixed numbers hold a whole and a remainder")
    next_millisecond()
    fractions()
    by_rule()
    run(
        model,
        NOTHING,
        judge((REWORDED, ADDING, "related")),
        NOTHING,
        judge((ADDING, REWORDED, "related")),
    )
    assert len(amend.merges(load_graph(Ledger()))) == 1
    assert load_graph(Ledger()).cycles == []


def test_without_the_extra_text_similarity_proposes_and_says_so(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delitem(sys.modules, "learn_tui.core.llm.embeddings", raising=False)
    pipeline = two_lessons(model, REWORDED, (ADDING, REWORDED, "same"))
    assert "`embeddings` extra is not installed" in pipeline.notices[0]
    assert ADDING not in concepts()


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("Strings are immutable.", "Strings are mutable.", "negates"),
        ("A list can be a key.", "A list can't be a key.", "negates"),
        ("A list can be a key.", "A list cannot be a key.", "negates"),
        ("Every square is a rectangle.", "Every rectangle is a square.", "order"),
        ("Water boils at 100 degrees.", "Water boils at 90 degrees.", "number"),
        ("git branch -d deletes a branch.", "git branch -D deletes a branch.", "option"),
        ("Strings are immutable.", "Strings are not mutable.", ""),
        ("Strings are immutable.", "A string cannot change once it is made.", ""),
    ],
)
def test_false_twins(one, other, reason):
    found = false_twins(one, other)
    assert reason in found
    assert bool(found) == bool(reason)


KNOWN = ["Bread rises because of yeast.", "A car needs fuel to move.", "Owls hunt at night."]


def test_embeddings_find_a_paraphrase_with_no_word_in_common(embeddings, home):
    found = Shortlister().nearest(["Automobiles run on petrol.", "Primes never end."], KNOWN)
    assert found == [[1], []]
    assert [path.name for path in (home / ".cache").iterdir()] == ["learn-tui"]


def test_vectors_are_cached_and_a_damaged_cache_is_made_again(embeddings, monkeypatch):
    from learn_tui.core.llm.embeddings import Embedder

    vectors = Embedder().vectors(KNOWN)
    (cache,) = Path(paths.cache_dir()).glob("vectors*")
    cache.write_text("damaged " * 100)
    assert (Embedder().vectors(KNOWN) == vectors).all()
    monkeypatch.delattr(Embedder, "_embed")
    assert (Embedder().vectors(KNOWN[::-1]) == vectors[::-1]).all()
