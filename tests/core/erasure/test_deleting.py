"""What `delete` and `prune` take out of the working files, and what they leave alone."""

import os
import random
import shutil
import time
from pathlib import Path

import pytest
from failures import happen
from fake_secrets import password
from released_home import answer
from stores import captured, files_holding
from transcripts import claude_run, write

from learn_tui.core import hook_log, worker
from learn_tui.core.capture import shell_session, spool
from learn_tui.core.capture.recorder import LiveRecorder
from learn_tui.core.cmdline.run import Run
from learn_tui.core.database import Database
from learn_tui.core.erasure import deleting, traces
from learn_tui.core.files import TEMPORARY_PREFIX, Lock, make_folder
from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.learnings import catalog, prune
from learn_tui.core.learnings.learning import AUTO_SUGGESTED, GLOBAL
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes import advice
from learn_tui.core.mistakes.groups import find_groups
from learn_tui.core.sources.importer import import_history
from learn_tui.core.teaching.agent_lesson import AgentLessons

SECRET = password()
OPEN = f"vault open {SECRET}"


def by_delete(learning):
    return deleting.delete(Workspace(), [learning.path])


def by_prune(learning):
    old = prune.preview(Workspace(), GLOBAL, 0, include_corrected=True).going
    return deleting.prune(Workspace(), [it for it in old if it.id == learning.id])[1]


either_way = pytest.mark.parametrize("remove", [by_delete, by_prune])


@pytest.fixture(autouse=True)
def no_worker(monkeypatch):
    monkeypatch.setattr(spool, "start_detached", lambda *_: None)


def record(command, exit_code, output=""):
    with LiveRecorder() as recorder:
        return recorder.record(Run(command, exit_code, output, session="one", time=time.time()))


@either_way
def test_it_leaves_the_recorder_which_still_pairs_the_other_failures(home, remove):
    record("gti status", 127, "gti: command not found")
    learning = record(OPEN, 3, "error: locked").added
    assert "recorder-1.sqlite3" in [path.name for path in files_holding(SECRET, home)]
    assert remove(learning) == []
    assert files_holding(SECRET, home) == []
    assert record("git status", 0).fixed == 1


@either_way
def test_it_leaves_the_spool_the_log_the_sessions_and_half_written_files(home, remove):
    learning = captured("vault open", f"error: no key like {SECRET}", days_ago=1)
    spool.append(Run("vault open", 3, learning.error_output))
    spool.append(Run(f"vault renew {SECRET}", 0))
    spool.append_hint("", {"command": "vault opne", "fix": f"vault open {SECRET}"})
    spool.append(Run("vault list", 3, "error: no key"))
    hook_log.log("worker", f"could not read {SECRET}")
    shell_session.note_advice("one", "rule", f"vault open --key={SECRET}")
    shell_session.note_advice("two", "rule", "git status")
    for folder in (spool.folder(), os.path.dirname(learning.path)):
        (torn := Path(folder, f"{TEMPORARY_PREFIX}1")).write_text(f'{{"output": "a\\n{SECRET}')
        os.utime(torn, (time.time() - 60,) * 2)
    assert remove(learning) == []
    assert files_holding(SECRET, home) == []
    [waiting] = map(spool.read, spool.waiting())
    assert (waiting.run.command, waiting.run.output) == ("vault list", "error: no key")
    assert [it.message for it in hook_log.since(0)] == ["could not read [REDACTED]"]
    assert shell_session.rule_followed("two", "git status") == "rule"


@either_way
def test_it_leaves_the_decisions_which_stay_in_force(home, project, remove):
    def fail(name):
        fix = f"git push --set-upstream origin {name}"
        error = f"fatal: The current branch {name} has no upstream branch."
        return captured("git push", error, correction=fix, days_ago=1, private=True)

    learning, _ = fail(SECRET), fail("cart")
    [rule] = answer("rules")["data"]["rules"]
    answer("rules", "--off", rule["id"])
    assert any("decisions" in str(path) for path in files_holding(SECRET, home))
    assert remove(learning) == ["1 other learning has the same command"]
    assert files_holding(SECRET, home) == []
    offered = (
        "suggest",
        "git push",
        "--error",
        "fatal: The current branch pay has no upstream branch.",
    )
    assert "origin pay" not in str(answer(*offered)["data"])
    answer("rules", "--on", rule["id"])
    assert "origin pay" in str(answer(*offered)["data"])


def test_it_leaves_the_name_of_a_group_in_shared_advice(home, project):
    learning = captured("vault swordfish", "error: the vault is sealed")
    [group] = find_groups(workspace := Workspace()).mistakes
    advice.attach(workspace, group, "Unseal it first")
    assert "swordfish" in group.label
    by_delete(learning)
    assert files_holding("swordfish", home) == []
    assert files_holding("Unseal it first", project)


def test_a_suggestion_made_of_it_goes_but_a_persons_correction_stays(home):
    fix = f"vault open --force {SECRET}"
    first = captured("vault open", "error: sealed", correction=fix)
    second = captured("vault open", "error: sealed", correction=fix, correction_type=AUTO_SUGGESTED)
    third = captured("vault open", "error: sealed", correction=fix)
    by_delete(first)
    assert catalog.get(Workspace(), third.id).correction == fix
    by_delete(third)
    assert catalog.get(Workspace(), second.id).correction == ""
    assert files_holding(SECRET, home) == []


def test_a_worker_that_is_stuck_is_named_and_the_rest_is_done(home, monkeypatch):
    learning = record(OPEN, 3).added
    monkeypatch.setattr(traces, "_WORKER_WAIT_SECONDS", 0)
    make_folder(spool.folder())
    with Lock(spool.folder()):
        [warning] = by_delete(learning)
    assert "may be left" in warning and "locked by another process" in warning
    assert files_holding(SECRET, home) == []


def test_a_row_that_was_moved_between_pages_leaves_no_copy(home):
    chance = random.Random(1)
    file = Database(str(home / "rows"), "CREATE TABLE rows (key INTEGER PRIMARY KEY, text);")
    with file.writing() as db:
        for key in [*range(3000), *chance.choices(range(3000), k=3000)]:
            text = f"<{key}>" + "y" * chance.randrange(500)
            db.execute("REPLACE INTO rows VALUES (?, ?)", (key, text))
        gone = chance.sample(range(3000), 1500)
        db.executemany("DELETE FROM rows WHERE key = ?", [(key,) for key in gone])
    file.compact()
    content = b"".join(path.read_bytes() for path in home.iterdir())
    assert [key for key in gone if f"<{key}>y".encode() in content] == []


def test_an_import_that_runs_meanwhile_does_not_write_it_back(home, tmp_path_factory):
    transcript = tmp_path_factory.mktemp("history") / "1.jsonl"
    write(transcript, *claude_run("a", OPEN, 3, "error: locked"))
    removed = []

    def delete_meanwhile():
        for learning in catalog.learnings(Workspace(), catalog.Filter(), 9):
            removed.append(by_delete(learning))
        return False

    import_history(Workspace(), [str(transcript)], cancelled=delete_meanwhile)
    assert removed == [[]] and files_holding(SECRET, home) == []


def test_its_conflicted_copy_goes_with_it(home):
    learning = captured(OPEN, private=True)
    shutil.copy(learning.path, f"{learning.path[:-3]} (conflicted copy).md")
    worker.refresh(Workspace())
    assert by_delete(learning) == []
    assert files_holding(SECRET, home) == []


def test_it_leaves_the_briefing_of_a_lesson_on_that_mistake(home):
    sitting = [(OPEN, 1, "vault: error: a region is required"), (f"{OPEN} --region north", 0, "")]
    worker.after_change(happen(sitting, sitting, sitting, actor="human"))
    [node] = load_graph(Ledger()).nodes
    lessons = AgentLessons(Workspace(), Ledger(), "pi")
    assert SECRET in (started := lessons.start("", node))["background"]
    stored = catalog.learnings(Workspace(), catalog.Filter(), 9)
    assert "lesson" not in str(deleting.delete(Workspace(), [it.path for it in stored]))
    assert files_holding(SECRET, home / ".local") == []
    assert "The goal" in lessons.resume(started["lesson_id"])["background"]
