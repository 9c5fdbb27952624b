"""The lesson screen, with a course in the teacher's place."""

import asyncio

from ....core.courses.sitting import CourseLesson
from ....core.errors import LearnError, explain
from ....core.settings import Model
from ....core.teaching.outline import PlanStep
from ..workers import saved
from .lesson_screen import LessonScreen


class CourseScreen(LessonScreen):
    ABOUT = (
        "Each idea starts with a question. Answer it rightly and the idea is skipped; otherwise it "
        "is explained and checked. 0 is “I don't know”, which is a good answer. Everything is "
        "saved as it happens, and leaving adds your answers to your graph."
    )

    def __init__(self, lesson: CourseLesson) -> None:
        super().__init__(lesson, Model())
        self._course = lesson

    def _outline(self) -> list[PlanStep]:
        return self._course.outline()

    def _teacher_name(self) -> str:
        return f"course: {self._course.route.name}"

    def _invitation(self) -> str:
        doing = "finish" if self._course.is_over else "go on"
        return f"Press Enter to {doing}. What you type is kept as a note."

    async def _send(self, text: str) -> bool:
        if self._course.is_over and not text:
            self.call_later(self._close)
            return False
        return await (super()._send(text) if text else saved(self, self._course.take_turn))

    async def _listen(self) -> None:
        fault = ""
        try:
            await asyncio.to_thread(self._course.take_turn)
        except (LearnError, OSError) as error:
            fault = explain(error)
        self._end_reply()
        self.call_later(self._advance, fault)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("model", "stop", "leave"):
            return action == "leave"
        return super().check_action(action, parameters)
