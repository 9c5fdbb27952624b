"""How a Run really ended, where its exit code misleads. Lean: every agent's success comes here."""

from ..cmdline.run import HUMAN, Run
from ..settings import Learnings

_UNKNOWN = -1
_ENDS, _LAST_WORDS = 8000, 1000
# Every phrase of `data/outcomes.py` holds one of these, and most successes hold none.
_CLUES = (
    *("error", "fail", "fatal", "not found", "unknown", "usage", "option", "no matches", "abort"),
    *("traceback", "panic", "issue", "offense", "reformat", "diff in", "no module", "err_", "err!"),
    *("***", ".go:", "hook id", 'et "http', 'st "http', "http 4", "http 5"),
    *("connect", "timeout", "timed out", "resolve host", "no such file"),
)
# These count only in a few lines that stand where an answer should.
_BRIEF_CLUES = (
    *("cannot", "can't", "could not", "couldn't", "unable", "graphql:", "pending", "require"),
    *("expired", "denied", "not ", "inconsistent", "\n+", "(mix)"),
)
_ALL_WELL = (" 0 fail", " 0 error", "no error", "no issue", "\n0 issue", "failures: 0, errors: 0")
_SANDBOX = ("read-only file system", "blocked by sandbox", "sandbox denied")


def as_it_ended(run: Run) -> Run:
    """A failure that a pipe hid gets an exit code. What a sandbox refused loses its own."""
    if run.exit_code == 0 and _has_a_clue(run.output):
        from ..output.hidden import revealed

        run = revealed(run)
    said = run.output[-_LAST_WORDS:].lower() if run.exit_code > 0 and run.actor != HUMAN else ""
    return run._replace(exit_code=_UNKNOWN) if any(it in said for it in _SANDBOX) else run


def _has_a_clue(output: str) -> bool:
    text = (output if len(output) < 2 * _ENDS else output[:_ENDS] + output[-_ENDS:]).lower()
    for phrase in _ALL_WELL:
        text = text.replace(phrase, "")
    clues = _CLUES + _BRIEF_CLUES if len(text) < _LAST_WORDS else _CLUES
    return any(clue in text for clue in clues)


def why_ignored(settings: Learnings, run: Run) -> str:
    """The built-in patterns are for tests that fail, and not for those that could not start."""
    from ..cmdline.scrub import reason_to_ignore

    reason = reason_to_ignore(settings, run.command, run.exit_code)
    if reason and run.exit_code and run.output.strip():
        from ..output.causes import could_not_start

        if could_not_start(run.command, run.output):
            return reason_to_ignore(settings, run.command, 127)
    return reason
