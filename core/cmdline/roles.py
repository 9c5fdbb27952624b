"""One simple command of a line, and the part it plays when someone is mending a failure."""

import re
from functools import lru_cache
from typing import NamedTuple

from .failure import is_question
from .parse import split_commands


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FILTERS = _words("head tail less more cat tee wc sort uniq cut tr column grep egrep rg awk sed")
_LOOKS = _FILTERS | _words(
    "ls ll la l dir eza exa tree pwd bat file stat du df find fd type whereis man info tldr help "
    "echo printf printenv env id whoami ps top htop lsof ss netstat history clear date uname "
    "sleep true : jq xxd od strings readlink realpath ldd nl zcat learn-tui"
)
_LOOKING_VERBS = _words(
    "status log show diff list ls ps info help version doc view search blame reflog describe "
    "inspect logs tasks freeze outdated why tree ls-files ls-remote rev-parse"
)
# `git branch` lists; `git branch NAME` acts.
_LISTING_VERBS = _words("branch tag remote run config images env")
_ASKING_OPTIONS = _words("--help --version --dry-run --list --usage --collect-only -help -version")
_EDITORS = _words("vi vim nvim nano emacs hx micro code subl kak ed patch apply_patch tee")
_FILE_TOOLS = _words("rm mv cp ln touch mkdir rmdir chmod chown")
_STAGING = _words("cd pushd export set unset source .")
PREPARING_WORDS = _words(
    "install i ci add init sync pull fetch stash update upgrade tidy download generate configure "
    "migrate build compile start up login auth trust allow use activate venv kill pkill config "
    "clean restore create new cmake"
)
_CHECKING = re.compile(
    r"(?:^|[^a-z])(?:(?:py|unit|c|vi|doc)?tests?|[a-z]*lint|checks?|typecheck|vet|clippy|build|fmt"
    r"|verify|spec|rspec|jest|mocha|tox|mypy|pyright|ruff|flake8|tsc|phpunit)(?![a-z])"
)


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
        prefix = [word for word in self.prefix if word != "time"]
        special = [bool(re.search(r"[^\w./:=@,+-]", word)) for word in self.words]
        return *prefix, *zip(self.words, map(min, self.quoted, special), strict=True)

    @property
    def operands(self) -> list[str]:
        rest = self.words[3:] if self.words[1:2] == ("-C",) else self.words[1:]
        return [word for word in rest if not is_option(word)]

    @property
    def verb(self) -> str:
        """The subcommand, if the first operand could be one."""
        first = "".join(self.operands[:1])
        return first if re.fullmatch(r"[a-z][a-z:-]*", first) else ""

    @property
    def has_subcommands(self) -> bool:
        return not (self.program in _LOOKS or self.handles_files or self.stages)

    @property
    def stages(self) -> bool:
        return not self.words or self.program in _STAGING

    @property
    def filters(self) -> bool:
        return self.piped_into and self.program in _FILTERS

    @property
    def handles_files(self) -> bool:
        return self.program in _FILE_TOOLS

    @property
    def asks_for_help(self) -> bool:
        return not _ASKING_OPTIONS.isdisjoint(self.words) or self.words[1:] in (("-h",), ("-V",))

    @property
    def edits(self) -> bool:
        if self.program in ("sed", "perl"):
            return any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in self.words)
        if self.program in _EDITORS:
            return not self.filters
        return self.writes and self.program in _LOOKS

    @property
    def looks(self) -> bool:
        if self.edits or self.handles_files or self.stages:
            return False
        if self.program in _LOOKS or self.question or self.asks_for_help:
            return True
        if self.verb in _LISTING_VERBS and len(self.operands) == 1:
            return True
        return not _LOOKING_VERBS.isdisjoint(self.operands[:1]) or self.operands[1:2] == ["list"]

    @property
    def prepares(self) -> bool:
        named = not PREPARING_WORDS.isdisjoint([self.program, *self.operands[:2]])
        return named or self.stages or self.handles_files

    @property
    def checks(self) -> bool:
        """Whether its name says that it tests, lints or builds."""
        if not self.has_subcommands or self.program == "git":
            return False
        named = [word.rpartition("/")[2] for word in self.operands[:2]]
        named += [word for word in self.words if word == "--check"]
        return any(_CHECKING.search(word) for word in (self.program, *named))


def is_option(word: str) -> bool:
    return word.startswith("-") and len(word) > 1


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
