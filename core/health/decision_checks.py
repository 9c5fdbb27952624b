"""Whether each stored decision still bears on a rule or a group of failures."""

from collections.abc import Iterator

from .. import paths
from ..learnings import anchors, catalog
from ..learnings.decisions import LENT, ON_CAUSE, ON_RULE
from ..learnings.index import file_path
from ..learnings.indexing import Progress
from ..learnings.learning import PROJECT
from ..learnings.workspace import Workspace
from ..mistakes import cause_index
from .doctor import Check

_WAITING = "it holds when such a failure next happens"
_LOST = "it has only an id, which nothing here has; decide again, and delete this file"


def decisions_in_force(workspace: Workspace, progress: Progress | None) -> Iterator[Check]:
    db = workspace.index.db
    if db.execute("SELECT 1 FROM decided WHERE kind LIKE ? || '%'", (ON_CAUSE,)).fetchall():
        cause_index.catch_up(workspace, progress)
    unmatched = {*anchors.unmatched(db, ON_RULE), *anchors.unmatched(db, ON_CAUSE)}
    stored = db.execute(
        "SELECT row, folder, name, anchored OR source = ? FROM decided JOIN stores USING (store) "
        f"JOIN files USING (row, store) WHERE {catalog.visible(workspace)} "
        "AND kind NOT LIKE '%' || ? ORDER BY folder, name",
        (PROJECT, LENT),
    ).fetchall()
    idle = {
        paths.with_tilde(file_path(folder, name)): _WAITING if may_match else _LOST
        for row, folder, name, may_match in stored
        if row in unmatched
    }
    summary = f"{len(stored) - len(idle):,} in force" if stored else "none yet"
    if idle:
        summary += f", and {len(idle):,} matching nothing"
    details = tuple(f"{path}: {why}" for path, why in idle.items())
    yield Check("decisions", "warning" if _LOST in idle.values() else "ok", summary, details)
