import json
import random
import shutil
import subprocess
import sys

import pytest
from graphs import ADDING, PARTS, SCALING, by_statement, fractions, ledger_bytes, states, take

from learn_tui.core.errors import NotFoundError, UsageError
from learn_tui.core.knowledge import amend
from learn_tui.core.knowledge.export import graph_json
from learn_tui.core.knowledge.graph import ledger_problems, load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import Event, Node
from learn_tui.core.knowledge.what_next import what_next


def picture(ledger=None):
    graph = load_graph(ledger or Ledger())
    events = {c.id: [e.id for e in c.events] for c in graph.nodes.values()}
    return graph_json(graph), events, [(r.node.id, r.why) for r in what_next(graph).territory]


@pytest.mark.parametrize("name", ["sessions", "nodes", "edges", "events", "mappings", "batches"])
def test_a_write_cut_short_in_any_ledger_leaves_the_session_out_until_it_is_tried_again(name):
    take(fractions("first", T1=True))
    before, old = picture(), ledger_bytes()
    second = fractions("second", day=2, T1=False, T2=True)
    take(second)
    after, new = picture(), ledger_bytes()
    order = [f"{n}.jsonl" for n in ("sessions", "nodes", "edges", "events", "mappings", "batches")]
    for file in order[order.index(f"{name}.jsonl") :]:
        torn = new[file][:-20] if file.startswith(name) else old.get(file, b"")
        (Ledger().folder / file).write_bytes(torn)

    assert picture() == before
    assert take(second).status == "ingested"
    assert picture() == after != before
    (problem,) = ledger_problems(Ledger())
    assert f"{name}.jsonl:" in problem and "torn" in problem


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b"\xff\xfe", "not JSON"),
        (b"[1]", "record"),
        (b'{"id": "e", "node": "n", "kind": "guessed"}', "kind"),
        (b'{"id": "e", "node": "n", "kind": "taught", "timestamp": 1e30}', "timestamp"),
        (b'{"id": "e", "v": 2}', "upgrade"),
    ],
)
def test_a_bad_line_is_reported_and_hides_nothing(line, reason):
    take(fractions(T1=True))
    before, events = picture(), Ledger().folder / "events.jsonl"
    events.write_bytes(line + b"\n" + events.read_bytes())
    assert picture() == before
    (problem,) = ledger_problems(Ledger())
    assert "events.jsonl:1:" in problem and reason in problem


def test_ledgers_as_an_editor_saves_them_read_the_same():
    take(fractions(T1=True))
    before = picture()
    for name, content in ledger_bytes().items():
        (Ledger().folder / name).write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n\r\n"))
    assert (picture(), ledger_problems(Ledger())) == (before, [])


def test_a_lost_line_is_named_and_ingesting_again_restores_it():
    script = fractions(T1=True)
    take(script)
    before, nodes = picture(), Ledger().folder / "nodes.jsonl"
    nodes.write_text(nodes.read_text().partition("\n")[2])
    assert "nodes.jsonl lacks" in ledger_problems(Ledger())[0]
    assert take(script).added == {"nodes": 1}
    assert picture() == before


def test_writers_in_several_processes_do_not_interleave():
    code = """
import sys
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import Node
for batch in range(5):
    ids = [f"{sys.argv[1]}-{batch}-{n}" for n in range(40)]
    Ledger().commit("test", [Node(id=name, statement="x" * 2000) for name in ids])
"""
    writers = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    records = Ledger().read()
    assert (len(records.nodes), records.problems) == (600, ())
    assert len({batch.timestamp for batch in Ledger().history().batches.values()}) == 15


def test_two_machines_joined_by_git_give_one_graph_in_any_order(home):
    def git(ledger, *words):
        identity = ("-c", "user.name=t", "-c", "user.email=t@example.com")
        subprocess.run(["git", *identity, *words], cwd=ledger.folder, check=True)

    here, there = Ledger(home / "here"), Ledger(home / "there")
    take(fractions("common", T1=True), ledger=here)
    for words in (("init", "-q"), ("add", "."), ("commit", "-qm", "start")):
        git(here, *words)
    shutil.copytree(here.data_dir, there.data_dir)

    both = fractions("both", day=2, T2=False)
    take(both, ledger=here)
    amend.mark(here, by_statement(here)[ADDING], True)
    both.quiz("Again?", step="T2")
    take(both, ledger=there)
    amend.retract(there, by_statement(there)[PARTS].events[0].id)
    for ledger in (here, there):
        git(ledger, "add", ".")
        git(ledger, "commit", "-qm", "more")
    git(here, "pull", "-q", "--no-rebase", "--no-edit", str(there.folder))

    assert states(here) == {PARTS: "candidate", SCALING: "known", ADDING: "known"}
    assert len(by_statement(here)[SCALING].events) == 2
    joined, chance = picture(here), random.Random(0)
    for _ in range(10):
        for path in here.folder.glob("*.jsonl"):
            lines = path.read_text().splitlines(keepends=True)
            path.write_text("".join(chance.sample(lines, len(lines)) + lines[:1]))
        assert picture(Ledger(here.data_dir)) == joined


def test_unmerging_gives_exactly_the_graphs_of_the_two_sessions_and_lasts(home):
    first, second = fractions("first", T1=True), fractions("second", day=2, T1=False)
    apart = [Ledger(home / name) for name in ("one", "other")]
    for script, ledger in zip((first, second), apart, strict=True):
        take(script, ledger=ledger)
    take(first, second)
    assert states()[PARTS] == "not-held" and len(states()) == 3

    written = ledger_bytes()
    for merge in amend.merges(load_graph(Ledger())):
        amend.unmerge(Ledger(), merge.mapping.id[:12])
    assert all(ledger_bytes()[name].startswith(content) for name, content in written.items())
    second.user("Thanks")
    take(first, second)
    (graph, events, _), (one, one_events, _), (other, other_events, _) = map(
        picture, (None, *apart)
    )
    assert graph["nodes"] == one["nodes"] + other["nodes"]
    assert sorted(map(str, graph["edges"])) == sorted(map(str, one["edges"] + other["edges"]))
    assert events == one_events | other_events


@pytest.mark.parametrize("kind", ["nodes", "edges", "events", "sessions", "mappings"])
def test_a_retraction_outlasts_another_ingest_and_can_be_retracted_itself(kind):
    scripts = fractions("first", T1=True), fractions("second", day=2, T2=False)
    take(*scripts)
    before, record = picture(), min(getattr(Ledger().read(), kind))
    for _ in range(2):
        change = amend.retract(Ledger(), record)
        take(*scripts)
        assert picture() != before
        assert record not in getattr(Ledger().read(), kind)
        with pytest.raises(NotFoundError, match=change.batch):
            amend.retract(Ledger(), record)
        amend.retract(Ledger(), change.batch)
        assert picture() == before


def test_retracting_a_merged_node_or_edge_takes_it_from_every_session():
    take(fractions("first"), fractions("second", day=2))
    amend.retract(Ledger(), picture()[0]["edges"][0]["id"])
    assert len(picture()[0]["edges"]) == 1
    amend.retract(Ledger(), by_statement()[ADDING].id)
    assert set(states()) == {PARTS, SCALING}


def test_an_ambiguous_or_empty_id_retracts_nothing():
    take(fractions())
    before = ledger_bytes()
    for prefix in ("node_", " "):
        with pytest.raises(UsageError):
            amend.retract(Ledger(), prefix)
    assert ledger_bytes() == before


def test_a_batch_of_events_may_point_at_learnings_and_is_written_once():
    records = [
        Node(id="belief", statement="git push needs no upstream", kind="misconception"),
        Event(id="e1", node="belief", kind="misconception-signaled", learning="3f9c1a"),
    ]
    first, written = Ledger().commit("mistake", records), ledger_bytes()
    assert Ledger().commit("mistake", records) == first
    assert ledger_bytes() == written
    assert what_next(load_graph(Ledger())).repairs[0].node.events[0].learning == "3f9c1a"


@pytest.fixture
def learnharness():
    """Ledgers as learnharness writes them: no batches, and a merge made by rewriting."""

    def node(name, statement, kind="truth"):
        fields = {"kind": kind, "domain": "maths", "state": "known", "createdAt": 1}
        return {"id": name, "statement": statement, **fields}

    def event(name, node, kind, session, entry):
        fields = {"session": session, "entryId": entry, "timestamp": int(name[-1])}
        evidence = {"quizQuestion": "1/2 + 1/3?", "answer": ["2/5"]}
        return {"id": name, "node": node, "kind": kind, "evidence": evidence, **fields}

    provenance = {"session": "s1", "entryId": "e2"}
    ledgers = {
        "sessions": [
            {"id": name, "startedAt": "2026-01-05T10:00:00Z", "topic": "t", "file": "/gone.jsonl"}
            for name in ("s1", "s2")
        ],
        "nodes": [
            node("n_a", PARTS),
            node("n_b", ADDING),
            node("n_m", "Add across", "misconception"),
        ],
        "edges": [
            {"id": "x", "from": "n_a", "to": "n_b", "type": "requires", "provenance": provenance}
        ],
        "events": [
            event("ev_1", "n_a", "probe-correct", "s1", "e5"),
            event("ev_2", "n_b", "check-incorrect", "s1", "e7"),
            event("ev_3", "n_m", "misconception-signaled", "s1", "e7"),
            event("ev_4", "n_a", "check-incorrect", "s2", "e5"),
        ],
        "mappings": [
            {
                "sessionNodeRef": {"session": "s2", "localId": "n1"},
                "canonicalNode": "n_a",
                "decidedBy": "llm-adjudication",
                "confidence": 0.9,
                "sessionStatement": "Like parts add",
            }
        ],
    }
    Ledger().folder.mkdir(parents=True)
    for name, lines in ledgers.items():
        (Ledger().folder / f"{name}.jsonl").write_text("".join(json.dumps(x) + "\n" for x in lines))


def test_learnharness_ledgers_open_and_their_merges_can_be_undone(learnharness):
    assert ledger_problems(Ledger()) == []
    assert states()[PARTS] == "not-held"
    assert by_statement()["Add across"].replaced_by == "n_b"
    (merge,) = amend.merges(load_graph(Ledger()))
    amend.unmerge(Ledger(), merge.mapping.id)
    assert (states()[PARTS], states()["Like parts add"]) == ("known", "not-held")


def test_a_session_that_learnharness_ingested_gains_only_its_new_answers(learnharness):
    script = fractions("s1", T1=True, G=False)
    assert take(script).status == "unchanged"
    script.quiz("Again?", step="G")
    assert take(script).added["events"] == 1
    assert [e.kind for e in by_statement()[ADDING].events] == ["check-incorrect", "check-correct"]
    assert by_statement()["Add across"].knowing is None


def test_equal_statements_that_first_meet_in_a_union_merge_are_one_node_until_unmerged(home):
    here, there = Ledger(home / "here"), Ledger(home / "there")
    take(fractions("first", T1=True), ledger=here)
    take(fractions("second", day=2, T1=False), ledger=there)
    for path in there.folder.glob("*.jsonl"):
        with open(here.folder / path.name, "ab") as joined:
            joined.write(path.read_bytes())

    graph = load_graph(here)
    assert (len(graph.nodes), states(here)[PARTS]) == (3, "not-held")
    merge = next(m for m in amend.merges(graph) if m.into.statement == PARTS)
    amend.unmerge(here, merge.mapping.id)
    parted = [c.state for c in load_graph(here).nodes.values() if c.statement == PARTS]
    assert parted == ["known", "not-held"]


def test_a_time_may_have_a_fraction_of_a_millisecond():
    folder = Ledger().folder
    folder.mkdir(parents=True)
    (folder / "nodes.jsonl").write_text('{"id": "n", "statement": "s", "createdAt": 1767.5}\n')
    assert Ledger().read().nodes["n"].created_at == 1767
