"""A failed command as a lesson or a review shows it, read from its learning."""

from dataclasses import replace

from ..learnings.workspace import Workspace
from ..mistakes.habits import Habit, Slip, stored
from ..redaction.redact import Redactor
from ..text import code_span, shorten
from .schema import Event, Evidence, RecordedFailure

_COMMAND_LENGTH, _COMMANDS_SHOWN = 2000, 20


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


def with_commands(workspace: Workspace, events: list[Event]) -> list[Event]:
    """For a person to read: the latest failures' evidence is their command, if it is stored."""
    told: dict[str, Event] = {}
    for event in [it for it in events if it.learning and not it.failure][-_COMMANDS_SHOWN:]:
        text = "Its command has been deleted, or is stored in another project."
        for it in stored(workspace, event.learning or ""):
            said = Slip(it, "").message
            text = code_span(shorten(it.command, 200)) + f" said {code_span(said)}" * bool(said)
        told[event.id] = replace(event, evidence=Evidence(text=workspace.redactor.redact(text)))
    return [told.get(event.id, event) for event in events]
