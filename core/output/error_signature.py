"""Choosing the lines of an output that tell what kind of error it is."""

import re
from itertools import groupby

from ...data.translations import ASIDES, ERROR_LABELS, NAMED_THINGS
from .error_text import ANY, PUNCTUATION, ErrorLine, ErrorText, unwrap, word_of
from .faults import says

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
_KEY_WORDS = 8
# After these an error often gives a bare name, unless one of the linking words follows.
_NAMED_THINGS = {"branch", "remote", "task", "target", "container", "package", "user", "database"}
LINKS = {"is", "has", "was", "does", "not", "of", "to", "in", "and", "name", "already", "found"}


def telling_lines(error: ErrorText) -> list[int]:
    """Line numbers, the most telling first."""
    lines = _without_tag(error.lowered)
    chosen = _reporting_trouble(lines)
    labelled = [n for n in chosen if _LABELLED.search(lines[n]) or _has_label(lines[n])]
    if labelled and any(line.startswith("traceback") for line in lines):
        return labelled[-1:]
    chosen.sort(key=lambda n: n not in labelled)
    if chosen and lines[chosen[0]].endswith("error:") and chosen[0] + 1 < len(lines):
        chosen.insert(0, chosen[0] + 1)
    return [n for n in chosen[:40] if _has_fixed_word(error, n)]


def _reporting_trouble(lines: list[str]) -> list[int]:
    """Failing any such line, the first that says something, or else the first of all."""
    said = [n for n, line in enumerate(lines) if _says_something(line)]
    troubled = [n for n in said if _TROUBLE.search(lines[n]) or _has_label(lines[n])]
    # An indented line is source code or a list, unless nothing else reports trouble.
    margin = [n for n in troubled if not lines[n].startswith(("  ", "\t"))]
    return margin or troubled or said[:1] or list(range(len(lines)))[:1]


def _has_label(line: str) -> bool:
    return line.partition(":")[0] in ERROR_LABELS


def _says_something(line: str) -> bool:
    """False for advice, a warning, what is said after any failure, and a line without words."""
    if _ASIDE.match(line) or ": warning:" in line or says(line, "closing"):
        return False
    if line.partition(":")[0] in ASIDES:
        return False
    return any(word.strip(PUNCTUATION).isalpha() for word in line.split())


def _has_fixed_word(error: ErrorText, number: int) -> bool:
    return any(word_of(chunk).strip(ANY) for chunk in error.chunks(number))


def _masked(chunk: str, variable: set[str]) -> str:
    """A chunk's word, or `ANY` where it varies from run to run."""
    return ANY if unwrap(chunk)[1] in variable else word_of(chunk)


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
        words = [_masked(chunk, variable) for chunk in chunks]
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
    shown = ("…" if _masked(c, variable) == ANY else c for c in chunks)
    return " ".join(word for word, _ in groupby(shown)).removeprefix("sh: ")[:160]


def summary(line: str, variable: set[str]) -> tuple[str, str]:
    """One line's signature as a short key for grouping, and the same for reading."""
    error = ErrorText(line)
    key: list[str] = []
    shown: list[str] = []
    for chunk in error.chunks(0) if error.lines else ():
        word = _masked(chunk, variable)
        if re.fullmatch(r"[45]\d\d", chunk.strip(PUNCTUATION)) and "line" not in key[-1:]:
            word = chunk.strip(PUNCTUATION)  # an HTTP status
        elif shown and shown[-1].lower() in _NAMED_THINGS:
            word = word if word in LINKS else ANY
        elif shown and shown[-1].lower().endswith(NAMED_THINGS) and chunk.isascii():
            word = ANY
        if word != ANY:
            shown.append(chunk)
            key += [word] if word else []
        elif shown[-1:] != ["…"]:
            shown.append("…")
    return " ".join(key[:_KEY_WORDS]), " ".join(shown).rstrip(" .:")


def signature_of(output: str) -> list[ErrorLine]:
    error = ErrorText(output)
    return signature(error, telling_lines(error), set())


def quoted_values(error: ErrorText, numbers: list[int]) -> list[str]:
    unwrapped = (unwrap(chunk) for number in numbers for chunk in error.chunks(number))
    return [value for opening, value, _ in unwrapped if opening.endswith("'") and value]
