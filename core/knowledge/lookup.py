"""Finding a node or a record from what a person typed."""

from collections.abc import Iterable

from ..errors import NotFoundError, UsageError
from ..text import shorten
from .graph import Concept, Graph
from .schema import statement_key


def ids_starting(prefix: str, ids: Iterable[str]) -> list[str]:
    """An id may be cut short, and its `node_` or `event_` left off."""
    found = {i for i in ids if i.startswith(prefix) or i.partition("_")[2].startswith(prefix)}
    return [prefix] if prefix in found else sorted(found)


def short_id(record_id: str) -> str:
    kind, _, digits = record_id.partition("_")
    return f"{kind}_{digits[:8]}" if len(digits) == 16 else record_id


def search(graph: Graph, query: str) -> list[Concept]:
    """The nodes that hold every word, in a statement or a topic; the closest match first."""
    phrase = query.casefold().strip()
    words = phrase.split()

    def matches(concept: Concept) -> bool:
        text = " ".join(f"{node.statement} {node.domain}" for node in concept.members).casefold()
        return all(word in text for word in words)

    return sorted(
        filter(matches, graph.nodes.values()),
        key=lambda c: (phrase not in c.statement.casefold(), len(c.statement), c.statement, c.id),
    )


def find_node(graph: Graph, text: str) -> Concept:
    """By id, statement, name in its plan, the start of an id, or words that only it has."""
    text = text.strip()
    if not text:
        raise UsageError("name a node: give its id, or some words of its statement")
    nodes, key = graph.records.nodes, statement_key(text)
    folded = key.casefold()
    attempts = (
        lambda: [text] if text in nodes else [],
        lambda: [i for i, n in nodes.items() if statement_key(n.statement) == key],
        lambda: [i for i, n in nodes.items() if statement_key(n.statement).casefold() == folded],
        lambda: [i for i, n in nodes.items() if n.local_id == text],
        # `add` and `face` are words before they are hexadecimal.
        lambda: [] if text.isalpha() else ids_starting(text, nodes),
        lambda: [c.id for c in search(graph, text) if folded in c.statement.casefold()],
        lambda: [c.id for c in search(graph, text)],
        lambda: ids_starting(text, nodes),
    )
    for attempt in attempts:
        found = list({c.id: c for c in map(graph.concept, attempt()) if c}.values())
        if len(found) == 1:
            return found[0]
        if found:
            some = "".join(f"\n  {short_id(c.id)}  {shorten(c.statement, 60)}" for c in found[:8])
            raise UsageError(f"{text!r} fits {len(found):,} nodes; give the id of one:{some}")
    raise NotFoundError(f"no node matches {text!r}; `learn-tui graph --format text` lists them")
