"""What earlier hints came to, as gates and as an order. Lean."""

import json
import time
from collections.abc import Iterator
from functools import lru_cache

from ..cmdline.parse import program_of
from ..cmdline.run import HUMAN, Run
from ..cmdline.word_forms import spelling
from ..hint_record import UNASKED, GivenHint, HintRecord
from ..learnings.index import lookup_key
from ..learnings.workspace import Workspace
from .candidate import FixCandidate, Inquiry, Suggestion

WRONG = "advice-wrong"
"""A kind of decision. Its subject is a cause's id, a space and the hint's change."""
IGNORED_TOO_OFTEN = 5
_REMEMBERED_SECONDS = 30 * 86_400
_LOCK_WAIT_SECONDS = 0.05


def change_of(command: str, fix: str) -> str:
    """Equal for `gti status` → `git status` and `gti log` → `git log`. Give it redacted text."""
    before, after = spelling(command).split(), spelling(fix).split()
    changed = [program_of(command), sorted({*before} - {*after}), sorted({*after} - {*before})]
    return f"{lookup_key(json.dumps(changed).encode()):x}"


def marked_wrong(inquiry: Inquiry, candidate: FixCandidate) -> str:
    if is_marked_wrong(inquiry.workspace, inquiry.run, candidate.suggestion):
        return "it was marked with `fix --wrong` for this cause"
    return ""


def is_marked_wrong(workspace: Workspace, run: Run, suggestion: Suggestion) -> bool:
    if not (marks := wrong_marks(workspace)):
        return False
    change = _change(workspace, run, suggestion)
    causes: set[str] = set()
    for subject, details in marks:
        cause, _, marked = subject.partition(" ")
        # Without an error text on both sides, nothing shows that the cause is another.
        if marked == change and not (run.output.strip() and details.get("had_error")):
            return True
        if marked == change or (suggestion.rule_id and details.get("rule") == suggestion.rule_id):
            causes.add(cause)
    if not causes:
        return False
    from ..output.causes import causes_of

    return any(it.id in causes for it in causes_of(run.command, run.output, run.exit_code or None))


def wrong_marks(workspace: Workspace) -> list[tuple[str, dict[str, object]]]:
    """The subject and the details of each."""
    index = workspace.index

    def read() -> list[tuple[str, dict[str, object]]]:
        own = index.numbers([workspace.global_store])
        query = f"SELECT subject, details FROM decisions WHERE kind = ? AND store IN ({own})"
        return [(subject, json.loads(it)) for subject, it in index.db.execute(query, (WRONG,))]

    return index.tolerating(read, [])


def kept_being_ignored(inquiry: Inquiry, candidate: FixCandidate) -> str:
    """A gate for hints that nobody asked for. Advice in words cannot be seen to be taken."""
    ignored = 0
    for hint in _earlier(inquiry, candidate) if candidate.suggestion.is_command else ():
        if hint.taken:
            break
        # Of some agents we hear no later command, so nothing is known against the hint.
        ignored += hint.manner == UNASKED and bool(hint.by_person or hint.later)
    return f"it was passed over {ignored} times running" if ignored >= IGNORED_TOO_OFTEN else ""


def by_outcome(inquiry: Inquiry, gated: Iterator[FixCandidate]) -> Iterator[FixCandidate]:
    """The sources' order stands, unless the first choice was not taken, or failed, last time.

    Only then are the other sources read, and one whose fix has worked more often goes ahead.
    """
    for first in gated:
        earlier = [] if first.dropped else _earlier(inquiry, first)
        if earlier and not earlier[0].worked and _may_be_overtaken(inquiry, first):
            rest = [each for each in gated if inquiry.explain or not each.dropped]
            yield from sorted([first, *rest], key=lambda each: -_standing(inquiry, each))
            return
        yield first
        if not first.dropped:
            yield from gated


def _may_be_overtaken(inquiry: Inquiry, first: FixCandidate) -> bool:
    """Reading every source is slow, and idle unless this fix fails or another one has worked."""
    if _standing(inquiry, first) < 0:
        return True
    run, offer = inquiry.run, first.suggestion
    with HintRecord(_LOCK_WAIT_SECONDS) as record:
        since = time.time() - _REMEMBERED_SECONDS
        rivals = record.that_worked(
            program_of(run.command), by_person=run.actor == HUMAN, since=since
        )
    change = _change(inquiry.workspace, run, offer)
    return any(it.change != change and not (it.rule and it.rule == offer.rule_id) for it in rivals)


def _standing(inquiry: Inquiry, candidate: FixCandidate) -> int:
    outcomes = [it.worked for it in _earlier(inquiry, candidate) if it.worked is not None]
    standing = sum(1 if worked else -1 for worked in outcomes)
    return 0 if standing == -1 else standing  # a right fix may uncover the next fault


@lru_cache(1)  # a gate and the ranking ask in turn. No two inquiries are equal.
def _earlier(inquiry: Inquiry, candidate: FixCandidate) -> list[GivenHint]:
    run, suggestion = inquiry.run, candidate.suggestion
    change, since = _change(inquiry.workspace, run, suggestion), time.time() - _REMEMBERED_SECONDS
    with HintRecord(_LOCK_WAIT_SECONDS) as record:
        return record.alike(change, suggestion.rule_id, by_person=run.actor == HUMAN, since=since)


def _change(workspace: Workspace, run: Run, suggestion: Suggestion) -> str:
    return change_of(*workspace.redactor.redact_together(run.command, suggestion.text))
