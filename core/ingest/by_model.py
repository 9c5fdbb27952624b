"""Extraction by a model. It adds to what the rules find, so a weak model cannot lose a plan or a
graded answer, and each of its claims must pass the audit."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import networkx as nx

from ..knowledge.schema import GRADED, RIGHT, Evidence, statement_key
from ..lessons.normalize import Entry, Lesson, Quiz
from ..llm.faults import TooLongError
from ..text import shorten
from .audit import describe, event_fault, node_fault, objections
from .by_rule import extract_by_rule, topic_of
from .earlier_ingest import ModelReading
from .extraction import ExtractedEdge, ExtractedEvent, ExtractedKnowing, ExtractedNode, Extraction
from .findings import Claim, Findings, FoundEdge, FoundEvent, FoundNode, Part, json_line

if TYPE_CHECKING:
    from ..llm.model import Client

# In characters. Ollama cuts a long prompt without a word, so a local model's parts are small.
_PART_SIZE_HOSTED, _PART_SIZE_LOCAL = 100_000, 8_000
_MOST_TOPIC_WORDS = 6


@dataclass
class _Reading:
    """What stands so far, and what was dropped."""

    domain: str
    nodes: dict[str, ExtractedNode]
    edges: list[ExtractedEdge]
    events: list[ExtractedEvent] = field(default_factory=list)
    knowing: dict[str, ExtractedKnowing] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    settled: set[str] = field(default_factory=set)
    """The nodes to which an earlier ingest tied evidence. They keep their words."""

    def copy(self) -> "_Reading":
        return replace(
            self, nodes=dict(self.nodes), edges=[*self.edges], events=[*self.events], dropped=[]
        )

    @property
    def statements(self) -> dict[str, str]:
        return {name: node.statement for name, node in self.nodes.items()}

    def is_truth(self, name: str | None) -> bool:
        return name in self.nodes and self.nodes[name].kind == "truth"

    def take(self, claims: list[Claim], part: Part, refused: dict[Claim, str]) -> list[Claim]:
        """Add each claim that passes. One that leans on a dropped claim falls with it."""
        entries = dict(part.entries)
        named = {claim.id: claim.statement for claim in claims if isinstance(claim, FoundNode)}
        taken: list[Claim] = []
        for claim in sorted(claims, key=_dependency_order):
            if isinstance(claim, FoundNode):
                fault = refused.get(claim) or self._add_node(claim, entries.get(claim.entry))
            elif isinstance(claim, FoundEdge):
                fault = refused.get(claim) or self.add_edge(claim)
            else:
                fault = refused.get(claim) or self._add_event(claim, entries.get(claim.entry))
            if fault:
                said = shorten(describe(claim, named | self.statements), 200)
                self.dropped.append(f"{said}: {shorten(fault, 200)}")
            else:
                taken.append(claim)
        return taken

    def _add_node(self, found: FoundNode, entry: Entry | None) -> str:
        if fault := node_fault(found, entry):
            return fault
        if found.kind == "misconception" and not self.is_truth(found.replaced_by):
            return "no truth replaces it"
        held = self.nodes.get(found.id)
        if held and (held.kind != found.kind or not _spells_out(held.statement, found.statement)):
            return "its id belongs to another node"
        if found.id in self.settled:
            return "its node is in the graph already"
        self.nodes[found.id] = ExtractedNode(
            local_id=found.id,
            statement=found.statement.strip(),
            kind=found.kind,
            domain=self.domain,
            replaced_by=found.replaced_by if found.kind == "misconception" else None,
        )
        return ""

    def add_edge(self, found: FoundEdge) -> str:
        if not (self.is_truth(found.source) and self.is_truth(found.target)):
            return "an end of it is no truth that stands"
        graph = nx.DiGraph((edge.source, edge.target) for edge in self.edges)
        graph.add_nodes_from((found.source, found.target))
        if nx.has_path(graph, found.target, found.source):
            return "it would close a circle"
        if not graph.has_edge(found.source, found.target):
            self.edges.append(
                ExtractedEdge(source=found.source, target=found.target, type=found.type)
            )
        return ""

    def _add_event(self, found: FoundEvent, entry: Entry | None) -> str:
        if found.node not in self.nodes:
            return "its node does not stand"
        fault = event_fault(found, entry, not self.is_truth(found.node))
        if fault or entry is None:
            return fault
        graded = [e.node for e in self.events if e.entry_id == entry.id and e.kind in GRADED]
        if found.kind in GRADED and graded:
            return "that quiz counts for one node already"
        if found.kind in ("fluent", "doubt") and isinstance(entry, Quiz) and graded != [found.node]:
            return "that quiz does not test this node"
        evidence = entry.evidence if isinstance(entry, Quiz) else Evidence(text=found.quote)
        self.events.append(
            ExtractedEvent(node=found.node, kind=found.kind, entry_id=entry.id, evidence=evidence)
        )
        return ""


async def extract_by_model(
    lesson: Lesson, client: "Client", earlier: ModelReading | None = None
) -> tuple[Extraction, list[str]]:
    """The extraction, and a line for each claim that was dropped. Nothing is read twice."""
    by_rule = extract_by_rule(lesson)
    quiz_ids = {quiz.id for quiz in lesson.quizzes}
    steps = {node.local_id: node for node in by_rule.nodes if node.local_id not in quiz_ids}
    reading = _Reading(topic_of(lesson), steps, list(by_rule.edges))
    size = _PART_SIZE_HOSTED if client.endpoint.provider.hosted else _PART_SIZE_LOCAL
    unread = Part.whole(lesson).entries
    if earlier:
        _carry_over(earlier, reading, lesson)
        unread = [(label, entry) for label, entry in unread if entry.id not in earlier.entries]
    parts = list(Part(unread).split(size)) if unread else []
    while parts:
        part = parts.pop(0)
        try:
            await _read(part, reading, client)
        except TooLongError:
            if not part.halves():
                raise
            parts[:0] = part.halves()
    _complete(reading, by_rule, lesson)
    knowing = _supported_knowing(reading)
    extraction = Extraction(
        session=lesson.id,
        nodes=tuple(reading.nodes.values()),
        edges=tuple(reading.edges),
        events=tuple(reading.events),
        knowing=tuple(knowing),
    )
    return extraction, reading.dropped


def _carry_over(earlier: ModelReading, reading: _Reading, lesson: Lesson) -> None:
    """Into a reading that holds only the plan, which may have been redrawn or renumbered since."""
    then = replace(lesson, entries=tuple(e for e in lesson.entries if e.id in earlier.entries))
    labels = {node.local_id: statement_key(node.statement) for node in extract_by_rule(then).nodes}
    steps = {statement_key(text): name for name, text in reading.statements.items()}
    standing = {entry.id for _, entry in Part.whole(lesson).entries}
    events = [event for event in earlier.events if event.entry_id in standing]
    evidenced = {event.node for event in events}
    disputed = {event.node for event in earlier.events} - evidenced
    needed = evidenced | {node.replaced_by for node in earlier.nodes if node.id in evidenced}
    names: dict[str, str] = {}
    for node in earlier.nodes:
        name = node.local_id or node.id
        if step := steps.get(labels.get(name, "")) or steps.get(statement_key(node.statement)):
            names[node.id] = step
        elif node.id in needed or not (node.id in disputed or name in labels):
            names[node.id] = node.id if name in reading.nodes else name
    for node in earlier.nodes:
        if node.id in names:
            reading.nodes[names[node.id]] = ExtractedNode(
                local_id=names[node.id],
                statement=node.statement,
                kind=node.kind,
                domain=node.domain,
                replaced_by=names.get(node.replaced_by or ""),
            )
    reading.settled = {names[node] for node in evidenced if node in names}
    reading.events += (
        ExtractedEvent(node=names[e.node], kind=e.kind, entry_id=e.entry_id, evidence=e.evidence)
        for e in events
        if e.node in names and e.entry_id
    )
    for edge in earlier.edges:
        is_of_plan = edge.provenance and edge.provenance.entry_id
        if not is_of_plan and edge.source in names and edge.target in names:
            source, target = names[edge.source], names[edge.target]
            reading.add_edge(FoundEdge(source=source, target=target, type=edge.type))


async def _read(part: Part, reading: _Reading, client: "Client") -> None:
    """`reading` changes only once both calls have answered."""
    so_far = "\n".join(
        json_line(id=name, statement=node.statement, kind=node.kind)
        for name, node in reading.nodes.items()
    )
    text = f"Nodes found so far:\n{so_far or 'none'}\n\nThe lesson:\n{part.text()}"
    most = 2 * len(part.entries) + len(text) // 500
    findings = await client.ask("extract", text, Findings, most)
    trial = reading.copy()
    sound = trial.take(_news(findings, reading), part, {})
    refused = await objections(client, part, sound, trial.statements)
    reading.dropped += trial.dropped
    reading.take(sound, part, refused)
    reading.knowing.update((claim.node, claim) for claim in findings.knowing)


def _news(findings: Findings, reading: _Reading) -> list[Claim]:
    """Without what only repeats the plan or itself."""
    standing = {(name, statement_key(text)) for name, text in reading.statements.items()}
    drawn = {(edge.source, edge.target) for edge in reading.edges}
    nodes = [n for n in findings.nodes if (n.id, statement_key(n.statement)) not in standing]
    edges = [edge for edge in findings.edges if (edge.source, edge.target) not in drawn]
    return list(dict.fromkeys([*nodes, *edges, *findings.events]))


def _spells_out(label: str, statement: str) -> bool:
    """A mere topic may give way to a statement. A whole sentence of the plan stays as it is."""
    return len(label.split()) <= _MOST_TOPIC_WORDS and len(statement) > len(label)


def _dependency_order(claim: Claim) -> int:
    if isinstance(claim, FoundNode):
        return 0 if claim.kind == "truth" else 1
    return 2 if isinstance(claim, FoundEdge) or claim.kind in GRADED else 3


def _complete(reading: _Reading, by_rule: Extraction, lesson: Lesson) -> None:
    """The rules place what the model did not, and a misconception without evidence goes."""
    placed = {(event.entry_id, event.kind in GRADED) for event in reading.events}
    nodes = {node.local_id: node for node in by_rule.nodes}
    for event in by_rule.events:
        if (event.entry_id, event.kind in GRADED) not in placed:
            reading.nodes.setdefault(event.node, nodes[event.node])
            reading.events.append(event)
    times = {entry.id: entry.time for entry in lesson.entries}
    reading.events.sort(key=lambda event: times[event.entry_id])
    evidenced = {event.node for event in reading.events}
    for name, node in list(reading.nodes.items()):
        if node.kind == "misconception" and name not in evidenced:
            reading.dropped.append(
                f"the learner believes “{node.statement}”: no words of theirs show it"
            )
            del reading.nodes[name]


def _supported_knowing(reading: _Reading) -> list[ExtractedKnowing]:
    supported = []
    for name, claim in reading.knowing.items():
        if claim.level in _levels_shown(reading, name):
            supported.append(claim)
        else:
            said = shorten(reading.statements.get(name, name), 120)
            reading.dropped.append(f"“{said}” is {claim.level}: the events do not show that")
    return supported


def _levels_shown(reading: _Reading, name: str) -> set[str]:
    kinds = [event.kind for event in reading.events if event.node == name]
    answers = [kind in RIGHT for kind in kinds if kind in GRADED]
    misconceived = any(
        name in (node.local_id, node.replaced_by)
        for node in reading.nodes.values()
        if node.kind == "misconception"
    )
    levels = {"misconception"} if misconceived else set()
    if not answers:
        return levels
    if not answers[-1]:
        return levels | {"absent"}
    plain = "known" if all(answers) and "doubt" not in kinds else "shakily-known"
    return levels | {plain} | ({"fluent"} & set(kinds))
