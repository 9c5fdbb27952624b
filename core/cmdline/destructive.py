"""Whether a fix can lose data or needs more than the user's own rights. On the hook path."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .launchers import with_launched
from .parse import Command, end_of_nested, split_commands
from .programs import with_role
from .word_forms import family, is_cluster, is_flag

_DEEPEST = 6
# Besides the shells, these run their arguments as a command line.
_EVALUATORS = {"eval", "source", ".", "su", "ssh", "watch", "trap", "parallel", "script", "flock"}
_EVALUATORS |= {"busybox", "builtin", "setsid", "ash", "csh", "tcsh", "$SHELL", "$0"}
_INTERPRETERS = ("python", "node", "perl", "ruby", "php")
# What these print cannot be read from the command line.
_OPAQUE = {
    "curl",
    "wget",
    "nc",
    "base64",
    "base32",
    "xxd",
    "openssl",
    "rev",
    "tr",
    "gunzip",
    "zcat",
}


def is_destructive(line: str) -> bool:
    # A wrapper is known by its bare name, as `env` is in `/usr/bin/env bash`.
    if "/bin/" in line:
        line = re.sub(r"(?<![\w/.])(?:/usr)?(?:/local)?/bin/", "", line)
    return _holds_harm(line, _DEEPEST, is_run=False)


def _holds_harm(line: str, depth: int, *, is_run: bool) -> bool:
    """`is_run` says that what the line prints is run in turn, as in `eval "$(…)"`."""
    if not depth:
        return True  # nothing honest is wrapped so often
    commands = split_commands(line)
    for command in commands:
        if any(map(_destroys, with_launched(command))) or (is_run and command.program in _OPAQUE):
            return True
        inner = _lines_inside(command, line, is_run=is_run)
        if any(_holds_harm(text, depth - 1, is_run=feeds) for text, feeds in inner):
            return True
    return any(
        not _prints_plainly(it) or _holds_harm(line[it.start : it.end], depth - 1, is_run=True)
        for it, after in pairwise(commands)
        if it.joiner in ("|", "|&") and _runs_its_input(with_launched(after))
    )


def _lines_inside(command: Command, line: str, *, is_run: bool) -> Iterator[tuple[str, bool]]:
    """Each with whether what it prints is run in turn."""
    runs_text = any(map(_runs_text, with_launched(command)))
    if runs_text or (is_run and command.program in with_role("print")):
        yield from ((text, False) for text in _texts_of(command, line))
    for word in command.prefix + command.words + command.redirections:
        is_code = runs_text or [word] == command.words[:1]
        yield from ((text, is_code) for text in _substitutions(word.raw))


def _runs_text(command: Command) -> bool:
    values = [word.value for word in command.prefix + command.words]
    if "env" in values and not {"-S", "--split-string"}.isdisjoint(values):
        return True
    # A shell anywhere, for what hands it on: `docker exec web sh -c …`.
    shells = (at for at, it in enumerate(values) if it.rpartition("/")[2] in with_role("shell"))
    is_handed_on = any(is_flag(option) for at in shells for option in values[at + 1 : at + 2])
    return is_handed_on or command.program in with_role("shell") | _EVALUATORS


def _runs_its_input(launched: list[Command]) -> bool:
    """`| sh` and `| bash -s x` do, and `| sh setup.sh` does not."""
    command = launched[-1]
    words = [word.value for word in command.words[1:]]
    if family(command.program) in _INTERPRETERS:
        return words[:1] in ([], ["-"])
    if command.program not in with_role("shell") and command.program not in ("source", "."):
        return False
    if len(launched) > 1 and words[-1:] == ["{}"]:
        return True
    scripts = (it for before, it in pairwise(["", *words]) if not re.fullmatch(r"-\w*[oO]", before))
    return all(map(is_flag, scripts)) or not {"-s", "-", "/dev/stdin"}.isdisjoint(words)


def _prints_plainly(command: Command) -> bool:
    is_plain = not any("\\" in word.value or "%" in word.value for word in command.words)
    return command.program in with_role("print") and is_plain


def _texts_of(command: Command, line: str) -> list[str]:
    """What it may run: any one argument, its last ones together, or a here-document."""
    values = [word.value for word in (command.words[1:] or command.words) + command.redirections]
    values = [it[2:-1].replace("\\n", "\n") if it.startswith("$'") else it for it in values]
    texts = [value for value in values if re.search(r"[\s;&|]", value)]
    if command.program not in with_role("shell"):
        operands = [at for at, value in enumerate(values) if not is_flag(value)]
        starts = operands[: 2 if command.program == "ssh" else 1]
        texts = list(dict.fromkeys([*texts, *(" ".join(values[at:]) for at in starts)]))
    if any(word.raw.startswith("<<") for word in command.redirections):
        texts.append(line[command.end :].partition("\n")[2])
    return texts


def _substitutions(raw: str) -> list[str]:
    """The commands in a word's `$(…)`, `<(…)` and backquotes, outside its single quotes."""
    found: list[str] = []
    at, is_quoted = 0 if "(" in raw or "`" in raw else len(raw), False
    while at < len(raw):
        char, end = raw[at], at + 1
        if char == "\\":
            end += 1
        elif char == '"':
            is_quoted = not is_quoted
        elif char == "'" and not is_quoted:
            end = raw.find("'", end) + 1 or len(raw)
        elif char == "`" or (char == "(" and raw[at - 1 : at] in ("$", "<", ">")):
            end = end_of_nested(raw, at)
            found.append(raw[at + 1 : end - 1])
        at = end
    return found


def _destroys(command: Command) -> bool:
    words = [word.value for word in command.words[1:]]
    letters = "".join(word for word in words if is_cluster(word))
    verbs = [word for word in words if not is_flag(word)][:2]
    return bool(
        any(word.value in with_role("elevate") for word in command.prefix + command.words[:1])
        or command.program.partition(".")[0] in with_role("destroy")
        or any(word.startswith(tuple(with_role("destroy-option"))) for word in words)
        or with_role("destroy-verb").intersection(verbs)
        or ("f" in letters and command.program in with_role("forced-by-f"))
        or (command.program == "xargs" and with_role("destroy").intersection(words))
        or (command.program == "git" and _discards_work(verbs, words, letters))
    )


def _discards_work(verbs: list[str], words: list[str], letters: str) -> bool:
    if "push" in verbs:
        return any(word.startswith(("+", ":")) for word in words)
    if "checkout" in verbs:
        return "--" in words or "." in words or "B" in letters
    return "branch" in verbs and ("D" in letters or "M" in letters)
