"""Whatever goes wrong with the relay, the user keeps a shell."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from relays import error_of, every_shell, has_ended, helper_of, needs_proc, set_up_relay
from terminals import commands, until

from learn_tui.core import paths
from learn_tui.core.shells import install

pytestmark = every_shell
SOURCE = Path(paths.__file__).parents[1]


def rewrite(shell, old, new):
    script = Path(install.script_path(shell, "relay"))
    assert old in script.read_text()
    script.write_text(script.read_text().replace(old, new))


@pytest.fixture
def own_copy(shell, home):
    """The relay and its helper run from a copy of the package, which a test may damage."""
    copy = home / "site" / "learn_tui"
    for folder in ("app", "core", "data", "kg"):
        shutil.copytree(SOURCE / folder, copy / folder)
    set_up_relay(shell)
    rewrite(shell, f"main()' {SOURCE}", f"main()' {copy}")
    loading = f'import sys; sys.path.insert(0, "{copy.parent}"); '
    rewrite(shell, "from learn_tui.app.main", loading + "from learn_tui.app.main")
    return copy


def append(path, text):
    path.write_text(path.read_text() + text)


@pytest.mark.parametrize("python", [None, "#!/bin/sh\necho broken >&2; exit 127\n"])
def test_without_its_python_the_shell_is_plain(relayed, shell, python, home):
    set_up_relay(shell, "echo rc >> ~/ran")
    if python:
        (home / "python").write_text(python)
        (home / "python").chmod(0o755)
    usual = relayed(shell, LEARN_TUI_RELAY="0").greeting
    rewrite(shell, sys.executable, str(home / "python"))
    terminal = relayed(shell)
    assert (terminal.greeting, terminal.status, terminal.relay()) == (usual, 0, 0)
    assert (home / "ran").read_text() == "rc\nrc\n"
    terminal.press("sh -c 'echo sleeping$$; exec sleep 600'\r")
    terminal.child.expect(rb"sleeping\d")
    terminal.press("\x1a")
    terminal.next_prompt()
    assert "sleep" in terminal.enter("jobs")


@pytest.mark.parametrize("damage", ["(", "os.openpty = None", "os.execve = None"])
def test_a_relay_that_cannot_start_leaves_a_plain_shell(relayed, shell, own_copy, damage):
    append(own_copy / "core/relay/start.py", f"\n{damage}\n")
    terminal = relayed(shell)
    assert "Error" not in terminal.greeting
    assert not terminal.relay()
    assert terminal.error_of("ship out figs") == ""


@pytest.mark.parametrize("broken", ["Recording.add", "Recording.take", "Marks.split"])
def test_a_fault_in_the_capture_stops_only_the_capture(relayed, shell, own_copy, broken):
    append(own_copy / "core/relay/recording.py", f"\n{broken} = None\n")
    terminal = relayed(shell)
    before = terminal.facts()
    assert terminal.error_of("ship out figs") == ""
    assert terminal.facts() == before and before[0]


def test_a_helper_that_cannot_start_costs_no_prompt(relayed, shell, own_copy):
    append(own_copy / "app/hooks/warm.py", "(")
    terminal = relayed(shell)
    assert "parcel figs" in terminal.enter("ship out figs")
    assert terminal.status == 9 and terminal.relay()


def test_an_upgrade_reaches_a_running_relay(relayed, shell, own_copy):
    terminal = relayed(shell)
    terminal.teach()
    append(own_copy / "core/shells/answers.py", "\nhint_line = lambda *a, **k: '↳ upgraded'\n")
    assert terminal.hint_after("ship out figs") == "upgraded"
    shutil.rmtree(own_copy)
    assert "parcel limes" in terminal.enter("ship out limes")
    assert terminal.relay()


@needs_proc
def test_a_dead_helper_is_replaced_and_a_stuck_one_is_not_waited_for(relayed, shell):
    terminal = relayed(shell)
    relay = terminal.relay()
    os.kill(helper := helper_of(relay), signal.SIGKILL)
    until(lambda: has_ended(helper))
    assert "parcel figs" in terminal.error_of("ship out figs")
    terminal.enter("export LEARN_TUI_HOOK_DEADLINE=0.1")
    os.kill(helper_of(relay), signal.SIGSTOP)
    terminal.enter("ship out limes")
    terminal.enter(" export LEARN_TUI_HOOK_DEADLINE=60")
    assert "parcel dates" in terminal.error_of("ship out dates")


@needs_proc
def test_an_answer_given_up_with_ctrl_c_is_not_shown_later(relayed, shell):
    terminal = relayed(shell)
    terminal.teach()
    relay = terminal.relay()
    os.kill(helper := helper_of(relay), signal.SIGSTOP)
    terminal.press("ship out figs\r")
    until(lambda: len(os.listdir(f"/proc/{relay}/task")) == 3)  # one thread waits for the helper
    terminal.press("\x03")
    terminal.child.expect(rb"<(\d+):\d+> ")
    terminal.drawn = int(terminal.child.match[1])
    os.kill(helper, signal.SIGCONT)
    assert terminal.hint_after("ship out limes").startswith("ship out limes --target limes")


def test_a_killed_relay_leaves_a_plain_shell_and_a_terminated_one_stays(relayed, shell):
    terminal = relayed(shell)
    relay, folder, _ = terminal.facts()
    os.kill(relay, signal.SIGTERM)
    assert terminal.relay() == relay
    os.kill(relay, signal.SIGKILL)
    terminal.restarted()
    shutil.rmtree(folder)
    assert not terminal.relay()
    assert "a\r\nb\r\n" in terminal.enter("printf 'a\\nb\\n'")


def test_with_its_pipes_swept_away_failures_are_still_recorded(relayed, shell):
    terminal = relayed(shell)
    shutil.rmtree(terminal.facts()[1])
    terminal.enter("ship out figs")
    assert (commands(), error_of("ship out figs")) == (["ship out figs"], "")
