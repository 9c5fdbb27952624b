"""The ways into teaching from any tab: a new lesson, a course, a resume and an expansion."""

import atexit
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ....core.courses.catalogue import Catalogue, progress
from ....core.courses.sitting import CourseLesson
from ....core.errors import LearnError
from ....core.ingest.course_lesson import route_of
from ....core.ingest.ingest import holds_lesson
from ....core.ingest.pipeline import Pipeline
from ....core.knowledge.amend import Amendment
from ....core.knowledge.graph import Concept, load_graph
from ....core.knowledge.ledger import Ledger
from ....core.lessons.session_file import read_session
from ....core.lessons.session_log import SessionLog
from ....core.llm.providers import chosen_model, endpoint
from ....core.settings import Model
from ....core.teaching.briefing import briefed
from ....core.teaching.expand import Direction, Expansion, expand
from ....core.teaching.live import LessonRequest, LiveLesson
from ....core.text import one_line, shorten
from ..dialogs import Ask, Choose
from ..tab import Tab
from ..workers import background, tell
from .course_screen import CourseScreen
from .ingesting import ingest_paths, tell_outcome
from .lesson_screen import LessonScreen
from .model_choice import ModelChoice

Then = Callable[[], object]
_ANY_TOPIC = "/"  # No file has this name.
_NOT_INGESTED = "The lesson is saved. `learn-tui ingest` adds it to your graph."


def teach(tab: Tab, request: LessonRequest | None, then: Then) -> None:
    """Without a request, the topic is asked for. `then` runs once the lesson is in the graph."""

    def start(setting: Model, request: LessonRequest) -> None:
        def begin() -> LiveLesson:
            ledger = Ledger()
            told = request if request.about else briefed(load_graph(ledger), request)
            return LiveLesson.start(told, ledger.sessions_dir, tab.workspace.redactor)

        _open(tab, begin, setting, then)

    def ask_topic(setting: Model) -> None:
        question = Ask(
            "New lesson",
            "What do you want to understand?",
            placeholder="why a git rebase changes commit ids",
        )
        tab.app.push_screen(
            question, lambda topic: start(setting, LessonRequest(topic)) if topic else None
        )

    _with_model(tab, partial(start, request=request) if request else ask_topic)


def resume(tab: Tab, path: Path, then: Then) -> None:
    def reopen() -> LiveLesson:
        return LiveLesson(SessionLog(path, tab.workspace.redactor))

    def reopen_course() -> LiveLesson:
        tab.workspace.require_redaction()
        return CourseLesson(SessionLog(path, tab.workspace.redactor))

    def go_on(is_course: bool) -> None:
        if is_course:
            _open(tab, reopen_course, Model(), then)
        else:
            _with_model(tab, lambda setting: _open(tab, reopen, setting, then))

    background(tab, lambda: bool(route_of(read_session(path))), go_on)


def take_course(tab: Tab, slug: str, then: Then) -> None:
    """`slug` names a course, or one proposition as the goal."""

    def begin() -> LiveLesson:
        tab.workspace.require_redaction()
        course, goal = Catalogue(tab.workspace).find(slug)
        if course.problems:
            tab.app.call_later(tell, tab, "\n".join(course.problems[:3]), error=True)
        return CourseLesson.begin(Ledger(), course, goal, tab.workspace.redactor)

    _open(tab, begin, Model(), then)


def teach_node(tab: Tab, concept: Concept, request: LessonRequest | None, then: Then) -> None:
    """From its course if it has one, and else by the model."""

    def start(slug: str) -> None:
        if slug:
            take_course(tab, slug, then)
        else:
            teach(tab, request, then)

    background(tab, lambda: Catalogue(tab.workspace).slug_of(concept), start)


def offer_courses(tab: Tab, then: Then) -> None:
    def read() -> tuple[list[tuple[str, str, str]], list[str]]:
        catalogue, graph = Catalogue(tab.workspace), load_graph(Ledger())
        redactor, options = tab.workspace.redactor, []
        for name, course in catalogue.courses.items():
            held, total = progress(course, graph, redactor)
            options.append(
                (name, one_line(redactor.redact(course.title)), f"{held} of {total} held")
            )
        return [*options, (_ANY_TOPIC, "Any other topic", "needs a model")], catalogue.problems

    def chosen(name: str | None) -> None:
        if name == _ANY_TOPIC:
            teach(tab, None, then)
        elif name:
            take_course(tab, name, then)

    def offer(options: list[tuple[str, str, str]], problems: list[str]) -> None:
        if problems:
            tell(tab, "\n".join(problems[:3]), error=True)
        tab.app.push_screen(Choose("Take a course", options), chosen)

    background(tab, read, lambda found: offer(*found), latest="courses")


def new_lesson(tab: Tab, then: Then) -> None:
    """With no model that could work, the courses are offered first."""

    def start(setting: Model) -> None:
        if _can_work(setting):
            teach(tab, None, then)
        else:
            offer_courses(tab, then)

    background(tab, chosen_model, start, latest="model")


def _open(tab: Tab, make: Callable[[], LiveLesson], setting: Model, then: Then) -> None:
    def show(lesson: LiveLesson) -> None:
        # Quitting gives up the ingest, which the learner should hear once the app has closed.
        reminder = partial(print, _NOT_INGESTED, file=sys.__stderr__)
        if not tab.app.is_headless:
            atexit.register(reminder)

        def ingested() -> None:
            atexit.unregister(reminder)
            then()

        def left(has_evidence: bool) -> None:
            if has_evidence:
                tell(tab, "Adding the lesson to your graph…")
                ingest_paths(tab, [lesson.log.path], ingested)
            else:
                tell(tab, "Saved. It joins your graph once it has a plan or a quiz.")
                ingested()

        def check(_: None) -> None:
            background(tab, partial(_is_for_the_graph, lesson), left)

        is_course = isinstance(lesson, CourseLesson)
        screen = CourseScreen(lesson) if is_course else LessonScreen(lesson, setting)
        tab.app.push_screen(screen, check)

    background(tab, make, show)


def _is_for_the_graph(lesson: LiveLesson) -> bool:
    """One that is there already may have lost its only answer to a dispute."""
    return holds_lesson(lesson.read()) or lesson.log.id in Ledger().session_ids()


def ask_and_expand(
    tab: Tab, concept: Concept, then: Callable[[Amendment], object], way: Direction | None = None
) -> None:
    """`then` is given the change, if there was one, so that it can be undone."""
    shell = tab.shell

    def grow(setting: Model, direction: Direction | None) -> None:
        if direction is None:
            return
        pipeline = Pipeline(setting, tab.workspace.redactor, lambda: shell.is_running)

        def job() -> Expansion:
            shell.call_later(shell.top_bar.show_progress, "expanding", 0, 1)
            try:
                return expand(Ledger(), concept.id, direction, pipeline)
            finally:
                shell.call_later(shell.top_bar.show_progress, "expanding", 0, 0)

        def done(grown: Expansion) -> None:
            if grown.batch:
                then(Amendment(grown.batch, (), grown.summary))
            tab.app.clear_notifications()
            tell_outcome(tab, grown.summary, pipeline)

        tell(tab, f"Asking {pipeline.endpoint.model}…")
        background(tab, job, done)

    def ask_direction(setting: Model) -> None:
        options: list[tuple[Direction, str, str]] = [
            ("next", "What comes next", "what it makes possible"),
            ("beneath", "What lies beneath", "what it rests on"),
        ]
        title = f"Expand “{shorten(concept.statement, 50)}”"
        tab.app.push_screen(Choose(title, options), partial(grow, setting))

    _with_model(tab, partial(grow, direction=way) if way else ask_direction)


def _can_work(setting: Model) -> bool:
    try:
        endpoint(setting).key()
    except LearnError:
        return False
    return True


def _with_model(tab: Tab, use: Callable[[Model], None]) -> None:
    """Asks for a model first if there is none that could work."""

    def read() -> Model:
        tab.workspace.require_redaction()
        return chosen_model()

    def check(setting: Model) -> None:
        if _can_work(setting):
            use(setting)
        else:
            tab.app.push_screen(ModelChoice(setting), lambda new: use(new) if new else None)

    background(tab, read, check, latest="model")
