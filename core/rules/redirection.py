"""Fixes that write a file by another route: `| sudo tee FILE`, `sudo sh -c '… > FILE'`. Lean."""

import re
import shlex
from typing import NamedTuple

from ..cmdline.parse import Command, Word, split_commands
from ..cmdline.programs import with_role
from ..cmdline.word_forms import arguments, mentions
from .binding import DoesNotApply
from .rule import Route


class _Writing(NamedTuple):
    """A command that sends its output to a file."""

    command: Command
    sign: str
    file: Word
    whole: str
    """Its text, without a `sudo` that could not help."""
    body: str
    """The same without the redirection."""


def learn_route(line: str, fix: str) -> Route | None:
    """The route that `fix` takes. The caller checks that it gives `fix` again."""
    writings = (_writing(line, command) for command in split_commands(line))
    if not (writing := next(filter(None, writings), None)):
        return None
    for command in split_commands(fix):
        values = [word.value for word in command.words]
        if command.program == "tee" and writing.file.value in values:
            start = fix[command.start : command.words[0].end]
            return {"how": "tee", "start": start, "end": fix[command.words[-1].end : command.end]}
        if command.program in with_role("shell") and values[-2:-1] == ["-c"]:
            return {"how": "shell", "start": fix[command.start : command.words[-2].end], "end": ""}
        if any(word.raw.startswith((">|", ">!")) for word in command.redirections):
            return {"how": "sign", "start": command.redirections[0].raw[:2], "end": ""}
    return None


def rerouted(route: Route, line: str, commands: list[Command], error: str) -> str:
    """`line` with each file that the error blames written by that route. So is every later one in
    the same folder, which the shell never reached."""
    writings = [each for command in commands if (each := _writing(line, command))]
    blamed = [each.file.value for each in writings if not error or mentions(error, each.file.value)]
    if not blamed:
        raise DoesNotApply("the error blames no file that the command is redirected to")
    folder = blamed[0].rpartition("/")[0] if route["how"] != "sign" else ""
    for each in reversed(writings):
        if each.file.value in blamed or (folder and each.file.value.startswith(f"{folder}/")):
            line = line[: each.command.start] + _by_route(route, each) + line[each.command.end :]
    return line


def _by_route(route: Route, writing: _Writing) -> str:
    start, file, whole = route["start"], writing.file.raw, writing.whole
    if route["how"] == "tee":
        append = " -a" if writing.sign == ">>" else ""
        return f"{writing.body} | {start}{append} {file}{route['end']}"
    if route["how"] == "sign" and writing.sign == ">":
        return f"{writing.body} {start} {file}"
    # Another shell has its own variables and home folder, and no here-document.
    if route["how"] == "sign" or re.search(r"[$`~]|<<", whole):
        raise DoesNotApply("the command would mean something else by that route")
    is_plainer = "'" in whole and not re.search(r'["\\!]', whole)
    return f'{start} "{whole}"' if is_plainer else f"{start} {shlex.quote(whole)}"


def _writing(line: str, command: Command) -> _Writing | None:
    outputs = [word for word in command.redirections if re.match(r"1?>>?[^>&|!]", word.raw)]
    files = [word for word in arguments(command) if outputs and word.end == outputs[-1].end]
    is_plain = all(word.raw in with_role("elevate") or "=" in word.raw for word in command.prefix)
    if not (files and command.words and is_plain) or outputs[-1].start < command.words[0].end:
        return None
    output, start = outputs[-1], command.start
    if command.program in with_role("print"):
        start = command.words[0].start
    body = line[start : output.start].rstrip() + line[output.end : command.end]
    sign = ">>" if output.raw.lstrip("1").startswith(">>") else ">"
    return _Writing(command, sign, files[0], line[start : command.end], body)
