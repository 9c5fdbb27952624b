"""Failed command → redact → auto-suggest → one Markdown file."""

import os
import time

from ..cmdline.run import HUMAN, Run
from ..cmdline.scrub import checked_text, reason_to_ignore, scrubbed
from ..errors import UsageError
from ..learnings import library
from ..learnings.documents import placed_in, redacted
from ..learnings.learning import (
    AUTO_SUGGESTED,
    CATEGORIES,
    IMPORTED,
    INFERRED,
    USER_CORRECTED,
    Learning,
)
from ..learnings.origin import author_id, run_key
from ..learnings.store import Store
from ..learnings.workspace import Workspace
from ..suggest.candidate import LAST_TIME, PRECEDENT, RETRY_ADVICE
from ..suggest.suggest import suggest
from ..text import valid_unicode


def reason_not_to_capture(workspace: Workspace, run: Run) -> str:
    if run.exit_code == 0:
        return "exit code 0 is no failure"
    return reason_to_ignore(workspace.settings.learnings, run.command, run.exit_code)


def capture(workspace: Workspace, run: Run, store: Store | None = None) -> Learning | None:
    """Store a failure; None if it is to be ignored. This never scans the store."""
    if reason_not_to_capture(workspace, run):
        return None
    workspace.require_redaction()
    store = store or workspace.default_store
    learning = draft(workspace, run, store)._replace(author=author_id())
    library.add(workspace, store, [learning])
    return learning


def draft(workspace: Workspace, run: Run, store: Store) -> Learning:
    """The learning that `capture` would store, but for its author. Nothing is written."""
    redactor = workspace.redactor_for(store)
    run = run._replace(cwd=run.cwd or workspace.cwd, time=run.time or time.time())
    run = scrubbed(run, redactor, workspace.settings.learnings)
    if not run.command:
        raise UsageError("the command is empty")
    suggestion = suggest(workspace, run)
    if suggestion and suggestion.source in (LAST_TIME, PRECEDENT, RETRY_ADVICE):
        suggestion = None  # these claim too little to be stored as a correction
    learning = _new_learning(workspace, run)._replace(
        correction=redactor.redact(suggestion.text) if suggestion else "",
        correction_type=AUTO_SUGGESTED if suggestion else "",
        tags=("learning", INFERRED if run.inferred else f"exit-{run.exit_code}"),
        run_key=run_key(run),
    )
    return placed_in(store, learning)


def record_preference(
    workspace: Workspace,
    original: str,
    corrected: str,
    category: str,
    context: str = "",
    *,
    actor: str = HUMAN,
    session: str = "",
    store: Store | None = None,
) -> Learning:
    """Store a standing preference, as `correction-<id>.md`."""
    workspace.require_redaction()
    store = store or workspace.default_store
    original, corrected = checked_text(original, "original"), checked_text(corrected, "correction")
    if not original or not corrected:
        raise UsageError("neither the original nor the correction can be empty")
    if original == corrected:
        raise UsageError("the correction is the same as the original")
    run = Run(
        original, 0, checked_text(context, "context"), workspace.cwd, time.time(), session, actor
    )
    category = workspace.redactor.redact(_category(category))
    learning = _new_learning(workspace, run)._replace(
        exit_code=None,
        correction=corrected,
        correction_type=USER_CORRECTED if actor == HUMAN else IMPORTED,
        category=category,
        tags=("correction", f"type:{category}"),
        author=author_id(),
    )
    learning = placed_in(store, redacted(learning, workspace.redactor_for(store)))
    library.add(workspace, store, [learning])
    return learning


def _category(typed: str) -> str:
    spelled = "-".join(checked_text(typed, "type").lower().replace("_", " ").split())
    if spelled in CATEGORIES or (spelled.startswith("other:") and spelled != "other:"):
        return spelled
    return "other:general" if spelled in ("", "other", "other:") else f"other:{spelled}"


def _new_learning(workspace: Workspace, run: Run) -> Learning:
    return Learning(
        id=f"{os.urandom(16).hex()}-{int(run.time * 1000)}",
        command=run.command,
        exit_code=run.exit_code,
        error_output=run.output,
        captured_at=round(run.time, 6),
        working_dir=run.cwd,
        project=valid_unicode(workspace.project),
        actor=valid_unicode(run.actor),
        session=valid_unicode(run.session),
        transcript=valid_unicode(run.transcript),
    )
