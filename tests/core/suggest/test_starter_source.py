"""The starter examples as a source: their rank, their switches and their cost."""

import os
import subprocess
import sys

import pytest
from command_line import data, learn

from learn_tui.core.capture.capture import capture
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings import library
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest import rule_list, starter_examples
from learn_tui.core.suggest.suggest import suggest


def mkdir(path="x/y"):
    error = f"mkdir: cannot create directory ‘{path}’: No such file or directory"
    return Run(f"mkdir {path}", 1, error)


def hint(run, environment=None):
    found = suggest(Workspace(), run, environment=environment or os.environ)
    return found and found.text


def teach(run, fix):
    workspace = Workspace()
    library.correct(workspace, capture(workspace, run).path, fix)


def test_a_fresh_home_gets_help_and_gains_no_learning_or_rule():
    assert hint(mkdir()) == "mkdir -p x/y"
    assert suggest(Workspace(), mkdir()) is None
    assert data("list")["learnings"] == data("rules")["rules"] == []


def test_what_was_taught_ranks_higher():
    teach(mkdir("a/b"), "mkdir -pv a/b")
    assert hint(mkdir()) == "mkdir -pv x/y"


def test_silencing_the_learned_rule_silences_the_same_starter_fix():
    teach(mkdir("a/b"), "mkdir -p a/b")
    data("rules", "--off", data("rules")["rules"][0]["id"])
    assert hint(mkdir()) is None


def test_one_can_be_listed_and_switched_off_and_on():
    assert data("rules", "--off", "starter/mkdir-parents")["state"] == "off"
    listed = data("rules", "--starter")["starter"]
    assert [it["id"] for it in listed if it["state"] != "on"] == ["starter/mkdir-parents"]
    assert hint(mkdir()) is None
    data("rules", "--on", "mkdir-parents")
    assert hint(mkdir()) == "mkdir -p x/y"
    assert "no starter example" in learn("rules", "--off", "starter/none").stderr


def test_a_setting_switches_all_off(home):
    (home / ".config/learn-tui").mkdir(parents=True)
    (home / ".config/learn-tui/config.toml").write_text("[suggestions]\nstarter = false\n")
    assert hint(mkdir()) is None
    assert data("rules", "--starter")["enabled"] is False


def test_advice_that_keeps_failing_wears_out():
    for attempt in range(3):
        assert hint(mkdir())
        failed = Run("mkdir -p x/y", 1, time=attempt + 1, run_key=str(attempt))
        rule_list.advice_failed(Workspace(), "starter/mkdir-parents", failed)
    assert hint(mkdir()) is None


def test_an_agent_gets_no_fix_that_destroys_or_sweeps_up_work(home):
    (home / "old").mkdir()
    run = Run("rm old", 1, "rm: cannot remove 'old': Is a directory")
    assert hint(run) == "rm -r old"
    assert hint(run._replace(actor="claude")) is None
    error = 'Changes not staged for commit:\nno changes added to commit (use "git add")'
    commit = Run("git commit -m tidy", 1, error)
    assert hint(commit) == "git commit -a -m tidy"
    assert hint(commit._replace(actor="claude")) is None
    assert hint(mkdir()._replace(actor="claude")) == "mkdir -p x/y"


@pytest.mark.parametrize(
    ("command", "exit_code", "fix"),
    [
        ("./go.sh", 126, "chmod +x go.sh && ./go.sh"),
        ("ls-la", 127, "ls -la"),
        ("ls-la", 1, None),
        ("mkdir x/y", 1, None),
        ("grep -P a b", 2, None),
    ],
)
def test_with_no_error_text_only_what_never_ran_is_mended(home, command, exit_code, fix):
    for name in ("go.sh", "b"):
        (home / name).touch()
    assert hint(Run(command, exit_code)) == fix


@pytest.mark.parametrize(("shell", "script"), [("zsh", "activate"), ("fish", "activate.fish")])
def test_a_venv_is_activated_in_the_shells_own_way(home, shell, script):
    (home / ".venv/bin").mkdir(parents=True)
    for name in ("pyvenv.cfg", "bin/pip", f"bin/{script}"):
        (home / ".venv" / name).touch(0o755)
    run = Run("pip install rich", 1, "error: externally-managed-environment")
    environment = os.environ | {"LEARN_TUI_SESSION": f"{shell}-1-1"}
    assert hint(run, environment) == f"source .venv/bin/{script} && pip install rich"


def test_only_the_failed_programs_rules_are_derived_and_only_once(monkeypatch):
    asked, derive = [], starter_examples.derived_for
    monkeypatch.setattr(starter_examples, "derived_for", lambda it: asked.append(it) or derive(it))
    assert hint(mkdir()) and hint(mkdir("p/q"))
    assert asked == ["mkdir"]
    script = (
        "import sys; from learn_tui.app.cli.dispatch import dispatch; "
        "dispatch(sys.argv[1:]); print(*sys.modules)"
    )
    words = ["-c", script, "suggest", "--here", "mkdir x/y", "--error", mkdir().output]
    said = subprocess.run([sys.executable, *words], capture_output=True, text=True).stdout
    assert "mkdir -p x/y" in said and "data.starter" not in said
