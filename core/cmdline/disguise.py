"""Text that would type more than it shows. Lean."""

import re

from ..text import one_line

# Python calls these printable, but they draw nothing: fillers, joiners and variation selectors.
_BLANK = (
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc"
    "\U0001d159\U000e0100-\U000e01ef]"
)
# More than an indented line or an empty one needs.
_PADDING = r"[ \t]{9,}|\t\s*\t\s*\t|\n\s*\n\s*\n|(?:[ \t]{3,}\S{1,2}(?=\s)){4,}"


def is_disguised(fix: str, typed: str) -> bool:
    """Whether it holds padding or invisible characters, other than those that were `typed`."""
    if any(char not in typed or char < "\xa0" for char in _invisible(fix)):
        return True
    return len(_padding(fix)) > len(_padding(typed))


def revealed(text: str) -> str:
    """One line in which nothing is hidden: padding is counted, invisible characters are spelled."""
    text = text.translate({ord(char): ascii(char)[1:-1] for char in _invisible(text)})
    if _padding(text):
        text = re.sub(r"\s{9,}", lambda found: f" [{len(found[0])} blanks] ", text)
    return one_line(text)


def _invisible(text: str) -> set[str]:
    found = {char for char in set(text) if not char.isprintable()} - {"\n", "\t"}
    return found if text.isascii() else found.union(re.findall(_BLANK, text))


def _padding(text: str) -> str:
    is_plain = "  " not in text and "\t" not in text and "\n" not in text
    return "" if is_plain else "".join(re.findall(_PADDING, text))
