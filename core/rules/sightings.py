"""From one cured failure to the signs of its cause, and its remedy in a general form."""

import os
import re
from typing import NamedTuple

from ...data.remedies import FIXERS, FIXING_OPTIONS, ONLY_CHECKING
from ..cmdline.parse import split_commands
from ..cmdline.programs import with_role
from ..cmdline.roles import Step, steps_of
from ..cmdline.word_forms import extension, is_flag, is_named
from ..output.causes import CIRCUMSTANCE, DIAGNOSTIC, MISTAKE, TEST, Cause, causes_of, setup_line
from ..output.diagnostics import COMPILER_ERRORS
from ..output.error_signature import signature
from ..output.error_text import ANY, ErrorText, unwrap, word_of
from ..output.faults import fault_in, says
from ..output.hidden import task_of
from .remedy import (
    ANY_NAME,
    ARROW,
    FILES,
    OTHER_WORK,
    RETRY,
    STEP,
    STEP_AND_EDITS,
    SWAP,
    UNSURE_SWAP,
    Cure,
    CureFacts,
    folder_after,
    is_disposable,
)
from .signs import FAULT, FIXER, LINE, NAME, REWRITING_HOOK, TASK, fixable_by

_Sign = tuple[str, str]
"""With the name that the error was about."""
_Row = tuple[str, Cure, CureFacts]


class _Signs(NamedTuple):
    cause: Cause
    line: str
    by_line: list[_Sign]
    named: list[_Sign]
    task: list[_Sign]


def is_fixer(step: Step) -> bool:
    """Whether it formats files, or mends a linter's findings."""
    if not step.has_subcommands or step.program == "git" or step.asks_for_help:
        return False
    tasks = [word for word in step.operands[:4] if re.fullmatch(r"[A-Za-z:][\w:-]*", word)]
    options = [word for word in step.words if is_flag(word)]
    for programs, fixing in FIXING_OPTIONS.items():
        is_meant = not programs or not {step.program, *tasks}.isdisjoint(programs.split())
        if is_meant and not set(options).isdisjoint(fixing.split()):
            return True
    parts = _parts([step.program, *tasks])
    if not _parts([*options, *tasks]).isdisjoint(ONLY_CHECKING.split()) or "test" in parts:
        return False
    # `apply` alone is Terraform's and kubectl's word.
    return not parts.isdisjoint(FIXERS.split()) and "apply" not in tasks and "audit" not in tasks


def _parts(words: list[str]) -> set[str]:
    return {part.lower() for word in words for part in re.findall(r"[A-Z]?[a-z]+", word)}


def sightings(command: str, output: str, exit_code: int | None, cwd: str, cure: Cure) -> list[_Row]:
    """Each sign of the failure, with the remedy that it speaks for."""
    causes = causes_of(command, output, exit_code)
    first, error = causes[0], ErrorText(output)
    line = first.message if first.kind == MISTAKE else setup_line(error)
    by_line = _line_signs(line, error)
    if first.kind == CIRCUMSTANCE:
        by_line = [(f"{FAULT} {first.detail}", "")]
    if cure.kind in (SWAP, UNSURE_SWAP):
        return _of_swap(cure, line or first.message, error)
    if cure.kind == RETRY and REWRITING_HOOK in fixable_by(output):
        return [(f"{FIXER} {REWRITING_HOOK}", cure, {"sure": True})]
    if cure.kind == RETRY:
        return [(sign, cure, {"sure": first.kind == CIRCUMSTANCE}) for sign, _ in by_line]
    named = [(f"{NAME} {it.label}", _quoted(it)) for it in causes if it.kind in (DIAGNOSTIC, TEST)]
    task = [] if first.kind == MISTAKE else [(f"{TASK} {task_of(command, output)}", "")]
    signs = _Signs(first, line, by_line, named, task)
    folder = folder_after(cwd, split_commands(command))
    found = _of_step(cure, signs, error, folder) if cure.kind in (STEP, STEP_AND_EDITS) else []
    return found or [(sign, Cure(OTHER_WORK), {"pin": pin}) for sign, pin in by_line + named + task]


def _of_step(cure: Cure, signs: _Signs, error: ErrorText, folder: str) -> list[_Row]:
    if not (steps := steps_of(cure.text)):
        return []
    remedy, seen = _general(cure.text, error)
    if steps[0].program in with_role("change-folder"):
        seen["folder"] = folder
    is_advised = " " in remedy and remedy in error.text
    is_tied = ANY_NAME in remedy or bool(seen.get("needs")) or is_advised
    if is_fixer(steps[-1]):
        chosen, is_sure = _for_a_fixer(cure.text, signs, error)
    else:
        chosen, is_sure = _for_a_step(cure.text, signs, is_tied=is_tied)
    seen["sure"] = is_sure and cure.kind == STEP
    is_pinned = not is_tied and not all(step.stages for step in steps)
    return [
        (sign, Cure(STEP, remedy), seen | CureFacts(pin=pin if is_pinned else ""))
        for sign, pin in chosen
    ]


def _for_a_fixer(step: str, signs: _Signs, error: ErrorText) -> tuple[list[_Sign], bool]:
    """A formatter is often run out of habit, so it answers mainly for what is called fixable."""
    if tools := [tool for tool in fixable_by(error.text) if tool != REWRITING_HOOK]:
        return [(f"{FIXER} {tool}", "") for tool in tools] + signs.task, True
    if signs.named:
        is_one_rule = len(signs.named) == 1 and signs.cause.kind == DIAGNOSTIC
        return (signs.named if is_one_rule and "fix" in step else []), False
    is_test = any("test" in sign for sign, _ in signs.task)
    return ([] if is_test else signs.task or signs.by_line), False


def _for_a_step(step: str, signs: _Signs, *, is_tied: bool) -> tuple[list[_Sign], bool]:
    if signs.by_line:
        # Any other error may have been mended by an edit that we did not see.
        lacks_something = fault_in(signs.line) or says(signs.line, "missing", "setup", "passing")
        return signs.by_line, is_tied or bool(lacks_something)
    if signs.cause.label in COMPILER_ERRORS or step.startswith("cd "):
        return [], False
    return signs.named or signs.task, False


def _line_signs(line: str, error: ErrorText) -> list[tuple[str, str]]:
    """The line's words, and the name that it is about."""
    number = next((n for n, it in enumerate(error.lines) if line and line[:60] in it), None)
    if number is None or not (words := signature(error, [number], set())):
        return []
    values = [unwrap(it) for it in error.chunks(number) if word_of(it) == ANY]
    quoted = [value for opening, value, _ in values if opening.endswith("'")]
    pin = next((it for it in quoted or [it[1] for it in values] if re.search("[A-Za-z]", it)), "")
    return [(f"{LINE} {' '.join(words[0])}", pin)]


def _quoted(cause: Cause) -> str:
    found = re.search(r"['`‘\"]([^'`’\"]{2,80})['`’\"]", cause.message)
    return found[1] if found and cause.kind == DIAGNOSTIC else ""


def _of_swap(cure: Cure, line: str, error: ErrorText) -> list[_Row]:
    old = cure.text.partition(ARROW)[0].split()
    blamed = [word for word in old if is_named(word, error.text)]
    blamed = [word for word in blamed if is_flag(word)][:1] or blamed[-1:]
    seen = CureFacts(sure=cure.kind == SWAP, needs=blamed)
    signs = [sign for sign, _ in _line_signs(line, error)]
    if (fault := fault_in(line)) and (blamed or says(line, "not-installed")):
        signs.append(f"{FAULT} {fault}")
    return [(sign, Cure(SWAP, cure.text), seen) for sign in signs]


def _general(step: str, error: ErrorText) -> tuple[str, CureFacts]:
    """The step without the files of that one day."""
    seen = CureFacts(needs=[], endings=[])
    words: list[str] = []
    for part, command in zip(steps_of(step), split_commands(step), strict=True):
        words += [*["&&"][: len(words)], *(word.raw for word in command.prefix + command.words[:1])]
        for at, word in enumerate(command.words[1:]):
            general = _general_word(word.value, part, at, error, seen) or word.raw
            if general not in words[-1:]:
                words.append(general)
    return " ".join(words), seen


def _general_word(word: str, step: Step, at: int, error: ErrorText, seen: CureFacts) -> str:
    if is_flag(word) or step.stages:
        return ""
    if is_fixer(step):
        is_file = re.fullmatch(r"\.[a-z]+", extension(word)) and "*" not in word
        if not is_file or step.words[at] in ("--config", "-c") or word.endswith(".sh"):
            return ""
        seen.setdefault("endings", []).append(extension(word))
        return FILES
    is_verb = word == step.verb or (word in step.operands[:2] and word in with_role("prepare"))
    if is_verb and step.has_subcommands:
        return ""
    if _varies_with_the_error(word, step, error):
        return f"{os.path.dirname(word.rstrip('/'))}/{ANY_NAME}"
    seen.setdefault("needs", []).extend(_needed_for(word, step.words[at], step, error))
    return ""


def _varies_with_the_error(path: str, step: Step, error: ErrorText) -> bool:
    parent, name = os.path.split(path.rstrip("/"))
    if step.program == "rm":
        is_made_up = not re.fullmatch(r"[a-z._]+", name)
        return is_made_up and is_disposable(parent) and f"{parent}/" in error.text
    is_folder = bool(parent.strip("./")) and "@" not in path and not step.handles_files
    return is_folder and is_named(path, error.text, as_part=True)


def _needed_for(word: str, previous: str, step: Step, error: ErrorText) -> list[str]:
    installs = not with_role("package-verb").isdisjoint(step.operands[:2])
    if is_named(word, error.text, as_part=True):
        return [word] if installs or step.handles_files or not word.isalpha() else []
    if installs and previous in with_role("package-verb") and word[:1].isalpha():
        # `pyyaml` is the remedy for `yaml` only, however many other modules go missing.
        return [pin for _, pin in _line_signs(setup_line(error), error)]
    return []
