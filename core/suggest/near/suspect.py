"""One command of a failed line, and which of its words the failure blames. Lean."""

import re
import shlex
from collections.abc import Callable, Collection
from typing import NamedTuple

from ...cmdline.parse import Command, Word
from ...cmdline.slips import COMMON, clear_winner, near_names
from ...cmdline.word_forms import is_flag, is_named
from ...here.view import Here
from ...output.faults import says
from ...rules.apply import Failure

_SHORT_ERROR = 4
_MOST_FOLDERS = 60


class Respelling(NamedTuple):
    start: int
    end: int
    text: str
    why: str


class Suspect(NamedTuple):
    command: Command
    failure: Failure
    here: Here
    used: Callable[[], Collection[str]]
    """The words that this person has typed before."""
    is_blind: bool
    """No error text speaks of this command, so only what is missing here can blame a word."""

    @property
    def words(self) -> list[str]:
        return [word.value for word in self.command.words]

    @property
    def operands(self) -> list[Word]:
        return [word for word in self.command.words[1:] if not is_flag(word.value)]

    @property
    def folders(self) -> list[str]:
        """Those here in which the command may have been meant to run."""
        return [it for it in sorted(self.here.folders())[:_MOST_FOLDERS] if it[0] not in ".-"]

    def lines_naming(self, name: str) -> str:
        lines = self.failure.error.lines
        return "\n".join(line for line in lines if is_named(name, line))

    def blames(self, name: str, *traits: str) -> bool:
        """Whether the error names it, and words a fault with one of these traits, if any."""
        lines = "" if self.is_blind else self.lines_naming(name)
        return self.is_blind or bool(lines and (not traits or says(lines, *traits)))

    def is_quoted(self, name: str) -> bool:
        """Whether a short error opens by quoting it, which blames it in any language."""
        lines = self.failure.error.lines
        quoted = rf"""['"`‘“«„] ?-*{re.escape(name.lstrip("-"))} ?['"`’”»“]"""
        return 0 < len(lines) <= _SHORT_ERROR and re.search(quoted, lines[0]) is not None

    def meant(self, typed: str, names: Collection[str], dearest: int | None = None) -> str:
        """The one of `names` that `typed` is a slip for, or ""."""
        if typed in names:
            return ""
        costs = near_names(typed, names)
        winner = clear_winner(costs, self.used)
        dearest = COMMON if dearest is None and self.is_blind else dearest
        return winner if winner and (dearest is None or costs[winner] <= dearest) else ""


def respelt(word: Word, name: str, kind: str) -> Respelling:
    text = shlex.quote(name)
    return Respelling(word.start, word.end, text, f"{name} is the nearest {kind} to {word.value}")
