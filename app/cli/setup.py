"""`setup`, `init` and `demo`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from typing import Any

from ...core.errors import LearnError
from ...core.learnings.project import initialise
from ...core.learnings.workspace import Workspace
from ...core.setup import history, hooking, wording
from ...core.setup.hooking import FAIL, KEEP, HookStep, SetupChoices
from .commands import command, flag
from .importing import came_back_lines, counts_of
from .report import Line, Report, progress_bar, prose, write_lines

_STYLES = {KEEP: "green", FAIL: "red"}
_SUBJECT_WIDTH = 13


@command(
    "setup",
    flag("--yes", "-y", help="ask nothing, and take the defaults: the relay on, the guard off"),
    flag("--undo", help="take every hook out, and keep what has been learned"),
)
def setup(options: Namespace) -> Report:
    """It finds your shell and your coding agents, says what it would change, and asks. Then it
    hooks them, imports their history, and shows the mistakes that came back most.

    Run it again after an upgrade, or when you have a new agent. With no terminal to ask on, it
    changes nothing without --yes.
    """
    workspace = Workspace()
    if options.undo:
        return _undo(workspace, options)
    steps, waiting = hooking.plan_hooks(workspace, SetupChoices()), history.backlog(workspace)
    absent = [prose(text, "dim") for text in wording.absences(steps)]
    if not options.yes and (waiting.files or any(step.changes for step in steps)):
        plan = [("This would:", "bold"), *_rows(wording.plan_rows(steps, waiting)), *absent]
        unchanged = _data(steps, dry_run=True) | {"unread": waiting._asdict()}
        if options.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
            how = prose("Nothing was changed. `learn-tui setup --yes` goes ahead.")
            return Report(unchanged, [*plan, "", how], workspace.problems)
        write_lines([*plan, prose(wording.PROMISE, "dim")], sys.stdout)
        if (choices := _ask(steps)) is None:
            return Report(unchanged, ["Nothing was changed."])
        steps, absent = hooking.plan_hooks(workspace, choices), []
    steps = hooking.carry_out(steps)
    if not options.json:  # before the import, which may be long or be interrupted
        write_lines(_rows(wording.done_rows(steps)), sys.stdout)
        sys.stdout.flush()
    try:
        with progress_bar("  Importing") as progress:
            found = history.harvest(workspace, progress)
    except KeyboardInterrupt:
        write_lines([prose("Stopped. `learn-tui setup` imports the rest.")], sys.stderr)
        raise
    lines = [*_rows(wording.harvest_rows(found)), *absent]
    if todo := list(wording.next_steps(workspace, steps)):
        lines += ["", ("From here", "bold"), *(prose(text, indent="  ") for text in todo)]
    lines += came_back_lines(found.came_back)
    data = _data(steps) | {"imported": counts_of(found.summary)} | found.came_back.as_json()
    stopped = [found.failure, *(it.reason for it in found.summary.unreadable if it.error)]
    errors = _errors(steps, options, next(filter(None, stopped), ""))
    return Report(data, lines, [*workspace.problems, *found.problems], errors)


def _undo(workspace: Workspace, options: Namespace) -> Report:
    steps = hooking.carry_out(hooking.plan_removal(workspace))
    lines = list(_rows(wording.done_rows(steps))) or ["There is no hook to take out."]
    if any(step.changes for step in steps):
        lines.append("What was learned stays. Open shells and sessions keep their hook for now.")
    left = list(hooking.left_in_place(workspace))
    return Report(_data(steps), lines, left, _errors(steps, options))


def _data(steps: list[HookStep], *, dry_run: bool = False) -> dict[str, Any]:
    changed = not dry_run and any(step.changes for step in steps)
    return {"hooks": [step.as_json() for step in steps], "changed": changed, "dry_run": dry_run}


def _errors(steps: list[HookStep], options: Namespace, of_import: str = "") -> list[LearnError]:
    failed = {step.title: step.note for step in steps if step.action == FAIL}
    failed |= {"the import": of_import} if of_import else {}
    if options.json or not failed:
        return [LearnError(f"{subject}: {reason}") for subject, reason in failed.items()]
    return [LearnError(f"not done: {', '.join(failed)}. Mend what ✗ names, and run this again")]


def _ask(steps: list[HookStep]) -> SetupChoices | None:
    """None if the user declines."""
    answers = SetupChoices()._asdict()
    try:
        for name in wording.offered(steps):
            meaning, question = wording.QUESTIONS[name]
            write_lines(["", prose(meaning, "dim")], sys.stdout)
            answers[name] = _agrees(question, answers[name])
        print()
        agrees = _agrees("Go ahead?", True)
    except EOFError:
        agrees = False
    print()
    return SetupChoices(**answers) if agrees else None


def _agrees(question: str, default: bool) -> bool:
    meanings = {"": default, "y": True, "yes": True, "n": False, "no": False}
    prompt = f"{question} [{'Y/n' if default else 'y/N'}] "
    while (answer := input(prompt).strip().lower()) not in meanings:
        print("Please answer y or n.")
    return meanings[answer]


def _rows(rows: Iterable[wording.Row]) -> Iterator[Line]:
    for action, subject, text in rows:
        mark = (f"  {wording.MARKS[action]} ", _STYLES.get(action, "yellow"))
        rest = prose(text, indent=" " * (4 + _SUBJECT_WIDTH))
        yield [mark, (subject.ljust(_SUBJECT_WIDTH), "bold"), *rest[1:]]


@command("init")
def init(_: Namespace) -> Report:
    """It adds .terraphim/ to the current folder, and changes nothing that is there already."""
    added = initialise(os.getcwd())
    lines: list[Line] = [["Added ", (os.path.relpath(path), "cyan")] for path in added]
    if any(path.endswith("/kg") for path in added):
        lines.append("The starter thesaurus prefers bun and uv; edit or delete its files to suit.")
    lines.append("Commit .terraphim/ to share it." if added else "This project is set up already.")
    return Report({"root": os.getcwd(), "added": added}, lines)


@command("demo")
def demo(arguments: Namespace) -> Report:
    """The samples go through the real pipeline, in a folder that is deleted afterwards.
    Your own data is neither read nor changed.
    """
    from ...core.demo import sample_home

    with sample_home() as counts:
        if arguments.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
            held = ", ".join(f"{number} {name}" for name, number in counts.items())
            return Report(counts, [f"The demo holds {held}. It needs a terminal to open."])
        from ..tui.app import run_app

        return Report(None, exit_code=run_app())
