"""A bash that cannot be hooked is named by `shell-init`, by `doctor` and by the shell itself."""

import os

import pytest
from command_line import envelope, learn
from terminals import Pty, add_program, commands


def hook_problems():
    checks = envelope("doctor")["data"]["checks"]
    return "".join(next(check for check in checks if check["name"] == "bash hook")["details"])


@pytest.mark.parametrize("version", ["3.2", "4.4"])
@pytest.mark.parametrize("variable", ["PATH", "SHELL"])
def test_an_old_bash(home, monkeypatch, variable, version):
    add_program("bash", f"#!/bin/sh\necho 'GNU bash, version {version}.18(1)-release'\n")
    values = {"PATH": f"{home}/bin:{os.environ['PATH']}", "SHELL": f"{home}/bin/bash"}
    monkeypatch.setenv(variable, values[variable])
    done = learn("shell-init", "bash", "--install")
    assert (done.returncode, done.stdout) == (1, "")
    for said in (done.stderr, hook_problems()):
        assert f"needs bash 5.1 or later, and {home}/bin/bash is {version}" in said


@pytest.mark.parametrize(
    ("line", "locks"),
    [
        ("readonly PROMPT_COMMAND", True),
        ("  readonly HISTFILE PROMPT_COMMAND='history -a'\r", True),
        ("PROMPT_COMMAND=audit; declare -x -r PROMPT_COMMAND", True),
        ("[ -n x ] && typeset -rx PROMPT_COMMAND", True),
        ("# true; readonly PROMPT_COMMAND", False),
        ("readonly PROMPT_COMMAND_LOG saved=$PROMPT_COMMAND", False),
        ("declare -x PROMPT_COMMAND", False),
    ],
)
def test_a_read_only_prompt_command(home, line, locks):
    (home / ".bashrc").write_text(f"true\n{line}\n")
    done = learn("shell-init", "bash", "--install")
    assert done.returncode == locks
    for said in (done.stderr, hook_problems()):
        assert ("~/.bashrc:2 makes PROMPT_COMMAND read-only" in said) == locks


def test_the_shell_itself_tells_of_a_lock_that_another_file_sets(start, home):
    (home / "audit").write_text("readonly PROMPT_COMMAND\n")
    terminal = start(Pty, "bash", before="set -u; . ~/audit", LEARN_TUI_SESSION="bash-1-1")
    assert "records nothing" in terminal.greeting and "bash:" not in terminal.greeting
    assert "PROMPT_COMMAND is made read-only" in terminal.enter("learn-tui doctor")


def test_a_lock_after_our_line_does_no_harm(start):
    terminal = start(Pty, "bash", after="readonly PROMPT_COMMAND='history -a'")
    assert "bash:" not in terminal.greeting + terminal.enter("ship out apples")
    assert commands() == ["ship out apples"]
    assert learn("shell-init", "bash", "--install").returncode == 0
