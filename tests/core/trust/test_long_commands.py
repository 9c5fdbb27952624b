"""A command near the limit is spooled before a hook's deadline can cost it."""

import json
import os
import sys

import pytest
from terminals import configure

from learn_tui.core import worker
from learn_tui.core.agents import answers as to_agents
from learn_tui.core.agents.protocol import parse_event
from learn_tui.core.capture import spool
from learn_tui.core.cmdline.scrub import reason_to_ignore
from learn_tui.core.learnings import catalog
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.shells import answers as to_shells


class Deadline(BaseException):
    pass


def from_a_shell(command):
    request = to_shells.parse_request(["1", "zsh", "zsh-1-1", "", "1", "/", "0", "", "", command])
    assert to_shells.wants_error_text(Workspace(), request.run)
    to_shells.answer(Workspace(), request, "error: too long", {}, len)


def from_an_agent(command):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": os.getcwd()}
    sent = call | {"hook_event_name": "PostToolUseFailure", "error": "Exit code 1\nerror: too long"}
    to_agents.answer(Workspace(), parse_event("claude", json.dumps(sent).encode()))


@pytest.mark.parametrize("hook", [from_a_shell, from_an_agent])
@pytest.mark.parametrize("piece", ["word ", "echo a && ", "$(a) "])
def test_the_work_before_it_is_spooled_does_not_grow_with_it(monkeypatch, hook, piece):
    append = spool.append

    def append_and_run_out_of_time(*entry):
        append(*entry)
        raise Deadline

    def steps(size):
        taken = []
        sys.setprofile(lambda *_: taken.append(None))
        try:
            with pytest.raises(Deadline):
                hook(f"pack {piece * (size // len(piece))}end")
        finally:
            sys.setprofile(None)
        return len(taken)

    monkeypatch.setattr(spool, "append", append_and_run_out_of_time)
    assert steps(10_000) * 2 > steps(240_000)
    worker.refresh(workspace := Workspace())
    assert max(len(it.command) for it in catalog.learnings(workspace, catalog.Filter())) > 240_000


def test_an_ignore_pattern_still_sees_its_end():
    configure('[learnings.ignore]\ncommands = ["pack * --private"]\n')
    command, settings = "cd app && pack " + "word " * 48_000, Workspace().settings.learnings
    assert reason_to_ignore(settings, command + "--private")
    assert not reason_to_ignore(settings, command + "--public")
