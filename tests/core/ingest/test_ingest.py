import pytest
from graphs import (
    ADDING,
    PARTS,
    PLAN,
    SCALING,
    Script,
    by_statement,
    fractions,
    ledger_bytes,
    states,
    take,
)

from learn_tui.core.errors import LearnError, NetworkError
from learn_tui.core.ingest.by_rule import extract_by_rule
from learn_tui.core.ingest.extraction import MergeDecision
from learn_tui.core.ingest.ingest import ModelSteps, find_files, ingest_samples
from learn_tui.core.knowledge import amend
from learn_tui.core.knowledge.graph import ledger_problems, load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.what_next import what_next


def reworded(lesson):
    found = extract_by_rule(lesson)
    nodes = tuple(n.model_copy(update={"statement": f"{n.statement}!"}) for n in found.nodes)
    return found.model_copy(update={"nodes": nodes})


def model(extract=reworded, merge=lambda nodes, others: ()):
    return ModelSteps("test:model", extract, merge)


def event_count():
    return len(Ledger().read().events)


def test_ingesting_again_adds_nothing_and_growth_adds_only_what_is_new():
    script = fractions(T1=True)
    assert take(script).added == {"sessions": 1, "nodes": 3, "edges": 2, "events": 1}
    written = ledger_bytes()
    assert take(script).status == take(*find_files(Ledger())).status == "unchanged"
    assert ledger_bytes() == written

    script.quiz("More?", False, step="T2")
    assert take(script).added == {"events": 1}
    grown = {name for name, content in ledger_bytes().items() if content != written[name]}
    assert grown == {"events.jsonl", "batches.jsonl"}


def test_an_older_copy_does_not_take_evidence_away():
    take(fractions(T1=True, T2=True))
    assert "longer copy" in take(fractions(T1=True)).reason
    assert states()[SCALING] == "known"


def test_a_branch_that_is_left_stops_counting_until_it_is_returned_to():
    script = fractions()
    fork, answered = script.leaf, script.quiz("Well?", step="T1")
    for leaf, state in ((answered, "known"), (fork, "candidate"), (answered, "known")):
        script.leaf = leaf
        script.user("Go on")
        take(script)
        assert states()[PARTS] == state


@pytest.mark.parametrize("first", [None, model()])
def test_a_dispute_after_the_first_ingest_withdraws_the_answer(first):
    script = fractions(T1=False)
    take(script, steps=first)
    script.dispute(script.leaf)
    assert take(script).superseded == 1
    assert event_count() == 0


def test_a_model_supersedes_the_rules_once_and_rules_then_add_beside_it():
    script = fractions(T1=True)
    take(script)
    batch = take(script, steps=model()).batch
    assert (states()[f"{PARTS}!"], len(states()), event_count()) == ("known", 3, 1)
    assert take(script, steps=model(extract=None)).status == take(script).status == "unchanged"

    undone = amend.retract(Ledger(), batch)
    assert (states()[PARTS], len(states()), event_count()) == ("known", 3, 1)
    amend.retract(Ledger(), undone.batch)

    for count in (2, 3):
        script.quiz("More?", step="T2")
        take(script)
        assert (states()[f"{PARTS}!"], event_count()) == ("known", count)


def test_the_learners_marks_and_retractions_outlast_a_new_reading():
    script = fractions(T1=False)
    take(script)
    amend.mark(Ledger(), by_statement()[SCALING], True)
    amend.retract(Ledger(), by_statement()[PARTS].events[0].id)
    take(script, steps=model())
    assert (states()[SCALING], states()[f"{PARTS}!"]) == ("known", "candidate")


def test_a_related_verdict_draws_an_edge_that_goes_with_its_mapping():
    take(fractions("first"))
    anchor = by_statement()[ADDING].id
    steps = model(merge=lambda nodes, _: [MergeDecision(nodes[0].local_id, anchor, "related")])
    take(fractions("second", day=2), steps=steps)
    graph = load_graph(Ledger())
    assert [link.type for link in graph.links if link.source == anchor] == ["supports"]
    amend.unmerge(Ledger(), amend.merges(graph)[0].mapping.id)
    assert len(load_graph(Ledger()).links) == 4


@pytest.mark.parametrize(("error", "tried"), [(LearnError, 2), (NetworkError, 1)])
def test_a_failing_model_leaves_the_ledgers_alone(error, tried):
    def fail(lesson):
        raise error("no answer")

    results = take(fractions("a"), fractions("b"), steps=model(fail))
    assert len(results if isinstance(results, list) else [results]) == tried
    assert ledger_bytes() == {}


def test_secrets_reach_neither_the_ledgers_nor_the_copy_nor_the_model(home):
    secret = "ghp_" + "a1B2c3" * 6
    script = Script(topic=f"Why is {secret} refused?")
    script.plan(PLAN.replace("equal", secret))
    script.quiz(f"Is {secret} valid?", note=f"mine is {secret}")
    script.add("custom", data={"password": "plain words here"})
    (home / "plan.mmd").write_text(f'graph TD\n{secret} --> B["{secret}"]\n!! {secret}')
    seen = []
    _, plan = take(script, "plan.mmd", steps=model(lambda x: seen.append(x) or reworded(x)))
    stored = "".join(p.read_text() for p in Ledger().data_dir.rglob("*.jsonl"))
    assert "[REDACTED]" in stored and "plain words here" not in stored
    assert secret[4:] not in stored + repr(seen) + repr(plan.problems)


def test_a_session_id_cannot_lead_out_of_the_sessions_folder(home):
    script = fractions("../../escape", T1=True)
    take(script.save(home / "odd.jsonl"))
    assert [path.parent for path in home.rglob("*.jsonl") if "graph" not in path.parts] in (
        [home, Ledger().sessions_dir],
        [Ledger().sessions_dir, home],
    )


def test_sessions_without_a_lesson_are_skipped_and_not_copied():
    chat, coding, other = Script("chat"), Script("coding"), fractions("other", T1=True)
    call = {"type": "toolCall", "id": "c", "name": "bash", "arguments": {}}
    coding.add("message", message={"role": "assistant", "content": [call]})
    coding.plan()
    other.lines[0]["kind"] = "exam"
    assert [result.status for result in take(chat, coding, other)] == ["skipped"] * 3
    assert not Ledger().data_dir.exists()


def test_a_forked_session_does_not_repeat_the_answers_that_it_inherited():
    original, fork = fractions("original", T1=True), fractions("fork", T1=True)
    fork.quiz("More?", step="T1")
    take(original, fork)
    assert len(by_statement()[PARTS].events) == 2


def test_a_plan_alone_gives_candidates_and_follows_its_file(home):
    note = home / "syllabus.md"
    note.write_text(
        f"# Year 5 maths\n\n{PLAN}\n```mermaid\ngraph LR\nG[{ADDING}] --> T1[Sums]\n```"
    )
    assert take(note).added == {"sessions": 1, "nodes": 4, "edges": 3}
    assert set(states().values()) == {"candidate"}
    assert by_statement()["Sums"].domain == "Year 5 maths"
    assert take(note).status == "unchanged"

    amend.mark(Ledger(), by_statement()[PARTS], True)
    note.write_text(note.read_text().replace("Sums", "Mixed numbers"))
    assert take(note).added == {"nodes": 1, "edges": 1}
    assert "Sums" not in states() and states()[PARTS] == "known"

    take(fractions(T1=False))
    assert states()[PARTS] == "not-held"


def test_the_sample_lessons_show_everything_that_the_graph_can_say():
    assert [(r.status, r.problems) for r in ingest_samples(Ledger())] == [("ingested", [])] * 4
    graph = load_graph(Ledger())
    found = what_next(graph)
    assert found.territory and found.repairs and found.conversions
    assert [c.statement[:14] for c in graph.nodes.values() if c.floating] == ["Rebase replays"]
    assert len(amend.merges(graph)) == 2
    assert ledger_problems(Ledger()) == []


def test_an_arrow_runs_as_drawn_and_a_label_that_reads_otherwise_is_pointed_out(home):
    plan = home / "plan.mmd"
    plan.write_text("graph TD\nA[Calculus] -->|needs| B[Algebra]")
    (problem,) = take(plan).problems
    assert "“needs” on an arrow does not turn it" in problem
    nodes = by_statement()
    assert load_graph(Ledger()).ancestors(nodes["Algebra"].id) == {nodes["Calculus"].id}
