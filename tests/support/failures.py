"""Putting a history of failures into the store, by the road that a real one takes."""

import json
import os
import time

from learn_tui.core import worker
from learn_tui.core.capture import following
from learn_tui.core.clock import DAY, iso
from learn_tui.core.cmdline.run import Run
from learn_tui.core.hint_record import HintRecord
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes.cause_index import EVERYTHING
from learn_tui.core.mistakes.groups import find_groups, group_named
from learn_tui.core.sources.importer import import_history
from learn_tui.core.suggest.suggest import suggest

ERRCHECK = "cart.go:31:9: Error return value of `rows.Close` is not checked (errcheck)\n"
GOCONST = "cart.go:7:2: string `paid` has 4 occurrences, make it a constant (goconst)\n"


def push(branch):
    """A failed `git push`, and its fix."""
    error = (
        f"fatal: The current branch {branch} has no upstream branch.\n"
        "To push the current branch and set the remote as upstream, use\n\n"
        f"    git push --set-upstream origin {branch}\n"
    )
    return [("git push", 128, error), (f"git push --set-upstream origin {branch}", 0, "")]


def deploy(app):
    """A mistake that no course has, and its fix."""
    failed = (f"shipit deploy {app}", 2, "error: a stage must be given")
    return [failed, (f"shipit deploy --stage test {app}", 0, "")]


def lint(*findings):
    return [("make lint", 2, "".join(findings))]


def happen(*sessions, days_ago=1.0, cwd=None, actor="claude"):
    """Each session is a list of (command, exit code, output), an hour after the one before."""
    start, tag = time.time() - days_ago * DAY, os.urandom(4).hex()
    path = os.path.expanduser(f"~/runs-{tag}.jsonl")
    with open(path, "w") as file:
        for number, session in enumerate(sessions):
            for step, (command, code, output) in enumerate(session):
                run = {"command": command, "exit_code": code, "output": output, "actor": actor}
                run |= {"cwd": str(cwd or os.getcwd()), "session": f"{tag}-{number}"}
                print(json.dumps(run | {"time": iso(start + number * 3600 + step)}), file=file)
    workspace = Workspace()
    import_history(workspace, [path])
    worker.refresh(workspace)
    return workspace


def group(workspace, label, scope=EVERYTHING):
    """The group whose label begins so."""
    worker.refresh(workspace)
    found = find_groups(workspace, scope)
    alike = [it for it in found.mistakes + found.checks if it.label.startswith(label)]
    return group_named(alike, alike[0].label)


def hint_taken(workspace, command, exit_code, output):
    """A person is shown the hint for this failure, and runs it with success."""
    run = Run(command, exit_code, output, session=os.urandom(4).hex(), time=time.time())
    hint = suggest(workspace, run)
    following.note_shown(workspace, run, hint)
    worker.drain()
    with HintRecord() as record:
        following.follow(record, run._replace(command=hint.text, exit_code=0))
