"""From one cured failure to the signs of its cause, and its remedy in a general form."""

import os
import re
from itertools import takewhile
from typing import NamedTuple

from ...data.programs import LAUNCHERS
from ...data.remedies import FETCHING_ALL, FIXERS, FIXING_OPTIONS, ONLY_CHECKING
from ..cmdline.parse import split_commands
from ..cmdline.programs import with_role
from ..cmdline.roles import Step, steps_of
from ..cmdline.word_forms import extension, family, is_flag, is_named
from ..output.causes import (
    CHECK,
    CIRCUMSTANCE,
    DIAGNOSTIC,
    MISTAKE,
    TEST,
    Cause,
    blames_the_code,
    causes_of,
    setup_line,
)
from ..output.diagnostics import COMPILER_ERRORS
from ..output.error_signature import signature
from ..output.error_text import ANY, ErrorText, unwrap, word_of
from ..output.faults import fault_in, says
from ..output.hidden import task_of
from .remedy import (
    ANOTHER_WAY,
    ANY_NAME,
    ANY_OWNER,
    ARROW,
    AT_ONCE,
    FILES,
    OTHER_WORK,
    QUOTING,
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
    command: str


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
    is_unnamed = first.kind == CHECK and not blames_the_code(output)
    by_line = _line_signs(line or (first.message if is_unnamed else ""), error)
    if first.kind == CIRCUMSTANCE:
        by_line = [(f"{FAULT} {first.detail}", "")]
    folder = folder_after(cwd, split_commands(command))
    if cure.kind in (SWAP, UNSURE_SWAP):
        rows = _of_swap(cure, line or first.message, error)
        # A `cd` is wrong only from where it was typed.
        where = CureFacts(folder=folder) if cure.text.startswith("cd ") else CureFacts()
        return [(sign, swap, seen | where) for sign, swap, seen in rows]
    if cure.kind == ANOTHER_WAY:
        return _of_another_way(cure, by_line, line)
    if cure.kind == RETRY and REWRITING_HOOK in fixable_by(output):
        return [(f"{FIXER} {REWRITING_HOOK}", cure, {"sure": True})]
    if cure.kind == RETRY:
        is_sure = first.kind == CIRCUMSTANCE or cure.text == AT_ONCE
        return [(sign, Cure(RETRY), {"sure": is_sure}) for sign, _ in by_line]
    named = [(f"{NAME} {it.label}", _quoted(it)) for it in causes if it.kind in (DIAGNOSTIC, TEST)]
    task = [] if first.kind == MISTAKE else [(f"{TASK} {task_of(command, output)}", "")]
    signs = _Signs(first, line, by_line, named, task, command)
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
        if chosen == signs.task and blames_the_code(error.text):
            return []
    seen["sure"] = is_sure and cure.kind == STEP
    is_asked_for = _fetches_all(steps[-1]) and is_named(steps[-1].verb, error.text)
    is_the_codes = blames_the_code(error.text) or (signs.named and not is_asked_for)
    seen["likely"] = cure.kind == STEP and not is_the_codes
    # A module may be the project's own, which no install brings.
    is_for_all = _fetches_all(steps[-1]) and fault_in(signs.line) != "module not found"
    is_pinned = not (is_tied or is_for_all or all(step.stages for step in steps))
    rows = [
        (sign, Cure(STEP, remedy), seen | CureFacts(pin=pin if is_pinned else ""))
        for sign, pin in chosen
    ]
    absent = re.fullmatch(r"sh: (\S+): command not found", signs.line)
    # An install brings the programs of all the scripts, and a login serves every request.
    is_for_scripts = is_for_all and absent and absent[1] not in signs.command
    if is_for_scripts or (rows and fault_in(signs.line) == "HTTP 401"):
        program = steps[-1].program if absent else signs.cause.shape.partition(" ")[0]
        for_any = seen | CureFacts(program=family(program))
        rows.append((f"{FAULT} {fault_in(signs.line)}", Cure(STEP, remedy), for_any))
    return rows


def _fetches_all(step: Step) -> bool:
    names = list(takewhile(lambda word: not is_flag(word), step.words[1:]))
    return "".join(names[-1:]) in FETCHING_ALL.split()


def _of_another_way(cure: Cure, by_line: list[_Sign], line: str) -> list[_Row]:
    old, _, new = cure.text.partition(ARROW)
    if not (steps := steps_of(old)) or not new:
        return []
    seen = CureFacts(sure=True, program=family(steps[-1].program))
    # A name that the way which worked kept as it was had no part in a refusal of its form.
    is_of_form = says(line, "usage") or not says(line, "missing")
    return [
        (
            sign,
            cure,
            seen | CureFacts(pin="" if is_of_form and pin in new else _part_gone(pin, new)),
        )
        for sign, pin in by_line
    ]


def _part_gone(name: str, new: str) -> str:
    """`main`, where `main..HEAD` gave way to `master..HEAD`."""
    gone = [it for it in re.findall(r"\w[\w-]*", name) if not is_named(it, new, as_part=True)]
    return gone[0] if len(gone) == 1 and ".." in name else name


def _for_a_fixer(step: str, signs: _Signs, error: ErrorText) -> tuple[list[_Sign], bool]:
    """A formatter is often run out of habit, so it answers mainly for what is called fixable."""
    if tools := [tool for tool in fixable_by(error.text) if tool != REWRITING_HOOK]:
        # `cargo fmt` answers for `cargo fmt --check` too, whatever is left of its output.
        own = [(f"{TASK} {it}", "") for it in ("fmt", "format") if it in step.split()[:2]]
        tasks = dict.fromkeys(signs.task + own)
        return [*((f"{FIXER} {tool}", "") for tool in tools), *tasks], True
    if signs.named:
        is_one_rule = len(signs.named) == 1 and signs.cause.kind == DIAGNOSTIC
        return (signs.named if is_one_rule and "fix" in step else []), False
    is_test = any("test" in sign for sign, _ in signs.task)
    if _has_only_checked(step, signs.command):
        return signs.task, True
    if re.search(r"(?i)format|fmt|style", signs.cause.message) and not is_test:
        return signs.by_line or signs.task, True
    return ([] if is_test else signs.task or signs.by_line), False


def _has_only_checked(fixer: str, command: str) -> bool:
    """`terraform fmt -check` is that very formatter, told not to write."""
    words = set(fixer.split())
    checks = [set(step.words) for step in steps_of(command) if step.checks]
    return len(checks) == 1 and {it.lstrip("-") for it in checks[0] ^ words} == {"check"}


def _for_a_step(step: str, signs: _Signs, *, is_tied: bool) -> tuple[list[_Sign], bool]:
    if signs.by_line:
        # Any other error may have been mended by an edit that we did not see.
        lacks_something = fault_in(signs.line) or says(signs.line, "missing", "setup", "passing")
        sets_the_stage = steps_of(step)[0].stages and not step.startswith("cd ")
        is_sure = is_tied or bool(lacks_something) or sets_the_stage
        if is_sure or signs.line:
            return signs.by_line, is_sure
        if step.startswith("cd ") and " && " not in step:
            return signs.by_line, False
        if not signs.named:
            return signs.by_line + signs.task, False
    if signs.cause.label in COMPILER_ERRORS or step.startswith("cd "):
        return [], False
    return signs.named or signs.task, is_tied and bool(signs.named)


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
    if cure.text == QUOTING or cure.text.startswith(ANY_OWNER):
        # Making the swap looks for what the error says of its words.
        return [(f"{FAULT} {fault}", cure, {"sure": True})] if (fault := fault_in(line)) else []
    old, _, new = (side.split() for side in cure.text.partition(ARROW))
    blamed = [word for word in old if is_named(word, error.text)]
    blamed = [word for word in blamed if is_flag(word)][:1] or blamed[-1:]
    # Another name in a missing one's place may be just the next piece of work.
    is_akin = any(is_flag(word) or word in " ".join(new) for word in blamed)
    seen = CureFacts(sure=cure.kind == SWAP, likely=is_akin, needs=blamed)
    if "=" in "".join(new[:1]):  # a variable is for the one thing that was lacking
        pinned = (
            (sign, pin if pin.isidentifier() else "") for sign, pin in _line_signs(line, error)
        )
        return [(sign, Cure(SWAP, cure.text), {"sure": True, "pin": pin}) for sign, pin in pinned]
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
        # `prisma` in `npx prisma generate`
        is_tool = step.program in LAUNCHERS and word not in with_role("prepare", "run-verb")
        if is_tool and is_named(word, error.text, as_part=True):
            seen.setdefault("needs", []).append(word)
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
