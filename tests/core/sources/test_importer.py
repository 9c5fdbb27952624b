import json
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from command_line import PROGRAM, envelope, learn
from transcripts import (
    CODEX_HEADER,
    PI_HEADER,
    START,
    atuin,
    claude_run,
    codex_call,
    codex_output,
    pi_run,
    write,
)

from learn_tui.core import worker
from learn_tui.core.errors import NotFoundError
from learn_tui.core.learnings import catalog, library
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.sources.importer import import_history
from learn_tui.core.sources.surroundings import runs_around

TYPO = claude_run("a", "gti status", 127, "gti: command not found")
MENDED = claude_run("b", "git status", at=5)


def counts(*places, **options):
    summary = import_history(Workspace(), [str(place) for place in places], **options)
    return summary.runs, summary.failures, summary.added, summary.fixes


def stored():
    workspace = Workspace()
    worker.refresh(workspace)
    return list(catalog.load(workspace, catalog.find(workspace, catalog.Filter())).values())


def test_a_bare_import_finds_every_source_and_stores_privately(home, project):
    write(home / ".claude/projects/-srv-shop/s1/subagents/agent-1.jsonl", *TYPO, *MENDED)
    call = (
        codex_call("k", "shell_command", command="make"),
        codex_output("k", "Exit code: 2\nOutput:"),
    )
    write(home / ".codex/sessions/2026/05/28/rollout-1.jsonl", CODEX_HEADER, *call)
    failed = pi_run("a", None, "sl", "Command exited with code 127", True)
    write(home / ".pi/agent/sessions/--srv-shop--/1.jsonl", PI_HEADER, *failed)
    # atuin saw the agent's typo too.
    atuin(home / ".local/share/atuin/history.db", ("a", 1, 127, "gti status"), ("b", 9, 1, "cd x"))
    assert counts() == (6, 5, 4, 1)
    assert {it.actor for it in stored()} == {"claude", "codex", "pi", "human"}
    assert {(it.source, it.working_dir) for it in stored()} == {("Global", "/srv/shop")}
    assert counts() == (0, 0, 0, 0)
    assert counts(again=True) == (6, 5, 0, 0)


def test_a_grown_transcript_gives_the_fix_of_its_earlier_part(home):
    path = write(home / "t.jsonl", *TYPO)
    assert counts(path) == (1, 1, 1, 0)
    assert counts(write(path, *MENDED, mode="a")) == (1, 0, 0, 1)
    assert stored()[0].correction == "git status"


def test_a_fork_adds_only_its_own_part(home):
    write(home / "in/1.jsonl", *TYPO)
    write(home / "in/2.jsonl", *TYPO, *MENDED)
    assert counts(home / "in") == (2, 1, 1, 1)


def test_no_fix_comes_from_another_branch(home):
    failed = pi_run("b", "a", "gti log", "Command exited with code 127", True)
    records = (*pi_run("a", None, "ls"), *failed, *pi_run("c", "a", "git log"))
    assert counts(write(home / "t", PI_HEADER, *records)) == (3, 1, 1, 0)


def test_what_was_deleted_stays_away_unless_the_whole_store_went(home):
    path = write(home / "t", *TYPO)
    counts(path)
    library.delete(Workspace(), [stored()[0].path])
    assert counts(path, again=True) == (1, 1, 0, 0)
    shutil.rmtree(Workspace().global_store.folder)
    assert counts(path) == (1, 1, 1, 0)


def test_a_dry_run_and_since_hold_nothing_back_from_a_later_import(home):
    path = write(home / "t", *TYPO, *MENDED, *claude_run("c", "make", 2, at=100))
    assert counts(path, dry_run=True) == (3, 2, 2, 1)
    assert stored() == []
    assert counts(path, since=START + 50) == (1, 1, 1, 0)
    assert counts(path) == (3, 2, 1, 1)


def test_runs_without_a_time_are_each_stored_once(home):
    path = write(home / "t", *[{"command": "make", "exit_code": 2}] * 2)
    assert counts(path) == (2, 2, 2, 0)
    assert counts(path, again=True) == (2, 2, 0, 0)


def long_transcript(path, pairs):
    padding = {"type": "progress", "sessionId": "s1", "data": "x" * 40_000}
    records = []
    for n in range(pairs):
        records += claude_run(f"a{n}", f"gti add f{n}", 127, at=n)
        records += (padding, *claude_run(f"b{n}", f"git add f{n}", at=n))
    return write(path, *records)


def assert_complete(pairs):
    found = sorted((it.command, it.correction, it.correction_type) for it in stored())
    assert found == sorted((f"gti add f{n}", f"git add f{n}", "learned") for n in range(pairs))


def test_a_cancelled_import_is_completed_from_where_it_stopped(home):
    path, seen = long_transcript(home / "t", 60), []
    first = import_history(
        Workspace(), [str(path)], progress=lambda *at: seen.append(at), cancelled=lambda: bool(seen)
    )
    assert first.cancelled
    assert 0 < seen[0][0] < seen[0][1] == path.stat().st_size
    assert counts(path)[0] == 120 - first.runs
    assert_complete(60)


def test_a_kill_loses_nothing_and_two_imports_at_once_add_nothing_twice(home):
    path, store = long_transcript(home / "t", 120), home / ".local/share/terraphim/learnings"

    def start():
        return subprocess.Popen([PROGRAM, "import", path], stdout=subprocess.DEVNULL)

    for enough in (5, 40):
        with start() as process:
            while process.poll() is None and len(list(store.glob("*.md"))) < enough:
                time.sleep(0.002)
            process.kill()
    assert [process.wait() for process in (start(), start())] == [0, 0]
    assert_complete(120)


def test_the_commands_around_a_learning_are_redacted(home):
    secret = "ghp_" + "a1B2" * 9
    path = write(home / "t", *claude_run("z", f"export T={secret}"), *TYPO, *MENDED)
    counts(path)
    runs, position = runs_around(Workspace(), stored()[0])
    assert [run.command for run in runs] == ["export T=[REDACTED]", "gti status", "git status"]
    assert position == 1
    path.unlink()
    with pytest.raises(NotFoundError, match="is gone"):
        runs_around(Workspace(), stored()[0])


def test_the_commands_around_a_run_with_no_id(home):
    rows = [("ls", 0, "a"), ("id", 0, "b"), ("make", 2, "a")]
    runs = [{"command": c, "exit_code": code, "session": s, "time": START} for c, code, s in rows]
    counts(write(home / "t", *runs))
    assert [run.command for run in runs_around(Workspace(), stored()[0]).runs] == ["ls", "make"]


def test_the_command_reports_a_bad_path_and_imports_the_rest(home):
    write(home / "in/t.jsonl", *TYPO, *MENDED)
    (home / "in/other.jsonl").write_text(json.dumps({"a": 1}))
    answer = envelope("import", home / "gone", home / "in")
    assert [error["code"] for error in answer["errors"]] == ["not_found"]
    assert [answer["data"][key] for key in ("runs", "failures", "added", "fixes")] == [2, 1, 1, 1]
    assert len(answer["data"]["unreadable"]) == 2
    assert learn("import", home / "in/t.jsonl").stdout == "Nothing new in 1 file.\n"
    assert learn("import", home / "in/other.jsonl").returncode == 1
    assert learn("import", "--since", "soon").returncode == 2


def test_the_command_closes_with_what_came_back_and_its_fix(home):
    again = claude_run("c", "gti log", 127, "gti: command not found", at=60)
    path = write(home / "t", *TYPO, *MENDED, *again, *claude_run("d", "make", 2, at=90))
    closing = learn("import", path).stdout.partition("What came back most\n")[2].splitlines()
    assert "`gti log` failed" in closing[0] and "`git log` worked" in closing[0]
    assert "lists them all" in closing[1]


def test_the_command_closes_with_a_repeat_that_has_no_fix_too(home):
    runs = (claude_run(f"c{n}", "cd web", 1, "cd: web: No such file", at=n * 60) for n in range(3))
    path = write(home / "t", *(record for run in runs for record in run))
    assert ", 3 times; no fix is known yet." in learn("import", path).stdout


def test_the_command_says_where_it_looked():
    done = learn("import")
    assert (done.returncode, "~/.codex/sessions" in done.stdout) == (0, True)


def test_atuin_is_found_in_its_own_home_and_in_the_old_place(home, monkeypatch):
    atuin(home / ".atuin/data/history.db", ("a", 1, 1, "cd a"))
    atuin(home / ".local/share/atuin/history.db", ("a", 1, 1, "cd a"), ("b", 9, 1, "cd b"))
    assert counts()[2] == 2
    monkeypatch.setenv("ATUIN_HOME", str(home / "moved"))
    atuin(home / "moved/data/history.db", ("c", 20, 1, "cd c"))
    assert counts()[2] == 1
    (home / "moved/config.toml").write_text('db_path = "~/elsewhere.db"')
    atuin(home / "elsewhere.db", ("d", 30, 1, "cd d"))
    assert counts()[2] == 1


@pytest.mark.parametrize("order", [1, -1])
def test_an_older_atuins_copy_of_an_agents_failure_is_stored_once(home, order):
    rows = ("a", 1, 1, "gti status"), ("b", 50, 1, "cd b"), ("c", 90, 1, "cd c")
    with closing(sqlite3.connect(history := atuin(home / "h.db", *rows))) as db:
        db.executescript(
            "ALTER TABLE history ADD author DEFAULT 'claude-code';"
            "ALTER TABLE history ADD hostname DEFAULT 'box:pi';"
            "UPDATE history SET author = 'pi' WHERE id = 'c'"
        )
    for place in [write(home / "t.jsonl", *TYPO), history][::order]:
        counts(place)
    found = sorted((it.command, it.actor) for it in stored())
    assert found == [("cd b", "claude"), ("cd c", "human"), ("gti status", "claude")]
