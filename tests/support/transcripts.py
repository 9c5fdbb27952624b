"""Small transcripts in each agent's format, and an atuin database."""

import json
import sqlite3
from contextlib import closing

from learn_tui.core.clock import iso

START = 1_780_000_000


def write(path, *records, mode="w"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode, encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def _claude(kind, block, at, **fields):
    common = {"sessionId": "s1", "cwd": "/srv/shop", "timestamp": iso(START + at)}
    return {"type": kind, **common, "message": {"content": [block]}, **fields}


def claude_call(call_id, command, at=0, **fields):
    block = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}
    return _claude("assistant", block, at, **fields)


def claude_result(call_id, content, is_error=False, at=0, **fields):
    block = {"type": "tool_result", "tool_use_id": call_id, "content": content}
    return _claude("user", block | {"is_error": is_error}, at, **fields)


def claude_run(call_id, command, exit_code=0, output="", at=0):
    content = f"Exit code {exit_code}\n{output}" if exit_code else output
    return claude_call(call_id, command, at), claude_result(call_id, content, exit_code > 0, at)


def codex(kind, **payload):
    return {"timestamp": iso(START), "type": kind, "payload": payload}


CODEX_HEADER = codex("session_meta", id="c1", cwd="/srv/shop")


def codex_call(call_id, name, **arguments):
    given = json.dumps(arguments)
    return codex("response_item", type="function_call", call_id=call_id, name=name, arguments=given)


def codex_output(call_id, output):
    return codex("response_item", type="function_call_output", call_id=call_id, output=output)


PI_HEADER = {"type": "session", "version": 3, "id": "p1", "cwd": "/srv/shop"}


def pi_entry(entry, parent, **message):
    common = {"type": "message", "id": entry, "parentId": parent, "timestamp": iso(START)}
    return common | {"message": message}


def pi_run(entry, parent, command, text="", is_error=False):
    """The call and its result; the result's id is `entry`."""
    call = {"type": "toolCall", "id": entry, "name": "bash", "arguments": {"command": command}}
    content = [{"type": "text", "text": text}]
    result = {"role": "toolResult", "toolCallId": entry, "isError": is_error, "content": content}
    return (
        pi_entry(f"{entry}-call", parent, role="assistant", content=[call]),
        pi_entry(entry, f"{entry}-call", **result),
    )


def atuin(path, *rows):
    """Adds rows of (id, seconds after START, exit code, command), or ends one already there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute(
            "CREATE TABLE IF NOT EXISTS history (id TEXT PRIMARY KEY, timestamp INTEGER, "
            "duration INTEGER, exit INTEGER, command TEXT, cwd TEXT, session TEXT, deleted_at)"
        )
        db.executemany(
            "INSERT INTO history VALUES (?, ?, 1000000, ?, ?, '/srv/shop', 't1', NULL) "
            "ON CONFLICT (id) DO UPDATE SET exit = excluded.exit",
            [(key, (START + at) * 10**9, code, command) for key, at, code, command in rows],
        )
    return path
