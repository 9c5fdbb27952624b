"""The source of near names: each blamed word of a line, against the names that exist. Lean."""

import re
from collections.abc import Iterator
from functools import cache

from ...cmdline.destructive import is_destructive
from ...cmdline.parse import split_commands
from ...cmdline.programs import with_role
from ...here.view import Here
from ...rules.foreign_words import names_a_package
from ..candidate import NEAR_NAME, FixCandidate, Inquiry, Suggestion
from .suspect import Respelling, Suspect

_NOT_FOUND = 127
_MOST_COMMANDS = 8
_LATEST_FIXES = 200


def near_name(inquiry: Inquiry, here: Here) -> Iterator[FixCandidate]:
    line, found = inquiry.failure.line, list[Respelling]()
    for suspect in _suspects(inquiry, here):
        mends = _mends(suspect)
        if mends and _destroys(suspect, mends):
            return
        found += mends
    fix = _spliced(line, found)
    if found and fix.replace("\n", "").isprintable():
        why = "; ".join(dict.fromkeys(each.why for each in found))
        yield FixCandidate(Suggestion(fix, why, NEAR_NAME))


def _suspects(inquiry: Inquiry, here: Here) -> Iterator[Suspect]:
    """Each command that may have failed, in the folder where it ran."""
    failure, used = inquiry.failure, cache(lambda: _used(inquiry, here))
    is_blind, view = not failure.error.lines, here
    for command in failure.commands[:_MOST_COMMANDS]:
        if not command.words:
            continue
        text = failure.line[command.start : command.end]
        entered = view.following(text)
        seen_from = entered if command.program == "git" else view
        yield Suspect(command, failure, seen_from, used, is_blind)
        stages = command.program in with_role("staging")
        if command.program in with_role("change-folder"):
            if entered is view:
                return  # what follows never ran, or ran who knows where
            view = entered
        elif is_blind and failure.exit_code != _NOT_FOUND and not stages:
            return  # it may have failed, and have been about to make what the next one misses


def _mends(suspect: Suspect) -> list[Respelling]:
    from .programs import is_unknown, program_meant

    if not suspect.failure.line.isascii():
        from .pasted import plain_marks

        if mends := list(plain_marks(suspect)):
            return mends
    if not is_unknown(suspect):
        ran_another = suspect.is_blind and suspect.failure.exit_code == _NOT_FOUND
        is_script = "/" in suspect.words[0] or suspect.words[0] in with_role("shell", "staging")
        return [] if ran_another and not is_script else _arguments_meant(suspect)
    if not (program := program_meant(suspect)):
        return []
    if program.end > suspect.command.words[0].end:
        return [program]
    # The program never saw its arguments, so they may hold a second slip: `gti stauts`.
    from .choices import choices_meant

    first, *rest = suspect.command.words
    command = suspect.command._replace(words=[first._replace(value=program.text), *rest])
    return [program, *choices_meant(suspect._replace(command=command, is_blind=True))]


def _arguments_meant(suspect: Suspect) -> list[Respelling]:
    from .choices import choices_meant
    from .files import module_meant, paths_meant
    from .project import folder_meant, refs_meant, tasks_meant

    if below := folder_meant(suspect):
        return [below]
    by_word: dict[int, Respelling] = {}
    for finder in (refs_meant, tasks_meant, choices_meant, module_meant, paths_meant):
        for mend in finder(suspect):
            by_word.setdefault(mend.start, mend)
    starts = [word.start for word in suspect.command.words]
    return [
        mend
        for start, mend in by_word.items()
        if start not in starts[1:]
        or not names_a_package(suspect.words, starts.index(start))
        or _is_option_or_its_file(suspect, starts.index(start))
    ]


def _is_option_or_its_file(suspect: Suspect, at: int) -> bool:
    return suspect.words[at].startswith("-") or suspect.words[at - 1] in ("-r", "-f", "-i")


def _destroys(suspect: Suspect, mends: list[Respelling]) -> bool:
    """A guess must never be what a command deletes or forces, nor what makes it do so."""
    fixed = _spliced(suspect.failure.line[: suspect.command.end], mends)
    fixed = fixed[suspect.command.words[0].start :]
    return any(
        is_destructive(fixed[command.words[0].start : command.end])
        or command.program in ("rmdir", "unlink")
        for command in split_commands(fixed)
        if command.words
    )


def _spliced(line: str, mends: list[Respelling]) -> str:
    for start, end, text, _ in sorted(mends, reverse=True):
        line = line[:start] + text + line[end:]
    return line


def _used(inquiry: Inquiry, here: Here) -> set[str]:
    """The words of this shell's latest commands, and of the latest fixes."""
    index = inquiry.workspace.index
    query = "SELECT correction FROM details ORDER BY row DESC LIMIT ?"
    rows = index.tolerating(lambda: index.db.execute(query, (_LATEST_FIXES,)).fetchall(), [])
    text = "\n".join([here.history, *(row[0] or "" for row in rows)])
    return {*text.split(), *re.findall(r"[\w.+-]+", text)}
