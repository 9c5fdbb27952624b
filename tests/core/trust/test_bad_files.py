"""One bad file is read, or named and passed over. It hides no other."""

import json
import os
import shutil

import pytest
from command_line import data, envelope, learn
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from stores import captured, terraphim_text

from learn_tui.app.cli.dispatch import dispatch
from learn_tui.core import worker
from learn_tui.core.learnings import catalog, decisions, rule_index
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes import cause_index

ERROR = "git: 'psuh' is not a git command."
KEYS = "id command exit_code captured_at working_dir correction correction_type cured_by tags"
KEYS += " project actor author session transcript run_key type learn_tui session_id unknown"
ODD_TEXT = st.lists(
    st.sampled_from(["\ud83d", "\ude80", "\0", "\n", "\x1b[2J", "~", "/", " ", "a", "é", "'", "["]),
    max_size=5,
).map("".join)
ODD = st.recursive(
    ODD_TEXT | st.sampled_from([None, True, -1, 10**30, float("nan"), float("inf")]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(ODD_TEXT, inner, max_size=2),
    max_leaves=3,
)
RAW = ["9999-12-31T23:59:59Z", "0001-01-01", "9" * 5000, "[" * 2000, "*a", "!!binary x", "~\0"]
RAW += ['"\\UFFFFFFFF"', "correction", "user-corrected"]
RAW.append("[&a0 [x], " + ", ".join(f"&a{n + 1} [*a{n}, *a{n}, *a{n}]" for n in range(40)) + "]")
KINDS = ["advice", "advice-proposed", "advice-declined", "advice-wrong", "rule-off", "rule-failed"]
FIELDS = ["text", "texts", "by", "label", "language", "rule", "command", "error", "fix", "message"]
UNSHRUNK = [Phase.explicit, Phase.generate]  # an example runs a dozen commands


@pytest.fixture
def good(project):
    captured("git psuh", ERROR, session="earlier", days_ago=1)
    return captured("git psuh", ERROR, correction="git push", session="later")


@pytest.fixture
def store(project):
    return project / ".terraphim/learnings"


def all_still_answer(good, capsys):
    def answer(*words):
        code = dispatch([*words, "--json"])
        said = json.loads(capsys.readouterr().out)
        assert code == 0, said["errors"]
        assert dispatch(list(words)) == 0
        capsys.readouterr()
        return json.dumps(said)

    listed = answer("list")
    assert good.id in listed
    assert good.id in answer("query", "psuh")
    assert "git push" in answer("suggest", "git psuh", "--error", ERROR)
    assert "psuh" in answer("mistakes")
    answer("rules")
    answer("rules", "--write", "-")
    assert worker.after_change(Workspace(), everywhere=True).problems == ()
    return listed


@settings(max_examples=30, phases=UNSHRUNK)
@given(
    st.dictionaries(
        st.sampled_from(KEYS.split()),
        ODD.map(json.dumps) | st.sampled_from(RAW),
        min_size=1,
        max_size=2,
    )
)
@example({"tags": RAW[-1]})
@example({"captured_at": RAW[0]})
@example({"working_dir": '"~\\0"', "project": "other"})
@example(dict.fromkeys(["command", "correction", "cured_by", "session", "project"], '"a\\ud83d"'))
def test_any_front_matter_is_read_or_named(good, store, capsys, odd):
    front = {"id": "odd-1", "command": "make", "exit_code": "2", "captured_at": "2026-04-25"} | odd
    lines = "".join(f"{key}: {value}\n" for key, value in front.items())
    (path := store / "learning-odd-1.md").write_text(f"---\n{lines}---\n\n## Error Output\n\nno\n")
    all_still_answer(good, capsys)
    workspace = Workspace()
    seen = [*catalog.learnings(workspace, catalog.Filter()), *catalog.unreadable(workspace)]
    assert [it.path for it in seen].count(str(path)) == 1


@settings(max_examples=30, phases=UNSHRUNK)
@given(
    st.sampled_from(KINDS) | ODD,
    st.none() | ODD_TEXT,
    st.dictionaries(st.sampled_from(FIELDS), ODD, max_size=4),
    st.dictionaries(st.sampled_from([*FIELDS, "exit_code"]), ODD, max_size=2),
    st.booleans(),
)
def test_any_decision_is_read_or_named(good, capsys, kind, subject, details, anchor, private):
    workspace = Workspace()
    cause_index.catch_up(workspace)
    if subject is None:
        (subject,) = workspace.index.db.execute("SELECT cause FROM causes").fetchone()
    examples = [{"command": "make", "error": "no", "exit_code": 2} | anchor]
    stored = {"format": 1, "kind": kind, "subject": subject, "details": details}
    folder = decisions.folder_of(workspace.stores[private])
    os.makedirs(folder, exist_ok=True)
    with open(f"{folder}/odd.json", "w") as file:
        json.dump(stored | {"examples": examples}, file)
    all_still_answer(good, capsys)
    assert (b"decisions/odd.json",) in workspace.index.db.execute("SELECT name FROM files")


def test_an_escaped_emoji_and_a_name_that_is_no_utf8_are_read(store):
    text = '---\ncommand: make\ncaptured_at: 2026-04-25\ntags: ["\\ud83d\\ude80"]\n---\n'
    (store / "learning-caf\udce9.md").write_text(text)
    assert [it["tags"] for it in data("list")["learnings"]] == [["🚀"]]


def test_a_file_that_trips_the_engine_is_named(good, store, monkeypatch):
    def tripping(db, row, number, learning):
        return 1 / (learning.command != "make")

    monkeypatch.setattr(rule_index, "add_example", tripping)
    (path := store / "learning-odd.md").write_text(terraphim_text("make", "no"))
    worker.refresh(workspace := Workspace())
    assert [it.path for it in catalog.unreadable(workspace)] == [str(path)]
    assert catalog.count(workspace) == 2
    assert len(catalog.find(workspace, catalog.Filter("psuh"))) == 2


@pytest.mark.parametrize("name", ["", "decisions", "learning-a.md", "decisions/rule-off-a.json"])
@pytest.mark.parametrize(
    "spoil",
    [lambda it: it.write_bytes(b"\xff"), lambda it: it.symlink_to(it.name), os.mkfifo],
    ids=["file", "loop", "pipe"],
)
def test_what_is_not_what_its_name_says_is_named_until_it_goes(store, capsys, name, spoil):
    captured("git psuh", ERROR, session="earlier", days_ago=1, private=True)
    good = captured("git psuh", ERROR, correction="git push", private=True)
    store.rmdir()
    (path := store / name).parent.mkdir(parents=True, exist_ok=True)
    spoil(path)
    shown = str(path).partition("/shop/")[2]
    assert shown in all_still_answer(good, capsys)
    dispatch(["doctor"])
    assert shown in capsys.readouterr().out
    path.unlink()
    worker.refresh(workspace := Workspace())
    assert catalog.unreadable(workspace) == []


@pytest.mark.parametrize(
    "mark", [" (conflicted copy 2026-04-25)", ".sync-conflict-20260425-1-AB", " 2", "-LAPTOP"]
)
def test_a_conflicted_copy_is_named_for_as_long_as_its_original_is_there(good, mark):
    copy = shutil.copy(good.path, f"{good.path[:-3]}{mark}.md")
    listed = envelope("list")
    assert [it["id"] for it in listed["data"]["learnings"]].count(good.id) == 1
    assert mark in str(listed["data"]["unreadable"])
    assert f"{mark}.md: it is a conflicted copy" in learn("doctor").stdout
    os.rename(good.path, "aside")
    assert data("list")["learnings"][0]["path"] == copy
    os.rename("aside", good.path)
    assert mark in str(data("list")["unreadable"])


def test_a_conflicted_copy_of_a_decision_does_not_outlast_its_undoing(good, store):
    rule = data("rules")["rules"][0]["id"]
    data("rules", "--off", rule)
    (original,) = store.parents[2].rglob("rule-off-????????????????????????.json")
    shutil.copy(original, original.with_stem(f"{original.stem} (conflicted copy)"))
    data("rules", "--on", rule)
    assert "git push" in learn("suggest", "git psuh", "--error", ERROR).stdout
    assert "it is a conflicted copy" in learn("doctor").stdout
