"""A session as a lesson: what was said, asked and answered on its live branch.

Results are read from their structured `details`, never from prose.
"""

import json
import os
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ..clock import parse_time
from ..knowledge.schema import Evidence, content_id
from ..redaction.redact import Redactor
from ..text import shorten
from .session_file import Line, SessionFile, mapping, mappings, read_session

TOPIC_LENGTH = 120
_CONTEXT_KEPT = 2_000
Outcome = Literal["right", "wrong", "dont-know", "unanswered"]


@dataclass(frozen=True)
class Said:
    id: str
    time: int
    """Milliseconds since the epoch, later for each entry than for the one before."""
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class Quiz:
    id: str
    """The result's line, which events point at."""
    time: int
    asked_in: str
    question: str
    context: str
    options: tuple[str, ...]
    """Labels, in the order shown."""
    key: tuple[str, ...]
    answer: tuple[str, ...]
    outcome: Outcome
    note: str
    explanation: str
    disputed: bool
    step: str = ""
    """The plan node that the teacher says this checks."""
    relayed_by: str = ""
    """The agent that passed the answer on, where the learner could not be asked directly."""

    @property
    def is_evidence(self) -> bool:
        return self.outcome != "unanswered" and not self.disputed

    @property
    def evidence(self) -> Evidence:
        relayed = f"Relayed by {self.relayed_by}, not asked directly" if self.relayed_by else None
        return Evidence(
            quiz_question=self.question,
            quiz_context=shorten(self.context, _CONTEXT_KEPT) or None,
            answer=self.answer,
            note=self.note or None,
            text=relayed,
        )


@dataclass(frozen=True)
class Question:
    """An `ask_user_question`: a preference, which is never graded."""

    id: str
    time: int
    question: str
    answer: tuple[str, ...]


Entry = Said | Quiz | Question


@dataclass(frozen=True)
class Lesson:
    id: str
    path: Path
    started_at: int
    topic: str
    entries: tuple[Entry, ...]
    used_other_tools: bool = False
    """True of a coding session, whose diagrams are no lesson plans."""
    kind: str = "lesson"
    """The header's `kind`. Only a lesson and a review are ingested; any can be read."""

    @property
    def quizzes(self) -> list[Quiz]:
        """The answers that count as evidence."""
        return [entry for entry in self.entries if isinstance(entry, Quiz) and entry.is_evidence]

    @property
    def fingerprint(self) -> str:
        """Without `relayed_by`, so that lessons ingested before it existed are still current."""
        fields = (vars(entry).items() for entry in self.entries)
        return content_id("read", [{k: v for k, v in it if k != "relayed_by"} for it in fields])


def read_lesson(path: str | os.PathLike[str], redactor: Redactor) -> Lesson:
    return normalize(read_session(path).redacted(redactor))


def normalize(session: SessionFile) -> Lesson:
    disputed = session.disputes()
    started_at = time = _time(session.header)
    entries: list[Entry] = []
    calls: dict[str, tuple[str, Line]] = {}
    tools: set[str] = set()
    for line in session.live_branch():
        if not (message := _message(line)):
            continue
        role, content = message.get("role"), message.get("content")
        time = max(_time(line) or _time(message), time + 1)
        started_at = started_at or time
        if role in ("user", "assistant") and (text := _prose(content)):
            entries.append(Said(line["id"], time, role, text))
        for block in mappings(content):
            if block.get("type") == "toolCall":
                calls[_text(block.get("id"))] = (line["id"], block)
                tools.add(_text(block.get("name")))
        if role == "toolResult" and (answer := _answer(line["id"], time, message, calls, disputed)):
            entries.append(answer)
    opening = next((e.text for e in entries if isinstance(e, Said) and e.role == "user"), "")
    return Lesson(
        id=str(session.header["id"]),
        path=session.path,
        started_at=started_at,
        topic=shorten(" ".join(opening.partition("\n\n")[0].split()), TOPIC_LENGTH),
        entries=tuple(entries),
        used_other_tools=bool(tools - {"quiz", "ask_user_question"}),
        kind=_text(session.header.get("kind")) or "lesson",
    )


def _answer(
    entry_id: str,
    time: int,
    result: Line,
    calls: dict[str, tuple[str, Line]],
    disputed: Container[str],
) -> Quiz | Question | None:
    """What the learner answered, if that is what this tool's result holds."""
    asked_in, call = calls.get(_text(result.get("toolCallId")), ("", {}))
    tool = result.get("toolName") or call.get("name")
    details, arguments = mapping(result.get("details")), mapping(call.get("arguments"))
    if tool == "quiz" and details.get("status") in ("answered", "cancelled"):
        return _quiz(entry_id, time, asked_in, details, arguments, entry_id in disputed)
    if tool == "ask_user_question" and details.get("status") == "answered":
        question = _text(details.get("question") or arguments.get("question"))
        return Question(entry_id, time, question, _labels(details.get("answers")))
    return None


def _message(line: Line) -> Line:
    """learnharness's web app logs an answer as a custom line, which stands for a tool's result."""
    if line.get("customType") != "lh_question_answered":
        return mapping(line.get("message")) if line.get("type") == "message" else {}
    answer = mapping(line.get("data"))
    status = "cancelled" if answer.get("dismissed") else "answered"
    return {
        "role": "toolResult",
        "toolName": "quiz" if answer.get("kind") == "quiz" else "ask_user_question",
        "details": {**answer, "status": status, "question": answer.get("questionText")},
    }


def _quiz(
    entry_id: str, time: int, asked_in: str, details: Line, arguments: Line, disputed: bool
) -> Quiz:
    # Indices count in the shuffled order, so they apply to the result's options only.
    shown = mappings(details.get("options"))
    right = _list(details.get("correctIndices"))
    key = _labels([o for at, o in enumerate(shown, 1) if o.get("index", at) in right])
    return Quiz(
        id=entry_id,
        time=time,
        asked_in=asked_in,
        question=_text(details.get("question") or arguments.get("question")),
        context=_text(details.get("context") or arguments.get("details")),
        options=_labels(shown or arguments.get("options")),
        key=key or _key_by_value(arguments),
        answer=_labels(details.get("answers")),
        outcome=_outcome(details),
        note=_text(details.get("note")),
        explanation=_text(details.get("explanation") or arguments.get("explanation")),
        disputed=disputed,
        step=_text(details.get("step") or arguments.get("step")),
        relayed_by=_text(details.get("relayedBy")),
    )


def _outcome(details: Line) -> Outcome:
    if details.get("status") != "answered":
        return "unanswered"
    if details.get("dontKnow") is True:
        return "dont-know"
    correct = details.get("correct")
    if not isinstance(correct, bool):
        picked = {str(answer.get("index")) for answer in mappings(details.get("answers"))}
        right = set(map(str, _list(details.get("correctIndices"))))
        if not picked or not right:
            return "unanswered"
        correct = picked == right
    return "right" if correct else "wrong"


def _key_by_value(arguments: Line) -> tuple[str, ...]:
    key = arguments.get("correctAnswer")
    values = [key, *_list(key)]
    if isinstance(key, str):
        with suppress(ValueError, RecursionError):
            values += _list(json.loads(key))
    options = mappings(arguments.get("options"))
    return _labels([o for o in options if o.get("value", o.get("label")) in values])


def _time(line: Line) -> int:
    """Milliseconds, or 0 when the line has no time that can be read."""
    stamp = line.get("timestamp")
    if isinstance(stamp, int | float) and 0 < stamp < 10**14:
        return int(stamp if stamp > 10**11 else stamp * 1000)
    try:
        return round(parse_time(_text(stamp)) * 1000) if stamp else 0
    except ValueError:
        return 0


def _prose(content: Any) -> str:
    blocks = [_text(b.get("text")) for b in mappings(content) if b.get("type") == "text"]
    return _text(content) or "\n\n".join(filter(None, blocks))


def _labels(options: Any) -> tuple[str, ...]:
    return tuple(_text(o.get("label") or o.get("value")) for o in mappings(options))


def _text(value: Any) -> str:
    return str(value).strip() if isinstance(value, str | int | float) else ""


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
