"""Keeping the index equal to the files."""

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from .. import project_places
from ..cmdline.parse import program_of
from ..errors import LearnError, PatternTooSlowError, explain
from ..files import TEMPORARY_PREFIX
from ..text import valid_unicode
from . import continuity, decisions, rule_index
from .decisions import Decision
from .index import lookup_key
from .learning import USER_CORRECTED, Learning
from .store import Store, is_learning_name, signature
from .workspace import Workspace

Progress = Callable[[int, int], None]
"""Called with how many files are done, and of how many."""

# Small enough that a capture never waits long for the write lock.
_BATCH = 2000
_ABANDONED_AFTER = 3600
# About a hundred times as long as a scan takes.
_REST_SECONDS_A_FILE = 0.001
_FOLDERS = ("", f"{decisions.FOLDER}/")
# With the last line end, every two characters begin a trigram.
_SEARCHED_TEXT = "command || char(10) || correction || char(10) || error_output || char(10)"


class _Entry(NamedTuple):
    name: str
    signature: int
    content: Learning | Decision | str | None
    """A string is why the file cannot be read; None, that it is gone."""
    new_subjects: Iterable[str] = ()
    is_foreign: bool = False
    """It is in a project's store, and this user neither wrote nor accepted it."""


def reconcile(workspace: Workspace, progress: Progress | None = None) -> bool:
    """Index what was added, changed or deleted behind our back. True if there was any."""
    changed = _reconcile(workspace, workspace.stores, progress)
    return follow_project(workspace, progress) or changed


def follow_project(workspace: Workspace, progress: Progress | None = None) -> bool:
    """If a project's remote or folder has changed, file its history under the new name."""
    continuity.note_project(workspace)
    return continuity.mark_moved(workspace) and _reconcile(workspace, workspace.stores, progress)


def reconcile_when_due(workspace: Workspace) -> None:
    """For work that nobody asked for: the larger a store, the longer it rests between scans."""
    for store in workspace.stores:
        db, now = workspace.index.db, time.time()
        number = _store_number(db, store)
        scanned, files = db.execute(
            "SELECT scanned, (SELECT count(*) FROM files WHERE store IN (?1, -?1)) "
            "FROM stores WHERE store = ?1",
            (number,),
        ).fetchone()
        if abs(now - scanned) >= files * _REST_SECONDS_A_FILE:
            _reconcile(workspace, [store])
            db.execute("UPDATE stores SET scanned = ? WHERE store = ?", (now, number))
    follow_project(workspace)


def _reconcile(workspace: Workspace, stores: list[Store], progress: Progress | None = None) -> bool:
    stale = [(store, _stale_names(workspace, store)) for store in stores]
    done, total = 0, sum(len(names) for _, names in stale)
    # Decisions go first, or a hook could answer meanwhile from a rule that is switched off.
    decided = [(store, list(filter(_is_decision, names))) for store, names in stale]
    stale = decided + [(store, list(filterfalse(_is_decision, names))) for store, names in stale]
    with _room_for(workspace.index.db, total):
        for store, names in stale:
            for start in range(0, len(names), _BATCH):
                if progress:
                    progress(done, total)
                update(workspace, store, batch := names[start : start + _BATCH])
                done += len(batch)
    if total:
        from . import anchors

        follow(workspace, anchors.adopt_rules(workspace.index.db))
        if progress:
            progress(total, total)
    return total > 0


def follow(workspace: Workspace, changes: Iterable[tuple[Store, str]]) -> None:
    """Index these files, each given by its store and its path."""
    for store, path in changes:
        update(workspace, store, [path[len(store.folder) + 1 :]])


def _is_decision(name: str) -> bool:
    return name.startswith(decisions.FOLDER)


@contextlib.contextmanager
def _room_for(db: sqlite3.Connection, files: int) -> Iterator[None]:
    """Ids are random, so each batch touches pages all over the index: keep those in memory."""
    roomy = {"cache_size": -40_000, "wal_autocheckpoint": 20_000} if files > _BATCH else {}
    usual = {name: db.execute(f"PRAGMA {name}").fetchone()[0] for name in roomy}
    for name, value in roomy.items():
        db.execute(f"PRAGMA {name} = {value}")
    try:
        yield
    finally:
        for name, value in usual.items():
            db.execute(f"PRAGMA {name} = {value}")


def update(workspace: Workspace, store: Store, names: Iterable[str]) -> None:
    """Make the index agree with these files, named from the store's folder."""
    names = _with_copies(workspace.index.db, store, list(names))
    moves = project_places.moves()
    entries = [_read(workspace, store, name, moves) for name in names]
    with workspace.index.writing() as db:
        number = _store_number(db, store)
        rows = [row for entry in entries if (row := _replace(db, number, entry))]
        rule_index.settle(db)
        db.execute(
            f"INSERT INTO words (rowid, text) SELECT row, {_SEARCHED_TEXT} FROM details "
            "WHERE row IN (SELECT value FROM json_each(?)) ORDER BY row",
            (json.dumps(rows),),
        )


def _with_copies(db: sqlite3.Connection, store: Store, names: list[str]) -> list[str]:
    """A file is a copy only while its original is there, so it is read again with that."""
    number = _store_number(db, store)
    query = "SELECT name FROM files WHERE store IN (?1, -?1) AND name > ?2 AND name < ?3"
    stems = (os.fsencode(name[:-3]) for name in names if is_learning_name(name))
    found = (db.execute(query, (number, stem, stem + b"\xff")) for stem in stems)
    return list(dict.fromkeys([*names, *(os.fsdecode(it) for rows in found for (it,) in rows)]))


def wipe_removed_text(workspace: Workspace) -> None:
    """Deleted words linger in the search index and the write-ahead log until a rewrite."""
    workspace.index.db.execute("INSERT INTO words (words) VALUES ('optimize')")
    workspace.index.compact()


def forget_store(workspace: Workspace, number: int) -> None:
    """For a store that is no longer where it was. It is indexed anew if it comes back."""
    with workspace.index.writing() as db:
        for (row,) in db.execute(
            "SELECT row FROM files WHERE abs(store) = ?", (number,)
        ).fetchall():
            _remove(db, row)
        rule_index.settle(db)


def _stale_names(workspace: Workspace, store: Store) -> list[str]:
    names: list[str] = []
    signatures: list[int] = []
    for inner, is_wanted in zip(
        _FOLDERS, (is_learning_name, decisions.is_indexed_name), strict=True
    ):
        try:
            found, signed = _scan(f"{store.folder}/{inner}", is_wanted)
        except OSError:
            names.append(inner)  # `_read` finds out why
            signatures.append(0)
            break
        names += [inner + name for name in found] if inner else found
        signatures += signed
    db = workspace.index.db
    number = _store_number(db, store)
    of_store = f"FROM files WHERE store IN ({number}, -{number})"
    # Nearly always nothing has changed, and two sums show that without loading every name.
    sums = db.execute(f"SELECT count(*), coalesce(sum(signature), 0) {of_store}").fetchone()
    if sums == (len(names), sum(signatures)):
        return []
    on_disk, changed = dict(zip(names, signatures, strict=True)), []
    for stored_name, indexed in db.execute(f"SELECT name, signature {of_store}"):
        if on_disk.pop(name := os.fsdecode(stored_name), None) != indexed:
            changed.append(name)
    # Names end in their time. Newest first, so that the app has its first page early.
    return sorted([*changed, *on_disk], key=lambda name: name[-16:], reverse=True)


def _scan(folder: str, is_wanted: Callable[[str], bool]) -> tuple[list[str], list[int]]:
    """Names, and their signatures. Every command runs this over every file, so it does little."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except FileNotFoundError:
        return [], []
    signatures: list[int] = []
    try:
        listed = os.listdir(descriptor)
        for name in (names := list(filter(is_wanted, listed))):
            try:
                signatures.append(signature(os.stat(name, dir_fd=descriptor)))
            except OSError:
                signatures.append(0)
    finally:
        os.close(descriptor)
    for name in [it for it in listed if it[0] == "." and it.startswith(TEMPORARY_PREFIX)]:
        _remove_if_abandoned(os.path.join(folder, name))
    return names, signatures


def _remove_if_abandoned(path: str) -> None:
    with contextlib.suppress(OSError):
        if os.lstat(path).st_mtime < time.time() - _ABANDONED_AFTER:
            os.unlink(path)


def _read(
    workspace: Workspace, store: Store, name: str, moves: list[project_places.Move]
) -> _Entry:
    """Whatever goes wrong with a file, foreseen or not, is that file's problem alone."""
    from .documents import is_own, read_document, redacted

    path, current = f"{store.folder}/{name}", 0
    try:
        if name in _FOLDERS:
            os.listdir(path)
            return _Entry(name, 0, None)
        current = signature(os.stat(path))
        if _is_decision(name):
            from .anchors import new_subjects

            decision = decisions.read(path)
            _refuse_copy(path, decisions.name_of(decision.kind, decision.subject))
            return _Entry(name, current, decision, new_subjects(decision), not store.is_private)
        # Terraphim's files, and files edited by hand, can hold secrets.
        learning = read_document(store, path).learning
        if (original := store.path_for(learning)) != path and os.path.exists(original):
            _refuse_copy(path, os.path.basename(original))
        shown = redacted(learning, workspace.redactor_of_stored(store))
        if moves:
            then = (learning.project, learning.captured_at, learning.working_dir)
            shown = shown._replace(project=project_places.name_now(moves, *then))
        return _Entry(name, current, shown, is_foreign=not is_own(store, learning))
    except PatternTooSlowError as error:
        return _Entry(name, 0, explain(error))  # with no signature, it is read again once mended
    except Exception as error:
        if isinstance(error, FileNotFoundError) and not os.path.lexists(path):
            return _Entry(name, 0, None)
        try:
            reason = workspace.redactor.redact(explain(error).removeprefix(f"{path}: "))
        except PatternTooSlowError as overrun:
            reason = explain(overrun)
        return _Entry(name, current, valid_unicode(reason))


def _refuse_copy(path: str, proper_name: str) -> None:
    """Dropbox, Syncthing, iCloud and the like each add something to the end of the name."""
    name, stem = os.path.basename(path), os.path.splitext(proper_name)[0]
    if name.lower() != proper_name.lower() and name.startswith(stem):
        raise LearnError(f"it is a conflicted copy of {proper_name}; keep one, under that name")


def _store_number(db: sqlite3.Connection, store: Store) -> int:
    folder = os.fsencode(store.folder)
    query = "SELECT store FROM stores WHERE folder = ? AND store > 0"
    if not (found := db.execute(query, (folder,)).fetchone()):
        db.execute("INSERT OR IGNORE INTO stores VALUES (NULL, ?, ?, 0)", (folder, store.source))
        found = db.execute(query, (folder,)).fetchone()
    return found[0]


def _replace(db: sqlite3.Connection, store: int, entry: _Entry) -> int | None:
    """A file keeps its row number for as long as it exists. Returns it for a learning."""
    name, content = os.fsencode(entry.name), entry.content
    known = db.execute(
        "SELECT row FROM files WHERE store IN (?1, -?1) AND name = ?2", (store, name)
    )
    store = -store if entry.is_foreign else store
    row = (known.fetchone() or (None,))[0]
    if row:
        _remove(db, row)
    if content is None:
        return None
    problem = content if isinstance(content, str) else None
    values = (row, store, name, entry.signature, problem)
    row = db.execute("INSERT INTO files VALUES (?,?,?,?,?)", values).lastrowid or 0
    try:
        if isinstance(content, Decision):
            _insert_decision(db, row, store, content, entry.new_subjects)
        elif isinstance(content, Learning):
            _insert_learning(db, row, store, content)
            rule_index.add_example(db, row, store, content)
            return row
    except sqlite3.Error:
        raise
    except Exception as error:
        db.execute("DELETE FROM details WHERE row = ?", (row,))  # its words are not indexed yet
        reason = f"it holds something that cannot be indexed ({type(error).__name__})"
        _replace(db, abs(store), entry._replace(content=reason))
    return None


def _remove(db: sqlite3.Connection, row: int) -> None:
    db.execute(
        f"INSERT INTO words (words, rowid, text) SELECT 'delete', row, {_SEARCHED_TEXT} "
        "FROM details WHERE row = ?",
        (row,),
    )
    rule_index.remove_example(db, row)
    for table in ("files", "learnings", "details", "decided", "renamed"):
        db.execute(f"DELETE FROM {table} WHERE row = ?", (row,))


def command_key(command: str) -> int:
    """Equal for repeats of one command."""
    text = " ".join(command.split()).encode()
    return lookup_key(text)


def _insert_decision(
    db: sqlite3.Connection, row: int, store: int, it: Decision, new_subjects: Iterable[str]
) -> None:
    values = (row, store, it.kind, it.subject, json.dumps(it.details), bool(it.anchors))
    db.execute("INSERT INTO decided VALUES (?,?,?,?,?,?)", values)
    kind = it.kind.removesuffix(decisions.LENT)
    db.executemany(
        "INSERT INTO renamed VALUES (?,?,?,?,?)",
        [(row, kind, it.subject, subject, kind != it.kind) for subject in new_subjects],
    )


def _insert_learning(db: sqlite3.Connection, row: int, store: int, it: Learning) -> None:
    program = "" if it.category else program_of(it.command[:2000])[:100]
    facts = (it.captured_at, it.exit_code, it.correction_type, it.category, program)
    db.execute(
        "INSERT INTO learnings VALUES (?,?,?,?,?,?,?,?,?)",
        (row, store, *facts, command_key(it.command), it.project),
    )
    origin = (it.run_key, it.actor, it.author, it.session, it.transcript, it.working_dir)
    texts = (it.command, it.correction, it.error_output, it.cured_by)
    db.execute(
        "INSERT INTO details VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)",
        (row, it.id, *origin, "\n".join(it.tags), *texts),
    )
    # A person's own correction overrules what was seen.
    if it.cured_by and it.correction_type != USER_CORRECTED:
        _insert_cures(db, row, store, it)


def _insert_cures(db: sqlite3.Connection, row: int, store: int, it: Learning) -> None:
    from ..rules.remedy import cure_in
    from ..rules.sightings import sightings
    from ..rules.signs import clue_of

    failure = (it.command, it.error_output, it.exit_code, it.working_dir)
    for sign, cure, seen in sightings(*failure, cure_in(it.cured_by)):
        values = (row, store, it.project, it.captured_at, clue_of(sign), sign, *cure)
        db.execute("INSERT INTO cures VALUES (?,?,?,?,?,?,?,?,?)", (*values, json.dumps(seen)))
