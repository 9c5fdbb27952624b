"""Holding a model's claims to the lesson: first by code, then by a second call."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ..knowledge.schema import GRADED, RIGHT, Shape
from ..lessons.normalize import Entry, Question, Quiz, Said
from .by_rule import event_kind
from .findings import (
    LONGEST_STATEMENT,
    Claim,
    FoundEdge,
    FoundEvent,
    FoundNode,
    Part,
    Sentence,
    json_line,
)

if TYPE_CHECKING:
    from ..llm.model import Client

_SHORTEST_QUOTE = 8
_EVENT_CLAIMS = {
    "taught": "the teacher explains",
    "misconception-signaled": "the learner's words show that they believe",
    "fluent": "the learner's note shows sound reasoning for",
    "doubt": "the learner's words show that they guessed or doubt",
}


class Verdict(Shape):
    claim: int
    reason: Sentence
    faithful: bool


class Audit(Shape):
    verdicts: list[Verdict]


def statement_fault(statement: str) -> str:
    if not any(character.isalnum() for character in statement):
        return "it states nothing"
    # Other scripts may have no spaces, and a formula needs few words.
    if statement.isascii() and len(re.findall(r"\w+|[=<>]", statement)) < 3:
        return "it is too short for a proposition"
    if len(statement) > LONGEST_STATEMENT:
        return "it is too long for one proposition"
    return "it is a question" if statement.rstrip().endswith("?") else ""


def node_fault(node: FoundNode, entry: Entry | None) -> str:
    """Why the lesson does not bear a node out, or nothing."""
    if entry is None:
        return f"there is no entry {node.entry}"
    if not _is_quoted(node.quote, _all_words(entry)):
        return "its quote is not in that entry"
    return statement_fault(node.statement)


def event_fault(event: FoundEvent, entry: Entry | None, is_misconception: bool) -> str:
    """Why the lesson does not bear an event out, or nothing."""
    if entry is None:
        return f"there is no entry {event.entry}"
    if is_misconception != (event.kind == "misconception-signaled"):
        return "it is about the wrong kind of node"
    if event.kind in GRADED:
        if not isinstance(entry, Quiz):
            return "that entry is no quiz"
        if event.kind not in (event_kind(entry, is_probe=probe) for probe in (True, False)):
            return f"it contradicts the quiz, which was graded {entry.outcome}"
        sources = _all_words(entry)
    elif event.kind == "taught":
        by_teacher = isinstance(entry, Said) and entry.role == "assistant"
        sources = _all_words(entry) if by_teacher or isinstance(entry, Quiz) else []
    else:
        if isinstance(entry, Quiz) and entry.outcome != ("wrong" if is_misconception else "right"):
            return f"it contradicts the quiz, which was graded {entry.outcome}"
        if event.kind == "fluent" and not isinstance(entry, Quiz):
            return "fluency needs a right answer"
        if not _is_quoted(event.quote, _learners_words(entry)):
            return "its quote is not among the learner's own words in that entry"
        return ""
    return "" if _is_quoted(event.quote, sources) else "its quote is not in that entry"


def describe(claim: Claim, statements: Mapping[str, str]) -> str:
    """A claim in words, for the auditor and for the report of what was dropped."""

    def said(node: str) -> str:
        return f"“{statements[node]}”" if node in statements else node

    if isinstance(claim, FoundEdge):
        link = "requires" if claim.type == "requires" else "is helped by"
        return f"{said(claim.target)} {link} {said(claim.source)}"
    if isinstance(claim, FoundNode):
        if claim.kind == "misconception":
            truth = said(claim.replaced_by or "nothing")
            return f"the learner believes “{claim.statement}”, which {truth} corrects"
        return f"the lesson teaches or tests “{claim.statement}”"
    if claim.kind in GRADED:
        outcome = "passed" if claim.kind in RIGHT else "did not pass"
        return f"the learner {outcome} a quiz on {said(claim.node)}"
    return f"{_EVENT_CLAIMS[claim.kind]} {said(claim.node)}"


async def objections(
    client: "Client", part: Part, claims: Sequence[Claim], statements: Mapping[str, str]
) -> dict[Claim, str]:
    """The claims that the auditor does not confirm, each with its reason."""
    if not claims:
        return {}
    listed = "\n".join(
        json_line(claim=number, entry=getattr(claim, "entry", ""), says=describe(claim, statements))
        for number, claim in enumerate(claims, 1)
    )
    text = f"The record:\n{part.text()}\n\nThe claims:\n{listed}"
    audit = await client.ask("audit", text, Audit, len(claims))
    confirmed = {verdict.claim for verdict in audit.verdicts if verdict.faithful}
    refused = {verdict.claim: verdict.reason for verdict in audit.verdicts if not verdict.faithful}
    return {
        claim: f"the audit says: {refused[number]}"
        if number in refused
        else "the audit passed it over"
        for number, claim in enumerate(claims, 1)
        if number in refused or number not in confirmed
    }


def _all_words(entry: Entry) -> list[str]:
    if isinstance(entry, Said):
        return [entry.text]
    if isinstance(entry, Question):
        return [entry.question, *entry.answer]
    return [
        entry.question,
        entry.context,
        *entry.options,
        *entry.key,
        entry.note,
        entry.explanation,
    ]


def _learners_words(entry: Entry) -> list[str]:
    if isinstance(entry, Said):
        return [entry.text] if entry.role == "user" else []
    return list(entry.answer) if isinstance(entry, Question) else [entry.note]


def _is_quoted(quote: str, sources: Sequence[str]) -> bool:
    """A quote of a letter or two is found anywhere, so a short one must be a whole text."""
    wanted = _plain(quote)
    texts = map(_plain, sources)
    if len(wanted) < _SHORTEST_QUOTE:
        return bool(wanted) and wanted in texts
    return any(wanted in text for text in texts)


def _plain(text: str) -> str:
    """Without what a faithful copy may lose: emphasis, quotation marks, case and line breaks."""
    bare = re.sub(r"[*_`\"'“”‘’]", "", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(bare.split()).strip(" .,;:?!")
