"""A failed command as a lesson or a review shows it, read from its learning."""

from ..mistakes.habits import Habit, Slip
from ..redaction.redact import Redactor
from ..text import shorten
from .schema import RecordedFailure

_COMMAND_LENGTH = 2000


def failure_of(habit: Habit, slip: Slip, redactor: Redactor) -> RecordedFailure:
    it = slip.learning
    command, fix = redactor.redact_together(it.command, slip.fix)
    return RecordedFailure(
        command=shorten(command, _COMMAND_LENGTH),
        exit_code=it.exit_code,
        error=redactor.redact(slip.message),
        fix=shorten(fix, _COMMAND_LENGTH),
        fix_from=habit.fix.example.id,
    )
