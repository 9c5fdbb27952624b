"""What recording remembers between processes. Losing it costs a second reading, no more."""

import contextlib
import json
import os
import sqlite3
from typing import Any

from .. import paths
from ..cmdline.run import Run
from ..files import Lock, make_folder
from ..learnings.index import is_damage
from ..learnings.indexing import command_key

_SCHEMA = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS notes (key BLOB PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS sightings (
    path BLOB PRIMARY KEY, command_key INTEGER, exit_code INTEGER, began REAL, ended REAL,
    in_history INTEGER);
CREATE INDEX IF NOT EXISTS sightings_by_command ON sightings (command_key, began);
"""
# How far apart two tools' times for one command can be, in seconds.
_CLOCK_SLACK = 2.0
_LONGEST_RUN = 86_400


class RecorderState:
    def __init__(self) -> None:
        # The number is the format's version.
        self._path = os.path.join(paths.state_dir(), "recorder-1.sqlite3")
        make_folder(paths.state_dir())
        self._db = self._open()

    def close(self) -> None:
        self._db.close()

    def get(self, key: str) -> Any:
        found = self._query("SELECT value FROM notes WHERE key = ?", os.fsencode(key))
        return json.loads(found[0]) if found else None

    def put(self, key: str, value: object) -> None:
        self._query("REPLACE INTO notes VALUES (?,?)", os.fsencode(key), json.dumps(value))

    def clear(self) -> None:
        self._query("DELETE FROM notes")
        self._query("DELETE FROM sightings")

    def note_sighting(self, path: str, run: Run, duration: float, in_history: bool) -> None:
        """A shell history and a hook share no id, so a failure is also known by its moment."""
        facts = (command_key(run.command), run.exit_code, run.time, run.time + duration, in_history)
        self._query("REPLACE INTO sightings VALUES (?,?,?,?,?,?)", os.fsencode(path), *facts)

    def twin_of(self, run: Run, duration: float, in_history: bool) -> str:
        """Where the other kind of source stored this same failure, or ""."""
        earliest, latest = run.time - _CLOCK_SLACK, run.time + duration + _CLOCK_SLACK
        found = self._query(
            "SELECT path FROM sightings WHERE command_key = ? AND exit_code = ? "
            "AND in_history != ? AND began BETWEEN ? AND ? AND ended >= ? "
            "ORDER BY abs(began - ?) LIMIT 1",
            *(command_key(run.command), run.exit_code, in_history),
            *(earliest - _LONGEST_RUN, latest, earliest, run.time),
        )
        return os.fsdecode(found[0]) if found else ""

    def _query(self, query: str, *values: object) -> Any:
        try:
            return self._db.execute(query, values).fetchone()
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
        self._db.close()
        self._delete()
        self._db = self._open()
        return self._db.execute(query, values).fetchone()

    def _open(self) -> sqlite3.Connection:
        try:
            return self._connect()
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
        self._delete()
        return self._connect()

    def _connect(self) -> sqlite3.Connection:
        # Closing a descriptor of an open database would drop this process's locks on it.
        if not os.path.exists(self._path):
            os.close(os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600))
        db = sqlite3.connect(self._path, 30, isolation_level=None)
        with Lock(self._lock_file()):  # the switch to WAL does not wait for other connections
            db.executescript(_SCHEMA)
        return db

    def _lock_file(self) -> str:
        path = self._path + ".lock"
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        return path

    def _delete(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(FileNotFoundError):
                os.unlink(self._path + suffix)
