"""A course as a lesson, with no model: probe, skip what is held, explain, check.

The session holds the route's text, so it resumes whatever has become of the course's file.
"""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel, ValidationError

from ..errors import LearnError
from ..ingest.course_lesson import ROUTE, extract_course_lesson, route_of
from ..ingest.ingest import ingest
from ..knowledge.graph import load_graph
from ..knowledge.ledger import Ledger
from ..knowledge.schema import GRADED, RIGHT
from ..lessons.quiz import QuizCall
from ..lessons.session_file import Line, mapping, read_session
from ..lessons.session_log import SessionLog, new_call_id
from ..redaction.redact import Redactor
from ..teaching.live import LiveLesson
from ..teaching.outline import PlanStep, Progress
from ..text import counted
from .catalogue import enter_course, is_built_in, states
from .course_file import Course

# A quiz or an explanation takes about half a minute.
MOVES_A_SITTING = 10


class RouteStep(BaseModel):
    slug: str
    statement: str
    needs: list[str]
    explanation: str
    quizzes: list[QuizCall]
    was_missed: bool
    """In an earlier lesson, so there is nothing to probe."""


class CourseRoute(BaseModel):
    name: str
    title: str
    goal: str
    opening: str
    steps: list[RouteStep]


@dataclass(frozen=True)
class _Move:
    text: str = ""
    quiz: QuizCall | None = None
    teaches: str = ""


class CourseLesson(LiveLesson):
    def __init__(self, log: SessionLog) -> None:
        super().__init__(log)
        try:
            self.route = CourseRoute.model_validate(route_of(log.file))
        except ValidationError:
            log.close()
            raise LearnError("this lesson's route is damaged; start the course again") from None

    @classmethod
    def begin(cls, ledger: Ledger, course: Course, goal: str, redactor: Redactor) -> Self:
        """What the graph holds is left out, except for a goal that was asked for."""
        enter_course(ledger, course, redactor)
        _ingest_cut_off(ledger, redactor)
        state, whole = states(course, load_graph(ledger), redactor), course.route(goal)
        steps = [
            RouteStep(**vars(it), was_missed=state[it.slug] == "not-held")
            for it in whole
            if it.slug == goal or state[it.slug] != "known"
        ]
        if not steps:
            raise LearnError(f"You hold all of {course.title}. `learn-tui review` keeps it fresh.")
        held = f" ({len(whole) - len(steps)} more you hold already)" if whole[len(steps) :] else ""
        source = "" if is_built_in(course) else "This course comes from the project."
        opening = (
            f"{counted(len(steps), 'idea')} to go{held}, five minutes at a time. Answer a question "
            f"rightly and its idea is skipped; if you would be guessing, press 0.\n\n"
        ) + f"{source} {course.summary}".strip()
        route = CourseRoute(
            name=course.name, title=course.title, goal=goal, opening=opening, steps=steps
        )
        log = SessionLog.create(ledger.sessions_dir, redactor)
        log.append("custom", customType=ROUTE, data=route.model_dump(exclude_defaults=True))
        log.user(course.propositions[goal].statement if goal else course.title)
        return cls(log)

    def take_turn(self) -> None:
        """Log the next move, found by playing the script against the answers so far."""
        if move := self._next_move():
            content: list[Line] = [{"type": "text", "text": move.text}] if move.text else []
            if quiz := move.quiz:
                # The reader shows an open quiz as it was logged, so the key must not stand first.
                mixed = quiz.shuffled(call_id := new_call_id())
                arguments = mixed.model_dump(by_alias=True, exclude_defaults=True)
                call = {"id": call_id, "name": quiz.tool, "arguments": arguments}
                content.append({"type": "toolCall", **call})
            fields = {"teaches": move.teaches} if move.teaches else {}
            self.log.assistant(content, stopReason="toolUse" if quiz else "stop", **fields)

    @property
    def is_over(self) -> bool:
        return self._next_move() is None

    @property
    def is_teachers_turn(self) -> bool:
        return super().is_teachers_turn and not self.is_over

    def outline(self) -> list[PlanStep]:
        """A step that lies ahead goes by its slug, as its statement would answer its probe."""
        progress: dict[str, Progress] = {}
        for event in extract_course_lesson(self.log.file, self.read()).events:
            graded: Progress = "checked" if event.kind in RIGHT else "missed"
            progress[event.node] = graded if event.kind in GRADED else "taught"
        numbers = {step.slug: str(n) for n, step in enumerate(self.route.steps, 1)}
        return [
            PlanStep(
                numbers[step.slug],
                step.statement
                if step.slug in progress or step.slug == self.route.goal
                else step.slug.replace("-", " ").capitalize(),
                tuple(numbers[need] for need in step.needs if need in numbers),
                progress.get(step.slug, "ahead"),
            )
            for step in self.route.steps
        ]

    def _next_move(self) -> _Move | None:
        passed: list[bool] = []
        for message in self._messages():
            if message.get("role") == "assistant":
                passed.append(False)
            elif passed and mapping(message.get("details")).get("correct"):
                passed[-1] = True
        script = _script(self.route)
        try:
            move = next(script)
            for is_right in passed:
                move = script.send(is_right)
        except StopIteration:
            return None
        return move


def _ingest_cut_off(ledger: Ledger, redactor: Redactor) -> None:
    """Answers from a course whose terminal was closed, so that they are not asked for again."""
    ingested = ledger.session_ids()
    for path in sorted(ledger.sessions_dir.glob("*.jsonl")):
        with suppress(LearnError, OSError):  # The Lessons tab names a damaged file.
            if path.stem.rpartition("_")[2] not in ingested and route_of(read_session(path)):
                list(ingest(ledger, [path], redactor))


def _script(route: CourseRoute) -> Generator[_Move, bool, None]:
    """Each move is sent whether its quiz was answered rightly."""
    lead, spent, held = route.opening, 0, 0
    unsettled: set[str] = set()
    for at, step in enumerate(route.steps):
        if unsettled.intersection(step.needs) and step.slug != route.goal:
            unsettled.add(step.slug)
            continue
        if spent >= MOVES_A_SITTING and step.slug != route.goal:
            yield _Move(
                f"**A good place to stop.** You hold {held} of these {len(route.steps)} ideas, and "
                f"{len(route.steps) - at} lie ahead. Escape saves your place; Enter goes on."
            )
            lead, spent = "", 0
        is_right, moves = yield from _take(step, lead, is_goal=step.slug == route.goal)
        spent, held = spent + moves, held + is_right
        if is_right:
            lead = f"✓ {step.statement}"
        else:
            lead = "That one needs another day, and what builds on it can wait."
            unsettled.add(step.slug)
    rest = f" `learn-tui courses {route.name}` takes up the rest." if unsettled else ""
    yield _Move(
        f"**That is the end.** You hold {held} of {counted(len(route.steps), 'idea')}.{rest} "
        "The questions come back in review, days from now."
    )


def _take(step: RouteStep, lead: str, *, is_goal: bool) -> Generator[_Move, bool, tuple[bool, int]]:
    """Whether the step ends up held, and in how many moves.

    The goal is the lesson's title, so a probe would show nothing. All of its quizzes check.
    """
    probe, *checks = step.quizzes
    moves, was_probed = 0, not (step.was_missed or is_goal)
    if was_probed:
        if (yield _Move(lead, probe)):
            return True, 1
        lead, moves = "", 1
    yield _Move(f"{lead}\n\n**{step.statement}**\n\n{step.explanation}".strip(), teaches=step.slug)
    for tried, quiz in enumerate([*checks, probe]):
        again = "Now the first question once more." if quiz is probe and was_probed else ""
        is_right = yield _Move(again or ("One more on the same idea." if tried else ""), quiz)
        if is_right and (quiz is probe or not is_goal):
            return True, moves + tried + 2
    return False, moves + len(step.quizzes) + 1
