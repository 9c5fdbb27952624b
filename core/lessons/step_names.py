"""The steps of a plan that a teacher's message names in bold or as a heading."""

import re
from collections.abc import Iterator

from ..knowledge.schema import statement_key

_EMPHASIS = re.compile(r"\*\*([^\n]{1,2000}?)\*\*([:.]?)|^#{1,6} +([^\n]+)", re.MULTILINE)
# `R1:`, `Node R1 —`, `Step 4 (R1):`, `[R1]`, `R1 ·`, or `R1` alone.
_LABEL = re.compile(
    r"\W{0,4}(?:(?i:step|node) (?:\d+ (?=[(\[]))?)?[(\[]?(\w+)(?:[)\]]?(?:[:.]| [—–·|-])|[)\]]|$)"
    r"(?: +|$)"
)
_LINE_OPENING = re.compile(r"\W*(?:(?i:step |node )?\d+\W+)?")


def named_steps(text: str, steps: dict[str, str]) -> Iterator[tuple[str, bool]]:
    """Each statement of `steps` that is named, and whether it opens its line.

    A new step opens its line, as in `**R1: …**`; earlier ones are cited within a sentence.
    """
    by_key = {statement_key(statement): statement for statement in steps.values()}
    for match in _EMPHASIS.finditer(text):
        title = (match[1] or match[3]).replace("**", "").strip("* ")
        label = _LABEL.match(title)
        claim = title[label.end() :] if label else title
        step = by_key.get(statement_key(title)) or by_key.get(statement_key(claim))
        # A bold word with no mark after it, as in `**A** packet`, is only stressed.
        if not step and label and (label[1] != title or match[2] or not title.isalpha()):
            step = steps.get(label[1])
        if step:
            before = text[max(match.start() - 40, 0) : match.start()].rpartition("\n")[2]
            yield step, bool(_LINE_OPENING.fullmatch(before))
