"""A command within the size limit is stored, however long it takes to read."""

import json
import os

import pytest
from command_line import learn
from terminals import until

from learn_tui.core.learnings.workspace import Workspace

SECRET = "ghp_" + "a1B2" * 9
SHAPES = {
    "words": "make " + "a " * 120_000,
    "document": "cat <<E >x\n" + "value = get(key, 'v')\n" * 11_000 + "E\nmake ",
}


def from_shell(command):
    fields = ["1", "zsh", "zsh-1-1", "Alt-I", "2", os.getcwd(), "0", "", "", command]
    return "shell-hook", "\0".join(fields)


def from_agent(command):
    sent = {"hook_event_name": "PostToolUseFailure", "session_id": "s", "cwd": os.getcwd()}
    sent |= {"tool_name": "Bash", "tool_input": {"command": command}, "error": "Exit code 2\nno"}
    return "hook", json.dumps(sent)


@pytest.mark.parametrize(("sender", "shape"), [(from_shell, "words"), (from_agent, "document")])
def test_it_is_stored_redacted_after_the_hook_has_left(project, sender, shape):
    hook, sent = sender(SHAPES[shape] + SECRET)
    done = learn(hook, stdin=sent, env=os.environ | {"LEARN_TUI_HOOK_DEADLINE": "0.2"})
    assert (done.returncode, done.stderr) == (0, "")
    store = project / Workspace().unasked_store.folder
    until(lambda: list(store.glob("learning-*.md")))
    (text,) = (path.read_text() for path in store.glob("learning-*.md"))
    assert SHAPES[shape] in text and SECRET not in text


def test_an_answer_that_comes_in_time_is_still_given(project):
    hook, sent = from_shell("make " + "a" * 20_000)
    done = learn(hook, stdin=sent, env=os.environ | {"LEARN_TUI_HOOK_DEADLINE": "60"})
    assert done.stdout.endswith("zsh-1-1.awaits\n")
