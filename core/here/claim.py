"""A fix that is being held against the present state, and what it may lean on. Lean."""

import re
import shlex
from collections.abc import Iterable

from ..cmdline.failure import NEVER_RAN
from ..cmdline.parse import Command, Word, split_commands
from ..cmdline.word_forms import is_typo, mentions
from ..output.faults import says
from ..rules.apply import Failure


class MisfitError(Exception):
    """Why the fix cannot work, or would do the wrong thing, here."""


class Claim:
    def __init__(
        self, failure: Failure, fix: str, example: str = "", *, foreign: bool = False
    ) -> None:
        """`example` is the correction that taught it; `foreign`, that it is another project's."""
        self.failure, self.foreign = failure, foreign
        self.commands = split_commands(fix)
        self._fix = fix
        self._typed = {word.value for it in failure.commands for word in it.prefix + it.words}
        self._taught = {
            word.value for it in split_commands(example) for word in it.prefix + it.words
        }
        self._splices: dict[Word, str] = {}

    def is_kept(self, command: Command) -> bool:
        """Whether the failed line has this very command."""
        return any(values(command) == values(it) for it in self.failure.commands)

    def is_renamed(self, command: Command) -> bool:
        """Whether it only mends a program's name, which is right whatever then comes of it."""
        kept = {it.program for it in self.commands}
        ran = self.failure.exit_code not in (*NEVER_RAN, None)
        return any(
            values(it)[1:] == values(command)[1:]
            and (not ran or is_typo(it.program, command.program))
            for it in self.failure.commands
            if it.program not in kept
        )

    def was_typed(self, value: str) -> bool:
        return value in self._typed

    def was_written(self, value: str) -> bool:
        """As a word, or whole within one, as in `--out=a.md`. `docs/a.md` is another name."""
        whole = rf"(?<![\w./-])(?:-\w|\./)?{re.escape(value)}(?![\w.-]|/\w)"
        line = self.failure.line
        return self.was_typed(value) or (value in line and bool(re.search(whole, line)))

    def shortens_a_missing_path(self, value: str) -> bool:
        """Whether it is a typed path that was not found, less some folders or its ending."""
        longer = [
            it for it in self._typed if it.endswith(f"/{value}") or it.startswith(f"{value}.")
        ]
        return any(map(self.was_missing, longer))

    def was_missing(self, path: str) -> bool:
        lines = (line for line in self.failure.error.lines if mentions(line, path))
        return any(says(line, "no-file") or "match any files" in line for line in lines)

    def is_in_error(self, value: str) -> bool:
        return mentions(self.failure.error.text, value)

    def is_repeated(self, value: str) -> bool:
        """Whether it comes from the example alone, and nothing in this failure speaks for it."""
        if value not in self._taught or self.is_in_error(value):
            return False
        return not (
            mentions(self.failure.line, value) or any(is_typo(it, value) for it in self._typed)
        )

    def was_taught(self, value: str) -> bool:
        return value in self._taught

    def put(self, word: Word, value: str) -> None:
        self._splices[word] = shlex.quote(value)

    @property
    def fix(self) -> str:
        """With the values that were `put` in."""
        text = self._fix
        for word, value in sorted(self._splices.items(), reverse=True):
            text = text[: word.start] + value + text[word.end :]
        return text


def values(command: Command) -> list[str]:
    return [word.value for word in command.words]


def refuse_near_name(name: str, existing: Iterable[str], sort: str) -> None:
    """What would be created yields to what is there. `v1` and `v2` are two things, not a slip."""
    letters, series = set(name.lower()), re.sub(r"\d", "", name)
    for other in existing:
        is_close = abs(len(other) - len(name)) < 3 and len(letters ^ set(other.lower())) < 4
        if is_close and re.sub(r"\d", "", other) != series and is_typo(name.lower(), other.lower()):
            raise MisfitError(f"it would create {name}, and the {sort} {other} exists")
