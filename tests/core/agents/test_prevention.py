"""The guard, through the lines that `install-hook --guard` writes."""

import json
import os
import subprocess

import pytest
from command_line import data, learn
from failures import ERRCHECK, happen, push

from learn_tui.core import hook_log
from learn_tui.core.mistakes.ready_digest import keep_ready

OMITTED = "cp: -r not specified; omitting directory 'site'"
FAILED, MENDED = ("cp site old", 1, OMITTED), ("cp -r site old", 0, "")


@pytest.fixture(autouse=True)
def guarded(project, home, monkeypatch):
    monkeypatch.setenv("LEARN_TUI_HOOK_DEADLINE", "30")
    for folder in ("site", "web/site"):
        (project / folder).mkdir(parents=True)
    learn("install-hook", "claude", "--guard")
    yield
    assert hook_log.since(0) == []


def fire(event, command, session="s3", **more):
    with open(os.path.expanduser("~/.claude/settings.json")) as file:
        [hook] = json.load(file)["hooks"][event][0]["hooks"]
    sent = {"session_id": session, "cwd": os.getcwd(), "hook_event_name": event, **more}
    sent |= {"tool_name": "Bash", "tool_input": {"command": command}}
    sent["tool_use_id"] = os.urandom(6).hex()
    return subprocess.check_output(hook["command"], shell=True, input=json.dumps(sent), text=True)


def refusal(command, session="s3"):
    if not (answer := fire("PreToolUse", command, session)):
        return ""
    said = json.loads(answer)["hookSpecificOutput"]
    assert said.keys() == {"hookEventName", "permissionDecision", "permissionDecisionReason"}
    assert said["permissionDecision"] == "deny"
    return said["permissionDecisionReason"]


def test_a_third_try_is_refused_once_in_each_session_and_counted():
    happen([FAILED, MENDED], [FAILED, MENDED])
    assert "`cp -r site old`" in refusal("cp site old")
    assert refusal("cp site old") == refusal("cp site old | tail") == ""
    assert "`cp -r site old 2>&1 | tail -3`" in refusal("cp site old 2>&1 | tail -3", "s4")
    assert refusal("cp -r site old") == ""
    assert data("stats")["hints"]["prevented"] == 2


def test_a_piped_failure_that_was_never_mended_counts_too():
    keep_ready(happen([FAILED, MENDED], [("cp site old 2>&1 | tail", 1, OMITTED)]))
    assert "in 2 sessions" in refusal("cp site old")


@pytest.mark.parametrize(
    "sessions",
    [
        [[FAILED, MENDED, FAILED, MENDED]],
        [[FAILED], [FAILED]],
        [[FAILED, MENDED], [("cp site old", 1, "cp: cannot open 'site': Permission denied")]],
        [[FAILED, MENDED], [FAILED, MENDED], [("cp site old", 1, "cp: No space left on device")]],
        [[FAILED, MENDED], [FAILED, MENDED], [("cp site old | tail", 0, "")]],
        [[FAILED, MENDED], [FAILED], [("rm -f old && cp site old && ls", 0, "")]],
        [
            [FAILED, MENDED],
            [FAILED],
            [(f"ls {n}", 0, "") for n in range(99)] + [(FAILED[0], 0, "")],
        ],
        [[FAILED, MENDED], [("cp docs old", 1, OMITTED.replace("site", "docs"))]],
    ],
    ids=[
        *("one session", "no fix", "two causes", "a new cause", "passed"),
        *("passed as a step", "passed in a long history", "another command"),
    ],
)
def test_short_of_any_condition_it_goes_through(sessions):
    happen(*sessions)
    assert refusal("cp site old") == ""


def test_a_pass_lifts_the_guard_until_two_more_sessions_fail():
    happen([FAILED, MENDED], [FAILED, MENDED])
    fire("PostToolUse", "cp site old", "other", tool_response={"stdout": ""})
    assert refusal("cp site old") == ""
    fire("PostToolUseFailure", "cp site old", "s4", error=f"Exit code 1\n{OMITTED}")
    data("list")
    assert refusal("cp site old", "s5") == ""
    fire("PostToolUseFailure", "cp site old", "s5", error=f"Exit code 1\n{OMITTED}")
    data("list")
    assert refusal("cp site old", "s6")


def test_another_project_or_folder_is_another_matter(project, home, monkeypatch):
    happen([FAILED, MENDED], [FAILED, MENDED])
    assert refusal("cd web && cp site old") == ""
    (home / "blog/site").mkdir(parents=True)
    monkeypatch.chdir(home / "blog")
    assert refusal("cp site old") == ""
    monkeypatch.chdir(project / "web")
    assert refusal(f"cd {project} && cp site old")


def test_a_swap_that_worked_on_other_lines_is_a_reason(project):
    (project / "a.txt").touch()
    failed = ("cat -A a.txt", 1, "cat: illegal option -- A")
    happen(*([failed, (f"cat -v {name} | head -3", 0, "x")] for name in ("b.txt", "c.txt")))
    assert "`cat -v a.txt`" in refusal("cat -A a.txt")


def test_a_fix_that_nobody_ran_is_no_reason():
    happen([FAILED], [FAILED])
    for learning in data("list")["learnings"]:
        learn("correct", learning["id"], "--correction", MENDED[0])
    assert refusal("cp site old") == ""


def test_a_check_that_found_fault_is_never_refused():
    found = [("ruff check .", 1, ERRCHECK), ("ruff check --fix .", 0, "")]
    happen(found, found, found)
    assert refusal("ruff check .") == ""


def test_the_fix_is_for_todays_branch_and_only_while_it_needs_one():
    for step in ("init -q -b vat", "remote add origin ../remote.git"):
        subprocess.run(f"git {step}", shell=True, check=True)
    happen(push("cart"), push("tax"))
    assert "`git push --set-upstream origin vat`" in refusal("git push")
    for step in ("remote origin", "merge refs/heads/vat"):
        subprocess.run(f"git config branch.vat.{step}", shell=True, check=True)
    assert refusal("git push", "s4") == ""


def test_a_name_that_changes_from_error_to_error_is_no_reason():
    def locked(name):
        failed = ("git unlock", 1, f"error: profile '{name}' is locked")
        return [failed, (f"git unlock --profile {name}", 0, "")]

    happen(locked("dev"), locked("ops"))
    assert refusal("git unlock") == ""
    happen(locked("ops"), days_ago=0.5)
    assert "--profile ops" in refusal("git unlock")


def test_a_missing_program_is_refused_only_while_it_is_missing(home, monkeypatch):
    (programs := home / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{programs}:{os.environ['PATH']}")
    wrong = [("lss -l site", 127, "bash: lss: command not found"), ("ls -l site", 0, "")]
    happen(wrong, wrong)
    assert "`ls -l site`" in refusal("lss -l site")
    (programs / "lss").touch(0o755)
    assert refusal("lss -l site", "s4") == ""


def test_installing_without_the_option_takes_the_guard_out(home):
    assert "with the guard" in learn("doctor").stdout
    assert "guard is off" in learn("install-hook", "claude").stderr
    text = (home / ".claude/settings.json").read_text()
    assert "PreToolUse" not in text and "--guard" not in text


@pytest.mark.parametrize("has_passed", [False, True])
@pytest.mark.parametrize("change", ["mv ../shop ../store", "git remote add origin example.org:a/b"])
def test_it_judges_alike_once_the_project_has_another_name(change, has_passed):
    subprocess.run(["git", "init", "-q"], check=True)
    happen([FAILED, MENDED], [FAILED, MENDED], *[[(FAILED[0], 0, "")]] * has_passed)
    subprocess.run(change.split(), check=True)
    assert len(data("list", "--project")["learnings"]) == 2
    assert bool(refusal("cp site old")) != has_passed
