"""Whether a failure and its fix show a slip, or something not understood. By their text alone."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ...data.ideas import IDEAS, MENDED_BY
from ..cmdline.parse import Command, split_commands
from ..cmdline.programs import with_role
from ..cmdline.word_forms import family, is_cluster, is_flag, is_typo, spelling
from ..output.faults import proposition_behind, says
from ..rules.alignment import is_prose
from ..rules.apply import Failure, apply_rule
from ..suggest.starter_examples import StarterExample, examples, rules_of

# A step that only puts this shell where, or as, it usually is.
_SETTLES_IN = re.compile(
    r"(?:cd|pushd|popd|z|export|unset|sleep|deactivate|workon|direnv)(?: |$)|\w+=\S*$"
    r"|(?:source|\.) |(?:conda|mamba|micromamba|pyenv) activate|(?:poetry|pipenv|hatch|pyenv) shell"
    r"|(?:nvm|fnm|mise|sdk|rvm) use"
)
# The same, done within the command.
_POINTS_THERE = re.compile(
    r"\S*(?:\.?v?env|virtualenv)[\w.-]*/bin/|\b(?:uv|poetry|pipenv|pdm|hatch) run "
    r"|^(?:[A-Z_]+=\S* )+| (?:-C|--prefix|--cwd|--dir|--directory|--manifest-path|-chdir)[ =]\S+"
)
_rules_of = cache(rules_of)


class Judgement(NamedTuple):
    is_slip: bool = False
    proposition: str = ""
    """The course's idea behind a gap, where one is known."""
    idea: str = ""
    """In words, for a well-known gap that no course has."""


SLIP = Judgement(is_slip=True)


@lru_cache(maxsize=1024)
def judge(command: str, error: str, fix: str, *, is_respelt: bool = False) -> Judgement:
    """`fix` may be empty. `is_respelt` says that the rule learned from it mends a typo."""
    if says(error, "transient", "passing"):
        return SLIP
    if not fix:
        # A glob that matches nothing may as well be a wrong folder.
        return Judgement(proposition="" if says(error, "usage") else proposition_behind(error))
    if not is_prose(fix, command):
        if _only_settles_in(command, fix):
            return SLIP
        if example := next((it for it, its in starter_fixes(command, error, fix) if its), None):
            idea = next((it for it, names in IDEAS.items() if example.name in names.split()), "")
            return Judgement(example.kind == "slip", example.proposition, idea)
        if _is_misnamed(command, error, fix, is_respelt=is_respelt) or _was_absent(
            command, error, fix
        ):
            return SLIP
    by_fix = (
        slug
        for slug, (added, _) in MENDED_BY.items()
        if re.search(added, fix) and not re.search(added, command)
    )
    return Judgement(proposition=proposition_behind(error) or next(by_fix, ""))


def starter_fixes(command: str, error: str, fix: str) -> Iterator[tuple[StarterExample, str]]:
    """The starter examples that mend a failure much as `fix` does, each with its own fix."""
    failure, added = Failure(command, error, None), _added(command, fix)
    programs = {"", *failure.programs}
    for example in examples().values():
        if not programs & example.programs or (error and not re.search(example.says, error)):
            continue
        fixes = [apply_rule(rule, failure, presume=True) for rule in _rules_of(example)]
        found = [answer.fix for answer in fixes if answer]
        if not error:
            # Nothing bears the example out, so the fix must be its very own.
            found = [it for it in found if spelling(it) == spelling(fix)]
            found += [fix] if command == example.first[0] and added & _always_added(example) else []
        for its in found:
            if spelling(its) == spelling(fix) or added & _added(command, its):
                yield example, its


def _always_added(example: StarterExample) -> set[str]:
    return _added(*example.first) & _added(*example.second)


def _added(command: str, fix: str) -> set[str]:
    return _parts(fix) - _parts(command)


def _parts(line: str) -> set[str]:
    """Its words, whichever quotes they have, and each letter of `-rf` by itself."""
    parts: set[str] = set()
    for word in (word for step in split_commands(line) for word in step.prefix + step.words):
        quoted = "'" if word.raw != word.value else ""
        letters = [f"-{letter}" for letter in word.raw[1:]] if is_cluster(word.raw) else []
        parts.update(letters or [quoted + word.value])
    return parts


def _only_settles_in(command: str, fix: str) -> bool:
    """A wrong folder, an inactive environment, or a plain retry."""
    before, after = ([_text(step) for step in split_commands(it)] for it in (command, fix))
    if all(map(_SETTLES_IN.match, before)):
        return after[-len(before) :] == before and all(map(_SETTLES_IN.match, after))
    before, after = ([s for s in it if not _SETTLES_IN.match(s)] for it in (before, after))
    return not after or list(map(_bare, before)) == list(map(_bare, after))


def _text(step: Command) -> str:
    return " ".join(word.raw for word in step.prefix + step.words + step.redirections)


def _bare(step: str) -> str:
    plain = _POINTS_THERE.sub("", step)
    return re.sub(r"^(python|pip)3 ", r"\1 ", plain) if "python3" in step or plain != step else step


def _was_absent(command: str, error: str, fix: str) -> bool:
    """A program that was then installed, or a file that was then pointed to in another folder."""
    added = _added(command, fix)
    if len(split_commands(fix)) > len(split_commands(command)):
        return says(error, "no-program") and bool(added & {"install", "add", "i", "-S"})
    places = [word for word in added if not is_flag(word)]
    is_place = len(places) == 1 and "/" in places[0] and not _added(fix, command)
    return is_place and says(error, "missing")


def _is_misnamed(command: str, error: str, fix: str, *, is_respelt: bool) -> bool:
    """A typo, or another name for something that was not there."""
    if re.split(r"[-_\s]+", command) == re.split(r"[-_\s]+", fix) and " -" not in command:
        return False  # `docker-compose` for `docker compose` was learned, not mistyped
    if is_respelt or re.sub(r"\s", "", command) == re.sub(r"\s", "", fix):
        return True
    typed, meant = command.split(), fix.split()
    if len(typed) != len(meant):
        return False
    changes = [(old, new) for old, new in zip(typed, meant, strict=True) if old != new]
    if all(is_typo(old.lower(), new.lower()) and not is_cluster(new) for old, new in changes):
        return True
    is_same_program = family(typed[0].strip("/")) == family(meant[0].strip("/"))
    has_option = any(map(is_flag, sum(changes, ())))
    moves = typed[0] in with_role("change-folder")
    return is_same_program and not has_option and (moves or says(error, "missing"))
