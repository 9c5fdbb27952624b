"""The hook among locks, damage, crowds and bad bytes."""

import os
import sqlite3
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from command_line import data, envelope, learn
from terminals import SHELLS, Pty, add_program, commands, configure, drained, stored, until

from learn_tui.core import hook_log, paths
from learn_tui.core.capture import spool
from learn_tui.core.files import Lock
from learn_tui.core.learnings.workspace import Workspace

LEAN = {"learn_tui", "ahocorasick", "fcntl", "fnmatch", "gc", "zlib", "unicodedata"}


def request(command, code=127):
    return "\0".join(["1", "zsh", "zsh-1-1", "Alt-I", str(code), os.getcwd(), "0", "", "", command])


def hook(command, **variables):
    variables = os.environ | {"LEARN_TUI_HOOK_DEADLINE": "60"} | variables
    done = learn("shell-hook", stdin=request(command), env=variables)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def checks():
    return {check["name"]: check for check in envelope("doctor")["data"]["checks"]}


def test_a_locked_store_holds_up_no_prompt_and_loses_nothing(start):
    terminal = start(Pty, "bash")
    terminal.teach()
    with Lock(Workspace().global_store.folder):
        assert terminal.hint_after("ship out apples")
        assert [spool.read(path).hint for path in spool.waiting()].count(None) == 1
        found = checks()
    assert "locked by another process" in found["global store"]["summary"]
    assert found["spool"]["status"] == "warning"
    assert len(data("list")["learnings"]) == 2


def test_a_locked_index_holds_up_no_prompt(start):
    terminal = start(Pty, "zsh")
    terminal.teach()
    configure("[shell]\nhints = true\n")  # which the hook would like to cache
    db = sqlite3.connect(Workspace().index.path, isolation_level=None)
    db.execute("BEGIN IMMEDIATE")
    assert terminal.hint_after("ship out apples")
    db.close()
    assert len(stored()) == 2


def test_sixteen_shells_fail_at_once_on_an_empty_store(start):
    terminals = [start(Pty, SHELLS[number % 3]) for number in range(16)]
    for terminal in terminals:
        terminal.press("ship out apples\r")
    assert not any("rror" in terminal.next_prompt() for terminal in terminals)
    assert commands() == ["ship out apples"] * 16
    assert data("list")["unreadable"] == hook_log.since(0) == []


def test_the_worker_rebuilds_a_damaged_index_and_doctor_names_the_torn_file(start):
    terminal = start(Pty, "bash")
    terminal.teach()
    torn = data("capture", "make release", "--error", "no rule")["path"]
    index = Workspace().index
    index.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    index.db.close()
    for path in (torn, index.path):
        os.truncate(path, os.path.getsize(path) // 2)
    terminal.enter("ship out pears")
    until(drained)
    assert terminal.hint_after("ship out apples")
    assert os.path.basename(torn) in "".join(checks()["learnings"]["details"])


def test_everything_written_is_private(start, home):
    terminal = start(Pty, "bash", before="umask 022")
    terminal.enter("ship out apples")
    until(drained)
    for folder in (Workspace().global_store.folder, paths.cache_dir(), paths.state_dir()):
        for path in (Path(folder), *Path(folder).rglob("*")):
            assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
@pytest.mark.parametrize("shell", SHELLS)
def test_a_byte_that_is_no_utf8_is_replaced(start, home, shell, locale):
    # Line editors drop or convert such a byte when it is typed, so a key pastes it.
    pasting = {
        "bash": r"""bind -x '"\C-t": READLINE_LINE=$(cat line)'""",
        "zsh": "p() { BUFFER=$(cat line) }; zle -N p; bindkey ^t p",
        "fish": r"bind \ct 'commandline (cat line)'",
    }
    terminal = start(Pty, shell, after=pasting[shell], LC_ALL=locale)
    for line in (b"ship out caf\xe9s", b"learn-tui run -- ship out caf\xe9s"):
        (home / "line").write_bytes(line)
        terminal.enter("\x14")
    typed, wrapped = stored()
    assert typed.command.startswith("ship out caf")
    assert wrapped.error_output.startswith("fatal: the parcel caf")
    assert data("list")["unreadable"] == hook_log.since(0) == []


@pytest.mark.parametrize(
    "stuck",
    [
        "time.sleep(600)",
        "re.match('(a+)+b', 'a' * 99)",
        "sqlite3.connect('').execute("
        "'WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n')",
    ],
)
def test_the_guard_ends_a_hook_that_overruns(stuck):
    code = "import re, sqlite3, time; from learn_tui.app.hooks.guard import run_guarded\n"
    code += f"run_guarded('zsh', lambda: {stuck}, 0.2)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert hook_log.since(0)[0].message == "the hook gave up after 0.2 s"


@pytest.mark.parametrize("sent", [b"", b"\xff\0\0", b"1\0bash" + b"\0x" * 9, b"9\0zsh"])
def test_a_malformed_request_is_logged(sent):
    done = learn("shell-hook", stdin=sent, env=os.environ | {"LEARN_TUI_HOOK_DEADLINE": "60"})
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert len(hook_log.since(0)) == 1


def test_nothing_is_spooled_while_the_redaction_settings_are_unreadable():
    configure("[learnings.redaction\n")
    assert hook("make") == ""
    assert stored() == []
    assert "Nothing is stored" in checks()["hook log"]["details"][0]


def test_a_huge_command_is_passed_over():
    assert hook("echo " + "x" * 300_000) == ""
    assert stored() == hook_log.since(0) == []


@pytest.mark.parametrize("command", ["shpi out pears", "npm install left-pad"])
def test_the_hook_imports_little(home, command):
    (home / "kg").mkdir()
    (home / "kg/sh.md").write_text("# sh\n\nsynonyms:: npm\n")
    configure("[shell]\nhints = true\n")
    taught = data("capture", "shpi out apples", "--exit-code", 127)
    learn("correct", taught["id"], "--correction", "ship out apples")
    learn("suggest", command)

    def imported(code):
        words = [sys.executable, "-X", "importtime", "-EPc", code, "shell-hook"]
        variables = os.environ | {"LEARN_TUI_HOOK_DEADLINE": "60", "TMUX_PANE": "%0"}
        variables["PATH"] = str(home / "bin")
        done = subprocess.run(
            words, input=request(command), capture_output=True, text=True, env=variables
        )
        names = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        return done.stdout, names

    add_program("sh", "")
    add_program("ship", "")
    answer, names = imported("from learn_tui.app.main import main; main()")
    # From Python 3.14, a named tuple's annotations load modules of their own.
    _, allowed = imported(
        "import os, re, json, shlex, sqlite3, typing, contextlib, functools, itertools\n"
        "class Record(typing.NamedTuple): field: int"
    )
    assert "↳" in answer
    assert {name.partition(".")[0] for name in names - allowed} <= LEAN
    assert not [name for name in names if ".cli" in name or ".knowledge" in name]
