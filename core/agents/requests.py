"""What an agent may ask for and record. No error text comes back, nor unaccepted advice."""

import re
from typing import Any

from ..capture import capture
from ..clock import iso
from ..cmdline.disguise import is_disguised
from ..cmdline.harm import harm_in
from ..cmdline.run import Run
from ..cmdline.scrub import checked_text, scrubbed
from ..errors import NotFoundError, UsageError
from ..learnings import catalog, library
from ..learnings.catalog import Filter
from ..learnings.learning import (
    AUTO_SUGGESTED,
    GLOBAL,
    IMPORTED,
    LEARNED,
    TOOL_PREFERENCE,
    USER_CORRECTED,
    Learning,
)
from ..learnings.rule_index import harm_of
from ..learnings.workspace import Workspace
from ..mistakes import advice
from ..mistakes.cause_index import Scope
from ..mistakes.groups import find_groups, group_named
from ..output.causes import DIAGNOSTIC, MISTAKE, causes_of
from ..rules.alignment import is_prose
from ..suggest.live_hint import live_hint
from ..suggest.suggest import suggest
from ..text import shorten

_LONGEST_SHOWN = 2000
_RECURRING_NAMED = 15


def suggest_fix(workspace: Workspace, run: Run) -> dict[str, Any]:
    workspace = workspace.for_agents()
    run = scrubbed(run, workspace.redactor, workspace.settings.learnings)
    found = live_hint(workspace, run)
    known = advice.all_advice(workspace, this_project=True)
    causes = causes_of(run.command, run.output, run.exit_code or None)
    notes = (known[cause.id].accepted for cause in causes if cause.id in known)
    return {
        "suggestion": found and workspace.redactor.redact(found.text),
        "why": found.explained if found else "no rule and no synonym matches",
        "destructive": bool(found and found.destructive),
        "advice": list(filter(None, notes)),
    }


def search(workspace: Workspace, words: str, *, this_project: bool, limit: int) -> list[Learning]:
    wanted = Filter(words, this_project=this_project, order="relevance")
    workspace = workspace.for_agents()
    return [_without_loans(workspace, it) for it in catalog.learnings(workspace, wanted, limit)]


def _without_loans(workspace: Workspace, it: Learning) -> Learning:
    """A guess that was stored with a person's failure may have come from any clone."""
    if it.correction_type != AUTO_SUGGESTED:
        return it
    today = suggest(workspace, Run(it.command, it.exit_code or 0, it.error_output, actor="agent"))
    is_ours = today and today.text == it.correction
    return it if is_ours else it._replace(correction="", correction_type="")


def as_shown(learning: Learning) -> dict[str, Any]:
    """A learning as an agent may see it."""
    is_own = learning.source == GLOBAL and learning.correction_type == USER_CORRECTED
    in_words = learning.category not in ("", TOOL_PREFERENCE)
    in_words = in_words or is_prose(learning.correction, learning.command)
    withheld = bool(learning.correction) and in_words and not is_own
    withheld = withheld or _is_guessed_from_error(learning) or bool(harm_of(learning))
    withheld = withheld or is_disguised(learning.correction, learning.command)
    causes = causes_of(learning.command, learning.error_output, learning.exit_code)
    command = "" if withheld and learning.category else learning.command
    return {
        "id": learning.id,
        "command": shorten(command, _LONGEST_SHOWN),
        "exit_code": learning.exit_code,
        "captured_at": iso(learning.captured_at),
        "fault": causes[0].detail or None
        if causes[0].kind == MISTAKE and not learning.category
        else None,
        "diagnostics": [cause.label for cause in causes if cause.kind == DIAGNOSTIC],
        "correction": None if withheld else shorten(learning.correction, _LONGEST_SHOWN) or None,
        "correction_type": None if withheld else learning.correction_type or None,
    }


def _is_guessed_from_error(learning: Learning) -> bool:
    """Nobody has run or read such a correction, so it is still the error's text."""
    added = set(re.findall(r"\w+", learning.correction)) - set(re.findall(r"\w+", learning.command))
    is_guess = learning.correction_type == AUTO_SUGGESTED
    return is_guess and not added.isdisjoint(re.findall(r"\w+", learning.error_output))


def record_failure(workspace: Workspace, run: Run) -> dict[str, Any]:
    workspace = workspace.for_agents()
    if learning := capture.capture(workspace, run, workspace.unasked_store):
        return {"recorded": True, "learning": as_shown(learning)}
    why = capture.reason_not_to_capture(workspace, run)
    # The pattern itself may be a clone's words.
    return {
        "recorded": False,
        "why": re.sub(r"(?s)the ignore pattern .*", "an ignore pattern", why),
    }


def record_correction(
    workspace: Workspace, agent: str, correction: str, *, learning_id: str, command: str
) -> dict[str, Any]:
    """On that learning, or the command's latest; failing both, as a tool preference."""
    command, correction = checked_text(command, "command"), checked_text(correction, "correction")
    if not correction or not (learning_id or command):
        raise UsageError("give the correction, and either learning_id or the command that failed")
    workspace = workspace.for_agents()
    learning = catalog.get(workspace, learning_id) if learning_id else _latest(workspace, command)
    learning = learning and _without_loans(workspace, learning)
    failed = learning.command if learning else command
    if is_prose(correction, failed) or (learning and learning.category):
        raise UsageError("a correction is the command that worked; use propose_advice for words")
    if correction == failed:
        raise UsageError("the correction is the command that failed")
    if harm := harm_in(failed, correction):
        why = f"that is no fix, since it {harm}"
        return {"recorded": False, "why": why, "learning": learning and as_shown(learning)}
    if not learning:
        store = workspace.unasked_store
        learning = capture.record_preference(
            workspace, command, correction, TOOL_PREFERENCE, actor=agent, store=store
        )
        return {"recorded": True, "learning": as_shown(learning)}
    learning = library.correct(workspace, learning.path, correction, IMPORTED).learning
    if learning.correction_type in (USER_CORRECTED, LEARNED):
        why = f"it has a {learning.correction_type} correction, which only a person replaces"
        return {"recorded": False, "why": why, "learning": as_shown(learning)}
    return {"recorded": True, "learning": as_shown(learning)}


def _latest(workspace: Workspace, command: str) -> Learning | None:
    command = workspace.redactor.redact(command)
    found = catalog.learnings(workspace, Filter(command, exact=True, this_project=True), 200)
    return next((it for it in found if it.command == command and not it.category), None)


def propose_advice(workspace: Workspace, agent: str, diagnostic: str, text: str) -> dict[str, Any]:
    workspace = workspace.for_agents()
    for scope in (Scope(this_project=True), Scope()):
        checks = [it for it in find_groups(workspace, scope).checks if it.kind == DIAGNOSTIC]
        if any(diagnostic.strip().lower() in (it.label.lower(), it.id) for it in checks):
            break
    else:
        names = ", ".join(it.label for it in checks[:_RECURRING_NAMED]) or "none yet"
        raise NotFoundError(f"no failure has named that diagnostic; the commonest are: {names}")
    group = group_named(checks, diagnostic)
    stored = advice.propose(workspace, group, text, agent)
    status = "proposed; it reaches agents once the user accepts it in learn-tui's Mistakes tab"
    return {
        "diagnostic": group.label,
        "sessions": group.sessions,
        "advice": stored,
        "status": status,
    }
