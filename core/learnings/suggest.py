"""What to run instead of a command that failed. When unsure, nothing."""

import os
from typing import NamedTuple

from ..workspace import Workspace
from .run import Run
from .thesaurus import Thesaurus


class Suggestion(NamedTuple):
    text: str
    why: str


def suggest(workspace: Workspace, run: Run) -> Suggestion | None:
    return _from_thesaurus(run.command, workspace.thesaurus())


def suggest_correction_from_kg(command: str, thesaurus: Thesaurus | None) -> str | None:
    """`command` with the thesaurus's concepts in place of their synonyms, or None."""
    suggestion = _from_thesaurus(command, thesaurus) if thesaurus else None
    return suggestion.text if suggestion else None


def _from_thesaurus(command: str, thesaurus: Thesaurus) -> Suggestion | None:
    pieces: list[str] = []
    reasons: dict[str, None] = {}
    done = 0
    for start, end, entry in thesaurus.replacements(command):
        pieces += (command[done:start], entry.concept)
        source = "your preference" if entry.preferred else "the thesaurus"
        name = os.path.basename(entry.origin)
        reasons[f"{source} ({name}) has {entry.concept} for {command[start:end]}"] = None
        done = end
    text = "".join(pieces) + command[done:]
    return Suggestion(text, "; ".join(reasons)) if text.split() != command.split() else None
