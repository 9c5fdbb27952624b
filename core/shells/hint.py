"""A suggestion as a shell shows it, and as its key types it. Lean."""

import os

from ..learnings.workspace import Workspace
from ..redaction.redact import REDACTED
from ..suggest.suggest import Suggestion
from ..text import one_line, shorten

_LONGEST_HINT = 240
_DESTRUCTIVE = "  (destructive)"


def hint_line(workspace: Workspace, suggestion: Suggestion, key: str, *, dim: bool = True) -> str:
    """Empty where hints are switched off."""
    if not workspace.settings.shell.hints:
        return ""
    hint = one_line(workspace.redactor.redact(suggestion.hint))
    text = hint.removesuffix(_DESTRUCTIVE)
    line = f"↳ {shorten(text, _LONGEST_HINT)}{hint[len(text) :]}" + (f"  [{key}]" if key else "")
    plain = not dim or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return line if plain else f"\x1b[2m{line}\x1b[0m"


def text_for_key(suggestion: Suggestion, command: str, shell: str) -> str:
    """The fix, or "" if the command line would not show, or not mean, what it says."""
    text = suggestion.text
    visible = text.replace("\n", "").replace("\t", "").isprintable()
    # To fish, \' does not close a quotation, so quoted error text could break out of it.
    misquoted = shell == "fish" and text.count("\\'") > command.count("\\'")
    complete = suggestion.is_command and REDACTED not in text
    return text if complete and visible and not misquoted else ""
