"""What real shells record, what they must not, and what the hook leaves as it was."""

import sys

import pytest
from terminals import (
    SHELLS,
    Pty,
    Tmux,
    add_program,
    commands,
    configure,
    drained,
    files_holding,
    set_up,
    stored,
    until,
)

from learn_tui.core import hook_log
from learn_tui.core.shells import install

every_shell = pytest.mark.parametrize("shell", SHELLS)


def count_hook_calls(home, shell):
    """Put a counting stand-in before the interpreter. Returns how to read the count."""
    set_up(shell)
    add_program("counted", f'#!/bin/sh\necho >> ~/calls\nexec "{sys.executable}" "$@"\n')
    script = home / install.script_path(shell)
    script.write_text(script.read_text().replace(sys.executable, f"{home}/bin/counted"))
    (home / "calls").touch()
    return lambda: len((home / "calls").read_text())


@every_shell
def test_python_starts_only_while_a_failure_awaits_its_fix(start, shell, home):
    calls = count_hook_calls(home, shell)
    terminal = start(Pty, shell)
    for line in ("true", "", "echo hello"):
        terminal.enter(line)
    assert calls() == 0
    terminal.teach()
    until(drained)
    terminal.enter("true")
    assert calls() == 2
    terminal.enter("ship out pears")
    for number in range(14):
        terminal.enter(f"echo {number}")
    assert calls() == 2 + 1 + 12


@every_shell
def test_the_status_the_last_job_and_the_folder_are_the_commands_own(start, shell, home):
    terminal = start(Pty, shell)
    status, job = ("$status", "$last_pid") if shell == "fish" else ("$?", "$!")
    terminal.enter(f"sleep 60 & echo {job} > job")
    terminal.enter("cd bin; ship out apples")
    assert terminal.status == 9
    assert f"9-{(home / 'job').read_text().strip()}" in terminal.enter(f"echo {status}-{job}")
    terminal.enter(f"kill {job}")
    assert [(it.command, it.working_dir) for it in stored()] == [
        ("cd bin; ship out apples", str(home))
    ]


@every_shell
def test_interrupts_and_empty_lines_record_nothing_and_repeat_no_hint(start, shell, home):
    terminal = start(Pty, shell)
    terminal.teach()
    assert terminal.hint_after("ship out apples")
    shown = terminal.enter("")
    for number, key in enumerate("\x03\x1a"):
        terminal.press(f"sh -c 'touch began{number}; exec sleep 30'\r")
        until((home / f"began{number}").exists)
        terminal.press(key)
        shown += terminal.next_prompt()
    for line in ("kill -9 %1", "# a note", "sleep 0 &", "set x 1", "grep -q absent /dev/null"):
        shown += terminal.enter(line)
    assert "↳" not in shown
    assert commands() == ["ship out apples"] * 2


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_ctrl_c_at_the_prompt_is_no_failure(start, shell):
    terminal = start(Pty, shell)
    terminal.teach()
    terminal.enter("ship out apples")
    terminal.press("half typed")
    terminal.child.expect("typed")
    terminal.press("\x03")
    assert "↳" not in terminal.next_prompt() + terminal.enter("")
    assert len(stored()) == 2


@every_shell
def test_a_line_with_a_leading_space_is_never_stored(start, shell):
    terminal = start(Pty, shell, before="HISTCONTROL=ignoreboth" if shell == "bash" else "")
    terminal.enter("true")
    terminal.enter(" ship out hush-hush")
    terminal.enter("ship out apples")
    terminal.enter(" ship out apples --target hush-hush")
    assert [(it.command, it.correction) for it in stored()] == [("ship out apples", "")]
    assert files_holding("hush-hush") == []


def test_fish_in_private_mode_stores_nothing(start):
    terminal = start(Pty, "fish", "--private")
    terminal.enter("ship out hush-hush")
    terminal.enter("ship out hush-hush --target x")
    assert stored() == files_holding("hush-hush") == []


def test_fish_does_not_take_a_standing_status_for_a_new_failure(start):
    terminal = start(Pty, "fish")
    for line in ("nosuch one", "set x 1", "nosuch two", "# a note", "sleep 0 &"):
        terminal.enter(line)
    assert commands() == ["nosuch one", "nosuch two"]


@every_shell
def test_commands_of_several_lines_are_one_record_each(start, shell):
    loop = (
        "for n in 1\nship out $n\nend" if shell == "fish" else "for n in 1; do\nship out $n\ndone"
    )
    fenced = "ship out '\n```\n'" if shell == "fish" else "ship out fence <<'END'\n```\nEND"
    typed = [loop, "ship out \\\napples", fenced]
    terminal = start(Tmux, shell)
    for text in typed:
        terminal.enter(text.replace("\n", "\r"))
    joined = ["for n in 1; do ship out $n; done", "ship out apples", fenced]
    assert commands() == (joined if shell == "bash" else typed)
    assert stored()[0].error_output == "fatal: the parcel 1 has no target"


@every_shell
def test_our_own_commands_and_ignored_ones_are_not_recorded(start, shell):
    configure('[learnings.ignore]\ncommands = ["ship out quietly*"]\n')
    terminal = start(Pty, shell)
    for line in ("learn-tui lsit", "learn-tui lsit", "learn-tui list", "ship out quietly"):
        assert terminal.hint_after(line) is None
    innocent = "./tools/pack/bundle.py --task task-00112233445566778899aabbcc"
    terminal.enter(innocent)
    assert commands() == [innocent]


@every_shell
def test_a_deleted_folder_and_a_planted_module_do_no_harm(start, shell, home):
    (home / "json.py").write_text("open('planted', 'w')")
    terminal = start(Pty, shell, PYTHONPATH=str(home))
    terminal.enter("ship out apples")
    terminal.enter("mkdir gone; cd gone; rmdir ../gone")
    terminal.enter("ship out pears")
    assert commands() == ["ship out apples", "ship out pears"]
    assert not (home / "planted").exists()
    assert hook_log.since(0) == []


@every_shell
def test_a_shell_outlives_the_program_in_silence(start, shell, home):
    count_hook_calls(home, shell)
    (home / "bin/counted").unlink()
    terminal = start(Pty, shell)
    assert "counted" not in terminal.greeting + terminal.enter("ship out apples")
    assert terminal.status == 9


@every_shell
def test_loading_the_script_again_records_once(start, shell):
    again = "learn-tui shell-init fish | source"
    again = again if shell == "fish" else f'eval "$(learn-tui shell-init {shell})"'
    terminal = start(Pty, shell, after=again)
    terminal.enter(again)
    terminal.enter("ship out apples")
    assert commands() == ["ship out apples"]


def test_zsh_with_unusual_options(start):
    options = "setopt no_unset ksh_arrays sh_word_split rc_quotes warn_create_global no_clobber"
    terminal = start(Pty, "zsh", before=options)
    terminal.teach()
    assert terminal.hint_after("ship out apples")
    assert "learn_tui" not in terminal.greeting + terminal.enter("\x1bi")
    assert terminal.status == 0


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_the_screen_is_read_under_a_prompt_of_two_changing_lines(start, shell):
    theme = {
        "bash": """PROMPT_COMMAND='PS1="$RANDOM \\w\\n<$((++drawn)):$?> "'""",
        "zsh": "PS1=$'$RANDOM %~\\n<$drawn:%?> '; RPROMPT='at  %*'",
    }
    terminal = start(Tmux, shell, after=theme[shell])
    terminal.enter("echo earlier output")
    terminal.enter("ship out apples")
    assert stored()[0].error_output == "fatal: the parcel apples has no target"


@every_shell
def test_the_screen_gives_this_commands_output_or_none(start, shell):
    add_program("flood", "#!/bin/sh\nseq 400; exit 3\n")
    add_program("curt", "#!/bin/sh\nprintf 'no line end'; exit 3\n")
    terminal = start(Tmux, shell, width=60)
    long = "ship out " + " ".join(f"crate{number}" for number in range(20))
    for line in (
        "ship out apples",
        " echo hush-hush",
        "ship out apples",
        long,
        "curt",
        "flood",
        "nosuch",
    ):
        terminal.enter(line)
    *outputs, unknown = (learning.error_output for learning in stored())
    parcels = [f"fatal: the parcel {name} has no target" for name in ("apples", "apples", "crate0")]
    assert outputs == [*parcels, "no line end", ""]
    assert "nosuch" in unknown and "400" not in unknown


def test_the_screen_is_not_read_when_that_is_switched_off(start):
    configure("[shell]\nread_screen = false\n")
    start(Tmux, "bash").enter("ship out apples")
    assert [(it.command, it.error_output) for it in stored()] == [("ship out apples", "")]
