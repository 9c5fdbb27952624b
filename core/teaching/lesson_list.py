"""The lessons under `sessions/`, for a list to choose from."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import LearnError, explain
from ..ingest.ingest import find_files
from ..knowledge.ledger import Ledger
from ..knowledge.wording import subject_of
from ..lessons.normalize import normalize
from ..lessons.session_file import NotASessionError, read_session
from ..redaction.redact import Redactor


@dataclass(frozen=True)
class LessonSummary:
    id: str
    path: Path
    title: str
    started_at: int = 0
    quizzes: int = 0
    right: int = 0
    kind: str = "lesson"
    problem: str = ""
    """Why the file cannot be read."""


class Library:
    """Reads a file again only once it has changed."""

    def __init__(self, ledger: Ledger, redactor: Redactor) -> None:
        self._ledger = ledger
        self._redactor = redactor
        self._summaries: dict[tuple[Path, int, int], LessonSummary | None] = {}

    def lessons(self) -> list[LessonSummary]:
        """Newest first."""
        files = (path for path in find_files(self._ledger) if path.suffix == ".jsonl")
        statuses = ((path, path.stat()) for path in files if path.is_file())
        keys = [(path, status.st_size, status.st_mtime_ns) for path, status in statuses]
        known = self._summaries
        current = {key: known[key] if key in known else self._summarise(key[0]) for key in keys}
        self._summaries = current
        return sorted(filter(None, current.values()), key=lambda s: (-s.started_at, s.id))

    def _summarise(self, path: Path) -> LessonSummary | None:
        try:
            lesson = normalize(read_session(path))
        except NotASessionError:
            return None
        except (LearnError, OSError) as error:
            return LessonSummary(str(path), path, path.name, problem=explain(error))
        if not lesson.entries:
            return None
        quizzes = lesson.quizzes
        return LessonSummary(
            lesson.id,
            path,
            subject_of(self._redactor.redact(lesson.topic)) or lesson.kind.capitalize(),
            lesson.started_at,
            len(quizzes),
            sum(quiz.outcome == "right" for quiz in quizzes),
            lesson.kind,
        )
