"""Lining a fix up with the line that failed: which command it mends, and which words."""

import re
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from ..cmdline.parse import Command, Word, main_command, split_commands
from ..cmdline.programs import with_role
from ..cmdline.word_forms import arguments, is_flag, is_near, is_trimming, mentions, shape
from ..output.error_text import ErrorText

_MOST_COMMANDS = 20
_MOST_WORDS = 200
# Words that a sentence has and a command line hardly ever does.
_SMALL_WORDS = (
    "a an the this that these it its is are was be you your we i should must need needs needed"
    " instead because first please forgot don't dont doesn't never always rather when then with"
    " without before after to of for and or not try using again just"
)
_VERBS = "use run try check ask see add remove prefer avoid ensure remember fix ignore"
_PROSE, _IMPERATIVES = set(_SMALL_WORDS.split()), set(_VERBS.split())


class Mended(NamedTuple):
    failed: Command
    fixed: Command
    before: list[Command]
    """Steps that the fix puts ahead of it."""
    after: list[Command]


class WordChange(NamedTuple):
    """`old`, which starts at word `at` of the failed command, became `new`."""

    at: int
    old: list[Word]
    new: list[Word]


def is_prose(correction: str, failed: str = "") -> bool:
    """Whether a correction is advice in words rather than a command to run."""
    known = {word.raw for command in split_commands(failed) for word in command.words}
    commands = [command for command in split_commands(correction) if command.words]
    for command in commands[:_MOST_COMMANDS]:
        first = command.words[0].raw
        if first not in known and _opens_a_sentence(first):
            return True
        new = [word.raw for word in command.words if word.raw not in known]
        if command.program not in with_role("print") and _read_as_a_sentence(new):
            return True
    return not split_commands(correction)


def _opens_a_sentence(word: str) -> bool:
    capitalised = word[0].isupper() and re.fullmatch(r"[A-Za-z']+[,:.!]?", word)
    opener = word in _IMPERATIVES or word in _PROSE or word[-1] in ":," or word[0] in "`-"
    other_language = word[0].isalpha() and not word.isascii()
    return bool(capitalised and word not in with_role("interpreter")) or opener or other_language


def _read_as_a_sentence(words: list[str]) -> bool:
    small = [word for word in words if word.rstrip(".,") in _PROSE]
    if small not in ([], ["i"], ["a"]):
        return True
    return any(re.match(r"\w+'(?:t|s|re|ll|ve)\b(?!')|[a-z]+[.!]$", word) for word in words)


def mended_command(line: str, fix: str, error: ErrorText) -> Mended | None:
    """The one command that the fix changes or prepares for, if there is just one."""
    old, new = _without_filters(split_commands(line)), _without_filters(split_commands(fix))
    if not (_is_manageable(old) and _is_manageable(new)):
        return None
    if len(old) > 1 and old[0].program == "cd" and all(each.program != "cd" for each in new):
        if mentions(error.text, "cd") or _keys(old[1:]) == _keys(new):
            return None
        old = old[1:]  # the shell was there already when the fix was typed
    old, new = _without_shared_start(old, new)
    if len(new) > len(old) > 1 and _keys(new[-len(old) :]) == _keys(old):
        subject = _blamed_in_chain(old, line, error)
        return Mended(subject, subject, new[: -len(old)], []) if subject.words else None
    while len(old) > 1 and len(new) > 1 and _keys(old[-1:]) == _keys(new[-1:]):
        old, new = old[:-1], new[:-1]
    if len(old) > 1 and _only_last_retyped(old, new):
        old = old[-1:]
    return _with_counterpart(old[0], new) if len(old) == 1 and old[0].words else None


def _is_manageable(chain: list[Command]) -> bool:
    return 0 < len(chain) <= _MOST_COMMANDS and all(len(c.words) <= _MOST_WORDS for c in chain)


def _without_shared_start(
    old: list[Command], new: list[Command]
) -> tuple[list[Command], list[Command]]:
    if len(new) > 1 and new[0].program == "cd" and _keys(new[:1]) == _keys(old[:1]):
        old, new = old[1:], new[1:]
    while len(old) > 1 and len(new) > 1 and _keys(old[:1]) == _keys(new[:1]):
        old, new = old[1:], new[1:]
    return old, new


def _blamed_in_chain(chain: list[Command], line: str, error: ErrorText) -> Command:
    blamed = (each for each in chain if each.words and mentions(error.text, each.program))
    main = main_command(line)
    return next(blamed, main if main and main in chain else chain[0])


def _with_counterpart(failed: Command, fix: list[Command]) -> Mended | None:
    """The likest command of the fix, unless it reads from a pipe or uses other files."""
    at = max(range(len(fix)), key=lambda n: (_likeness(failed, fix[n]), n))
    piped = at and fix[at - 1].joiner in ("|", "|&")
    fixed = fix[at] if _files(failed) else _redirection_as_words(fix[at])
    if not fix[at].words or piped or _files(failed) != _files(fixed):
        return None
    return Mended(failed, fixed, fix[:at], fix[at + 1 :])


def _redirection_as_words(command: Command) -> Command:
    """`< in.txt` as two more words, which a rule can add like any others."""
    files = arguments(command)[len(command.words) :]
    if len(files) != 1 or len(command.redirections) != 1:
        return command
    whole = command.redirections[0]
    sign = whole.raw.removesuffix(files[0].raw).strip()
    words = [*command.words, Word(whole.start, whole.start + len(sign), sign, sign), *files]
    return command._replace(words=words, redirections=[])


def _only_last_retyped(old: list[Command], new: list[Command]) -> bool:
    """Whether the fix leaves out the start of a chain, which had done its work."""
    *done, last = old
    if any(each.joiner in ("|", "|&") or _keys([each])[0] in _keys(new) for each in done):
        return False
    alike = last.words and last.program == new[-1].program
    return bool(alike) and all(_likeness(each, new[-1]) < _likeness(last, new[-1]) for each in done)


def changes(old: list[Word], new: list[Word]) -> list[WordChange]:
    before, after = [_compared(word) for word in old], [_compared(word) for word in new]
    if sorted(before) == sorted(after) and (reordered := _reordering(old, new)):
        return reordered
    extra = len(before) - len(after)
    if extra > 0 and before[extra:] == after and before[:extra] == after[:extra]:
        # Typed twice: it is the second time that the next command must have too.
        return [WordChange(at, [old[at]], []) for at in range(extra, 2 * extra)]
    found = []
    for tag, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            found += _word_by_word(WordChange(i, old[i:j], new[k:m]))
    return found


def _reordering(old: list[Word], new: list[Word]) -> list[WordChange]:
    """Of the same words in another order: two operands swapped, or one option moved ahead."""
    before, after = [_compared(word) for word in old], [_compared(word) for word in new]
    moved = [at for at, word in enumerate(before) if word != after[at]]
    if len(moved) == 2 and not any(is_flag(before[at]) for at in moved):
        return [WordChange(at, [old[at]], [new[at]]) for at in moved]
    for at, flag in enumerate(before):
        rest, to = before[:at] + before[at + 1 :], after.index(flag)
        if is_flag(flag) and to < at and rest == after[:to] + after[to + 1 :]:
            return [WordChange(to, [], [new[to]]), WordChange(at, [old[at]], [])]
    return []


def _word_by_word(change: WordChange) -> list[WordChange]:
    """Split a change so that each part replaces one word, or one phrase that gets quoted."""
    at, old, new = change
    if len(old) < 2:
        return [change]
    if phrase := _joined(old, new):
        i, j, k = phrase
        left, right = WordChange(at, old[:i], new[:k]), WordChange(at + j, old[j:], new[k + 1 :])
        parts = [
            *_word_by_word(left),
            WordChange(at + i, old[i:j], [new[k]]),
            *_word_by_word(right),
        ]
        return [part for part in parts if part.old or part.new]
    parts, rest = [], new
    for i, word in enumerate(old):
        akin = [k for k, other in enumerate(rest) if _akin(word.value, other.value)]
        later = any(_akin(other.value, rest[0].value) for other in old[i + 1 :]) if rest else True
        taken = len(rest) if i == len(old) - 1 else akin[0] + 1 if akin else int(not later)
        parts.append(WordChange(at + i, [word], rest[:taken]))
        rest = rest[taken:]
    return parts


def _joined(old: list[Word], new: list[Word]) -> tuple[int, int, int] | None:
    """Where `old[i:j]` became the one word `new[k]`."""
    values = [word.value for word in old]
    for k, word in enumerate(new):
        for i in (i for i, value in enumerate(values) if value and word.value.startswith(value)):
            glue = word.value[len(values[i]) :][:1]
            for j in range(i + 2, len(old) + 1) if glue in (" ", "-", "_") else ():
                if glue.join(values[i:j]) == word.value:
                    return i, j, k
    return None


def _akin(first: str, second: str) -> bool:
    if min(len(first), len(second)) < 3:
        return is_flag(first) and is_flag(second)
    return first in second or second in first or is_near(first, second)


def _compared(word: Word) -> str:
    """Quoting makes a difference only to a word that the shell would otherwise expand."""
    expands = shape(word.value) in ("glob", "url") and any(sign in word.value for sign in "*?[")
    expands = expands or ("(" in word.value and " " not in word.value)
    if word.raw != word.value and (expands or "$" in word.value):
        return f"{word.value} "
    return word.value


def _keys(commands: list[Command]) -> list[list[str]]:
    return [[_compared(word) for word in each.prefix + arguments(each)] for each in commands]


def _files(command: Command) -> list[str]:
    return [word.value for word in arguments(command)[len(command.words) :]]


def _likeness(failed: Command, other: Command) -> float:
    old, new = ({word.value for word in each.words} for each in (failed, other))
    return len(old & new) / len(old | new) + (failed.program == other.program) / 2


def _without_filters(commands: list[Command]) -> list[Command]:
    return commands[:1] + [each for last, each in pairwise(commands) if not is_trimming(last, each)]
