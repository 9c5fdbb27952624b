"""What every list has: its keys, a cursor that passes over headings, and two messages."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual
from textual.widget import Widget

T = TypeVar("T")


class CursorList(Widget, Generic[T], can_focus=True):
    """Subclasses give `move_to`, and the actions `move` and `page`."""

    BINDINGS = [
        Binding("down,j", "move(1)", "Down", show=False, id="list.down"),
        Binding("up,k", "move(-1)", "Up", show=False, id="list.up"),
        Binding("pagedown,ctrl+d", "page(1)", "Page down", show=False, id="list.page_down"),
        Binding("pageup,ctrl+u", "page(-1)", "Page up", show=False, id="list.page_up"),
        Binding("home,g", "first", "First row", show=False, id="list.first"),
        Binding("end,G", "last", "Last row", show=False, id="list.last"),
        Binding("enter", "select", "Open", show=False, id="list.open"),
    ]

    items: Sequence[T] = ()
    cursor = 0

    class ListMessage(Message):
        def __init__(self, source: "CursorList[Any]") -> None:
            super().__init__()
            self._source = source
            self.item = source.current

        @property
        def control(self) -> "CursorList[Any]":
            return self._source

    class Highlighted(ListMessage):
        """The cursor is on another item, or on None in an empty list."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, CursorList.Highlighted) and message.control is self.control

    class Selected(ListMessage):
        """Enter, or a double click."""

    def is_heading(self, item: T) -> bool:
        return False

    @property
    def current(self) -> T | None:
        if not self.items or self.is_heading(self.items[self.cursor]):
            return None
        return self.items[self.cursor]

    def move_to(self, position: int, direction: int = 1) -> None:
        raise NotImplementedError

    def nearest_stop(self, position: int, direction: int) -> int:
        """The first item that is no heading, going in `direction` and then the other way."""
        position = max(0, min(position, len(self.items) - 1))
        onward, back = range(position, len(self.items)), range(position, -1, -1)
        ways = (onward, back) if direction > 0 else (back, onward)
        stops = (
            n for way in ways for n in way if self.items and not self.is_heading(self.items[n])
        )
        return next(stops, position)

    def strip_of(self, row: Content, width: int, style: Style) -> Strip:
        """`row`, cut or padded to `width`, which may be 0 in a tiny window."""
        if width < 1:
            return Strip([])
        row = row.truncate(width, ellipsis=True, pad=True)
        return Visual.to_strips(self, row, width, 1, style, apply_selection=False, pad=True)[0]

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.items) - 1, -1)

    def action_select(self) -> None:
        if self.current is not None:
            self.post_message(self.Selected(self))
