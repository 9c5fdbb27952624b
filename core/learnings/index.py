"""The SQLite index: a cache of every store's files, safe to delete at any moment."""

import json
import os
import sqlite3
import zlib
from _thread import _local  # pyright: ignore[reportAttributeAccessIssue] - threading, unimported
from collections.abc import Callable, Iterable
from typing import Any

from .. import paths
from ..files import Lock, LockBusyError, make_folder
from ..version import VERSION
from .store import Store

# Raise this when the same files would now be indexed differently. A change to the schema or a
# new release rebuilds the index by itself.
_REVISION = 4
_SCHEMA = """
CREATE TABLE cache (key TEXT PRIMARY KEY, signature TEXT, value TEXT);
CREATE TABLE stores (store INTEGER PRIMARY KEY, folder TEXT UNIQUE, source TEXT, scanned INTEGER);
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
CREATE INDEX learnings_preferences ON learnings (category) WHERE category != '';
CREATE TABLE details (
    row INTEGER PRIMARY KEY, id TEXT COLLATE NOCASE, run_key TEXT, actor TEXT, author TEXT,
    session TEXT, transcript TEXT, working_dir TEXT, tags TEXT, command TEXT, correction TEXT,
    error_output TEXT);
CREATE INDEX details_by_id ON details (id);
CREATE INDEX details_by_run ON details (run_key);
CREATE VIRTUAL TABLE words USING fts5 (text, content='', columnsize=0, tokenize='trigram');
INSERT INTO words (words, rank)
    VALUES ('hashsize', 16000000), ('automerge', 16), ('crisismerge', 32);
CREATE TABLE decisions (
    row INTEGER PRIMARY KEY, store INTEGER, kind TEXT, subject TEXT, details TEXT);
CREATE INDEX decisions_by_subject ON decisions (kind, subject);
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
CREATE TABLE digests (project TEXT, store INTEGER, folder TEXT, text TEXT, UNIQUE (project, store));
CREATE TRIGGER learning_added AFTER INSERT ON learnings BEGIN
    UPDATE digests SET text = NULL WHERE project = new.project OR store = new.store; END;
CREATE TRIGGER learning_removed AFTER DELETE ON learnings BEGIN
    DELETE FROM causes WHERE row = old.row;
    UPDATE digests SET text = NULL WHERE project = old.project OR store = old.store; END;
CREATE TRIGGER decision_added AFTER INSERT ON decisions BEGIN UPDATE digests SET text = NULL; END;
CREATE TRIGGER decision_removed AFTER DELETE ON decisions BEGIN UPDATE digests SET text = NULL; END;
"""
_STAMP = zlib.crc32(f"{VERSION} {_REVISION} {_SCHEMA}".encode()) >> 1


def is_damage(error: sqlite3.Error) -> bool:
    """Whether the file itself is broken, rather than locked, read-only or on a full disk."""
    name = getattr(error, "sqlite_errorname", "")
    broken = name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_SHORT_READ"))
    return broken or str(error).startswith(("no such table", "Could not decode", "vtable con"))


def file_path(folder: bytes, name: bytes) -> str:
    """The path of a row of `files`. Both parts are kept as bytes, since a name may not be UTF-8."""
    return os.fsdecode(folder + b"/" + name)


def lookup_key(text: bytes) -> int:
    """A hash that fits an INTEGER column, without hashlib, which a hook cannot afford."""
    return zlib.crc32(text) << 31 ^ zlib.adler32(text)


class Index:
    def __init__(self, wait: float = 30.0) -> None:
        """`wait` is how many seconds to wait for another writer."""
        self.path = os.path.join(paths.cache_dir(), "index.sqlite3")
        self._wait = wait
        self._thread = _local()

    @property
    def db(self) -> sqlite3.Connection:
        """This thread's connection, to the file that is there now. It is in autocommit mode."""
        if getattr(self._thread, "inode", None) != self._inode() and not self._writing():
            self._thread.db = self._open()
            self._thread.inode = self._inode()
        return self._thread.db

    def writing(self) -> sqlite3.Connection:
        """Begin a transaction: `with index.writing() as db:` commits it or rolls it back."""
        db = self.db
        db.execute("BEGIN IMMEDIATE")
        return db

    def discard(self) -> None:
        """Delete the index, unless another process has replaced it already."""
        with Lock(paths.cache_dir(), self._wait):
            if getattr(self._thread, "inode", None) == self._inode():
                self._delete_files()
        self._thread.inode = None

    def tolerating(self, job: Callable[[], Any], otherwise: Any = None) -> Any:
        """For work that must go on without the index: the next reconciliation catches up."""
        try:
            return job()
        except sqlite3.Error as error:
            if is_damage(error):
                self.discard()
        except (OSError, LockBusyError):
            pass
        return otherwise

    def cached(self, key: str, signature: object, build: Callable[[], Any]) -> Any:
        """`build()`, as JSON reads it back, made again only when `signature` has changed."""
        stamp, key = json.dumps(signature), json.dumps(key)
        query = "SELECT value FROM cache WHERE key = ? AND signature = ?"
        found = self.tolerating(lambda: self.db.execute(query, (key, stamp)).fetchone())
        if found:
            return json.loads(found[0])
        value = json.dumps(build())
        self.tolerating(
            lambda: self.db.execute("REPLACE INTO cache VALUES (?,?,?)", (key, stamp, value))
        )
        return json.loads(value)

    def numbers(self, stores: Iterable[Store]) -> str:
        """The stores' numbers, as SQL for `store IN (…)`."""
        query = "SELECT store FROM stores WHERE folder = ?"
        found = (self.db.execute(query, (os.fsencode(s.folder),)).fetchone() for s in stores)
        return ",".join(str(row[0]) for row in found if row) or "0"

    def _writing(self) -> bool:
        return hasattr(self._thread, "db") and self._thread.db.in_transaction

    def _inode(self) -> int:
        try:
            return os.stat(self.path).st_ino
        except OSError:
            return 0

    def _open(self) -> sqlite3.Connection:
        if db := self._open_if_current():
            return db
        make_folder(paths.cache_dir())
        with Lock(paths.cache_dir(), self._wait):
            if db := self._open_if_current():
                return db
            self._delete_files()
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            db = self._connect()
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {_STAMP}; COMMIT;")
            return db

    def _open_if_current(self) -> sqlite3.Connection | None:
        if not self._inode():
            return None
        try:
            db = self._connect()
            return db if db.execute("PRAGMA user_version").fetchone()[0] == _STAMP else None
        except sqlite3.Error as error:
            if is_damage(error):
                return None
            raise

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, self._wait, isolation_level=None)
        # secure_delete wipes a removed learning's text from the file.
        db.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;")
        return db

    def _delete_files(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            if os.path.exists(self.path + suffix):
                os.unlink(self.path + suffix)
