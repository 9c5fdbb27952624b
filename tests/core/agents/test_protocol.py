"""Payloads in the shapes that Claude Code 2.1, Codex 0.177 and opencode 1.19 send."""

import json
import os
import subprocess
import sys

import pytest
from transcripts import codex, write

from learn_tui.core.agents import protocol
from learn_tui.core.agents.installing import AGENTS
from learn_tui.core.agents.protocol import FORMATS, all_agents, parse_event
from learn_tui.core.agents.settings_file import SettingsFile
from learn_tui.core.demo import enter_home
from learn_tui.core.sources.discovery import usual_places

REFUSAL = "rmdir: failed to remove 'out': Directory not empty"
FOLDER_VARIABLES = {
    "CLAUDE_CONFIG_DIR": "/opt/claude",
    "CODEX_HOME": "/opt/codex",
    "GEMINI_CLI_HOME": "/opt/gemini",
    "XDG_DATA_HOME": "/opt/data",
    "PI_CODING_AGENT_DIR": "/opt/pi",
    "PI_CODING_AGENT_SESSION_DIR": "/opt/pi-sessions",
    "ATUIN_DB_PATH": "/opt/atuin.db",
}


def read(agent, payload):
    return parse_event(agent, json.dumps(payload).encode())


def call(event, **more):
    return {
        "session_id": "s1",
        "transcript_path": None,
        "cwd": "/srv/blog",
        "permission_mode": "default",
        "hook_event_name": event,
        "tool_name": "Bash",
        "tool_input": {"command": "rmdir out"},
        "tool_use_id": "call-1",
    } | more


def response(**more):
    return {"stdout": "gone", "stderr": "", "interrupted": False, "isImage": False} | more


def test_claude_codes_failure():
    more = {"error": f"Exit code 1\n{REFUSAL}", "is_interrupt": False, "duration_ms": 250}
    subagent = {"agent_id": "a1", "agent_type": "general-purpose", "effort": {"level": "low"}}
    event = read("claude", call("PostToolUseFailure", **more, **subagent))
    run = event.run
    assert (event.name, event.duration, event.is_unrecorded) == ("PostToolUseFailure", 0.25, False)
    assert (run.command, run.exit_code, run.output) == ("rmdir out", 1, REFUSAL)
    assert (run.actor, run.cwd, run.session, run.run_key) == ("claude", "/srv/blog", "s1", "call-1")


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (call("PostToolUse", tool_response=response(noOutputExpected=True)), 0),
        (call("PostToolUse", tool_response=response(backgroundTaskId="b1")), -1),
        (call("PostToolUse", tool_response=response(returnCodeInterpretation="No matches")), -1),
        (call("PostToolUseFailure", error="Exit code 137", is_interrupt=True), -1),
        (call("PostToolUseFailure", error="Exit code 3"), 3),
        (call("PreToolUse"), -1),
    ],
)
@pytest.mark.parametrize("agent", ["claude", "opencode"])
def test_only_a_call_that_surely_ended_has_an_exit_code(agent, sent, code):
    event = read(agent, sent)
    assert (event.run.exit_code, event.is_unrecorded) == (code, False)


@pytest.mark.parametrize(
    ("agent", "tool", "arguments"),
    [
        ("claude", "Edit", {"file_path": "/srv/blog/a.py", "old_string": "a", "new_string": "b"}),
        ("codex", "apply_patch", {"command": "*** Begin Patch\n*** End Patch"}),
    ],
)
def test_an_edit_is_no_command(agent, tool, arguments):
    sent = call("PostToolUse", tool_name=tool, tool_input=arguments, tool_response="Exit code: 0")
    assert read(agent, sent).run.command == ""


def test_codex_in_code_mode_has_its_exit_code_in_the_rollout(home):
    item = {"type": "CommandExecution", "id": "call-1", "status": "failed", "exit_code": 1}
    item |= {"command": ["/bin/bash", "-lc", "rmdir out"], "aggregated_output": REFUSAL}
    write(home / "rollout.jsonl", codex("event_msg", type="item_completed", item=item))
    sent = call("PostToolUse", turn_id="t1", tool_response=REFUSAL)
    event = read("codex", sent | {"transcript_path": str(home / "rollout.jsonl")})
    assert (event.run.exit_code, event.run.output, event.is_unrecorded) == (1, REFUSAL, False)
    event = read("codex", sent)  # `--ephemeral` keeps no rollout
    assert (event.run.exit_code, event.run.output, event.is_unrecorded) == (-1, REFUSAL, True)


@pytest.mark.parametrize("agent", FORMATS)
def test_opencodes_fields_are_read_under_any_name(agent):
    sent = {"tool": "bash", "sessionID": "ses_1", "callID": "c1", "directory": "/srv/blog"}
    sent["args"] = {"command": "rmdir out", "workdir": "/srv/blog/site"}
    assert read(agent, sent).name == "PreToolUse"
    event = read(agent, sent | {"output": REFUSAL, "metadata": {"exit": 1, "truncated": False}})
    run = event.run
    assert (event.name, run.exit_code, run.output) == ("PostToolUse", 1, REFUSAL)
    assert (run.actor, run.cwd, run.session) == (agent, "/srv/blog/site", "ses_1")


@pytest.mark.parametrize("agent", FORMATS)
def test_the_hook_loads_only_its_own_agent(agent):
    sent = call("PostToolUse", cwd=os.getcwd(), tool_result={"exit_code": 0})
    code = "from learn_tui.app.main import main; main()"
    command = [sys.executable, "-X", "importtime", "-c", code, "hook", "--format", agent]
    done = subprocess.run(command, input=json.dumps(sent), capture_output=True, text=True)
    prefix = f"{protocol.__package__}."
    loaded = {line.partition(prefix)[2] for line in done.stderr.splitlines() if prefix in line}
    assert loaded == {"protocol", "answers", "copies", agent}


def test_an_agent_that_can_be_installed_can_be_heard():
    for name, agent in AGENTS.items():
        assert name in FORMATS
        assert agent.folder and agent.file and agent.events and agent.project_files


def test_settings_take_the_agents_own_events_tool_and_unit(home):
    installer = SettingsFile(("Begin", "AfterTool"), shell_tool="run", timeout=5000)
    edit = installer.adding(str(home / "settings.json"), "learn-tui hook", False)
    hooks = [{"type": "command", "command": "learn-tui hook", "timeout": 5000}]
    assert json.loads(edit.after)["hooks"] == {
        "Begin": [{"hooks": hooks}],
        "AfterTool": [{"matcher": "run", "hooks": hooks}],
    }


def test_history_follows_each_agents_variable_except_in_the_demo(home, monkeypatch):
    for name, folder in FOLDER_VARIABLES.items():
        monkeypatch.setenv(name, folder)
    assert usual_places() == [
        "/opt/claude/projects",
        "/opt/codex/sessions",
        "/opt/codex/archived_sessions",
        "/opt/gemini/.gemini/tmp/PROJECT/chats",
        "/opt/data/opencode/opencode.db",
        "/opt/pi-sessions",
        "/opt/atuin.db",
    ]
    with enter_home(str(home)):
        places = usual_places() + [agent.own_folder() for agent in all_agents().values()]
    assert [place for place in places if not place.startswith(str(home))] == []


def gemini_result(body, shown=None):
    told = {"llmContent": f"<untrusted_context>\n{body}\n</untrusted_context>"}
    sent = call(
        "AfterTool", tool_name="run_shell_command", tool_response=told | {"returnDisplay": shown}
    )
    return read("gemini", sent | {"tool_input": {"command": "rmdir out", "dir_path": "site"}})


@pytest.mark.parametrize(
    ("body", "shown", "ending"),
    [
        (f"Output: {REFUSAL}\nExit Code: 1\nProcess Group PGID: 7", REFUSAL, (1, REFUSAL)),
        ("Output: (empty)\nExit Code: 3\nProcess Group PGID: 7", "It failed.", (3, "")),
        ("Output: a\nb\nProcess Group PGID: 7", None, (0, "a\nb")),
        (
            "Output: a\nExit Code: 1\nProcess Group PGID: 7",
            "a\nExit Code: 1",
            (0, "a\nExit Code: 1"),
        ),
        ("Output: a\nSignal: 9\nProcess Group PGID: 7", "a", (-1, "a")),
        ("Command was cancelled by user.\nOutput: a\nExit Code: 1", None, (-1, "")),
        ("Command moved to background (PID: 7). Output hidden.", None, (-1, "")),
    ],
)
def test_geminis_endings(body, shown, ending):
    event = gemini_result(body, shown)
    assert (event.name, event.run.cwd) == ("PostToolUse", "/srv/blog/site")
    assert (event.run.exit_code, event.run.output) == ending


@pytest.mark.parametrize(
    ("texts", "is_error", "ending"),
    [
        ([f"{REFUSAL}\n\n\nCommand exited with code 1"], True, (1, REFUSAL)),
        ([f"{REFUSAL}\n\nCommand exited with code 1", "Another's note."], True, (1, REFUSAL)),
        (["Command exited with code 1"], False, (0, "Command exited with code 1")),
        (["Command exited with code 1\n\nCommand aborted"], True, (-1,)),
        (["(no output)"], False, (0, "")),
    ],
)
def test_pis_endings(texts, is_error, ending):
    sent = {"type": "tool_result", "toolName": "bash", "toolCallId": "call_0", "isError": is_error}
    sent |= {"input": {"command": "rmdir out"}, "content": [{"text": text} for text in texts]}
    run = read("pi", sent).run
    assert (run.exit_code, run.output)[: len(ending)] == ending
    assert run.run_key == ""  # every session has a `call_0`


def test_gemini_is_answered_in_its_own_names_and_warned_of_its_escapes():
    gemini, event = all_agents()["gemini"], gemini_result("Output: a")
    plain, escaped = (gemini.reply(event, it)["hookSpecificOutput"] for it in ("a", "a 2>&1"))
    assert plain == {"hookEventName": "AfterTool", "additionalContext": "a"}
    assert "&gt; stand for" in escaped["additionalContext"]
