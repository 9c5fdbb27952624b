"""The suggestion that a hook may give unasked. Lean."""

import os
from collections.abc import Mapping

from ..cmdline.parse import split_commands
from ..cmdline.run import Run
from ..learnings.workspace import Workspace
from .suggest import THESAURUS, Suggestion, suggest


def live_hint(
    workspace: Workspace, run: Run, environment: Mapping[str, str] = os.environ
) -> Suggestion | None:
    """As `suggest`, but a thesaurus speaks only of programs that are installed.

    Most of its concepts are no programs at all: it would turn `http GET` into `api GET`.
    """
    suggestion = suggest(workspace, run)
    if suggestion and suggestion.source == THESAURUS:
        brought_in = _programs(suggestion.text) - _programs(run.command)
        named = brought_in or _programs(suggestion.text)
        if not all(is_installed(program, workspace.cwd, environment) for program in named):
            return None
    return suggestion


def is_installed(program: str, cwd: str, environment: Mapping[str, str] = os.environ) -> bool:
    folders = [""] if "/" in program else environment.get("PATH", "").split(os.pathsep)
    places = (os.path.join(cwd, folder, os.path.expanduser(program)) for folder in folders)
    return any(os.path.isfile(place) and os.access(place, os.X_OK) for place in places)


def _programs(line: str) -> set[str]:
    names = (command.words[0].value for command in split_commands(line) if command.words)
    return set(names) - {"cd", "export", "source", "."}
