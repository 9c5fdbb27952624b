"""Writing lessons in pi's format, and small graphs, by hand."""

import json
from itertools import count
from pathlib import Path

from learn_tui.core.clock import iso
from learn_tui.core.ingest.ingest import ingest
from learn_tui.core.knowledge.graph import derive, load_graph
from learn_tui.core.knowledge.history import Records
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import Edge, Event, Node
from learn_tui.core.redaction.redact import Redactor

PARTS = "Only parts of equal size can be added"
SCALING = "Scaling top and bottom keeps the value"
ADDING = "Fractions are added over a common denominator"
PLAN = f"""Here is the plan.
```mermaid
graph TD
    T1["{PARTS}"] --> G["GOAL: {ADDING}"]
    T2["{SCALING}"] --> G
```"""


class Script:
    """A session, a line at a time. Each method returns the id of its last line."""

    def __init__(self, name="s1", topic="Teach me fractions", day=1):
        self.name, self.time, self.leaf = name, 1_767_225_600 + day * 86_400, None
        self.lines = [{"type": "session", "version": 3, "id": name, "timestamp": iso(self.time)}]
        self.user(topic)

    def add(self, kind, **fields):
        self.time += 1
        parent, self.leaf = self.leaf, f"e{len(self.lines)}"
        line = {"type": kind, "id": self.leaf, "parentId": parent, "timestamp": iso(self.time)}
        self.lines.append(line | fields)
        return self.leaf

    def user(self, text):
        return self.add("message", message={"role": "user", "content": text})

    def teacher(self, text):
        content = [{"type": "text", "text": text}]
        return self.add("message", message={"role": "assistant", "content": content})

    def plan(self, text=PLAN):
        self.teacher(text)
        return self.user("Go on")

    def quiz(self, question, right=True, *, step=None, key="yes", **details):
        """`right=None` is "I don't know". The key is written first and shown second."""
        call_id = f"c{len(self.lines)}"
        options = [{"label": key, "value": "ok"}, {"label": "no", "value": "bad"}]
        arguments = {"question": question, "options": options, "correctAnswer": "ok", "step": step}
        call = {"type": "toolCall", "id": call_id, "name": "quiz", "arguments": arguments}
        self.add("message", message={"role": "assistant", "content": [call]})
        picked = {"label": key, "index": 2} if right else {"label": "no", "index": 1}
        result = {
            "status": "answered",
            "question": question,
            "options": [{"index": 1, "label": "no"}, {"index": 2, "label": key}],
            "answers": [] if right is None else [picked],
            "correctIndices": [2],
            "correct": bool(right),
            "dontKnow": right is None,
        }
        message = {"role": "toolResult", "toolCallId": call_id, "toolName": "quiz"}
        message |= {"content": "Correct!", "details": result | details}
        return self.add("message", message=message)

    def dispute(self, entry_id):
        return self.add("custom", customType="quiz_disputed", data={"entryId": entry_id})

    def save(self, path=None):
        path = Path(path or f"{self.name}.jsonl")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(line) + "\n" for line in self.lines))
        return path


def fractions(name="s1", day=1, **answers):
    """The lesson on PLAN, with a quiz for each step named: `fractions(T1=True, G=False)`."""
    script = Script(name, day=day)
    script.plan()
    for step, right in answers.items():
        script.quiz(f"Question on {step}?", right, step=step)
    return script


def take(*sources, ledger=None, steps=None):
    """Ingest scripts or files. One result for one, else a list."""
    paths = [source.save() if isinstance(source, Script) else Path(source) for source in sources]
    results = list(ingest(ledger or Ledger(), paths, Redactor(), steps))
    return results[0] if len(results) == 1 else results


def by_statement(ledger=None):
    return {c.statement: c for c in load_graph(ledger or Ledger()).nodes.values()}


def states(ledger=None):
    return {statement: concept.state for statement, concept in by_statement(ledger).items()}


def ledger_bytes():
    return {path.name: path.read_bytes() for path in Ledger().folder.glob("*.jsonl")}


def sketch(arrows="", *, nodes=(), **histories):
    """`sketch("a>b b>c", a="check-correct", b="s1:dontKnow s2:check-correct")`, in time order."""
    pairs = [tuple(arrow.split(">")) for arrow in arrows.split()]
    names = [*(name for pair in pairs for name in pair), *histories]
    records = {name: Node(id=name, statement=name) for name in names} | {n.id: n for n in nodes}
    edges = [Edge(id=f"{a}>{b}", source=a, target=b) for a, b in pairs]
    clock, events = count(1), {}
    for name, history in histories.items():
        for step in history.split():
            (session, _, kind), time = step.rpartition(":"), next(clock)
            events[f"e{time}"] = Event(
                id=f"e{time}", node=name, kind=kind, session=session, timestamp=time
            )
    return derive(Records(nodes=records, edges={e.id: e for e in edges}, events=events))
