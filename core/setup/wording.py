"""What set-up says, in the same words on the command line and in the app."""

import os
from collections.abc import Iterator

from .. import paths
from ..agents.installing import AGENTS
from ..learnings.workspace import Workspace
from ..shells import install
from ..text import counted
from .history import Backlog, Harvest
from .hooking import ADD, AGENT, FAIL, KEEP, REFRESH, REMOVE, SHELL, HookStep

Row = tuple[str, str, str]
"""A step's action, its subject, and what happens to that."""

MARKS = {ADD: "+", REFRESH: "↻", REMOVE: "-", KEEP: "✓", FAIL: "✗"}
PROMISE = "Secrets are masked. `learn-tui setup --undo` takes the hooks out again."
# For each field of `SetupChoices`: what it means, and the question.
QUESTIONS = {
    "relay": (
        "Most fixes need a failed command's error text. A relay between the terminal and the "
        "shell sees it, and passes everything through unchanged.",
        "Use the relay?",
    ),
    "guard": (
        "The guard refuses, once, an agent's command that keeps failing and has a proven fix.",
        "Turn the guard on?",
    ),
    "replace_terraphim": (
        "Terraphim's hook captures the same failures, so each would be stored twice.",
        "Replace Terraphim's hook?",
    ),
}
_HISTORY = "history"
_UNREADABLE_SHOWN = 3
_PLANNED = {ADD: "add a hook to", REFRESH: "update the hook in", REMOVE: "remove the hook from"}
_DONE = {ADD: "hooked in", REFRESH: "updated in", REMOVE: "removed from"}


def offered(steps: list[HookStep]) -> list[str]:
    """Which of the questions are worth asking."""
    return [name for name in QUESTIONS if any(name in step.offers for step in steps)]


def plan_rows(steps: list[HookStep], waiting: Backlog) -> list[Row]:
    rows = [(step.action, step.title, _told(step, _PLANNED)) for step in steps]
    if waiting.files:
        size = f"{waiting.size / 1e6:,.0f} MB" if waiting.size >= 1e6 else "under 1 MB"
        files = counted(waiting.files, "file")
        rows.append((ADD, _HISTORY, f"import the failures in {files} ({size})"))
    return rows


def done_rows(steps: list[HookStep]) -> list[Row]:
    return [(FAIL if it.action == FAIL else KEEP, it.title, _told(it, _DONE)) for it in steps]


def _told(step: HookStep, verbs: dict[str, str]) -> str:
    if step.action == FAIL:
        return step.note
    files = " and ".join(map(paths.with_tilde, step.files))
    told = f"{verbs.get(step.action, 'already hooked in')} {files}"
    return f"{told}, {step.note}" if step.note else told


def absences(steps: list[HookStep]) -> Iterator[str]:
    kinds = {step.kind for step in steps}
    if SHELL not in kinds:
        name = os.path.basename(os.environ.get("SHELL", ""))
        yield (
            (f"There is no hook for {name}, only" if name else "$SHELL is not set. Hooks exist")
            + f" for {', '.join(install.SHELLS)}: `learn-tui shell-init SHELL --install`. "
            "`learn-tui run -- COMMAND` works in any shell."
        )
    if AGENT not in kinds:
        titles = ", ".join(agent.title for agent in AGENTS.values())
        yield f"No coding agent was found ({titles}). Run this again when you have one."


def harvest_rows(found: Harvest) -> list[Row]:
    summary = found.summary
    if found.failure:
        return [(FAIL, _HISTORY, found.failure)]
    told = "nothing new" if summary.unchanged_files else "none found"
    if summary.files:
        told = (
            f"read {counted(summary.runs, 'command')}; stored {counted(summary.added, 'failure')} "
            f"and learned {counted(summary.fixes, 'fix', 'fixes')}"
        )
    rows = [(KEEP, _HISTORY, told)] if summary.files or not summary.unreadable else []
    for it in summary.unreadable[:_UNREADABLE_SHOWN]:
        rows.append((FAIL, _HISTORY, f"skipped {paths.with_tilde(it.path)}: {it.reason}"))
    if (more := len(summary.unreadable) - _UNREADABLE_SHOWN) > 0:
        rows.append((FAIL, _HISTORY, f"skipped {more:,} more"))
    return rows


def next_steps(workspace: Workspace, steps: list[HookStep]) -> Iterator[str]:
    changed = [step for step in steps if step.changes]
    if shells := [step.name for step in changed if step.kind == SHELL]:
        key = install.key_name(workspace)
        yield (
            f"Open a new terminal, and mistype a command in {' or '.join(shells)}: "
            + (f"its fix is offered, and {key} types it." if key else "its fix is offered.")
        )
    agents = [AGENTS[step.name] for step in changed if step.kind == AGENT]
    if agents:
        yield "Your agents are told the known fixes from their next session."
    for agent in agents:
        if agent.trusted_under:
            yield f"{agent.title} runs the hook only once you trust it under {agent.trusted_under}."
