"""What recording remembers between processes. Losing it costs a second reading, no more."""

import json
import os
from collections.abc import Callable
from typing import Any

from .. import paths
from ..cmdline.run import HUMAN, Run
from ..database import Database
from ..learnings.indexing import command_key
from .pairing import Pairer

LIVE_PAIRING = "live pairing"
_SCHEMA = """
CREATE TABLE notes (key BLOB PRIMARY KEY, value TEXT);
CREATE TABLE sightings (
    path BLOB PRIMARY KEY, command_key INTEGER, exit_code INTEGER, began REAL, ended REAL,
    in_history INTEGER);
CREATE INDEX sightings_by_command ON sightings (command_key, began);
"""
# How far apart two tools' times for one command can be, in seconds.
_CLOCK_SLACK = 2.0
_LONGEST_RUN = 86_400


class RecorderState:
    def __init__(self) -> None:
        # The number is the format's version.
        self.path = os.path.join(paths.state_dir(), "recorder-1.sqlite3")
        self._file = Database(self.path, _SCHEMA)

    def close(self) -> None:
        self._file.close()

    def get(self, key: str) -> Any:
        found = self._query("SELECT value FROM notes WHERE key = ?", os.fsencode(key))
        return json.loads(found[0]) if found else None

    def put(self, key: str | bytes, value: object) -> None:
        self._query("REPLACE INTO notes VALUES (?,?)", os.fsencode(key), json.dumps(value))

    def clear(self) -> None:
        self._query("DELETE FROM notes")
        self._query("DELETE FROM sightings")

    def forget(self, holds: Callable[[str], bool], *, write: bool) -> bool:
        """Stop awaiting a fix for a failure that is gone, and drop each text for which this holds.

        True if there was any. Without `write`, only the texts are looked for.
        """
        if not os.path.exists(self.path):
            return False
        found = False
        query = "SELECT key, value FROM notes"
        for key, text in self._file.healing(lambda: self._file.db.execute(query).fetchall()):
            note = json.loads(text)
            is_live = key == LIVE_PAIRING.encode()
            pairer = Pairer(note if is_live else note.get("pairing"))
            if pairer.drop(holds, os.path.exists if write else bool):
                found = True
                if write:
                    self.put(key, pairer.state() if is_live else note | {"pairing": pairer.state()})
        if write:  # an earlier state may linger in the file, though no row has it now
            self._file.compact()
        return found

    def note_sighting(self, path: str, run: Run, duration: float, in_history: bool) -> None:
        """A shell history and a hook share no id, so a failure is also known by its moment."""
        code = _sure_code(run, in_history)
        facts = (command_key(run.command), code, run.time, run.time + duration, in_history)
        self._query("REPLACE INTO sightings VALUES (?,?,?,?,?,?)", os.fsencode(path), *facts)

    def twin_of(self, run: Run, duration: float, in_history: bool) -> str:
        """Where the other kind of source stored this same failure, or ""."""
        earliest, latest = run.time - _CLOCK_SLACK, run.time + duration + _CLOCK_SLACK
        found = self._query(
            "SELECT path FROM sightings WHERE command_key = ? AND coalesce(exit_code = ?, 1) "
            "AND in_history != ? AND began BETWEEN ? AND ? AND ended >= ? "
            "ORDER BY abs(began - ?) LIMIT 1",
            *(command_key(run.command), _sure_code(run, in_history), in_history),
            *(earliest - _LONGEST_RUN, latest, earliest, run.time),
        )
        return os.fsdecode(found[0]) if found else ""

    def _query(self, query: str, *values: object) -> Any:
        return self._file.healing(lambda: self._file.db.execute(query, values).fetchone())


def _sure_code(run: Run, in_history: bool) -> int | None:
    """Some releases of atuin record every failure of an agent as 1."""
    return None if in_history and run.actor != HUMAN and run.exit_code == 1 else run.exit_code
