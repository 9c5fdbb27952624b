"""Codex's rollouts."""

import json
import os
import shlex
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from ..agents.codex import OUTPUT_TYPES, Result, execution_of, parse_execution, parse_output
from ..cmdline.run import Run
from .call import UNKNOWN, Call, LineFormat, Record, text, time_of, unknown_type

_SHELL_TOOLS = {"shell", "shell_command", "exec_command", "container.exec"}
_WRAPPED = {"session_meta", "turn_context", "response_item", "event_msg", "compacted"}
_WRAPPED |= {"world_state", "inter_agent_communication_metadata"}
# Early rollouts put these on the line itself, with no `payload` around them.
_BARE = {"message", "reasoning", "function_call", "function_call_output", "local_shell_call"}
_RECENT_CALLS = 64
_EARLIER_OUTPUT = 2**18
_MOST_POLLS = 32


class Codex(LineFormat):
    name = "codex"

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._session = self._cwd = ""
        self._started = 0.0
        self._running: dict[str, str] = {}
        """A process id, or the id of a `write_stdin` call to it, and the call that began it."""
        self._ended: dict[str, None] = {}

    @staticmethod
    def recognises(record: Record) -> bool:
        wrapped = record.get("type") in _WRAPPED and "payload" in record
        return wrapped or _is_bare_header(record) or "record_type" in record

    def read(self, record: Record, offset: int) -> Iterator[Call]:
        kind, payload = record.get("type"), record.get("payload", record)
        if kind == "session_meta" or _is_bare_header(record):
            if not self._session:  # a fork repeats its parent's
                self._session, self._cwd = text(payload["id"]), text(payload.get("cwd"))
                self._started = time_of(record)
                self.context_offsets["session"] = offset
        elif kind == "turn_context":
            self._cwd = text(payload.get("cwd")) or self._cwd
            self.context_offsets["turn"] = offset
        elif kind == "response_item" or kind in _BARE:
            yield from self._item(payload, record, offset)
        elif kind == "event_msg":
            if execution := execution_of(payload):
                yield from self._execution(*execution, record)
        elif not isinstance(kind, str) and "record_type" not in record:
            raise unknown_type()

    def _item(self, item: Record, record: Record, offset: int) -> Iterator[Call]:
        kind, call_id = item["type"], item.get("call_id")
        if kind == "local_shell_call":
            action = item["action"]
            run = self._run(call_id, action["command"], action.get("working_directory"), record)
            yield from self._open(run, offset)
        elif kind == "function_call" and item["name"] in _SHELL_TOOLS:
            given = json.loads(item["arguments"])
            command = given.get("cmd", given.get("command"))
            yield from self._open(self._run(call_id, command, given.get("workdir"), record), offset)
        elif kind == "function_call" and item["name"] == "write_stdin":
            first = self._running.get(str(json.loads(item["arguments"]).get("session_id")))
            if first and first in self.open_calls:
                self._running[text(call_id)] = first
                self._note(first, offset)
        elif kind in OUTPUT_TYPES:
            first = self._running.pop(text(call_id), text(call_id))
            if first in self.open_calls:
                yield from self._output(first, parse_output(item["output"]), record, offset)

    def _open(self, run: Run, offset: int) -> list[Call]:
        # The folder may have changed by the time that this call is read again.
        turn = self.context_offsets.get("turn")
        dropped = self.open(run.run_key, run, offset)
        self.open_calls[run.run_key].offsets.insert(0, offset if turn is None else turn)
        return dropped

    def _note(self, call_id: str, offset: int) -> None:
        offsets = self.open_calls[call_id].offsets
        offsets.append(offset)
        if len(offsets) > _MOST_POLLS:
            del offsets[3]  # keep how it began, and the latest

    def _output(self, call_id: str, result: Result, record: Record, offset: int) -> Iterator[Call]:
        waiting = self.open_calls[call_id]
        result = result._replace(output=waiting.run.output + result.output)
        if result.running_as:
            self._running[result.running_as] = call_id
            run = waiting.run._replace(output=result.output[-_EARLIER_OUTPUT:])
            self.open_calls[call_id] = waiting._replace(run=run)
            self._note(call_id, offset)
        else:
            yield self._end(waiting.run, result, record)

    def _execution(self, call_id: str, facts: Record, record: Record) -> Iterator[Call]:
        if call_id in self.open_calls:
            yield self._end(self.open_calls[call_id].run, parse_execution(facts), record)
        elif call_id not in self._ended:
            run = self._run(call_id, facts["command"], facts.get("cwd"), record)
            by_user = str(facts.get("source")).lower().replace("_", "") == "usershell"
            run = run._replace(actor="human") if by_user else run
            yield self._end(run, parse_execution(facts), record)

    def _end(self, run: Run, result: Result, record: Record) -> Call:
        self.open_calls.pop(run.run_key, None)
        self._running = {key: to for key, to in self._running.items() if to in self.open_calls}
        self._ended[run.run_key] = None
        if len(self._ended) > _RECENT_CALLS:
            del self._ended[next(iter(self._ended))]
        code = UNKNOWN if result.exit_code is None or result.cut_short else result.exit_code
        run = run._replace(exit_code=code, output=result.output)
        return Call(run, result.exit_code, duration=max(time_of(record) - run.time, 0))

    def _run(self, call_id: object, command: object, folder: object, record: Record) -> Run:
        folder = text(folder)
        if folder.startswith("file://"):
            folder = unquote(urlsplit(folder).path)
        if folder[1:2] != ":":  # a Windows path is absolute too
            folder = os.path.normpath(os.path.join(self._cwd, folder)) if folder else self._cwd
        return Run(
            _script(command),
            UNKNOWN,
            cwd=folder,
            time=time_of(record) or self._started,
            session=self._session,
            actor=self.name,
            transcript=self.path,
            run_key=text(call_id),
        )


def _is_bare_header(record: Record) -> bool:
    return "instructions" in record and "id" in record and "type" not in record


def _script(command: object) -> str:
    """The command line, given as such or as an argv like `bash -lc SCRIPT`."""
    if not isinstance(command, list):
        return text(command)
    words = [text(word) for word in command]
    if len(words) >= 3 and words[-2] in ("-c", "-lc", "-Command"):
        shell = os.path.basename(words[0]).removesuffix(".exe")
        if shell.endswith(("sh", "powershell")):
            return words[-1]
    return shlex.join(words)
