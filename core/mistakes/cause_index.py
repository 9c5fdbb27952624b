"""The index's table of causes. It is filled when asked for, so that indexing stays quick.

A trigger drops a learning's causes when its file changes or goes.
"""

import json
import time
from _thread import allocate_lock
from typing import NamedTuple

from ..cmdline.run import HUMAN
from ..errors import LearnError
from ..learnings import catalog
from ..learnings.indexing import Progress
from ..learnings.learning import GLOBAL, PROJECT, Learning
from ..learnings.origin import author_id
from ..learnings.workspace import Workspace
from ..output.causes import causes_of
from ..text import valid_unicode
from .former_causes import adopt_advice

# Small enough that a capture never waits long for the write lock.
_BATCH = 500
# The app's threads share the work, rather than each doing all of it.
_one_batch_at_a_time = allocate_lock()


class Scope(NamedTuple):
    this_project: bool = False
    own: bool = False
    """Only what this user typed: not their agent, nor a teammate."""
    since: float = 0.0


EVERYTHING = Scope()


def condition(workspace: Workspace, scope: Scope) -> tuple[str, dict[str, object]]:
    """SQL that holds for the rows of `causes` in this scope, and the values that it names."""
    tests = [f"causes.{catalog.visible(workspace)}", "causes.captured_at >= :since"]
    values: dict[str, object] = {"since": scope.since}
    if scope.this_project:
        tests.append(f"(causes.project = :project OR causes.{catalog.visible(workspace, PROJECT)})")
        values["project"] = valid_unicode(workspace.project)
    if scope.own:
        unsigned = f"person = '' AND causes.{catalog.visible(workspace, GLOBAL)}"
        tests.append(f"(person = :person OR ({unsigned}))")
        values["person"] = author_id()
    return " AND ".join(tests), values


def latest(workspace: Workspace, scope: Scope) -> float:
    """When the last failure happened; now, if there was none or its clock was ahead."""
    within, values = condition(workspace, scope)
    query = f"SELECT max(captured_at) FROM causes WHERE {within}"
    return min(workspace.index.summary(query, values)[0][0] or time.time(), time.time())


def lacking(workspace: Workspace, *, this_project: bool = False) -> list[int]:
    """The failures whose causes are not worked out yet."""
    here = f"AND (project = ?1 OR {catalog.visible(workspace, PROJECT)})" if this_project else ""
    found = workspace.index.summary(
        "SELECT json_group_array(row) FROM learnings "
        f"WHERE category = '' AND +{catalog.visible(workspace)} {here} "
        "AND NOT EXISTS (SELECT 1 FROM causes WHERE causes.row = learnings.row)",
        [valid_unicode(workspace.project)] if this_project else [],
    )
    return json.loads(found[0][0])


def catch_up(
    workspace: Workspace, progress: Progress | None = None, *, this_project: bool = False
) -> None:
    rows = lacking(workspace, this_project=this_project)
    for start in range(0, len(rows), _BATCH):
        if progress:
            progress(start, len(rows))
        with _one_batch_at_a_time:
            if workspace.index.is_abandoned:
                raise LearnError("the app has closed")
            work_out(workspace, rows[start : start + _BATCH])
    if progress and rows:
        progress(len(rows), len(rows))
    adopt_advice(workspace)


def work_out(workspace: Workspace, rows: list[int]) -> None:
    signatures = dict(
        workspace.index.db.execute(
            "SELECT row, signature FROM files WHERE row IN (SELECT value FROM json_each(?)) "
            "AND NOT EXISTS (SELECT 1 FROM causes WHERE causes.row = files.row)",
            (json.dumps(rows),),
        )
    )
    if not signatures:
        return
    values = [
        (*_facts(learning), *cause, row, signatures[row])
        for row, learning in catalog.load(workspace, list(signatures)).items()
        for cause in causes_of(learning.command, learning.error_output, learning.exit_code)
    ]
    # The signature leaves out a file that has changed since it was read above.
    with workspace.index.writing() as db:
        db.execute("DELETE FROM summaries")
        db.executemany(
            "INSERT OR IGNORE INTO causes (row, store, project, person, session, captured_at, "
            "fixed, cause, kind, label, language, message, detail, shape) "
            "SELECT row, store, ?,?,?,?,?, ?,?,?,?,?,?,? "
            "FROM files WHERE row = ? AND signature = ?",
            values,
        )


def _facts(it: Learning) -> tuple[object, ...]:
    # Where no session was recorded, one author's day counts as one.
    session = it.session or f"{it.author} day {int(it.captured_at // 86_400)}"
    person = it.author if it.actor == HUMAN else None
    return it.project, person, session, it.captured_at, it.has_lasting_correction
