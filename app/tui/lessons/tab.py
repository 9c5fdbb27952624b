"""The Lessons tab: past lessons, and a reader that can open at any entry."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from ....core.knowledge.ledger import Ledger
from ....core.learnings.workspace import Workspace
from ....core.lessons.normalize import Lesson, read_lesson
from ....core.teaching.lesson_list import LessonSummary, Library
from ....core.text import counted, one_line
from ....widgets.bindings import bind
from ....widgets.card_list import CardList
from ....widgets.lessons.lesson_reader import LessonList, LessonReader
from ..tab import Tab
from ..workers import background, tell
from .ingesting import ask_and_ingest
from .teaching import new_lesson, offer_courses, resume

_EMPTY = (
    "No lessons yet.\n\nPress c for a course, which needs no model: git, the shell, Python "
    "environments or Node packages.\n\nPress t to learn any topic with a model, or i to ingest "
    "lessons that you took elsewhere."
)


class LessonsTab(Tab):
    HELP = (
        "The lessons that you took or ingested, newest first. Enter on a piece of evidence in "
        "Knowledge opens its lesson here at that very answer, and Escape takes you back."
    )
    BINDINGS = [
        bind("lessons", "t", "teach", "Start a new lesson", "new lesson"),
        bind("lessons", "c", "courses", "Take a course, with no model", "courses"),
        bind("lessons", "r", "resume", "Go on with this lesson", "resume"),
        bind("lessons", "i", "ingest", "Ingest lessons or a plan", "ingest"),
        bind("lessons", "right,l", "read", "Read this lesson"),
        bind("lessons", "left,h", "list", "Go to the list"),
        bind("lessons", "escape", "leave", "Go back", "back"),
    ]
    DEFAULT_CSS = """
    LessonsTab {
        LessonList { width: 34%; max-width: 44; }
        LessonList.-alone { width: 1fr; max-width: 100%; }
        LessonReader:blur > .card-list--cursor { background: transparent; }
        LessonReader { width: 1fr; }
    }
    """

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self.lessons = LessonList(id="lesson-list")
        self.reader = LessonReader(id="reader")
        self._library = Library(Ledger(), workspace.redactor)
        self._wanted: tuple[str, str] | None = None
        self._came_from_evidence = False

    def compose(self) -> ComposeResult:
        yield Horizontal(self.lessons, self.reader, id="past")

    def on_mount(self) -> None:
        self.lessons.border_title = "Lessons"

    def entered(self) -> None:
        self._came_from_evidence = False
        self.lessons.focus()
        self.reload()

    def jump_to(self, session: str, entry_id: str) -> None:
        """Open a lesson at one of its entries."""
        self._wanted, self._came_from_evidence = (session, entry_id), True
        self.reader.focus()
        self.reload()

    def reload(self) -> None:
        def job() -> tuple[list[LessonSummary], set[str]]:
            return self._library.lessons(), Ledger().session_ids()

        background(self, job, lambda found: self._take_list(*found), latest="lessons")

    def _take_list(self, summaries: list[LessonSummary], ingested: set[str]) -> None:
        current, wanted, self._wanted = self.lessons.current, self._wanted, None
        session, entry_id = wanted or (current.id if current else "", None)
        cursor = next((at for at, summary in enumerate(summaries) if summary.id == session), None)
        if wanted and cursor is None:
            tell(self, f"That lesson's file is gone from {Ledger().sessions_dir}.", error=True)
            self.call_later(self.action_leave)
            entry_id = None
        self.lessons.ingested = ingested
        self.lessons.show(summaries, cursor=cursor or 0, empty=_EMPTY, keep_view=True)
        self.reader.display = bool(summaries)
        self.lessons.set_class(not summaries, "-alone")
        self.refresh_bindings()
        self.show_status(counted(len(summaries), "lesson") if summaries else "")
        self._read(entry_id)

    @on(CardList.Highlighted, "#lesson-list")
    def _follow_list(self) -> None:
        self._read(None)

    def _read(self, entry_id: str | None) -> None:
        if not (summary := self.lessons.current):
            return

        def show(lesson: Lesson) -> None:
            self.reader.border_title = Content(one_line(summary.title))
            if not self.reader.show_lesson(lesson, entry_id):
                tell(self, "That entry is no longer part of the lesson.", error=True)

        def failed(reason: str) -> None:
            self.reader.lesson = None
            self.reader.show([], empty=reason)

        job = partial(read_lesson, summary.path, self.workspace.redactor)
        background(self, job, show, latest="reader", failed=failed)

    @on(CardList.Selected, "#lesson-list")
    def action_read(self) -> None:
        self.reader.focus()

    def action_list(self) -> None:
        self._came_from_evidence = False
        self.lessons.focus()

    async def action_leave(self) -> None:
        if self._came_from_evidence:
            await self.shell.open_tab("knowledge")
        else:
            self.lessons.focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("read", "resume"):
            return bool(self.lessons.items)
        return action != "leave" or self._came_from_evidence or self.reader.has_focus

    def action_teach(self) -> None:
        new_lesson(self, self.reload)

    def action_courses(self) -> None:
        offer_courses(self, self.reload)

    def action_resume(self) -> None:
        summary = self.lessons.current
        if summary and summary.kind == "lesson":
            resume(self, summary.path, self.reload)
        else:
            tell(self, "Only a lesson can be resumed.")

    def action_ingest(self) -> None:
        ask_and_ingest(self, self.reload)
