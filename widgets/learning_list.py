"""The list of learnings. It holds row numbers, and asks for the learnings that come into view."""

from collections.abc import Sequence

from textual.content import Content
from textual.message import Message

from ..core.clock import ago
from ..core.learnings.catalog import Listed
from ..core.learnings.learning import AUTO_SUGGESTED, LEARNED, Learning
from .command_text import as_row, command_row, fix_row
from .corrections import badge, cure_words, needs_warning
from .row_list import RowList, spread

PAGE = 128
_MOST_LOADED = 20 * PAGE
_WIDE_ENOUGH_FOR_AGE = 46
_WIDE_ENOUGH_FOR_FIX = 60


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
        self.repeats: dict[int, list[int]] = {}
        """While repeats are folded, the rows that each listed row stands for."""
        self._asked: set[int] = set()

    @property
    def current_listed(self) -> Listed | None:
        return self.loaded.get(self.current or 0)

    @property
    def current_rows(self) -> Sequence[int]:
        return self.items[self.cursor : self.cursor + 1]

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
        learning, times = self.loaded[row].learning, len(self.repeats.get(row, ()))
        count = Content.styled(f"{times:,}×" if times > 1 else "", "bold")
        age = ago(learning.captured_at).removesuffix(" ago").replace("just now", "now")
        when = Content.styled(f"{age:>7}" if width >= _WIDE_ENOUGH_FOR_AGE else "", "$text-muted")
        if width < _WIDE_ENOUGH_FOR_FIX:
            left = command_row(learning.command, width)
            if learning.category:
                left += Content.styled(" → ", "$text-muted") + as_row(learning.correction, width)
                return spread(left, when, width)
            right = Content(" ").join(filter(None, (count, _sign(learning))))
            return spread(left, right + when, width)
        room = width - when.cell_length
        left = spread(command_row(learning.command, room), count, room * 9 // 20)
        fix = _fix(learning, room - left.cell_length - 4)
        return spread(Content.assemble(left, " ", _sign(learning), " ", fix), when, width)

    def _ask_around(self, row: int) -> None:
        if row not in self._asked:
            top = self.scroll_offset.y
            rows = self.items[max(top - PAGE // 2, 0) : top + self.size.height + PAGE // 2]
            self._asked = set(rows)
            self.post_message(self.RowsWanted(rows))


def _sign(learning: Learning) -> Content:
    """One cell: `→` for a fix, `?` for a guess, `!` for a destructive fix."""
    fix = learning.correction or cure_words(learning.cured_by)
    if learning.correction and needs_warning(learning.correction):
        return Content.styled("!", "bold $text-error")
    kind = learning.correction_type or LEARNED
    return badge(kind, "?" if kind == AUTO_SUGGESTED else "→") if fix else Content(" ")


def _fix(learning: Learning, width: int) -> Content:
    if learning.correction_type == AUTO_SUGGESTED:
        return Content.styled(as_row(learning.correction, width), "$text-muted")
    if learning.correction:
        return fix_row(learning.command, learning.correction, width)
    return Content.styled(as_row(cure_words(learning.cured_by), width), "italic $text-muted")
