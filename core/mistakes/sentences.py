"""Wording a failure and its remedy for the digest. Facts only: an order reads as an injection."""

from typing import NamedTuple

from ..cmdline.destructive import is_destructive
from ..cmdline.disguise import is_disguised
from ..cmdline.harm import harm_in
from ..cmdline.parse import Command, split_commands
from ..cmdline.roles import steps_of
from ..cmdline.word_forms import abridged
from ..learnings.learning import Learning
from ..redaction.redact import REDACTED
from ..rules.apply import Failure
from ..rules.remedy import (
    ANOTHER_WAY,
    ANY_COMMAND,
    ANY_NAME,
    ANY_OWNER,
    ARROW,
    FILES,
    QUOTING,
    RETRY,
    SWAP,
    cure_in,
    swapped,
)
from ..rules.sightings import is_fixer
from ..rules.signs import FIXER
from ..text import code_span, counted
from .group_remedies import GroupRemedy

_LONGEST_COMMAND = 120
_LONGEST_WORD = 60


class Sentence(NamedTuple):
    spared: float
    """About how many sessions it would have spared."""
    text: str


def failed(command: str, sessions: int, fault: str) -> str:
    why = f" ({fault})" if fault and not fault.startswith("exit ") else ""
    return f"{code_span(command)} failed in {counted(sessions, 'session')}{why}"


def warned(command: str) -> str:
    return code_span(command) + (" (destructive)" if is_destructive(command) else "")


def of_remedy(remedy: GroupRemedy) -> Sentence | None:
    spared = remedy.sessions - 0.5
    if remedy.kind == RETRY:
        opening = failed(remedy.shape, remedy.sessions, remedy.fault)
        if remedy.sign.startswith(FIXER):
            ending = "a hook had changed files, and it passed once they were added."
            return Sentence(spared, f"{failed('git commit', remedy.sessions, '')}: {ending}")
        if remedy.fault:
            met = f"A {remedy.fault}" if " " in remedy.fault else remedy.fault
            often = counted(remedy.sessions, "session")
            opening = f"{met} stopped commands such as {code_span(remedy.shape)} in {often}"
        return Sentence(spared, f"{opening}; a plain retry cured it.")
    if remedy.kind == SWAP:
        return _of_swap(remedy)
    if remedy.kind == ANOTHER_WAY:
        old, _, new = remedy.text.partition(ARROW)
        if REDACTED in remedy.text or harm_in(old, new) or is_disguised(new, old):
            return None
        text = f"{failed(old, remedy.sessions, remedy.fault)}; {warned(new)} worked."
        return Sentence(spared, text)
    example = "".join(it.command for it in remedy.examples[:1])
    if REDACTED in remedy.text or harm_in(example, f"{remedy.text} && {example}"):
        return None
    if remedy.text.startswith("cd ") and "&&" not in remedy.text:
        return None  # it holds for one folder only, and the hint gives it there
    step, how = warned(remedy.text), ""
    if FILES in remedy.text or ANY_NAME in remedy.text:
        real = min((cure_in(it.cured_by).text for it in remedy.examples), key=len, default="")
        is_brief = 0 < len(real) <= _LONGEST_COMMAND
        step, how = warned(real) if is_brief else step, ", given the path that the error names"
    if any(map(is_fixer, steps_of(remedy.text))):
        check = remedy.shape + (" --check" if " --check" in example else "")
        opening = failed(check, remedy.sessions, "formatting, or other fixable findings")
        return Sentence(spared, f"{opening}; {step} mends them{how}.")
    opening = failed(remedy.shape, remedy.sessions, remedy.fault)
    return Sentence(spared, f"{opening}; it passes after {step}{how}.")


def _of_swap(remedy: GroupRemedy) -> Sentence | None:
    old, _, new = remedy.text.partition(ARROW)
    spared, often = remedy.sessions - 0.5, counted(remedy.sessions, "session")
    if old.startswith("cd ") and new == ANY_COMMAND:
        opening = failed(old, remedy.sessions, remedy.fault)
        return Sentence(spared, f"{opening}; the shell had stayed there since an earlier command.")
    if old.startswith(ANY_OWNER):
        opening = f"Commands such as {code_span(remedy.shape)} guessed a repository's owner"
        return Sentence(spared, f"{opening} in {often}; the right name is {code_span(new)}.")
    lines = ((_from_its_folder(it), it.error_output) for it in remedy.examples)
    fixes = ((line, swapped(remedy.text, Failure(line, error, None))) for line, error in lines)
    pairs = [changed_part(*pair) for pair in fixes if pair[1] and not harm_in(*pair)]
    if not pairs:
        return None
    wrong, right = min(
        filter(all, pairs), key=lambda pair: ("…" in pair[1], len(pair[1])), default=(old, new)
    )
    instance = f", as in {warned(right)}." if right != new and "…" not in right else "."
    if remedy.text == QUOTING:
        text = f"The shell refused an unquoted pattern in {often}; quotes cure that{instance}"
    elif new == ANY_COMMAND:
        opening = failed(old.removesuffix(f" {ANY_COMMAND}"), remedy.sessions, remedy.fault)
        text = f"{opening}; commands work without it{instance}"
    elif old in wrong:
        opening = failed(old, remedy.sessions, remedy.fault)
        text = f"{opening}; {warned(new)} works in its place{instance}"
    else:
        opening = failed(wrong, remedy.sessions, remedy.fault)
        text = f"{opening}; {warned(right)} works in its place."
    return Sentence(spared, text)


def _from_its_folder(failure: Learning) -> str:
    folder = failure.working_dir.rstrip("/")
    return failure.command.replace(f" {folder}/", " ") if folder else failure.command


def changed_part(command: str, fix: str) -> tuple[str, str]:
    """The two lines without what they share at their ends; ("", "") if that is not brief."""
    old, new = _parts(command), _parts(fix)
    while old[1:] and new[1:] and old[0] == new[0]:
        del old[0], new[0]
    while old[1:] and new[1:] and old[-1] == new[-1]:
        del old[-1], new[-1]
    sides = " && ".join(old), " && ".join(new)
    is_brief = all(0 < len(it) <= _LONGEST_COMMAND and "\n" not in it for it in sides)
    return sides if is_brief and sides[0] != sides[1] else ("", "")


def _parts(line: str) -> list[str]:
    """Its pipelines, without redirected errors or what only trims the output."""
    parts: list[str] = []
    for step, command in zip(steps_of(line), split_commands(line), strict=True):
        if not step.piped_into:
            parts.append(_brief(command))
        elif step.program not in ("head", "tail"):
            parts[-1] += f" | {_brief(command)}"
    return parts


def _brief(command: Command) -> str:
    files = [word for word in command.redirections if not word.raw.startswith("2>")]
    return abridged(command.prefix + command.words + files, _LONGEST_WORD)
