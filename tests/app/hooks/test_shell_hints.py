"""Failing, fixing and being helped, in real shells."""

import pytest
from command_line import data, learn
from terminals import (
    ALT_I,
    SHELLS,
    Pty,
    Tmux,
    add_program,
    commands,
    configure,
    files_holding,
    stored,
    until,
)

every_shell = pytest.mark.parametrize("shell", SHELLS)


@every_shell
def test_in_tmux_one_example_teaches_the_fix_for_other_arguments(start, shell):
    terminal = start(Tmux, shell)
    terminal.teach()
    assert stored()[0].error_output == "fatal: the parcel apples has no target"
    assert terminal.hint_after("ship out pears") == "ship out pears --target pears  [Alt-I]"
    assert terminal.status == 9
    assert "shipped pears --target pears" in terminal.enter(ALT_I)


@every_shell
def test_on_a_bare_pty_a_typo_is_fixed_for_other_arguments(start, shell):
    terminal = start(Pty, shell, TERM="xterm") if shell != "fish" else start(Pty, shell)
    assert terminal.hint_after("shpi out apples --target a") is None
    terminal.enter("ship out apples --target a")
    assert [(it.exit_code, it.correction_type) for it in stored()] == [(127, "learned")]
    assert terminal.hint_after("shpi out 'ripe pears' --target b") == (
        "ship out 'ripe pears' --target b  [Alt-I]"
    )
    assert shell == "fish" or b"\x1b[2m\xe2\x86\xb3" in terminal.raw
    assert "ship out 'ripe pears' --target b\r\n" in terminal.enter("learn-tui fix")
    assert "shipped ripe pears --target b --edited" in terminal.enter(f"{ALT_I} --edited")


@every_shell
def test_run_brings_the_error_text_to_a_bare_pty(start, shell):
    terminal = start(Pty, shell)
    terminal.enter("alias r='learn-tui run --'")
    assert "fatal: the parcel apples" in terminal.enter("learn-tui run -- ship out apples")
    assert terminal.status == 9
    terminal.enter("ship out apples --target apples")
    assert [(it.command, it.error_output.strip(), it.correction) for it in stored()] == [
        (
            "ship out apples",
            "fatal: the parcel apples has no target",
            "ship out apples --target apples",
        )
    ]
    assert terminal.hint_after("r ship out pears") == "ship out pears --target pears  [Alt-I]"
    assert "shipped pears" in terminal.enter(ALT_I)
    assert commands() == ["ship out apples", "ship out pears"]


@every_shell
def test_the_key_can_be_changed(start, shell):
    configure('[shell]\nkey = "Ctrl+G"\n')
    terminal = start(Pty, shell)
    terminal.teach()
    assert terminal.hint_after("ship out apples").endswith("--target apples  [Ctrl-G]")
    assert "shipped apples" in terminal.enter("\x07")


@pytest.mark.parametrize(
    ("shell", "vi"),
    [("bash", "set -o vi"), ("zsh", "bindkey -v"), ("fish", "fish_vi_key_bindings")],
)
def test_the_key_works_in_vi_mode(start, shell, vi):
    terminal = start(Tmux, shell, after=vi)
    terminal.teach()
    terminal.enter("ship out pears")
    assert "shipped pears" in terminal.enter(ALT_I)


@every_shell
def test_with_hints_off_nothing_is_printed_and_typing_ahead_survives(start, shell):
    configure("[shell]\nhints = false\n")
    terminal = start(Pty, shell)
    terminal.teach()
    terminal.press("ship out apples\rship out ahead --target x\r")
    assert "↳" not in terminal.next_prompt()
    assert "shipped ahead" in terminal.next_prompt()


@every_shell
def test_nothing_is_run_again_and_unrelated_work_is_no_fix(start, shell, home):
    terminal = start(Pty, shell)
    terminal.enter("sh -c 'echo x >> tally; exit 1'")
    terminal.enter("learn-tui fix")
    assert (home / "tally").read_text() == "x\n"
    terminal.enter("ship out bulid")
    terminal.enter("rm -rf build")
    (home / "build").mkdir()
    assert [learning.correction for learning in stored()] == ["", ""]
    assert terminal.hint_after("ship out bulid") is None
    assert (home / "build").exists()


@every_shell
def test_a_secret_is_masked_in_files_and_in_the_hint_but_the_key_keeps_it(start, shell):
    first, second = "Zq8" + "vT1xk3Lw", "Hn4" + "pB7sd2Ye"
    terminal = start(Tmux, shell, before="set -g fish_history ''" if shell == "fish" else "")
    terminal.enter(f"ship out apples --password {first} --traget a")
    terminal.enter(f"ship out apples --password {first} --target a")
    assert [(it.command, it.correction) for it in stored()] == [
        tuple(f"ship out apples --password [REDACTED] --{flag} a" for flag in ("traget", "target"))
    ]
    hint = terminal.hint_after(f"ship out apples --password {second} --traget a")
    assert hint == "ship out apples --password [REDACTED] --target a  [Alt-I]"
    assert f"shipped apples --password {second}" in terminal.enter(ALT_I)
    assert files_holding(first) == files_holding(second) == []


def test_advice_that_is_followed_and_fails_weakens_its_rule(start):
    terminal = start(Tmux, "bash")
    terminal.teach()
    terminal.enter("ship out pears")
    add_program("ship", "#!/bin/sh\necho 'unknown option' >&2; exit 2\n")
    terminal.enter(ALT_I)
    until(lambda: len(stored()) == 3)
    assert [rule["failures"] for rule in data("rules")["rules"]] == [1]


def test_a_thesaurus_hint_needs_its_program(start, home):
    (home / "kg").mkdir()
    (home / "kg/dispatch.md").write_text("# dispatch\n\nsynonyms:: ship\n")
    terminal = start(Pty, "zsh")
    assert terminal.hint_after("ship out apples") is None
    add_program("dispatch", "#!/bin/sh\n")
    assert terminal.hint_after("ship out apples") == "dispatch out apples  [Alt-I]"


@every_shell
def test_a_fix_of_several_lines_is_one_line_of_hint(start, shell):
    learning = data("capture", "ship out apples", "--exit-code", 9)
    learn("correct", learning["id"], "--correction", "ship out apples --target 'one\ntwo é'")
    terminal = start(Pty, shell)
    assert "--target 'one ⏎ two é'" in terminal.hint_after("ship out apples")
    assert "shipped apples --target one\r\ntwo é" in terminal.enter(ALT_I)


def test_a_destructive_fix_is_marked(start):
    add_program("sudo", "")
    learning = data("capture", "ship out apples", "--exit-code", 9)
    learn("correct", learning["id"], "--correction", "sudo ship out apples")
    assert start(Pty, "bash").hint_after("ship out apples").endswith("(destructive)  [Alt-I]")


def test_fix_speaks_only_of_its_own_shell(start):
    one, other = start(Pty, "zsh"), start(Pty, "zsh")
    one.teach()
    assert "no failure has been recorded in this shell" in other.enter("learn-tui fix")
    assert other.status == 4
    assert data("fix")["suggestion"] == "ship out apples --target apples"
