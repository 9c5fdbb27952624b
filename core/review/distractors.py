"""Options that look like the fix for a failure and do not mend it.

Nothing here is run, so each is wrong by the way that it is made. A part of the fix, an option's
synonym or opposite, or `--force` might well work, and so is never offered.
"""

import random
import re
from collections.abc import Collection, Iterator
from itertools import zip_longest

from ..cmdline.parse import Command, Word, main_command, split_commands
from ..cmdline.programs import with_role
from ..cmdline.word_forms import family, is_flag, spelling
from ..output.faults import says
from ..rules.alignment import is_prose

_WANTED = 3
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
    change = _Change(command, error, fix)
    rounds = zip_longest(*change.out_of_order(), *change.spoilt(), *change.beside_the_point())
    near = [option for options in rounds for option in options if option]
    taken = {spelling(line) for line in (fix, *right)}
    found = []
    # Two near misses first, since among three the fix would be what they all have in common.
    for option in (*near[:2], *change.idle(), *near[2:], f"time {command}"):
        if spelling(option) not in taken and option not in error and option != command:
            taken.add(spelling(option))
            found.append(option)
    return found[:_WANTED]


class _Change:
    def __init__(self, command: str, error: str, fix: str) -> None:
        self._command, self._error, self._fix = command, error, fix
        self._before, self._after = split_commands(command), split_commands(fix)
        self._failed = main_command(command)
        self._typed = {word.raw for step in self._before for word in step.prefix + step.words}
        self._new = [
            (word, step)
            for step in self._after
            for word in step.prefix + step.words
            if word.raw not in self._typed
        ]

    def out_of_order(self) -> Iterator[list[str]]:
        """The command fails before the step that it needs is reached."""
        steps, fix = self._after, self._fix
        if steps[1:] and spelling(fix[steps[-1].start :]) == spelling(self._command):
            yield [f"{self._command} && {fix[: steps[-2].end]}"]

    def spoilt(self) -> Iterator[list[str]]:
        """The fix, with one of its new words miswritten."""
        for word, step in self._new:
            yield [_with(self._fix, word, other) for other in self._miswritten(word, step)]

    def _miswritten(self, word: Word, step: Command) -> list[str]:
        text = word.raw
        if word in step.prefix:
            name, is_assignment, value = text.partition("=")
            if is_assignment:
                return [f"${text}", f"{name} = {value}"]
            return ["su", "root"] if text == "sudo" else []
        if is_flag(text):
            return self._miswritten_option(text)
        if text[0] in "'\"" and text[0] == text[-1]:
            return [f"({word.value})", f"{{{word.value}}}"] if len(self._new) == 1 else []
        if text.startswith("./") and text[2:] in self._typed:
            return [text[1:], f".{text}"]
        if step.program == "chmod" and re.fullmatch(r"[ugoa]*\+x", text):
            return [text.replace("x", "r"), text.replace("+", "-")]
        if word is step.words[0]:
            return self._miswritten_program(text, step)
        if not re.fullmatch(r"[a-z][a-z-]+", text) or _is_letters(word, step):
            return []
        if word is step.words[1]:
            return [verb for verb in ("resolve", "enable") if verb != text]
        return [f"--use-{text}"] if len(self._new) == 1 else []

    def _miswritten_option(self, text: str) -> list[str]:
        if long := re.fullmatch(r"--([a-z][a-z-]+)(=.*)?", text):
            name, value = long[1], long[2] or ""
            first, _, rest = name.partition("-")
            turned = f"{rest}-{first}" if rest else f"with-{name}"
            return [f"--{turned}{value}", f"--use-{name}{value}"]
        # Only the fix's one change is sure to be needed, and `-v` and `-q` are no synonyms of it.
        adds_letter = len(text) == 2 and not any(text[1] in t for t in self._typed if is_flag(t))
        if adds_letter and len(self._new) == 1 and text not in ("-v", "-q"):
            return [other for other in ("-v", "-q") if other not in self._typed]
        return []

    def _miswritten_program(self, text: str, step: Command) -> list[str]:
        missing = self._failed.program if self._failed else ""
        stem = text.rstrip("0123456789.")
        if stem != text and family(text) == family(missing):
            return [f"{stem}-{text[len(stem) :]}", f"{missing} -{text[len(stem) :]}"]
        is_missing = missing in self._error and says(self._error, "no-program")
        return [missing] if missing and is_missing and self._after == [step] else []

    def beside_the_point(self) -> Iterator[list[str]]:
        """The command, with the word at fault written another way that means the same."""
        kept = {word.raw for step in self._after for word in step.words}
        for step in self._before:
            for word in (word for word in step.words[1:] if word.raw not in kept):
                others = [f'"{word.raw}"'] if re.fullmatch(r"\w[\w./:@-]*", word.raw) else []
                if _is_letters(word, step):
                    others = [f"{word.raw[:-1]}v{word.raw[-1]}"] if "v" not in word.raw else []
                yield [_with(self._command, word, other) for other in others]

    def idle(self) -> Iterator[str]:
        """The command, with an addition that leaves the cause as it was."""
        command, fix = self._command, self._fix
        if not self._failed or not self._failed.words:
            return
        start, last = self._failed.start, self._failed.words[-1]
        # Any other error may be one that more rights would cure.
        if says(self._error, "not-rights") and "sudo" not in command + fix:
            yield f"{command[:start]}sudo {command[start:]}"
        if "verbose" not in command + fix and " -v" not in fix:
            yield _with(command, last, f"{last.raw} --verbose")
        if "retry" not in command + fix:
            yield _with(command, last, f"{last.raw} --retry")
        yield f"{command[:start]}nohup {command[start:]}"


def _with(line: str, word: Word, other: str) -> str:
    return line[: word.start] + other + line[word.end :]


def _is_letters(word: Word, step: Command) -> bool:
    """`-xzf`, or `xzf` for the programs that take it so."""
    is_bare = step.words[1:2] == [word] and step.program in with_role("bare-letters")
    return bool(re.fullmatch(r"-?[A-Za-z]{1,5}" if is_bare else r"-[A-Za-z]{1,3}", word.raw))
