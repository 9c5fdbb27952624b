"""Is this helping? As one line, or as a chart of the repeats beside the figures."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import zip_longest

from textual.content import Content
from textual.geometry import Size
from textual.reactive import reactive
from textual.widget import Widget

from ..core.mistakes.helping import COMPARED, WEEKS, Helping
from ..core.text import counted
from .rule_text import muted

_BLOCKS = " ▁▂▃▄▅▆▇█"
_BAR_ROWS, _WEEK_CELLS = 3, 4
_CHART_CELLS = WEEKS * _WEEK_CELLS + 4
_WIDE_ENOUGH_FOR_BOTH = _CHART_CELLS + 42
_BAR, _GOOD = "$primary", "bold $text-success"


class HelpingLine(Widget):
    DEFAULT_CSS = (
        "HelpingLine { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }"
    )
    helping = reactive[Helping | None](None)

    def render(self) -> Content:
        if not (it := self.helping):
            return Content()
        repeats = [week.repeats for week in it.weeks]
        bars = (
            (_BLOCKS[_eighths(n, max(*repeats, 3), 7)], _BAR) if n else ("·", "$foreground 30%")
            for n in repeats
        )
        last = _figure(repeats[-1], "this week") if it.is_current else muted(f"to {_end(it)}")
        facts = [
            Content.assemble(muted("Repeats a week "), *bars, " ", last),
            _figure(it.hints.worked, f"hint{'' if it.hints.worked == 1 else 's'} worked", _GOOD),
            _figure(it.hints.prevented, "prevented", _GOOD),
        ]
        return muted(" · ").join(facts)


class HelpingChart(Widget):
    DEFAULT_CSS = "HelpingChart { height: auto; padding: 0 1; }"
    helping = reactive[Helping | None](None, layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """The room is kept while the figures load, so that nothing jumps."""
        return _BAR_ROWS + 2 if width >= _WIDE_ENOUGH_FOR_BOTH else _BAR_ROWS + 8

    def render(self) -> Content:
        if not (it := self.helping):
            return muted("Counting…")
        chart, figures = list(_chart(it)), list(_figures(it))
        lines = [*chart, Content(), *figures]
        if self.size.width >= _WIDE_ENOUGH_FOR_BOTH:
            pairs = zip_longest(chart, figures, fillvalue=Content())
            lines = [left.truncate(_CHART_CELLS, pad=True) + right for left, right in pairs]
        return Content("\n").join(line.truncate(self.size.width, ellipsis=True) for line in lines)


def _eighths(count: int, most: int, room: int) -> int:
    return max(round(count * room / most), 1) if count else 0


def _end(it: Helping) -> str:
    return _day(it.weeks[-1].week, later=6)


def _day(monday: str, later: int = 0) -> str:
    day = date.fromisoformat(monday) + timedelta(later)
    return f"{day.day} {day:%b}"


def _figure(count: int, words: str, style: str = "bold") -> Content:
    return Content.assemble((f"{count:,}", style if count else ""), muted(f" {words}"))


def _chart(it: Helping) -> Iterator[Content]:
    """Each bar has its count on top of it."""
    repeats = [week.repeats for week in it.weeks]
    heights = [_eighths(n, max(*repeats, 3), 8 * _BAR_ROWS) for n in repeats]
    for row in reversed(range(_BAR_ROWS + 1)):
        cells = []
        for count, height in zip(repeats, heights, strict=True):
            if height > 8 * row:
                cells.append((_BLOCKS[min(height - 8 * row, 8)] * 3 + " ", _BAR))
            elif height > 8 * (row - 1):
                label = "·" if not count else count if count < 1000 else f"{count // 1000}k"
                cells.append((f"{label:^3} ", "" if count else "$foreground 30%"))
            else:
                cells.append((" " * _WEEK_CELLS, ""))
        yield Content.assemble(*cells)
    days = "".join(f"{_day(week.week):<{3 * _WEEK_CELLS}}" for week in it.weeks[:-3:3])
    last = "this week" if it.is_current else _day(it.weeks[-1].week)
    yield muted(f"{days}{last:>{3 * _WEEK_CELLS - 1}}")


def _figures(it: Helping) -> Iterator[Content]:
    yield Content.assemble(("Repeats", "bold"), muted("  mistakes whose fix was known"))
    lately = f"last {COMPARED} weeks" if it.is_current else f"{COMPARED} weeks to {_end(it)}"
    for back, period in enumerate((f"the {lately}", f"the {COMPARED} before")):
        repeats, mistakes = it.repeats_among_mistakes(back)
        share = _figure(repeats, f"of {counted(mistakes, 'mistake')} in {period}")
        yield "  " + (share if mistakes else muted(f"no mistakes in {period}"))
    hints = it.hints
    outcome = muted("none has been shown yet")
    if hints.shown:
        counts = _figure(hints.shown, "shown"), _figure(hints.taken, "taken")
        outcome = muted(" · ").join([*counts, _figure(hints.worked, "worked", _GOOD)])
    yield Content.assemble(("Hints  ", "bold"), outcome)
    commands = f"failing command{'' if hints.prevented == 1 else 's'} prevented"
    yield Content.assemble(("Guard  ", "bold"), _figure(hints.prevented, commands, _GOOD))
