"""The suggestion that a hook may give unasked. Lean."""

import os
from collections.abc import Mapping

from ..cmdline.parse import split_commands
from ..cmdline.run import Run
from ..learnings.workspace import Workspace
from .candidate import THESAURUS, FixCandidate, Inquiry, Suggestion
from .suggest import suggest


def live_hint(
    workspace: Workspace, run: Run, environment: Mapping[str, str] = os.environ
) -> Suggestion | None:
    """As `suggest`, but a thesaurus speaks only of programs that are installed.

    Most of its concepts are no programs at all: it would turn `http GET` into `api GET`.
    """

    def not_installed(_: Inquiry, candidate: FixCandidate) -> str:
        if candidate.suggestion.source != THESAURUS:
            return ""
        programs = _programs(candidate.suggestion.text)
        named = programs - _programs(run.command) or programs
        missing = (name for name in named if not is_installed(name, workspace.cwd, environment))
        return next((f"{name} is not installed" for name in missing), "")

    return suggest(workspace, run, [not_installed], environment)


def is_installed(program: str, cwd: str, environment: Mapping[str, str] = os.environ) -> bool:
    folders = [""] if "/" in program else environment.get("PATH", "").split(os.pathsep)
    places = (os.path.join(cwd, folder, os.path.expanduser(program)) for folder in folders)
    return any(os.path.isfile(place) and os.access(place, os.X_OK) for place in places)


def _programs(line: str) -> set[str]:
    names = (command.words[0].value for command in split_commands(line) if command.words)
    return set(names) - {"cd", "export", "source", "."}
