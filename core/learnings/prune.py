"""Deleting old learnings: first a preview, then exactly what was previewed."""

import os
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..errors import LearnError, UsageError, explain
from ..files import Lock
from . import catalog, library
from .documents import read_document
from .index import file_path
from .indexing import Progress
from .learning import AUTO_SUGGESTED, PROJECT, Learning, Unreadable
from .store import Store, signature
from .workspace import Workspace


class Candidate(NamedTuple):
    id: str
    path: str
    command: str
    """Its start only."""
    captured_at: float
    correction_type: str
    signature: int


class Preview(NamedTuple):
    folders: list[str]
    scanned: int
    going: list[Candidate]
    kept: list[Candidate]
    """Old enough to go, but for their correction."""
    unreadable: list[Unreadable]


class Outcome(NamedTuple):
    deleted: list[Candidate]
    changed: list[Candidate]
    """Changed or gone since the preview, and left alone."""
    failures: list[str]


def preview(workspace: Workspace, source: str, age: int, *, include_corrected: bool) -> Preview:
    """What is older than `age` seconds in the `Project` or the `Global` store, oldest first."""
    folders = [store.folder for store in workspace.stores if store.source == source]
    if source == PROJECT and not folders:
        raise UsageError("there is no project store here; use --global for your own")
    db, in_store = workspace.index.db, catalog.visible(workspace, source)
    old = db.execute(
        "SELECT details.id, folder, name, substr(command, 1, 200), captured_at, correction_type, "
        "signature FROM learnings JOIN details USING (row) JOIN files USING (row, store) "
        f"JOIN stores USING (store) WHERE captured_at < ? AND {in_store} ORDER BY captured_at",
        (time.time() - age,),
    )
    going: list[Candidate] = []
    kept: list[Candidate] = []
    for learning_id, folder, name, *facts in old:
        candidate = Candidate(learning_id, file_path(folder, name), *facts)
        replaceable = candidate.correction_type in ("", AUTO_SUGGESTED)
        (going if replaceable or include_corrected else kept).append(candidate)
    unreadable = [
        u for u in catalog.unreadable(workspace, source) if u.path.lower().endswith(".md")
    ]
    readable = db.execute(f"SELECT count(*) FROM learnings WHERE {in_store}").fetchone()[0]
    return Preview(folders, readable + len(unreadable), going, kept, unreadable)


def carry_out(
    workspace: Workspace,
    going: list[Candidate],
    progress: Progress | None = None,
    log: Callable[[Learning], object] = lambda _: None,
) -> Outcome:
    """`log` hears of each learning that goes. Front ends call `erasure.deleting.prune`."""
    outcome = Outcome([], [], [])
    gone: list[Learning] = []
    try:
        for done, candidate in enumerate(going):
            if progress and done % 100 == 0:
                progress(done, len(going))
            try:
                deleted = _delete_if_unchanged(workspace.store_of(candidate.path), candidate)
                if deleted:
                    log(deleted)
                    gone.append(deleted._replace(error_output=""))
                (outcome.deleted if deleted else outcome.changed).append(candidate)
            except (OSError, UnicodeError, LearnError) as error:
                outcome.failures.append(explain(error))
    finally:
        if gone:
            library.drop_anchors(workspace, {learning.id for learning in gone})
        _forget(workspace, (candidate.path for candidate in outcome.deleted + outcome.changed))
        library.forget_hints(gone)
    if progress:
        progress(len(going), len(going))
    return outcome


def _delete_if_unchanged(store: Store, candidate: Candidate) -> Learning | None:
    with Lock(store.folder):
        try:
            learning = read_document(store, candidate.path).learning
            current = signature(os.stat(candidate.path))
        except (FileNotFoundError, UnicodeError, LearnError):
            return None
        # The file has the last word, in case the index was wrong about it.
        as_previewed = (candidate.signature, candidate.captured_at, candidate.correction_type)
        if (current, learning.captured_at, learning.correction_type) != as_previewed:
            return None
        library.remove_file(store, learning)
        return learning


def _forget(workspace: Workspace, paths: Iterable[str]) -> None:
    for store, own_paths in library.by_store(workspace, paths).items():
        library.reindex(workspace, store, own_paths, wipe=True)
