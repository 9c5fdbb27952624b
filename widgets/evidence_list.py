"""The events behind a node's state, newest first."""

from typing import NamedTuple

from textual.content import Content

from ..core.clock import ago
from ..core.knowledge.schema import Event
from ..core.knowledge.wording import event_badge, evidence_lines
from .card_list import CardList, hang
from .node_text import glyph, inline, muted, word


class Sighting(NamedTuple):
    event: Event
    topic: str
    """Of the session that it happened in."""


class EvidenceList(CardList[Sighting]):
    def draw(self, item: Sighting, width: int) -> list[Content]:
        mark = event_badge(item.event)
        where = muted(" · ".join(filter(None, (ago(item.event.timestamp / 1000), item.topic))))
        head = Content.assemble(glyph(mark), word(mark), "  ", where).truncate(width, ellipsis=True)
        details = (hang(inline(line), width, "  ") for line in evidence_lines(item.event))
        return [head, *(line for lines in details for line in lines)]
