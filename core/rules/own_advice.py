"""The failing program's own advice, where it names exactly one replacement. On the hook path."""

import re
import shlex
from typing import NamedTuple

from ...data.advice import OFFERS
from ...data.names import SUBCOMMANDS_OF
from ..cmdline.parse import Command, split_commands
from ..cmdline.slips import clear_winner, near_names
from ..cmdline.word_forms import distance, is_flag, is_named, is_near
from ..output.error_text import ErrorText, unwrap
from ..output.phrases import search
from .apply import Failure
from .foreign_words import may_advise, may_respell

_REFERENCES = {"help", "--help", "-h", "-?"}


class OwnAdvice(NamedTuple):
    fix: str
    program: str


def own_advice(failure: Failure) -> OwnAdvice | None:
    line, offers = failure.line, set[OwnAdvice]()
    for command in failure.commands:
        if 0 < len(command.words) <= 100:
            found = (
                _said_twice(command, failure.error)
                or _whole_commands(command, failure.error)
                or _respellings(command, failure.error)
            )
            for start, end, text in found:
                # Of a program that was not found, it is the shell that speaks.
                speaker = command.program if end > command.words[0].end else "the shell"
                offers.add(OwnAdvice(line[:start] + text + line[end:], speaker))
    if len(offers) != 1:
        return None
    advice = offers.pop()
    sound = advice.fix.isprintable() and "REDACTED" not in advice.fix and advice.fix != line
    return advice if sound and not _passes_over_nearer(failure, advice.fix) else None


def _passes_over_nearer(failure: Failure, fix: str) -> bool:
    """npm offers `set` for `tset`, though `test` is the likelier slip."""
    for typed, advised in zip(failure.commands, split_commands(fix), strict=False):
        if typed.words[1:] and len(typed.words) == len(advised.words):
            wrong, right = typed.words[1].value, advised.words[1].value
            known = SUBCOMMANDS_OF.get(typed.program, "").split()
            if wrong != right and clear_winner(near_names(wrong, [*known, right])) not in (
                "",
                right,
            ):
                return True
    return False


def _said_twice(command: Command, error: ErrorText) -> set[tuple[int, int, str]]:
    """`git git status`: the program refuses its own name, and what it offers for that is noise."""
    first, *rest = command.words
    if len(rest) < 2 or rest[0].value != first.value:
        return set()
    name = re.escape(first.value)
    refused = rf"""['"`‘“«„/]{name}['"`’”»“]|\b{name}\W+{name}\b|(?:command|operation):? {name}\b"""
    return {(first.start, rest[0].end, first.raw)} if re.search(refused, error.text) else set()


def _whole_commands(command: Command, error: ErrorText) -> set[tuple[int, int, str]]:
    """Commands for the same program that still do what was asked, on a line or in quotes."""
    typed = [word.value for word in command.words]
    end = typed.index("--") if "--" in typed else None
    operands = [word for word in typed[1:end] if not is_flag(word)]
    found = set()
    for text in _command_texts(command.program, error) if operands else ():
        parsed = split_commands(text)
        words = [word.value for word in parsed[0].words][1:] if parsed else []
        if _does_what_was_asked(words, typed, operands):
            if len(parsed) > 1 or parsed[0].redirections or re.search(r"[<\[$`]|\.\.\.", text):
                return set()  # a pattern to fill in, which is one more choice
            if not may_advise([command.program, *typed[1:]], [command.program, *words]):
                return set()
            advised = _with_typed_options(command, words, operands)
            found.add((command.words[0].start, command.words[-1].end, advised))
    return found


def _does_what_was_asked(advised: list[str], typed: list[str], operands: list[str]) -> bool:
    if _REFERENCES.intersection(advised) or set(advised) <= set(typed):
        return False
    return all(any(is_near(operand, word) for word in advised) for operand in operands)


def _with_typed_options(command: Command, advised: list[str], operands: list[str]) -> str:
    """Options that the advice leaves out still apply, unless it has its own form of them."""
    rest = [
        word.raw
        for word in command.words[1:]
        if word.value not in operands
        and not any(_is_same_option(word.value, other) for other in advised)
    ]
    return " ".join([command.words[0].raw, *map(shlex.quote, advised), *rest])


def _is_same_option(typed: str, advised: str) -> bool:
    respelt = len(typed) > 3 and is_near(typed, advised)
    return is_flag(advised) and (respelt or typed.lower() == advised.lower())


def _command_texts(program: str, error: ErrorText) -> list[str]:
    texts, start = [], f"{program} "
    for number, line in enumerate(error.lines):
        # What a server or a usage summary says is not this program's advice.
        if start not in line or error.lowered[number].lstrip().startswith(
            ("remote:", "usage:", "or:")
        ):
            continue
        indented = re.match(rf"(?:\w+:|{re.escape(program)} \w+!?)?(?:\s\s|\t)\s*(?:\$ )?", line)
        if indented and line.startswith(start, indented.end()):
            texts.append(line[indented.end() :])
        elif re.search(r"\b(?:run|use|try|mean|similar)\b", error.lowered[number]):
            values = (unwrap(chunk)[1] for chunk in error.chunks(number))
            texts += (value for value in values if value.startswith(start))
    return texts[:20]


def _respellings(command: Command, error: ErrorText) -> set[tuple[int, int, str]]:
    """The word that the error complains of, with the one word that it offers in its place."""
    offered: set[str] = set()
    complaint = ""
    for number, line in enumerate(error.lowered):
        if end := offer_begins(line):
            complaint = complaint or "\n".join([*error.lines[:number], error.lines[number][:end]])
            offered |= _offered(error, number, end)
    offered -= {word.value for word in command.words}
    if len(offered) != 1:
        return set()
    right = offered.pop()
    suspects = command.words if "not found" in complaint else command.words[1:]
    named = [word for word in suspects if is_named(word.value, complaint)]
    # git, of `-amend`, gives only the right form.
    named += (word for word in suspects if f"-{word.value}" == right)
    wrong = min(named, key=lambda word: distance(word.value, right), default=None)
    if not wrong or not _could_be_meant(wrong.value, right):
        return set()
    if wrong.value == f"{right}.":
        return {(wrong.start, wrong.end, f"{shlex.quote(right)} .")}
    if is_flag(wrong.value) and not is_flag(right):
        right = wrong.value[: len(wrong.value) - len(wrong.value.lstrip("-"))] + right
    if is_flag(right) and not is_flag(wrong.value):
        return set()
    words = [word.value for word in command.words]
    if not may_respell(words, command.words.index(wrong), right):
        return set()
    return {(wrong.start, wrong.end, shlex.quote(right))}


def _could_be_meant(typed: str, offered: str) -> bool:
    # gcc offers `-std=c11` for `-std=c19`, and the bare start `-Wa,` for `-Wal`.
    numbers = [re.findall(r"\d+", word) for word in (typed, offered)]
    if (all(numbers) and numbers[0] != numbers[1]) or re.search(r" |[,=]$", offered):
        return False
    slips = distance(typed, offered)
    # git offers `rebase` for `erase`.
    alike = typed.lstrip("-")[:1] == offered.lstrip("-")[:1] or sorted(typed) == sorted(offered)
    return slips <= 1 or (alike and slips <= len(offered) // 3)


def offer_begins(lowered: str) -> int:
    """Where in this line the words that are offered begin, or 0."""
    found = search("|".join(OFFERS), lowered)
    return found.end() if found else 0


def _offered(error: ErrorText, number: int, cue_end: int) -> set[str]:
    rest = error.lines[number][cue_end:]
    if quoted := re.findall(r"""['"`‘“„«]([^'"`’”“»]+)['"`’”“»]""", rest):
        return set(quoted)
    listed = set()
    for below in range(number + 1, len(error.lines)):
        if not error.lines[below][0].isspace():
            break
        listed.add(unwrap(error.chunks(below)[0])[1])
    return listed or {word.strip("?.,:)：？") for word in rest.split()} - {"", "or"}
