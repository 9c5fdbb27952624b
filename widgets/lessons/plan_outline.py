"""A lesson's plan as a list: each step, what it rests on, and whether it has been checked."""

from collections.abc import Sequence

from textual.content import Content

from ...core.knowledge.wording import Badge
from ...core.teaching.outline import PlanStep, Progress
from ...core.text import one_line
from ..card_list import CardList, hang
from ..node_text import glyph, inline, muted, word

_BADGES: dict[Progress, Badge] = {
    "ahead": Badge("○", "not checked", "plain"),
    "taught": Badge("◐", "taught", "warn"),
    "missed": Badge("✗", "missed", "bad"),
    "checked": Badge("✓", "checked", "good"),
}


def progress_glyphs(steps: Sequence[PlanStep]) -> Content:
    """The whole plan in a few cells."""
    return Content.assemble(*(glyph(_BADGES[step.progress]) for step in steps))


class PlanOutline(CardList[PlanStep]):
    DEFAULT_CSS = "PlanOutline:blur > .card-list--cursor { background: transparent; }"

    def show_plan(self, steps: Sequence[PlanStep]) -> None:
        """The cursor marks the first step that is still to pass."""
        left = [at for at, step in enumerate(steps) if step.progress != "checked"]
        self.border_title = f"Plan · {len(steps) - len(left)} of {len(steps)} checked"
        self.show(steps, cursor=left[0] if left else len(steps), keep_view=True)

    def draw(self, item: PlanStep, width: int) -> list[Content]:
        mark = _BADGES[item.progress]
        lead = glyph(mark) + Content.styled(f"{one_line(item.name)} ", "$text-accent")
        facts = word(mark)
        if item.rests_on:
            facts += Content(" ") + muted(f"· rests on {', '.join(item.rests_on)}")
        margin = " " * lead.cell_length
        return [*hang(inline(item.statement), width, lead), *hang(facts, width, margin), Content()]
