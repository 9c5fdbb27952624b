"""A list of one-line rows that draws only what is on screen, so its length costs nothing."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from .cursor_list import CursorList

T = TypeVar("T")
_GUTTER = 2


def spread(left: Content, right: Content, width: int) -> Content:
    """`left` and `right` at the two edges of a row; `left` gives way."""
    right = right.pad_left(1) if right else right
    return left.truncate(max(width - right.cell_length, 1), ellipsis=True, pad=True) + right


# Pyright objects to ScrollView's own `scroll_to`, which differs from Widget's.
class RowList(ScrollView, CursorList[T], can_focus=True):  # pyright: ignore
    """`draw(item, width)` gives an item's row."""

    BINDINGS = CursorList.BINDINGS  # again, to win over ScrollView's own
    COMPONENT_CLASSES = {"row-list--cursor"}
    DEFAULT_CSS = """
    RowList {
        overflow: hidden auto;
        scrollbar-size-vertical: 1;
        & > .row-list--cursor { background: $foreground 8%; }
        &:focus > .row-list--cursor { background: $primary 25%; text-style: bold; }
    }
    """

    def __init__(
        self,
        draw: Callable[[T, int], Content],
        *,
        is_heading: Callable[[T], bool] = lambda _: False,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._draw = draw
        self._is_heading = is_heading
        self._empty = Content()

    def is_heading(self, item: T) -> bool:
        return self._is_heading(item)

    def show(self, items: Sequence[T], *, cursor: int = 0, empty: str = "") -> None:
        """`empty` says what to do to fill the list."""
        self.items = items
        self._empty = Content.styled(empty, "$text-muted")
        self.virtual_size = Size(0, len(items))
        self.move_to(cursor)
        # The scroll range follows the new length only after a layout.
        self.call_after_refresh(self._reveal_cursor)

    def move_to(self, position: int, direction: int = 1) -> None:
        self.cursor = self.nearest_stop(position, direction)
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
                if self.app.current_theme.ansi:  # Its bar is a solid colour that text may have too.
                    row = Content(row.plain)
        return self.strip_of(row, width, style)
