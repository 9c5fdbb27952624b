"""Each project's digest, kept in the index so that a session's start only reads it. Lean.

Triggers blank a digest whenever a learning or a decision behind it changes.
"""

import os

from ..learnings.index import Index
from ..learnings.workspace import Workspace
from ..text import valid_unicode

_OF_PROJECT = "WHERE project = ? AND store = ?"
_MOST_PROJECTS = 20


def stored_digest(workspace: Workspace) -> str | None:
    """None if it has yet to be made."""
    query = f"SELECT text FROM digests {_OF_PROJECT} AND typeof(text) = 'text'"
    found = workspace.index.db.execute(query, _key(workspace)).fetchone()
    return found[0] if found else None


def keep_ready(workspace: Workspace) -> str:
    if (text := stored_digest(workspace)) is not None:
        return text
    from .digest import build_digest

    # A change while it is being built blanks the claim, and the result is then not kept.
    db, key, claim = workspace.index.db, _key(workspace), os.urandom(8)
    values = (*key, os.fsencode(workspace.cwd), claim)
    workspace.index.tolerating(lambda: db.execute("REPLACE INTO digests VALUES (?,?,?,?)", values))
    text = build_digest(workspace)
    update = f"UPDATE digests SET text = ? {_OF_PROJECT} AND text = ?"
    workspace.index.tolerating(lambda: db.execute(update, (text, *key, claim)))
    return text


def keep_all_ready(index: Index) -> None:
    """For the projects that were asked about before, and those that had a failure last."""
    blanked = index.db.execute(
        f"SELECT folder FROM digests WHERE text IS NULL LIMIT {_MOST_PROJECTS}"
    )
    recent = index.db.execute(
        "SELECT working_dir FROM (SELECT row, max(captured_at) AS last FROM learnings "
        f"GROUP BY project ORDER BY last DESC LIMIT {_MOST_PROJECTS}) JOIN details USING (row)"
    )
    for (folder,) in {*blanked, *recent}:
        folder = os.path.expanduser(os.fsdecode(folder))
        if os.path.isabs(folder) and os.path.isdir(folder):
            keep_ready(Workspace(folder, index))


def _key(workspace: Workspace) -> tuple[str, int]:
    """The number is negative while the project is trusted, so each state has its own digest."""
    shared = filter(None, [workspace.for_agents().project_store])
    return valid_unicode(workspace.project), int(workspace.index.numbers(shared).split(",")[0])
