"""Claude Code. Its hook and its transcripts report the end of a command in the same words. Lean."""

import re
from typing import TYPE_CHECKING

from . import protocol
from .protocol import (
    AFTER,
    AFTER_FAILURE,
    PROMPT,
    SESSION_START,
    SUBAGENT_START,
    CallEnding,
    HookEvent,
    Payload,
)

if TYPE_CHECKING:
    from .installing import Installer

# Reported as no error, though the command is still running or its exit code was 1.
_DOUBTS = ("backgroundTaskId", "timedOutAfterMs", "interrupted", "returnCodeInterpretation")


def split_exit_code(error: str) -> tuple[int, str] | None:
    """The exit code that an error opens with, and the output after it."""
    opening = r"(?:Exit code|Command exited with non-zero status code) (\d{1,10})\b\r?\n?"
    found = re.match(opening, error)
    return (int(found[1]), error[found.end() :]) if found else None


def is_cut_short(error: str) -> bool:
    signs = ("\n[Request interrupted by user", "\nCommand timed out after ")
    return any(sign in f"\n{error}" for sign in signs)


def is_doubtful(details: object, output: str) -> bool:
    """Whether a result that is no error still does not show a success."""
    in_details = isinstance(details, dict) and any(map(details.get, _DOUBTS))
    return in_details or output.startswith("Command running in background")


def outcome(event: HookEvent, payload: Payload) -> CallEnding:
    """A failure has an event of its own, with the exit code in its error."""
    if event.name == AFTER:
        response = protocol.as_table(protocol.response_in(payload))
        output = protocol.streams_in(response)
        is_success = "stdout" in response and "tool_result" not in payload
        return 0 if is_success and not is_doubtful(response, output) else None, output
    error = protocol.as_text(payload.get("error"))
    was_stopped = payload.get("is_interrupt") or is_cut_short(error)
    return (None if was_stopped else split_exit_code(error)) or (None, "")


def _installer() -> "Installer":
    from .settings_file import SettingsFile

    return SettingsFile(AGENT.events, shell_tool="Bash", timeout=5, off_switch="disableAllHooks")


AGENT = protocol.Agent(
    "Claude Code",
    ".claude",
    "CLAUDE_CONFIG_DIR",
    "settings.json",
    (SESSION_START, SUBAGENT_START, AFTER, AFTER_FAILURE, PROMPT),
    project_files=(".claude/settings.json", ".claude/settings.local.json"),
    installer=_installer,
    read=lambda name, payload: protocol.read_event(name, payload, outcome),
    history=lambda folder: [f"{folder}/projects"],
)
