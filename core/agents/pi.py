"""pi, through the extension in `pi.js`. Its events and its sessions hold the same results. Lean."""

import os
import re
from typing import TYPE_CHECKING

from . import protocol
from .protocol import AFTER, BEFORE, SESSION_START, CallEnding, HookEvent, Payload

if TYPE_CHECKING:
    from .installing import Installer

_SESSIONS = "PI_CODING_AGENT_SESSION_DIR"
_OURS = {"session_start": SESSION_START, "tool_call": BEFORE, "tool_result": AFTER}
_ENDING = r"(?m)^Command (?:exited with code (\d{1,10})\b|aborted|timed out after|terminated)"


def parse_result(result: Payload) -> CallEnding:
    """An extension may have added text after pi's own last line, as ours does."""
    output, code = protocol.blocks_text(result.get("content")), 0
    if result.get("isError"):
        endings = list(re.finditer(_ENDING, output))
        if not endings or not endings[-1][1]:
            return None, output
        output, code = output[: endings[-1].start()].rstrip(), int(endings[-1][1])
    else:
        output = output.partition("\nlearn-tui: ")[0]
    return code, "" if output == "(no output)" else output


def _read(name: str, payload: Payload) -> HookEvent:
    ours = {
        "hook_event_name": _OURS.get(kind := protocol.as_text(payload.get("type")), kind),
        "tool_name": payload.get("toolName"),
        "tool_input": payload.get("input"),
        "tool_use_id": payload.get("toolCallId"),
    }
    event = protocol.read_event(name, ours | payload, _outcome)
    return protocol.without_reused_id(event)


def _outcome(event: HookEvent, payload: Payload) -> CallEnding:
    return parse_result(payload) if "content" in payload else (None, "")


def _installer() -> "Installer":
    from .plugin_file import PluginFile

    return PluginFile("pi.js", AGENT.events)


AGENT = protocol.Agent(
    "pi",
    ".pi/agent",
    "PI_CODING_AGENT_DIR",
    "extensions/learn-tui.js",
    (SESSION_START, AFTER),
    project_files=(".pi/extensions/learn-tui.js",),
    installer=_installer,
    read=_read,
    history=lambda folder: [os.path.expanduser(os.environ.get(_SESSIONS) or f"{folder}/sessions")],
    history_variables=(_SESSIONS,),
)
