"""The SQLite index: a cache of every store's files, safe to delete at any moment."""

import contextlib
import json
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from .. import paths
from ..database import Database
from ..database import is_damage as is_damage
from ..errors import explain
from ..version import VERSION
from .store import Store

# Raise this when the same files would now be indexed differently. A new release, or a change to
# the schema or to the engine's folders, rebuilds the index by itself.
_REVISION = 6
ENGINE_FOLDERS = ("core/cmdline", "core/output", "core/rules", "data")
_OBSTACLES = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")
_SCHEMA = """
CREATE TABLE cache (key TEXT PRIMARY KEY, signature TEXT, value TEXT);
CREATE TABLE stores (
    store INTEGER PRIMARY KEY, folder TEXT, source TEXT, scanned INTEGER);
CREATE UNIQUE INDEX stores_by_folder ON stores (folder, store > 0);
-- A project's store has a second, negative number, for what its user has not vouched for.
CREATE TRIGGER store_added AFTER INSERT ON stores WHEN new.source = 'Project' AND new.store > 0
    BEGIN INSERT INTO stores VALUES (-new.store, new.folder, new.source, 0); END;
CREATE TABLE files (
    row INTEGER PRIMARY KEY AUTOINCREMENT, store INTEGER, name TEXT, signature INTEGER,
    problem TEXT, UNIQUE (store, name));
CREATE INDEX files_signatures ON files (store, signature);
CREATE INDEX files_unreadable ON files (store) WHERE problem IS NOT NULL;
CREATE TABLE learnings (
    row INTEGER PRIMARY KEY, store INTEGER, captured_at REAL, exit_code INTEGER,
    correction_type TEXT, category TEXT, program TEXT, command_key INTEGER, project TEXT);
CREATE INDEX learnings_by_time ON learnings (captured_at, store);
CREATE INDEX learnings_by_command ON learnings (command_key, store);
CREATE INDEX learnings_by_project ON learnings (project);
CREATE INDEX learnings_preferences ON learnings (category) WHERE category != '';
CREATE TABLE details (
    row INTEGER PRIMARY KEY, id TEXT COLLATE NOCASE, run_key TEXT, actor TEXT, author TEXT,
    session TEXT, transcript TEXT, working_dir TEXT, tags TEXT, command TEXT, correction TEXT,
    error_output TEXT, cured_by TEXT);
CREATE INDEX details_by_id ON details (id);
CREATE INDEX details_by_run ON details (run_key);
CREATE VIRTUAL TABLE words USING fts5 (text, content='', columnsize=0, tokenize='trigram');
INSERT INTO words (words, rank)
    VALUES ('hashsize', 16000000), ('automerge', 16), ('crisismerge', 32);
CREATE VIRTUAL TABLE trigrams USING fts5vocab (words, row);
CREATE TABLE decided (
    row INTEGER PRIMARY KEY, store INTEGER, kind TEXT, subject TEXT, details TEXT,
    anchored INTEGER);
CREATE INDEX decided_by_subject ON decided (kind, subject);
CREATE TABLE renamed (row INTEGER, kind TEXT, filed TEXT, subject TEXT, lent INTEGER);
CREATE VIEW decisions AS SELECT row, store, kind, subject, subject AS filed, details FROM decided
    UNION ALL SELECT it.row, store, it.kind, new.subject, filed, details FROM renamed AS new
    CROSS JOIN decided AS it ON it.kind = new.kind AND it.subject = filed AND (it.row = new.row
        OR lent AND store IN (SELECT store FROM stores WHERE source = 'Project'));
CREATE TABLE rule_examples (
    row INTEGER PRIMARY KEY, rule TEXT, store INTEGER, project TEXT, captured_at REAL,
    line_key INTEGER, body TEXT);
CREATE INDEX rule_examples_by_rule ON rule_examples (rule, store, project, captured_at);
CREATE INDEX rule_examples_by_line ON rule_examples (line_key, captured_at, store, project);
CREATE TABLE rules (
    rule TEXT, store INTEGER, project TEXT, row INTEGER, taught_at REAL, line_key INTEGER,
    program TEXT, word TEXT, pin TEXT, first TEXT, second TEXT, blind INTEGER, examples INTEGER,
    body TEXT, PRIMARY KEY (rule, store, project));
CREATE INDEX rules_by_failure ON rules (
    program, word, store, pin, first, second, blind, line_key, project, taught_at, rule);
CREATE TABLE rules_unsettled (
    rule TEXT, store INTEGER, project TEXT, UNIQUE (rule, store, project));
CREATE TABLE causes (
    row INTEGER, cause TEXT, store INTEGER, project TEXT, person TEXT, session TEXT,
    captured_at REAL, fixed INTEGER, kind TEXT, label TEXT, language TEXT, message TEXT,
    detail TEXT, shape TEXT, UNIQUE (row, cause));
CREATE INDEX causes_grouped ON causes (cause, captured_at, store, project, session, fixed, kind);
CREATE TABLE cures (
    row INTEGER, store INTEGER, project TEXT, captured_at REAL, clue TEXT, sign TEXT, kind TEXT,
    remedy TEXT, body TEXT);
CREATE INDEX cures_by_clue ON cures (clue, captured_at);
CREATE INDEX cures_by_row ON cures (row);
CREATE TABLE digests (project TEXT, store INTEGER, folder TEXT, text TEXT, UNIQUE (project, store));
CREATE TABLE summaries (query TEXT PRIMARY KEY, rows TEXT);
CREATE TRIGGER learning_added AFTER INSERT ON learnings BEGIN
    DELETE FROM summaries WHERE rowid;
    UPDATE digests SET text = NULL WHERE project = new.project OR abs(store) = abs(new.store); END;
CREATE TRIGGER learning_removed AFTER DELETE ON learnings BEGIN
    DELETE FROM summaries WHERE rowid;
    DELETE FROM causes WHERE row = old.row;
    DELETE FROM cures WHERE row = old.row;
    UPDATE digests SET text = NULL WHERE project = old.project OR abs(store) = abs(old.store); END;
CREATE TRIGGER decision_added AFTER INSERT ON decided BEGIN UPDATE digests SET text = NULL; END;
CREATE TRIGGER decision_removed AFTER DELETE ON decided BEGIN UPDATE digests SET text = NULL; END;
"""


def _stamp() -> int:
    """Ids are the engine's work, so its text counts: two builds may share a version number."""
    stamp = zlib.crc32(f"{VERSION} {_REVISION} {_SCHEMA}".encode())
    package = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    for folder in ENGINE_FOLDERS:
        for name in sorted(os.listdir(f"{package}/{folder}")):
            if name.endswith((".py", ".toml")) and not name.startswith("."):
                with open(f"{package}/{folder}/{name}", "rb", buffering=0) as source:
                    stamp = zlib.crc32(source.readall(), stamp)
    return stamp >> 1


_STAMP = _stamp()


def file_path(folder: bytes, name: bytes) -> str:
    """The path of a row of `files`. Both parts are kept as bytes, since a name may not be UTF-8."""
    return os.fsdecode(folder + b"/" + name)


def lookup_key(text: bytes) -> int:
    """A hash that fits an INTEGER column, without hashlib, which a hook cannot afford."""
    return zlib.crc32(text) << 31 ^ zlib.adler32(text)


class Index(Database):
    def __init__(self, wait: float = 30.0) -> None:
        """`wait` is how many seconds to wait for another writer."""
        super().__init__(os.path.join(paths.cache_dir(), "index.sqlite3"), _SCHEMA, _STAMP, wait)
        self.obstacle = ""
        """Why the file cannot be written, once a copy in memory has taken its place."""
        self.is_abandoned = False
        """Set by a front end that is closing, so that long work in its threads stops."""
        self._in_memory: tuple[str, sqlite3.Connection] | None = None

    def healing(self, job: Callable[[], Any], refill: Callable[[], object] | None = None) -> Any:
        """A sandbox or a full disk stops no reading: the work goes on in memory."""
        try:
            return super().healing(job, refill)
        except (sqlite3.Error, OSError) as error:
            if self._in_memory or not self._is_obstacle(error):
                raise
            self.obstacle = explain(error)
        self._move_to_memory(copy=True)
        if refill:
            super().healing(refill)
        return super().healing(job, refill)

    def discard(self) -> None:
        if self._in_memory:
            self._move_to_memory(copy=False)
        else:
            super().discard()

    def drop_file(self) -> None:
        """For when deleted text cannot be wiped from it. Removing a file takes no room."""
        with contextlib.suppress(OSError):
            self._delete_files()

    def _is_obstacle(self, error: Exception) -> bool:
        if isinstance(error, OSError):
            return paths.is_inside(self.path, str(error.filename))
        return getattr(error, "sqlite_errorname", "").startswith(_OBSTACLES)

    def _move_to_memory(self, *, copy: bool) -> None:
        """All threads share it. Starting from the file spares reading every learning again."""
        from urllib.parse import quote

        name = f"file:/{os.urandom(8).hex()}?vfs=memdb"
        kept_open = sqlite3.connect(name, uri=True, check_same_thread=False)
        self.close()
        with contextlib.suppress(sqlite3.Error, OSError):
            has_log = os.path.exists(log := f"{self.path}-wal") and os.path.getsize(log)
            # Any other way of opening it would have to make files beside it.
            file = f"file://{quote(os.fsencode(self.path))}?mode=ro&immutable={int(not has_log)}"
            with contextlib.closing(sqlite3.connect(file, uri=True)) as db:
                if copy and db.execute("PRAGMA user_version").fetchone()[0] == _STAMP:
                    db.execute("VACUUM INTO ?", (name,))
        if not kept_open.execute("SELECT 1 FROM sqlite_master").fetchall():
            kept_open.executescript(_SCHEMA)
        self._in_memory = name, kept_open

    def _inode(self) -> int:
        return hash(self._in_memory[0]) if self._in_memory else super()._inode()

    def _open(self) -> sqlite3.Connection:
        if not self._in_memory:
            return super()._open()
        db = sqlite3.connect(self._in_memory[0], uri=True, timeout=self._wait, isolation_level=None)
        db.execute("PRAGMA temp_store = MEMORY")
        return db

    def _salvage(self, outdated: sqlite3.Connection) -> None:
        """Only this index knows which failures its engine's ids stood for."""
        from .anchors import renew

        renew(outdated)

    def cached(self, key: str, signature: object, build: Callable[[], Any]) -> Any:
        """`build()`, as JSON reads it back, made again only when `signature` has changed."""
        found = self.recall(key, signature)
        return json.loads(found or self.remember(key, signature, build()))

    def recall(self, key: str, signature: object) -> str:
        """The JSON that was remembered with this very signature, or ""."""
        query = "SELECT value FROM cache WHERE key = ? AND signature = ?"
        wanted = (json.dumps(key), json.dumps(signature))
        found = self.tolerating(lambda: self.db.execute(query, wanted).fetchone())
        return found[0] if found else ""

    def remember(self, key: str, signature: object, value: object = True) -> str:
        """Returns `value` as JSON."""
        row = (json.dumps(key), json.dumps(signature), json.dumps(value))
        self.tolerating(lambda: self.db.execute("REPLACE INTO cache VALUES (?,?,?)", row))
        return row[2]

    def summary(self, query: str, values: Sequence[Any] | Mapping[str, Any]) -> list[Any]:
        """The rows of a query that reads many learnings, kept until one of those changes.

        It may read their causes and their rules' examples too, but no decision.
        """
        db, key = self.db, json.dumps([query, values])
        if kept := db.execute("SELECT rows FROM summaries WHERE query = ?", (key,)).fetchone():
            return json.loads(kept[0])
        # SQLite refuses the write, at once, if another has come since this transaction's read.
        db.execute("BEGIN")
        try:
            rows = json.dumps(db.execute(query, values).fetchall())
            with contextlib.suppress(sqlite3.OperationalError):
                db.execute("REPLACE INTO summaries VALUES (?,?)", (key, rows))
                db.commit()
        finally:
            db.rollback()
        return json.loads(rows)

    def numbers(self, stores: Iterable[Store]) -> str:
        """The stores' numbers, as SQL for `store IN (…)`."""
        query = "SELECT store FROM stores WHERE folder = ? AND (store > 0 OR NOT ?) ORDER BY store"
        found = (self.db.execute(query, (os.fsencode(s.folder), s.vouched_only)) for s in stores)
        return ",".join(str(number) for rows in found for (number,) in rows) or "0"
