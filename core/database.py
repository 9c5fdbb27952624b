"""A SQLite file of our own, whose contents can be made again if it is damaged. Lean."""

import contextlib
import os
import sqlite3
from _thread import _local  # pyright: ignore[reportAttributeAccessIssue] - threading, unimported
from collections.abc import Callable
from typing import Any

from .files import Lock, LockBusyError, is_on_nfs, make_folder

# 3.34 brought the trigram tokenizer, and 3.35 `AS MATERIALIZED`.
_OLDEST_SQLITE = (3, 35)


def is_damage(error: sqlite3.Error) -> bool:
    """Whether the file itself is broken, rather than locked, read-only or on a full disk."""
    name = getattr(error, "sqlite_errorname", "")
    broken = name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_SHORT_READ"))
    return broken or str(error).startswith(("no such table", "Could not decode", "vtable con"))


class Database:
    def __init__(self, path: str, schema: str, stamp: int = 0, wait: float = 30.0) -> None:
        """A file made with another `stamp` is replaced. `wait` is in seconds, for a writer."""
        self.path = path
        self._schema = schema
        self._stamp = stamp
        self._wait = wait
        self._thread = _local()

    @property
    def db(self) -> sqlite3.Connection:
        """This thread's connection, to the file that is there now. It is in autocommit mode."""
        if getattr(self._thread, "inode", None) != self._inode() and not self._writing():
            self._thread.db = self._open()
            self._thread.inode = self._inode()
        return self._thread.db

    def close(self) -> None:
        """Close this thread's connection. The next use opens another."""
        if hasattr(self._thread, "db"):
            self._thread.db.close()
        vars(self._thread).clear()

    def writing(self) -> sqlite3.Connection:
        """Begin a transaction: `with index.writing() as db:` commits it or rolls it back."""
        db = self.db
        db.execute("BEGIN IMMEDIATE")
        return db

    def discard(self) -> None:
        """Delete the file, unless another process has replaced it already."""
        with self._lock():
            if getattr(self._thread, "inode", None) == self._inode():
                self._delete_files()
        self._thread.inode = None

    def compact(self) -> None:
        """Write the file anew, so that no byte of a removed row is left in it or in its log.

        `secure_delete` is not enough: it misses the copies that moving a row leaves in a page.
        """
        self.db.execute("VACUUM")
        if self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise LockBusyError(f"{self.path} is in use by another process")

    def healing(self, job: Callable[[], Any], refill: Callable[[], object] | None = None) -> Any:
        """Run `job`. If it meets damage, start an empty file, `refill` it and run `job` again."""
        try:
            return job()
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
        self.discard()
        if refill:
            refill()
        return job()

    def tolerating(self, job: Callable[[], Any], otherwise: Any = None) -> Any:
        """For work that must go on without the database."""
        try:
            return job()
        except sqlite3.Error as error:
            if is_damage(error):
                self.discard()
        except (OSError, LockBusyError):
            pass
        return otherwise

    def _writing(self) -> bool:
        return hasattr(self._thread, "db") and self._thread.db.in_transaction

    def _inode(self) -> int:
        try:
            return os.stat(self.path).st_ino
        except OSError:
            return 0

    def _lock(self) -> Lock:
        return Lock(os.path.dirname(self.path), self._wait)

    def _open(self) -> sqlite3.Connection:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise sqlite3.NotSupportedError(
                f"learn-tui needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or newer, and this "
                f"Python has {sqlite3.sqlite_version}; install it with a newer Python"
            )
        if db := self._open_if_current():
            return db
        make_folder(os.path.dirname(self.path))
        with self._lock():
            return self._open_if_current() or self._create()

    def _open_if_current(self) -> sqlite3.Connection | None:
        if not self._inode():
            return None
        try:
            db = self._connect()
            has_tables = db.execute("PRAGMA schema_version").fetchone()[0]
            stamp = db.execute("PRAGMA user_version").fetchone()[0]
            return db if has_tables and stamp == self._stamp else None
        except sqlite3.Error as error:
            if is_damage(error):
                return None
            raise

    def _salvage(self, outdated: sqlite3.Connection) -> None:
        """Take what is worth keeping from a file that is about to be replaced."""

    def _create(self) -> sqlite3.Connection:
        if self._inode():
            with contextlib.suppress(sqlite3.Error), contextlib.closing(self._connect()) as db:
                self._salvage(db)
        self._delete_files()
        os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        # WAL spares readers a wait, but it relies on memory that two machines cannot share.
        journal = "DELETE" if is_on_nfs(self.path) else "WAL"
        db = self._connect()
        db.execute(f"PRAGMA journal_mode = {journal}")
        db.executescript(f"BEGIN; {self._schema} PRAGMA user_version = {self._stamp}; COMMIT;")
        return db

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, timeout=self._wait, isolation_level=None)
        # secure_delete wipes a removed row's text from the file.
        db.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;")
        return db

    def _delete_files(self) -> None:
        for suffix in ("", "-wal", "-shm", "-journal"):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(self.path + suffix)
