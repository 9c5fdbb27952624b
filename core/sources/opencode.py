"""opencode's database, in which each tool call is one row of `part`."""

import json
import os
import sqlite3
from collections.abc import Iterator

from ..agents.opencode import without_hint
from ..agents.protocol import as_table, as_text, is_unique
from ..cmdline.run import Run
from .call import UNKNOWN, Call
from .reader import Checkpoint, DatabaseReader

_ROWS_BETWEEN_PAUSES = 500
_CALLS = """FROM part LEFT JOIN session ON session.id = session_id
    WHERE part.time_updated > ? AND instr(part.data, '"bash"')"""


class OpencodeReader(DatabaseReader):
    format = "opencode"

    def rows(
        self, database: sqlite3.Connection, checkpoint: Checkpoint | None
    ) -> Iterator[Call | None]:
        """A row is changed when its call ends, so the time of that says what is new."""
        after, self.resumed = checkpoint["offset"] if checkpoint else 0, bool(checkpoint)
        total, last = database.execute("SELECT count(*), max(time_updated) FROM part").fetchone()
        rows = database.execute(
            f"SELECT part.id, session_id, directory, part.data {_CALLS} "
            "ORDER BY part.time_created, part.id",
            (after,),
        )
        size = os.path.getsize(self.path)
        for number, row in enumerate(rows, 1):
            try:
                part = json.loads(row["data"])
                if part["type"] == "tool" and part["tool"] == "bash":
                    yield self._call(row, part["callID"], part["state"])
            except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
                self.skip(f"part {row['id']}", "a record of an unknown shape")
            if number % _ROWS_BETWEEN_PAUSES == 0:
                self.position = size * number // total
                yield None
        self.reached = {"offset": last or 0}

    def _call(self, row: sqlite3.Row, call_id: str, state: dict) -> Call:
        arguments, times = as_table(state.get("input")), as_table(state.get("time"))
        code = as_table(state.get("metadata")).get("exit")
        code = code if type(code) is int and state["status"] == "completed" else None
        began = times.get("start", 0) / 1000
        run = Run(
            as_text(arguments.get("command")),
            UNKNOWN if code is None else code,
            without_hint(as_text(state.get("output"))),
            os.path.join(row["directory"] or "", as_text(arguments.get("workdir"))).rstrip("/"),
            began,
            str(row["session_id"]),
            self.format,
            self.path,
            call_id if is_unique(call_id) else str(row["id"]),
        )
        has_ended = state["status"] in ("completed", "error")
        duration = max(times.get("end", 0) / 1000 - began, 0)
        return Call(run, code, has_ended, duration, is_known_by_moment=not is_unique(call_id))
