"""Write this folder's records of 0.1.0. Run it with a Python that has that release installed."""

import contextlib
import json
import os
import shutil
import sqlite3
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))

import released_home
from released_home import HOME, INDEX, INDEX_DUMP, RELEASED, answer, key_paths

from learn_tui.core.demo import enter_home
from learn_tui.core.fixes import advice, group_edits, rule_list
from learn_tui.core.fixes.cause_index import EVERYTHING
from learn_tui.core.fixes.causes import causes_of
from learn_tui.core.fixes.generalise import learn_rule
from learn_tui.core.fixes.identity import rule_id
from learn_tui.core.fixes.mistakes import find_groups, fix_of
from learn_tui.core.learnings.redact import Redactor
from learn_tui.core.learnings.run import Run
from learn_tui.core.lessons.session_log import SessionLog
from learn_tui.core.workspace import Workspace


def push(branch):
    fix = f"git push --set-upstream origin {branch}"
    error = (
        f"fatal: The current branch {branch} has no upstream branch.\nTo push it, use\n\n  {fix}"
    )
    return [("git push", 128, error), (fix, 0, "")]


PREFERENCE = ("--correction-type", "tool-preference")
FINDINGS = """cart.go:31:9: Error return value of `rows.Close` is not checked (errcheck)
cart.go:7:2: string `paid` has 4 occurrences, make it a constant (goconst)"""
NO_TARGET = "fatal: the parcel apples has no target"
SESSIONS = [
    push("cart"),
    push("login"),
    [("gti status", 127, "bash: gti: command not found"), ("git status", 0, "")],
    [("make lint", 2, FINDINGS)],
    [("cargo nextest run", 100, "error: test run failed")],
    [("shellcheck run.sh", 1, "")],
    [("cat notes.txt", 1, "cat: notes.txt: No such file or directory")],
]
CORRECTED = [
    ("ship out apples", 9, NO_TARGET, "ship out apples --target apples"),
    ("mkdir a/b", 1, "mkdir: cannot create directory 'a/b': No such file", "mkdir -p a/b"),
    ("rm build", 1, "rm: cannot remove 'build': Is a directory", "rm -rf build"),
]


def data(*words):
    said = answer(*map(str, words))
    assert said["success"], (words, said["errors"])
    return said["data"]


def group(workspace, label):
    found = find_groups(workspace)
    return next(it for it in found.mistakes + found.checks if it.label.startswith(label))


def write_runs(path, sessions):
    with open(path, "w") as file:
        for day, session in enumerate(sessions, 1):
            for second, (command, code, output) in enumerate(session):
                run = {"command": command, "exit_code": code, "output": output, "actor": "human"}
                run |= {"session": f"s{day}", "time": f"2026-04-{day:02}T08:00:{second:02}Z"}
                print(json.dumps(run | {"cwd": os.getcwd()}), file=file)


def live_in(home):
    (home / "shop").mkdir()
    os.chdir(home / "shop")
    data("init")
    write_runs(home / "runs.jsonl", SESSIONS)
    data("import", home / "runs.jsonl")
    for command, code, error, fix in CORRECTED:
        where = ["--global"] if command.startswith("rm") else []
        stored = data("capture", command, "--error", error, "--exit-code", code, *where)
        data("correct", stored["id"], "--correction", fix)
    data("correction", "--original", "terraform", "--corrected", "tofu", *PREFERENCE)
    data("delete", data("query", "notes.txt")["learnings"][0]["id"])
    rules = {rule["command"].split()[0]: rule["id"] for rule in data("rules")["rules"]}
    data("rules", "--off", rules["rm"])
    data("rules", "--off", rules["gti"])

    workspace = Workspace()
    for key in ("first", "second"):
        rule_list.advice_failed(workspace, rules["mkdir"], Run("mkdir -p c/d", 1, run_key=key))
    pushes = group(workspace, "git push")
    group_edits.accept_fix(workspace, pushes, EVERYTHING, fix_of(workspace, pushes))
    advice.attach(workspace, group(workspace, "errcheck"), "Handle every error")
    advice.attach(workspace, group(workspace, "cargo nextest"), "Start the database first")
    advice.attach(workspace, group(workspace, "shellcheck"), "Quote every variable")
    advice.propose(workspace, pushes, "Set push.autoSetupRemote", "codex")
    advice.propose(workspace, group(workspace, "goconst"), "Switch it off", "codex")
    advice.decline(workspace, group(workspace, "goconst"), "Switch it off")

    log = SessionLog.create(home / ".local/share/learn-tui/sessions", Redactor())
    log.user("Teach me rebasing")
    log.assistant([{"type": "text", "text": "A branch is a name for a commit."}])
    log.close()
    for name in ("git-branches", "git-rebase"):
        lesson = shutil.copy(
            str(files("learn_tui.data") / f"lessons/{name}.jsonl"), log.path.parent
        )
        data("ingest", lesson, "--no-model")
    for shell in ("bash", "zsh", "fish"):
        data("shell-init", shell, "--install")
    for agent in ("claude", "codex"):
        data("install-hook", agent)


def hidden(text, home):
    for name, value in released_home.placeholders(home).items():
        text = text.replace(str(value), name)
    return text


def save(name, value, home):
    text = json.dumps(value, indent=1, ensure_ascii=False, sort_keys=True)
    (RELEASED / f"{name}-0.1.0.json").write_text(hidden(text, home) + "\n")


def save_home(home):
    shutil.rmtree(HOME, ignore_errors=True)
    for path in home.rglob("*"):
        name = path.relative_to(home)
        if path.is_file() and name.parts[0] != ".cache" and ".sqlite" not in path.name:
            (HOME / name).parent.mkdir(parents=True, exist_ok=True)
            (HOME / name).write_text(hidden(path.read_text(), home))

    with contextlib.closing(sqlite3.connect(home / INDEX)) as db:
        INDEX_DUMP.write_text(hidden("".join(f"{line};\n" for line in dump(db)), home))


def dump(db):
    """Without the search table and the cache, which no other release reads."""

    def literal(value):
        if isinstance(value, bytes):
            return f"CAST({literal(value.decode())} AS BLOB)"
        return db.execute("SELECT quote(?)", (value,)).fetchone()[0]

    tables = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall()
    yield "BEGIN"
    for name, definition in tables:
        if not name.startswith(("words", "cache", "sqlite_")):
            yield definition
            for row in db.execute(f"SELECT * FROM {name}").fetchall():
                yield f"INSERT INTO {name} VALUES ({', '.join(map(literal, row))})"
    yield f"PRAGMA user_version = {db.execute('PRAGMA user_version').fetchone()[0]}"
    yield "COMMIT"


def calls(shown):
    """A use of each command that prints JSON without a terminal or a model."""
    [pushed, _] = [it["id"] for it in shown["list"]["learnings"] if it["command"] == "git push"]
    node = next(it["id"] for it in shown["graph"]["nodes"] if it["kind"] == "misconception")
    return [
        ["list"],
        ["query", "push"],
        ["show", pushed],
        ["show", "nothing"],
        ["suggest", "git push", "--error", push("tax")[0][2], "--exit-code", "128"],
        ["rules"],
        ["rules", "--write", "AGENTS.md"],
        ["mistakes"],
        ["stats"],
        ["graph", "--format", "json"],
        ["graph"],
        ["next"],
        ["next", "--goal", node],
        ["evidence", node],
        ["review", "--list"],
        ["merges"],
        ["doctor"],
        ["compile", "--output", "thesaurus.json"],
        ["export-kg", "--output", "concepts"],
        ["import", "../runs.jsonl", "--again", "--dry-run"],
        ["ingest", "--no-model"],
        ["init"],
        ["shell-init", "bash"],
        ["shell-init", "bash", "--install"],
        ["shell-init", "zsh", "--uninstall"],
        ["install-hook", "claude", "--project", "--dry-run"],
        ["uninstall-hook", "codex"],
        ["completion", "bash"],
        ["capture", "sl", "--error", "sl: command not found", "--exit-code", "127"],
        ["correction", "--original", "yarn", "--corrected", "pnpm", *PREFERENCE],
        ["correct", pushed, "--correction", "git push -u origin HEAD"],
        ["share", pushed],
        ["delete", pushed],
        ["prune", "--older-than", "1d", "--global", "--dry-run"],
        ["unmerge", data("merges")["merges"][0]["id"]],
        ["retract", node],
    ]


def golden_ids():
    cases = RELEASED.parent.parent / "benchmarks/cases"
    rows = map(json.loads, (cases / "fixes-first.jsonl").read_text().splitlines())
    for row in (row for row in rows if row["role"] == "teach"):
        failure = [row["command"], row["output"], row["exit_code"]]
        if rule := learn_rule(*failure, row["fix"]):
            ids = {"rule": rule_id(rule), "cause": causes_of(*failure)[0].id}
            yield {key: row[key] for key in ("command", "output", "exit_code", "fix")} | ids


def main():
    with tempfile.TemporaryDirectory() as folder, enter_home(folder):
        live_in(home := Path.home())
        shown = {"list": data("list", "--recent", 100), "graph": data("graph", "--format", "json")}
        shown |= {name: data(name) for name in ("rules", "mistakes")}
        save_home(home)
        save("shown", shown, home)
        keys = [[call, " ".join(sorted(key_paths(answer(*call))))] for call in calls(shown)]
        save("keys", keys, home)
        save("arguments", released_home.arguments(), home)
        save("ids", list(golden_ids()), home)


if __name__ == "__main__":
    main()
