"""The suggestion that a hook may give unasked. Lean."""

import os
from collections.abc import Mapping

from ..cmdline.parse import split_commands
from ..cmdline.run import HUMAN, Run
from ..learnings.workspace import Workspace
from .candidate import OWN_ADVICE, PRECEDENT, THESAURUS, FixCandidate, Gate, Inquiry, Suggestion
from .outcomes import kept_being_ignored
from .suggest import passing, suggest


def live_hint(
    workspace: Workspace, run: Run, environment: Mapping[str, str] = os.environ
) -> Suggestion | None:
    """As `suggest`, but a hint that keeps being ignored has fallen silent."""
    gates = [*_live_gates(workspace, run, environment), kept_being_ignored, _only_a_precedent]
    return suggest(workspace, run, gates, environment)


def _only_a_precedent(inquiry: Inquiry, candidate: FixCandidate) -> str:
    """An agent can weigh one. At a prompt it is too often beside the point, and it would nag."""
    is_unsure = candidate.suggestion.source == PRECEDENT and inquiry.run.actor == HUMAN
    return "what worked once is told to a person only by `fix`" if is_unsure else ""


def live_choices(
    workspace: Workspace, run: Run, environment: Mapping[str, str] = os.environ
) -> list[Suggestion]:
    """All that could be the hint, the best first, for a person who asks."""
    return passing(workspace, run, _live_gates(workspace, run, environment), environment)


def _live_gates(workspace: Workspace, run: Run, environment: Mapping[str, str]) -> list[Gate]:
    """A thesaurus speaks only of programs that are installed.

    Most of its concepts are no programs at all: it would turn `http GET` into `api GET`.
    """

    def not_installed(_: Inquiry, candidate: FixCandidate) -> str:
        if candidate.suggestion.source != THESAURUS:
            return ""
        programs = _programs(candidate.suggestion.text)
        named = programs - _programs(run.command) or programs
        missing = (name for name in named if not is_installed(name, workspace.cwd, environment))
        return next((f"{name} is not installed" for name in missing), "")

    def read_already(_: Inquiry, candidate: FixCandidate) -> str:
        is_idle = candidate.suggestion.source == OWN_ADVICE and run.actor != HUMAN
        return "an agent has read it in the error" if is_idle else ""

    return [not_installed, read_already]


def is_installed(program: str, cwd: str, environment: Mapping[str, str] = os.environ) -> bool:
    folders = [""] if "/" in program else environment.get("PATH", "").split(os.pathsep)
    places = (os.path.join(cwd, folder, os.path.expanduser(program)) for folder in folders)
    return any(os.path.isfile(place) and os.access(place, os.X_OK) for place in places)


def _programs(line: str) -> set[str]:
    names = (command.words[0].value for command in split_commands(line) if command.words)
    return set(names) - {"cd", "export", "source", "."}
