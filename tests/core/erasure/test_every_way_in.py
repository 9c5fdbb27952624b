"""Secrets are planted through every way in, and then sought in every byte under the home folder."""

import asyncio
import json
import os
import random
import re
import shutil
import string
from pathlib import Path
from urllib.parse import quote

from command_line import data, learn
from mcp_client import connected
from relays import Relayed, set_up_relay
from terminals import Pty, add_program, configure, files_holding, set_up, stored, until
from transcripts import claude_run, write

from learn_tui.core.relay.start import AGENT_VARIABLES

# It prints its complaint, which is in a variable so that no file of the test's holds it.
VAULT = """#!/bin/sh
case "$*" in *--force*) exit 0 ;; esac
printf '%s\\n' "error: cannot open $2 without force" "$COMPLAINT" >&2; exit 3
"""
KNOWN_FORMS = [
    "CalledProcessError: Command '['mysql', '-uroot', '-p{}']' returned 1",
    "Array\n(\n    [password] => {}\n)",
    "redirect=" + quote("postgres://kim:", safe="") + "{}" + quote("@db/shop", safe=""),
    "db:\n  password: |\n    {}\n  port: 1",
    "password: Zx({})",
    "db.local:5432:shop:kim:{}",
    "Authorization: Bearer {}",
]


class Planted:
    """One failure, its fix and its repeat, with three kinds of secret."""

    def __init__(self, chance):
        def word():
            return "Qz7" + "".join(chance.choices(string.ascii_letters + string.digits, k=13))

        self.bare, self.in_fix, self.shaped, self.held = word(), word(), word(), word()
        self.command = f"vault open {self.bare}"
        self.fix = f"{self.command} --force {self.in_fix}"
        self.complaint = f"{chance.choice(KNOWN_FORMS).format(self.shaped)}\nrefused {self.held}"
        self.output = f"error: cannot open {self.bare} without force\n{self.complaint}"
        self.variables = {"DB_PASSWORD": self.held, "COMPLAINT": self.complaint}


def type_into(terminal, it):
    try:
        terminal.enter(it.command)
        terminal.enter(it.fix)
        until(lambda: [each for each in stored() if each.correction == it.fix])
        assert terminal.hint_after(it.command)
        terminal.enter(f"learn-tui run -- {it.command}")
        terminal.enter("learn-tui fix")
    finally:
        terminal.close()


def by_shell_hook(it):
    set_up("bash", before="unset HISTFILE")
    type_into(Pty("bash", **it.variables), it)


def by_relay(it):
    set_up_relay("zsh")
    # The relay's helper starts before the variable has its name.
    terminal = Relayed("zsh", DB_PASSWORD="", LATER=it.held, COMPLAINT=it.complaint)
    assert terminal.relay()
    terminal.enter("export DB_PASSWORD=$LATER; unset LATER")
    type_into(terminal, it)


def by_agent_hook(it):
    def send(event, command, session, **more):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        common = {"session_id": session, "cwd": os.getcwd(), "tool_use_id": os.urandom(6).hex()}
        payload = common | call | {"hook_event_name": event} | more
        return learn("hook", "--format", "claude", stdin=json.dumps(payload)).stdout

    error = f"Exit code 3\n{it.output}"
    send("PostToolUseFailure", it.command, "one", error=error)
    send("PostToolUse", it.fix, "one", tool_response={"stdout": "", "stderr": ""})
    until(lambda: [each for each in stored() if each.correction == it.fix])
    assert it.in_fix in send("PostToolUseFailure", it.command, "two", error=error)
    stored()
    learn("hook", stdin=json.dumps({"hook_event_name": "SessionStart", "cwd": os.getcwd()}))


def by_import(it):
    runs = [(it.command, 3, it.output), (it.fix, 0, ""), (it.command, 3, it.output)]
    records = [line for at, run in enumerate(runs) for line in claude_run(f"c{at}", *run, at=at)]
    data("import", transcript := write(Path("session.jsonl"), *records))
    transcript.unlink()


def by_mcp(it):
    async def record():
        async with connected() as (_, call):
            await call("record_failure", command=it.command, error=it.output, exit_code=3)
            await call("record_correction", correction=it.fix, command=it.command)
            await call("suggest_fix", command=it.command, error=it.output, exit_code=3)

    asyncio.run(record())


def by_capture(it):
    first = data("capture", it.command, "--error", it.output, "--exit-code", 3)
    data("correct", first["id"], "--correction", it.fix)
    data("capture", it.command, "--error", it.output, "--exit-code", 3)


def delete_each(planted):
    for learning in stored():
        data("delete", learning.id)


def prune_all(planted):
    for path in (Path(learning.path) for learning in stored()):
        path.write_text(re.sub(r"captured_at: \d{4}", "captured_at: 2020", path.read_text()))
    for store in (["--global"], []):
        data("prune", "--older-than", "1d", "--include-corrected", "--yes", *store)


def add_a_pattern(planted):
    configure("[learnings.redaction]\ncustom_patterns = ['Qz7[A-Za-z0-9]{13}']\n")
    assert "doctor --fix" in learn("doctor").stdout
    assert "redacted in" in learn("doctor", "--fix").stdout
    assert "none found" in learn("doctor").stdout


def erase_by_name(planted):
    named = "\r\n".join(word for it in planted for word in (it.bare, it.in_fix))
    assert data("erase", "--text", "--yes", stdin=named)["files"]


WAYS_IN = [by_shell_hook, by_relay, by_agent_hook, by_import, by_mcp, by_capture]
WAYS_OUT = [delete_each, prune_all, add_a_pattern, erase_by_name]


def test_a_secret_is_never_written_or_is_gone_once_removed(home, project, tmp_path, monkeypatch):
    for name in AGENT_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LEARN_TUI_HOOK_DEADLINE", "60")
    add_program("vault", VAULT)
    chance, planted = random.Random(14), []
    for way_in in chance.sample(WAYS_IN, len(WAYS_IN)):
        planted.append(it := Planted(chance))
        # Only the process that meets the error has the variable, and no later worker.
        with monkeypatch.context() as its_environment:
            its_environment.setenv("DB_PASSWORD", it.held)
            way_in(it)
        errors = [each.error_output for each in stored() if it.bare in each.command]
        assert any("refused [REDACTED]" in error for error in errors), way_in
        assert files_holding(it.shaped) == files_holding(it.held) == [], way_in
    for looking in ("mistakes", "rules", "review", "stats"):
        data(looking)
    for rule in data("rules")["rules"][:2]:
        data("rules", "--off", rule["id"])
    secrets = [word for it in planted for word in (it.bare, it.in_fix)]
    shutil.copytree(home, filled := tmp_path / "filled")

    for way_out in WAYS_OUT:
        shutil.rmtree(home)
        shutil.copytree(filled, home)
        monkeypatch.chdir(project)
        assert all(map(files_holding, secrets))
        way_out(planted)
        assert {word: files for word in secrets if (files := files_holding(word))} == {}, way_out
