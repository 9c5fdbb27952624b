import json
import os

import pytest
from command_line import data, learn
from fake_secrets import github_token
from stores import files_holding

from learn_tui.core.agents.prompts import wishes_in
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes import awaiting

PROMPT = "The Zanzibar launch is on Friday. Use bun instead of npm from now on."


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setenv("LEARN_TUI_HOOK_DEADLINE", "30")


@pytest.mark.parametrize(
    ("prompt", "original", "corrected"),
    [
        ("use bun instead of npm", "npm", "bun"),
        ("No, please use pnpm, not NPM!", "npm", "pnpm"),
        ("Tests pass.\r\n- always use uv add instead of pip install here", "pip install", "uv add"),
        ("use uv run python instead of python going forward", "python", "uv run python"),
        ("Use rg rather than grep. Then fix the build.", "grep", "rg"),
        ("use git switch instead of git checkout today", "git checkout", "git switch"),
        ("I prefer `fd -H` over `find . -name`", "find . -name", "fd -H"),
        ("can you use podman instead of docker?", "docker", "podman"),
        ("use `just test` instead of `make test`", "make test", "just test"),
        ("use just instead of npm", "npm", "just"),
        ("use trash instead of rm -rf when cleaning", "rm -rf", "trash"),
        ("use ./gradlew instead of gradle", "gradle", "./gradlew"),
    ],
)
def test_a_plain_wish_about_two_commands_is_heard(prompt, original, corrected):
    assert wishes_in(prompt) == [(original, corrected)]


@pytest.mark.parametrize(
    "prompt",
    [
        "use tabs instead of spaces",
        "use `const` instead of `var`",
        "use more instead of less",
        "use https instead of http",
        "use a set instead of a list",
        "use git to do it instead of cp",
        "Don't use bun instead of npm",
        "why did you use yarn instead of npm?",
        "Should I use bun instead of npm?",
        "use npm instead of npm",
        "The docs say:\n> Use yarn instead of npm\n```\nuse yarn instead of npm\n```",
        "log\n" * 2000 + "use yarn instead of npm\n" + "log\n" * 2000,
        "use " * 100_000,
    ],
    ids=lambda prompt: prompt[:40],
)
def test_anything_else_is_not(prompt):
    assert wishes_in(prompt) == []


def say(prompt=PROMPT, agent="claude", event="UserPromptSubmit", key="prompt", **more):
    sent = {"session_id": "s", "cwd": os.getcwd(), "hook_event_name": event, key: prompt} | more
    done = learn("hook", "--format", agent, stdin=json.dumps(sent))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "{}")


def proposed():
    return [it["text"] for it in data("trust", "--list")["awaiting"]]


@pytest.mark.parametrize(
    "sender",
    [
        {},
        {"agent": "codex"},
        {"agent": "gemini", "event": "BeforeAgent"},
        {"agent": "auto", "event": "", "key": "user_prompt"},
    ],
)
def test_it_is_proposed_once_and_nothing_else_of_the_prompt_is_kept(project, sender):
    assert list(say(**sender)) == ["systemMessage"]
    assert say(**sender) == {}
    assert proposed() == ["npm → bun"]
    assert files_holding("Zanzibar", project.parent) == []


def test_it_does_nothing_until_it_is_accepted(project, home):
    accepting = say()["systemMessage"].split("`")[-2].split()[1:]
    data("trust")
    assert data("suggest", "npm install")["suggestion"] is None
    assert learn(*accepting, cwd=home).returncode == 0
    assert data("suggest", "npm install")["suggestion"] == "bun install"
    assert data("suggest", "npm install", cwd=home)["suggestion"] is None
    assert (say(), proposed()) == ({}, [])


def test_it_can_be_declined_and_acceptance_undone(project):
    say()
    [item] = awaiting.awaiting(Workspace())
    awaiting.accept(Workspace(), item)()
    assert data("list")["learnings"] == []
    data("rules", "--off", item.id)
    assert proposed() == []


def test_a_secret_or_a_prompt_that_nobody_typed_proposes_nothing(project):
    say(f"use `gh auth {github_token()}` instead of `git`")
    say(source="loop_wakeup")
    say(agent_id="subagent")
    assert proposed() == []


def test_erasing_a_text_reaches_a_proposal(project):
    say("use `ssh zanzibar-prod` instead of `telnet`")
    assert files_holding("zanzibar-prod", project.parent)
    data("erase", "--text", "--yes", stdin="zanzibar-prod\n")
    assert files_holding("zanzibar-prod", project.parent) == []


def test_replacing_terraphims_prompt_hook_puts_ours_there(home):
    theirs = "terraphim-agent learn hook --learn-hook-type user-prompt-submit"
    path = home / ".claude/settings.json"
    path.parent.mkdir()
    path.write_text(json.dumps({"hooks": {"UserPromptSubmit": [{"hooks": [{"command": theirs}]}]}}))
    learn("install-hook", "claude", "--replace-terraphim")
    [group] = json.loads(path.read_text())["hooks"]["UserPromptSubmit"]
    assert "learn-tui hook" in group["hooks"][0]["command"]
