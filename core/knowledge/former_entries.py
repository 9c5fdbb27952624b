"""What 0.1.0 entered from failed commands, and counts no more. The ledgers keep its lines."""

import re
from typing import TYPE_CHECKING

from .schema import MISTAKES

if TYPE_CHECKING:
    from .graph import Concept

_STATEMENT = r"(`+) ?(?P<fix>.+?) ?\1 is the fix when (`+) ?(?P<command>.+?) ?\3 fails(?P<error>.*)"


def left_behind(nodes: dict[str, "Concept"]) -> set[str]:
    """Slips, and the nodes whose failures have all gone to the idea behind them."""
    entered = [
        concept
        for concept in nodes.values()
        if all(it.provenance and it.provenance.session == MISTAKES for it in concept.members)
    ]
    beliefs = {it.members[0].replaced_by: it for it in entered if it.kind == "misconception"}
    if not entered:
        return set()
    failures = (event for concept in nodes.values() for event in concept.failures)
    moved = {event.learning for event in failures if not event.failure}
    # A fix was carried over to look-alikes too. They go when the failure that taught it has gone.
    gone = {
        belief.id
        for belief in beliefs.values()
        if all(event.failure and event.failure.fix_from in moved for event in belief.events)
    }
    for truth in (concept for concept in entered if concept.kind == "truth"):
        belief = beliefs.get(truth.id)
        if not (truth.events or (belief and belief.id not in gone)) or _was_slip(truth, belief):
            gone |= {truth.id, (belief or truth).id}
    return gone


def _was_slip(truth: "Concept", belief: "Concept | None") -> bool:
    """A correction that entered by being reviewed has only its statement to go by."""
    failures = [event.failure for event in (belief.events if belief else ()) if event.failure]
    if failures:
        texts = failures[-1].command, failures[-1].error, failures[-1].fix
    elif said := re.fullmatch(_STATEMENT, truth.statement):
        parts = said.group("command", "error", "fix")
        texts = tuple(re.sub(r"<(\w[\w -]*)>", r"\1", part) for part in parts)
    else:
        return False
    from ..mistakes.slip_or_gap import judge

    return judge(*texts).is_slip
