"""Following a hint: a hook spools that it was shown, and the worker sees what comes of it. Lean."""

import time

from .. import hook_log
from ..cmdline.parse import split_commands
from ..cmdline.run import HUMAN, Run
from ..cmdline.scrub import checked_text
from ..cmdline.word_forms import spelling
from ..hint_record import LONGEST_TEXT, PREVENTED, UNASKED, UNSEEN, GivenHint, HintRecord
from ..learnings.workspace import Workspace
from ..suggest.candidate import Suggestion
from ..suggest.outcomes import change_of
from ..text import head_and_tail, terminal_text, valid_unicode
from . import spool

_OPEN_COMMANDS, _OPEN_SECONDS = 6, 1800
_EVALUATED = "$(learn-tui fix)"


def note_shown(workspace: Workspace, run: Run, hint: Suggestion, manner: str = UNASKED) -> None:
    """Spool that `hint` was given for `run`. Both may be unredacted. It never raises."""
    with hook_log.logged("hints"):
        if not workspace.settings.learnings.enabled:
            return
        workspace.require_redaction()
        # The error may be what shows a word of the command to be a secret.
        error = terminal_text(head_and_tail(run.output, LONGEST_TEXT))
        texts = (checked_text(run.command, "command"), checked_text(hint.text, "fix"), error)
        cwd = valid_unicode(run.cwd or workspace.cwd)
        command, fix, _, cwd = workspace.redactor.redact_together(*texts, cwd)
        change, now = change_of(command, fix), time.time()
        command, fix = command[:LONGEST_TEXT], fix[:LONGEST_TEXT]
        given = GivenHint(
            *(run.session, run.actor == HUMAN, run.time or now, manner),
            *(hint.source, hint.rule_id, hint.learning_id, change, command, fix),
            awaited=fix if hint.is_command else "",
            time=now,
        )
        spool.append_hint(cwd, given._asdict())


def note_prevented(workspace: Workspace, run: Run, hint: Suggestion) -> None:
    """For a guard that has stopped `run` and named `hint`. The caller then wakes the worker."""
    note_shown(workspace, run, hint, PREVENTED)


def enter(record: HintRecord, given: GivenHint) -> None:
    """The same hint for the same failure counts once, however often it is asked for."""
    for known in record.of_session(given.session):
        if (known.failed_at, known.change) == (given.failed_at, given.change):
            manner = given.manner if known.manner == UNSEEN else known.manner
            given = known._replace(manner=manner, time=given.time, later=0)
            given = given._replace(awaited="" if known.worked is not None else known.fix)
    record.put(given)


def follow(record: HintRecord, run: Run) -> None:
    """Settle the session's open hints by its next command, which is redacted."""
    open_hints = [it for it in record.of_session(run.session) if _is_open(it)]
    answered = False
    for hint in open_hints if run.session else ():
        left = _left_after(hint, run.command)
        if left is None or answered:  # of one fix that was shown twice, the latest is taken
            awaited = hint.awaited if left is None else ""
            record.put(hint._replace(later=hint.later + 1, awaited=awaited))
            continue
        answered = True
        settled = not left or run.exit_code > 0
        worked = run.exit_code == 0 if settled and run.exit_code >= 0 else None
        awaited = "" if settled else left
        # The command's own time: the worker may come to it after a later hint has been shown.
        taken = hint._replace(taken=True, time=max(hint.time, run.time))
        record.put(taken._replace(later=1, worked=worked, awaited=awaited))


def awaits_command(record: HintRecord, session: str) -> bool:
    """Whether the session must still report its next success, for a hint's sake."""
    return any(_is_open(it) and (it.taken or not it.later) for it in record.of_session(session, 1))


def _is_open(hint: GivenHint) -> bool:
    is_recent = hint.later < _OPEN_COMMANDS and time.time() - hint.time < _OPEN_SECONDS
    return bool(hint.awaited) and is_recent


def _left_after(hint: GivenHint, typed: str) -> str | None:
    """What is left of the fix once `typed` has run, or None if that is not the fix.

    The fix may be typed a step at a time, with other arguments, or amid `cd` and `| tail`.
    """
    if _EVALUATED in typed or spelling(typed) == spelling(hint.awaited):
        return ""
    if spelling(typed) == spelling(hint.command):
        return None
    if change_of(hint.command, typed) == hint.change:
        return ""
    steps, ran = _steps(hint.awaited), _steps(typed)
    if steps != _steps(hint.command) and any(
        ran[at : at + len(steps)] == steps for at in range(len(ran))
    ):
        return ""
    if 0 < len(ran) < len(steps) and steps[: len(ran)] == ran:
        return hint.awaited[split_commands(hint.awaited)[len(ran)].start :]
    return None


def _steps(line: str) -> list[list[str]]:
    return [[word.value for word in it.prefix + it.words] for it in split_commands(line)]
