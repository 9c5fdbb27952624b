"""The latest hints, and what became of each. Private, redacted, and safe to delete. Lean.

Hooks only read it. The worker writes it, from what they spool.
"""

import os
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from . import paths
from .database import Database

MOST_HINTS, LONGEST_TEXT = 5000, 4000
UNASKED, ASKED, UNSEEN, PREVENTED = "unasked", "asked", "unseen", "prevented"
"""How a hint was given. An unseen one was only on the key, since hints are switched off."""

_SCHEMA = """
CREATE TABLE hints (
    row INTEGER PRIMARY KEY, session TEXT, by_person INTEGER, failed_at REAL, manner TEXT,
    source TEXT, rule TEXT, learning TEXT, change TEXT, command TEXT, fix TEXT, awaited TEXT,
    later INTEGER, taken INTEGER, worked INTEGER, time REAL, UNIQUE (session, failed_at, change));
CREATE INDEX hints_by_change ON hints (change);
CREATE INDEX hints_by_rule ON hints (rule);
"""


class GivenHint(NamedTuple):
    session: str
    by_person: bool
    failed_at: float
    manner: str
    source: str
    rule: str
    learning: str
    """The id of the learning that it came from."""
    change: str
    """A hash of what the fix changes, which is the same whichever source proposes it."""
    command: str
    fix: str
    awaited: str
    """The part of the fix that has yet to be run. Empty for advice in words, and once settled."""
    later: int = 0
    """How many of the session's commands have been seen since."""
    taken: bool = False
    worked: bool | None = None
    time: float = 0.0
    """When it was last shown or taken."""


class HintCounts(NamedTuple):
    shown: int = 0
    taken: int = 0
    worked: int = 0
    prevented: int = 0


_COLUMNS = ", ".join(GivenHint._fields)
_COUNTS = (
    f"count(*) FILTER (WHERE manner IN ('{UNASKED}', '{ASKED}') OR manner = '{UNSEEN}' AND taken), "
    f"count(*) FILTER (WHERE taken AND manner != '{PREVENTED}'), "
    f"count(*) FILTER (WHERE worked AND manner != '{PREVENTED}'), "
    f"count(*) FILTER (WHERE manner = '{PREVENTED}')"
)


class HintRecord(Database):
    """Use it in a `with` block. Reading never makes the file, and never fails."""

    def __init__(self, wait: float = 5.0) -> None:
        # The number is the format's version.
        super().__init__(os.path.join(paths.state_dir(), "hints-1.sqlite3"), _SCHEMA, wait=wait)

    def __enter__(self) -> "HintRecord":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def put(self, hint: GivenHint) -> None:
        """Add a hint, or update the one that made this change for this failure."""
        updated = ("manner", "awaited", "later", "taken", "worked", "time")
        self._write(
            f"INSERT INTO hints ({_COLUMNS}) VALUES ({','.join('?' * len(hint))}) ON CONFLICT DO "
            f"UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in updated)}",
            *hint,
        )
        self._write("DELETE FROM hints WHERE row <= (SELECT max(row) FROM hints) - ?", MOST_HINTS)

    def of_session(self, session: str, most: int = 40) -> list[GivenHint]:
        """The latest first. With no session, the person's own from anywhere."""
        where = "session = ?" if session else "by_person AND ? = ''"
        return self._latest(f"{where} AND change NOT NULL", most, session)

    def alike(self, change: str, rule: str, *, by_person: bool, since: float) -> list[GivenHint]:
        """The latest hints that made this change, or came from this rule."""
        where = "(change = ? OR rule = nullif(?, '')) AND by_person = ? AND time > ?"
        return self._latest(where, 20, change, rule, by_person, since)

    def that_worked(self, program: str, *, by_person: bool, since: float) -> list[GivenHint]:
        """The latest hints that worked for a line which names this program."""
        where = "worked AND instr(command, ?) AND by_person = ? AND time > ?"
        return self._latest(where, 50, program, by_person, since)

    def counts(self) -> HintCounts:
        return HintCounts(*next(iter(self._read(f"SELECT {_COUNTS} FROM hints")), ()))

    def counts_by_rule(self) -> dict[str, HintCounts]:
        rows = self._read(f"SELECT rule, {_COUNTS} FROM hints WHERE rule != '' GROUP BY rule")
        return {rule: HintCounts(*counts) for rule, *counts in rows}

    def forget(self, texts: Iterable[str]) -> None:
        """Erase the text of each hint whose learning's id, command or fix is among `texts`.

        They still count in the statistics.
        """
        gone = {text[:LONGEST_TEXT] for text in texts if text}
        rows = self._read("SELECT row, learning, command, fix FROM hints WHERE change NOT NULL")
        self.erase([row for row, *held in rows if gone.intersection(held)])

    def rows_where(self, holds: Callable[[str], bool]) -> list[int]:
        """The hints for whose command or fix this holds."""
        rows = self._read("SELECT row, command, fix FROM hints WHERE change NOT NULL")
        return [row for row, *texts in rows if any(map(holds, texts))]

    def erase(self, rows: list[int]) -> None:
        if rows:
            self._write(
                "UPDATE hints SET change = NULL, learning = '', command = '', fix = '', "
                f"awaited = '' WHERE row IN ({','.join(map(str, rows))})"
            )
            self.compact()

    def _latest(self, where: str, most: int, *values: object) -> list[GivenHint]:
        query = f"SELECT {_COLUMNS} FROM hints WHERE {where} ORDER BY time DESC LIMIT {most}"
        return [GivenHint(*row) for row in self._read(query, *values)]

    def _read(self, query: str, *values: object) -> list[Any]:
        if not os.path.exists(self.path):
            return []
        return self.tolerating(lambda: self.db.execute(query, values).fetchall(), [])

    def _write(self, query: str, *values: object) -> None:
        self.healing(lambda: self.db.execute(query, values).fetchall())
