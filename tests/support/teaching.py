"""Lessons to ingest, and the answers of a scripted extractor, auditor and judge."""

import json

from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.lessons.quiz import QuizCall
from learn_tui.core.lessons.session_log import SessionLog
from learn_tui.core.redaction.redact import Redactor


def plan(*statements):
    """A teacher's message with a plan in which each statement rests on the one before."""
    chain = " --> ".join(f'S{n}["{statement}"]' for n, statement in enumerate(statements, 1))
    return f"Here is the plan.\n\n```mermaid\ngraph TD\n    {chain}\n```\n\nDoes it suit you?"


class WrittenLesson:
    """A session in the user's sessions folder, written by the real writer."""

    def __init__(self, topic, *steps):
        self.log = SessionLog.create(Ledger().sessions_dir, Redactor())
        self.log.user(topic)
        if steps:
            self.teach(plan(*steps))
            self.log.user("Yes, go on.")

    def teach(self, text):
        return self.log.assistant([{"type": "text", "text": text}])["id"]

    def quiz(self, question, outcome, note="", step=""):
        asked = QuizCall(
            question=question,
            options=["yes", "no"],
            correct_answer="yes",
            explanation="So.",
            step=step,
        )
        picked = {"right": [1], "wrong": [2], "dont-know": []}[outcome]
        return self.log.result(self.log.ask(asked), asked.graded(picked, note))["id"]


def findings(nodes=(), edges=(), events=(), knowing=()):
    """An extractor's answer, from tuples in the order of the fields."""
    shapes = {
        "nodes": (nodes, ("id", "statement", "entry", "quote", "kind", "replacedBy")),
        "edges": (edges, ("from", "to", "type")),
        "events": (events, ("node", "kind", "entry", "quote")),
        "knowing": (knowing, ("node", "level")),
    }
    return {
        name: [dict(zip(fields, row, strict=False)) for row in rows]
        for name, (rows, fields) in shapes.items()
    }


def _json_lines(message, key):
    return [json.loads(line) for line in message.splitlines() if line.startswith(f'{{"{key}"')]


def auditor(refusing="\0"):
    """Confirms every claim but those that hold these words."""

    def audit(message):
        verdicts = [
            {"claim": c["claim"], "reason": "not so", "faithful": refusing not in c["says"]}
            for c in _json_lines(message, "claim")
        ]
        return {"verdicts": verdicts}

    return audit


def judge(*rulings):
    """Rules (new statement, known statement, verdict). Each pair must have been shortlisted."""

    def rule(message):
        labels = {
            (line["statement"], statement): {"new": line["new"], "known": label}
            for line in _json_lines(message, "new")
            for label, statement in line["known"].items()
        }
        decisions = [
            labels[new, known] | {"verdict": verdict, "required": True}
            for new, known, verdict in rulings
        ]
        return {"decisions": decisions}

    return rule


def ledger_bytes():
    return {path.name: path.read_bytes() for path in Ledger().folder.glob("*.jsonl")}
