"""A program that was not found: one of this project's, or a slip for another. Lean."""

import os
import re
import shlex

from ....data.names import EVERYDAY_PROGRAMS, OTHER_PROGRAMS, SCRIPT_FOLDERS, SUBCOMMANDS_OF
from ... import paths
from ...cmdline.programs import with_role
from ...cmdline.slips import COMMON, LIKELY, OTHER_CASE, clear_winner, near_names, slip_cost
from ...cmdline.word_forms import extension, family
from ...output.faults import says
from .suspect import Respelling, Suspect, respelt

NOT_FOUND = 127
_EVERYDAY = frozenset(EVERYDAY_PROGRAMS.split())
# For a shell that has not told its own names.
_BUILTINS = frozenset(["cd", "export", "source", "alias", "exit", "history", "unset", "pushd"])


def is_unknown(suspect: Suspect) -> bool:
    """Whether the shell found no program for this command."""
    name, here = suspect.words[0], suspect.here
    if "/" in name or suspect.command.words[0].raw != name or "$" in name:
        return False
    if suspect.failure.exit_code == NOT_FOUND:
        blamed = suspect.blames(name)
    else:  # behind `sudo`, or ahead of a pipe
        blamed = not suspect.is_blind and says(suspect.lines_naming(name), "no-program")
    return blamed and name not in _BUILTINS | here.shell_names and not here.program(name)


def program_meant(suspect: Suspect) -> Respelling | None:
    name = suspect.words[0]
    if "".join(suspect.words[1:2]).startswith("="):
        return _assignment(suspect)
    return (
        _swapped(suspect)
        or _of_this_project(suspect, name)
        or _with_version(suspect)
        or _run_together(suspect)
        or _split_too_soon(suspect)
        or _mistyped(suspect)
    )


def _assignment(suspect: Suspect) -> Respelling | None:
    """`NAME = value`"""
    command = suspect.command
    name, *rest = command.words
    value = re.fullmatch(r"= ?(\S+|'[^']*'|\"[^\"]*\")", " ".join(word.raw for word in rest))
    if not value or value[1][0] == "=" or command.prefix or not name.value.isidentifier():
        return None
    form = "set {} {}" if suspect.here.shell == "fish" else "{}={}"
    why = "spaces around = make a command of the variable's name"
    return Respelling(name.start, rest[-1].end, form.format(name.value, value[1]), why)


def _swapped(suspect: Suspect) -> Respelling | None:
    """`gti`: the commonest slip of all needs no folder to be listed."""
    word = suspect.command.words[0]
    names = [name for name in _EVERYDAY if sorted(name) == sorted(word.value)]
    if len(names) != 1 or _is_real(word.value) or slip_cost(word.value, names[0]) != LIKELY:
        return None
    is_meant = _runs(suspect, names[0]) and not suspect.here.is_executable(word.value)
    return respelt(word, names[0], "program") if is_meant else None


def _of_this_project(suspect: Suspect, name: str) -> Respelling | None:
    """`name` where the shell does not look: a venv, `node_modules`, or among the scripts here."""
    command, here = suspect.command, suspect.here
    word = command.words[0]
    for folder in _own_folders(suspect):
        if not here.is_executable(path := os.path.join(folder, name)):
            continue
        text, why = shlex.quote(path), f"{name} is in {folder}, which is not on PATH"
        activate = f"{folder}/activate" + (".fish" if here.shell == "fish" else "")
        before = suspect.failure.line[: command.start].rstrip()
        stands_alone = not command.prefix and (not before or before.endswith(("&&", ";")))
        if folder.endswith(".bin") and here.program("npx"):
            text = f"npx {shlex.quote(name)}"
        elif stands_alone and not here.active_venv and folder != "." and here.exists(activate):
            text = f"source {shlex.quote(activate)} && {shlex.quote(name)}"
        return Respelling(word.start, word.end, text, why)
    return None


def _own_folders(suspect: Suspect) -> list[str]:
    here, folders = suspect.here, []
    for above in paths.upwards(here.folder):
        if here.exists(f"{above}/package.json"):
            folders.append(os.path.relpath(f"{above}/node_modules/.bin", here.folder))
    scripts = SCRIPT_FOLDERS.split() if here.git and not _is_real(suspect.words[0]) else []
    return [*(f"{venv}/bin" for venv in here.venvs), *folders, ".", *scripts]


def _with_version(suspect: Suspect) -> Respelling | None:
    """`python3` for `python`."""
    word = suspect.command.words[0]
    if word.value not in _EVERYDAY | {"sqlite", "lua"}:
        return None
    names = (name for name in suspect.here.programs if name.startswith(word.value))
    versions = sorted((name for name in names if family(name) == word.value), key=len)
    only = versions and all(name.startswith(versions[0]) or "3" in versions[0] for name in versions)
    return respelt(word, versions[0], "program") if only and _runs(suspect, versions[0]) else None


def _run_together(suspect: Suspect) -> Respelling | None:
    """`cd..`, `ls-la` and `gitstatus`."""
    word = suspect.command.words[0]
    for program in _EVERYDAY:
        rest = word.value.removeprefix(program)
        if rest == word.value or not rest or _is_real(word.value):
            continue
        letters = program in with_role("look") and rest[0] == "-" and len(rest) <= 4
        folder = program == "cd" and (rest in "~-" or suspect.here.is_folder(rest))
        verb = rest in SUBCOMMANDS_OF.get(program, "").split()
        if (letters or folder or verb) and _runs(suspect, program):
            why = f"{word.value} lacks a space after {program}"
            return Respelling(word.start, word.end, f"{program} {rest}", why)
    return None


def _split_too_soon(suspect: Suspect) -> Respelling | None:
    """`gi tstatus` and `g it status`."""
    word, *others = suspect.command.words
    for program in _EVERYDAY if others and not _is_real(word.value) else ():
        joined = word.value + others[0].raw
        rest = joined.removeprefix(program)
        known = not rest or rest in SUBCOMMANDS_OF.get(program, "").split()
        if rest != joined and known and program != word.value and _runs(suspect, program):
            why = f"a space is out of place in {word.value} {others[0].value}"
            return Respelling(word.start, others[0].end, f"{program} {rest}".strip(), why)
    return None


def _mistyped(suspect: Suspect) -> Respelling | None:
    word, here = suspect.command.words[0], suspect.here
    if _is_real(word.value):
        return None
    own = {name for folder in _own_folders(suspect)[:-1] for name in here.names(folder)}
    scripts = set(here.names()) if extension(word.value) else set()
    names = here.programs | here.shell_names | _BUILTINS | own | scripts
    costs = near_names(word.value, names)
    everyday = near_names(word.value, names & _EVERYDAY | {"python", "pip"}, lenience=1)
    costs |= {name: cost for name, cost in everyday.items() if cost <= COMMON}
    costs = {name: cost for name, cost in costs.items() if _is_likely(suspect, name, cost, own)}
    # What follows can vouch for a program that the word alone would not: `got status`.
    verb = "".join(suspect.words[1:2])
    vouched = [name for name, verbs in SUBCOMMANDS_OF.items() if verb in verbs.split()]
    costs = near_names(word.value, names.intersection(vouched), lenience=3) or costs
    if not (name := clear_winner(costs, suspect.used, lambda: _EVERYDAY)):
        return None
    if _runs(suspect, name):
        return respelt(word, name, "program")
    mended = suspect.command._replace(words=[word._replace(value=name)])
    return _of_this_project(suspect, name) or _with_version(suspect._replace(command=mended))


def _is_likely(suspect: Suspect, name: str, cost: int, own: set[str]) -> bool:
    """Any short word is near one of 5,000 programs, so the obscure ones need a telling slip."""
    typed = suspect.words[0]
    if cost == OTHER_CASE or extension(typed):
        return True
    if len(typed) < 3:  # `sl` is `ls`, but nothing says that `gt` is `git`
        return cost <= LIKELY and name in _EVERYDAY
    # A name with a letter put in front or behind is how programs are named: `gmake`, `pipx`.
    if cost > LIKELY and (name == typed[1:] or (name == typed[:-1] and name not in _EVERYDAY)):
        return False
    if name in _EVERYDAY or name in own or name in suspect.here.shell_names:
        return True
    return (cost <= LIKELY and len(typed) >= (4 if _is_real(name) else 6)) or name in suspect.used()


def _is_real(name: str) -> bool:
    return name in _EVERYDAY or f" {name} " in f" {OTHER_PROGRAMS} "


def _runs(suspect: Suspect, name: str) -> bool:
    is_shells = name in _BUILTINS | suspect.here.shell_names and not suspect.command.prefix
    return is_shells or bool(suspect.here.program(name))
