"""atuin's history database, which has exit codes and no output."""

import os
import sqlite3
from collections.abc import Iterator

from ..cmdline.run import HUMAN, Run
from .call import UNKNOWN, Call
from .reader import Checkpoint, DatabaseReader

NAME = "atuin"
_AGENT = 2
# Before `author_kind`, atuin told an agent from a person by these names alone.
_AGENT_NAMES = ("claude-code", "claude", "codex", "copilot", "gemini", "opencode", "pi")
# A row is written when its command starts, and gets its exit code when it ends.
_MOST_UNFINISHED = 200
_ROWS_BETWEEN_PAUSES = 2000


class AtuinReader(DatabaseReader):
    format = NAME

    def rows(
        self, database: sqlite3.Connection, checkpoint: Checkpoint | None
    ) -> Iterator[Call | None]:
        after, unfinished = 0, []
        if checkpoint and checkpoint["digest"] == _id_at(database, checkpoint["offset"]):
            after, unfinished, self.resumed = checkpoint["offset"], checkpoint["replay"], True
        last = database.execute("SELECT max(rowid) FROM history").fetchone()[0] or 0
        # By rowid, since a row synced from another machine is new though its time is old.
        rows = database.execute(
            "SELECT rowid AS position, * FROM history WHERE rowid > ? "
            f"OR (rowid IN ({','.join('?' * len(unfinished))}) AND exit <> -1) ORDER BY timestamp",
            (after, *unfinished),
        )
        size, waiting = os.path.getsize(self.path), set(unfinished)
        for number, found in enumerate(rows, 1):
            row = dict(found)
            waiting.discard(row["position"])
            try:
                if row.get("deleted_at") is None:
                    yield self._call(row)
            except (KeyError, TypeError, ValueError):
                self.skip(f"row {row['position']}", "a record of an unknown shape")
            if row.get("exit") == UNKNOWN:
                waiting.add(row["position"])
            if number % _ROWS_BETWEEN_PAUSES == 0:
                self.position = min(size * number // max(last - after, 1), size)
                yield None
        replay = sorted(waiting)[-_MOST_UNFINISHED:]
        self.reached = {"offset": last, "digest": _id_at(database, last), "replay": replay}

    def _call(self, row: dict) -> Call:
        code = int(row["exit"])
        run = Run(
            str(row["command"]),
            code,
            cwd="" if row["cwd"] in (None, "unknown") else str(row["cwd"]),
            time=max(row["timestamp"], 0) / 1e9,
            session=str(row["session"]),
            actor=_actor(row),
            transcript=self.path,
            run_key=f"{NAME}-{row['id']}",
        )
        ended = code != UNKNOWN
        return Call(run, code if ended else None, ended, max(row["duration"], 0) / 1e9)


def _actor(row: dict) -> str:
    author, kind = str(row.get("author") or "agent"), row.get("author_kind")
    # A person's author is their login, which `hostname` ends with, and may well be `pi`.
    is_named = author in _AGENT_NAMES and not str(row.get("hostname")).endswith(f":{author}")
    by_agent = is_named if kind is None else kind == _AGENT
    return author.removesuffix("-code") if by_agent else HUMAN


def _id_at(database: sqlite3.Connection, position: int) -> str:
    row = database.execute("SELECT id FROM history WHERE rowid = ?", (position,)).fetchone()
    return str(row[0]) if row else ""
