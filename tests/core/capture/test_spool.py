import os
import subprocess
import time
from pathlib import Path

from command_line import data
from terminals import commands, drained, stored, until

from learn_tui.core import hook_log, worker
from learn_tui.core.capture import spool
from learn_tui.core.cmdline.run import Run
from learn_tui.core.files import Lock
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest.suggest import suggest

WORKER = spool.python_command("from learn_tui.core.worker import main; main()")


def append(command, code=127, session="one"):
    spool.append(Run(command, code, cwd=os.getcwd(), session=session))


def test_a_command_drains_the_spool_first_and_in_order():
    append("gti status")
    append("git status", 0)
    assert [it["correction"] for it in data("list")["learnings"]] == ["git status"]
    assert spool.waiting() == []


def test_a_bad_entry_is_logged_and_blocks_nothing():
    append("first")
    for number, text in enumerate(["", "{", "[]", '{"run": {"command": 3, "exit_code": "x"}}']):
        Path(spool.folder(), f"0{number}.json").write_text(text)
    spool.append(Run(None, 1))
    append("last")
    worker.drain()
    assert commands() == ["first", "last"]
    assert len(hook_log.since(0)) == 5


def test_entries_wait_for_a_store_that_cannot_be_written():
    blocker = Path(Workspace().global_store.folder).parent
    blocker.parent.mkdir(parents=True)
    blocker.touch()
    append("gti status")
    append("git status", 0)
    worker.drain()
    assert len(spool.waiting()) == 2
    blocker.unlink()
    worker.drain()
    assert [learning.correction for learning in stored()] == ["git status"]


def test_a_killed_worker_loses_and_doubles_nothing():
    for number in range(40):
        append(f"gti show {number}", session=str(number))
        append(f"git show {number}", 0, session=str(number))
    for left in (75, 60, 40):
        with subprocess.Popen(WORKER) as process:
            until(lambda left=left: len(spool.waiting()) <= left)
            process.kill()
    worker.drain()
    assert [it.correction for it in stored()] == [f"git show {number}" for number in range(40)]


def test_an_entry_that_comes_while_the_lock_is_held_needs_no_second_worker(monkeypatch):
    append("early")
    late = ["late"]

    def hook_fires(workspaces):
        if late:
            append(late.pop())
            assert spool.is_being_drained()

    monkeypatch.setattr(worker, "_after_drain", hook_fires)
    worker.drain()
    assert drained()
    assert commands() == ["early", "late"]


def test_a_stuck_worker_does_not_hang_a_command(monkeypatch):
    monkeypatch.setattr(worker, "_STALLED_SECONDS", 0.1)
    append("make")
    with Lock(spool.folder()):
        worker.catch_up(Workspace())
        assert len(spool.waiting()) == 1


def test_the_log_is_redacted_and_bounded():
    secret = "Zq8" + "vT1xk3Lw"
    for number in range(1500):
        hook_log.log("zsh", ValueError(f"{number}: login --password {secret}\n{'x' * 900}"))
    kept = hook_log.since(time.time() - 600)
    assert kept[-1].message.startswith("ValueError: 1499: login --password [REDACTED] ⏎ x")
    assert (
        sum(path.stat().st_size for path in Path(hook_log.log_path()).parent.iterdir())
        < 2**17 + 900
    )


def test_the_worker_notices_an_edit_by_hand():
    append("gti status")
    append("git status", 0)
    path = Path(data("list")["learnings"][0]["path"])
    path.write_text(path.read_text().replace("git status", "tig status"))
    append("other", session="two")
    worker.drain()
    assert suggest(Workspace(), Run("gti status", 127)).text == "tig status"


def test_the_worker_starts_on_a_python_that_cannot_spawn_a_session(monkeypatch):
    real, groups = os.posix_spawn, []

    def spawn(*arguments, setsid=False, **options):
        if setsid:
            raise NotImplementedError("posix_spawn: setsid unavailable on this platform")
        groups.append(os.getpgid(real(*arguments, **options)))

    monkeypatch.setattr(os, "posix_spawn", spawn)
    append("gti status")
    spool.wake_worker()
    assert commands() == ["gti status"]
    assert groups != [os.getpgid(0)]
