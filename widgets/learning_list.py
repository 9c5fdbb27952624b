"""The list of learnings. It holds row numbers, and asks for the learnings that come into view."""

from collections.abc import Sequence

from textual.content import Content
from textual.message import Message

from ..core.clock import ago
from ..core.learnings.catalog import Listed
from ..core.learnings.learning import Learning
from ..core.text import one_line
from .corrections import badge
from .row_list import RowList, spread

PAGE = 128
_MOST_LOADED = 20 * PAGE
_WIDE_ENOUGH_FOR_AGE = 54


class LearningList(RowList[int]):
    class RowsWanted(Message):
        def __init__(self, rows: Sequence[int]) -> None:
            super().__init__()
            self.rows = rows

    def __init__(self) -> None:
        super().__init__(self._draw_row)
        self.loaded: dict[int, Listed] = {}
        self.marked: dict[str, Learning] = {}
        """By path, which outlives a rebuilt index as a row number does not."""
        self._asked: set[int] = set()

    @property
    def current_listed(self) -> Listed | None:
        return self.loaded.get(self.current or 0)

    def show_rows(
        self, rows: list[int], loaded: dict[int, Listed], cursor: int, empty: str
    ) -> None:
        self.loaded, self._asked = loaded, set()
        self.show(rows, cursor=cursor, empty=empty)

    def add_loaded(self, loaded: dict[int, Listed]) -> None:
        self.loaded = loaded if len(self.loaded) > _MOST_LOADED else self.loaded | loaded
        self._asked -= loaded.keys()
        self.refresh()

    def mark(self, item: int) -> str:
        listed = self.loaded.get(item)
        return "●" if listed and listed.learning.path in self.marked else " "

    def _draw_row(self, row: int, width: int) -> Content:
        if row not in self.loaded:
            self._ask_around(row)
            return Content.styled("…", "$text-disabled")
        learning = self.loaded[row].learning
        right = badge(learning.correction_type)
        if width >= _WIDE_ENOUGH_FOR_AGE:
            age = ago(learning.captured_at).removesuffix(" ago").replace("just now", "now")
            right = Content.assemble(right, (f"{age:>7}", "$text-muted"))
        text = (
            f"{learning.command} → {learning.correction}" if learning.category else learning.command
        )
        return spread(Content(one_line(text[: 4 * width])), right, width)

    def _ask_around(self, row: int) -> None:
        if row not in self._asked:
            top = self.scroll_offset.y
            rows = self.items[max(top - PAGE // 2, 0) : top + self.size.height + PAGE // 2]
            self._asked = set(rows)
            self.post_message(self.RowsWanted(rows))
