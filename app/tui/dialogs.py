"""Small questions that any tab may ask. Their texts are drawn as text."""

from collections.abc import Callable
from typing import Generic, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from ...core.text import one_line, printable
from ...widgets.row_list import RowList, spread
from .keys import key_for

T = TypeVar("T")


class Dialog(ModalScreen[T | None], Generic[T]):
    """Escape leaves it with None."""

    AUTO_FOCUS = "*"
    BINDINGS = [Binding("escape", "dismiss", "Cancel", id="dialog.cancel")]

    def frame(self, title: str, keys: str, *, classes: str = "") -> Vertical:
        """The box to compose into. `keys` is the hint on its lower edge."""
        box = Vertical(classes=f"dialog {classes}")
        box.border_title = Content(one_line(title))
        box.border_subtitle = Content(keys)
        return box


class Confirm(Dialog[bool]):
    BINDINGS = [
        Binding("y", "dismiss(True)", "Yes", id="dialog.yes"),
        Binding("n", "dismiss", "No", id="dialog.no"),
    ]

    def __init__(self, title: str, question: str) -> None:
        super().__init__()
        self._heading, self._question = title, question

    def compose(self) -> ComposeResult:
        with self.frame(
            self._heading, f"{key_for(self, 'dialog.yes')} yes · {key_for(self, 'dialog.no')} no"
        ):
            yield Static(Content(printable(self._question)))


def confirm(node: DOMNode, title: str, question: str, then: Callable[[], object]) -> None:
    def answered(yes: bool | None) -> None:
        if yes:
            then()

    node.app.push_screen(Confirm(title, question), answered)


class Ask(Dialog[str]):
    """One line of text."""

    def __init__(self, title: str, prompt: str, value: str = "", placeholder: str = "") -> None:
        super().__init__()
        self._heading, self._prompt = title, prompt
        self._input = Input(one_line(value), placeholder, compact=True, select_on_focus=False)

    def compose(self) -> ComposeResult:
        with self.frame(self._heading, "enter accept · esc cancel"):
            yield Static(Content(printable(self._prompt)), classes="prompt")
            yield self._input

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.dismiss(event.value.strip())


class Choose(Dialog[T]):
    """One of (value, label, note at the right), narrowed by typing."""

    BINDINGS = [
        Binding("down,ctrl+n", "move(1)", "Down", id="dialog.down"),
        Binding("up", "move(-1)", "Up", id="dialog.up"),
    ]

    def __init__(self, title: str, options: list[tuple[T, str, str]]) -> None:
        super().__init__()
        self._heading, self._options = title, options
        self._list = RowList[tuple[T, str, str]](self._draw)
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with self.frame(self._heading, "↑↓ move · enter choose · esc cancel"):
            yield Input(placeholder="Type to narrow", compact=True)
            yield self._list

    def on_mount(self) -> None:
        self._list.styles.height = max(1, min(len(self._options), 14))
        self._list.show(self._options, empty="Nothing to choose from")

    def _draw(self, option: tuple[T, str, str], width: int) -> Content:
        note = Content.styled(one_line(option[2]), "$text-muted")
        return spread(Content(one_line(option[1])), note, width)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        words = event.value.lower().split()
        matching = [o for o in self._options if all(word in o[1].lower() for word in words)]
        self._list.show(matching, empty="Nothing matches")

    def action_move(self, step: int) -> None:
        self._list.action_move(step)

    @on(Input.Submitted)
    @on(RowList.Selected)
    def _choose(self) -> None:
        if option := self._list.current:
            self.dismiss(option[0])
