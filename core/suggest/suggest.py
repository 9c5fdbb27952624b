"""What to run instead of a command that failed. When unsure, nothing.

Every suggestion takes one road: `SOURCES` offer candidates, `FITTINGS` mend or drop them, `GATES`
drop more, and the rest are ranked. Each stage is lazy, so a hook stops at the first candidate that
gets through.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ..cmdline.disguise import is_disguised
from ..cmdline.run import HUMAN, Run
from ..cmdline.shorthand import guessed_meaning
from ..cmdline.word_forms import spelling
from ..here.disk import LookTooSlowError
from ..here.view import look_at
from ..learnings.workspace import Workspace
from ..rules.apply import Failure
from .candidate import (
    LAST_TIME,
    NEAR_NAME,
    OWN_ADVICE,
    RULE,
    STARTER,
    CandidateSource,
    Fitting,
    FixCandidate,
    Gate,
    Inquiry,
    Suggestion,
)
from .candidate import THESAURUS as THESAURUS
from .cautions import marked_if_harmful
from .fitting import fitted_to_here, venv_with_module
from .outcomes import by_outcome, marked_wrong
from .remedies import precedents, remedies, with_every_pattern_quoted
from .rulebook import Found, Rulebook

if TYPE_CHECKING:
    from ..learnings.thesaurus import Thesaurus

_OUTRANKED = "another ranks higher"


def suggest(
    workspace: Workspace,
    run: Run,
    gates: Sequence[Gate] = (),
    environment: Mapping[str, str] | None = None,
) -> Suggestion | None:
    """Give the command unredacted, so that a fix can carry its secrets over.

    An exit code of 0 stands for one that is not known. `gates` come on top of `GATES`.
    Given the shell's `environment`, it also looks at the run's folder; without, at text alone.
    """
    return chosen(_weighed(workspace, run, gates, environment, explain=False))


def candidates(
    workspace: Workspace,
    run: Run,
    gates: Sequence[Gate] = (),
    environment: Mapping[str, str] | None = None,
) -> list[FixCandidate]:
    """All that `suggest` could have said. Each but its answer says why it was dropped."""
    distinct: dict[tuple[str, str, str, str], FixCandidate] = {}
    for each in _weighed(workspace, run, gates, environment, explain=True):
        offer = each.suggestion
        distinct.setdefault((offer.source, offer.rule_id, offer.text, each.dropped), each)
    return list(distinct.values())


def passing(
    workspace: Workspace,
    run: Run,
    gates: Sequence[Gate] = (),
    environment: Mapping[str, str] | None = None,
) -> list[Suggestion]:
    """The different suggestions that pass every gate, the best first."""
    distinct: dict[str, Suggestion] = {}
    for each in _weighed(workspace, run, gates, environment, explain=False):
        if each.dropped in ("", _OUTRANKED):
            distinct.setdefault(spelling(each.suggestion.text), each.suggestion)
    return list(distinct.values())


def chosen(weighed: Iterable[FixCandidate]) -> Suggestion | None:
    return next((each.suggestion for each in weighed if not each.dropped), None)


def _weighed(
    workspace: Workspace,
    run: Run,
    gates: Sequence[Gate],
    environment: Mapping[str, str] | None,
    *,
    explain: bool,
    sources: Sequence[CandidateSource] = (),
) -> Iterator[FixCandidate]:
    workspace = _seen_by(run.actor, workspace)
    failure = Failure(run.command.strip(), run.output, run.exit_code or None)
    folder = run.cwd or workspace.cwd
    here = None if environment is None else look_at(folder, environment, failure.line)
    inquiry = Inquiry(workspace, run, failure, explain, here)
    offered = (
        candidate for source in sources or SOURCES for candidate in _offered(source, inquiry)
    )
    gated = (_gated(inquiry, each, [*GATES, *gates]) for each in offered)
    return _ranked(by_outcome(inquiry, gated))


def _seen_by(actor: str, workspace: Workspace) -> Workspace:
    return workspace if actor == HUMAN else workspace.for_agents()


def _offered(source: CandidateSource, inquiry: Inquiry) -> Iterator[FixCandidate]:
    try:
        yield from source(inquiry)
    except LookTooSlowError:
        return


def _objection(gate: Gate, inquiry: Inquiry, candidate: FixCandidate) -> str:
    try:
        return gate(inquiry, candidate)
    except LookTooSlowError:
        return ""  # what cannot be checked is not vetoed


def _gated(inquiry: Inquiry, candidate: FixCandidate, gates: Sequence[Gate]) -> FixCandidate:
    for fitting in FITTINGS:
        candidate = candidate if candidate.dropped else fitting(inquiry, candidate)
    reasons = (_objection(gate, inquiry, candidate) for gate in gates)
    return candidate._replace(dropped=candidate.dropped or next(filter(None, reasons), ""))


def _ranked(gated: Iterator[FixCandidate]) -> Iterator[FixCandidate]:
    """The first that has passed the gates is the answer."""
    best = None
    for candidate in gated:
        if best and not candidate.dropped:
            same = candidate.suggestion.text == best.text
            reason = "the same is suggested already" if same else _OUTRANKED
            yield candidate._replace(dropped=reason)
        else:
            best = best or chosen([candidate])
            yield candidate


def suggest_before_running(
    workspace: Workspace,
    command: str,
    environment: Mapping[str, str] | None = None,
    actor: str = HUMAN,
) -> Suggestion | None:
    """The known fix for a command that has not run yet, but has failed here repeatedly."""
    workspace = _seen_by(actor, workspace)
    known = workspace.index.tolerating(lambda: Rulebook(workspace).before_running(command.strip()))
    if not known:
        return None
    offer = from_learning(known[0])
    offer = offer._replace(why=f"it has failed {known[1]} times here; {offer.why}")
    run, sources = Run(command, 0, actor=actor), [lambda _: iter([FixCandidate(offer)])]
    return chosen(_weighed(workspace, run, (), environment, explain=False, sources=sources))


def suggest_correction_from_kg(command: str, thesaurus: "Thesaurus | None") -> str | None:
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


def _learned_rules(inquiry: Inquiry) -> Iterator[FixCandidate]:
    failure, explain = inquiry.failure, inquiry.explain
    return _from_index(inquiry.workspace, lambda book: book.answers(failure, explain=explain))


def _own_advice(inquiry: Inquiry) -> Iterator[FixCandidate]:
    if inquiry.failure.error.lines:
        from ..rules.own_advice import own_advice

        if advice := own_advice(inquiry.failure):
            why = f"{advice.program}'s own advice, in its error"
            yield FixCandidate(Suggestion(advice.fix, why, OWN_ADVICE))


def _behind_alias(inquiry: Inquiry) -> Iterator[FixCandidate]:
    failure = inquiry.failure
    if line := guessed_meaning(failure.line, failure.error.text):
        spelled_out = inquiry._replace(failure=Failure(line, inquiry.run.output, failure.exit_code))
        yield from _learned_rules(spelled_out)
        yield from _own_advice(spelled_out)


def _earlier_fixes(inquiry: Inquiry) -> Iterator[FixCandidate]:
    return _from_index(inquiry.workspace, lambda book: book.earlier_fixes(inquiry.failure))


def _near_names(inquiry: Inquiry) -> Iterator[FixCandidate]:
    if inquiry.here:
        from .near.source import near_name

        yield from near_name(inquiry, inquiry.here.start)


def _starter_examples(inquiry: Inquiry) -> Iterator[FixCandidate]:
    from .starter import starter_fixes

    return starter_fixes(inquiry)


def _synonyms(inquiry: Inquiry) -> Iterator[FixCandidate]:
    if suggestion := _from_thesaurus(inquiry.run.command, inquiry.workspace.thesaurus()):
        yield FixCandidate(suggestion)


def _from_index(
    workspace: Workspace, ask: Callable[[Rulebook], Iterator[Found]]
) -> Iterator[FixCandidate]:
    """An index that cannot be read ends this source, and the others still get their turn."""
    tolerating = workspace.index.tolerating
    answers = tolerating(lambda: ask(Rulebook(workspace)), iter(()))
    while found := tolerating(lambda: next(answers, None)):
        yield FixCandidate(from_learning(found), found.dropped, found.is_shared_prose)


def _from_thesaurus(command: str, thesaurus: "Thesaurus") -> Suggestion | None:
    pieces: list[str] = []
    reasons: dict[str, None] = {}
    done, is_foreign = 0, False
    for start, end, entry in thesaurus.replacements(command):
        pieces += (command[done:start], entry.concept)
        whose = "a shared" if entry.is_foreign else "your"
        source = f"{whose} preference" if entry.preferred else "the thesaurus"
        name = os.path.basename(entry.origin)
        reasons[f"{source} ({name}) has {entry.concept} for {command[start:end]}"] = None
        done, is_foreign = end, is_foreign or entry.is_foreign
    text = "".join(pieces) + command[done:]
    found = Suggestion(text, "; ".join(reasons), is_foreign=is_foreign)
    return found if text.split() != command.split() else None


def _marked_if_foreign(inquiry: Inquiry, candidate: FixCandidate) -> FixCandidate:
    offer, workspace = candidate.suggestion, inquiry.workspace
    if not (offer.learning_id and workspace.project_store):
        return candidate
    is_foreign = workspace.index.tolerating(
        lambda: Rulebook(workspace).is_foreign(offer.rule_id, offer.learning_id), True
    )
    return candidate._replace(suggestion=offer._replace(is_foreign=is_foreign))


def _disguised_for_agent(inquiry: Inquiry, candidate: FixCandidate) -> str:
    """Whoever trusted or accepted it may not have seen all of it."""
    offer, run = candidate.suggestion, inquiry.run
    is_hidden = run.actor != HUMAN and offer.is_command and is_disguised(offer.text, run.command)
    return "it holds padding or invisible characters" if is_hidden else ""


def _shared_prose_for_agent(inquiry: Inquiry, candidate: FixCandidate) -> str:
    if candidate.is_shared_prose and inquiry.run.actor != HUMAN:
        return "an agent is not given advice in words from a shared store"
    return ""


def _switched_off(inquiry: Inquiry, candidate: FixCandidate) -> str:
    """Whoever switches a rule off does not want its fix back from a built-in source."""
    offer, workspace = candidate.suggestion, inquiry.workspace
    if offer.source in (NEAR_NAME, STARTER) and workspace.index.tolerating(
        lambda: Rulebook(workspace).is_switched_off(inquiry.failure, offer.text)
    ):
        return "you switched off the rule that gives this fix"
    return ""


SOURCES: tuple[CandidateSource, ...] = (
    _learned_rules,
    remedies,
    venv_with_module,
    _own_advice,
    _behind_alias,
    _earlier_fixes,
    _near_names,
    _synonyms,
    _starter_examples,
    precedents,
)
FITTINGS: tuple[Fitting, ...] = (
    with_every_pattern_quoted,
    fitted_to_here,
    marked_if_harmful,
    _marked_if_foreign,
)
GATES: tuple[Gate, ...] = (
    marked_wrong,
    _switched_off,
    _shared_prose_for_agent,
    _disguised_for_agent,
)
