"""What the model of each real agent is told."""

from pathlib import Path

import pytest
from agent_drivers import PROMPT
from command_line import data, learn
from failures import happen, push
from model_server import ToolUse, text_in
from terminals import drained, until

from learn_tui.core import hook_log

ROOT = Path(__file__).parents[2]
# The project's own tool: no starter example knows it, so a fix that is told was learned.
ERROR = "pack: cannot pack '{}': it is a folder"
PACK = f"""#!/bin/sh
[ "$1" = --tree ] || {{ echo "{ERROR.format("$1")}" >&2; exit 2; }}
"""
PACKED = [("./pack lib", 2, ERROR.format("lib")), ("./pack --tree lib", 0, "")]
DIGEST = "From learn-tui"


def packing(agent, name):
    """Pack a new folder without `--tree`, and then with it."""
    (agent.project / "pack").write_text(PACK)
    (agent.project / "pack").chmod(0o755)
    (agent.project / name).mkdir(exist_ok=True)
    return agent.shell(f"./pack {name}"), agent.shell(f"./pack --tree {name}")


def stored():
    return sorted((it["command"], it["correction"] or "") for it in data("list")["learnings"])


def test_a_fix_is_learned_and_told_at_a_piped_repeat(agent):
    learn("install-hook", agent.name)
    assert "learn-tui: " not in agent.session(*packing(agent, "site"))[-1]
    assert stored() == [("./pack site", "./pack --tree site")]

    (agent.project / "docs").mkdir()
    before, after = agent.session(agent.shell("./pack docs | tail -5"))
    assert "./pack --tree docs" not in before
    assert after.count("./pack --tree docs") == 1

    until(drained)
    imported = data("import", "--again")
    assert (imported["files"].keys(), imported["runs"]) == ({agent.name}, 3)
    assert (imported["added"], len(stored())) == (0, 2)
    [check] = [it for it in data("doctor")["checks"] if it["name"] == f"{agent.name} hook"]
    assert check["status"] == "ok" and "last fired" in check["summary"]
    assert hook_log.since(0) == []


def test_a_common_mistake_gets_its_fix_at_the_first_meeting(agent):
    learn("install-hook", agent.name)
    (agent.project / "site").mkdir()
    _, told = agent.session(agent.shell("cp site old"))
    assert "The usual fix is `cp -r site old`" in told and "seen before" not in told


def test_a_wish_in_a_prompt_is_proposed_to_the_person_alone(agent):
    learn("install-hook", agent.name)
    [request] = agent.session(prompt=f"{PROMPT} Use bun instead of npm.")
    assert "standing preference" not in request
    assert [it["text"] for it in data("trust", "--list")["awaiting"]] == ["npm → bun"]


def test_history_from_before_the_hook_is_imported(agent):
    learn("install-hook", agent.name)
    learn("uninstall-hook", agent.name)
    agent.session(*packing(agent, "site"))
    assert stored() == []
    learn("import")
    assert stored() == [("./pack site", "./pack --tree site")]
    assert data("list")["learnings"][0]["working_dir"].endswith("/shop")


def test_installed_twice_it_says_things_once(agent):
    happen(push("cart"), push("tax"), PACKED)
    learn("install-hook", agent.name)
    learn("install-hook", agent.name, "--project")
    first, last = agent.session(packing(agent, "site")[0])
    assert (first.count(DIGEST), last.count(DIGEST)) == (1, 1)
    assert last.count("./pack --tree site") == 1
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
    happen(push("cart"), push("tax"), PACKED)
    agent.run("plugin", "install", "learn-tui", "--marketplace", ROOT)
    assert "as a plugin" in learn("doctor").stdout
    for name in ("site", "docs"):
        first, last = agent.session(packing(agent, name)[0])
        assert "search_learnings" in first
        assert (first.count(DIGEST), last.count(f"./pack --tree {name}")) == (1, 1)
        learn("install-hook", "claude")


@pytest.mark.only("claude", "codex")
def test_the_mcp_server_is_there_for_the_first_turn(agent):
    happen(push("cart"))
    agent.add_mcp_server()
    first, last = agent.session(agent.mcp("search_learnings", query="upstream"))
    assert "origin cart" not in first
    assert "git push --set-upstream origin cart" in last


def test_the_guard_stops_a_third_try_and_lets_it_through_when_sent_again(agent):
    learn("install-hook", agent.name, "--guard")
    wrong, right = packing(agent, "site")
    for _ in range(2):
        assert "was not run" not in agent.session(wrong, right)[-1]
        until(drained)
    _, refused, repeated = agent.session(wrong, wrong)
    error = ERROR.format("site")
    assert "was not run" in refused and "The known fix is `./pack --tree site`" in refused
    assert error not in refused and error in repeated
    assert repeated.count("was not run") == refused.count("was not run")
    until(drained)
    assert (data("import", "--again")["added"], len(stored())) == (0, 3)
    assert data("stats")["hints"]["prevented"] == 1
