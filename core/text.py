"""Making other programs' text safe to store and to show."""

import re

_ESCAPE_SEQUENCE = (
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"  # colours, cursor movement
    r"|(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\x9d\n]*(?:\x07|\x1b\\|\x9c)"  # titles, links
    r"|\x1b[ -/]*[0-~]"
)
# Control characters, lone surrogates, and the marks that reorder text on screen.
_UNPRINTABLE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def valid_unicode(text: str) -> str:
    """Bytes that were not UTF-8 arrive as lone surrogates; they become U+FFFD."""
    return text if text.isascii() else re.sub(r"[\ud800-\udfff]", "\ufffd", text)


def unescaped(text: str) -> str:
    """What the escapes in a stored value gave, as text: a pair of surrogates is one character."""
    joined = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return joined.replace("\0", "\ufffd")


def without_escapes(text: str) -> str:
    if "\x1b" in text or "\x9b" in text or "\x9d" in text:
        return re.sub(_ESCAPE_SEQUENCE, "", text)
    return text


def terminal_text(output: str) -> str:
    """What a terminal would be left showing: no colours, and a redrawn line's last state."""
    text = without_escapes(valid_unicode(output.partition("\0")[0]))
    if "\r" in text:
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return text


def printable(text: str) -> str:
    """`text` with nothing left in it that a terminal would obey. For display, never for saving."""
    if text.isprintable():
        return text
    plain = without_escapes(text).replace("\r\n", "\n").expandtabs(4)
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], plain)


def one_line(text: str) -> str:
    """`printable`, with line breaks shown as ⏎."""
    return " ⏎ ".join(filter(None, (line.strip() for line in printable(text).split("\n"))))


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: max(width - 1, 0)].rstrip() + "…"


def head_and_tail(text: str, each: int, gap: str = "\n") -> str:
    """Of a longer text, so many characters from each end: a complaint is seldom in the middle."""
    return text if len(text) <= 2 * each else text[:each] + gap + text[-each:]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def code_span(text: str) -> str:
    """One line of Markdown code, which nothing in `text` can close."""
    line = one_line(text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"
