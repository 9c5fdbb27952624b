"""A command line in syntax colours."""

import re
from collections.abc import Iterator
from functools import lru_cache

from textual.content import Content

from ..core.cmdline.parse import split_commands
from ..core.text import one_line, shorten
from .corrections import CHANGED, with_changes_marked, with_redactions_marked

PROGRAM, OPTION, QUOTED, PUNCTUATION = (
    "$text-primary",
    "$text-secondary",
    "$text-accent",
    "$text-muted",
)
_MOST_COLOURED = 4000
# In a rule, `<folder of file>` stands for what varies. It must not read as two redirections.
_PLACEHOLDER = re.compile(r"<\w(?:[^<>\n]{0,40}[^\s<>])?>")


def coloured(command: str, style: str = "") -> Content:
    return _with_syntax(with_redactions_marked(command, style))


def coloured_fix(command: str, fix: str) -> Content:
    """`fix`, in which the words that `command` lacks stand out from the colours."""
    return _with_syntax(with_changes_marked(command, fix))


@lru_cache(512)
def command_row(command: str, width: int) -> Content:
    return coloured(as_row(command, width))


@lru_cache(512)
def fix_row(command: str, fix: str, width: int) -> Content:
    """Where the change would lie past the edge, the start that they share gives way."""
    content = coloured_fix(as_row(command, 500), as_row(fix, 500))
    changes = [span.start for span in content.spans if span.style == CHANGED]
    if content.cell_length > width and changes and changes[0] > width // 2:
        start = min(changes[0] - width // 4, len(content) - width + 1)
        return Content.styled("…", PUNCTUATION) + content[max(start, 0) :]
    return content


def as_row(text: str, width: int) -> str:
    return shorten(one_line(text[: 4 * width]), width + 1)


def _with_syntax(content: Content) -> Content:
    """The colours go beneath what is marked already."""
    plain = Content(content.plain)
    for start, end, style in _syntax(content.plain[:_MOST_COLOURED]):
        plain = plain.stylize(style, start, end)
    return plain.add_spans(content.spans)


def _syntax(text: str) -> Iterator[tuple[int, int, str]]:
    line = _PLACEHOLDER.sub(lambda found: "_" * len(found[0]), text).replace("⏎", "\n")
    at = 0
    for command in split_commands(line):
        yield at, command.start, PUNCTUATION
        at = command.end
        yield from ((it.start, it.end, PUNCTUATION) for it in command.redirections)
        for word in command.prefix + command.words:
            if [word] == command.words[:1] or (word in command.prefix and word.raw.isalpha()):
                yield word.start, word.end, PROGRAM
            elif word.raw.startswith("-"):
                yield word.start, word.start + len(word.raw.partition("=")[0]), OPTION
            elif word.raw.startswith(("'", '"', "$")):
                yield word.start, word.end, QUOTED
    yield at, len(line), PUNCTUATION
    yield from ((*found.span(), "italic") for found in _PLACEHOLDER.finditer(text))
