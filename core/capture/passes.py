"""When a command that keeps failing last passed, for the guard. Lean.

A pass is an empty file in the state folder, named by a hash and dated as the command was.
"""

import json
import os
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .. import paths, project_places
from ..cmdline.parse import split_commands
from ..cmdline.run import Run
from ..cmdline.word_forms import essence
from ..files import make_folder
from ..learnings.index import Index, lookup_key
from ..learnings.workspace import Workspace

LONGEST_WATCHED = 2000
_SETS_THE_ENVIRONMENT = ("source", ".", "export", "unset", "eval")
_MOST_STEPS = 12
_FEW, _MOST_WAITING = 50, 50_000


class Attempt(NamedTuple):
    """Equal for one command in one folder of a project, behind any `cd` and before any `| tail`."""

    essence: str
    folder: str


def attempt_of(command: str, cwd: str, lead: str = "") -> Attempt | None:
    """`lead` is what came before it on its line. None if the folder is not on this machine."""
    from ..here.view import look_at

    if not (here := look_at(cwd, os.environ, lead + command)):
        return None
    # Clones and worktrees are one project.
    above = paths.upwards(folder := os.path.realpath(here.folder))
    root = next((it for it in above if os.path.exists(f"{it}/.git")), "")
    return Attempt(essence(command), folder.removeprefix(root))


def failures_like(workspace: Workspace, command: str) -> list[int]:
    """Rows of this project's latest failures of the command: a few of them, found quickly."""
    bare = essence(command)
    keys = [lookup_key(" ".join(it.split()).encode(errors="replace")) for it in (bare, command)]
    here = f"project = :project AND store IN ({workspace.index.numbers(workspace.stores)})"
    latest = "ORDER BY captured_at DESC LIMIT 20"
    rows = workspace.index.db.execute(
        f"SELECT * FROM (SELECT row FROM rule_examples WHERE line_key = :line AND {here} {latest}) "
        "UNION SELECT * FROM (SELECT row FROM learnings INDEXED BY learnings_by_command "
        f"WHERE command_key IN (:bare, :whole) AND {here} {latest})",
        {"project": workspace.project, "bare": keys[0], "whole": keys[1]}
        | {"line": lookup_key(bare.encode(errors="replace"))},
    )
    return [row for (row,) in rows]


def last_pass(workspace: Workspace, attempt: Attempt) -> float:
    names = {workspace.project, *(it.old for it in project_places.moves_to(workspace.project))}
    files = (_path(name, attempt) for name in names)
    return max(map(os.path.getmtime, filter(os.path.exists, files)), default=0.0)


def folder_now(workspace: Workspace, folder: str) -> str:
    """Where a folder of this project is, if the project has moved since."""
    folder = os.path.expanduser(folder)
    for move in () if os.path.isdir(folder) else project_places.moves_to(workspace.project):
        if paths.is_inside(folder, move.old_folder):
            return workspace.checkout + folder.removeprefix(move.old_folder)
    return folder


def note_pass(workspace: Workspace, run: Run) -> None:
    """For the line and each of its steps, if that has failed here before."""
    if len(run.command) > LONGEST_WATCHED:
        return
    when = run.time or time.time()
    for lead, command in _parts(workspace.redactor.redact(run.command)):
        if not failures_like(workspace, command):
            continue
        attempt = attempt_of(command, workspace.cwd, lead)
        if attempt and last_pass(workspace, attempt) < when:
            make_folder(paths.state_dir())
            make_folder(os.path.dirname(path := _path(workspace.project, attempt)))
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
            os.utime(path, (when, when))


class PassCollector:
    """Notes many successes at once, so that an import need not parse each of them."""

    def __init__(self, index: Index, workspace_in: Callable[[str], Workspace]) -> None:
        self._index, self._workspace_in = index, workspace_in
        self._latest: dict[tuple[str, str], float] = {}

    def add(self, run: Run) -> None:
        if len(run.command) <= LONGEST_WATCHED:
            key = (run.command, run.cwd)
            self._latest[key] = max(run.time or time.time(), self._latest.get(key, 0))
        if len(self._latest) > _MOST_WAITING:
            self.settle()

    def settle(self) -> None:
        latest, self._latest = self._latest, {}
        may_matter = self._holds_a_repeat() if len(latest) > _FEW else bool
        for (command, cwd), when in latest.items():
            if may_matter(command) and os.path.isdir(os.path.expanduser(cwd)):
                note_pass(self._workspace_in(cwd), Run(command, 0, time=when))

    def _holds_a_repeat(self) -> Callable[[str], bool]:
        import ahocorasick

        failed = self._index.db.execute(
            "SELECT command FROM details WHERE row IN (SELECT row FROM rule_examples UNION "
            "SELECT row FROM learnings GROUP BY command_key HAVING count(*) > 1) "
            f"AND length(command) <= {LONGEST_WATCHED} GROUP BY command"
        )
        repeats = ahocorasick.Automaton()
        for (command,) in failed:
            for text in (command, essence(command)):
                repeats.add_word(text, True)
        repeats.make_automaton()
        return lambda line: bool(len(repeats) and any(repeats.iter(line)))


def _parts(line: str) -> Iterator[tuple[str, str]]:
    """What passed with the line, each with the text before it.

    After `mkdir out &&` a command would pass by itself too, but not after `source activate &&`.
    """
    for command in split_commands(line)[:_MOST_STEPS]:
        for part in {line[command.start :], line[command.start : command.end]}:
            yield line[: command.start], part
        if command.program in _SETS_THE_ENVIRONMENT:
            return


def _path(project: str, attempt: Attempt) -> str:
    key = lookup_key(json.dumps([project, *attempt]).encode())
    return os.path.join(paths.state_dir(), "passed", f"{key:x}")
