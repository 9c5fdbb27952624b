"""Erasing on purpose. Only this and `doctor --fix` ever rewrite a ledger or a lesson."""

from collections.abc import Sequence

from ..errors import UsageError
from ..knowledge.ledger import Ledger
from ..knowledge.schema import Event
from ..learnings.indexing import Progress
from ..learnings.workspace import Workspace
from ..redaction.named_text import NamedText
from .copies import Copies, unstored_in
from .everywhere import EverythingStored
from .traces import Swept

_SHORTEST_TEXT = 4


def erase_commands(workspace: Workspace, *, stored_too: bool, write: bool) -> Swept:
    """What the ledgers and the reviews' logs copied from learnings that are gone, or from any."""
    ledger, must_go = Ledger(), bool if stored_too else unstored_in(workspace.index)
    if not write or not ledger.folder.exists():
        return Swept(list(Copies(ledger, must_go).erase(write=write)), [])
    with ledger.writing():
        copies = Copies(ledger, must_go)
        if pointless := _without_a_learning(workspace, ledger, set(copies.erased_nodes)):
            ledger.commit("retraction", retracts=pointless)
        return Swept(list(copies.erase(write=True)), [])


def _without_a_learning(workspace: Workspace, ledger: Ledger, erased: set[str]) -> set[str]:
    """A node with no statement and no failure to show has nothing left to teach."""
    nodes = ledger.read().nodes
    truth_of = {node.id: node.replaced_by or node.id for node in nodes.values()}
    query = "SELECT 1 FROM details WHERE id = ?"
    in_use = {
        truth_of.get(event.node)
        for event in ledger.history().every(Event)
        if event.learning and workspace.index.db.execute(query, (event.learning,)).fetchall()
    }
    unreadable = {truth_of[node] for node in erased if node in nodes} - in_use
    return {node for node, truth in truth_of.items() if truth in unreadable}


def erase_text(
    workspace: Workspace, texts: Sequence[str], *, write: bool, progress: Progress | None = None
) -> Swept:
    """Mask each of these texts in everything that is stored. They are kept nowhere."""
    if not texts or min(map(len, texts)) < _SHORTEST_TEXT:
        raise UsageError(f"give a text of {_SHORTEST_TEXT} characters or more, one to a line")
    redactor = NamedText(texts)
    return EverythingStored(workspace, lambda *_: redactor, write=write).redact(progress)
