"""Gemini CLI's transcripts."""

import os
from collections.abc import Iterator

from .. import paths
from ..agents.gemini import SHELL_TOOL, parse_result
from ..agents.protocol import as_table
from ..cmdline.run import Run
from ..errors import LearnError
from ..files import read_text
from .call import UNKNOWN, Call, LineFormat, Record, text, time_of

_ENDED = ("success", "error", "cancelled")


class Gemini(LineFormat):
    """A message is written again, whole, each time that one of its calls advances."""

    name = "gemini"

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._session, self._cwd = "", _project_root(path)
        self._ended: set[str] = set()
        self._rewound = False

    @staticmethod
    def recognises(record: Record) -> bool:
        return "projectHash" in record or record.get("type") == "gemini"

    def read(self, record: Record, offset: int) -> Iterator[Call]:
        if "projectHash" in record:
            self._session = text(record.get("sessionId"))
            self.context_offsets["session"] = offset
        self._rewound |= "$rewindTo" in record
        for call in record.get("toolCalls") or ():
            if call["name"] != SHELL_TOOL or call["id"] in self._ended:
                continue
            self.context_offsets["message"] = offset
            run = self._run(call, record)
            if call.get("status") not in _ENDED:
                yield from self.open(call["id"], run, offset)
                continue
            self.open_calls.pop(call["id"], None)
            self._ended.add(call["id"])
            code, output = parse_result(_told(call), call.get("resultDisplay"))
            run = run._replace(exit_code=UNKNOWN if code is None else code, output=output)
            duration = max(time_of(call) - run.time, 0)
            yield Call(run, code, True, duration, self._rewound, is_known_by_moment=True)
            self._rewound = False

    def _run(self, call: Record, record: Record) -> Run:
        command, folder = (text(call["args"].get(key)) for key in ("command", "dir_path"))
        cwd, key = os.path.join(self._cwd, folder).rstrip("/"), f"{self._session} {call['id']}"
        cwd = cwd if os.path.isabs(cwd) else ""
        return Run(
            command, UNKNOWN, "", cwd, time_of(record), self._session, self.name, self.path, key
        )


def _told(call: Record) -> object:
    result = call.get("result")
    part = as_table(result[0] if result and isinstance(result, list) else result)
    return as_table(as_table(part.get("functionResponse")).get("response")).get("output")


def _project_root(transcript: str) -> str:
    """It is named beside `chats`, in which a subagent's file lies one folder deeper."""
    for folder in paths.upwards(transcript)[2:4]:
        try:
            return read_text(os.path.join(folder, ".project_root"), 2**16).strip()
        except (OSError, ValueError, LearnError):
            continue
    return ""
