"""What a model is shown of a lesson, and the shape in which it reports back."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from ..knowledge.schema import EdgeType, NodeKind, Shape
from ..lessons.normalize import Entry, Lesson, Question, Quiz, Said
from .extraction import ExtractedKnowing

LONGEST_STATEMENT = 400
_SMALLEST_PIECE = 400

# A local server holds a rambling model to these bounds. Elsewhere they are only advice, since
# one long text should not fail a whole answer.
Label = Annotated[str, Field(json_schema_extra={"maxLength": 40})]
Sentence = Annotated[str, Field(json_schema_extra={"maxLength": LONGEST_STATEMENT + 1})]


class FoundNode(Shape):
    id: Label
    statement: Sentence
    kind: NodeKind = "truth"
    replaced_by: Label | None = None
    entry: Label
    quote: Sentence


class FoundEdge(Shape):
    source: Label
    target: Label
    type: EdgeType


class FoundEvent(Shape):
    node: Label
    kind: Literal[
        "probe-correct",
        "probe-miss",
        "check-correct",
        "check-incorrect",
        "dontKnow",
        "taught",
        "misconception-signaled",
        "fluent",
        "doubt",
    ]
    entry: Label
    quote: Sentence


class Findings(Shape):
    nodes: list[FoundNode]
    edges: list[FoundEdge]
    events: list[FoundEvent]
    knowing: list[ExtractedKnowing]


Claim = FoundNode | FoundEdge | FoundEvent


@dataclass(frozen=True)
class Part:
    """Consecutive entries under short labels, which a model copies better than random ids."""

    entries: Sequence[tuple[str, Entry]]

    @classmethod
    def whole(cls, lesson: Lesson) -> "Part":
        """Disputed and skipped quizzes are left out: they show nothing."""
        shown = [e for e in lesson.entries if not isinstance(e, Quiz) or e.is_evidence]
        return cls(tuple((f"e{number}", entry) for number, entry in enumerate(shown, 1)))

    def text(self) -> str:
        return "\n".join(_line(label, entry) for label, entry in self.entries)

    def halves(self) -> tuple["Part", ...]:
        """None when it is too small to split."""
        if len(self.entries) > 1:
            middle = len(self.entries) // 2
            # A check belongs with the step that was taught just before it.
            if middle > 1 and isinstance(self.entries[middle][1], Quiz):
                middle -= 1
            return Part(self.entries[:middle]), Part(self.entries[middle:])
        label, entry = self.entries[0]
        if not isinstance(entry, Said) or len(entry.text) < 2 * _SMALLEST_PIECE:
            return ()
        middle = len(entry.text) // 2
        breaks = (entry.text.rfind(mark, middle // 2, middle) for mark in ("\n", ". ", " "))
        cut = next((at + 1 for at in breaks if at > 0), middle)
        pieces = (entry.text[:cut], entry.text[cut:])
        return tuple(Part(((label, replace(entry, text=piece)),)) for piece in pieces)

    def split(self, size: int) -> Iterator["Part"]:
        halves = self.halves() if len(self.text()) > size else ()
        for half in halves:
            yield from half.split(size)
        if not halves:
            yield self


def json_line(**fields: object) -> str:
    """As JSON, so that no text can pose as another line."""
    return json.dumps({name: v for name, v in fields.items() if v}, ensure_ascii=False)


def _line(label: str, entry: Entry) -> str:
    if isinstance(entry, Said):
        return json_line(
            entry=label, **{"learner" if entry.role == "user" else "teacher": entry.text}
        )
    if isinstance(entry, Question):
        return json_line(entry=label, asked=entry.question, learner=entry.answer)
    return json_line(
        entry=label,
        quiz=entry.question,
        context=entry.context,
        step=entry.step,
        options=entry.options,
        key=entry.key,
        chosen=entry.answer,
        outcome=entry.outcome,
        note=entry.note,
        explanation=entry.explanation,
    )
