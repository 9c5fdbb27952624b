"""Reading a session in pi's JSON Lines: its lines, redacted, and its live branch."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import jsonl
from ..errors import LearnError
from ..files import read_bytes
from ..redaction.redact import Redactor
from ..text import valid_unicode

MAX_SESSION_BYTES = 256 * 2**20
MAX_BAD_LINES = 1_000
DISPUTE = "quiz_disputed"
# These tie lines together, and their random letters can look like a secret.
_IDENTIFIERS = frozenset({"id", "parentId", "toolCallId", "entryId", "type", "role", "timestamp"})

Line = dict[str, Any]


class NotASessionError(LearnError):
    code = "not_a_session"


@dataclass(frozen=True)
class SessionFile:
    path: Path
    header: Line
    lines: list[Line]
    """Each has an `id` and a `parentId`."""
    problems: list[str]

    def live_branch(self) -> list[Line]:
        """From the root to the last line written. What the learner went back from is left out."""
        branch: list[Line] = []
        for line in reversed(self.lines):
            if line["id"] == branch[-1]["parentId"] if branch else not is_dispute(line):
                branch.append(line)
        return branch[::-1]

    def disputes(self) -> dict[str, Any]:
        """The id of each disputed result, with the learner's reason if they gave one."""
        disputes = (mapping(line.get("data")) for line in self.lines if is_dispute(line))
        return {str(data.get("entryId")).strip(): data.get("reason") for data in disputes}

    def redacted(self, redactor: Redactor) -> "SessionFile":
        header, *lines = _redact([self.header, *self.lines], redactor)
        return SessionFile(self.path, header, lines, self.problems)

    def text(self) -> str:
        lines = (self.header, *self.lines)
        return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def mapping(value: Any) -> Line:
    return value if isinstance(value, dict) else {}


def mappings(value: Any) -> list[Line]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def is_dispute(line: Line) -> bool:
    return line.get("type") == "custom" and line.get("customType") == DISPUTE


def read_session(path: str | os.PathLike[str]) -> SessionFile:
    """A line that cannot be read is reported and skipped, and the branch is joined across it."""
    path = Path(path)
    header: Line | None = None
    lines: dict[str, Line] = {}
    problems: list[str] = []
    previous = None
    for number, raw in jsonl.numbered_lines(read_bytes(path, MAX_SESSION_BYTES)):
        line = jsonl.parse_object(raw)
        if line and (b"\\ud" in raw or b"\\uD" in raw):
            line = well_formed(line)
        if line is None:
            problems.append(f"{path}:{number}: torn, or not a JSON object in UTF-8; line skipped")
        elif header is None:
            if line.get("type") != "session" or not line.get("id"):
                break
            header = line
        elif line.get("type") != "session":
            # pi's first format has no ids: there the order of the lines is the branch.
            line["id"] = str(line.get("id") or f"line{len(lines) + 1}")
            parent = line.get("parentId", previous)
            line["parentId"] = str(parent) if str(parent) in lines else parent and previous
            if line["id"] not in lines:
                lines[line["id"]] = line
                previous = line["id"]
        if len(problems) > (MAX_BAD_LINES if header else 10):
            break
    if header and len(problems) > MAX_BAD_LINES:
        raise LearnError(f"over {MAX_BAD_LINES:,} of its lines are not JSON objects in UTF-8")
    if header is None:
        # Another program's JSON Lines are passed over. Anything else may be a damaged lesson.
        raise (LearnError if problems else NotASessionError)(
            'not a pi session: its first line should be {"type": "session", "id": …}, in UTF-8'
        )
    return SessionFile(path, header, list(lines.values()), problems)


def well_formed(line: Line) -> Line:
    """Without halves of surrogate pairs, which JSON can spell and UTF-8 cannot."""
    return json.loads(valid_unicode(json.dumps(line, ensure_ascii=False)))


def _redact(value: Any, redactor: Redactor) -> Any:
    if isinstance(value, str):
        return redactor.redact(value)
    if isinstance(value, list):
        return [_redact(item, redactor) for item in value]
    if isinstance(value, dict):
        return {name: _redact_field(name, item, redactor) for name, item in value.items()}
    return value


def _redact_field(name: str, value: Any, redactor: Redactor) -> Any:
    if not isinstance(value, str):
        return _redact(value, redactor)
    if name in _IDENTIFIERS:
        return value
    # Some secrets are known only by the name that they are stored under.
    named = f'"{name}": "{value}"'
    if len(value) < 200 and redactor.redact(named) == f'"{name}": "[REDACTED]"':
        return "[REDACTED]"
    return redactor.redact(value)
