"""What an agent is told at each event, worded as facts: an order reads as an injection. Lean."""

import json
import os
import re
from typing import TYPE_CHECKING

from .. import hook_log
from ..capture import shell_session, spool
from ..capture.ending import as_it_ended
from ..cmdline.parse import split_commands
from ..cmdline.run import Run
from ..cmdline.scrub import COMMAND_LIMIT
from ..learnings.workspace import Workspace
from ..text import code_span, one_line, printable
from .protocol import (
    AFTER,
    AFTER_FAILURE,
    BEFORE,
    SESSION_START,
    STOP,
    SUBAGENT_START,
    HookEvent,
    agent_named,
)

if TYPE_CHECKING:
    from ..suggest.suggest import Suggestion

# An agent takes 10,000 characters at most, and a longer fix would not be followed anyway.
_LONGEST_FIX = 4000
# More than this takes too long to read while a session waits.
_MOST_WORKED_OUT = 500
# Enough to ask the rules about an output that opens so. Only a rule's own error makes it a failure.
_COMPLAINING = (
    *("usage", "error", "fail", "fatal", "cannot", "can't", "could not", "unable", "missing"),
    *("invalid", "unknown", "require", "must", "not found", "no such", "denied"),
)
_ENDING = 1500


def answer(workspace: Workspace, event: HookEvent, *, guards: bool = False) -> str:
    """Record what the event reports, and return what to tell the agent, or "".

    Before a command that is the reason to refuse it, and is given only by a hook that `guards`.
    """
    workspace, run = workspace.for_agents(), event.run
    if event.name in (SESSION_START, SUBAGENT_START):
        return _digest(workspace, run.actor)
    if event.name == STOP and (at_stop := agent_named(run.actor).at_stop):
        at_stop(workspace.cwd, run)
    if not run.command or len(run.command) > COMMAND_LIMIT:
        return ""
    if event.name == BEFORE:
        return _refusal(workspace, run) if guards else ""
    if event.name not in (AFTER, AFTER_FAILURE):
        return ""
    run = as_it_ended(run)
    if run.exit_code == 0 and _has_failed_as_before(workspace, run):
        run = run._replace(exit_code=1, inferred=True)
    if run.exit_code > 0:
        return _after_failure(workspace, event._replace(run=run))
    if run.exit_code == 0 and shell_session.is_awaiting(run.session):
        spool.submit(workspace, run, event.duration)
    if run.exit_code == 0 and guards:
        from ..capture.passes import note_pass

        note_pass(workspace, run)
    known = _fix_for_its_error(workspace, run) if event.is_unrecorded else None
    return _told(workspace, run, known, "This error has been seen before.") if known else ""


def _digest(workspace: Workspace, agent: str) -> str:
    from ..mistakes.ready_digest import keep_ready, stored_digest

    text = stored_digest(workspace)
    if text is None or workspace.root:
        # For any folder that it hears of, the worker indexes what was pulled and makes the digest.
        with hook_log.logged(agent):
            spool.append(Run(":", 0, cwd=workspace.cwd))
    if text is None:
        from ..learnings.indexing import follow_project
        from ..mistakes.cause_index import lacking

        workspace.index.tolerating(lambda: follow_project(workspace))
        is_quick = len(lacking(workspace, this_project=True)) <= _MOST_WORKED_OUT
        text = keep_ready(workspace) if is_quick else ""
    return (
        text and f"From learn-tui, which records the commands that fail in this project:\n\n{text}"
    )


def _refusal(workspace: Workspace, run: Run) -> str:
    from .prevention import is_first_try, refusal_of

    if not (found := refusal_of(workspace, run, os.environ)):
        return ""
    if not _may_be_told(found.fix, found.expected) or not is_first_try(run.session, found):
        return ""
    opening = (
        "This command was not run, since it has failed the same way in "
        f"{found.sessions} sessions of this project."
    )
    from ..capture.following import note_prevented

    note_prevented(workspace, run, found.fix)
    told = _worded(workspace, found.expected, found.fix, opening)
    return f"{told} Sent again unchanged, the command will run."


def _after_failure(workspace: Workspace, event: HookEvent) -> str:
    spooled: list[Run | None] = []
    found = shell_session.on_failure(
        workspace, event.run, os.environ, event.duration, before_hint=spooled.append
    )
    # A phrase is looked for in the text that the rule read, which has no colour codes.
    run = event.run._replace(output=next(filter(None, spooled), event.run).output)
    return _told(workspace, run, found, "This failure has been seen before.")


def _has_failed_as_before(workspace: Workspace, run: Run) -> bool:
    """No table knows every program's words, but an error that was cured here is known by now."""
    if _objects_unseen(run) and _fix_for_its_error(workspace, run):
        return True
    if not any(it in run.command for it in "|;\n"):
        return False
    said = run.output[-_ENDING:].lower()
    query = (
        "SELECT DISTINCT sign FROM cures WHERE clue IN (SELECT value FROM json_each(?)) "
        "AND sign LIKE 'line % % % %' AND kind != 'other work'"
    )
    words = json.dumps(list(set(re.findall(r"[^\W_]+", said))))
    rows = workspace.index.tolerating(
        lambda: workspace.index.db.execute(query, (words,)).fetchall(), []
    )
    signs = [it for (it,) in rows if all(word in said for word in it.split()[1:] if word != "*")]
    if not signs:
        return False
    from ..output.hidden import ends_in_error

    return ends_in_error(run, [it.split()[1:] for it in signs])


def _objects_unseen(run: Run) -> bool:
    """Whether a step whose exit code the line hides speaks under its name, or seems to complain."""
    lines = run.output[:500].strip().split("\n")
    speakers = {os.path.basename(line.partition(": ")[0]) for line in lines if ": " in line}
    complains = any(word in lines[0].lower() for word in _COMPLAINING)
    if not complains and speakers.isdisjoint(map(os.path.basename, run.command.split())):
        return False
    hiding = ("|", "|&", ";", "\n", *(["||"] if "|| true" in run.command else []))
    if not any(joiner in run.command for joiner in hiding):
        return False
    from ..cmdline.roles import steps_of

    steps = [
        it for it in steps_of(run.command)[:-1] if it.joiner in hiding and not it.asks_for_help
    ]
    acting = [step for step in steps if not (step.looks or step.stages or step.filters)]
    # A runner's first operands name what it runs, as in `uv run pack`.
    run_by_them = (os.path.basename(word) for step in acting for word in step.operands[:2])
    names = {*(step.program for step in steps), *run_by_them}
    return bool(speakers & names or (complains and acting))


def _fix_for_its_error(workspace: Workspace, run: Run) -> "Suggestion | None":
    """With no exit code to go by, only an error that a rule knows shows that a command failed."""
    from ..rules.apply import Failure
    from ..suggest.candidate import FixCandidate, Inquiry
    from ..suggest.rulebook import Rulebook
    from ..suggest.suggest import suggest

    failure = Failure(run.command.strip(), run.output, None)
    found = Rulebook(workspace).answer(failure) if failure.error.lines else None
    if not (found and found.rule and found.rule["error"]):
        return None

    def another(_: Inquiry, candidate: FixCandidate) -> str:
        return "" if candidate.suggestion.rule_id == found.rule_id else "it may not have failed"

    return suggest(workspace, run._replace(exit_code=0), [another], os.environ)


def _may_be_told(suggestion: "Suggestion", run: Run) -> bool:
    from ..suggest.suggest import OWN_ADVICE

    # The agent has read its error already, and words from one must not gain our authority.
    if suggestion.source == OWN_ADVICE or len(suggestion.text) > _LONGEST_FIX:
        return False
    return not (suggestion.is_command and _quotes_a_phrase(suggestion.text, run))


def _told(workspace: Workspace, run: Run, suggestion: "Suggestion | None", opening: str) -> str:
    if not suggestion or not _may_be_told(suggestion, run):
        return ""
    from ..capture.following import note_shown

    note_shown(workspace, run, suggestion)
    return _worded(workspace, run, suggestion, opening)


def _worded(workspace: Workspace, run: Run, suggestion: "Suggestion", opening: str) -> str:
    from ..suggest.candidate import (
        LAST_TIME,
        NEAR_NAME,
        PRECEDENT,
        RETRY_ADVICE,
        STARTER,
        THESAURUS,
    )

    fix = workspace.redactor.redact(suggestion.text)
    if suggestion.source in (RETRY_ADVICE, PRECEDENT):
        return f"learn-tui: {fix[0].upper()}{one_line(fix[1:])}."
    if not suggestion.is_command:
        return f"learn-tui: {opening} The user's note on it: {one_line(fix)}"
    if suggestion.rule_id:
        with hook_log.logged(run.actor):
            shell_session.note_advice(run.session, suggestion.rule_id, fix)
    said = {
        THESAURUS: "The preferred form of this command here is",
        STARTER: "This is a common mistake. The usual fix is",
        NEAR_NAME: "A name may be misspelt. With the nearest one that exists, the command is",
        LAST_TIME: f"{opening} Last time, the fix was",
    }.get(suggestion.source, f"{opening} The known fix is")
    caution = " It is destructive or needs elevated rights." if suggestion.destructive else ""
    caution += f" It {suggestion.caution}, which the user accepted." if suggestion.caution else ""
    return f"learn-tui: {said} {_quoted(fix)}{caution}"


def _quotes_a_phrase(fix: str, run: Run) -> bool:
    """Whether a rule that takes a name from the error has been handed a sentence there."""
    arguments = (word.value.split() for it in split_commands(fix) for word in it.words)
    # Its first and last words may be joined to parts of the rule.
    middles = (" ".join(words[1:-1]) for words in arguments if len(words) > 2)
    return any(it in " ".join(run.output.split()) and it not in run.command for it in middles)


def _quoted(command: str) -> str:
    if "\n" not in command:
        return code_span(command) + "."
    fence = "`" * 3
    while fence in command:
        fence += "`"
    return f"this:\n{fence}sh\n{printable(command)}\n{fence}\n"
