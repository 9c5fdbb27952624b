"""The left pane of Knowledge: what is next, or search results, topics or merges."""

from typing import NamedTuple

from textual.content import Content

from ..core.knowledge.amend import Merge
from ..core.knowledge.graph import Concept, Coverage
from ..core.knowledge.what_next import Row
from .card_list import CardList, hang
from .node_text import TONES, inline, muted, state_glyph


class Heading(NamedTuple):
    title: str
    note: str = ""
    gap_above: bool = False


class More(NamedTuple):
    """The rows of a list that are not shown yet."""

    name: str
    hidden: int


class Offer(NamedTuple):
    """A way on where a list has run out: to expand from a node, or without one a new lesson."""

    node: Concept | None = None


Item = Heading | Row | More | Offer | Coverage | Merge


class NodeList(CardList[Item]):
    def is_heading(self, item: Item) -> bool:
        return isinstance(item, Heading)

    def draw(self, item: Item, width: int) -> list[Content]:
        if isinstance(item, Heading):
            title = Content.assemble((item.title, "bold"), "  ", muted(item.note))
            return [Content(), *hang(title, width)] if item.gap_above else hang(title, width)
        if isinstance(item, Row):
            lines = hang(inline(item.node.statement), width, state_glyph(item.node))
            return lines + (hang(muted(item.why), width, "  ") if item.why else [])
        if isinstance(item, More):
            return [muted(f"… {item.hidden:,} more")]
        if isinstance(item, Offer):
            return _offer(item, width)
        return _topic(item, width) if isinstance(item, Coverage) else _merge(item, width)


def _offer(offer: Offer, width: int) -> list[Content]:
    plus = Content.styled("+ ", "$text-accent")
    if not offer.node:
        return hang(Content("Take a course, or a lesson on something new"), width, plus)
    after = muted(f"ask the model what comes after “{offer.node.statement}”")
    return hang(Content("Expand the graph"), width, plus) + hang(after, width, "  ")


def _topic(topic: Coverage, width: int) -> list[Content]:
    parts = (
        (topic.understood, "█", "good", "understood"),
        (topic.known - topic.understood, "▓", "warn", "floating"),
        (topic.not_held, "▒", "bad", "not held"),
        (topic.total - topic.known - topic.not_held, "░", "plain", "not tried"),
    )
    held = f" {topic.known:,} of {topic.total:,}"
    cells, bar, so_far = max(min(width - 16, 30), 8), Content(), 0
    for count, block, tone, _ in parts:
        so_far += count
        length = max(round(cells * so_far / max(topic.total, 1)) - len(bar), bool(count))
        bar += Content.styled(block * length, TONES[tone] or "$text-disabled")
    details = ", ".join(f"{count:,} {name}" for count, _, _, name in parts if count)
    title = hang(inline(topic.topic).stylize("bold"), width)
    return [*title, bar + held, *hang(muted(details), width), Content()]


def _merge(merge: Merge, width: int) -> list[Content]:
    first, sign, second = merge.sides
    lines = hang(inline(first), width, state_glyph(merge.into) if sign == "=" else "  ")
    if second != first:
        lines += hang(inline(second), width, f"{sign} ")
    return [*lines, *hang(muted(merge.reason), width, "  "), Content()]
