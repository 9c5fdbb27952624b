"""The knowledge graph, as a pure function of the records that count."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

import networkx as nx

from ..text import shorten
from .aliases import canonical_ids
from .former_entries import left_behind
from .history import Records
from .ledger import Ledger, collector_paused
from .schedule import is_fading
from .schema import GRADED, MARKS, MISSED, RIGHT, Edge, EdgeType, Event, Node, NodeKind

State = Literal["known", "not-held", "candidate"]
Knowing = Literal["misconception", "absent", "shakily-known", "known", "fluent"]
_in_time = attrgetter("timestamp", "id")


@dataclass(slots=True)
class Concept:
    """A node, with every node that was merged into it."""

    id: str
    statement: str
    kind: NodeKind
    domain: str
    members: list[Node] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    """Oldest first."""
    state: State = "candidate"
    knowing: Knowing | None = None
    """None without evidence. A misconception has `misconception` until it is cleared."""
    understood: bool = False
    depth: int = 0
    """Steps into generated territory; 0 once a lesson or the learner has touched it."""
    decided_by: Event | None = None
    replaced_by: str | None = None
    misconceptions: tuple[str, ...] = ()
    belief_events: tuple[Event, ...] = ()
    _fading: bool | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def scheduled_by(self) -> list[Event]:
        """Its own events and those of its misconceptions, which all bear on when it is due."""
        return [*self.events, *self.belief_events]

    @property
    def fading(self) -> bool:
        """Known, but long overdue for review. Worked out on demand, since the replay is dear."""
        if self._fading is None:
            last = self.decided_by if self.state == "known" else None
            events = self.scheduled_by
            self._fading = bool(last and last.kind in RIGHT and is_fading(events, last.timestamp))
        return self._fading

    @property
    def floating(self) -> bool:
        return self.state == "known" and not self.understood

    @property
    def missing(self) -> bool:
        return self.state != "known" and self.kind == "truth"

    @property
    def failures(self) -> list[Event]:
        """The events that stand for a failed command."""
        return [event for event in self.events if event.learning]


class Link(NamedTuple):
    source: str
    target: str
    type: EdgeType


class Coverage(NamedTuple):
    topic: str
    total: int
    known: int
    understood: int
    not_held: int


@dataclass(frozen=True)
class Graph:
    records: Records
    nodes: dict[str, Concept]
    links: dict[Link, list[Edge]]
    """Each arrow once, with every record that draws it."""
    requires: "nx.DiGraph[str]"
    """The truths, with an arrow from each prerequisite to what requires it."""
    canonical: dict[str, str]

    def concept(self, node_id: str) -> Concept | None:
        """The node of that id, or the one that it was merged into."""
        return self.nodes.get(self.canonical.get(node_id, node_id))

    def ancestors(self, node_id: str) -> set[str]:
        return nx.ancestors(self.requires, node_id) if node_id in self.requires else set()

    def dependants(self, node_id: str) -> set[str]:
        """What rests on a node, directly or not: how load-bearing it is."""
        return nx.descendants(self.requires, node_id) if node_id in self.requires else set()

    def weakest_link(self, node_id: str) -> Concept | None:
        """Why a known node is not understood: a missed ancestor before an untried one, nearest."""
        if not self.nodes[node_id].floating:
            return None
        distances = nx.single_target_shortest_path_length(self.requires, node_id)
        missing = (self.nodes[other] for other in distances if self.nodes[other].missing)
        return min(missing, key=lambda c: (c.state != "not-held", distances[c.id], c.id))

    @cached_property
    def children(self) -> dict[str, Collection[str]]:
        """`requires` as plain dictionaries, which are several times quicker to walk."""
        return dict(self.requires.adjacency())

    @cached_property
    def parents(self) -> dict[str, Collection[str]]:
        return dict(self.requires.reverse(copy=False).adjacency())

    @cached_property
    def missing_count(self) -> int:
        return sum(concept.missing for concept in self.nodes.values())

    @cached_property
    def components(self) -> list[tuple[str, ...]]:
        """Prerequisites first. Each holds one node, or all the nodes of a cycle."""
        try:
            return [(node_id,) for node_id in nx.topological_sort(self.requires)]
        except nx.NetworkXUnfeasible:
            condensed = nx.condensation(self.requires)
            order = nx.topological_sort(condensed)
            return [tuple(sorted(condensed.nodes[at]["members"])) for at in order]

    @property
    def cycles(self) -> list[tuple[str, ...]]:
        return sorted(component for component in self.components if len(component) > 1)

    @cached_property
    def problems(self) -> list[str]:
        """Lines that could not be read, and cycles, each with an edge that would break it."""
        found = list(self.records.problems)
        for cycle in self.cycles:
            inside = nx.DiGraph(sorted(self.requires.subgraph(cycle).edges))
            steps = nx.find_cycle(inside, cycle[0])
            names = " → ".join(f"“{shorten(self.nodes[a].statement, 40)}”" for a, *_ in steps[:4])
            edge = min(e.id for e in self.links[Link(steps[-1][0], steps[-1][1], "requires")])
            found.append(
                f"{len(steps)} nodes require each other in a cycle: {names} → …; "
                f"`learn-tui retract {edge}` removes its last arrow"
            )
        return found

    def by_topic(self) -> dict[str, list[Concept]]:
        """Prerequisites first, misconceptions last. A merged node is in each of its topics."""
        topics: dict[str, list[Concept]] = defaultdict(list)
        truths = (self.nodes[node_id] for component in self.components for node_id in component)
        for concept in (*truths, *(c for c in self.nodes.values() if c.kind != "truth")):
            for topic in {member.domain or "Other" for member in concept.members}:
                topics[topic].append(concept)
        return topics

    def coverage(self) -> list[Coverage]:
        """How much of each topic is held, largest topic first."""
        rows = []
        for topic, concepts in self.by_topic().items():
            states = Counter(concept.state for concept in concepts if concept.kind == "truth")
            understood = sum(concept.understood for concept in concepts)
            rows.append(
                Coverage(topic, states.total(), states["known"], understood, states["not-held"])
            )
        return sorted(rows, key=lambda row: (-row.total, row.topic))


def load_graph(ledger: Ledger) -> Graph:
    with collector_paused():
        return derive(ledger.read())


def ledger_problems(ledger: Ledger) -> list[str]:
    """What is wrong with the ledgers, for `doctor`. None of it stops them from opening."""
    graph = load_graph(ledger)
    ever = {node.id for node in ledger.history().every(Node)}
    named = {event.node for event in graph.records.events.values()}
    named.update(end for e in graph.records.edges.values() for end in (e.source, e.target))
    lost = [
        f"{ledger.folder}: records name the node {node_id}, which nodes.jsonl lacks"
        for node_id in sorted(named - ever)
    ]
    return [*graph.problems, *lost]


def derive(records: Records) -> Graph:
    canonical = canonical_ids(records)
    nodes, by_member = _concepts(records, canonical)
    links: dict[Link, list[Edge]] = {}
    for edge in records.edges.values():
        source, target = by_member.get(edge.source), by_member.get(edge.target)
        if source and target and source is not target:
            links.setdefault(Link(source.id, target.id, edge.type), []).append(edge)
    requires = nx.DiGraph()
    truths = {concept.id: concept for concept in nodes.values() if concept.kind == "truth"}
    requires.add_nodes_from(truths)
    requires.add_edges_from(
        (a, b) for a, b, kind in links if kind == "requires" and a in truths and b in truths
    )
    graph = Graph(records, nodes, links, requires, canonical)
    _weigh_misconceptions(graph)

    missing = [concept.id for concept in truths.values() if concept.missing]
    undermined = {node_id for layer in nx.bfs_layers(requires, missing) for node_id in layer}
    for concept in truths.values():
        concept.understood = concept.id not in undermined
    return graph


def _concepts(
    records: Records, canonical: dict[str, str]
) -> tuple[dict[str, Concept], dict[str, Concept]]:
    """The concepts with their evidence weighed: by their own ids, and by their members'."""
    nodes: dict[str, Concept] = {}
    by_member: dict[str, Concept] = {}
    for node in sorted(records.nodes.values(), key=attrgetter("created_at", "id")):
        first = records.nodes[canonical.get(node.id, node.id)]
        if first.id not in nodes:
            nodes[first.id] = Concept(first.id, first.statement, first.kind, first.domain)
        by_member[node.id] = nodes[first.id]
        nodes[first.id].members.append(node)
    for event in records.events.values():
        if concept := by_member.get(event.node):
            concept.events.append(event)
    for concept in nodes.values():
        concept.events.sort(key=_in_time)
        if len(concept.members) > 1:
            concept.events = list({moment(event): event for event in concept.events}.values())
        concept.depth = 0 if concept.events else min(node.depth for node in concept.members)
        if concept.kind == "truth":
            _weigh_evidence(concept)
    for node_id in left_behind(nodes):
        for member in nodes.pop(node_id).members:
            del by_member[member.id]
    return nodes, by_member


def moment(event: Event) -> tuple[object, ...]:
    """The same for the copies of one answer that a session and its fork both hold."""
    return event.entry_id or event.id, event.timestamp, event.kind, event.evidence


def _weigh_evidence(concept: Concept) -> None:
    events = concept.events
    latest = _latest(events, GRADED) or _latest(events, MARKS)
    concept.decided_by = latest
    if latest and (latest.kind in RIGHT or latest.kind == "marked-known"):
        concept.state = "known"
        concept.knowing = "shakily-known" if was_retried(events, latest) else "known"
        remark = _latest(events, ("fluent", "doubt"))
        if remark and remark.timestamp >= latest.timestamp:
            concept.knowing = "fluent" if remark.kind == "fluent" else "shakily-known"
    elif latest:
        concept.state, concept.knowing = "not-held", "absent"
    signal = _latest(events, ("misconception-signaled",))
    if not signal or not _is_uncorrected(signal, events):
        return
    if not signal.learning:
        concept.knowing = "misconception"
    elif _latest(events, ("misconception-signaled", "marked-known")) is signal:
        concept.state, concept.knowing, concept.decided_by = "not-held", "misconception", signal


def was_retried(events: list[Event], right: Event) -> bool:
    """Whether its session missed it too. A probe before the teaching only shows where to begin."""
    probing = right.kind == "check-correct"
    for event in events:
        if event.session == right.session:
            if event.kind in MISSED and not (probing and event.kind in ("probe-miss", "dontKnow")):
                return True
            probing = probing and event.kind not in ("taught", "check-correct")
    return False


def _weigh_misconceptions(graph: Graph) -> None:
    beliefs = [concept for concept in graph.nodes.values() if concept.kind == "misconception"]
    untied = [belief for belief in beliefs if not any(n.replaced_by for n in belief.members)]
    inferred = _infer_truths(graph, untied) if untied else {}
    for belief in beliefs:
        named = (graph.concept(node.replaced_by or "") for node in belief.members)
        truth = next(filter(None, named), None) or inferred.get(belief.id)
        signal = _latest(belief.events, MISSED | {"misconception-signaled"})
        belief.state, belief.decided_by = "not-held", signal
        if _is_uncorrected(signal, [*belief.events, *(truth.events if truth else ())]):
            belief.knowing = "misconception"
        if truth and truth.kind == "truth":
            belief.replaced_by = truth.id
            truth.misconceptions += (belief.id,)
            truth.belief_events += tuple(belief.events)
            truth.knowing = belief.knowing or truth.knowing


def _infer_truths(graph: Graph, beliefs: list[Concept]) -> dict[str, Concept]:
    """learnharness names no truth, so take the one that the same answer missed, or an edge's."""
    missed: dict[tuple[str, str | None], list[str]] = defaultdict(list)
    for concept in graph.nodes.values():
        for event in concept.events if concept.kind == "truth" else ():
            if event.kind in MISSED and event.entry_id:
                missed[event.session, event.entry_id].append(concept.id)
    linked: dict[str, list[str]] = {belief.id: [] for belief in beliefs}
    for link in graph.links:
        for end, other in (link[:2], link[1::-1]):
            if end in linked and other in graph.requires:
                linked[end].append(other)
    truths = {}
    for belief in beliefs:
        answers = [node for e in belief.events for node in missed.get((e.session, e.entry_id), ())]
        if found := answers or linked[belief.id]:
            truths[belief.id] = graph.nodes[min(found)]
    return truths


def _is_uncorrected(signal: Event | None, events: Iterable[Event]) -> bool:
    return signal is not None and not any(
        event.kind in RIGHT and event.timestamp > signal.timestamp for event in events
    )


def _latest(events: list[Event], kinds: frozenset[str] | tuple[str, ...]) -> Event | None:
    for event in reversed(events):
        if event.kind in kinds:
            return event
    return None
