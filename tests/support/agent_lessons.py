"""One small lesson as an agent would send it, and what the graph makes of it."""

import re

from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import GRADED
from learn_tui.core.knowledge.wording import evidence_lines

SNAPSHOT, BRANCH = "A commit is a snapshot", "A branch is a name for one commit"
PLAN = {
    "approach": "We start from commits.",
    "steps": [
        {"id": "S1", "statement": SNAPSHOT},
        {"id": "S2", "statement": BRANCH, "rests_on": ["S1"]},
    ],
}
RIGHT, WRONG = "Every tracked file", "Only the changed lines"
QUIZ = {
    "question": "What can be restored from it alone?",
    "options": [WRONG, RIGHT, "Only the message"],
    "correct_answer": RIGHT,
    "explanation": "It holds the whole tree.",
    "step": "S1",
    "teaching": "To go back, you need all that was there.",
}


def letter(shown, label):
    return re.search(rf"([A-J])\. {re.escape(label)}", shown)[1]


def evidence(statement):
    """Each graded event on that node: its kind, then its lines after the question."""
    [node] = [it for it in load_graph(Ledger()).nodes.values() if it.statement == statement]
    return [(it.kind, *evidence_lines(it)[1:]) for it in node.events if it.kind in GRADED]
