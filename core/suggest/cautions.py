"""Who may be offered a fix that does harm, or that rests on a guess. Lean."""

from ..cmdline.run import HUMAN
from ..learnings.rule_index import correction_id
from .candidate import THESAURUS, FixCandidate, Inquiry
from .rulebook import Rulebook


def marked_if_harmful(inquiry: Inquiry, candidate: FixCandidate) -> FixCandidate:
    """Only what a person wrote or accepted gets past; to an agent, only what they accepted."""
    from ..cmdline.harm import harm_in

    offer, line = candidate.suggestion, inquiry.failure.line
    is_person = inquiry.run.actor == HUMAN
    if not offer.is_command or not (harm := harm_in(line, offer.text)):
        if offer.caution and not is_person:
            return candidate._replace(dropped=f"{offer.caution}, which no agent is told")
        return candidate
    marked = candidate._replace(suggestion=offer._replace(caution=harm))
    is_written, is_accepted = offer.source == THESAURUS, False
    if offer.learning_id:
        book, subject = (
            Rulebook(inquiry.workspace),
            offer.rule_id or correction_id(line, offer.text),
        )
        is_written, is_accepted = inquiry.workspace.index.tolerating(
            lambda: (book.is_written(offer.rule_id, offer.learning_id), book.is_accepted(subject)),
            (False, False),
        )
    if is_accepted or (is_written and is_person):
        return marked
    unless = ", and reaches no agent until it is accepted" if is_written else ""
    return marked._replace(dropped=f"it {harm}{unless}")
