"""What an agent is told at a repeat, after the histories in `histories.txt` are imported."""

import re
from pathlib import Path

import pytest
from failures import happen

from learn_tui.core.agents.answers import answer
from learn_tui.core.agents.protocol import AFTER, HookEvent
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes.digest import build_digest

FOLDER = "/srv/shop"
TEXT = Path(__file__).with_name("histories.txt").read_text()
CASES = dict(case.split("\n", 1) for case in TEXT.split("\n## ")[1:])


def runs_in(session):
    found = re.findall(r"(?m)^\$(\d*) (.*)((?:\n(?:  .*|$))*)", session)
    return [
        (command, int(code or 0), re.sub(r"(?m)^  ", "", output).strip("\n"))
        for code, command, output in found
    ]


@pytest.mark.parametrize("name", CASES)
def test_at_the_repeat(project, name):
    history, _, wanted = CASES[name].rpartition("\n=")
    sessions = [runs_in(session) for session in history.split("\n--\n")]
    command, code, output = sessions[-1].pop()
    happen(*sessions, cwd=FOLDER)
    run = Run(command, code, output, FOLDER, actor="claude", session="later")
    told = answer(Workspace(FOLDER), HookEvent(AFTER, run))
    if wanted := wanted.strip():
        assert wanted in told
    else:
        assert told == ""
    if not wanted and not name.startswith("unlike"):
        happen(*sessions, cwd=FOLDER)
        assert not re.search("work|cure|mends|passes", build_digest(Workspace(FOLDER)))
