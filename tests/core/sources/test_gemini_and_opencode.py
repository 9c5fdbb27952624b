import json
import sqlite3

from command_line import data

OMITTED = "cp: -r not specified; omitting directory 'a'"


def stored():
    fields = ("command", "error_output", "correction", "working_dir", "actor")
    return [tuple(it[name] for name in fields) for it in data("list")["learnings"]]


def gemini_call(number, command, status, body=None):
    call = {"id": f"c{number}", "name": "run_shell_command", "status": status}
    call |= {"args": {"command": command, "dir_path": "web"}}
    if body:
        output = f"<untrusted_context>\nOutput: {body}\nProcess Group PGID: 9\n</untrusted_context>"
        output += "\n\n<hook_context>learn-tui: a hint</hook_context>"
        call["result"] = [{"functionResponse": {"response": {"output": output}}}]
    return call


def test_geminis_repeated_records_count_once_across_imports(home):
    (chats := home / ".gemini/tmp/shop/chats").mkdir(parents=True)
    (chats.parent / ".project_root").write_text("/srv/shop")

    def add(*records):
        with open(chats / "session-1.jsonl", "a") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)

    def message(*calls):
        return {"type": "gemini", "timestamp": "2026-06-01T09:00:00Z", "toolCalls": calls}

    failed = gemini_call(1, "cp a b", "success", f"{OMITTED}\nExit Code: 1")
    add({"sessionId": "g1", "projectHash": "0"}, {"$set": {}}, {"type": "user", "content": []})
    add(message(gemini_call(1, "cp a b", "scheduled")), message(failed), message(failed))
    first = data("import")
    add(message(failed, gemini_call(2, "cp -r a b", "success", "(empty)")))
    second = data("import")
    assert [(it["runs"], it["skipped_lines"]) for it in (first, second)] == [(1, 0), (1, 0)]
    assert stored() == [("cp a b", OMITTED, "cp -r a b", "/srv/shop/web", "gemini")]


def test_opencodes_call_is_read_once_it_has_ended(home):
    (folder := home / ".local/share/opencode").mkdir(parents=True)
    database = sqlite3.connect(folder / "opencode.db", isolation_level=None)
    database.executescript(
        "CREATE TABLE session (id, directory); INSERT INTO session VALUES ('o1', '/srv/shop');"
        "CREATE TABLE part (id PRIMARY KEY, session_id, time_created, time_updated, data);"
    )

    def put(number, updated, command, status, code=None, output=""):
        state = {"status": status, "input": {"command": command}, "output": output}
        state |= {"metadata": {"exit": code}, "time": {"start": 1780304400000 + number}}
        part = {"type": "tool", "tool": "bash", "callID": "call_0", "state": state}
        row = (f"prt_{number}", "o1", number, updated, json.dumps(part))
        database.execute("REPLACE INTO part VALUES (?,?,?,?,?)", row)

    put(1, 1, "cp a b", "completed", 1, f"{OMITTED}\n\nlearn-tui: a hint")
    put(2, 2, "cp -r a b", "running")
    database.execute("""INSERT INTO part VALUES ('torn', 'o1', 2, 2, '{"tool": "bash"')""")
    first = data("import")
    assert (first["failures"], first["no_result"], first["skipped_lines"]) == (1, 1, 1)
    put(2, 3, "cp -r a b", "completed", 0)
    assert data("import")["runs"] == 1
    assert stored() == [("cp a b", OMITTED, "cp -r a b", "/srv/shop", "opencode")]
