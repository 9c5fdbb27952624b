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
from .word_forms import family, is_flag, spelling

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
    """The fix with one of its changes spoilt, or a change in the right place that does nothing."""
    before, steps = split_commands(command), split_commands(fix)
    typed = {word.value for step in before for word in step.prefix + step.words}
    spoilt = [
        [fix[: word.start] + other + fix[word.end :] for other in _spoilt(word, step, typed)]
        for step in steps
        for word in step.prefix + step.words
        if word.value not in typed
    ]
    kept = {word.value for step in steps for word in step.words}
    spoilt += (
        [command[: word.start] + it + command[word.end :] for it in _still_there(word, step, at)]
        for step in before
        for at, word in enumerate(step.words)
        if word.value not in kept
    )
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
    if re.fullmatch(r"-[A-Za-z]", text) and not any(text[1] in t for t in typed if is_flag(t)):
        # Another letter could be a synonym; these two seldom change more than what is printed.
        return ["-v", "-q"] if text not in ("-v", "-q") else []
    if step.program == "chmod" and re.fullmatch(r"[ugoa]*\+x", text):
        return [text.replace("x", "r"), text.replace("+", "-")]
    if word is step.words[0] and family(text) in map(family, typed):
        stem = text.rstrip("0123456789.")
        return [f"{stem}-{text[len(stem) :]}", f"{stem} -{text[len(stem) :]}"] * (stem != text)
    is_verb = step.words[1:2] == [word] and text.isalpha() and not _is_letters(text, step, 1)
    return ["link", "init"] if is_verb and text not in ("link", "init", "create", "new") else []


def _still_there(word: Word, step: Command, at: int) -> list[str]:
    """Other ways to write letters that the fix changed, with each of them still in."""
    if not _is_letters(word.raw, step, at) or "v" in word.raw:
        return []
    dash, letters = word.raw[: word.raw.startswith("-")], word.raw.lstrip("-")
    louder = f"{letters[:-1]}v{letters[-1]}"
    return [dash + louder, f"-{letters}"] if not dash else [dash + louder]


def _is_letters(text: str, step: Command, at: int) -> bool:
    is_bare = at == 1 and step.program in ("tar", "ar", "jar", "ps")
    return bool(re.fullmatch(r"-?[A-Za-z]{1,5}" if is_bare else r"-[A-Za-z]{1,3}", text))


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
