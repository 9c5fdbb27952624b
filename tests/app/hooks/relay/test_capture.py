"""What the relay keeps, and what its warm helper answers."""

import os
from pathlib import Path

from relays import error_of, every_shell
from terminals import ALT_I, add_program, commands, files_holding, stored

pytestmark = every_shell


def test_a_fix_that_needs_the_error_text_is_given_warm(relayed, shell):
    terminal = relayed(shell)
    terminal.teach()
    assert stored()[0].error_output == "fatal: the parcel apples has no target"
    assert terminal.hint_after("ship out pears") == "ship out pears --target pears  [Alt-I]"
    assert "shipped pears" in terminal.enter(ALT_I)


def test_the_text_is_this_commands_alone(relayed, shell):
    terminal = relayed(shell)
    terminal.enter("echo earlier")
    terminal.enter(" ship out hidden")
    assert terminal.error_of("sh -c 'exit 3'") == ""
    assert terminal.error_of("sh -c 'printf unfinished; exit 3'") == "unfinished"
    assert terminal.error_of("sh -c 'printf \"one\\n100%%\"; exit 3'") == "one\n100%"
    assert "nosuchprogram" in terminal.error_of("nosuchprogram x")
    assert [path for path in files_holding("hidden") if "history" not in path.name] == []


def test_a_long_output_keeps_its_ends_and_no_secret(relayed, shell):
    token = "ghp_" + "a1B2" * 9
    add_program("noisy", "#!/bin/sh\necho first $1\nseq 400000\necho last $WORD\nexit 2\n")
    text = relayed(shell, WORD=token).error_of("noisy")
    assert text.startswith("first\n1\n") and "400000\nlast [" in text
    assert files_holding(token) == []


def test_it_sees_the_shells_present_environment_and_the_latest_settings(relayed, shell):
    terminal = relayed(shell)
    terminal.teach()
    terminal.enter("export XDG_CONFIG_HOME=$HOME/other ODD='a b\"$c'")
    Path("other/learn-tui").mkdir(parents=True)
    assert terminal.hint_after("ship out figs")
    Path("other/learn-tui/config.toml").write_text("[shell]\nhints = false\nread_screen = false\n")
    assert not terminal.hint_after("ship out dates")
    assert error_of("ship out dates") == ""
    assert [path for path in files_holding('a b"$c') if "history" not in path.name] == []


def test_output_that_imitates_the_marks_forges_nothing(relayed, shell, home):
    other = relayed(shell)
    secret = Path(other.facts()[1], "secret").read_text().strip()
    marks = "".join(f"\x1b]{secret}{kind}\a" for kind in "ebp")
    question = f"{secret}<1\0/\0\0" + f"1\0{shell}\0s\0\0001\0/\0000\0\0\0forged\0{secret}>"
    (home / "log").write_text(f"start\n{marks}\x1b]133;D;1\a\n")
    (home / "asks").write_text(question)
    terminal = relayed(shell)
    terminal.enter("cat log asks")
    assert marks.encode() in terminal.raw
    assert terminal.error_of("sh -c 'cat log; echo end; exit 3'").split() == ["start", "end"]
    assert commands() == ["sh -c 'cat log; echo end; exit 3'"]


def test_a_remote_shells_session_is_not_kept(relayed, shell):
    add_program("remote", "#!/bin/sh\nPS1='far> ' TERM=xterm bash --norc\necho closed\nexit 4\n")
    terminal = relayed(shell)
    for line in ("remote", "echo private"):
        terminal.press(line + "\r")
        terminal.await_text("far> ")
    terminal.enter("exit")
    assert error_of("remote").split() == ["exit", "closed"]


def test_private_mode_and_a_success_leave_nothing(relayed, shell):
    terminal = relayed(shell, *["--private"][: shell == "fish"])
    folder = terminal.facts()[1]
    terminal.enter("ship out plums")
    terminal.enter("printf 'un%s\\n' kept")
    assert commands() == ([] if shell == "fish" else ["ship out plums"])
    assert files_holding("unkept") == []
    assert os.stat(folder).st_mode & 0o777 == 0o700
    assert sorted(os.listdir(folder)) == ["answers", "questions", "secret"]
