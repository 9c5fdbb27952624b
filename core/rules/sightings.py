"""From one cured failure to the signs of its cause, and its remedy in a general form."""

import os
import re

from ...data.remedies import FIXERS, FIXING_OPTIONS, ONLY_CHECKING
from ..cmdline.parse import split_commands
from ..cmdline.programs import with_role
from ..cmdline.roles import Step, steps_of
from ..cmdline.word_forms import extension, is_flag, is_named
from ..output.causes import CIRCUMSTANCE, DIAGNOSTIC, MISTAKE, TEST, Cause, causes_of, setup_line
from ..output.diagnostics import COMPILER_ERRORS
from ..output.error_signature import signature
from ..output.error_text import ANY, ErrorText, unwrap, word_of
from ..output.faults import fault_in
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
    fixable = [(f"{FIXER} {tool}", "") for tool in fixable_by(output) if tool != REWRITING_HOOK]
    task = [] if first.kind == MISTAKE else [(f"{TASK} {task_of(command, output)}", "")]
    steps = steps_of(cure.text) if cure.kind in (STEP, STEP_AND_EDITS) else []
    if steps and is_fixer(steps[-1]):
        signs, sure = fixable + task, fixable + task
        if not fixable:
            # A formatter is often run out of habit, and mends no rule that does not say so.
            mends_rules = len(named) == 1 and "fix" in cure.text and first.kind == DIAGNOSTIC
            is_open = not named and not any("test" in sign for sign, _ in task)
            signs, sure = named if mends_rules else (task or by_line) if is_open else [], []
    else:
        # A compiler's own errors are mended in the code, whatever was run meanwhile.
        curable = [] if first.label in COMPILER_ERRORS or cure.text.startswith("cd ") else named
        signs, sure = by_line or curable, by_line
    if not steps or not signs:
        return [(sign, Cure(OTHER_WORK), {"pin": pin}) for sign, pin in by_line + named + task]
    return _of_step(cure, signs, sure, error, folder_after(cwd, split_commands(command)))


def _of_step(
    cure: Cure, signs: list[_Sign], sure: list[_Sign], error: ErrorText, folder: str
) -> list[_Row]:
    steps = steps_of(cure.text)
    remedy, seen = _general(cure.text, error)
    if steps[0].program in with_role("change-folder"):
        seen["folder"] = folder
    is_bound = ANY_NAME in remedy or seen.get("needs") or all(it.stages for it in steps)
    is_bound = is_bound or (" " in remedy and remedy in error.text)  # the error advises it
    return [
        (
            sign,
            Cure(STEP, remedy),
            seen
            | CureFacts(
                sure=(sign, pin) in sure and cure.kind == STEP, pin="" if is_bound else pin
            ),
        )
        for sign, pin in signs
    ]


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
    signs += [f"{FAULT} {fault}"] if (fault := fault_in(line)) else []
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
    is_task = step.has_subcommands and word in step.operands[:2] and word in with_role("prepare")
    if is_task or (word == step.verb and step.has_subcommands):
        return ""
    is_said = is_named(word, error.text, as_part=True)
    parent = os.path.dirname(word.rstrip("/"))
    if step.program == "rm":
        is_made_up = not re.fullmatch(r"[a-z._]+", os.path.basename(word.rstrip("/")))
        if is_made_up and is_disposable(parent) and f"{parent}/" in error.text:
            return f"{parent}/{ANY_NAME}"
    elif is_said and parent.strip("./") and not step.handles_files and "@" not in word:
        return f"{parent}/{ANY_NAME}"
    installs = not with_role("package-verb").isdisjoint(step.operands[:2])
    if (is_said and (installs or not word.isalpha())) or (step.handles_files and is_said):
        seen.setdefault("needs", []).append(word)
    elif installs and word.isalnum() and step.words[at] in with_role("package-verb"):
        # `pyyaml` is the remedy for `yaml` only, however many other modules go missing.
        seen.setdefault("needs", []).extend(pin for _, pin in _line_signs(setup_line(error), error))
    return ""
