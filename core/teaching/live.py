"""A lesson under way. Its session file is its whole state, so a resume is just a read."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..errors import LearnError, UsageError, explain
from ..files import read_text
from ..lessons.normalize import Lesson, normalize
from ..lessons.quiz import Call, QuizCall, read_call
from ..lessons.session_file import Line, mapping, mappings
from ..lessons.session_log import SessionLog
from ..llm.faults import BadReplyError
from ..llm.tokens import Tokens
from ..redaction.redact import Redactor

BACKGROUND = "lesson_background"
MAX_TEXT_BYTES = 2**18
_MOST_FOLDER_ENTRIES = 50_000


@dataclass(frozen=True)
class LessonRequest:
    topic: str
    background: str = ""
    """What the teacher is told besides: notes, the graph near a node, commands that failed."""
    about: str = ""
    """The node that the lesson was started on, for which the checks of its goal count."""


@dataclass(frozen=True)
class OpenQuestion:
    block: Line
    call: Call
    """With its options in the order to show."""


class LiveLesson:
    def __init__(self, log: SessionLog) -> None:
        self.log = log

    @classmethod
    def start(
        cls, request: LessonRequest, folder: str | os.PathLike[str], redactor: Redactor
    ) -> Self:
        topic = _sayable(request.topic)
        header = {"about": request.about} if request.about else {}
        lesson = cls(SessionLog.create(folder, redactor, **header))
        if request.background.strip():
            lesson.log.append(
                "custom_message", customType=BACKGROUND, content=request.background, display=False
            )
        lesson.log.user(topic)
        return lesson

    def read(self) -> Lesson:
        return normalize(self.log.file)

    def say(self, text: str) -> Line:
        return self.log.user(_sayable(text))

    def keep_interrupted(self, text: str) -> None:
        """The learner stopped a reply, having read this much of it."""
        self.log.assistant([{"type": "text", "text": text}], stopReason="aborted")

    def open_call(self) -> OpenQuestion | None:
        """The first question still unanswered. A call that cannot be asked is turned down here."""
        for block in self._unanswered():
            try:
                call = read_call(str(block.get("name")), block.get("arguments"))
            except BadReplyError as error:
                message = f"This call was not shown to the learner: {error}. Send it again, mended."
                self.log.result(block, {"status": "unavailable", "message": message})
                continue
            if isinstance(call, QuizCall):
                call = call.shuffled(f"{self.log.id} {block['id']}")
            return OpenQuestion(block, call)
        return None

    @property
    def is_teachers_turn(self) -> bool:
        """After a skipped question the word is the learner's: they had something to say."""
        messages = self._messages()
        if not messages or self._unanswered():
            return False
        last = messages[-1]
        if last.get("role") == "assistant":
            return last.get("stopReason") == "error"
        return mapping(last.get("details")).get("status") != "cancelled"

    @property
    def tokens(self) -> Tokens:
        used = [mapping(message.get("usage")) for message in self._messages()]
        return Tokens(*(sum(_count(u.get(side)) for u in used) for side in ("input", "output")))

    def _messages(self) -> list[Line]:
        branch = self.log.file.live_branch()
        return [mapping(line.get("message")) for line in branch if line.get("type") == "message"]

    def _unanswered(self) -> list[Line]:
        answered = []
        for message in reversed(self._messages()):
            if message.get("role") != "toolResult":
                return [call for call in tool_calls(message) if call["id"] not in answered]
            answered.append(message.get("toolCallId"))
        return []


def blocks(message: Line) -> list[Line]:
    content = message.get("content")
    return [{"type": "text", "text": content}] if isinstance(content, str) else mappings(content)


def tool_calls(message: Line) -> list[Line]:
    return [
        b for b in blocks(message) if b.get("type") == "toolCall" and isinstance(b.get("id"), str)
    ]


def notes_background(path: str, skipped: list[str] | None = None) -> str:
    """A file of the learner's own, or a folder's Markdown, as background for a lesson.

    `skipped` gains a line for each file of a folder that cannot be read.
    """
    name = os.path.basename(os.path.abspath(path))
    if not os.path.isdir(path):
        return f"The learner's own notes, from {name}:\n\n{_note(path)}"
    notes, skipped = [], [] if skipped is None else skipped
    for file in _markdown_files(path):
        try:
            if not file.resolve().is_relative_to(Path(path).resolve()):
                raise LearnError(f"{file}: a link that leads out of the folder")
            notes.append(f"File {file.relative_to(path)}:\n\n{_note(str(file))}")
        except (LearnError, OSError) as error:
            skipped.append(f"{explain(error)}; left out")
    if not notes:
        raise LearnError(skipped[0] if skipped else f"{path}: holds no Markdown (.md) with text")
    return "\n\n".join((f"The learner's own notes, from the folder {name}.", *notes))


def _markdown_files(folder: str) -> list[Path]:
    """Without hidden folders, where editors keep their settings and deleted notes."""
    found: list[Path] = []
    size = entries = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f != "node_modules")
        entries += len(folders) + len(names)
        for name in sorted(names):
            file = Path(parent, name)
            is_note = file.suffix.lower() in (".md", ".markdown") and not name.startswith(".")
            if is_note and file.is_file() and (length := file.stat().st_size):
                found.append(file)
                size += length
        if size > MAX_TEXT_BYTES or entries > _MOST_FOLDER_ENTRIES:
            raise LearnError(
                f"{folder}: over the limit of {MAX_TEXT_BYTES // 1024} KiB of Markdown among "
                f"{_MOST_FOLDER_ENTRIES:,} files; name a folder or a note inside it"
            )
    return found


def _note(path: str) -> str:
    try:
        notes = read_text(path, MAX_TEXT_BYTES).strip()
    except (LearnError, UnicodeDecodeError) as error:
        raise LearnError(f"{path}: {explain(error)}") from None
    if not notes or "\0" in notes:
        raise LearnError(f"{path}: {'not text in UTF-8' if notes else 'the file is empty'}")
    return notes


def _count(value: object) -> int:
    return value if isinstance(value, int) else 0


def _sayable(text: str) -> str:
    if not text.strip():
        raise UsageError("there is nothing to send")
    if len(text) > MAX_TEXT_BYTES:
        raise UsageError(f"a message can hold {MAX_TEXT_BYTES:,} characters at most")
    return text.strip()
