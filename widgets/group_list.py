"""A ranked list of groups of failures."""

from collections.abc import Mapping, Set

from textual.content import Content

from ..core.mistakes.advice import Advice
from ..core.mistakes.groups import Group
from ..core.output.causes import TEST
from .row_list import RowList, spread

_WIDE_ENOUGH_FOR_TREND = 44


def sparkline(group: Group) -> Content:
    bars = Content.styled(group.sparkline, "$primary")
    return bars.highlight_regex("·+", style="$foreground 30%")


class GroupList(RowList[Group]):
    def __init__(self, title: str, id: str) -> None:
        super().__init__(self._draw_row, id=id, classes="pane")
        self.border_title = title
        self._advice: Mapping[str, Advice] = {}
        self._fixed: Set[str] = set()

    def show_groups(
        self, groups: list[Group], advice: Mapping[str, Advice], fixed: Set[str], empty: str
    ) -> None:
        """The cursor stays on its group, wherever that now ranks."""
        self._advice, self._fixed = advice, fixed
        kept = self.current.id if self.current else ""
        cursor = next((n for n, group in enumerate(groups) if group.id == kept), self.cursor)
        proposed = sum(1 for it in groups if it.id in advice and advice[it.id].proposed)
        note = f"? {proposed:,} proposed" if proposed else "by sessions"
        self.border_subtitle = f"{len(groups):,} · {note}" if groups else None
        self.show(groups, cursor=cursor, empty=empty)

    def _draw_row(self, group: Group, width: int) -> Content:
        advice = self._advice.get(group.id, Advice())
        if advice.proposed:
            state = ("? ", "bold $text-warning")
        else:
            state = ("✓ " if advice.accepted or group.id in self._fixed else "  ", "$text-success")
        note = "test" if group.kind == TEST else group.language
        left = Content.assemble(state, group.label, (f" {note}", "$text-muted"))
        trend = sparkline(group) if width >= _WIDE_ENOUGH_FOR_TREND else ""
        sessions = (f"{group.sessions:>3,}", "" if group.sessions > 1 else "$text-muted")
        return spread(left, Content.assemble(trend, sessions), width)
