"""The words and glyphs for states and evidence, shared by the command line and the app."""

import re
from typing import Literal, NamedTuple

from ..text import shorten
from .graph import Concept, Graph
from .schema import BY_HAND, Event, EventKind, Mapping

Tone = Literal["good", "warn", "bad", "plain"]


class Badge(NamedTuple):
    glyph: str
    word: str
    tone: Tone


UNDERSTOOD = Badge("●", "understood", "good")
FLUENT = Badge("●", "fluent", "good")
FLOATING = Badge("◐", "floating", "warn")
SHAKY = Badge("~", "shaky", "warn")
FADING = Badge("◔", "fading", "warn")
NOT_HELD = Badge("✗", "not held", "bad")
MISCONCEPTION = Badge("≠", "misconception", "bad")
FAILED = Badge("✗", "a command failed", "bad")
CLEARED = Badge("⊘", "cleared", "plain")
CANDIDATE = Badge("○", "candidate", "plain")

LEGEND = {
    UNDERSTOOD: "known, with all that it needs",
    FLOATING: "known, but something beneath it is not",
    SHAKY: "right only after a miss, or with doubt",
    FADING: "known, but long overdue for review",
    NOT_HELD: "missed last time",
    CANDIDATE: "not tried yet",
    MISCONCEPTION: "a false belief that you hold",
    CLEARED: "a false belief that you have dropped",
}

EVENTS: dict[EventKind, Badge] = {
    "probe-correct": Badge("✓", "right before teaching", "good"),
    "probe-miss": Badge("✗", "missed before teaching", "bad"),
    "check-correct": Badge("✓", "right", "good"),
    "check-incorrect": Badge("✗", "missed", "bad"),
    "recall-at-delay": Badge("✓", "recalled", "good"),
    "recall-incorrect": Badge("✗", "not recalled", "bad"),
    "dontKnow": Badge("?", "did not know", "warn"),
    "taught": Badge("·", "taught", "plain"),
    "misconception-signaled": Badge("≠", "showed a false belief", "bad"),
    "fluent": Badge("✓", "reasoned soundly", "good"),
    "doubt": Badge("~", "was unsure", "warn"),
    "marked-known": Badge("✓", "marked known", "good"),
    "marked-not-held": Badge("✗", "marked not known", "bad"),
}

LISTS = {
    "repairs": ("Repairs", "missed or shaky"),
    "conversions": ("Conversions", "gaps underneath"),
    "territory": ("Territory", "new ground"),
}
FADING_LIST = "Fading", "long overdue for review"
_FENCE = re.compile(r"(?m)^[ \t]*(?:```|~~~)[^`\n]*\n?")


def badge(concept: Concept) -> Badge:
    if concept.kind == "misconception":
        return MISCONCEPTION if concept.knowing else CLEARED if concept.decided_by else CANDIDATE
    if concept.state != "known":
        return NOT_HELD if concept.state == "not-held" else CANDIDATE
    if concept.floating:
        return FLOATING
    if concept.knowing in ("shakily-known", "misconception"):
        return SHAKY
    if concept.fading:
        return FADING
    return FLUENT if concept.knowing == "fluent" else UNDERSTOOD


def event_badge(event: Event) -> Badge:
    return FAILED if event.learning else EVENTS[event.kind]


def standing(concept: Concept) -> str:
    """A node's state in a phrase."""
    if concept.kind == "misconception":
        since = ", since cleared" if concept.decided_by else ", with no sign that you hold it"
        return "a false belief" + ("" if concept.knowing else since)
    if concept.state == "candidate":
        return "not tried yet" + (", suggested by a model" if concept.depth else "")
    marked = concept.decided_by and concept.decided_by.kind.startswith("marked")
    own_word = ", on your own word" if marked else ""
    if concept.state == "not-held":
        return "not held" + own_word
    known = {
        "shakily-known": "shakily known",
        "fluent": "fluent",
        "misconception": "answered rightly, then contradicted",
    }.get(concept.knowing or "", "known")
    depth = ", but not understood" if concept.floating else " and understood"
    known += depth if concept.floating or known in ("known", "fluent") else ""
    return known + own_word + (", now fading" if concept.fading else "")


def prose_and_code(markdown: str) -> list[str]:
    """Its parts by turns, prose first, without the fences."""
    return _FENCE.split(markdown)


def option_markdown(label: str) -> str:
    """An option of several lines is code, whether its writer fenced it or not."""
    if "\n" not in label.strip() or _FENCE.search(label):
        return label
    spanned = re.fullmatch(r"(`+)([^`]+)\1", label.strip())
    code = (spanned[2] if spanned else label).strip("\r\n")
    return f"```\n{code}\n```"


def evidence_lines(event: Event) -> list[str]:
    """Each is Markdown, and may hold a block of code."""
    found = event.evidence
    if not found:
        return []
    picked = list(map(option_markdown, found.answer or ()))
    has_code = any("\n" in option for option in picked)
    answer = "\n".join(("You:", *picked)) if has_code else f"You: {'; '.join(picked)}"
    note = found.note and f"Note: {found.note}"
    parts = found.quiz_question, found.quiz_context, answer if picked else None, note, found.text
    return [part for part in parts if part]


def subject_of(topic: str) -> str:
    """`Git branches` from `Teach me git branches. I keep losing commits.`"""
    sentence = re.split(r"(?<=\w)[.?!:](?:\s|$)", topic)[0]
    request = (
        r"(?i)^(?:(?:please|can you|could you|i want to|i'd like to|help me) )*"
        r"(?:teach me|teach|explain|learn|understand)(?: about)? "
    )
    subject = shorten(re.sub(request, "", sentence), 60)
    return subject[:1].upper() + subject[1:] if subject.split(" ")[0].isalpha() else subject


def session_name(graph: Graph, session_id: str) -> str:
    session = graph.records.sessions.get(session_id)
    return (subject_of(session.topic) or session.kind.capitalize()) if session else ""


def why_merged(graph: Graph, mapping: Mapping) -> str:
    judged = f"judged {mapping.verdict} by {mapping.decided_by or 'a model'}"
    plain = {"equal-statement": "equal statements", BY_HAND: "joined by you"}
    why = plain.get(mapping.decided_by, judged)
    if edge := graph.records.edges.get(mapping.edge or ""):
        why += (
            f": the first {'is needed for' if edge.type == 'requires' else 'helps with'} the second"
        )
    name = session_name(graph, mapping.session_node_ref.session)
    return f"{why}; from “{name}”" if name else why
