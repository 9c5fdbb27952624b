"""Splitting a command line into its simple commands and their words, with their positions.

Any text is accepted, in time linear in its length: a failed command is often malformed.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ...data.programs import WRAPPERS
from .programs import with_role


class Word(NamedTuple):
    start: int
    end: int
    raw: str
    """As typed."""
    value: str
    """Without its quotes and backslashes. `$VAR` and `$(…)` stay as typed."""


class Command(NamedTuple):
    """One simple command: `CI=1 sudo npm install 2>&1` has prefix, words and redirections."""

    prefix: list[Word]
    """Keywords, assignments and wrappers such as `sudo -u root`."""
    words: list[Word]
    """The program and its arguments; empty for a bare assignment or `done`."""
    redirections: list[Word]
    """Each with its target, as one word."""
    start: int
    end: int
    joiner: str
    """What follows it: `&&`, `||`, `|`, `;`, `&`, a newline, `)` or nothing."""

    @property
    def program(self) -> str:
        return self.words[0].value.rstrip("/").rpartition("/")[2] if self.words else ""


OPENING = 8000
_BLANKS = re.compile(r"(?:[ \t\r]+|\\\n|#[^\n]*)*")
_OPERATOR = re.compile(r"&&|\|[|&]?|;[;&]{0,2}|&(?!>)|[\n()]")
_REDIRECTION = re.compile(r"(?:\d{0,3}(<<<|<<-?|<[>&]?|>[>&|]?)|&>>?)(?!\()[ \t]*")
_BARE = re.compile(r"""[^ \t\r\n;&|()<>'"\\`$]+""")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_KEYWORDS = {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac"}
_KEYWORDS |= {"!", "{", "}"}
_BESIDE_THE_POINT = with_role("staging", "filler")
_CLOSERS = {"(": ")", "{": "}", '"': '"', "`": "`"}


def split_commands(line: str) -> list[Command]:
    """The simple commands of `line`, in order. Comments and here-documents hold none."""
    return _split(line)[:]


@lru_cache(64)  # every rule, gate and waiting failure asks about the same few lines
def _split(line: str) -> list[Command]:
    commands: list[Command] = []
    words: list[Word] = []
    redirections: list[Word] = []
    here_documents: list[str] = []
    open_subshells = at = 0

    def finish(joiner: str) -> None:
        if words or redirections:
            head, parts = _program_position(words), words + redirections
            span = min(part.start for part in parts), max(part.end for part in parts)
            commands.append(Command(words[:head], words[head:], redirections[:], *span, joiner))
        elif commands and commands[-1].joiner == ")":
            commands[-1] = commands[-1]._replace(joiner=joiner)
        words.clear()
        redirections.clear()

    while (at := _skip_blanks(line, at)) < len(line):
        if found := _OPERATOR.match(line, at):
            at = found.end()
            if found[0] == ")" and not open_subshells:
                words.clear()  # a pattern of `case`
            elif found[0] == "(" and line.startswith(")", at):
                words.clear()  # the name of a function being defined
                at += 1
            else:
                open_subshells += (found[0] == "(") - (found[0] == ")")
                finish(found[0])
            if found[0] == "\n":
                at = _skip_here_documents(line, at, here_documents)
        elif found := _REDIRECTION.match(line, at):
            target = _read_word(line, found.end())
            if found[1] in ("<<", "<<-"):
                here_documents.append(target.value)
            redirections.append(Word(at, target.end, line[at : target.end], target.value))
            at = target.end
        else:
            words.append(_read_word(line, at))
            at = max(words[-1].end, at + 1)
    finish("")
    return commands


def opening_commands(line: str) -> list[Command]:
    """Those in its first `OPENING` characters: all that a hook has time for before it spools."""
    commands = split_commands(line[:OPENING])
    if commands and len(line) > OPENING:
        commands[-1] = commands[-1]._replace(joiner="&" if line.rstrip().endswith(" &") else "")
    return commands


def main_command(line: str) -> Command | None:
    """The command that a line is about: `make` in `cd app && make 2>&1 | tail`."""
    commands = [command for command in split_commands(line) if command.words]
    for position, command in enumerate(commands):
        piped_into = position and commands[position - 1].joiner.rstrip("&") == "|"
        if command.program not in _BESIDE_THE_POINT or piped_into:
            return command
    return commands[-1] if commands else None


def program_of(line: str) -> str:
    first = line.partition(" ")[0]
    if first.isalnum() and not (
        first in _BESIDE_THE_POINT or first in _KEYWORDS or first in WRAPPERS
    ):
        return first  # The usual case, and the index asks this of every file.
    command = main_command(line)
    return command.program if command else ""


def _skip_blanks(line: str, at: int) -> int:
    found = _BLANKS.match(line, at)
    return found.end() if found else at


def _skip_here_documents(line: str, at: int, delimiters: list[str]) -> int:
    for delimiter in delimiters:
        while at < len(line):
            start, at = at, _end_of("\n", line, at)
            if line[start:at].strip() == delimiter:
                break
    delimiters.clear()
    return at


def _program_position(words: list[Word]) -> int:
    at = 0
    while at < len(words):
        raw = words[at].raw
        if raw in _KEYWORDS or _ASSIGNMENT.match(raw):
            at += 1
        elif raw in WRAPPERS:
            with_value, operands, _ = WRAPPERS[raw]
            wrapped = at + 1
            while wrapped < len(words) and words[wrapped].raw.startswith("-"):
                wrapped += 1 + (words[wrapped].raw in with_value.split())
            wrapped += operands
            if wrapped >= len(words):
                break
            at = wrapped
        else:
            break
    return at


def _read_word(line: str, start: int) -> Word:
    if (bare := _BARE.match(line, start)) and line[bare.end() : bare.end() + 1] in " \n":
        return Word(start, bare.end(), bare[0], bare[0])  # as most are
    value: list[str] = []
    at = start
    while at < len(line):
        char, pair = line[at], line[at : at + 2]
        if bare := _BARE.match(line, at):
            end, piece = bare.end(), bare[0]
        elif char == "\\":
            end, piece = at + 2, pair[1:].strip("\n")
        elif char == "'":
            end = _end_of("'", line, at + 1)
            piece = line[at + 1 : end].removesuffix("'")
        elif char == '"':
            end = end_of_nested(line, at)
            piece = line[at + 1 : end].removesuffix('"')
            if "\\" in piece:
                piece = re.sub(r'\\(?:\n|([$`"\\]))', r"\1", piece)
        elif pair == "$'":
            end = at + 2
            while end < len(line) and line[end] != "'":
                end += 1 + (line[end] == "\\")
            end, piece = end + 1, line[at : end + 1]
        elif pair in ("$(", "${", "<(", ">("):
            end = end_of_nested(line, at + 1)
            piece = line[at:end]
        elif char == "`" or (char == "(" and _is_in_word(line[max(start, at - 6) : at], pair)):
            end = end_of_nested(line, at)
            piece = line[at:end]
        elif char == "$":
            end, piece = at + 1, char
        else:
            break
        value.append(piece)
        at = min(end, len(line))
    return Word(start, at, line[start:at], "".join(value))


def _is_in_word(before: str, pair: str) -> bool:
    """Whether a bracket is part of a word, as in `a=(1)`, `@(a|b)` and `app/(shop)/page.tsx`."""
    if before.endswith(tuple("=@*+?!")):
        return True
    return pair != "()" and before not in ("", "for", "time") and before not in _KEYWORDS


def _end_of(closer: str, line: str, at: int) -> int:
    return line.find(closer, at) + 1 or len(line)


def end_of_nested(line: str, at: int) -> int:
    """The position after the quote or bracket that closes the one at `at`."""
    closers = [_CLOSERS[line[at]]]
    at += 1
    while closers and at < len(line):
        char = line[at]
        at += 1
        if char == "\\":
            at += 1
        elif char == closers[-1]:
            closers.pop()
        elif char == "$" and line[at : at + 1] in ("(", "{"):
            closers.append(_CLOSERS[line[at]])
            at += 1
        elif closers[-1] == '"':
            continue
        elif char in '("':
            closers.append(_CLOSERS[char])
        elif char == "'":
            at = _end_of("'", line, at)
        elif char == "<" and (here := re.match(r"<-?\s*['\"]?(\w+)['\"]?\n", line[at : at + 80])):
            # An apostrophe in `"$(cat <<EOF …)"` opens no quote.
            at = _skip_here_documents(line, at + here.end(), [here[1]])
    return min(at, len(line))
