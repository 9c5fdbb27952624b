"""A typed fix beside the one that worked. The person has the last say on whether it is right."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from ...core.text import printable
from ..bindings import bind
from ..node_text import muted
from .lesson_reader import prose_lines

_key = partial(bind, "fix")
_UNWRAPPED = 10_000


class FixPanel(VerticalScroll):
    """`is_right` is the grade, or None where words cannot tell."""

    BINDINGS = [
        _key("enter", "agree", "Take the grade, and go on"),
        _key("y", "right", "Count your answer as right", "mine works"),
        _key("n", "wrong", "Count your answer as missed", "I missed it"),
        _key("s", "skip", "Skip the question; it does not count", "skip"),
        _key("d", "dispute", "The fix is wrong: do not ask this again", "dispute"),
    ]
    DEFAULT_CSS = "FixPanel { height: auto; padding: 0 1; }"

    class Decided(Message):
        def __init__(self, is_right: bool | None, *, is_disputed: bool = False) -> None:
            super().__init__()
            self.is_right, self.is_disputed = is_right, is_disputed
            """`is_right` is None for a question that was skipped."""

    def __init__(self, context: str, typed: str, fix: str, is_right: bool | None) -> None:
        super().__init__(classes="pane")
        self._failure, self._typed, self._fix, self._is_right = context, typed, fix, is_right
        outcome, self.border_subtitle = {
            True: (("✓ right", "$text-success"), "enter go on"),
            False: (("✗ not a fix that is known", "$text-error"), "enter count it as missed"),
            None: (("did you have it?", "$text-warning"), "y yes · n no"),
        }[is_right]
        if is_right is False and not typed:
            outcome = ("? a gap to fill", "$text-warning")
        self.border_title = Content.assemble("Fix · ", outcome)

    def compose(self) -> ComposeResult:
        lines = [*prose_lines(self._failure, _UNWRAPPED), Content()]
        if self._typed:
            lines.append(Content.assemble(muted("You typed"), "  ", printable(self._typed)))
        lines.append(Content.assemble(muted("The fix"), "    ", (printable(self._fix), "bold")))
        if self._typed and self._is_right is False:
            lines += [Content(), muted("Nothing was run. If yours works too, press y.")]
        yield Static(Content("\n").join(lines))

    def on_mount(self) -> None:
        self.focus(scroll_visible=False)
        self.scroll_end(animate=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        grade = self._is_right
        return {"agree": grade is not None, "right": not grade, "wrong": grade is not False}.get(
            action, True
        )

    def action_agree(self) -> None:
        self._decide(self._is_right)

    def action_right(self) -> None:
        self._decide(True)

    def action_wrong(self) -> None:
        self._decide(False)

    def action_skip(self) -> None:
        self._decide(None)

    def action_dispute(self) -> None:
        self._decide(False, is_disputed=True)

    def _decide(self, is_right: bool | None, *, is_disputed: bool = False) -> None:
        if not self.disabled:
            self.post_message(self.Decided(is_right, is_disputed=is_disputed))
            self.disabled = True
