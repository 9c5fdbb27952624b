"""What the model of each real agent is told."""

from pathlib import Path

import pytest
from agent_drivers import PROMPT
from command_line import PROGRAM, data, learn
from failures import happen, push
from model_server import ToolUse, text_in
from terminals import drained, until

from learn_tui.core import hook_log

ROOT = Path(__file__).parents[2]
COPIED = [("cp a b", 1, "cp: -r not specified; omitting directory 'a'"), ("cp -r a b", 0, "")]
DIGEST = "From learn-tui"


def copying(agent, name):
    """Copy a new folder without `-r`, and then with it."""
    (agent.project / name).mkdir(exist_ok=True)
    return agent.shell(f"cp {name} {name}.old"), agent.shell(f"cp -r {name} {name}.old")


def stored():
    return sorted((it["command"], it["correction"] or "") for it in data("list")["learnings"])


def test_a_fix_is_learned_and_told_at_a_piped_repeat(agent):
    learn("install-hook", agent.name)
    assert "learn-tui: " not in agent.session(*copying(agent, "site"))[-1]
    assert stored() == [("cp site site.old", "cp -r site site.old")]

    (agent.project / "docs").mkdir()
    before, after = agent.session(agent.shell("cp docs docs.old | tail -5"))
    assert "cp -r docs docs.old" not in before
    assert after.count("cp -r docs docs.old") == 1

    until(drained)
    imported = data("import", "--again")
    assert (imported["files"].keys(), imported["runs"]) == ({agent.name}, 3)
    assert (imported["added"], len(stored())) == (0, 2)
    [check] = [it for it in data("doctor")["checks"] if it["name"] == f"{agent.name} hook"]
    assert check["status"] == "ok" and "last fired" in check["summary"]
    assert hook_log.since(0) == []


def test_history_from_before_the_hook_is_imported(agent):
    learn("install-hook", agent.name)
    learn("uninstall-hook", agent.name)
    agent.session(*copying(agent, "site"))
    assert stored() == []
    learn("import")
    assert stored() == [("cp site site.old", "cp -r site site.old")]
    assert data("list")["learnings"][0]["working_dir"].endswith("/shop")


def test_installed_twice_it_says_things_once(agent):
    happen(push("cart"), push("tax"), COPIED)
    learn("install-hook", agent.name)
    learn("install-hook", agent.name, "--project")
    first, last = agent.session(copying(agent, "site")[0])
    assert (first.count(DIGEST), last.count(DIGEST)) == (1, 1)
    assert last.count("cp -r site site.old") == 1
    assert len(stored()) == 4


@pytest.mark.only("claude", "opencode")
def test_a_subagent_gets_the_digest(agent):
    happen(push("cart"), push("tax"))
    learn("install-hook", agent.name)
    turns = agent.session(agent.delegate("Count the crates."), "There are three.")
    [subagents] = [it for it in turns if "Count the crates." in it and PROMPT not in it]
    assert subagents.count(DIGEST) == 1


@pytest.mark.only("codex")
def test_a_subagent_that_runs_beside_its_parent_gets_the_digest(agent):
    happen(push("cart"), push("tax"))
    learn("install-hook", agent.name)
    task = {"task_name": "count", "message": "Count the crates.", "fork_turns": "none"}

    def wait_or_answer(request):
        wait = ToolUse("wait_agent", {"timeout_ms": 30_000}, "collaboration")
        return wait if PROMPT in text_in(request) else "There are three."

    spawn = ToolUse("spawn_agent", task, "collaboration")
    turns = agent.session(spawn, wait_or_answer, wait_or_answer)
    assert [it.count(DIGEST) for it in turns if PROMPT not in it] == [1]


@pytest.mark.only("claude")
def test_the_plugin_works_alone_and_says_things_once_beside_the_hook(agent):
    happen(push("cart"), push("tax"), COPIED)
    agent.run("plugin", "install", "learn-tui", "--marketplace", ROOT)
    assert "as a plugin" in learn("doctor").stdout
    for name in ("site", "docs"):
        first, last = agent.session(copying(agent, name)[0])
        assert "search_learnings" in first
        assert (first.count(DIGEST), last.count(f"cp -r {name} {name}.old")) == (1, 1)
        learn("install-hook", "claude")


@pytest.mark.only("claude", "codex")
def test_the_mcp_server_is_there_for_the_first_turn(agent):
    happen(push("cart"))
    agent.run("mcp", "add", "learn-tui", "--", PROGRAM, "mcp")
    first, last = agent.session(agent.mcp("search_learnings", query="upstream"))
    assert "origin cart" not in first
    assert "git push --set-upstream origin cart" in last


def test_the_guard_stops_a_third_try_and_lets_it_through_when_sent_again(agent):
    learn("install-hook", agent.name, "--guard")
    wrong, right = copying(agent, "site")
    for _ in range(2):
        assert "was not run" not in agent.session(wrong, right)[-1]
        until(drained)
    _, refused, repeated = agent.session(wrong, wrong)
    error = "cp: -r not specified; omitting directory 'site'"
    assert "was not run" in refused and "The known fix is `cp -r site site.old`" in refused
    assert error not in refused and error in repeated
    assert repeated.count("was not run") == refused.count("was not run")
    until(drained)
    assert (data("import", "--again")["added"], len(stored())) == (0, 3)
    assert data("stats")["hints"]["prevented"] == 1
