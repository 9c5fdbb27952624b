"""A repeated mistake of this user's enters the graph, unless it is a slip.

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
from ..output.faults import proposition_behind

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
        may_enter = learning.correction or fixed_before or proposition_behind(learning.error_output)
        if learning.category or not may_enter:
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
    """Until it does, no mistake can be reviewed."""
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
        key = f"weighed {cause} {workspace.root} {paths.data_dir()}"
        if workspace.index.recall(key, [state, decided, ledgers]):
            continue
        from ..mistakes.gaps import gaps_of

        for gap in gaps_of(workspace, cause):
            from .mistake_nodes import MistakeBook

            book = book or MistakeBook(workspace.redactor, workspace)
            if book.enter_gap(gap):
                entered.append(gap.failures[0].command)
        ledgers = ledgers or commits.first()
        workspace.index.remember(key, [state, decided, ledgers])
    return tuple(entered)
