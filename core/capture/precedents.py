"""Another way of doing what was refused, which follows no rule that we could apply."""

import re

from ...data.needs import FILE_ENDINGS
from ...data.remedies import KINDS_OF_CHECK
from ..cmdline.destructive import is_destructive
from ..cmdline.harm import harm_in
from ..cmdline.parse import split_commands
from ..cmdline.programs import with_role
from ..cmdline.roles import Step, steps_of
from ..cmdline.word_forms import abridged, extension, family, is_flag
from ..output.complaint import Complaint
from ..output.faults import says
from ..rules.remedy import ANOTHER_WAY, ARROW, Cure

_LONGEST_WORD = 80
_LONGEST_SIDE = 240
_NAMING_WORDS = 6


def another_way(command: str, complaint: Complaint, line: str, passed: list[Step]) -> Cure | None:
    """The step of `command` that was refused, and the one of `line` that did its work."""
    failed = steps_of(command)
    before, now = ({it.identity for it in steps} for steps in (failed, steps_of(line)))
    acting = [it for it in failed if not (it.stages or it.filters or it.identity in now)]
    for old in list(filter(complaint.comes_from, acting)) or acting:
        for new in passed:
            if new.identity not in before and _does_its_work(old, new, complaint):
                sides = _brief(command, old, set()), _brief(line, new, before)
                is_brief = len(max(sides, key=len)) <= _LONGEST_SIDE and sides[0] != sides[1]
                is_brief = is_brief and (old.has_subcommands or "…" not in sides[1])
                is_safe = not (harm_in(*sides) or is_destructive(sides[1]))
                return Cure(ANOTHER_WAY, ARROW.join(sides)) if is_brief and is_safe else None
    return None


def are_sibling_checks(old: Step, new: Step) -> bool:
    """Whether they check different things, as a test and a linter do."""
    kinds = _kinds(old), _kinds(new)
    return all(kinds) and kinds[0].isdisjoint(kinds[1])


def _kinds(step: Step) -> set[str]:
    names = [it for it in (step.program, *step.words[1:_NAMING_WORDS]) if _is_name(it)]
    text = " ".join(names).lower() if step.has_subcommands and step.program != "git" else ""
    return {kind for kind, parts in KINDS_OF_CHECK.items() if re.search(parts, text)}


def _is_name(word: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][\w:-]*", word))


def _does_its_work(old: Step, new: Step, complaint: Complaint) -> bool:
    if not (old.words and new.words) or new.asks_for_help or old.edits != new.edits:
        return False
    if _reads(new) > _reads(old) or are_sibling_checks(old, new):
        return False
    is_refused = complaint.usage or complaint.missing or says(complaint.text, "setup")
    if not old.has_subcommands and not (complaint.usage and complaint.comes_from(old)):
        return False  # another file is another look
    is_script = family(old.program) in with_role("interpreter") or extension(old.program)
    if is_script and not is_refused:
        return False  # the script may have been edited
    if (old.program, old.verb) == (new.program, new.verb):
        if _is_adjusted(old, new, complaint, is_refused=is_refused):
            return True
    elif _packages(old) and _packages(old) == _packages(new):
        return True
    # Another runner for the same check helps only where the first could not be started.
    starts_otherwise = old.program != new.program or old.words[1:3] != new.words[1:3]
    never_started = is_refused and not complaint.is_check
    return never_started and starts_otherwise and not _kinds(old).isdisjoint(_kinds(new))


def _reads(step: Step) -> bool:
    return step.looks or not with_role("look-verb").isdisjoint(step.operands[:2])


def _is_adjusted(old: Step, new: Step, complaint: Complaint, *, is_refused: bool) -> bool:
    """Words were added, or those that the error speaks of have given way."""
    chatter = with_role("chatter-option")
    lost, added = (
        [it for it in (*a.prefix, *a.words) if it not in (*b.prefix, *b.words, *chatter)]
        for a, b in ((old, new), (new, old))
    )
    if not lost:
        return any(
            is_flag(it) or "=" in it or (is_refused and not complaint.is_check) for it in added
        )
    blamed = [it for it in lost if _speaks_of(complaint, it)]
    # With its only operand gone, it is other work; unless the name was a near miss.
    endings = set(filter(None, map(extension, blamed)))
    is_replaced = any(it[1:] in FILE_ENDINGS.split() for it in endings & {*map(extension, added)})
    is_other_file = is_replaced or (bool(endings) and says(complaint.text, "no-file"))
    keeps_subject = len([it for it in lost if it not in blamed and not is_flag(it)]) <= 1
    is_offered = any(complaint.names(a) and a[:4] == b[:4] for a in added for b in blamed)
    is_refused = is_refused or is_offered
    return is_refused and bool(blamed) and keeps_subject and not is_other_file and len(lost) <= 3


def _speaks_of(complaint: Complaint, word: str) -> bool:
    if is_flag(word):  # `--lib`, and "no library targets"
        name = word.partition("=")[0].lstrip("-").lower()
        return complaint.names(word) or (len(name) > 2 and f" {name}" in complaint.text)
    return any(map(complaint.names, (word, *word.rpartition("=")[2].split(","))))


def _packages(step: Step) -> list[str]:
    is_installing = step.verb in with_role("package-verb") and step.verb in with_role("prepare")
    return step.operands[1:] if is_installing and step.program != "git" else []


def _brief(line: str, step: Step, known: set[tuple[object, ...]]) -> str:
    """The step as typed, after what newly set the stage for it."""
    parts = []
    for each, command in zip(steps_of(line), split_commands(line), strict=True):
        if each == step or (known and each.stages and each.identity not in known):
            parts.append(abridged(command.prefix + command.words, _LONGEST_WORD))
        if each == step:
            break
    return " && ".join(parts)
