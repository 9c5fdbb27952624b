"""bash has no hook of its own, so ours lives beside the user's PROMPT_COMMAND and history."""

import time

import pytest
from terminals import Pty, commands, files_holding, stored, until

RELOAD = "history -a; history -c; history -r"


@pytest.mark.parametrize(
    ("before", "marks"),
    [
        ("", ""),
        ("PROMPT_COMMAND='printf a$? >> marks;'", "a0a7"),
        ("PROMPT_COMMAND=('printf a$? >> marks' 'printf b$? >> marks')", "a0b0a7b7"),
        ("export PROMPT_COMMAND='printf a$? >> marks'", "a0a7"),
    ],
)
def test_every_prompt_command_runs_once_and_sees_the_status(start, home, before, marks):
    (home / "marks").touch()
    terminal = start(Pty, "bash", before=before)
    assert "bash:" not in terminal.greeting + terminal.enter("(exit 7)")
    assert (terminal.status, (home / "marks").read_text()) == (7, marks)
    assert commands() == ["(exit 7)"]


@pytest.mark.parametrize(
    "later",
    [
        "PROMPT_COMMAND='history -a'",
        'PROMPT_COMMAND="history -a; $PROMPT_COMMAND"',
        'PROMPT_COMMAND="$PROMPT_COMMAND${PROMPT_COMMAND:+;} true"',
        "PROMPT_COMMAND+=(true)",
    ],
)
def test_a_later_assignment_does_not_stop_the_recording(start, later):
    terminal = start(Pty, "bash", after=later)
    terminal.enter("ship out apples")
    terminal.enter(later)
    terminal.enter("ship out pears")
    assert commands() == ["ship out apples", "ship out pears"]


def test_doctor_says_when_the_hook_was_thrown_out(start):
    inherited = {"SHELL": "/bin/bash", "LEARN_TUI_SESSION": "bash-1-1"}
    terminal = start(Pty, "bash", after="PROMPT_COMMAND=(true)", **inherited)
    assert "replaces the whole PROMPT_COMMAND" in terminal.enter("learn-tui doctor")
    terminal = start(Pty, "bash", after=":", SHELL="/bin/bash")
    assert "active in this shell; it has not fired yet" in terminal.enter("learn-tui doctor")


def test_traps_options_and_special_parameters_are_left_alone(start, home):
    state = '{ trap -p; set +o; shopt -p; echo "$HISTCONTROL"; }'
    strict = "set -uC; HISTCONTROL=ignoreboth; trap '((++errors))' ERR; errors=0"
    terminal = start(Pty, "bash", before=strict)
    terminal.enter("( pwd ) &")
    assert "bash:" not in terminal.enter("true | ship out last-word")
    assert "last-word" not in terminal.enter("wait")
    terminal.enter("ship out apples last-word")
    assert "9 last-word." in terminal.enter('echo "${PIPESTATUS[*]} $_."')
    terminal.enter(f"{state} > hooked")
    assert "2 errors" in terminal.enter('echo "$errors" errors')
    assert len(stored()) == 2

    rc_file = home / ".bashrc"
    rc_file.write_text(rc_file.read_text().replace("hook.bash", "hook.none"))
    start(Pty, "bash").enter(f"{state} > bare")
    assert (home / "hooked").read_text() == (home / "bare").read_text()


def test_tracing_shows_none_of_the_hooks_work(start):
    terminal = start(Pty, "bash")
    terminal.enter("set -x")
    assert "HISTCMD" not in (shown := terminal.enter("ship out apples")) and "local" not in shown
    assert "+ ship out pears" in terminal.enter("ship out pears")


@pytest.mark.parametrize("place", ["before", "after"])
def test_shells_that_share_their_history_blame_their_own_commands(start, home, place):
    one = start(Pty, "bash", **{place: f'PROMPT_COMMAND="{RELOAD}; $PROMPT_COMMAND"'})
    other = start(Pty, "bash")
    for name in ("apples", "pears"):
        other.enter(f"echo {name}")
        one.enter(f"ship out {name}")
    assert commands() == ["ship out apples", "ship out pears"]
    history = (home / ".bash_history").read_text().splitlines()
    assert history == ["echo apples", "ship out apples", "echo pears", "ship out pears"]


@pytest.mark.parametrize(
    "hiding",
    [
        "HISTIGNORE='*hush*'",
        "set +o history",
        "HISTSIZE=0",
        "HISTIGNORE='*hush*'; HISTCONTROL=erasedups",
    ],
)
def test_a_line_kept_out_of_the_history_blames_no_other(start, hiding):
    terminal = start(Pty, "bash")
    for line in ("true", hiding, "ship out hush-hush"):
        terminal.enter(line)
    assert stored() == files_holding("hush-hush") == []


@pytest.mark.parametrize(
    ("control", "records"), [("", 3), ("ignoredups", 3), ("erasedups", 3), ("ignoreboth", 2)]
)
def test_a_repeat_is_hinted_again_and_recorded_where_bash_can_tell_it(start, control, records):
    terminal = start(Pty, "bash", before=f"HISTCONTROL={control}")
    terminal.teach()
    assert (
        terminal.hint_after("ship out apples") == terminal.hint_after("ship out apples") is not None
    )
    assert commands() == ["ship out apples"] * records


def next_second():
    """The history's clock counts whole seconds, and may lag ours by a tick of the kernel."""
    this_second = int(time.time())
    until(lambda: time.time() > this_second + 1.05)


def test_erasedups_beside_ignorespace_still_sees_an_old_command_again(start):
    terminal = start(Pty, "bash", before="HISTCONTROL=ignoreboth:erasedups; HISTTIMEFORMAT='%F '")
    terminal.enter("ship out apples")
    terminal.enter("true")
    next_second()
    terminal.enter(" ship out hush-hush")
    next_second()
    terminal.enter("ship out apples")
    assert commands() == ["ship out apples"] * 2
