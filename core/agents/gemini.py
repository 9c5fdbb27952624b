"""Gemini CLI. Its hook and its transcripts report a command's end in the same words. Lean."""

import re
from typing import TYPE_CHECKING

from . import protocol
from .protocol import AFTER, BEFORE, PROMPT, SESSION_START, CallEnding, HookEvent, Payload

if TYPE_CHECKING:
    from .installing import Installer

SHELL_TOOL = "run_shell_command"
_OURS = {"BeforeTool": BEFORE, "AfterTool": AFTER, "BeforeAgent": PROMPT}
_THEIRS = {ours: theirs for theirs, ours in _OURS.items()}
_FACTS = ("Exit Code", "Signal", "Background PIDs", "Process Group PGID")


def parse_result(content: object, shown: object) -> CallEnding:
    """`content` is what the model was told, and `shown` the bare output that the person saw."""
    text = protocol.blocks_text(content).removeprefix("<untrusted_context>\n")
    text = text.rpartition("\n</untrusted_context>")[0] or text.partition("\n\n<hook_context>")[0]
    # A long output is cut, and a notice put before it; a cancelled call has no such line.
    if text.startswith("Command ") or not (opening := re.search("(?m)^Output: ", text[:1000])):
        return None, ""
    output, facts = text[opening.end() :], {}
    while output != shown:  # a command may print such lines itself
        rest, _, line = output.rpartition("\n")
        name, _, value = line.partition(": ")
        if not rest or name not in _FACTS or name in facts:
            break
        output, facts[name] = rest, value
    code = facts.get("Exit Code", "0")
    has_ended = facts and "Signal" not in facts and re.fullmatch(r"\d{1,10}", code)
    return int(code) if has_ended else None, "" if output == "(empty)" else output


def _outcome(event: HookEvent, payload: Payload) -> CallEnding:
    response = protocol.as_table(protocol.response_in(payload))
    return parse_result(response.get("llmContent"), response.get("returnDisplay"))


def _read(name: str, payload: Payload) -> HookEvent:
    event = protocol.as_text(payload.get("hook_event_name"))
    ours: Payload = {"hook_event_name": _OURS.get(event, event)}
    if payload.get("tool_name") == SHELL_TOOL:
        arguments = protocol.as_table(payload.get("tool_input"))
        ours["tool_name"] = "shell"
        ours["tool_input"] = arguments | {"workdir": arguments.get("dir_path")}
    return protocol.read_event(name, payload | ours, _outcome)


def _reply(event: HookEvent, context: str) -> Payload:
    if "<" in context or ">" in context:  # Gemini escapes them, which would spoil a `2>&1`
        context += "\n(In this note, &lt; and &gt; stand for the shell's angle brackets.)"
    return protocol.context_reply(event._replace(name=_THEIRS.get(event.name, event.name)), context)


def _chats(folder: str) -> list[str]:
    """The folders beside these hold logs and the output of tools."""
    from glob import escape, glob

    return sorted(glob(f"{escape(folder)}/tmp/*/chats")) or [f"{folder}/tmp/PROJECT/chats"]


def _installer() -> "Installer":
    from .settings_file import SettingsFile

    return SettingsFile(
        AGENT.events,
        SHELL_TOOL,
        timeout=5000,
        on_switch="hooksConfig.enabled",
        guard_event=AGENT.guard_event,
    )


AGENT = protocol.Agent(
    "Gemini CLI",
    ".gemini",
    "GEMINI_CLI_HOME",
    "settings.json",
    (SESSION_START, _THEIRS[AFTER], _THEIRS[PROMPT]),
    project_files=(".gemini/settings.json",),
    installer=_installer,
    read=_read,
    reply=_reply,
    history=_chats,
    subfolder=".gemini",
    guard_event=_THEIRS[BEFORE],
    refuse=lambda _, reason: {"decision": "deny", "reason": reason},
)
