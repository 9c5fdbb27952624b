"""One quiz or question, answered from the keyboard. It shows the key only once it is answered."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from ...core.lessons.quiz import MOST_OPTIONS, Call, QuizCall
from ..bindings import bind
from ..node_text import muted
from .lesson_reader import option_lines, prose_lines

_key = partial(bind, "quiz")
_MOST_COLUMNS = 100


class _Block(Widget):
    """Lines that are laid out for the width that they get."""

    DEFAULT_CSS = "_Block { height: auto; text-wrap: nowrap; }"

    def __init__(self, draw: Callable[[int], list[Content]], classes: str = "") -> None:
        super().__init__(classes=classes)
        self._draw = draw

    def render(self) -> Content:
        return Content("\n").join(self._draw(min(self.size.width, _MOST_COLUMNS)))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._draw(min(width, _MOST_COLUMNS)))


class QuizPanel(VerticalScroll, inherit_bindings=False):
    """Mount one for each call. It posts `Answered`; after a quiz's feedback, or at once for a
    question, it posts `Finished`. `Disputed` may come between the two."""

    BINDINGS = [
        Binding("down,j", "move(1)", "Down", show=False, id="list.down"),
        Binding("up,k", "move(-1)", "Up", show=False, id="list.up"),
        *(Binding(str(n), f"pick({n})", show=False) for n in range(MOST_OPTIONS + 1)),
        _key("enter", "enter", "Answer, and then go on"),
        _key("space", "tick", "Tick an option, where several may be right"),
        _key("n", "note", "Add a note on your reasoning", "note"),
        _key("s", "skip", "Skip the question; it does not count", "skip"),
        _key("d", "dispute", "Dispute a quiz, so that it does not count", "dispute"),
        Binding("escape", "close_input", "back", id="quiz.close_input", tooltip="Stop typing"),
    ]
    DEFAULT_CSS = """
    QuizPanel {
        height: auto;
        max-height: 65%;
        padding: 0 1;
        .-cursor { background: $primary 20%; }
        Input { display: none; background: $foreground 8%; }
        Input:focus { background: $primary 20%; }
    }
    """

    class Answered(Message):
        def __init__(self, details: dict[str, Any]) -> None:
            super().__init__()
            self.details = details
            """For `SessionLog.result`. A skipped question has the status `cancelled`."""

    class Disputed(Message):
        def __init__(self, reason: str) -> None:
            super().__init__()
            self.reason = reason

    class Finished(Message):
        pass

    def __init__(self, call: Call) -> None:
        super().__init__(classes="pane")
        self.call = call
        self._cursor = 0
        self._ticked: set[int] = set()
        self._result: dict[str, Any] | None = None
        self._finished = False
        # After the options comes "I don't know", or "Other".
        count = len(call.options) + 1 if call.options else 0
        self._rows = [_Block(partial(self._draw_row, at)) for at in range(count)]
        self._feedback = _Block(self._draw_feedback)
        self._input = Input(compact=True, select_on_focus=False)

    def compose(self) -> ComposeResult:
        yield _Block(self._draw_question)
        yield from (*self._rows, self._feedback, self._input)

    def on_mount(self) -> None:
        self._redraw()
        if self._rows:
            self.focus(scroll_visible=False)
        else:
            self._open_input("Your answer")

    def _draw_question(self, width: int) -> list[Content]:
        lines = [line.stylize("bold") for line in prose_lines(self.call.question, width)]
        lines += prose_lines(self.call.details, width)
        # Code straight above the options would read as one of them.
        return [*lines, Content()] if "```" in self.call.details else lines

    def _draw_row(self, at: int, width: int) -> list[Content]:
        if at < len(self.call.options):
            option = self.call.options[at]
            label = option.label
            tail = Content("  ") + muted(option.description) if option.description else Content()
        else:
            label, tail = "", muted("I don't know" if isinstance(self.call, QuizCall) else "Other…")
        number = at + 1 if at < len(self.call.options) else 0
        picked = number in self._ticked or not (number or self._ticked)
        if self._result is None:
            mark = Content.styled("▸ " if at == self._cursor else "  ", "$text-accent")
        elif number in self._result.get("correctIndices", ()):
            mark = Content.styled("✓ ", "$text-success")
        else:
            mark = Content.styled("✗ " if number and picked else "  ", "$text-error")
        if self._result is not None and picked:
            tail += Content.styled("  ←\xa0you", "$text-accent")
        box = ("[x] " if picked else "[ ] ") if self.call.multi_select and number else ""
        lead = Content.assemble(mark, (f"{number} ", "$text-muted"), box)
        return option_lines(label, width, lead, tail)

    def _draw_feedback(self, width: int) -> list[Content]:
        if self._result is None or not isinstance(self.call, QuizCall):
            return []
        return [Content(), *prose_lines(self.call.explanation, width)]

    def _redraw(self) -> None:
        for at, row in enumerate(self._rows):
            row.set_class(at == self._cursor and self._result is None, "-cursor")
        for block in (*self._rows, self._feedback):
            block.refresh(layout=True)
        self.border_title, self.border_subtitle = self._captions()
        self.refresh_bindings()

    def _captions(self) -> tuple[Content, str]:
        name = "Quiz" if isinstance(self.call, QuizCall) else "Question"
        if self._result is None:
            if not self._rows:
                return Content(name), "enter answer"
            if self.call.multi_select:
                return Content(f"{name} · tick all that apply"), "space tick · enter answer"
            return Content(name), "↑↓ or a digit · enter answer"
        if self._result.get("dontKnow"):
            outcome = ("? a gap to fill", "$text-warning")
        elif self._result.get("correct"):
            outcome = ("✓ right", "$text-success")
        else:
            outcome = ("✗ wrong", "$text-error")
        return Content.assemble(f"{name} · ", outcome), "enter go on"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_quiz, is_open = isinstance(self.call, QuizCall), self._result is None
        if self._finished:
            return False
        if self.screen.focused is self._input:
            return action == "close_input" and bool(self._rows)
        return {
            "pick": is_open,
            "skip": is_open,
            "tick": is_open and self.call.multi_select,
            "note": is_open and is_quiz,
            "dispute": not is_open and is_quiz,
            "close_input": False,
        }.get(action, True)

    @property
    def _is_cursor_below_the_edge(self) -> bool:
        """As after a long code sample. No option is chosen before it has been seen."""
        bottom = self.scroll_y + self.size.height
        return bool(self._rows) and self._rows[self._cursor].virtual_region.y >= bottom

    def action_move(self, step: int) -> None:
        if self._is_cursor_below_the_edge:
            self.scroll_relative(y=3 * step, animate=False)
        elif self._result is None and 0 <= self._cursor + step < len(self._rows):
            self._move_to(self._cursor + step)
        else:
            self.scroll_relative(y=step, animate=False)

    def action_pick(self, number: int) -> None:
        if self._rows and number < len(self._rows):
            self._move_to((number - 1) % len(self._rows))
            if self.call.multi_select:
                self.action_tick()

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, _Block) and event.widget in self._rows and self._result is None:
            self.action_pick((self._rows.index(event.widget) + 1) % len(self._rows))
            if event.chain == 2 and not self.call.multi_select:
                self.action_enter()

    def _move_to(self, at: int) -> None:
        self._cursor = at
        self._redraw()
        self._rows[at].scroll_visible(animate=False, immediate=True)

    def action_tick(self) -> None:
        if self._cursor < len(self.call.options):
            self._ticked ^= {self._cursor + 1}
            self._redraw()

    def action_note(self) -> None:
        self._open_input("Your reasoning, or your doubt. It goes with your answer.")

    def action_dispute(self) -> None:
        self._input.value = ""
        self._open_input("What is wrong with this quiz? Enter disputes it.")

    def _open_input(self, placeholder: str) -> None:
        self._input.placeholder = placeholder
        self._input.display = True
        self.screen.set_focus(self._input)
        self.call_after_refresh(self.scroll_end, animate=False)

    def action_close_input(self) -> None:
        self._input.display = bool(self._input.value) and self._result is None
        self.screen.set_focus(self, scroll_visible=False)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self._finished:
            return
        if self._result is not None:
            self.post_message(self.Disputed(event.value))
            self._finish()
        elif isinstance(self.call, QuizCall):
            self.action_close_input()
        elif event.value.strip():
            self._answer(self.call.answered(self._ticked, event.value))

    def action_enter(self) -> None:
        on_option = self._cursor < len(self.call.options)
        if self._result is not None:
            self._finish()
        elif self._is_cursor_below_the_edge:
            self.scroll_page_down(animate=False)
        elif isinstance(self.call, QuizCall):
            if on_option and self.call.multi_select and not self._ticked:
                # Ticking comes first, or a habit of Enter would be logged as a miss.
                self.action_tick()
                return
            self._ticked = (self._ticked or {self._cursor + 1}) if on_option else set()
            self._answer(self.call.graded(self._ticked, self._input.value))
        elif on_option:
            self._answer(self.call.answered(self._ticked or {self._cursor + 1}))
        else:
            self._open_input("Your answer")

    def action_skip(self) -> None:
        self._answer(self.call.skipped())

    def _answer(self, details: dict[str, Any]) -> None:
        self.post_message(self.Answered(details))
        if "correct" not in details:
            self._finish()
            return
        self._result = details
        self._input.display = False
        self._redraw()
        self.call_after_refresh(self._feedback.scroll_visible, animate=False)

    def _finish(self) -> None:
        self._finished = True
        self.post_message(self.Finished())
