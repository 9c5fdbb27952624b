"""Writing a session in pi's JSON Lines: each entry redacted, and on disk as it happens."""

import json
import os
import time
import uuid
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from .. import jsonl, paths
from ..errors import LearnError
from ..files import Lock, LockBusyError, make_folder, write_atomic
from ..redaction.redact import Redactor
from .quiz import QuizCall, outcome_in_words
from .session_file import DISPUTE, Line, SessionFile, read_session, well_formed

PI_FORMAT = 3


class SessionLog:
    """An open session. No other process can continue it until `close`."""

    def __init__(self, path: str | os.PathLike[str], redactor: Redactor) -> None:
        self.path = Path(path)
        self.redactor = redactor
        with ExitStack() as held:
            try:
                held.enter_context(Lock(path, wait=0))
            except LockBusyError:
                raise LearnError("this lesson is open in another window") from None
            self.file = read_session(path).redacted(redactor)
            self._held = held.pop_all()

    @classmethod
    def create(cls, folder: str | os.PathLike[str], redactor: Redactor, **header: str) -> Self:
        """`header` adds keys to the first line, such as `kind="review"`."""
        session_id, stamp = str(uuid.uuid4()), _now()
        path = Path(folder) / f"{stamp.replace(':', '-').replace('.', '-')}_{session_id}.jsonl"
        first = {"type": "session", "version": PI_FORMAT, "id": session_id, "timestamp": stamp}
        # pi wants a folder here. A lesson has nothing to do with the one that it was started in.
        first |= {"cwd": paths.home(), **header}
        make_folder(path.parent.parent)
        write_atomic(path, json.dumps(first) + "\n")
        return cls(path, redactor)

    @property
    def id(self) -> str:
        return str(self.file.header["id"])

    def close(self) -> None:
        self._held.close()

    def user(self, text: str) -> Line:
        return self._message("user", content=[{"type": "text", "text": text}])

    def assistant(self, content: list[Line], **fields: Any) -> Line:
        return self._message("assistant", content=content, **fields)

    def ask(self, quiz: QuizCall) -> Line:
        """Log a quiz that no model asked. Returns the call, for `result`."""
        arguments = quiz.model_dump(by_alias=True, exclude_defaults=True)
        call = {"type": "toolCall", "id": new_call_id(), "name": quiz.tool, "arguments": arguments}
        self.assistant([call], stopReason="toolUse")
        return call

    def result(self, call: Line, details: dict[str, Any]) -> Line:
        """Close a tool call. Events point at the id of the line returned."""
        return self._message(
            "toolResult",
            toolCallId=call["id"],
            toolName=call.get("name", ""),
            content=[{"type": "text", "text": outcome_in_words(details)}],
            details=details,
            isError=details["status"] == "unavailable",
        )

    def dispute(self, entry_id: str, reason: str = "") -> Line:
        """The quiz whose result is `entry_id` no longer counts as evidence."""
        data = {"entryId": entry_id} | ({"reason": reason.strip()} if reason.strip() else {})
        return self.append("custom", customType=DISPUTE, data=data)

    def append(self, kind: str, **fields: Any) -> Line:
        branch = self.file.live_branch()
        line = {
            "type": kind,
            "id": os.urandom(6).hex(),
            "parentId": branch[-1]["id"] if branch else None,
            "timestamp": _now(),
            **well_formed(fields),
        }
        (line,) = SessionFile(self.path, {}, [line], []).redacted(self.redactor).lines
        jsonl.append(self.path, [json.dumps(line, ensure_ascii=False)])
        self.file.lines.append(line)
        return line

    def _message(self, role: str, **fields: Any) -> Line:
        stamp = time.time_ns() // 1_000_000
        return self.append("message", message={"role": role, **fields, "timestamp": stamp})


def new_call_id() -> str:
    return f"call_{os.urandom(8).hex()}"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
