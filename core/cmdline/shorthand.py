"""Spelling out a shell's and git's aliases, and putting them back into a fix. Lean."""

import os
import re
from collections.abc import Mapping

from .parse import Command, split_commands
from .programs import with_role
from .word_forms import mentions, subcommand_at

_DEEPEST = 4
_LONGEST_LINE = 4000
_LONGEST_CONFIG = 2**18
_SETTING = r"""\s*(?:\[([^\]]*)\])?\s*(?:([\w-]+)\s*=\s*((?:"[^"]*"|[^#;"])*))?"""


class Shorthand:
    """A line as it was typed, and as the programs in it saw it."""

    def __init__(
        self, typed: str, aliases: Mapping[str, str], cwd: str, environment: Mapping[str, str]
    ) -> None:
        self._aliases, self._cwd, self._environment = aliases, cwd, environment
        self._used: list[tuple[str, str]] = []
        self.line = typed
        for _ in range(_DEEPEST if len(typed) <= _LONGEST_LINE else 0):
            before = self.line
            for command in reversed(split_commands(before)):
                if command.words and not self._expand_shell_alias(command):
                    self._expand_git_alias(command)
            if self.line == before:
                break

    def as_typed(self, fix: str, error: str) -> str:
        """`fix` with the aliases back in it, unless the error spells the command out too."""
        for short, long in reversed(self._used):
            for command in reversed(split_commands(fix)):
                at = command.words[0].start if command.words else len(fix)
                if f"{fix[at:]} ".startswith(f"{long} ") and not mentions(error, fix[at:]):
                    fix = fix[:at] + short + fix[at + len(long) :]
        return fix

    def _expand_shell_alias(self, command: Command) -> bool:
        word = command.words[0]
        meaning = self._aliases.get(word.raw, "").strip()
        # `ls='ls --color'` and `cd=z` only dress up the command that they are named for.
        is_dressing = word.raw in meaning.split() or word.raw in with_role("staging")
        ahead = command.prefix[-1].raw if command.prefix else "="
        # The shell looks past `sudo` only if that is an alias which ends in a space.
        is_reached = "=" in ahead or self._aliases.get(ahead, "").endswith(" ")
        if not meaning or is_dressing or not is_reached:
            return False
        self._used.append((word.raw, meaning))
        self.line = self.line[: word.start] + meaning + self.line[word.end :]
        return True

    def _expand_git_alias(self, command: Command) -> None:
        at = subcommand_at([word.value for word in command.words])
        if command.program != "git" or at >= len(command.words):
            return
        word = command.words[at]
        meaning = git_aliases(self._cwd, self._environment).get(word.raw.lower(), "")
        # `!…` is a script, and other text may mean more to a shell than it does to git.
        if re.fullmatch(r"[\w =:,./@+-]+", meaning) and word.raw not in meaning.split():
            start = self.line[command.words[0].start : word.start]
            self._used.append((start + word.raw, start + meaning))
            self.line = self.line[: word.start] + meaning + self.line[word.end :]


def guessed_meaning(line: str, error: str) -> str:
    """`git push` for a `gp` or `g push` whose error advises `git push …`; else "".

    This is for where no shell has said what its aliases are.
    """
    short, _, rest = line.partition(" ")
    advised = len(short) <= 4 and re.search(r"(?m)^\s+([a-z]{3,}) ([a-z-]+) \S", error)
    if not advised or not re.fullmatch(r"[a-z]{1,4}", short) or short[0] != advised[1][0]:
        return ""
    program, verb = advised.groups()
    has_verb = rest.split()[:1] == [verb]
    if short == program or not re.search(".*".join(short), program if has_verb else program + verb):
        return ""
    if has_verb:
        return f"{program} {rest}"
    return f"{program} {verb} {rest}".strip() if short[1:] and rest[:1] in ("", "-") else ""


def git_aliases(cwd: str, environment: Mapping[str, str]) -> dict[str, str]:
    """From the user's configuration and the repository's. git itself is not started."""
    home = environment.get("HOME", "")
    settings = environment.get("XDG_CONFIG_HOME") or os.path.join(home, ".config")
    own = [os.path.join(settings, "git/config"), os.path.join(home, ".gitconfig")]
    files = [environment["GIT_CONFIG_GLOBAL"]] if "GIT_CONFIG_GLOBAL" in environment else own
    while not os.path.exists(os.path.join(cwd, ".git")) and cwd != os.path.dirname(cwd):
        cwd = os.path.dirname(cwd)
    aliases: dict[str, str] = {}
    for path in [*files, os.path.join(cwd, ".git/config")]:
        aliases |= _aliases_in(path, home, depth=2)
    return aliases


def _aliases_in(path: str, home: str, depth: int) -> dict[str, str]:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return {}
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        lines = file.read(_LONGEST_CONFIG).splitlines()
    aliases, section = {}, ""
    for found in filter(None, (re.match(_SETTING, line) for line in lines)):
        section = (found[1] or section).strip().lower()
        name, value = (found[2] or "").lower(), (found[3] or "").strip()
        value = value[1:-1] if re.fullmatch(r'"[^"]*"', value) else value
        if name and section == "alias":
            aliases[name] = value
        elif (section, name) == ("include", "path") and depth:
            included = home + value[1:] if value.startswith("~/") else value
            aliases |= _aliases_in(os.path.join(os.path.dirname(path), included), home, depth - 1)
    return aliases
