"""The events behind a node's state, newest first."""

from typing import NamedTuple

from textual.content import Content

from ..core.clock import ago
from ..core.knowledge.schema import Event
from ..core.knowledge.wording import event_badge, evidence_lines
from .card_list import CardList
from .lessons.lesson_reader import prose_lines
from .node_text import glyph, muted, word


class Sighting(NamedTuple):
    event: Event
    topic: str
    """Of the session that it happened in."""


class EvidenceList(CardList[Sighting]):
    def draw(self, item: Sighting, width: int) -> list[Content]:
        mark = event_badge(item.event)
        where = muted(" · ".join(filter(None, (ago(item.event.timestamp / 1000), item.topic))))
        head = Content.assemble(glyph(mark), word(mark), "  ", where).truncate(width, ellipsis=True)
        details = (prose_lines(part, width - 2) for part in evidence_lines(item.event))
        return [head, *(Content("  ") + line for lines in details for line in lines)]
