"""A home folder that 0.1.0 wrote opens whole, and everything in it still works."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from command_line import data, learn
from released_home import answer, recorded, unpack
from terminals import PROMPTS, Pty, environment, require, stored

from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.lessons.session_file import read_session
from learn_tui.core.mistakes import group_edits
from learn_tui.core.mistakes.groups import find_groups, fix_of

SHOWN = recorded("shown")
NO_TARGET = "fatal: the parcel pears has no target"


@pytest.fixture(params=[True, False], ids=["with its index", "without a cache"])
def upgraded(home, monkeypatch, request):
    monkeypatch.chdir(unpack(home, with_index=request.param))
    return home


@pytest.fixture
def indexed(home, monkeypatch):
    monkeypatch.chdir(unpack(home))
    data("list")
    return home


def alike(today, released, keys=None):
    """Whether they agree on every key that was released, or on these."""

    def cut(rows):
        return [{key: row[key] for key in keys or released[0]} for row in rows]

    assert sorted(cut(today), key=repr) == sorted(cut(released), key=repr)


def test_it_shows_the_same_learnings(upgraded):
    listed = data("list", "--recent", 100)
    assert listed["unreadable"] == []
    hidden = json.loads(json.dumps(listed["learnings"]).replace(str(upgraded), "@HOME@"))
    alike(hidden, SHOWN["list"]["learnings"])


def test_it_shows_the_same_graph(upgraded):
    graph = data("graph", "--format", "json")
    alike(graph["nodes"], SHOWN["graph"]["nodes"])
    alike(graph["edges"], SHOWN["graph"]["edges"])


def test_its_rules_keep_their_states(upgraded):
    alike(data("rules")["rules"], SHOWN["rules"]["rules"], ["command", "state", "failures"])
    refused = data("suggest", "rm dist", "--error", "rm: cannot remove 'dist': Is a directory")
    assert refused["suggestion"] is None
    told = data("suggest", "ship out pears", "--error", NO_TARGET, "--exit-code", 9)
    assert told["suggestion"] == "ship out pears --target pears"
    assert data("suggest", "terraform plan")["suggestion"] == "tofu plan"


def test_its_advice_stays_attached(upgraded):
    def advised(shown):
        groups = shown["mistakes"] + shown["checks"]
        return [group for group in groups if group["advice"] or group["proposed_advice"]]

    keys = ["latest_id", "advice", "proposed_advice"]
    alike(advised(data("mistakes")), advised(SHOWN["mistakes"]), keys)
    [check] = [it for it in data("doctor")["checks"] if it["name"] == "decisions"]
    assert (check["status"], check["details"]) == ("ok", [])


def test_a_teammates_clone_is_offered_the_projects_advice(home, monkeypatch):
    monkeypatch.chdir(unpack(home, with_index=False))
    shutil.rmtree(home / ".local")
    data("capture", "cargo nextest run", "--error", "error: test run failed", "--exit-code", 100)
    data("capture", "shellcheck deploy.sh")
    offered = {group["proposed_advice"] for group in data("mistakes")["checks"]}
    assert offered == {"Start the database first", "Quote every variable"}


def test_a_hook_that_runs_first_after_the_upgrade_keeps_the_decisions(home, monkeypatch):
    monkeypatch.chdir(unpack(home))
    sent = {"session_id": "s", "cwd": str(Path.cwd()), "hook_event_name": "PostToolUseFailure"}
    sent |= {"tool_name": "Bash", "tool_input": {"command": "rm dist"}, "tool_use_id": "t"}
    sent["error"] = "Exit code 1\nrm: cannot remove 'dist': Is a directory"
    done = learn("hook", "--format", "claude", stdin=json.dumps(sent), env=environment())
    assert "rm -rf" not in done.stdout
    assert "rm dist" in [learning.command for learning in stored()]
    switched_off = (home / ".local/share/terraphim/learnings/decisions").glob("rule-off-*")
    fixes = {json.loads(path.read_text())["examples"][0]["fix"] for path in switched_off}
    assert fixes == {"rm -rf build", "git status"}


def test_its_accepted_rule_is_still_accepted(indexed):
    workspace = Workspace()
    [pushes] = [it for it in find_groups(workspace).mistakes if it.label.startswith("git push")]
    assert group_edits.is_accepted(workspace, fix_of(workspace, pushes))


def test_what_it_deleted_is_not_imported_again(indexed):
    assert data("import", indexed / "runs.jsonl", "--again")["added"] == 0


def test_its_lessons_open(indexed):
    [lesson] = (indexed / ".local/share/learn-tui/sessions").glob("20*.jsonl")
    assert "A branch is a name for a commit." in repr(read_session(lesson))
    ingested = answer("ingest", "--no-model")["data"]
    assert (ingested["failed"], ingested["added"]["nodes"]) == (0, 0)


@pytest.mark.parametrize(
    "shell, rc_file", [("bash", ".bashrc"), ("zsh", ".zshrc"), ("fish", ".config/fish/config.fish")]
)
def test_its_shell_script_gives_a_hint_and_records(indexed, shell, rc_file):
    require(shell)
    for folder in (".local/share", ".cache"):
        (indexed / folder / "fish/generated_completions").mkdir(parents=True)
    (indexed / rc_file).write_text(f"{PROMPTS[shell]}\n{(indexed / rc_file).read_text()}")
    taught = data(
        "capture", "pyhton -V", "--error", "pyhton: command not found", "--exit-code", 127
    )
    data("correct", taught["id"], "--correction", "python -V")
    terminal = Pty(shell)
    try:
        assert terminal.hint_after("pyhton app.py").startswith("python app.py")
        assert terminal.hint_after("gti log") is None
    finally:
        terminal.close()
    assert {"pyhton app.py", "gti log"} <= {learning.command for learning in stored()}


@pytest.mark.parametrize(
    "settings, event, result",
    [
        (".claude/settings.json", "PostToolUseFailure", {"error": f"Exit code 9\n{NO_TARGET}"}),
        (
            ".codex/hooks.json",
            "PostToolUse",
            {"tool_response": f"Process exited with code 9\nOutput:\n{NO_TARGET}"},
        ),
    ],
)
def test_its_agent_hook_is_answered(indexed, settings, event, result):
    data("trust")  # 0.1.0 kept no private record of what its user put in the project's store
    [hook] = json.loads((indexed / settings).read_text())["hooks"][event][0]["hooks"]
    sent = {"session_id": "s", "cwd": str(Path.cwd()), "hook_event_name": event, **result}
    sent |= {"tool_name": "Bash", "tool_input": {"command": "ship out pears"}, "tool_use_id": "t"}
    done = subprocess.run(
        hook["command"],
        shell=True,
        input=json.dumps(sent),
        env=environment(),
        capture_output=True,
        text=True,
    )
    told = json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    assert "ship out pears --target pears" in told
