"""How Claude Code reports the end of a command. Lean: its hook gets the same texts."""

import re

# Reported as no error, though the command is still running or its exit code was 1.
_DOUBTS = ("backgroundTaskId", "timedOutAfterMs", "interrupted", "returnCodeInterpretation")


def split_exit_code(error: str) -> tuple[int, str] | None:
    """The exit code that an error opens with, and the output after it."""
    opening = r"(?:Exit code|Command exited with non-zero status code) (\d{1,10})\b\r?\n?"
    found = re.match(opening, error)
    return (int(found[1]), error[found.end() :]) if found else None


def is_cut_short(error: str) -> bool:
    signs = ("\n[Request interrupted by user", "\nCommand timed out after ")
    return any(sign in f"\n{error}" for sign in signs)


def is_doubtful(details: object, output: str) -> bool:
    """Whether a result that is no error still does not show a success."""
    in_details = isinstance(details, dict) and any(map(details.get, _DOUBTS))
    return in_details or output.startswith("Command running in background")
