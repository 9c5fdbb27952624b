"""What to run instead of a command that failed. When unsure, nothing."""

import os
from typing import NamedTuple

from ..cmdline.destructive import is_destructive
from ..cmdline.run import HUMAN, Run
from ..learnings.thesaurus import Thesaurus
from ..learnings.workspace import Workspace
from ..rules.apply import Failure
from .rulebook import Found, Rulebook

RULE = "rule"
OWN_ADVICE = "own-advice"
LAST_TIME = "last-time"
THESAURUS = "thesaurus"


class Suggestion(NamedTuple):
    text: str
    why: str
    source: str = THESAURUS
    rule_id: str = ""
    """The rule to weaken if this advice is followed and fails."""
    learning_id: str = ""
    is_command: bool = True
    """False for a person's advice in words, which is shown but never put on a command line."""

    @property
    def destructive(self) -> bool:
        return self.is_command and is_destructive(self.text)

    @property
    def hint(self) -> str:
        """The text, claiming no more than is known."""
        label = {LAST_TIME: "last time: ", OWN_ADVICE: "its own advice: "}.get(self.source, "")
        return label + self.text + "  (destructive)" * self.destructive


def suggest(workspace: Workspace, run: Run) -> Suggestion | None:
    """Give the command unredacted, so that a fix can carry its secrets over.

    An exit code of 0 stands for one that is not known.
    """
    failure = Failure(run.command.strip(), run.output, run.exit_code or None)
    tolerating = workspace.index.tolerating
    if found := tolerating(lambda: Rulebook(workspace).answer(failure)):
        return from_learning(found)
    if advice := _from_own_advice(failure):
        return advice
    for_agent = run.actor != HUMAN
    found = tolerating(lambda: Rulebook(workspace).last_time(failure, private_prose_only=for_agent))
    return from_learning(found) if found else _from_thesaurus(run.command, workspace.thesaurus())


def suggest_before_running(workspace: Workspace, command: str) -> Suggestion | None:
    """The known fix for a command that has not run yet, but has failed here repeatedly."""
    known = workspace.index.tolerating(lambda: Rulebook(workspace).before_running(command.strip()))
    if not known:
        return None
    suggestion = from_learning(known[0])
    return suggestion._replace(why=f"it has failed {known[1]} times here; {suggestion.why}")


def suggest_correction_from_kg(command: str, thesaurus: Thesaurus | None) -> str | None:
    """`command` with the thesaurus's concepts in place of their synonyms, or None."""
    suggestion = _from_thesaurus(command, thesaurus) if thesaurus else None
    return suggestion.text if suggestion else None


def from_learning(found: Found) -> Suggestion:
    learning = f"learning {found.learning_id[:8]}"
    if found.rule:
        source, why = RULE, f"rule {found.rule_id[:8]}, taught by {learning}"
    else:
        source, why = LAST_TIME, f"last time this command failed, that was the fix ({learning})"
    return Suggestion(found.fix, why, source, found.rule_id, found.learning_id, found.is_command)


def _from_own_advice(failure: Failure) -> Suggestion | None:
    if not failure.error.lines:
        return None
    from ..rules.own_advice import own_advice

    advice = own_advice(failure)
    if not advice:
        return None
    return Suggestion(advice.fix, f"{advice.program}'s own advice, in its error", OWN_ADVICE)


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
