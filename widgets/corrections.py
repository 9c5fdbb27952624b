"""How a correction looks: its badge, and its changed words."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from textual.content import Content

from ..core.cmdline.destructive import is_destructive
from ..core.learnings.learning import AUTO_SUGGESTED, IMPORTED, LEARNED, USER_CORRECTED
from ..core.redaction.redact import REDACTED
from ..core.text import printable

_BADGE_STYLES = {
    AUTO_SUGGESTED: "$text-warning",
    USER_CORRECTED: "$text-primary",
    LEARNED: "$text-success",
    IMPORTED: "$text-secondary",
}
CHANGED = "bold $text-success"
# Comparing is quadratic, and nobody reads the differences of a longer text.
_MOST_WORDS_COMPARED = 300


def badge(correction_type: str, text: str = "") -> Content:
    return Content.styled(text or correction_type, _BADGE_STYLES.get(correction_type, ""))


needs_warning = lru_cache(512)(is_destructive)
"""Cached, since a list asks each time that it draws a row."""


def cure_words(cured_by: str) -> str:
    """What a learning's `cured_by` says, or "" if it names nothing that could be done again."""
    if not cured_by:
        return ""
    from ..core.rules import remedy  # The first paint seldom needs the rule engine.

    kind, text = remedy.cure_in(cured_by)
    wordings = {
        remedy.STEP: f"passed after {text}",
        remedy.STEP_AND_EDITS: f"passed after edits and {text}",
        remedy.SWAP: f"passed with {text}",
        remedy.RETRY: "passed on a plain retry",
    }
    return wordings.get(kind, "")


def with_redactions_marked(text: str, style: str = "") -> Content:
    content = Content.styled(printable(text), style)
    return content.highlight_regex(re.escape(REDACTED), style="$text-warning")


def with_changes_marked(command: str, correction: str) -> Content:
    """`correction`, with the words that `command` lacks standing out."""
    content = with_redactions_marked(correction)
    words = list(re.finditer(r"\S+", content.plain))
    before = printable(command).split()
    if max(len(words), len(before)) > _MOST_WORDS_COMPARED:
        return content
    matcher = SequenceMatcher(None, before, [word[0] for word in words], autojunk=False)
    for change, _, _, first, last in matcher.get_opcodes():
        if change != "equal" and last > first:
            content = content.stylize(CHANGED, words[first].start(), words[last - 1].end())
    return content
