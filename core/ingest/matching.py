"""Merging without a model: a statement joins an equal one from another session."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from ..knowledge.aliases import canonical_ids
from ..knowledge.history import History
from ..knowledge.ledger import Ledger
from ..knowledge.schema import Node, Record, statement_key
from .extraction import ExtractedNode, MergeDecision


class Matcher:
    """Keeps its index from one session to the next, so a folder of lessons takes linear time."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._indexed: History | None = None
        self._by_statement: dict[tuple[str, str], list[Node]] = defaultdict(list)

    def equal(
        self, session: str, nodes: Iterable[ExtractedNode]
    ) -> tuple[list[MergeDecision], list[ExtractedNode]]:
        """A decision for each node that has an equal, and the nodes that have none."""
        history = self._ledger.history()
        if history is not self._indexed:
            self._by_statement.clear()
            self.update(history.live().nodes.values())
            self._indexed = history
        decisions, unmatched = [], []
        for node in nodes:
            equals = self._by_statement.get((node.kind, statement_key(node.statement)), ())
            if twins := [twin for twin in equals if _session(twin) != session]:
                oldest = min(twins, key=lambda twin: (twin.created_at, twin.id))
                decisions.append(MergeDecision(node.local_id, oldest.id, confidence=1.0))
            else:
                unmatched.append(node)
        return decisions, unmatched

    def others(self, session: str) -> list[Node]:
        """The nodes of other sessions, one for each set that has been merged."""
        records = self._ledger.read()
        canonical = canonical_ids(records)
        found: dict[str, Node] = {}
        for node_id, node in sorted(records.nodes.items()):
            group = canonical.get(node_id, node_id)
            if _session(node) != session and (group == node_id or group not in found):
                found[group] = node
        return list(found.values())

    def update(self, written: Iterable[Record], withdrawn: Collection[str] = ()) -> None:
        """Take note of a batch that was committed through the same `Ledger`."""
        if withdrawn:
            self._indexed = None
        for node in written:
            if isinstance(node, Node):
                self._by_statement[node.kind, statement_key(node.statement)].append(node)


def _session(node: Node) -> str | None:
    return node.provenance.session if node.provenance else None
