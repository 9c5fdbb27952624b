"""Reading a failure's output the way rules see it: lines of words, some of which vary."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from typing import TypedDict

from ..cmdline.programs import with_role
from ..text import terminal_text

ANY = "*"
BREAK = "\n"
QUOTES = "'\"`‘’“”"
PUNCTUATION = QUOTES + ".,:;!?()[]{}<>"
# Errors stand at the start or the end of an output; reading the rest would only cost time.
_EDGE_LINES = 100
_LINE_LENGTH = 400
_CHUNK = r"""(?:(?<!\w)['"`‘“][^'"`’”]*['"`’”]|\S)+"""
_LINE_NUMBER = r"(?:^|:) ?(?:\w{1,6} )?\d+(?: 行)?:"
_WORDS_FOR_SUBSTITUTION = 5
_MOST_NAMES = 8
_INABILITY = ("cannot", "can't")
_FULL_WIDTH = dict(zip(map(ord, "：。，、；！？）"), (f"{it} " for it in ":.,,;!?)"), strict=True))
_FULL_WIDTH |= {ord("（"): " (", 0xA0: " ", 0x202F: " "}
_OTHER_QUOTES = r"« ?([^«»]*?) ?»|»([^«»]*)«|„([^“”]*)[“”]|「([^」]*)」"
_SINGULAR = {"have": "has", "are": "is", "were": "was", "do": "does", "these": "this"}


ErrorLine = list[str]
"""The words of a line of error text, with `ANY` where it varies."""


class Context(TypedDict):
    """Where a value stands in error text."""

    left: ErrorLine
    opening: str
    closing: str
    right: ErrorLine


class ErrorText:
    def __init__(self, output: str, typed: Collection[str] = ()) -> None:
        """`typed` holds the words of the command, which the output may repeat."""
        self._spaced = sorted({word for word in typed if " " in word.strip()})[:_MOST_NAMES]
        self.typed = {word.lower() for word in typed}
        lines = [line for line in terminal_text(output).split("\n") if line.strip()]
        if len(lines) > 2 * _EDGE_LINES:
            lines = lines[:_EDGE_LINES] + lines[-_EDGE_LINES:]
        lines = [_as_english_is_set(line[:_LINE_LENGTH], typed) for line in lines]
        self.lines = [_as_any_shell(line.rstrip()) for line in lines]
        self.text = "\n".join(self.lines)
        self._chunks: dict[int, list[str]] = {}

    @cached_property
    def lowered(self) -> list[str]:
        return [line.lower() for line in self.lines]

    def chunks(self, number: int) -> list[str]:
        """A line split at its spaces, but not inside quotes or a name that the command gave."""
        if number not in self._chunks:
            line = self.lines[number]
            for name in self._spaced:
                line = line.replace(name, name.replace(" ", "\0"))
            quoted = any(quote in line for quote in QUOTES)
            chunks = re.findall(_CHUNK, line) if quoted else line.split()
            self._chunks[number] = [chunk.replace("\0", " ") for chunk in chunks]
        return self._chunks[number]

    def alike(self, wanted: ErrorLine) -> Iterator[str]:
        """The lines of that kind."""
        fixed = [word.rstrip("s") for word in wanted if word != ANY]
        length = sum(len(word) // 2 if is_unspaced(word) else 1 for word in fixed)
        spare = int(length >= _WORDS_FOR_SUBSTITUTION and len(fixed) > 1)
        for number, line in enumerate(self.lowered):
            if sum(word not in line for word in fixed) <= spare:
                words = [word for chunk in self.chunks(number) if (word := word_of(chunk))]
                if _fits(wanted, words, self.typed, spare):
                    yield self.lines[number]

    def value(self, context: Context) -> str:
        """The first value that stands in `context`, unless it is one of several choices."""
        opening, closing = context["opening"], context["closing"]
        clues = [word for word in context["left"] + context["right"] if word not in (ANY, BREAK)]
        for number in range(len(self.lines)):
            nearby = " ".join(self.lowered[max(number - 2, 0) : number + 1])
            if not all(clue in nearby for clue in clues):
                continue
            for at, chunk in enumerate(self.chunks(number)):
                start, value, end = unwrap(chunk)
                if (
                    value
                    and (start, end) == (opening, closing)
                    and _agree(context["left"], self.left_of(number, at))
                    and _agree(context["right"], self.right_of(number, at))
                ):
                    return "" if self.is_choice(number, at) else value
        return ""

    def left_of(self, number: int, at: int) -> list[str]:
        """The four words before a chunk, nearest first, going on into the line above."""
        words = [word_of(chunk) or ANY for chunk in self.chunks(number)[max(at - 4, 0) : at]][::-1]
        if len(words) < 4:
            words.append(BREAK)
        if not at and number:
            words += [word_of(chunk) or ANY for chunk in self.chunks(number - 1)[:-4:-1]]
        return words

    def right_of(self, number: int, at: int) -> list[str]:
        return [word_of(chunk) or ANY for chunk in self.chunks(number)[at + 1 : at + 3]]

    def is_choice(self, number: int, at: int) -> bool:
        chunks = self.chunks(number)
        if len(chunks) == 1:
            others = (n for n in (number - 1, number + 1) if 0 <= n < len(self.lines))
            return any(self.lines[n][0].isspace() and len(self.chunks(n)) == 1 for n in others)
        listed = [chunk.endswith(",") for chunk in chunks[max(at - 1, 0) :]]
        return len(listed) > 1 and all(listed[1:-1]) and listed[-2]


@lru_cache(4096)  # errors repeat their words, and each rule reads them anew
def word_of(chunk: str) -> str:
    """A chunk's word in lower case; `ANY` for a name, path or number; empty for punctuation."""
    word = chunk.strip(PUNCTUATION)
    if word == "REDACTED":
        return ANY
    if word != chunk and chunk.lstrip("([<")[:1] in QUOTES and chunk.strip("([<"):
        return ANY
    if word.replace("-", "").replace("'", "").replace("(", "").isalpha():
        return word.lower()
    name = word.rpartition(".")[2]
    if name.isalpha() and name.endswith(("Error", "Exception")):
        return name.lower()
    code = word.rpartition("[")[2]
    if code[:1].isalpha() and code.isupper() and code.replace("_", "").isalnum():
        return code.lower()
    return ANY if any(map(str.isalnum, word)) else ""


@lru_cache(4096)
def unwrap(chunk: str) -> tuple[str, str, str]:
    """A chunk's opening punctuation, its value and its closing. All quotes read as `'`."""
    inner = chunk.lstrip("([")
    opening = chunk[: len(chunk) - len(inner)]
    value = inner.rstrip(".,:;!?)]")
    for pair in ("()", "[]", "()"):
        # The bracket that ends `fix/(cart)` is part of the name.
        if value.count(pair[0]) > value.count(pair[1]) and inner[len(value) :][:1] == pair[1]:
            value += pair[1]
    if len(value) > 1 and value[0] in QUOTES and value[-1] in QUOTES:
        return opening + "'", value[1:-1], "'"
    return opening, value, inner[len(value) :].rstrip(".")


def _agree(wanted: ErrorLine, words: list[str]) -> bool:
    pairs = zip(wanted, words, strict=False)
    return len(words) >= len(wanted) and all(a == b or (a == ANY and b != BREAK) for a, b in pairs)


def _fits(wanted: ErrorLine, words: list[str], typed: set[str], spare: int) -> bool:
    """Whether `words` read as `wanted`, with at most `spare` of its words replaced."""

    def varies(at: int) -> bool:
        return at < len(words) and (words[at] == ANY or words[at] in typed)

    def past_variables(states: set[tuple[int, int]]) -> set[tuple[int, int]]:
        for at, left in list(states):
            while varies(at) and (at + 1, left) not in states:
                at += 1
                states.add((at, left))
        return states

    states = past_variables({(0, spare)})
    for previous, word in zip(["", *wanted], wanted, strict=False):
        # What could not be done, an option, and the name of an exception are never incidental.
        telling = previous in (*_INABILITY, "not") or word.endswith(("error", "exception"))
        telling = telling or word.startswith("-") or is_unspaced(word)
        moved = set(states) if word == ANY else set()
        for at, left in states:
            if at < len(words) and words[at] in _INABILITY and word != words[at]:
                continue
            if at < len(words) and (word == ANY or _singular(word) == _singular(words[at])):
                moved.add((at + 1, left))
            elif at < len(words) and left and not telling:
                moved.add((at + 1, left - 1))
        states = past_variables(moved)
    rest = (words[at:] for at, _ in states)
    return any(len(tail) <= 1 or tail[:3] == ["did", "you", "mean"] for tail in rest)


def _singular(word: str) -> str:
    return _SINGULAR.get(word, word).removesuffix("s")


def is_unspaced(word: str) -> bool:
    """Whether it starts in Chinese, Japanese or Korean, where one run of letters is a phrase."""
    return "\u3040" <= word[:1] <= "\u9fff" or "\uac00" <= word[:1] <= "\ud7a3"


def _as_english_is_set(line: str, typed: Collection[str]) -> str:
    """A translated line with plain quotes and punctuation, and with spaces around its names."""
    if line.isascii():
        return line
    line = re.sub(_OTHER_QUOTES, lambda found: f"'{found[found.lastindex or 0]}'", line)
    if not any(map(is_unspaced, line)):
        return line.translate(_FULL_WIDTH).replace(" : ", ": ")
    own = sorted((word for word in typed if not word.isascii()), key=len, reverse=True)
    names = [*map(re.escape, own[:_MOST_NAMES]), r"""['"`‘“][^'"`’”]*['"`’”]"""]
    pieces = re.split(f"({'|'.join(names)})", line)
    text = ""
    for at, piece in enumerate(pieces):
        # Inside a name, as in `'报告：1.txt'`, nothing changes.
        for part in [piece] if at % 2 else piece.translate(_FULL_WIDTH):
            ends = (text[-1:], part[0])
            touch = all(end.isalnum() or end in QUOTES for end in ends) and text
            text += f" {part}" if touch and is_unspaced(ends[0]) != is_unspaced(ends[1]) else part
    return re.sub(r"(?<=\S)  +", " ", text)


def _as_any_shell(line: str) -> str:
    """Shells word their own errors differently; this gives each as `sh: NAME: what is wrong`."""
    speaker, colon, message = line.partition(":")
    shell = speaker.rpartition("/")[2].lstrip("-")
    if not colon or shell not in with_role("shell"):
        return line
    parts = [part.strip() for part in re.sub(_LINE_NUMBER, ":", message).split(": ")]
    parts = [part for part in parts if part]
    if shell in with_role("fault-first") and len(parts) > 1:
        parts[-2:] = parts[-1], parts[-2]
    if parts and parts[-1].lower() in ("not found", "unknown command"):
        parts[-1] = "command not found"
    return ": ".join(["sh", *parts])
