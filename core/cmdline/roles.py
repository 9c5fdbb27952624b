"""One simple command of a line, and the part it plays when someone is mending a failure."""

import re
from functools import lru_cache
from typing import NamedTuple

from .. import released_names
from .failure import is_question
from .parse import split_commands
from .programs import with_role
from .word_forms import extension, is_flag

__getattr__ = released_names(__name__)
PREPARING_WORDS = with_role("prepare")
_CHECK_ENDINGS = tuple(name[1:] for name in with_role("check") if name.startswith("*"))


class Step(NamedTuple):
    program: str
    words: tuple[str, ...]
    """The program as typed, then its arguments, without quotes."""
    prefix: tuple[str, ...]
    quoted: tuple[bool, ...]
    joiner: str
    piped_into: bool
    writes: bool
    """Its output is redirected into a file."""
    question: bool

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for two steps that do the same, wherever their output goes."""
        return _identity(self.prefix, self.words, self.quoted)

    @property
    def operands(self) -> list[str]:
        return _operands_in(self.words)[:]

    @property
    def verb(self) -> str:
        """The subcommand, if the first operand could be one."""
        return _verb_in(self.words)

    @property
    def has_subcommands(self) -> bool:
        return not (self.program in with_role("look") or self.handles_files or self.stages)

    @property
    def stages(self) -> bool:
        return not self.words or self.program in with_role("staging")

    @property
    def filters(self) -> bool:
        return self.piped_into and self.program in with_role("filter")

    @property
    def handles_files(self) -> bool:
        return self.program in with_role("file-tool")

    @property
    def asks_for_help(self) -> bool:
        alone = self.words[1:] in (("-h",), ("-V",))
        return alone or not with_role("ask-option").isdisjoint(self.words)

    @property
    def edits(self) -> bool:
        if self.program in with_role("edit-in-place"):
            return any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in self.words)
        if self.program in with_role("edit"):
            return not self.filters
        return self.writes and self.program in with_role("look")

    @property
    def looks(self) -> bool:
        if self.edits or self.handles_files or self.stages:
            return False
        if self.program in with_role("look") or self.question or self.asks_for_help:
            return True
        if self.verb in with_role("list-verb") and len(self.operands) == 1:
            return True
        return self.verb in with_role("look-verb") or self.operands[1:2] == ["list"]

    @property
    def prepares(self) -> bool:
        named = not PREPARING_WORDS.isdisjoint([self.program, *self.operands[:2]])
        return named or self.stages or self.handles_files

    @property
    def checks(self) -> bool:
        """Whether its name says that it tests, lints or builds."""
        if not self.has_subcommands or self.program == "git":
            return False
        if not with_role("check-option").isdisjoint(self.words):
            return True
        # `pip install pytest` only names one.
        operands = [] if self.verb in with_role("package-verb") else self.operands[:2]
        return any(map(_names_a_check, (self.program, *operands)))


# A tuple can keep nothing that it works out, and a step is asked these dozens of times.
@lru_cache(256)
def _operands_in(words: tuple[str, ...]) -> list[str]:
    rest = words[3:] if words[1:2] == ("-C",) else words[1:]
    return [word for word in rest if not is_flag(word)]


@lru_cache(256)
def _verb_in(words: tuple[str, ...]) -> str:
    first = "".join(_operands_in(words)[:1])
    return first if re.fullmatch(r"[a-z][a-z:-]*", first) else ""


@lru_cache(256)
def _identity(
    prefix: tuple[str, ...], words: tuple[str, ...], quoted: tuple[bool, ...]
) -> tuple[object, ...]:
    marked = [
        (word, is_quoted and bool(re.search(r"[^\w./:=@,+-]", word)))
        for word, is_quoted in zip(words, quoted, strict=True)
    ]
    return *[word for word in prefix if word != "time"], *marked


@lru_cache(256)
def _names_a_check(word: str) -> bool:
    name = word.rpartition("/")[2]
    stem = name.removesuffix(extension(name))
    parts = re.findall(r"[a-z]+", name) + re.findall(r"[a-z]+\d+", name)
    if any(part in with_role("check") or part.endswith(_CHECK_ENDINGS) for part in (name, *parts)):
        return True
    # `build.sh` and `make build-docs` build the project; `build_index.py` builds something else.
    deciding = parts if stem == name else re.findall(r"[a-z]+", stem)[-1:]
    return not with_role("build").isdisjoint(deciding)


@lru_cache(64)  # a waiting failure is looked at again with each later command
def steps_of(line: str) -> list[Step]:
    steps: list[Step] = []
    for command in split_commands(line):
        targets = [word.value for word in command.redirections if re.match(r"1?>[^&]", word.raw)]
        steps.append(
            Step(
                command.program,
                tuple(word.value for word in command.words),
                tuple(word.value for word in command.prefix),
                tuple(word.raw != word.value for word in command.words),
                command.joiner,
                bool(steps) and steps[-1].joiner in ("|", "|&"),
                any(not target.startswith("/dev/") for target in targets),
                is_question(command),
            )
        )
    return steps
