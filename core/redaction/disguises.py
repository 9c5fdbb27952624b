"""Finding secrets in text that spells a command or a URL another way: as a list, or encoded.

Each such stretch is rewritten plainly and searched, and what is found is traced back. Lean.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from .secret_names import Span

Finder = Callable[[str], Iterable[Span]]
_Piece = tuple[str, int, int]
"""One character of the plain form, and the span that it stands for."""

_ITEM = r"""\\"[^"\\\n]{0,500}+\\"|"(?:[^"\\\n]|\\.){0,500}+"|'(?:[^'\\\n]|\\.){0,500}+'"""
# Node and Kubernetes print the program apart from its arguments.
_ARGUMENTS = r"""["']?\w{0,9}[aA]rgs["']?: ?\[\s{0,40}+"""
_BETWEEN = rf"(?:,\s{{0,40}}+(?:{_ARGUMENTS}|b)?| )"
# Each row is (what the text must hold, a list of arguments, one argument in it as a group).
_LISTS = (
    ("'\"", rf"(?:{_ITEM})(?:{_BETWEEN}(?:{_ITEM}))++", rf"(?:{_ARGUMENTS})?({_ITEM})"),
    ("[", r"""(?<=\[)[^\s,'"\[\]]{1,500}+(?:, [^\s,'"\[\]]{1,500}+)++(?=\])""", r"([^\s,]+)"),
    ("\n", r"(?m)(?:^[ \t]{0,40}+- .++\n?){2,}+", r"- (\S.*)"),
)
_ENTITIES = {"&quot;": '"', "&#34;": '"', "&#39;": "'", "&#x27;": "'", "&amp;": "&"}
_CODES = (
    r"%(?:25){0,2}([2-7][0-9A-Fa-f])|\\{1,4}(?:u00|x)([2-7][0-9A-Fa-f])|\\{1,4}(/)|\\{2,7}(\")"
    rf"|{'|'.join(_ENTITIES)}"
)
_SIGNS_OF_CODES = ("%", "\\u00", "\\x", "\\/", '\\\\"', "&quot;", "&#", "&amp;")


def in_lists(text: str, find: Finder) -> Iterator[Span]:
    """`find` is given each printed list of arguments as a command line."""
    for signs, whole, item in _LISTS:
        for found in re.finditer(whole, text) if any(sign in text for sign in signs) else ():
            items = re.compile(item).finditer(text, *found.span())
            yield from _traced([piece for it in items for piece in _word(it)], find)


def _word(item: re.Match[str]) -> Iterator[_Piece]:
    written, (start, end) = item[1], item.span(1)
    quotes = 2 if written.startswith('\\"') else written[0] in "'\"" and written[-1] == written[0]
    for at in range(start + quotes, end - quotes):
        char = item.string[at]
        yield "_" if char in " \t;|&'\"\\)}" else char, at, at + 1
    yield " ", end, end


def in_encodings(text: str, find: Finder) -> Iterator[Span]:
    """`find` is given the text with its percent signs, escapes and entities decoded."""
    may_hold_one = "%" in text or "\\" in text or "&" in text
    if not (may_hold_one and any(sign in text for sign in _SIGNS_OF_CODES)):
        return
    from bisect import bisect_left

    plain: list[str] = []
    # For each code, its place in the plain text and how much longer the real text is after it.
    places, shifts, done = [], [0], 0
    for code in re.finditer(_CODES, text):
        number = code[1] or code[2]
        char = chr(int(number, 16)) if number else code[3] or code[4] or _ENTITIES[code[0]]
        plain += (text[done : code.start()], char)
        places.append(code.start() - shifts[-1])
        shifts.append(shifts[-1] + len(code[0]) - 1)
        done = code.end()
    for start, end in find("".join(plain) + text[done:]) if places else ():
        yield start + shifts[bisect_left(places, start)], end + shifts[bisect_left(places, end)]


def _traced(pieces: list[_Piece], find: Finder) -> Iterator[Span]:
    for start, end in find("".join(char for char, _, _ in pieces).rstrip()):
        if start < end:
            yield pieces[start][1], pieces[end - 1][2]
