"""Dashes, quotes and spaces that a web page or a word processor has prettified. Lean."""

import re
from collections.abc import Iterator

from .choices import known_options
from .suspect import Respelling, Suspect

_OPTION = r"([\u2010-\u2014\u2212][-\u2010-\u2014\u2212]?)([A-Za-z][\w-]*)"
_PLAIN = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")
_QUOTED = "\u201c[^\u201c\u201d$`\\\\]*\u201d|\u2018[^\u2018\u2019]*\u2019|\u00a0"


def plain_marks(suspect: Suspect) -> Iterator[Respelling]:
    command = suspect.command
    text = suspect.failure.line[command.start : command.end]
    if text.isascii() or re.search("['\"]", text):
        return
    for word in command.words[1:]:
        if (found := re.match(_OPTION, word.raw)) and not suspect.here.exists(word.value):
            dashes = _dashes(suspect, *found.groups())
            why = f"{word.value} starts with a typographic dash"
            yield Respelling(word.start, word.start + found.end(1), dashes, why)
    # Curly quotes pass for letters, so they matter only where the error names a word with one.
    marked = [word.value for word in command.words if word.value != word.value.translate(_PLAIN)]
    if not suspect.is_blind and any(map(suspect.blames, marked)):
        for found in re.finditer(_QUOTED, text):
            start, end = (command.start + at for at in found.span())
            why = "it holds typographic quotes or spaces"
            yield Respelling(start, end, found[0].translate(_PLAIN), why)


def _dashes(suspect: Suspect, typed: str, name: str) -> str:
    """One long dash may have been made from one hyphen or from two."""
    if len(typed) == 1 and f"-{name}" in known_options(suspect):
        return "-"
    is_word = len(name) > 3 and re.search("[aeiou]", name[1:])
    return "--" if len(typed) == 2 or is_word or (typed == "\u2014" and name[1:]) else "-"
