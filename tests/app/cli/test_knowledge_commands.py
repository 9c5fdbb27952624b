import json

import pytest
from command_line import data, envelope, learn
from graphs import ADDING, PARTS, SCALING, Script, fractions, states, take

from learn_tui.core.ingest.extraction import (
    ExtractedNode,
    Extraction,
    MergeDecision,
    Origin,
    to_records,
)
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import Event, Node, now


def statements(rows):
    return [row["statement"] for row in rows]


def test_a_folder_is_ingested_and_a_bad_file_hides_nothing(home):
    fractions("good", T1=True).save("old/deep/good.jsonl")
    Script("chat").save("old/chat.jsonl")
    (home / "old/other.jsonl").write_text('{"a": 1}\n')
    (home / "old/bad.mmd").write_text("sequenceDiagram")
    answer = envelope("ingest", "old", "--no-model")
    counts = [answer["data"][status] for status in ("ingested", "skipped", "failed")]
    assert counts == [1, 2, 1]
    assert "bad.mmd: no mermaid flowchart" in answer["errors"][0]["message"]
    assert "1 unchanged" in learn("ingest").stdout


def test_a_named_file_that_is_missing_or_no_session_is_an_error(home):
    (home / "notes.txt").write_text("hello")
    assert learn("ingest", "nowhere.jsonl").returncode == 4
    done = learn("ingest", "notes.txt")
    assert done.returncode == 1 and "not a pi session" in done.stderr


def test_graph_next_and_evidence_tell_one_story():
    script = fractions(G=True, T1=False)
    take(script)
    graph = data("graph")
    names = {node["id"]: node["statement"] for node in graph["nodes"]}
    assert {(names[e["from"]], names[e["to"]], e["type"]) for e in graph["edges"]} == {
        (PARTS, ADDING, "requires"),
        (SCALING, ADDING, "requires"),
    }
    assert json.loads(learn("graph", "--format", "json").stdout) == graph
    assert learn("graph").stdout.startswith("graph TD\n")

    found = data("next", "--goal", "common denominator")
    assert (statements(found["territory"]), statements(found["repairs"])) == ([SCALING], [PARTS])
    assert statements(found["conversions"]) == [PARTS, SCALING]

    (event,) = data("evidence", "equal size")["events"]
    assert (event["kind"], event["session"]) == ("check-incorrect", "s1")
    assert event["entryId"] == script.leaf
    assert event["evidence"] == {"quizQuestion": "Question on T1?", "answer": ["no"]}
    assert f"Weakest link: ✗ {PARTS}" in learn("evidence", ADDING).stdout


def test_the_ids_that_are_printed_undo_a_merge_and_the_undoing():
    take(fractions("first"), fractions("second", day=2))
    said = learn("unmerge", learn("merges").stdout.split()[0]).stdout
    assert len(data("merges")["merges"]) == 2
    data("retract", said.split()[-1].strip("`."))
    assert len(data("graph")["nodes"]) == 3
    assert learn("unmerge", "map_zzz").returncode == 4


def test_a_merge_by_hand_joins_evidence_and_edges_and_can_be_undone_and_made_again(home):
    (home / "plan.mmd").write_text("graph TD\nA[Slices must match] --> B[Ratios]")
    take("plan.mmd", fractions(T1=True))
    apart = data("graph")
    for _ in range(2):
        said = learn("merge", "equal size", "slices").stdout
        take(fractions(T1=True), fractions("again", day=2))
        assert (states()["Slices must match"], PARTS in states()) == ("known", False)
        assert data("evidence", "slices")["dependants"] == 2
        assert "joined by you" in learn("merges").stdout
        data("unmerge", said.split()[-1].strip("`."))
        assert data("graph")["nodes"] == apart["nodes"]


def test_a_merge_by_hand_keeps_what_two_machines_ingested_apart_together(home):
    take(fractions("here"))
    other = Ledger(home / "other")
    take(fractions("there", day=2), ledger=other)
    for path in other.folder.glob("*.jsonl"):
        with open(Ledger().folder / path.name, "ab") as ledger:
            ledger.write(path.read_bytes())
    data("merge", PARTS, SCALING)
    assert set(states()) == {SCALING, ADDING}


@pytest.mark.parametrize(
    ("names", "code", "reason"),
    [
        (("root", "Root"), 2, "one node"),
        (("root", "crown"), 2, "“Trunk” lies between"),
        (("crown", "root"), 2, "“Trunk” lies between"),
        (("root", "myth"), 2, "a truth and a misconception"),
        (("root", "nothing"), 4, "no node matches"),
    ],
)
def test_a_merge_that_would_spoil_the_graph_is_refused(home, names, code, reason):
    (home / "plan.mmd").write_text("graph TD\nRoot --> Trunk --> Crown")
    take("plan.mmd")
    Ledger().commit("test", [Node(id="m", statement="A myth", kind="misconception")])
    done = learn("merge", *names)
    assert (done.returncode, reason in done.stderr, len(states())) == (code, True, 4)


@pytest.mark.parametrize(("first", "second"), [("Old", "New"), ("New", "Old")])
def test_the_arrow_of_a_link_starts_at_the_prerequisite(first, second):
    link = MergeDecision("n", "old", "related", "a model", 0.9, "requires", first == "Old")
    new = Extraction(session="s", nodes=(ExtractedNode(local_id="n", statement="New"),))
    Ledger().commit("test", [Node(id="old", statement="Old"), *to_records(new, [link], Origin(1))])
    assert f"is needed for the second\n    {first}\n  → {second}\n" in learn("merges").stdout


def test_the_outline_marks_a_false_statement_and_explains_its_signs():
    myth = Node(id="m", statement="A myth", kind="misconception", replaced_by="t")
    shown = Event(id="e1", node="m", kind="misconception-signaled", timestamp=1)
    mended = Event(id="e2", node="t", kind="check-correct", timestamp=now())
    Ledger().commit("test", [Node(id="t", statement="A fact"), myth, shown, mended])
    nodes, legend = learn("graph", "--format", "text").stdout.split("\n\n")
    assert "⊘ False: A myth" in nodes and "● A fact" in nodes
    assert [line.split(":")[0] for line in legend.splitlines()] == ["● understood", "⊘ cleared"]


def test_an_empty_graph_says_how_to_fill_it_and_writes_nothing(home):
    assert "learn-tui ingest" in learn("next").stdout
    assert learn("retract", "anything").returncode == learn("evidence", "x").returncode == 4
    assert not list(home.rglob("*.jsonl"))
