"""Keeping one marked block in a file that is somebody else's, such as AGENTS.md."""

import os
import re

from . import paths
from .errors import LearnError, explain
from .files import read_exactly, write_atomic
from .trust.places import is_in_git

BEGIN = "<!-- learn-tui:begin (`learn-tui rules --write` replaces this block) -->"
END = "<!-- learn-tui:end -->"
MARKER_LINES = 2
_FILE_LIMIT = 8 * 2**20
_MARKER = re.compile(r"\ufeff?[ \t]*<!--\s*learn-tui:\s*(begin|end)\b", re.IGNORECASE)


class BlockFilledError(LearnError):
    pass


def write_block(path: str, body: str, *, replace: bool = True) -> bool:
    """Replace the block, or add it at the end. Every other byte stays. False if nothing changed.

    Without `replace`, a block that says something else raises BlockFilledError.
    """
    target = os.path.realpath(path)
    # CLAUDE.md often links to AGENTS.md; a clone's link must not lead out of the project.
    if not paths.is_inside(target, os.path.realpath(os.path.dirname(path) or ".")):
        raise LearnError(f"{path} is a link to {target}; if that is meant, name that file")
    if os.path.islink(path) and is_in_git(target):
        raise LearnError(f"{path} is a link into git's own folder, so it was left as it is")
    try:
        before = read_exactly(target, _FILE_LIMIT) if os.path.exists(target) else ""
        after = _with_block(before, body)
    except (LearnError, UnicodeError) as error:
        raise LearnError(f"{path} was left as it is: {explain(error)}") from None
    if not replace and _body_of(before) not in ("", body):
        raise BlockFilledError(f"{path} was left as it is")
    if after != before:
        write_atomic(target, after, private=False)
    return after != before


def _body_of(text: str) -> str:
    lines = _lines(text)
    found = [number for _, number in _markers(lines)]
    return "".join(lines[found[0] + 1 : found[1]]).strip() if found else ""


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def _with_block(text: str, body: str) -> str:
    first_break = re.search(r"\r\n|\r|\n", text)
    newline = first_break[0] if first_break else "\n"
    block = newline.join([BEGIN, *body.split("\n"), END])
    lines = _lines(text)
    match _markers(lines):
        case []:
            if text.strip("\ufeff"):
                text += "" if text.endswith(("\r", "\n")) else newline
                text += newline if lines[-1].strip() else ""
            return text + block + newline
        case [("begin", first), ("end", last)]:
            bom = "\ufeff" if lines[first].startswith("\ufeff") else ""
            rest_of_line = lines[last].partition("-->")[2] or (newline if lines[last + 1 :] else "")
            return "".join([*lines[:first], bom, block, rest_of_line, *lines[last + 1 :]])
        case found:
            where = ", ".join(f"{kind} on line {number + 1}" for kind, number in found[:6])
            raise LearnError(f"it needs one learn-tui:begin and then one end, but has {where}")


def _markers(lines: list[str]) -> list[tuple[str, int]]:
    """A marker that a closed code fence only quotes does not count."""
    found: list[tuple[str, int]] = []
    fence, before_fence = "", 0
    for number, line in enumerate(lines):
        if marker := _MARKER.match(line):
            found.append((marker[1].lower(), number))
        elif fence and line.strip().startswith(fence) and not line.strip().strip(fence[0]):
            fence, found = "", found[:before_fence]
        elif not fence and (opening := re.match(r" {0,3}(`{3,}|~{3,})[^`]*$", line)):
            fence, before_fence = opening[1], len(found)
    return found
