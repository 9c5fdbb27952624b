"""A live lesson: the transcript, the plan, and beneath them whatever the learner can do now."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Static
from textual.worker import Worker

from ....core.errors import LearnError, explain
from ....core.knowledge.wording import subject_of
from ....core.lessons.normalize import Lesson
from ....core.llm.providers import endpoint
from ....core.settings import Model
from ....core.teaching.live import LiveLesson, OpenQuestion
from ....core.teaching.outline import PlanStep, outline
from ....core.text import one_line
from ....widgets.bindings import bind
from ....widgets.lessons.composer import Composer
from ....widgets.lessons.plan_outline import PlanOutline, progress_glyphs
from ....widgets.lessons.quiz_panel import QuizPanel
from ....widgets.lessons.transcript import Transcript
from ..dialogs import confirm
from ..help import Help
from ..workers import saved
from .model_choice import ModelChoice

if TYPE_CHECKING:
    from ....core.llm.model import Client

_key = partial(bind, "lesson")
_FRAME_SECONDS = 0.08
_SPINNER = "·∙•●•∙"


class LessonScreen(ModalScreen[None]):
    ABOUT = (
        "The teacher finds what you hold, agrees a plan with you, then teaches and checks one step "
        "at a time. Pick an option by its digit; 0 is “I don't know”, which is a good answer. "
        "Everything is saved as it happens, and leaving adds the lesson to your graph."
    )
    AUTO_FOCUS = ""
    BINDINGS = [
        _key("escape", "stop", "Stop the reply", "stop"),
        _key("escape", "leave", "Leave; the lesson can be resumed", "leave"),
        _key("ctrl+o", "plan", "Show or hide the plan", "plan", priority=True),
        _key("pageup", "page_up", "Scroll back", "scroll", priority=True),
        _key("pagedown", "page_down", "Scroll on", priority=True),
        _key("ctrl+t", "model", "Choose another model", "model", priority=True),
        _key("f1,question_mark", "help", "Show the keys", "help"),
    ]
    DEFAULT_CSS = """
    LessonScreen {
        #heading { height: 1; background: $panel; padding: 0 1; }
        #topic { width: 1fr; text-style: bold; }
        #use { width: auto; max-width: 60%; padding-left: 2; }
        #panes { height: 1fr; }
        Transcript { width: 1fr; }
        PlanOutline { width: 36%; max-width: 60; }
        &.-narrow PlanOutline { width: 1fr; max-width: 100%; }
        #waiting { height: 3; padding: 0 1; }
        #fault { padding: 0 1; color: $text-error; }
    }
    """

    def __init__(self, lesson: LiveLesson, setting: Model) -> None:
        super().__init__()
        self._lesson = lesson
        self._setting = setting
        self._topic = Static(id="topic", classes="unwrapped")
        self._use = Static(id="use", classes="unwrapped muted")
        self._transcript = Transcript()
        self._plan = PlanOutline()
        self._composer = Composer()
        self._waiting = Static(id="waiting", classes="pane muted")
        self._fault = Static(id="fault")
        self._read: Lesson | None = None
        self._steps: list[PlanStep] = []
        self._plan_toggled = False
        self._asked: OpenQuestion | None = None
        self._answer_id = ""
        self._reply: Worker[None] | None = None
        self._pieces: list[str] = []
        self._frame = 0
        self._has_left = False

    def compose(self) -> ComposeResult:
        yield Horizontal(self._topic, self._use, id="heading")
        yield Horizontal(self._transcript, self._plan, id="panes")
        yield from (self._fault, self._waiting, self._composer)
        yield Footer(compact=True, show_command_palette=False)

    async def on_mount(self) -> None:
        self._plan.can_focus = False
        self._composer.border_title = "You"
        self._ticker = self.set_interval(_FRAME_SECONDS, self._draw_reply, pause=True)
        await self._advance()

    def on_unmount(self) -> None:
        self._lesson.log.close()

    def on_resize(self) -> None:
        self.call_later(self._arrange)

    async def _advance(self, fault: str = "") -> None:
        """Show the lesson as it now stands, and hand the turn to whoever has it."""
        if self._has_left:
            return
        try:
            self._asked = await asyncio.to_thread(self._lesson.open_call)
        except OSError as error:
            self._asked, fault = None, explain(error)
        self._read = await asyncio.to_thread(self._lesson.read)
        self._steps = await asyncio.to_thread(self._outline)
        self._draw_lesson(self._read)
        await self.query(QuizPanel).remove()
        listens = self._lesson.is_teachers_turn and not fault
        self._fault.update(Content(f"✗ {one_line(fault)}"))
        self._fault.display = bool(fault)
        self._waiting.display = listens
        self._composer.display = not (listens or self._asked)
        self.set_focus(self._composer if self._composer.display else None)
        retry = "Press Enter to try again. Nothing is lost."
        self._composer.placeholder = retry if fault else self._invitation()
        if self._asked:
            await self.mount(QuizPanel(self._asked.call), before=self._composer)
        elif listens:
            self._pieces = []
            self._ticker.resume()
            self._reply = self.run_worker(self._listen)
        self.refresh_bindings()

    def _outline(self) -> list[PlanStep]:
        return outline(self._lesson.read())

    def _invitation(self) -> str:
        return "Reply, or press Enter to go on"

    def _teacher_name(self) -> str:
        tokens = self._lesson.tokens
        return f"{self._setting.name} · {tokens}" if tokens.input else self._setting.name

    def _draw_lesson(self, lesson: Lesson) -> None:
        self._transcript.show(lesson.entries)
        self._arrange()
        self._topic.update(Content(one_line(subject_of(lesson.topic))))
        self._use.update(Content(one_line(self._teacher_name())))

    def _arrange(self) -> None:
        """The plan stands beside the lesson where there is room, and else takes its place."""
        is_wide = self.has_class("-wide")
        self._plan.show_plan(self._steps)
        self._plan.display = bool(self._steps) and is_wide != self._plan_toggled
        self._transcript.display = is_wide or not self._plan.display
        summary = self._steps and not self._plan.display
        glyphs = Content("plan ") + progress_glyphs(self._steps[:24])
        self._transcript.summarise(glyphs.rstrip() if summary else Content())

    async def _listen(self) -> None:
        fault = ""
        try:
            client, take_turn = await asyncio.to_thread(self._connect)
            async with client:
                await take_turn(self._lesson, client, self._pieces.append)
        except (LearnError, OSError) as error:
            fault = explain(error)
        self._end_reply()
        self.call_later(self._advance, fault)

    def _connect(self) -> tuple["Client", Callable[..., Awaitable[None]]]:
        """In a thread, since the client library takes seconds to load."""
        from ....core.llm.model import Client
        from ....core.teaching.teacher import take_turn

        return Client(endpoint(self._setting), self._lesson.log.redactor), take_turn

    def _end_reply(self) -> None:
        self._reply = None
        self._ticker.pause()

    def _draw_reply(self) -> None:
        self._frame += 1
        doing = "writing" if self._pieces else "thinking"
        self._waiting.update(f"{_SPINNER[self._frame // 2 % len(_SPINNER)]} The teacher is {doing}")
        if self._read and self._reply:
            self._transcript.show(self._read.entries, "".join(self._pieces))

    @on(Composer.Sent)
    async def _say(self, event: Composer.Sent) -> None:
        if not self._composer.display:
            return
        is_retry = not event.text and self._fault.display
        if is_retry or await self._send(event.text):
            self._composer.clear()
            await self._go_on()

    async def _send(self, text: str) -> bool:
        return await saved(self, partial(self._lesson.say, text or "Go on."))

    @on(QuizPanel.Answered)
    async def _log_answer(self, event: QuizPanel.Answered) -> None:
        if self._asked:
            log = self._lesson.log
            is_saved = await saved(self, partial(log.result, self._asked.block, event.details))
            self._answer_id = log.file.lines[-1]["id"] if is_saved else ""
            self._steps = await asyncio.to_thread(self._outline)
            self._arrange()

    @on(QuizPanel.Disputed)
    async def _log_dispute(self, event: QuizPanel.Disputed) -> None:
        if self._answer_id:
            await saved(self, partial(self._lesson.log.dispute, self._answer_id, event.reason))

    @on(QuizPanel.Finished)
    async def _go_on(self) -> None:
        # A plan that hides the lesson makes way for the reply.
        self._plan_toggled &= self.has_class("-wide")
        self._transcript.follow()
        await self._advance()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_listening = self._reply is not None
        return {
            "stop": is_listening,
            "leave": not is_listening,
            "model": not is_listening,
            "plan": bool(self._steps),
        }.get(action, True)

    async def action_stop(self) -> None:
        if self._reply:
            self._reply.cancel()
            self._end_reply()
            if self._lesson.is_teachers_turn and (text := "".join(self._pieces).strip()):
                await saved(self, partial(self._lesson.keep_interrupted, text))
            await self._advance("Stopped." if self._lesson.is_teachers_turn else "")

    def action_leave(self) -> None:
        if self._composer.display and self._composer.text.strip():
            confirm(
                self, "Leave the lesson?", "What you are typing has not been sent.", self._close
            )
        else:
            # In its turn, behind an answer that is still being saved.
            self.call_later(self._close)

    def _close(self) -> None:
        if not self._has_left:
            self._has_left = True
            self.workers.cancel_node(self)
            self._lesson.log.close()
            self.dismiss()

    def action_plan(self) -> None:
        self._plan_toggled = not self._plan_toggled
        self._arrange()

    def action_page_up(self) -> None:
        if self._transcript.display:
            self._transcript.scroll_page_up(animate=False)
        else:
            self._plan.action_page(-1)

    def action_page_down(self) -> None:
        if self._transcript.display:
            self._transcript.scroll_page_down(animate=False)
        else:
            self._plan.action_page(1)

    def action_model(self) -> None:
        async def chosen(setting: Model | None) -> None:
            if setting:
                self._setting = setting
                if self._fault.display:
                    await self._advance()
                elif self._read:
                    self._draw_lesson(self._read)

        self.app.push_screen(ModelChoice(self._setting), chosen)

    def action_help(self) -> None:
        declared = [*QuizPanel.BINDINGS, *Composer.BINDINGS, *self.BINDINGS]
        keymap = self.app._keymap
        bound = (b.with_key(keymap.get(b.id or "", b.key)) for b in Binding.make_bindings(declared))
        self.app.push_screen(Help("Lesson", self.ABOUT, Binding.make_bindings(bound)))
