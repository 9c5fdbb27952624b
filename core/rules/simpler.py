"""Plainer examples that hold the same mistake. A rule learned from one reaches further."""

from collections.abc import Iterator
from typing import TypeVar

from ..cmdline.parse import Command, Word, split_commands
from .apply import Failure
from .sites import sites
from .writer import spliced

_Part = TypeVar("_Part", Command, Word)


def simpler_examples(failure: Failure, fix: str) -> Iterator[tuple[str, str]]:
    """Lines and their fixes. The caller keeps one only if its rule gives the real fix too."""
    line = failure.line
    yield from _first_of_repeats(line, failure.commands, fix)
    for position, command in enumerate(failure.commands):
        for site in sites(position, command):
            first = site.command.words[0]
            if site.options:
                options = line[first.end : site.options[-1].end]
                if options in fix:
                    yield line.replace(options, ""), fix.replace(options, "")
            elif site.is_launched and f"\n{first.value}: " in f"\n{failure.error.text}":
                ahead, behind = line[: first.start], line[site.command.words[-1].end :]
                if fix.startswith(ahead) and fix.endswith(behind):
                    inner = (text.removeprefix(ahead).removesuffix(behind) for text in (line, fix))
                    yield next(inner), next(inner)


def _first_of_repeats(line: str, old: list[Command], fix: str) -> Iterator[tuple[str, str]]:
    """The first of several commands that were mended, or a command with the first such word."""
    new = split_commands(fix)
    commands = _changed(line, old, fix, new) if len(old) == len(new) else []
    for before, after in commands[:1]:
        same_length = len(before.words) == len(after.words)
        words = _changed(line, before.words, fix, after.words) if same_length else []
        if words[1:]:
            wrong, right = zip(*words[1:], strict=True)
            yield _text(line, before, wrong), _text(fix, after, right)
        if commands[1:]:
            yield _text(line, before, ()), _text(fix, after, ())


def _text(line: str, command: Command, without: tuple[Word, ...]) -> str:
    cuts = [(word.start - 1, word.end, "") for word in without]
    return spliced(line[: command.end], [(0, command.start, ""), *cuts])


def _changed(line: str, old: list[_Part], fix: str, new: list[_Part]) -> list[tuple[_Part, _Part]]:
    pairs = zip(old, new, strict=True)
    return [(a, b) for a, b in pairs if line[a.start : a.end] != fix[b.start : b.end]]
