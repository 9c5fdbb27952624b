"""Choosing the lines of an output that tell what kind of error it is."""

import re

from .error_text import ANY, ErrorText, unwrap, word_of
from .rule import ErrorLine

_MOST_LINES = 4
_MOST_WORDS = 90
_TROUBLE = re.compile(
    r"\b(?:\w*error|\w*exception|err|fatal|fail\w*|cannot|can't|couldn't|unable|not|no|nothing"
    r"|denied|invalid|unknown|unrecogni[sz]ed|undefined|missing|refus\w+|rejected|illegal"
    r"|unexpected|exists|already|ambiguous|conflict|ignored|omitting|requires?|must|is a|bad)\b"
)
_LABELLED = re.compile(r"(?:^|[\s.])(?:\w*error|\w*exception|fatal)(?:\[\w+\])?:")
_ASIDE = re.compile(
    r"\s*(?:(?:hint|help|note|tip|usage|warn|warning|info|traceback|try|see|use|run|please|to|if"
    r"|for more|did you mean|exit code)\b|\(use |at |file \"|\d* *\||[\^~=]|\[notice)"
)
# Said after any failure, so no sign of which.
_CLOSING_WORDS = re.compile(
    r"exit(?:ed with)? (?:status|code)|log of this run|aborting due|not recoverable|exiting with"
    r"|previous errors?|for more information|\*\*\* \[|compilation terminated|\d+ errors?\b"
)


def telling_lines(error: ErrorText) -> list[int]:
    """Line numbers, the most telling first."""
    lines = error.lowered
    said = [n for n, line in enumerate(lines) if not _ASIDE.match(line)]
    said = [n for n in said if not _CLOSING_WORDS.search(lines[n])]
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


def signature(error: ErrorText, numbers: list[int], variable: set[str]) -> list[ErrorLine]:
    """Those lines without what varies, which includes the words in `variable`."""
    lines: list[ErrorLine] = []
    for number in numbers:
        chunks = error.chunks(number)
        words = [ANY if unwrap(chunk)[1] in variable else word_of(chunk) for chunk in chunks]
        line: ErrorLine = []
        for word in filter(None, words):
            if word != ANY or line[-1:] != [ANY]:
                line.append(word)
        if line not in lines and line != [ANY] and len(line) <= _MOST_WORDS:
            lines.append(line)
        if len(lines) == _MOST_LINES:
            break
    return lines


def signature_of(output: str) -> list[ErrorLine]:
    error = ErrorText(output)
    return signature(error, telling_lines(error), set())


def quoted_values(error: ErrorText, numbers: list[int]) -> list[str]:
    unwrapped = (unwrap(chunk) for number in numbers for chunk in error.chunks(number))
    return [value for opening, value, _ in unwrapped if opening.endswith("'") and value]
