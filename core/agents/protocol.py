"""What each agent's module provides, and what their payloads and replies share. Lean."""

import json
import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import paths
from ..cmdline.run import Run
from ..errors import LearnError
from ..text import valid_unicode

if TYPE_CHECKING:
    from .installing import Installer

# Each name is a module in this folder. `hook --format` takes them, the first by default.
FORMATS = ("claude", "codex", "gemini", "opencode", "pi")
AUTO = "auto"
"""Terraphim's default format: the payload's shape says which agent sent it."""

SESSION_START, BEFORE, AFTER, STOP = "SessionStart", "PreToolUse", "PostToolUse", "Stop"
AFTER_FAILURE = "PostToolUseFailure"
SUBAGENT_START = "SubagentStart"
PROMPT = "UserPromptSubmit"
LIMIT = 32 * 2**20
_SHELL_TOOLS = ("bash", "shell", "shell_command", "exec_command")
_LONGEST_NAME = 4096
_UNIQUE_ID_LENGTH = 20

Payload = dict[str, Any]
# A finished call's exit code, or None if that is not known, and its output.
CallEnding = tuple[int | None, str]


class HookEvent(NamedTuple):
    name: str
    """One of the names above, whatever the agent calls the event."""
    run: Run
    """Its command is empty unless the event is about a shell call. A finished call whose exit
    code is not known has -1."""
    duration: float = 0.0
    is_unrecorded: bool = False
    """The exit code will be in the agent's history, but has not been written yet."""
    prompt: str = ""
    """What a person has typed. It is never stored."""


def read_event(
    agent: str,
    payload: Payload,
    outcome: Callable[[HookEvent, Payload], CallEnding] | None = None,
    *,
    records_late: bool = False,
) -> HookEvent:
    """`outcome` says how a call ended when the payload states no exit code."""
    arguments = as_table(payload.get("tool_input") or payload.get("args"))
    is_shell = _name(payload, "tool_name", "tool").lower() in _SHELL_TOOLS
    folder = os.path.join(_name(payload, "cwd", "directory"), _name(arguments, "workdir"))
    run = Run(
        as_text(arguments.get("command") or arguments.get("cmd")) if is_shell else "",
        -1,
        cwd=folder.rstrip("/"),
        time=time.time(),
        session=_name(payload, "session_id", "sessionID"),
        actor=agent,
        transcript=_name(payload, "transcript_path"),
        run_key=_name(payload, "tool_use_id", "callID"),
    )
    name = _name(payload, "hook_event_name")
    if name == PROMPT or (not name and "user_prompt" in payload):  # the latter is Terraphim's
        is_typed = payload.get("source") in (None, "user", "sdk") and not payload.get("agent_id")
        prompt = as_text(payload.get("prompt") or payload.get("user_prompt"))
        return HookEvent(PROMPT, run, prompt=prompt if is_typed else "")
    has_ended = any(key in payload for key in ("tool_result", "tool_response", "metadata"))
    event = HookEvent(name or (AFTER if has_ended else BEFORE), run)
    if not run.command or event.name not in (AFTER, AFTER_FAILURE):
        return event
    code, output = _stated_outcome(payload) or (outcome(event, payload) if outcome else (None, ""))
    duration = _seconds(payload.get("duration_ms"))
    run = run._replace(
        exit_code=-1 if code is None else code, output=output, time=run.time - duration
    )
    return HookEvent(event.name, run, duration, records_late and code is None)


def is_unique(call_id: str) -> bool:
    """Some providers number their calls from 0 in every session, or in every turn."""
    return len(call_id) >= _UNIQUE_ID_LENGTH


def without_reused_id(event: HookEvent) -> HookEvent:
    """For an agent that passes on any provider's ids."""
    run = event.run
    return event if is_unique(run.run_key) else event._replace(run=run._replace(run_key=""))


def context_reply(event: HookEvent, context: str) -> Payload:
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}


def refusal_reply(event: HookEvent, reason: str) -> Payload:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": event.name, **decision}}


class Agent(NamedTuple):
    """All that differs between agents. Each agent's module holds one, as `AGENT`."""

    title: str
    folder: str = ""
    """Its own folder, under the home folder."""
    variable: str = ""
    """The environment variable that names another folder."""
    file: str = ""
    """The file in that folder that our hook goes into."""
    events: tuple[str, ...] = ()
    """What the hook must hear, by the agent's own names."""
    project_files: tuple[str, ...] = ()
    """Where in a project it finds hooks. `--project` writes the first."""
    installer: "Callable[[], Installer] | None" = None
    """Imports its class when it is called, so that a hook does not."""
    trusted_under: str = ""
    """Where a person must allow a new hook before the agent runs it."""
    read: Callable[[str, Payload], HookEvent] = read_event
    reply: Callable[[HookEvent, str], Payload] = context_reply
    at_stop: Callable[[str, Run], None] | None = None
    """Is given the session's folder when a turn ends."""
    history: Callable[[str], list[str]] = lambda _: []
    """Where its history is, given its own folder."""
    history_variables: tuple[str, ...] = ()
    """The environment variables that `history` reads."""
    subfolder: str = ""
    """Its own folder's name, if `variable` names the folder above that."""
    guard_event: str = BEFORE
    """What the hook must also hear in order to refuse a command."""
    refuse: Callable[[HookEvent, str], Payload] = refusal_reply

    def own_folder(self) -> str:
        chosen = os.environ.get(self.variable)
        folder = os.path.join(*(chosen, self.subfolder) if chosen else (paths.home(), self.folder))
        return os.path.abspath(os.path.expanduser(folder))


def agent_named(name: str) -> Agent:
    """Loads that agent's module alone. Any other actor is taken for the default agent."""
    module = name if name in FORMATS else FORMATS[0]
    return __import__(f"{__package__}.{module}", fromlist=["AGENT"]).AGENT


def all_agents() -> dict[str, Agent]:
    return {name: agent_named(name) for name in FORMATS}


def parse_event(agent: str, sent: bytes) -> HookEvent:
    if len(sent) > LIMIT:
        raise LearnError(f"the payload is larger than the limit of {LIMIT >> 20} MB")
    try:
        payload = json.loads(sent.decode(errors="replace").removeprefix("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise LearnError("the payload is not a JSON object")
    agent = _sender_of(payload) if agent == AUTO else agent
    return agent_named(agent).read(agent, payload)


def _sender_of(payload: Payload) -> str:
    if _name(payload, "hook_event_name") in ("BeforeTool", "AfterTool", "BeforeAgent"):
        return "gemini"
    own_keys = {"turn_id": "codex", "tool": "opencode", "toolName": "pi"}
    return next((agent for key, agent in own_keys.items() if key in payload), FORMATS[0])


def _stated_outcome(payload: Payload) -> CallEnding | None:
    """People's own scripts send these two shapes, under any agent's name."""
    response = as_table(response_in(payload))
    if type(code := response.get("exit_code")) is int:  # Terraphim's
        return code, streams_in(response)
    for key in ("exit", "exitCode", "exit_code"):  # opencode's
        if type(code := as_table(payload.get("metadata")).get(key)) is int:
            return code, as_text(payload.get("output"))
    return None


def response_in(payload: Payload) -> object:
    return payload.get("tool_result", payload.get("tool_response"))


def streams_in(response: Payload) -> str:
    return "\n".join(filter(None, (as_text(response.get(key)) for key in ("stdout", "stderr"))))


def blocks_text(content: object) -> str:
    """The text of a tool's result, which agents write as a string or as blocks."""
    if isinstance(content, str):
        return content
    blocks = content if isinstance(content, list) else [content]
    texts = (block.get("text") for block in blocks if isinstance(block, dict))
    return "\n".join(text for text in texts if isinstance(text, str))


def as_table(value: object) -> Payload:
    return value if isinstance(value, dict) else {}


def as_text(value: object) -> str:
    return valid_unicode(value) if isinstance(value, str) else ""


def _name(table: Payload, *keys: str) -> str:
    found = (as_text(table.get(key))[:_LONGEST_NAME].replace("\0", "") for key in keys)
    return next(filter(None, found), "")


def _seconds(milliseconds: object) -> float:
    if isinstance(milliseconds, int | float) and 0 < milliseconds < 86_400_000:
        return milliseconds / 1000
    return 0.0
