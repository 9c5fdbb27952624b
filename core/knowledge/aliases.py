"""Which nodes the mappings have made one."""

import networkx as nx

from .history import Records


def canonical_ids(records: Records) -> dict[str, str]:
    """Each merged node's id, with that of the node that stands for it.

    A withdrawn node still links the others that were merged into it.
    """
    groups = nx.utils.UnionFind()
    merged_away = set()
    for mapping in records.mappings.values():
        if mapping.verdict == "same" and mapping.node:
            groups.union(mapping.node, mapping.canonical_node)
            merged_away.add(mapping.node)
    canonical: dict[str, str] = {}
    for group in groups.to_sets():
        if nodes := [records.nodes[member] for member in group if member in records.nodes]:
            first = min(nodes, key=lambda node: (node.id in merged_away, node.created_at, node.id))
            canonical.update(dict.fromkeys(group, first.id))
    return canonical
