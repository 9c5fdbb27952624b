"""A project keeps its history when its remote or its folder changes.

No learning's file is rewritten: the index files each one under its project's name of today.
"""

import contextlib
import json
import os

from .. import paths, project_places
from ..errors import LearnError
from ..project_places import Move
from ..text import valid_unicode
from ..trust import record
from . import decisions
from .store import signature
from .workspace import Workspace


def note_project(workspace: Workspace, *, has_history: bool = False) -> None:
    """Record where this project is. Reading and capturing go on if that cannot be written."""
    folder, project, index = workspace.checkout, valid_unicode(workspace.project), workspace.index

    def covers(inner: str) -> bool:
        return Workspace(inner, index).checkout == folder

    def job() -> None:
        (newest,) = index.db.execute("SELECT max(row) FROM files").fetchone()
        state = [project, signature(os.stat(folder)), _record_signature()]
        if index.recall(f"place {folder}", state):
            return
        # Whether an unseen folder has a history can change only when a file is indexed.
        if not has_history and index.recall(f"no place {folder}", [*state, newest]):
            return
        names = {project, valid_unicode(folder), valid_unicode(paths.with_tilde(folder))}
        query = "SELECT 1 FROM learnings WHERE project = ? LIMIT 1"
        borne = {name for name in names if index.db.execute(query, (name,)).fetchone()}
        borne |= {project} if has_history else set()
        for move in (moves := project_places.note(folder, project, sorted(borne), covers)):
            _carry_decisions(workspace, move)
            if not os.path.isdir(move.old_folder) or not paths.is_inside(move.old_folder, folder):
                record.carry(move.old_folder, folder)
        state[-1] = _record_signature()
        if borne or moves:
            index.remember(f"place {folder}", state)
        else:
            index.remember(f"no place {folder}", [*state, newest])

    with contextlib.suppress(LearnError):
        index.tolerating(job)


def mark_moved(workspace: Workspace) -> bool:
    """Have the files of each name that was left read again. True if there are any."""
    index, state = workspace.index, _record_signature()
    if index.recall("places", state):
        return False
    moves = project_places.moves()
    followed = json.loads(index.recall("moves", "") or "[]")
    left = [it.old for it in moves if list(it) not in followed and it.old != it.new]
    left += [it[1] for it in followed if Move(*it) not in moves]
    with index.writing() as db:
        db.execute(
            "UPDATE files SET signature = 0 WHERE row IN (SELECT row FROM learnings "
            "WHERE project IN (SELECT value FROM json_each(?)))",
            (json.dumps(left),),
        )
        index.remember("moves", "", moves)
        index.remember("places", state)
    return bool(left)


def _record_signature() -> int:
    path = project_places.record_file()
    return signature(os.stat(path)) if os.path.exists(path) else 0


def _carry_decisions(workspace: Workspace, move: Move) -> None:
    """Advice that holds for one project is filed under that project's name."""
    store = workspace.global_store
    folder = decisions.folder_of(store)
    if move.old == move.new or not os.path.isdir(folder):
        return
    for name in filter(decisions.is_on_cause, os.listdir(folder)):
        with contextlib.suppress(OSError, UnicodeError, LearnError):
            old = decisions.read(path := os.path.join(folder, name))
            group, _, project = old.subject.partition(" ")
            if project != move.old or os.path.getmtime(path) > move.until:
                continue
            if not os.path.exists(decisions.path_of(store, old.kind, f"{group} {move.new}")):
                decisions.write(store, old._replace(subject=f"{group} {move.new}"))
                if not move.others:
                    os.unlink(path)
