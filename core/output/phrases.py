"""Searching with a table's many phrases, of which a text can hold only a few. Lean.

Compiling a table takes a hook milliseconds. So a phrase is compiled only once a text holds some
words that it cannot match without.
"""

import re
from collections.abc import Iterator
from functools import cache

_TOKEN = r"([^][\\(){|?*+.^$]+)|\\.|\[\^?\]?(?:\\.|[^]])*\]|\{[\d,]*\}|\(\?(?::|P<\w+>)?|."
Clues = tuple[str, ...]
"""Whatever matches holds one of these."""
_NO_CLUE: Clues = ("",)


def search(pattern: str, text: str) -> re.Match[str] | None:
    """As `re.search` with MULTILINE. The pattern may have no flag, numeric escape or `\\1`."""
    found = (compiled(it).search(text) for it in possible(pattern, text))
    return min(filter(None, found), key=re.Match.start, default=None)


def possible(pattern: str, text: str) -> list[str]:
    """The pattern's alternatives, without those that `text` lacks the words for."""
    return list(dict.fromkeys([phrase for clue, phrase in _by_clue(pattern) if clue in text]))


@cache
def compiled(phrase: str) -> re.Pattern[str]:
    return re.compile(phrase, re.MULTILINE)


@cache
def _by_clue(pattern: str) -> list[tuple[str, str]]:
    found, start = [], 0
    for clues, end in _alternatives(re.finditer(_TOKEN, pattern + ")")):
        found += [(clue, pattern[start:end]) for clue in clues]
        start = end + 1
    return found


def _alternatives(tokens: Iterator[re.Match[str]]) -> Iterator[tuple[Clues, int]]:
    """The rarest clues of each, and where it ends. It reads up to the closing bracket."""
    parts: list[Clues] = [_NO_CLUE]
    for token in tokens:
        text = token[0]
        if token[1]:
            parts.append((text,))
        elif text in ("|", ")"):
            yield max(parts, key=lambda clues: min(map(len, clues))), token.start()
            if text == ")":
                return
            parts = [_NO_CLUE]
        elif text[0] == "(":
            inner = tuple(clue for clues, _ in _alternatives(tokens) for clue in clues)
            parts.append(_NO_CLUE if text == "(?" else inner)  # `(?` only looks around
        elif text[0] in "?*{":  # what it repeats may be absent: a group, or one letter
            is_group = token.string[token.start() - 1] == ")"
            parts[-1] = _NO_CLUE if is_group else (parts[-1][0][:-1],)
        else:
            parts.append(_NO_CLUE)
