"""Codex. Its hook is sent no exit code, so it reads how a command ended from the rollout. Lean."""

import json
import os
import re
from typing import TYPE_CHECKING, Any, NamedTuple

from ..capture import spool
from ..cmdline.run import Run
from . import protocol
from .protocol import (
    AFTER,
    SESSION_START,
    STOP,
    SUBAGENT_START,
    CallEnding,
    HookEvent,
    Payload,
    blocks_text,
)

if TYPE_CHECKING:
    from .installing import Installer

OUTPUT_TYPES = ("function_call_output", "custom_tool_call_output")
_TAIL_SIZES = (2**17, 2**22)


class Result(NamedTuple):
    exit_code: int | None
    """None if the command never started or has not ended."""
    output: str
    running_as: str = ""
    """While it runs, the id under which `write_stdin` calls collect the rest."""

    @property
    def cut_short(self) -> bool:
        """Whether the exit code is the sandbox's or the time limit's, not the command's."""
        return self.output.startswith(("command timed out after ", "bwrap: ", "sandbox-exec: "))


def parse_output(output: object) -> Result:
    """The `output` of a call: JSON in a string, or a header and then `Output:`."""
    text = blocks_text(output)
    if text.startswith("{"):
        try:
            nested = json.loads(text)
            return Result(int(nested["metadata"]["exit_code"]), blocks_text(nested["output"]))
        except (ValueError, KeyError, TypeError):
            return Result(None, text)
    divider = re.search(r"(?m)^Output:\r?$\n?", text[:1000])
    header, body = (text[: divider.start()], text[divider.end() :]) if divider else ("", text)
    if found := re.search(r"(?m)^(?:Exit code:|Process exited with code) (-?\d+)", header):
        return Result(int(found[1]), body)
    running = re.search(r"(?m)^Process running with session ID (\w+)", header)
    return Result(None, body, running[1] if running else "")


def execution_of(payload: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """The id and the facts of an event that reports a whole finished command."""
    if payload.get("type") == "exec_command_end":
        return payload["call_id"], payload
    item = payload.get("item") if payload.get("type") == "item_completed" else None
    return (item["id"], item) if item and item["type"] == "CommandExecution" else None


def parse_execution(facts: dict[str, Any]) -> Result:
    code = facts.get("exit_code")
    ran = type(code) is int and facts.get("status") != "declined"
    streams = blocks_text(facts.get("stdout")) + blocks_text(facts.get("stderr"))
    return Result(code if ran else None, blocks_text(facts.get("aggregated_output")) or streams)


def find_result(rollout: str, call_id: str) -> tuple[int, str] | None:
    """A recent call's exit code and output, read from the file's last 4 MB.

    None if they are not written yet, or the call was refused, cut short or is still running.
    """
    try:
        with open(os.open(rollout, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            size = file.seek(0, os.SEEK_END)
            for length in _TAIL_SIZES:
                file.seek(max(size - length, 0))
                result = _last_result(file.read(length), call_id)
                if result and result.exit_code is not None:
                    ended = result.exit_code >= 0 and not result.cut_short
                    return (result.exit_code, result.output) if ended else None
    except (OSError, ValueError):
        pass
    return None


def _last_result(tail: bytes, call_id: str) -> Result | None:
    needle, end = json.dumps(call_id).encode(), len(tail)
    while (at := tail.rfind(needle, 0, end)) >= 0:
        end = tail.rfind(b"\n", 0, at) + 1
        try:
            payload = json.loads(tail[end:].partition(b"\n")[0])["payload"]
            if (execution := execution_of(payload)) and execution[0] == call_id:
                return parse_execution(execution[1])
            if payload["type"] in OUTPUT_TYPES and payload["call_id"] == call_id:
                result = parse_output(payload["output"])
                if result.exit_code is not None:
                    return result
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            continue
    return None


def _outcome(event: HookEvent, payload: Payload) -> CallEnding:
    run = event.run
    found = run.transcript and run.run_key and find_result(run.transcript, run.run_key)
    return found or (None, protocol.as_text(protocol.response_in(payload)))


def _import_rollout(folder: str, run: Run) -> None:
    if run.transcript:
        code = "from learn_tui.core.sources.rollout import main; main()"
        spool.start_detached(code, folder, run.transcript)


def _installer() -> "Installer":
    from .settings_file import SettingsFile

    return SettingsFile(AGENT.events, shell_tool="Bash", timeout=5)


AGENT = protocol.Agent(
    "Codex",
    ".codex",
    "CODEX_HOME",
    "hooks.json",
    (SESSION_START, SUBAGENT_START, AFTER, STOP, protocol.PROMPT),
    project_files=(".codex/hooks.json",),
    installer=_installer,
    trusted_under="/hooks",
    read=lambda name, payload: protocol.read_event(name, payload, _outcome, records_late=True),
    at_stop=_import_rollout,
    history=lambda folder: [f"{folder}/sessions", f"{folder}/archived_sessions"],
)
