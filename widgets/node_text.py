"""Nodes, badges and a lesson's prose as styled text. Nothing here is read as markup."""

import re

from textual.content import Content

from ..core.knowledge.graph import Concept
from ..core.knowledge.wording import Badge, badge
from ..core.text import one_line

TONES = {"good": "$text-success", "warn": "$text-warning", "bad": "$text-error", "plain": ""}
CODE = "$text-primary"
_INLINE = re.compile(
    r"(`+)([^`].{0,500}?)\1"
    r"|(?<![\w/*])\*\*([^\s/*].{0,1000}?)\*\*(?![\w/])"
    r"|(?<![\w/*.])\*([^\W\d][^*]{0,200}?\w)\*(?![\w/*])"
)


def muted(text: str) -> Content:
    return Content.styled(one_line(text), "$text-muted")


def inline(text: str) -> Content:
    """One line of Markdown: its code, bold and italics. All else stays as it was written."""
    line = one_line(text)
    parts: list[Content | str] = []
    done = 0
    for found in _INLINE.finditer(line):
        _, code, bold, italic = found.groups()
        emphasis = inline(bold or italic or "").stylize("bold" if bold else "italic")
        parts += (line[done : found.start()], Content.styled(code, CODE) if code else emphasis)
        done = found.end()
    return Content.assemble(*parts, line[done:])


def glyph(mark: Badge) -> Content:
    return Content.styled(f"{mark.glyph} ", TONES[mark.tone] or "$text-muted")


def word(mark: Badge) -> Content:
    return Content.styled(mark.word, TONES[mark.tone] or "$text-muted")


def state_glyph(concept: Concept) -> Content:
    return glyph(badge(concept))
