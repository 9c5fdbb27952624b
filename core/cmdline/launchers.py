"""The command that another one starts: `sed …` in `find . -exec sed … +`. Lean."""

from ...data.programs import LAUNCHERS, STAND_INS
from .parse import Command, Word
from .word_forms import family, is_flag

_DEEPEST = 3


def with_launched(command: Command) -> list[Command]:
    """`command`, the one that it starts, and so on. The words ahead of each are its prefix."""
    found = [command]
    while len(found) <= _DEEPEST and (words := _launched_words(found[-1])):
        outer = found[-1]
        prefix = outer.prefix + outer.words[: outer.words.index(words[0])]
        found.append(outer._replace(prefix=prefix, words=words, redirections=[]))
    return found


def _launched_words(command: Command) -> list[Word]:
    program, rest = family(command.program), command.words[1:]
    if rest and STAND_INS.get(program) == rest[0].value:
        return rest
    if program not in LAUNCHERS:
        return []
    openers, with_value, operands, _ = LAUNCHERS[program]
    values = [word.value for word in rest]
    opened = (at + 1 for at, value in enumerate(values) if value in openers.split())
    start = next(opened, len(values)) if openers else 0
    while start < len(values) and is_flag(values[start]):
        start += 1 + (values[start] in with_value.split())
    start += operands
    closed = (at for at in range(start, len(values)) if values[at] == ";" or _is_plus(values, at))
    return rest[start : next(closed, None)]


def _is_plus(values: list[str], at: int) -> bool:
    return values[at - 1 : at + 1] == ["{}", "+"]
