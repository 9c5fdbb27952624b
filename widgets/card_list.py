"""A list of items that wrap over several lines. Only those on screen are laid out."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip

from .cursor_list import CursorList

T = TypeVar("T")
Place = tuple[int, int]
"""An item, and a line of it."""
_SCROLL_LINES = 3


def hang(
    text: Content, width: int, first: Content | str = "", rest: Content | str | None = None
) -> list[Content]:
    """`text` wrapped beside a margin: `first` on its first line, `rest` or blanks on the others."""
    first = Content.assemble(first)
    rest = Content.assemble(" " * first.cell_length if rest is None else rest)
    lines = text.wrap(max(width - first.cell_length, 4)) or [Content()]
    return [(rest if at else first) + line.rstrip() for at, line in enumerate(lines)]


class CardList(CursorList[T]):
    """Subclasses give `draw`. An item taller than the pane scrolls before the cursor leaves it."""

    COMPONENT_CLASSES = {"card-list--cursor"}
    DEFAULT_CSS = """
    CardList {
        height: 1fr;
        & > .card-list--cursor { background: $foreground 6%; }
        &:focus > .card-list--cursor { background: $primary 20%; }
    }
    """
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = "pane") -> None:
        super().__init__(id=id, classes=classes)
        self._top: Place = (0, 0)
        self._empty = Content()
        self._drawn: Callable[[int, int], list[Content]] = lru_cache(256)(self._draw_at)

    def draw(self, item: T, width: int) -> list[Content]:
        """An item's lines, none wider than `width`."""
        raise NotImplementedError

    def show(
        self, items: Sequence[T], *, cursor: int = 0, empty: str = "", keep_view: bool = False
    ) -> None:
        """`empty` says what to do to fill the list."""
        self.items = items
        self._empty = Content.styled(empty, "$text-muted")
        self._drawn = lru_cache(256)(self._draw_at)
        self._top = (min(self._top[0], max(len(items) - 1, 0)) if keep_view else 0, 0)
        self._place_cursor(cursor, 1)
        self.refresh(layout=True)

    def move_to(self, position: int, direction: int = 1) -> None:
        before = self.cursor
        self._place_cursor(position, direction)
        if self.cursor != before:
            self.post_message(self.Highlighted(self))

    def _place_cursor(self, position: int, direction: int) -> None:
        self.cursor = self.nearest_stop(position, direction)
        self._reveal_cursor()

    def _draw_at(self, position: int, width: int) -> list[Content]:
        return self.draw(self.items[position], width - 3) or [Content()]

    def _lines(self, position: int) -> list[Content]:
        return self._drawn(position, self.size.width)

    def _walk(self, start: Place, step: int) -> Iterator[Place]:
        """Each line from `start` onwards, or backwards."""
        position, line = start
        while 0 <= position < len(self.items):
            count = len(self._lines(position))
            lines = range(line, count) if step > 0 else range(min(line, count - 1), -1, -1)
            yield from ((position, at) for at in lines)
            position, line = position + step, 0 if step > 0 else 2**31

    def _away(self, start: Place, lines: int) -> Place:
        """The place so many lines from `start`, or the end of the list."""
        passed = list(islice(self._walk(start, 1 if lines > 0 else -1), abs(lines) + 1))
        return passed[-1] if passed else start

    def _view(self) -> list[Place]:
        return list(islice(self._walk(self._top, 1), self.size.height))

    def _reveal_cursor(self) -> None:
        """With some of what comes before and after it, where there is room."""
        if self.items and (height := self.size.height):
            first, last = (self.cursor, 0), (self.cursor, len(self._lines(self.cursor)) - 1)
            margin = max(0, min(height // 3, (height - last[1] - 1) // 2))
            lowest = self._away(self._away(last, margin), 1 - height)
            self._top = min(max(self._top, lowest), self._away(first, -margin))
        self._scroll(0)

    def _scroll(self, lines: int) -> None:
        hint = ""
        if self.items and (height := self.size.height):
            end = (len(self.items) - 1, len(self._lines(len(self.items) - 1)) - 1)
            self._top = min(self._away(self._top, lines), self._away(end, 1 - height))
            more = ("↑" if self._top > (0, 0) else "") + ("↓" if end not in self._view() else "")
            hint = more and f"{more} more"
        self.border_subtitle = hint
        self.refresh()

    def on_resize(self) -> None:
        self._top = (self._top[0], 0)
        self._reveal_cursor()

    def action_move(self, step: int) -> None:
        if not self.items:
            return
        count = len(self._lines(self.cursor))
        edge = (self.cursor, count - 1 if step > 0 else 0)
        view = self._view()
        if edge not in view and any(position == self.cursor for position, _ in view):
            self._scroll(step * _SCROLL_LINES)
        else:
            self.move_to(self.cursor + step, step)

    def action_page(self, step: int) -> None:
        before = self._top
        self._scroll(step * max(self.size.height - 2, 1))
        if self._top == before:
            self.move_to(len(self.items) if step > 0 else 0, -step)
            return
        view = self._view()
        shown = [position for position, line in view if not line] or [view[0][0]]
        stops = [position for position in shown if not self.is_heading(self.items[position])]
        if stops and self.cursor != stops[0]:
            self.cursor = stops[0]
            self.post_message(self.Highlighted(self))

    def on_click(self, event: events.Click) -> None:
        offset, view = event.get_content_offset(self), self._view()
        if event.chain == 2:  # The first click chose the item, and may have scrolled the list.
            self.action_select()
        elif offset and offset.y < len(view):
            self.move_to(view[offset.y][0])

    def on_mouse_scroll_down(self) -> None:
        self._scroll(_SCROLL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-_SCROLL_LINES)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """For `height: auto`. Lines beyond one screenful are not counted."""
        positions = range(min(len(self.items), viewport.height))
        drawn = sum(len(self._drawn(position, width)) for position in positions)
        return drawn or len(hang(self._empty, width - 1, " "))

    def render_line(self, y: int) -> Strip:
        width, style = self.size.width, self.visual_style
        row = Content()
        if not self.items:
            row = next(islice(hang(self._empty, width - 1, " "), y, None), row)
        elif place := next(islice(self._walk(self._top, 1), y, None), None):
            position, line = place
            row, gutter = self._lines(position)[line], " "
            # A blank last line is the gap before the next item.
            is_gap = not row and line == len(self._lines(position)) - 1
            if position == self.cursor and self.current is not None and not is_gap:
                style = self.get_visual_style("card-list--cursor")
                gutter = " " if line and y else "▸"
            row = Content.assemble((gutter, "$text-accent"), " ", row)
        return self.strip_of(row, width, style)
