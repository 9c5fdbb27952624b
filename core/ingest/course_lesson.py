"""A lesson taken from a course. It names its own steps, so nothing is left to guess."""

from ..lessons.normalize import Lesson, Quiz
from ..lessons.session_file import Line, SessionFile, mapping, mappings
from .by_rule import event_kind
from .extraction import ExtractedEvent, ExtractedNode, Extraction

ROUTE = "course_route"


def route_of(file: SessionFile) -> Line:
    """What the lesson set out to teach. Empty for a lesson of any other kind."""
    found = (mapping(line.get("data")) for line in file.lines if line.get("customType") == ROUTE)
    return next(found, {})


def extract_course_lesson(file: SessionFile, lesson: Lesson) -> Extraction:
    route = route_of(file)
    steps = {str(step.get("slug")): step for step in mappings(route.get("steps"))}
    teaches = {line["id"]: str(mapping(line.get("message")).get("teaches")) for line in file.lines}
    events: list[ExtractedEvent] = []
    taught: set[str] = set()
    for entry in lesson.entries:
        if (slug := teaches.get(entry.id, "")) in steps:
            taught.add(slug)
            events.append(ExtractedEvent(node=slug, kind="taught", entry_id=entry.id))
        elif isinstance(entry, Quiz) and entry.is_evidence and entry.step in steps:
            kind, said = event_kind(entry, is_probe=entry.step not in taught), entry.evidence
            events.append(
                ExtractedEvent(node=entry.step, kind=kind, entry_id=entry.id, evidence=said)
            )
    reached = {event.node for event in events}
    title = str(route.get("title"))
    nodes = tuple(
        ExtractedNode(local_id=slug, statement=str(step.get("statement")), domain=title)
        for slug, step in steps.items()
        if slug in reached
    )
    return Extraction(session=lesson.id, nodes=nodes, events=tuple(events))
