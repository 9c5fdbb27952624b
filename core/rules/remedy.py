"""What cured a failure, as its file says it, and how that reads for another failure. Lean."""

import os
import re
import shlex
from typing import NamedTuple, TypedDict

from ...data.remedies import DISPOSABLE
from ..cmdline.parse import Command, Word, split_commands
from ..cmdline.programs import with_role
from ..cmdline.word_forms import extension, is_flag, is_named, mentions, pattern_kind
from .apply import Failure

STEP, STEP_AND_EDITS, SWAP, RETRY, OTHER_WORK = (
    "step",
    "step and edits",
    "swap",
    "retry",
    "other work",
)
UNSURE_SWAP = "swap in other work"
ANOTHER_WAY = "another way"
AT_ONCE = "at once"
"""Of a retry that nothing else can explain."""
ARROW = " → "
QUOTING = '<pattern> → "<pattern>"'
FILES, ANY_NAME, ANY_OWNER = "<files>", "<name>", "*/"
ANY_COMMAND = "…"
PLAIN_WORD = r"[\w@%+=:,./-]+"
_MOST_NAMES = 8


class Cure(NamedTuple):
    """A learning's `cured_by`: `step: cargo fmt`, `swap: cat -A → cat -v`, `retry`."""

    kind: str
    text: str = ""

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}" if self.text else self.kind


def cure_in(written: str) -> Cure:
    kind, _, text = written.partition(":")
    return Cure(" ".join(kind.lower().split()), text.strip())


class CureFacts(TypedDict, total=False):
    """What one cured failure adds to its remedy's text."""

    sure: bool
    """The step is so plainly tied to the error that once is enough."""
    likely: bool
    """Once is enough to tell it as a precedent."""
    pin: str
    """The name that the error was about."""
    needs: list[str]
    """Words of the remedy that came from the error, which another error must name too."""
    endings: list[str]
    """Of the files that stand for `FILES`."""
    program: str
    """The one that another failure must have run too."""
    folder: str
    """Where it failed, if the remedy holds only there."""


def is_disposable(path: str) -> bool:
    """Whether a path inside the project holds only what is made again."""
    parts = path.split("/")
    is_inside = parts[0] not in ("", "~") and ".." not in parts and "$" not in path
    return is_inside and "src" not in parts[:-1] and not set(DISPOSABLE.split()).isdisjoint(parts)


def folder_after(cwd: str, commands: list[Command]) -> str:
    """Where the `cd`s that open a line lead."""
    for command in commands:
        if command.program not in with_role("change-folder") or len(command.words) != 2:
            break
        cwd = os.path.normpath(os.path.join(cwd, command.words[1].value))
    return cwd


def swapped(swap: str, failure: Failure) -> str:
    """The line with the swap made in each command that has the old words, or ""."""
    if swap == QUOTING:
        return _with_patterns_quoted(failure)
    old, _, new = (side.split() for side in swap.partition(ARROW))
    if not old or not new:
        return ""
    if old[1:] == new == [ANY_COMMAND]:
        return _without_wrapper(old[0], failure)
    if new == [ANY_COMMAND]:  # the line's first command goes
        commands = failure.commands
        is_it = commands[1:] and [word.value for word in commands[0].words] == old
        return failure.line[commands[1].start :] if is_it else ""
    if old[0].startswith(ANY_OWNER):
        return _with_owner(new[0], failure)
    line = failure.line
    for command in reversed(failure.commands):
        line = _swapped_in(line, command, old, new)
    return line if line != failure.line else ""


def _swapped_in(line: str, command: Command, old: list[str], new: list[str]) -> str:
    """`cat -A → cat -v` changes arguments wherever they stand; other swaps, a command's start."""
    inner = old[0] == new[0] and len(old) > 1
    words, head = command.prefix + command.words, len(command.prefix)
    values, wanted = [word.value for word in words], old[inner:]
    if len(wanted) == 1 and is_flag(wanted[0]) and "=" in wanted[0]:
        wanted, new = _with_its_value(wanted[0], new, values)
    if not inner:
        starts = [] if len(new) > len(old) and values[: len(new)] == new else range(head + 1)
    else:
        starts = range(head + 1, len(values))
        starts = starts if old[0] in (command.program, *values[head : head + 3]) else []
    if (at := next((n for n in starts if values[n : n + len(wanted)] == wanted), None)) is None:
        return line
    rest = values[at + len(wanted) :]
    added = " ".join(word for word in new[inner:] if not (is_flag(word) and word in rest))
    before, after = line[: words[at].start], line[words[at + len(wanted) - 1].end :]
    return (before + added if added else before.rstrip()) + after


def _with_its_value(option: str, new: list[str], typed: list[str]) -> tuple[list[str], list[str]]:
    """An option that was dropped or renamed is wrong whatever its value."""
    name, _, value = option.partition("=")
    found = next((it for it in typed if it.startswith(f"{name}=")), option)
    if any(it.startswith(f"{name}=") for it in new):
        return [option], new  # it was the value that was wrong
    given = shlex.quote(found.partition("=")[2])
    return [found], [
        it.removesuffix(value) + given if it.endswith(f"={value}") else it for it in new
    ]


def _with_patterns_quoted(failure: Failure) -> str:
    """Only where the pattern that matched nothing was never meant for the shell."""
    is_named_there = any(it.value in failure.error.text for it in _bare_patterns(failure.line))
    return all_quoted(failure.line) if is_named_there else ""


def _bare_patterns(line: str) -> list[Word]:
    words = (word for command in split_commands(line) for word in command.words[1:])
    return [it for it in words if it.raw == it.value and is_meant_literally(it.value)]


def all_quoted(line: str) -> str:
    for word in reversed(_bare_patterns(line)):
        name, sign, value = word.raw.partition("=") if is_flag(word.raw) else ("", "", word.raw)
        line = f'{line[: word.start]}{name}{sign}"{value}"{line[word.end :]}'
    return line


def is_meant_literally(word: str) -> bool:
    """`app/[id]/page.tsx`, `web[all]`, `pulls?page=2`, `--include=*.py`."""
    if word.startswith("~") or re.search(r"[$`]", word) or (is_flag(word) and "=" not in word):
        return False
    kind = pattern_kind(word)
    return kind == "literal" or bool(kind and (is_flag(word) or re.search(r"\?\w+=", word)))


def _without_wrapper(wrapper: str, failure: Failure) -> str:
    """`timeout … → …`: it goes, with its own arguments."""
    line = failure.line
    for command in reversed(failure.commands):
        if command.words and (found := [it for it in command.prefix if it.value == wrapper]):
            line = line[: found[0].start] + line[command.words[0].start :]
    return line if line != failure.line else ""


def _with_owner(right: str, failure: Failure) -> str:
    """`*/shop → acme/shop`: whichever owner was guessed for that name, the error quotes it."""
    owner, _, name = right.partition("/")
    guess = re.search(rf"['\"`]([\w.-]+)/{re.escape(name)}['\"`]", failure.error.text)
    if not guess or guess[1] == owner:
        return ""
    whole = rf"(?<![\w.-]){re.escape(guess[1])}(?=/{re.escape(name)}\b|\\?[\"'])"
    line, count = re.subn(whole, owner, failure.line)
    return line if count else ""


def filled_in(step: str, seen: CureFacts, failure: Failure) -> str:
    """The step with this failure's own files in it, or "" if its error does not name them."""
    text = failure.error.text
    if not all(is_named(word, text, as_part=True) for word in seen.get("needs", ())):
        return ""
    words = []
    for word in step.split(" "):
        if word == FILES:
            found = _files_named(failure, seen.get("endings", []))
        elif word.endswith(f"/{ANY_NAME}"):
            parent = word.removesuffix(ANY_NAME)
            names = re.findall(rf"(?<![\w.-]){re.escape(parent)}(\w[\w.-]*\w|\w)", text)
            found = [parent + name for name in dict.fromkeys(names)]
        else:
            found = [word]
        if not 0 < len(found) <= (_MOST_NAMES if word == FILES or step.startswith("rm ") else 1):
            return ""
        words += found
    return " ".join(words)


def _files_named(failure: Failure, endings: list[str]) -> list[str]:
    paths = re.findall(r"(?<![\w@/.-])[\w./][\w@/.-]*\.\w+", failure.error.text)
    own = (it for it in paths if extension(it) in endings and "node_modules" not in it)
    return list(dict.fromkeys(own))


def ahead_of(step: str, failure: Failure, *, is_repeatable: bool) -> str:
    """`STEP && COMMAND`, or the step alone where the line should not simply be run again."""
    moves = [it.program in with_role("change-folder") for it in split_commands(step)]
    opening = 0
    while failure.commands[opening + 1 :] and failure.commands[opening].program == "cd":
        opening += 1
    if all(moves):
        return "" if opening else f"{step} && {failure.line}"
    if any(moves):
        return step
    at = failure.commands[opening].start if failure.commands else 0
    return failure.line[:at] + step + (f" && {failure.line[at:]}" if is_repeatable else "")


def is_pinned_here(seen: CureFacts, failure: Failure) -> bool:
    return not (pin := seen.get("pin")) or mentions(failure.error.text, pin)
