"""A mistake that this user made in two sessions, and whose fix is known, enters the graph.

`capture` comes through here, so each step imports what it needs only once it is reached.
"""

import sqlite3
from collections.abc import Callable
from typing import NamedTuple

from .. import paths
from ..errors import LearnError, explain
from ..knowledge import commits
from ..learnings.learning import Learning
from ..learnings.rule_index import line_key
from ..learnings.workspace import Workspace

_NEW_AT_ONCE = 1000


class Entered(NamedTuple):
    commands: tuple[str, ...] = ()
    """What failed, for each mistake that is new to the graph or has come back."""
    problems: tuple[str, ...] = ()
    """The learning is stored all the same, and the next attempt makes up for this one."""


def enter_mistake(workspace: Workspace, learning: Learning) -> Entered:
    """After one failure was captured or corrected. This never scans the store."""
    workspace = workspace.for_agents()  # agents and the teacher read the graph

    def causes() -> dict[str, list[float]]:
        query = "SELECT 1 FROM rule_examples WHERE line_key = ?"
        fixed_before = workspace.index.db.execute(query, (line_key(learning.command),)).fetchone()
        if learning.category or not (learning.correction or fixed_before):
            return {}
        from ..mistakes import habits

        return habits.recurring(workspace, habits.look_around(workspace, learning))

    return _enter(workspace, causes)


def enter_mistakes(workspace: Workspace) -> Entered:
    """After any number of changes to the stores."""
    workspace = workspace.for_agents()

    def causes() -> dict[str, list[float]]:
        from ..mistakes import habits

        habits.look_at_new(workspace, _NEW_AT_ONCE)
        return habits.recurring(workspace)

    return _enter(workspace, causes)


def knows_a_fix(workspace: Workspace) -> bool:
    """Until it does, no mistake can enter the graph or be reviewed."""
    return bool(workspace.index.db.execute("SELECT 1 FROM rule_examples").fetchone())


def _enter(workspace: Workspace, find: Callable[[], dict[str, list[float]]]) -> Entered:
    if not workspace.settings.knowledge.from_mistakes or workspace.loaded_settings.blocker:
        return Entered()
    try:
        return Entered(_enter_changed(workspace, find()))
    except (LearnError, OSError, sqlite3.Error) as error:
        return Entered(problems=(f"repeated mistakes did not reach the graph: {explain(error)}",))


def _enter_changed(workspace: Workspace, causes: dict[str, list[float]]) -> tuple[str, ...]:
    if not causes:
        return ()
    # A rule switched on again, or ledgers that were begun anew, change the outcome too.
    decided = workspace.index.db.execute("SELECT total(row) FROM decisions").fetchone()[0]
    entered: list[str] = []
    book, ledgers = None, commits.first()
    for cause, state in causes.items():
        key = f"entered {cause} {workspace.root} {paths.data_dir()}"
        if workspace.index.recall(key, [state, decided, ledgers]):
            continue
        from ..mistakes.habits import habits_of

        for habit in habits_of(workspace, cause):
            from .mistake_nodes import MistakeBook

            book = book or MistakeBook(workspace.redactor)
            if book.enter(habit):
                entered.append(habit.slips[0].learning.command)
        ledgers = ledgers or commits.first()
        workspace.index.remember(key, [state, decided, ledgers])
    return tuple(entered)
