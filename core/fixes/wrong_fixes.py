"""Options that look like the fix for a failure and do not mend it.

Nothing here is run, so each is wrong by the way that it is made. A part of the fix, a synonym of
an option, or `--force` might well work, and so is never offered.
"""

import random
import re
from collections.abc import Collection, Iterator
from itertools import zip_longest

from ..shell import Command, Word, main_command, split_commands
from .alignment import is_prose
from .word_forms import family, spelling

_WANTED = 3
_NOT_FOUND = re.compile(r"command not found|not recognized as", re.IGNORECASE)
# Errors that more rights would not cure. Any other may be one that they would.
_NOT_ABOUT_RIGHTS = re.compile(
    r"upstream|not specified|unknown|unrecogni|invalid|unsupported|usage|syntax|not fully merged"
    r"|no rule to make|missing script|not in \w+ format|is a directory|rejected",
    re.IGNORECASE,
)
_IDLE_ADVICE = (
    "Run it again with more verbose output",
    "Give the program by its full path",
    "Redirect its error output to a file",
    "Run it in the background instead",
)


def wrong_fixes(command: str, error: str, fix: str, right: Collection[str] = ()) -> list[str]:
    """Up to three, the nearest to the fix first. `right` holds whatever else is known to work."""
    if is_prose(fix, command):
        return random.Random(command).sample(_IDLE_ADVICE, _WANTED)
    failed = main_command(command)
    near = [*_near_misses(command, error, fix)]
    idle = [*_idle_changes(command, error, fix, failed)] if failed and failed.words else []
    taken = {spelling(line) for line in (fix, *right)}
    found = []
    # Two changes of the fix at most, or it would stand out as what they all have in common.
    for option in (*near[:2], *idle, *near[2:], f"{command} 2>/dev/null || true"):
        if spelling(option) not in taken and option not in error:
            taken.add(spelling(option))
            found.append(option)
    return found[:_WANTED]


def _near_misses(command: str, error: str, fix: str) -> Iterator[str]:
    """The fix, with one of the things that it changes spoilt."""
    before, steps = split_commands(command), split_commands(fix)
    typed = {word.value for step in before for word in step.prefix + step.words}
    spoilt = [
        [fix[: word.start] + other + fix[word.end :] for other in _spoilt(word, step, typed)]
        for step in steps
        for word in step.prefix + step.words
        if word.value not in typed
    ]
    last = steps[-1] if steps else None
    if last and steps[1:] and spelling(fix[last.start :]) == spelling(command):
        # The command fails before the step that it needs is reached.
        spoilt.insert(0, [f"{command} && {fix[: steps[-2].end]}"])
    failed, mended = main_command(command), main_command(fix)
    if failed and mended and failed.words and mended.words and len(steps) == 1:
        missing, first = failed.words[0], mended.words[0]
        is_missing = _NOT_FOUND.search(error) and missing.value in error
        if is_missing and failed.program != mended.program:
            spoilt.append([fix[: first.start] + missing.raw + fix[first.end :]])
    for options in zip_longest(*spoilt):
        yield from (o for o in options if o and spelling(o) != spelling(command))


def _spoilt(word: Word, step: Command, typed: set[str]) -> list[str]:
    text = word.raw
    if word in step.prefix:
        if text == "sudo":
            return ["su", "root"]
        name, is_assignment, value = text.partition("=")
        return [f"${text}", f"set {name} {value};"] if is_assignment else []
    if long := re.fullmatch(r"--([a-z][a-z-]+)(=.*)?", text):
        name, value = long[1], long[2] or ""
        first, _, rest = name.partition("-")
        if first == "no" and rest:
            return [f"--{rest}{value}", f"--{rest}-off{value}"]
        return [
            f"--{rest}-{first}{value}" if rest else f"--use-{name}{value}",
            f"--no-{name}{value}",
        ]
    if re.fullmatch(r"-[A-Za-z]{1,4}", text):
        # One letter more, or one other, could be a synonym; these two seldom change what happens.
        kept = "".join(c for c in text[1:] if any(c in t for t in typed if re.match(r"-\w", t)))
        return [f"-{kept}{letter}" for letter in "vq" if letter not in text] * (kept != text[1:])
    if step.program == "chmod" and re.fullmatch(r"[ugoa]*\+x", text):
        return [text.replace("x", "r"), text.replace("+", "-")]
    if word is step.words[0] and family(text) in map(family, typed):
        stem = text.rstrip("0123456789.")
        return [f"{stem}-{text[len(stem) :]}", f"{stem} -{text[len(stem) :]}"] * (stem != text)
    is_verb = step.words[1:2] == [word] and re.fullmatch(r"[a-z]{3,}", text)
    return ["link", "init"] if is_verb and text not in ("link", "init", "create", "new") else []


def _idle_changes(command: str, error: str, fix: str, failed: Command) -> Iterator[str]:
    """The command that failed, with a change that leaves the cause as it was."""
    start, program, end = failed.start, failed.words[0], failed.words[-1].end
    if _NOT_ABOUT_RIGHTS.search(error) and "sudo" not in command + fix:
        yield f"{command[:start]}sudo {command[start:]}"
    if "verbose" not in command + fix and " -v" not in fix:
        yield f"{command[:end]} --verbose{command[end:]}"
    if "command" not in fix and "\\" not in fix:
        yield f"{command[: program.start]}exec {command[program.start :]}"
    yield f"{command[:end]} --retry{command[end:]}" if "retry" not in fix else f"time {command}"
