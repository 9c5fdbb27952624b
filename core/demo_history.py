"""The demo's commands: some months that are imported, then one that is replayed as hooks see it."""

import json
import os
import time
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from . import worker
from .agents.prevention import refusal_of
from .capture import following
from .capture.ending import as_it_ended
from .clock import DAY, iso, parse_time
from .cmdline.run import HUMAN, Run
from .hint_record import HintRecord
from .learnings.workspace import Workspace
from .sources.importer import import_history
from .suggest.suggest import suggest

_SINCE_LAST_RUN = 2 * 3600
_HOOKED_DAYS = 45


def play_history(workspace: Workspace) -> None:
    """Hints and refusals are the product's own. The samples say only what was typed."""
    runs, hooked = _sample_runs(workspace.cwd), time.time() - _HOOKED_DAYS * DAY
    _import(workspace, [run for run in runs if run.time < hooked])
    environment = _sample_machine(workspace.cwd)
    for _, session in groupby((run for run in runs if run.time >= hooked), lambda it: it.session):
        _import(workspace, [run for run in session if _attempt(workspace, run, environment)])


def _sample_runs(cwd: str) -> list[Run]:
    """Moved in time so that the last one was a moment ago."""
    text = files("learn_tui.data").joinpath("runs.jsonl").read_text(encoding="utf-8")
    runs = [json.loads(line) for line in text.splitlines()]
    shift = int(time.time()) - _SINCE_LAST_RUN - parse_time(runs[-1]["time"])
    return [Run(**run | {"time": parse_time(run["time"]) + shift, "cwd": cwd}) for run in runs]


def _sample_machine(cwd: str) -> dict[str, str]:
    """The guard looks at what is installed: here `python3`, but no `python`."""
    project = Path(cwd)
    (programs := project.parent / "bin").mkdir()
    (programs / "python3").touch(0o755)
    (project / "manage.py").touch()
    return {"PATH": str(programs)}


def _attempt(workspace: Workspace, run: Run, environment: dict[str, str]) -> bool:
    """Whether the guard lets it run."""
    if run.actor != HUMAN and (refusal := refusal_of(workspace, run, environment)):
        following.note_prevented(workspace, run, refusal.fix)
        worker.drain()
        return False
    ended = as_it_ended(run)
    with HintRecord() as record:
        following.follow(record, ended)
    if ended.exit_code and (hint := suggest(workspace, ended)):
        following.note_shown(workspace, ended, hint)
        worker.drain()
    return True


def _import(workspace: Workspace, runs: list[Run]) -> None:
    path = os.path.join(os.path.dirname(workspace.cwd), "runs.jsonl")
    with open(path, "a", encoding="utf-8") as file:
        file.writelines(json.dumps(run._asdict() | {"time": iso(run.time)}) + "\n" for run in runs)
    import_history(workspace, [path])
