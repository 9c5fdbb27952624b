"""One node in a box, with what it needs above and what it unlocks below."""

from typing import NamedTuple

from textual.content import Content

from ..core.knowledge.neighbourhood import Neighbour, Neighbourhood
from ..core.knowledge.wording import CANDIDATE, badge, standing
from .card_list import CardList, hang
from .node_text import TONES, inline, muted, state_glyph, word


class Caption(NamedTuple):
    rail: str
    text: str


class Branch(NamedTuple):
    neighbour: Neighbour
    first: str = ""
    """The drawing at the left of its first line, and of the others."""
    rest: str = ""


class GraphView(CardList[Caption | Branch]):
    around: Neighbourhood | None = None

    @property
    def neighbour(self) -> Neighbour | None:
        """The node under the cursor."""
        return self.current.neighbour if isinstance(self.current, Branch) else None

    def is_heading(self, item: Caption | Branch) -> bool:
        return isinstance(item, Caption)

    def show_around(self, around: Neighbourhood | None, cursor_on: str | None = None) -> None:
        self.around = around
        items = _layout(around) if around else []
        stops = {i.neighbour.node.id: at for at, i in enumerate(items) if isinstance(i, Branch)}
        centre = stops[around.centre.id] if around else 0
        self.show(items, cursor=stops.get(cursor_on or "", centre))

    def draw(self, item: Caption | Branch, width: int) -> list[Content]:
        if isinstance(item, Caption):
            return hang(muted(item.text), width, Content.styled(item.rail, "$text-disabled"))
        assert self.around
        node, relation, required, _ = item.neighbour
        if relation == "self":
            return _box(self.around, width)
        notes = ["weakest link"] if node is self.around.weakest_link else []
        if not required:
            notes.append("helps")
        state = Content(" · ").join([word(badge(node)), *map(muted, notes)])
        first = Content.styled(item.first, "$text-disabled") + state_glyph(node)
        rest = Content.styled(item.rest + "  ", "$text-disabled")
        lines = hang(inline(node.statement), width, first, rest)
        if lines[-1].cell_length + 2 + state.cell_length <= width:
            return [*lines[:-1], lines[-1] + "  " + state]
        if badge(node) is CANDIDATE and not notes:  # Its glyph says enough.
            return lines
        return lines + hang(state, width, rest, rest)


def _layout(around: Neighbourhood) -> list[Caption | Branch]:
    items: list[Caption | Branch] = []
    weakest = around.weakest_link
    if weakest and all(neighbour.node is not weakest for neighbour in around.needs):
        items += (
            Caption("", "Further down"),
            Branch(Neighbour(weakest, "weakest link"), " " * 4, " " * 4),
        )
    if around.needs:
        items.append(Caption("", _title("Needs", around.needs, around.ancestors)))
    for at, need in enumerate(around.needs):
        items.append(Branch(need, f" {'├' if at else '╭'}{'─' if need.required else '╌'} ", " │  "))
    items.append(Branch(Neighbour(around.centre, "self")))
    below = [*around.beliefs, *around.unlocks]
    for at, other in enumerate(below):
        if not at or other.relation != below[at - 1].relation:
            titles = {"misconception": "Mistaken for", "truth": "In truth"}
            title = titles.get(other.relation) or _title(
                "Unlocks", around.unlocks, around.dependants
            )
            items.append(Caption(" │ ", title))
        is_last = at == len(below) - 1
        line = "▶" if other.relation == "unlocks" and other.required else "╌"
        items.append(
            Branch(other, f" {'╰' if is_last else '├'}{line} ", "    " if is_last else " │  ")
        )
    return items


def _title(name: str, direct: list[Neighbour], in_all: int) -> str:
    required = sum(neighbour.required for neighbour in direct)
    return f"{name} {required:,} directly, {in_all:,} in all" if in_all > required else name


def _box(around: Neighbourhood, width: int) -> list[Content]:
    centre, inner = around.centre, max(width - 4, 4)
    colour = TONES[badge(centre).tone] or "$text-muted"
    lines = hang(inline(centre.statement).stylize("bold"), inner, state_glyph(centre))
    lines += hang(Content.styled(standing(centre), colour), inner, "  ")
    side = Content.styled("│", colour)
    top = "▼" if around.needs else "─"
    bottom = "┬" if around.unlocks or around.beliefs else "─"
    return [
        Content.styled(f"╭{top}{'─' * (inner + 1)}╮", colour),
        *(Content(" ").join([side, line.truncate(inner, pad=True), side]) for line in lines),
        Content.styled(f"╰{bottom}{'─' * (inner + 1)}╯", colour),
    ]
