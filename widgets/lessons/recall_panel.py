"""A question without its options, so that the answer is recalled and not just recognised."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Input, Static

from .lesson_reader import prose_lines

_UNWRAPPED = 10_000
_RECALL = "Recall", "enter show the options", "Think of the answer first. Type it here if you like."
_FIX = "Fix", "enter answer", "Type the fix, or nothing if you don't know. It is not run."


class RecallPanel(VerticalScroll, can_focus=False):
    """Its `Input.Submitted` holds what was typed, if anything."""

    DEFAULT_CSS = """
    RecallPanel {
        height: auto;
        padding: 0 1;
        Input, Input:focus { margin-top: 1; background: $primary 20%; }
    }
    """

    def __init__(self, question: str, context: str, *, is_graded: bool = False) -> None:
        super().__init__(classes="pane")
        self._question, self._details = question, context
        self.border_title, self.border_subtitle, self._prompt = _FIX if is_graded else _RECALL

    def compose(self) -> ComposeResult:
        lines = [line.stylize("bold") for line in prose_lines(self._question, _UNWRAPPED)]
        yield Static(Content("\n").join([*lines, *prose_lines(self._details, _UNWRAPPED)]))
        yield Input(placeholder=self._prompt, compact=True)

    def on_mount(self) -> None:
        self.query_one(Input).focus(scroll_visible=False)
