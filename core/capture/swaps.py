"""The few words in which a step that passed differs from one that was refused."""

import re
from itertools import compress, product

from ..cmdline.programs import with_role
from ..cmdline.roles import Step
from ..cmdline.word_forms import extension, family, is_flag, is_named, is_path
from ..output.causes import is_finding
from ..output.complaint import Complaint
from ..output.faults import fault_in, says
from ..rules.remedy import (
    ANY_COMMAND,
    ANY_OWNER,
    ARROW,
    PLAIN_WORD,
    QUOTING,
    SWAP,
    UNSURE_SWAP,
    Cure,
    is_meant_literally,
)
from .precedents import are_sibling_checks
from .repair import repairs, resembles

_NEAR = 3
_LONGEST_PREFIX = 4
_Words = tuple[str, ...]
_Swap = tuple[_Words, _Words, bool]
"""The old words, the new, and whether one sighting proves it."""


def swap_between(
    failed: list[Step], passed: list[Step], complaint: Complaint, line: str, distance: int
) -> Cure | None:
    """The rest of the two lines may differ. `distance` counts the commands between them."""
    is_verdict = says(complaint.text, "verdict") and is_finding(complaint)
    if distance > _NEAR or is_verdict or complaint.is_transient:
        return None
    if _has_quoted(failed, passed, complaint):
        return Cure(SWAP, QUOTING)
    if not distance and (moved := _of_folder(failed, passed, complaint)):
        return moved
    files = (it for step in failed for it in step.operands if "/" in it or extension(it))
    shares_file = any(it in line for it in files)
    speakers = list(filter(complaint.comes_from, failed))
    suspects = speakers or [step for step in failed if not (step.filters or step.stages)]
    pairs = product(_not_in(passed, suspects), _not_in(failed, passed))
    swaps = (_swap(old, new, complaint, distance, shares_file=shares_file) for old, new in pairs)
    return next(filter(None, swaps), None)


def _has_quoted(failed: list[Step], passed: list[Step], complaint: Complaint) -> bool:
    """Whether the shell tripped over a pattern, which then went through in quotes."""
    said = [it for it in complaint.text.split("\n") if fault_in(it) == "the glob matches nothing"]
    quoted = {word for step in passed for word in compress(step.words, step.quoted)}
    typed = quoted.intersection(word for step in failed for word in step.words)
    return any(is_meant_literally(word) and word.lower() in it for word in typed for it in said)


def _of_folder(failed: list[Step], passed: list[Step], complaint: Complaint) -> Cure | None:
    """`cd web` where the shell is in `web` already, or somewhere else."""
    wrong = "".join(failed[0].operands) if failed[0].program == "cd" else ""
    is_blamed = any("cd:" in it and wrong.lower() in it for it in complaint.text.split("\n")[:2])
    rest = {step.identity for step in failed[1:2]}
    if not (
        re.fullmatch(PLAIN_WORD, wrong) and is_blamed and rest & {it.identity for it in passed}
    ):
        return None
    if passed[0].identity in rest:
        return Cure(SWAP, f"cd {wrong}{ARROW}{ANY_COMMAND}")
    right = "".join(passed[0].operands) if passed[0].program == "cd" else ""
    is_same_place = re.fullmatch(PLAIN_WORD, right) and right.endswith(f"/{wrong}")
    return Cure(SWAP, f"cd {wrong}{ARROW}cd {right}") if is_same_place else None


def _not_in(others: list[Step], steps: list[Step]) -> list[Step]:
    known = {step.identity for step in others}
    return [step for step in steps if step.words and step.identity not in known]


def _swap(
    old: Step, new: Step, complaint: Complaint, distance: int, *, shares_file: bool
) -> Cure | None:
    if new.asks_for_help or (new.looks and not old.looks) or old.program in with_role("print"):
        return None
    if are_sibling_checks(old, new):
        return None
    if wrapper := _absent_wrapper(old, new, complaint):
        return Cure(SWAP, f"{wrapper} {ANY_COMMAND}{ARROW}{ANY_COMMAND}")
    found = _of_prefix(old, new, complaint) or _of_program(old, new, complaint)
    if not found and old.words[0] == new.words[0]:
        if right := _right_owner(old, new, complaint):
            return Cure(SWAP, f"{ANY_OWNER}{right.partition('/')[2]}{ARROW}{right}")
        found = _of_option(old, new, complaint, shares_file=shares_file)
        if not (found and found[2]):
            found = _of_argument(old, new, complaint, distance) or found
    if not found or not all(re.fullmatch(PLAIN_WORD, word) for word in found[0] + found[1]):
        return None
    return Cure(SWAP if found[2] else UNSURE_SWAP, ARROW.join(map(" ".join, found[:2])))


def _absent_wrapper(failed: Step, passed: Step, complaint: Complaint) -> str:
    """`timeout`, where the machine has none."""
    wrapper = "".join(failed.prefix[:1])
    is_absent = says(complaint.text, "no-program") and complaint.names(wrapper)
    return wrapper if is_absent and not passed.prefix and failed.words == passed.words else ""


def _right_owner(failed: Step, passed: Step, complaint: Complaint) -> str:
    """Where the error quotes `OWNER/NAME`, as of a repository, and only the owner has changed."""
    said = re.search(r"""['"`]([\w-]+)/([\w-]+)['"`]""", complaint.text)
    old, new = (re.findall(r"[\w-]+", " ".join(step.words)) for step in (failed, passed))
    if (
        not said
        or len(old) != len(new)
        or says(complaint.text, "no-file")
        or failed.program == "git"
    ):
        return ""
    changes = {(a.lower(), b) for a, b in zip(old, new, strict=True) if a != b}
    return f"{changes.pop()[1]}/{said[2]}" if [it[0] for it in changes] == [said[1]] else ""


def _blames(complaint: Complaint, word: str) -> bool:
    """Whether the very line that refuses something names this word."""
    lines = [it for it in complaint.text.split("\n")[:40] if is_named(word.lower(), it)]
    return any(says(it, "usage", "missing") and not says(it, "no-file") for it in lines)


def _speaker(step: Step, complaint: Complaint) -> str:
    """The program whose option it was: `cat` in `command cat -A`."""
    named = (word for word in step.words[1:3] if complaint.text.startswith(f"{word}: "))
    return next(named, step.program)


def _of_prefix(failed: Step, passed: Step, complaint: Complaint) -> _Swap | None:
    """`wrap make` → `make`; `aws` → `AWS_PROFILE=dev aws`."""
    old, new = failed.prefix + failed.words, passed.prefix + passed.words
    changed = {it for it in set(old) ^ set(passed.words) if it in old or is_flag(it)}
    is_same = changed <= with_role("chatter-option")
    if is_same and passed.prefix and all("=" in word for word in passed.prefix):
        return None if is_finding(complaint) else (old[:1], passed.prefix + old[:1], True)
    if new[0] == old[0] or new[0] not in old[1:_LONGEST_PREFIX] or failed.looks:
        return None
    dropped = old[: old.index(new[0], 1) + 1]
    is_blamed = any(map(complaint.names, dropped)) and (complaint.usage or complaint.missing)
    return (dropped, new[:1], True) if is_blamed and old[len(dropped) :][:1] == new[1:2] else None


def _of_program(failed: Step, passed: Step, complaint: Complaint) -> _Swap | None:
    """`python` → `uv run python` or `python3`."""
    old, new = failed.prefix + failed.words, passed.prefix + passed.words
    is_absent = says(complaint.text, "no-program") and complaint.names(failed.program)
    lacks_module = "module not found" in map(fault_in, complaint.text.split("\n")[-30:])
    if old[0] == new[0] and not (lacks_module and new[1:2] == ("-m",)):
        return None
    if not (is_absent or lacks_module) or failed.prefix:
        return None
    if start := _start_of(failed.program, new):
        return (
            (old[:1], start, is_absent or old[1:] == new[len(start) :])
            if start != old[:1]
            else None
        )
    same_work = is_absent and old[1:] and old[1:] == new[1:] and not passed.handles_files
    return (old[:1], new[:1], False) if same_work else None


def _start_of(program: str, words: _Words) -> _Words:
    """The words that start that program, or its twin such as `python3` or `./mvnw`."""
    for at, word in enumerate(words[: _LONGEST_PREFIX + 1]):
        name = word.rpartition("/")[2]
        is_twin = family(name) == family(program) or name == f"{program}w"
        if is_twin and (not at or _launches(words[:at])):
            return words[: at + 1]
    return ()


def _launches(ahead: _Words) -> bool:
    if ahead[-1] in ("-m", "--", *with_role("run-verb")) or "=" in ahead[-1]:
        return True
    is_other_work = ahead[0] in with_role("look", "question", "file-tool", "prepare", "elevate")
    return len(ahead) == 1 and ahead[0].endswith("x") and not is_other_work  # npx, bunx, uvx


def _of_argument(failed: Step, passed: Step, complaint: Complaint, distance: int) -> _Swap | None:
    """All is the same but the word that the error blames: `typecheck` → `exec tsc`."""
    old, new, goes_on = _difference(failed.words[1:], passed.words[1:])
    if not (0 < len(old) <= 2 and len(new) <= 3 and _blames(complaint, old[0])):
        return None
    if is_flag(old[0]):
        if old[1:] and not goes_on:  # what follows it is an operand, not its value
            return None
        is_same_work = True
    elif new and _is_a_task(old[0], failed):
        # Another task in a missing one's place may be just the next piece of work.
        is_same_work = old[0] in new or resembles(old[0], new[0]) or new[0] in with_role("run-verb")
    else:
        return None
    is_sure = is_same_work and (not distance or repairs(failed, passed, complaint))
    program = _speaker(failed, complaint)
    return ((program, *old), (program, *new), is_sure) if is_sure or not distance else None


def _is_a_task(word: str, step: Step) -> bool:
    return (
        step.has_subcommands and not step.looks and word in step.operands[:2] and not is_path(word)
    )


def _difference(old: _Words, new: _Words) -> tuple[_Words, _Words, bool]:
    """What lies between their common ends, and whether a common end follows it."""
    while old and new and old[0] == new[0]:
        old, new = old[1:], new[1:]
    kept: _Words = ()
    while old and new and old[-1] == new[-1]:
        kept, old, new = old[-1:], old[:-1], new[:-1]
    # Words that were only put in belong with the one that they stand before.
    return (old, new, bool(kept)) if old else (kept, new + kept, False)


def _of_option(
    failed: Step, passed: Step, complaint: Complaint, *, shares_file: bool
) -> _Swap | None:
    """One refused option gave way to one other, on whatever operands: `cat -A` → `cat -v`."""
    gone = [word for word in failed.words if is_flag(word) and word not in passed.words]
    added = [word for word in passed.words if is_flag(word) and word not in failed.words]
    same_verb = not failed.has_subcommands or failed.verb == passed.verb
    if not (complaint.usage and same_verb and len(gone) == len(added) == 1):
        return None
    program = _speaker(failed, complaint)
    is_blamed = _blames(complaint, gone[0])
    return ((program, *gone), (program, *added), shares_file) if is_blamed else None
