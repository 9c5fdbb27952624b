"""The signs by which a remedy knows its cause, whichever command meets it. Lean.

A sign is a kind, a space and a value: `fixable rustfmt`, `fault network fault`, `name TS2307`,
`task lint`, or `line` and the words of an error's line.
"""

import re

from ...data.remedies import FIXABLE
from ..cmdline.word_forms import mentions
from ..output.error_text import ErrorText
from ..output.faults import fault_in, says

FIXER, FAULT, NAME, TASK, LINE = "fixable", "fault", "name", "task", "line"
REWRITING_HOOK = "the hook"
"""In `FIXABLE`: a commit's hook that has mended the files itself."""


def fixable_by(text: str) -> list[str]:
    """The tools which say in this output that they can mend what they found."""
    text = text.lower()
    return [tool for tool, (phrases, _) in FIXABLE.items() if any(it in text for it in phrases)]


def clue_of(sign: str) -> str:
    """By this the index finds the sign: for most, a word that the output or command must hold."""
    kind, _, value = sign.partition(" ")
    if kind == FIXER:
        return sign
    words = re.findall(r"[^\W_]+", value.lower()) if kind != FAULT else []
    return max(words, key=len, default=kind)


def shows(sign: str, error: ErrorText) -> bool:
    """For every kind but `TASK`, which the output alone does not tell."""
    kind, _, value = sign.partition(" ")
    if kind == FIXER:
        return value in fixable_by(error.text)
    if kind == FAULT:
        lines = {*error.lines[:6], *error.lines[-6:]}
        if says(error.text, "transient"):  # a build goes on for a while after it
            lines.update(line for line in error.lines if says(line, "transient"))
        return any(fault_in(line) == value for line in lines)
    if kind == NAME:
        return mentions(error.text, value)
    return kind == LINE and any(error.alike(value.split()))
