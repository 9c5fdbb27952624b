"""Choosing the lines of an output that tell what kind of error it is."""

import re
from itertools import groupby

from .error_text import ANY, PUNCTUATION, ErrorLine, ErrorText, unwrap, word_of

_MOST_LINES = 4
_MOST_WORDS = 90
_TROUBLE = re.compile(
    r"\b(?:\w*error|\w*exception|err|fatal|fail\w*|cannot|can't|couldn't|unable|not|no|nothing"
    r"|denied|invalid|unknown|unrecogni[sz]ed|undefined|missing|refus\w+|rejected|illegal"
    r"|unexpected|exists|already|ambiguous|conflict|ignored|omitting|requires?|must|is a|bad)\b"
)
_LABELLED = re.compile(r"(?:^|[\s.])(?:\w*error|\w*exception|fatal)(?:\[\w+\])?:")
_TAG = re.compile(r"\w+ err(?:or|!)|\[error\]")
_ASIDE = re.compile(
    r"\s*(?:(?:hint|help|note|tip|usage|warn|warning|info|traceback|try|see|use|run|please|to|if"
    r"|for more|did you mean|exit code)(?![\w-]|[./]\w)"
    r"|\(use |at |file \"|\d* *\||[\^~=]|\[notice)"
)
# Said after any failure, so no sign of which.
_CLOSING_WORDS = re.compile(
    r"exit(?:ed with)? (?:status|code)|log of this run|aborting due|not recoverable|exiting with"
    r"|previous errors?|for more information|\*\*\* \[|compilation terminated"
    r"|^fail(?:ed)?(?:\t|\W*$)|\d+ errors?\b"
)


def telling_lines(error: ErrorText) -> list[int]:
    """Line numbers, the most telling first."""
    lines = _without_tag(error.lowered)
    said = [n for n, line in enumerate(lines) if line and not _ASIDE.match(line)]
    said = [n for n in said if not _CLOSING_WORDS.search(lines[n]) and ": warning:" not in lines[n]]
    said = [n for n in said if any(word.strip(PUNCTUATION).isalpha() for word in lines[n].split())]
    troubled = [n for n in said if _TROUBLE.search(lines[n])]
    # An indented line is source code or a list, unless nothing else reports trouble.
    margin = [n for n in troubled if not lines[n].startswith(("  ", "\t"))]
    chosen = margin or troubled or said[:1] or list(range(len(lines)))[:1]
    labelled = [n for n in chosen if _LABELLED.search(lines[n])]
    if labelled and any(line.startswith("traceback") for line in lines):
        return labelled[-1:]
    chosen.sort(key=lambda n: n not in labelled)
    if chosen and lines[chosen[0]].endswith("error:") and chosen[0] + 1 < len(lines):
        chosen.insert(0, chosen[0] + 1)
    return [n for n in chosen[:40] if any(word_of(c).strip(ANY) for c in error.chunks(n))]


def _without_tag(lines: list[str]) -> list[str]:
    """Where many lines start alike, as with `npm error`, the tag says nothing about any one."""
    tags = [found[0] if (found := _TAG.match(line)) else "" for line in lines]
    tag = max(set(tags) - {""}, key=tags.count, default="")
    if not tag or tags.count(tag) < 3:
        return lines
    return [line.removeprefix(tag).removeprefix(" ") for line in lines]


def gist(error: ErrorText, telling: list[int]) -> list[str]:
    """The words of the explanation around the telling lines, where there is one."""
    words = {
        word
        for number, line in enumerate(error.lowered[:30])
        if number not in telling[:_MOST_LINES]
        for word in line.split()
        if len(word) > 3 and word.isalpha()
    }
    return sorted(words)[:40] if len(words) >= 10 else []


def first_of_each_kind(error: ErrorText, numbers: list[int]) -> list[str]:
    """Those lines, without the ones that only say the same of another name."""
    kinds = (signature(error, [number], set()) for number in numbers[:_MOST_LINES])
    found = (next(error.alike(line), "") for kind in kinds for line in kind)
    return list(dict.fromkeys(filter(None, found)))


def signature(error: ErrorText, numbers: list[int], variable: set[str]) -> list[ErrorLine]:
    """Those lines without what varies, which includes the words in `variable`."""
    lines: list[ErrorLine] = []
    for number in numbers:
        chunks = error.chunks(number)
        words = [ANY if unwrap(chunk)[1] in variable else word_of(chunk) for chunk in chunks]
        for at, chunk in enumerate(chunks[1:-1], 1):
            if chunk in ("->", "=>"):
                words[at - 1] = words[at + 1] = ANY
        line: ErrorLine = []
        for word in filter(None, words):
            if word != ANY or line[-1:] != [ANY]:
                line.append(word)
        if line not in lines and line != [ANY] and len(line) <= _MOST_WORDS:
            lines.append(line)
        if len(lines) == _MOST_LINES:
            break
    return lines


def wording(error: ErrorText, numbers: list[int], variable: set[str]) -> str:
    """The main line as a person would quote it, with … for what varies."""
    chunks = error.chunks(numbers[0]) if numbers else []
    shown = ("…" if unwrap(c)[1] in variable or word_of(c) == ANY else c for c in chunks)
    return " ".join(word for word, _ in groupby(shown)).removeprefix("sh: ")[:160]


def signature_of(output: str) -> list[ErrorLine]:
    error = ErrorText(output)
    return signature(error, telling_lines(error), set())


def quoted_values(error: ErrorText, numbers: list[int]) -> list[str]:
    unwrapped = (unwrap(chunk) for number in numbers for chunk in error.chunks(number))
    return [value for opening, value, _ in unwrapped if opening.endswith("'") and value]
