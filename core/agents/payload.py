"""What an agent's hook is sent, in whichever agent's shape. Lean."""

import json
import os
import time
from typing import Any, NamedTuple

from .. import released_names
from ..cmdline.run import Run
from ..errors import LearnError
from ..text import valid_unicode

FORMATS = ("claude", "codex", "opencode")
SESSION_START, BEFORE, AFTER, STOP = "SessionStart", "PreToolUse", "PostToolUse", "Stop"
AFTER_FAILURE = "PostToolUseFailure"
LIMIT = 32 * 2**20
_SHELL_TOOLS = ("bash", "shell", "shell_command", "exec_command")
_LONGEST_NAME = 4096


class HookEvent(NamedTuple):
    name: str
    run: Run
    """Its command is empty unless the event is about a shell call. A finished call whose exit
    code is not known has -1."""
    duration: float = 0.0
    is_unrecorded: bool = False
    """The exit code is in a Codex rollout that has not been written yet."""


def parse_event(agent: str, sent: bytes) -> HookEvent:
    if len(sent) > LIMIT:
        raise LearnError(f"the payload is larger than the limit of {LIMIT >> 20} MB")
    try:
        payload = json.loads(sent.decode("utf-8-sig", errors="replace"), strict=False)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise LearnError("the payload is not a JSON object")
    is_shell = _name(payload, "tool_name", "tool").lower() in _SHELL_TOOLS
    arguments = _table(payload.get("tool_input") or payload.get("args"))
    run = Run(
        _text(arguments.get("command") or arguments.get("cmd")) * is_shell,
        -1,
        cwd=os.path.join(_name(payload, "cwd", "directory"), _name(arguments, "workdir")).rstrip(
            "/"
        ),
        time=time.time(),
        session=_name(payload, "session_id", "sessionID"),
        actor=agent,
        transcript=_name(payload, "transcript_path"),
        run_key=_name(payload, "tool_use_id", "callID"),
    )
    has_ended = any(key in payload for key in ("tool_result", "tool_response", "metadata"))
    name = _name(payload, "hook_event_name") or (AFTER if has_ended else BEFORE)
    if not run.command or name not in (AFTER, AFTER_FAILURE):
        return HookEvent(name, run)
    code, output = _outcome(name, payload, run)
    milliseconds = payload.get("duration_ms")
    is_sane = isinstance(milliseconds, int | float) and 0 < milliseconds < 86_400_000
    duration = milliseconds / 1000 if milliseconds and is_sane else 0.0
    run = run._replace(exit_code=-1 if code is None else code, output=output)
    is_unrecorded = code is None and agent == "codex"
    return HookEvent(name, run._replace(time=run.time - duration), duration, is_unrecorded)


def _outcome(name: str, payload: dict[str, Any], run: Run) -> tuple[int | None, str]:
    response = payload.get("tool_result", payload.get("tool_response"))
    details = _table(response)
    streams = "\n".join(filter(None, map(_text, (details.get("stdout"), details.get("stderr")))))
    if type(code := details.get("exit_code")) is int:  # Terraphim's shape
        return code, streams
    if type(code := _table(payload.get("metadata")).get("exit")) is int:  # opencode's
        return code, _text(payload.get("output"))
    if run.actor == "codex":
        from ..sources.codex_result import find_result

        found = run.transcript and run.run_key and find_result(run.transcript, run.run_key)
        return found or (None, _text(response))
    from ..sources.claude_result import is_cut_short, is_doubtful, split_exit_code

    if name == AFTER:
        is_success = "stdout" in details and "tool_result" not in payload
        return 0 if is_success and not is_doubtful(details, streams) else None, streams
    error = _text(payload.get("error"))
    was_stopped = payload.get("is_interrupt") or is_cut_short(error)
    return (None if was_stopped else split_exit_code(error)) or (None, "")


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    return valid_unicode(value) if isinstance(value, str) else ""


def _name(table: dict[str, Any], *keys: str) -> str:
    found = (_text(table.get(key))[:_LONGEST_NAME].replace("\0", "") for key in keys)
    return next(filter(None, found), "")


__getattr__ = released_names(__name__)
