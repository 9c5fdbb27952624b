"""What, if anything, came between a failure and the same work passing.

The pairer looks for a command to retype. This looks for what holds across commands: a step to run
first, words to swap, or nothing but another try.
"""

import os
import re
from itertools import takewhile
from typing import NamedTuple

from ...data.remedies import SERVICE_CLIENTS
from ..cmdline.destructive import is_destructive
from ..cmdline.parse import Command, split_commands
from ..cmdline.programs import with_role
from ..cmdline.roles import Step, steps_of
from ..cmdline.run import Run
from ..cmdline.word_forms import family, is_flag
from ..output.causes import is_finding
from ..output.complaint import Complaint
from ..output.faults import says
from ..output.hidden import failed_task
from ..paths import is_inside
from ..rules.remedy import (
    ANOTHER_WAY,
    AT_ONCE,
    OTHER_WORK,
    RETRY,
    STEP,
    STEP_AND_EDITS,
    Cure,
    folder_after,
    is_disposable,
)
from ..rules.sightings import is_fixer
from ..rules.signs import REWRITING_HOOK, fixable_by
from .precedents import another_way
from .swaps import swap_between

_MOST_STEPS = 2
_LONGEST_STEP = 600


class Episode(NamedTuple):
    """A failure, and the lines since that passed and did more than look."""

    command: str
    output: str
    exit_code: int
    cwd: str
    actions: tuple[str, ...]

    @property
    def steps(self) -> list[Step]:
        return steps_of(self.command)

    @property
    def acting(self) -> list[Step]:
        idle = with_role("print", "filler")
        return [it for it in self.steps if not (it.stages or it.filters or it.program in idle)]

    @property
    def complaint(self) -> Complaint:
        return Complaint(self.output, self.exit_code, self.steps)


class _Done(NamedTuple):
    step: Step
    text: str
    """As it would be typed where the failure happened."""


def cure_of(episode: Episode, line: str, seen_to_pass: list[Step]) -> tuple[Cure | None, bool]:
    """What a line that passed shows to be the cure, and whether that is the last word."""
    complaint = episode.complaint
    if complaint.silent and not complaint.is_check:
        return None, True
    if swap := swap_between(episode.steps, seen_to_pass, complaint, line, len(episode.actions)):
        return swap, True
    again = next((step for step in seen_to_pass if is_same_work(episode, step)), None)
    fixable = fixable_by(episode.output)
    done = _done_since(episode, line, again) if again or fixable else []
    is_check = complaint.is_check or fixable or "commit" in episode.command
    fixers = [it for it in done if is_fixer(it.step)] if is_check else []
    if fixers and set(fixable) - {REWRITING_HOOK}:
        return _steps(fixers, done), bool(again)
    if not again:
        cure = _by_other_means(episode, line, seen_to_pass)
        return cure, bool(cure and cure.kind != ANOTHER_WAY)  # the first way may yet be mended
    if REWRITING_HOOK in fixable:
        return Cure(RETRY), True
    return _before_it_passed(episode, done, fixers) or _without_a_step(episode, line, done), True


def _by_other_means(episode: Episode, line: str, passed: list[Step]) -> Cure | None:
    """What kept a command from starting is shown to be gone by work that is merely alike."""
    complaint = episode.complaint
    if complaint.silent or complaint.is_transient or is_finding(complaint):
        return None
    for step in passed:
        helpers = _ahead_of_like_work(episode, line, step)
        if cure := _before_it_passed(episode, helpers, []):
            return cure
    is_soon = len(episode.actions) <= 1
    return another_way(episode.command, complaint, line, passed) if is_soon else None


def _ahead_of_like_work(episode: Episode, line: str, step: Step) -> list[_Done]:
    complaint = episode.complaint
    is_for_any_use = complaint.never_ran or says(complaint.text, "setup")
    depth = 1 if is_for_any_use and step.program != "git" and not complaint.is_check else 3
    same = (it for it in episode.acting if _work(it)[:depth] == _work(step)[:depth])
    if not (old := next((it for it in same if it.prefix == step.prefix), None)):
        return []
    done = [it for it in _done_since(episode, line, step) if it.step.program != "cd"]
    added = set(filter(is_flag, step.words)) - {*old.words, *with_role("chatter-option")}
    if added and not is_for_any_use:  # the new option may be all that it took
        return [it for it in done if it.step.stages or _is_tied(it.step, complaint)]
    return done


def _before_it_passed(episode: Episode, done: list[_Done], fixers: list[_Done]) -> Cure | None:
    helpers = [it for it in done if _may_help(it.step, episode)]
    tied = [it for it in helpers if _is_tied(it.step, episode.complaint)]
    if episode.complaint.is_transient and not tied:
        return Cure(RETRY)
    chosen = tied or fixers or [it for it in helpers if _prepares(it.step)]
    return _steps(chosen, done) if chosen else None


def after_failing_again(
    episode: Episode, cure: str, run: Run, steps: list[Step]
) -> tuple[Cure | None, bool]:
    """If the same work failed again, the newer failure carries on. A formatter may be out."""
    fixable, still = set(fixable_by(episode.output)), fixable_by(run.output)
    # `fmt && lint` that now fails for another cause has shown what mends the first.
    if fixable - {REWRITING_HOOK} and fixable.isdisjoint(still) and len(steps) > 1:
        done = _done_since(episode, run.command, steps[-1])
        if fixers := [it for it in done if is_fixer(it.step)]:
            return _steps(fixers, done), True
    if not any(is_same_work(episode, step) for step in steps):
        return None, False
    if episode.complaint.is_transient and not says(run.output, "transient"):
        got_through = run.output.strip() and not says(run.output, "usage", "missing")
        return (Cure(RETRY) if got_through and not cure else None), False
    in_vain = cure and fixable.intersection(still)
    return (Cure(OTHER_WORK) if in_vain else None), True


def is_same_work(episode: Episode, step: Step) -> bool:
    """Whether the step does all that failed, and not a part of it or a way around it."""
    acting, complaint = episode.acting, episode.complaint
    if is_fixer(step) and not any(map(is_fixer, acting)):
        return False
    if complaint.is_transient:
        return any(_reaches_out(it, step) for it in acting)
    if step.checks and step.words[-1] == failed_task(episode.output):
        return True
    if not acting or _work(old := acting[-1]) != _work(step) or old.prefix != step.prefix:
        return False
    new = set(step.words) - set(old.words) - with_role("chatter-option")
    if "commit" in _work(step):
        return not any(is_flag(word) and " " not in word for word in new)
    return not new and (complaint.is_check or set(old.words) <= set(step.words))


def _reaches_out(failed: Step, step: Step) -> bool:
    """Whether a step that passed must have got past the same fault. Much of git stays at home."""
    depth = 2 if "git" in failed.words[:2] or failed.verb in with_role("prepare", "run-verb") else 1
    return _work(failed)[:depth] == _work(step)[:depth]


def _work(step: Step) -> list[str]:
    """`git commit`, `npm run lint`."""
    names = takewhile(re.compile(r"[a-z][\w:-]*").fullmatch, step.words[1:4])
    return [step.program, *names]


def _done_since(episode: Episode, line: str, until: Step | None) -> list[_Done]:
    known = {step.identity for step in episode.steps}
    home = folder = folder_after(episode.cwd, split_commands(episode.command))
    done: list[_Done] = []
    for action in (*episode.actions, line):
        for step, command in zip(steps_of(action), split_commands(action), strict=True):
            if action is line and step is until:
                break
            if step.identity in known or step.looks or step.filters:
                continue
            if step.program in with_role("change-folder"):
                folder = folder_after(folder, [command])
            elif step.words:
                text = _typed(command, folder)
                done.append(_Done(step, text if folder == home else f"cd {folder} && {text}"))
    return done


def _typed(command: Command, folder: str) -> str:
    """Without its redirections, and with paths from `folder`, so that it holds in a worktree."""
    words = (word.raw for word in command.prefix + command.words)
    return " ".join(word.removeprefix(f"{folder}/") or "." if folder else word for word in words)


def _may_help(step: Step, episode: Episode) -> bool:
    complaint = episode.complaint
    if step.edits or is_fixer(step):
        return False
    if step.checks and not _prepares(step):
        return _is_advised(step, complaint) and step.program not in complaint.text.split("\n")[0]
    if step.program == "rm":
        paths = [it.removeprefix(f"{episode.cwd}/") for it in step.operands]
        return bool(paths) and all(map(is_disposable, paths))
    is_cleaning = step.verb in ("clean", "restore") and step.program != "git"
    if is_destructive(" ".join(step.words)) and not is_cleaning:
        return False
    if step.handles_files:
        return step.program != "mv" and _is_tied(step, complaint)
    if "git" in step.words[:2]:
        # What git does between two runs of anything else is record work.
        of_git = any("git" in it.words[:2] for it in episode.steps) and not complaint.is_check
        records = not {"add", "commit", "push", "checkout", "switch"}.isdisjoint(_work(step))
        is_asked_for = step.verb == "push" and not of_git and _is_advised(step, complaint)
        return step.verb in ("submodule", "lfs") or (of_git and not records) or is_asked_for
    return _prepares(step) or _is_tied(step, complaint)


def _prepares(step: Step) -> bool:
    """Also by a part of its task's name, as in `npm run db:migrate`."""
    parts = re.split(r"[ :_-]", " ".join(_work(step)[1:]))
    is_named_so = not with_role("prepare").isdisjoint(parts) and "test" not in parts
    return step.prepares or is_named_so


def _is_tied(step: Step, complaint: Complaint) -> bool:
    """Whether the error advises the step, or names what it acts on."""
    if _is_advised(step, complaint):
        return True
    operands = step.operands if step.handles_files else step.operands[1:]
    things = [it for it in operands if step.handles_files or it not in with_role("prepare")]
    if step.program == "open" and says(complaint.text, "passing"):  # `open -a Docker`
        return any(map(complaint.names, step.operands))
    is_setup = step.prepares or "git" in _work(step)
    return is_setup and any(complaint.names(it) for it in things if len(it) > 2)


def _is_advised(step: Step, complaint: Complaint) -> bool:
    work = _work(step)
    is_in_words = step.verb and f"first {step.verb} " in complaint.text  # "you must first push"
    return len(work) > 1 and bool(" ".join(work) in complaint.text or is_in_words)


def _steps(chosen: list[_Done], done: list[_Done]) -> Cure:
    texts = list(dict.fromkeys(it.text for it in chosen))
    text = " && ".join(texts)
    if (
        len([it for it in texts if not it.startswith("set ")]) > _MOST_STEPS
        or len(text) > _LONGEST_STEP
        or re.search(r"\n|`| && cd ", text)
        or any("$(" in it.text and not it.step.stages for it in chosen)
    ):
        return Cure(OTHER_WORK)
    return Cure(STEP_AND_EDITS if any(it.step.edits for it in done) else STEP, text)


def _without_a_step(episode: Episode, line: str, done: list[_Done]) -> Cure | None:
    complaint, commands = episode.complaint, split_commands(line)
    there = folder_after(episode.cwd, commands)
    if not (complaint.silent or is_finding(complaint)) and there != folder_after(
        episode.cwd, split_commands(episode.command)
    ):
        is_plain = os.path.isabs(there) and re.fullmatch(r"[\w@+./-]+", there)
        is_near = is_inside(episode.cwd, there) or is_inside(there, episode.cwd)
        is_plain = is_plain and is_near and episode.steps[0].program != "cd"
        return Cure(STEP, f"cd {there}") if is_plain and not done else None
    # An agent's edits are not seen, and they mend whatever runs the project's own code.
    runs_code = any(
        family(it.program) in with_role("interpreter")
        or "/" in "".join(it.words[:1])
        or it.verb in with_role("run-verb")
        or it.program == "make"
        or it.verb == "commit"
        for it in episode.steps
    )
    is_at_fault = complaint.is_check or says(complaint.text, "usage", "no-file", "no-program")
    if done or runs_code or is_at_fault or any(it.checks for it in episode.steps):
        return Cure(OTHER_WORK)
    asks_a_server = all(it.program in SERVICE_CLIENTS.split() for it in episode.acting)
    # A person may have logged in meanwhile, somewhere else.
    needs_a_person = re.search(r"auth|credential|log ?in|denied", complaint.text)
    is_unchanged = {it.identity for it in episode.acting} <= {it.identity for it in steps_of(line)}
    is_proof = asks_a_server and is_unchanged and not (needs_a_person or episode.actions)
    return Cure(RETRY, AT_ONCE if is_proof else "")
