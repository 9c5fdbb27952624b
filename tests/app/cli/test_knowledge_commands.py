import json

from command_line import data, envelope, learn
from graphs import ADDING, PARTS, SCALING, Script, fractions, take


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


def test_an_empty_graph_says_how_to_fill_it_and_writes_nothing(home):
    assert "learn-tui ingest" in learn("next").stdout
    assert learn("retract", "anything").returncode == learn("evidence", "x").returncode == 4
    assert not list(home.rglob("*.jsonl"))
