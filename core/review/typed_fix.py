"""Grading a typed fix by its shell words. The person has the last say, since nothing is run."""

import re
import shlex

from ..cmdline.parse import Command, Word, split_commands
from ..cmdline.programs import with_role
from ..cmdline.word_forms import arguments, is_cluster, is_flag
from ..knowledge.schema import RecordedFailure
from ..learnings.workspace import Workspace
from ..mistakes.habits import fixes_for
from ..mistakes.slip_or_gap import starter_fixes
from ..rules.alignment import is_prose

_SYNONYMS = {"--set-upstream": "-u", "--recursive": "-r", "--parents": "-p", "--force": "-f"}


def grade(workspace: Workspace, failure: RecordedFailure, typed: str) -> bool | None:
    """Whether `typed` is a fix that is known to work. None for advice in words."""
    command, error = failure.command, failure.error
    if is_prose(failure.fix, command):
        return None
    known = {failure.fix, *fixes_for(workspace, command, error, failure.exit_code)}
    known.update(fix for _, fix in starter_fixes(command, error, failure.fix))
    return any(is_same_fix(typed, fix, command) for fix in known)


def is_same_fix(typed: str, fix: str, command: str) -> bool:
    """The step that was missing is enough, without the command after it."""
    given, wanted, failed = (
        _steps(line.strip().removeprefix("$ ")) for line in (typed, fix, command)
    )
    if _has_open_quote(typed) and not _has_open_quote(fix):
        return False
    if not given or (given == failed and wanted != failed):
        return False
    if wanted == failed:  # the fix is all in the order of its options, or in its quotes
        return typed.split() == fix.split()
    return wanted in (given, given + failed)


def _has_open_quote(line: str) -> bool:
    try:
        shlex.split(line)
    except ValueError:
        return True
    return False


def _steps(line: str) -> list[object]:
    return [_step(command) for command in split_commands(line)]


def _step(command: Command) -> object:
    """Options may stand in any order, but one that is followed by a word keeps that place."""
    words = [_meaning(word) for word in command.prefix + arguments(command)]
    if command.program in with_role("bare-letters"):
        # The last letter takes the next word.
        words[1:2] = [f"{sorted(w.lstrip('-')[:-1])}{w[-1:]}" for w in words[1:2]]
    parts: list[object] = []
    for word in words:
        letters = {f"-{letter}" for letter in word[1:]} if is_cluster(word) else {word}
        if not is_flag(word) or word == "--":
            parts.append(word)
        elif parts and isinstance(parts[-1], set):
            parts[-1] |= letters
        else:
            parts.append(letters)
    operators = [re.sub(r"[^<>&\d].*", "", it.raw) for it in command.redirections]
    return parts, operators, command.joiner if command.joiner in ("|", "||", "&") else ""


def _meaning(word: Word) -> str:
    """Quotes count only where they keep the shell from expanding something."""
    bare = re.sub(r"""'[^']*'|"[^"]*"|\\.""", "", word.raw)
    outside_single = re.sub(r"""("[^"]*")|'[^']*'|\\.""", r"\1", word.raw)
    expanded = re.findall(r"[*?\[]|^~", bare) + re.findall(r"[$`]", outside_single)
    return _SYNONYMS.get(word.value, word.value) + "\0".join(["", *expanded])
