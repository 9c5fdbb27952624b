"""A list of one-line rows that draws only what is on screen, so its length costs nothing."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

T = TypeVar("T")
_GUTTER = 2


def spread(left: Content, right: Content, width: int) -> Content:
    """`left` and `right` at the two edges of a row; `left` gives way."""
    room = max(width - right.cell_length - bool(right), 1)
    return Content.assemble(left.truncate(room, ellipsis=True, pad=True), " " * bool(right), right)


class RowList(ScrollView, Generic[T], can_focus=True):
    """`draw(item, width)` gives an item's row. The cursor passes over headings."""

    BINDINGS = [
        Binding("down,j", "move(1)", "Down", show=False, id="list.down"),
        Binding("up,k", "move(-1)", "Up", show=False, id="list.up"),
        Binding("pagedown,ctrl+d", "page(1)", "Page down", show=False, id="list.page_down"),
        Binding("pageup,ctrl+u", "page(-1)", "Page up", show=False, id="list.page_up"),
        Binding("home,g", "first", "First row", show=False, id="list.first"),
        Binding("end,G", "last", "Last row", show=False, id="list.last"),
        Binding("enter", "select", "Open", show=False, id="list.open"),
    ]
    COMPONENT_CLASSES = {"row-list--cursor"}
    DEFAULT_CSS = """
    RowList {
        overflow: hidden auto;
        scrollbar-size-vertical: 1;
        & > .row-list--cursor { background: $foreground 8%; }
        &:focus > .row-list--cursor { background: $primary 25%; text-style: bold; }
    }
    """

    class RowMessage(Message):
        def __init__(self, row_list: "RowList[Any]") -> None:
            super().__init__()
            self.row_list = row_list
            self.item = row_list.current

        @property
        def control(self) -> "RowList[Any]":
            return self.row_list

    class Highlighted(RowMessage):
        """The cursor is on another item, or on None in an empty list."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, RowList.Highlighted) and message.control is self.control

    class Selected(RowMessage):
        """Enter, or a double click."""

    def __init__(
        self,
        draw: Callable[[T, int], Content],
        *,
        is_heading: Callable[[T], bool] = lambda _: False,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.items: Sequence[T] = ()
        self.cursor = 0
        self._draw = draw
        self._is_heading = is_heading
        self._empty = Content()

    @property
    def current(self) -> T | None:
        if not self.items or self._is_heading(self.items[self.cursor]):
            return None
        return self.items[self.cursor]

    def show(self, items: Sequence[T], *, cursor: int = 0, empty: str = "") -> None:
        """`empty` says what to do to fill the list."""
        self.items = items
        self._empty = Content.styled(empty, "$text-muted")
        self.virtual_size = Size(0, len(items))
        self.move_to(cursor)
        # The scroll range follows the new length only after a layout.
        self.call_after_refresh(self._reveal_cursor)

    def move_to(self, position: int, direction: int = 1) -> None:
        position = max(0, min(position, len(self.items) - 1))
        onward, back = range(position, len(self.items)), range(position, -1, -1)
        ways = (onward, back) if direction > 0 else (back, onward)
        rows = (
            n for way in ways for n in way if self.items and not self._is_heading(self.items[n])
        )
        self.cursor = next(rows, position)
        self._reveal_cursor()
        self.refresh()
        self.post_message(self.Highlighted(self))

    def _reveal_cursor(self) -> None:
        height = max(self.scrollable_content_region.height, 1)
        under_heading = 0 < self.cursor < len(self.items) and self._is_heading(
            self.items[self.cursor - 1]
        )
        top = min(self.scroll_offset.y, self.cursor - under_heading)
        self.scroll_to(y=max(top, self.cursor - height + 1), animate=False, immediate=True)

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step, step)

    def action_page(self, step: int) -> None:
        self.action_move(step * self.scrollable_content_region.height)

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.items) - 1, -1)

    def action_select(self) -> None:
        if self.current is not None:
            self.post_message(self.Selected(self))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (position := self.scroll_offset.y + offset.y) < len(self.items):
            self.move_to(position)
            if event.chain == 2:
                self.action_select()

    def mark(self, item: T) -> str:
        """One character beside the cursor's column."""
        return " "

    def render_line(self, y: int) -> Strip:
        width, style = self.scrollable_content_region.width, self.visual_style
        position = self.scroll_offset.y + y
        if not self.items:
            message = Visual.to_strips(self, self._empty, max(width - 2, 1), None, style)
            line = message[y] if y < len(message) else Strip([])
            return Strip.join([Strip.blank(1, style.rich_style), line]).adjust_cell_length(
                width, style.rich_style
            )
        if position >= len(self.items) or width <= _GUTTER:
            return Strip.blank(width, style.rich_style)
        item = self.items[position]
        if self._is_heading(item):
            row = self._draw(item, width)
        else:
            on_cursor = position == self.cursor
            gutter = Content.styled(("▸" if on_cursor else " ") + self.mark(item), "$text-accent")
            row = gutter + self._draw(item, width - _GUTTER - 1)
            if on_cursor:
                style = self.get_visual_style("row-list--cursor")
        row = row.truncate(width, ellipsis=True, pad=True)
        return Visual.to_strips(self, row, width, 1, style, apply_selection=False, pad=True)[0]
