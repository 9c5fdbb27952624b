"""A learning's body: the sections that the product knows, and a person's notes around them."""

import re
from typing import NamedTuple

from ..errors import LearnError

COMMAND = "Command"
CHAIN = "Full Chain"
OUTPUT = "Error Output"
CORRECTION = "Suggested Correction"
ORIGINAL = "Original"
CORRECTED = "Corrected"
CONTEXT = "Context"

LEARNING_SECTIONS = (COMMAND, CHAIN, OUTPUT, CORRECTION)
PREFERENCE_SECTIONS = (ORIGINAL, CORRECTED, CONTEXT)

_HEADING = re.compile(r"^#{2,3}[ \t]+([A-Za-z ]{1,40}):?[ \t]*(?:\n(?:[ \t]*\n)*|\Z)", re.M)
_FENCE_OPENING = re.compile(r"(`{3,})[\w-]*[ \t]*\n")
_FENCE_LINE = re.compile(r"^```.*$", re.M)
_NEXT_IS_HEADING = re.compile(r"\s*\Z|\n\s*\n#{1,3} ")
_CUT_SHORT = "it is cut short: a code block is never closed"


class Body(NamedTuple):
    sections: dict[str, str]
    preamble: str = ""
    notes: str = ""


def read_body(body: str, names: tuple[str, ...], literal: dict[str, str], *, exact: bool) -> Body:
    """`literal` holds sections whose text is known. `exact` says that fences can be trusted."""
    wanted = {name.lower(): name for name in names}
    sections: dict[str, str] = {}
    between: list[str] = []
    done = at = 0
    while wanted and (heading := _HEADING.search(body, at)):
        at = heading.end()
        name = wanted.pop(heading[1].strip().lower(), None)
        if not name:
            continue
        between.append(body[done : heading.start()].strip("\n"))
        if name in literal and body.startswith(f"`{literal[name]}`", at):
            sections[name], done = literal[name], at + len(literal[name]) + 2
        elif fence := _FENCE_OPENING.match(body, at):
            known_next = body.rfind(f"\n## {CORRECTION}\n\n`{literal.get(CORRECTION)}`", at)
            within = body[:known_next] if known_next >= 0 else body
            sections[name], done = _fenced(within, fence, exact or len(fence[1]) > 3)
        elif body.startswith("`", at) and name == OUTPUT and exact:
            raise LearnError(_CUT_SHORT)
        elif body.startswith("`", at) and name != CONTEXT:
            piece = literal.get(COMMAND, "") if name == CHAIN else None
            sections[name], done = _between_backticks(body, at, exact, piece)
        else:
            following = re.compile(r"^#{2,3} ", re.M).search(body, at)
            done = following.start() if following else len(body)
            sections[name] = body[at:done].strip()
        at = done
    preamble, *notes = [*between, body[done:].strip("\n")]
    return Body(sections, preamble, "\n\n".join(filter(str.strip, notes)))


def _fenced(body: str, opening: re.Match[str], exact: bool) -> tuple[str, int]:
    start = opening.end()
    end = body.find("\n```", start - 1) + 1
    if exact and end and body.startswith(opening[1] + "\n", end):  # as nearly always
        return body[start : max(end - 1, start)], end + len(opening[1])
    lines = list(_FENCE_LINE.finditer(body, start))
    closers = [(n, line) for n, line in enumerate(lines) if line[0].rstrip() == opening[1]]
    if not closers:
        raise LearnError(_CUT_SHORT)
    closer = closers[0 if exact else -1][1]
    if not exact:
        # Terraphim fences output with three backticks even when it holds such fences. The true
        # closer has whole pairs before and after it, and a section or nothing next.
        for number, line in closers:
            paired = number % 2 == 0 and (len(lines) - number) % 2 == 1
            if paired and _NEXT_IS_HEADING.match(body, line.end()):
                closer = line
                break
    return body[start : max(closer.start() - 1, start)], closer.end()


def _between_backticks(body: str, at: int, exact: bool, piece: str | None) -> tuple[str, int]:
    """A chain is known to hold `piece`, and so cannot end before that does."""
    endings = [r"`[ \t]*(?=\s*\Z|\n\s*\n#{2,3} )", r"`[ \t]*$"][exact:]
    earliest = at + 1
    if piece is not None:
        endings.insert(0, rf"`(?=\n\n## {OUTPUT}\n)")
        if "\n" in piece and (found := body.find(piece, at)) >= 0:
            earliest = found + len(piece)
    for ending in endings:
        if closing := re.compile(ending, re.M).search(body, earliest):
            return body[at + 1 : closing.start()], closing.end()
    raise LearnError(_CUT_SHORT)


def write_body(body: Body) -> str:
    parts = [f"## {name}\n\n{_as_markdown(name, text)}" for name, text in body.sections.items()]
    return "\n\n".join(filter(None, (body.preamble, *parts, body.notes))) + "\n"


def _as_markdown(name: str, text: str) -> str:
    plain_line = text.isprintable() and "`" not in text and text == text.strip() != ""
    if name == CONTEXT and plain_line and not text.startswith("#"):
        return text
    if name not in (OUTPUT, CONTEXT) and plain_line:
        return f"`{text}`"
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence:`<3}\n{text}\n{fence:`<3}"
