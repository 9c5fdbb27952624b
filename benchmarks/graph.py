"""Time loading the ledgers and `next`, against `json.loads`: python benchmarks/graph.py"""

import json
import multiprocessing
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise, product
from pathlib import Path

from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger, collector_paused
from learn_tui.core.knowledge.schema import Edge, Event, Evidence, Node, Provenance, content_id
from learn_tui.core.knowledge.what_next import what_next

ROUNDS = 5
CHAIN = 5_000
KINDS = ("taught", "check-correct", "check-correct", "probe-correct", "check-incorrect", "dontKnow")
# How far back a node's prerequisites may lie, and the share of nodes that have evidence.
SHAPES = {"shallow": (10**9, 0.6), "deep": (50, 0.6), "mostly new": (10**9, 0.05)}


def make_nodes(size: int) -> list[Node]:
    text = "Proposition {} follows from the ones before it by one step of reasoning"
    return [Node(id=content_id("node", n), statement=text.format(n)) for n in range(size)]


def make_edge(source: Node, target: Node) -> Edge:
    return Edge(
        id=content_id("edge", source.id, target.id),
        source=source.id,
        target=target.id,
        provenance=Provenance(session="lesson", entry_id="3f9c1a07"),
    )


def fill(folder: Path, size: int, reach: int, tried: float) -> None:
    """`size` nodes, three times as many edges and ten times as many events."""
    chance, nodes = random.Random(1), make_nodes(size)
    pairs: set[tuple[int, int]] = set()
    while len(pairs) < 3 * size:
        target = chance.randrange(1, size)
        pairs.add((chance.randrange(max(0, target - reach), target), target))
    answered = chance.sample(nodes, int(size * tried))
    events = [
        Event(
            id=content_id("event", n),
            node=chance.choice(answered).id,
            kind=chance.choice(KINDS),
            session=f"lesson-{n // 40}",
            entry_id=f"{n:08x}",
            timestamp=1_760_000_000_000 + n,
            evidence=Evidence(quiz_question=f"Which of these follows, in case {n}?", answer=("B",)),
        )
        for n in range(10 * size)
    ]
    edges = [make_edge(nodes[a], nodes[b]) for a, b in sorted(pairs)]
    Ledger(folder).commit("benchmark", [*nodes, *edges, *events])


def parse(folder: Path) -> object:
    files = (folder / "graph").glob("*.jsonl")
    with collector_paused():  # the plain parser's best case
        return [json.loads(line) for path in files for line in path.read_text().splitlines()]


def load_and_rank(folder: Path) -> object:
    graph = load_graph(Ledger(folder))
    return graph, what_next(graph), graph.problems


def _timed(work: Callable[[Path], object], folder: Path) -> float:
    started = time.process_time()
    _result = work(folder)  # held, so that freeing it is not timed
    return time.process_time() - started


def seconds(work: Callable[[Path], object], folder: Path) -> float:
    """CPU time in a new process, as a command would spend it after its imports."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_timed, (work, folder))


def compare(root: Path, name: str) -> None:
    large, small = root / name, root / f"{name}, a tenth"
    fill(large, 10_000, *SHAPES[name])
    fill(small, 1_000, *SHAPES[name])
    jobs = list(product((parse, load_and_rank), (large, small)))
    rounds = [[seconds(*job) for job in jobs] for _ in range(ROUNDS)]
    plain, plain_tenth, full, tenth = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"{name}: {full:.2f} s; {full / plain:.1f}× json.loads (at most 5); "
        f"{full / tenth:.1f}× a tenth of the size (at most 12; "
        f"json.loads itself {plain / plain_tenth:.1f}×)"
    )


def route_along_chain(folder: Path) -> None:
    graph = load_graph(Ledger(folder))
    ids = [content_id("node", n) for n in range(CHAIN)]
    assert [row.node.id for row in what_next(graph, graph.nodes[ids[-1]]).route] == ids


def chain(folder: Path) -> None:
    nodes = make_nodes(CHAIN)
    Ledger(folder).commit("benchmark", [*nodes, *(make_edge(a, b) for a, b in pairwise(nodes))])
    print(f"the route along a chain {CHAIN:,} deep: {seconds(route_along_chain, folder):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for shape in SHAPES:
            compare(Path(scratch), shape)
        chain(Path(scratch) / "chain")
