"""A review under way. It is logged as a session, and ingested like one after every answer."""

import re
from typing import Any

from ..errors import LearnError
from ..ingest.ingest import ingest
from ..knowledge.ledger import Ledger
from ..knowledge.schema import REVIEW, RecordedFailure
from ..learnings.workspace import Workspace
from ..lessons.normalize import Quiz
from ..lessons.quiz import Option, QuizCall
from ..lessons.session_log import SessionLog, new_call_id
from ..mistakes.habits import fixes_for
from ..rules.alignment import is_prose
from ..text import code_span, one_line
from .distractors import wrong_fixes
from .review import Card

_NAMES_A_PLACE = re.compile(r"\b(?:above|below)\b|\b[A-D] (?:and|or|nor) [A-D]\b")


def quiz_for(workspace: Workspace, card: Card) -> QuizCall:
    """With its options in the order to show. Its `step` is the node that the answer counts for.

    A review has a fix typed. Options for one are made only for a caller that asks for them here.
    """
    source = card.source
    if isinstance(source, Quiz):
        options, key = list(source.options), list(source.key)
        explanation = source.explanation or f"The answer is {'; '.join(key)}."
    else:
        options = _fix_options(workspace, source)
        key, explanation = options[:1], f"What fixed it for you: {options[0]}"
    return QuizCall(
        question=card.question,
        details=card.context,
        options=[Option(label=label, value=label) for label in options],
        correct_answer=key,
        explanation=explanation,
        multi_select=len(key) > 1,
        shuffle=not (isinstance(source, Quiz) and any(map(_NAMES_A_PLACE.search, options))),
        step=card.node,
    ).shuffled(new_call_id())


def _fix_options(workspace: Workspace, failure: RecordedFailure) -> list[str]:
    """The right one first."""
    command, error, fix = failure.command, failure.error, failure.fix
    right = fixes_for(workspace, command, error, failure.exit_code)
    shown = one_line if is_prose(fix, command) else code_span
    return list(dict.fromkeys(map(shown, (fix, *wrong_fixes(command, error, fix, right)))))


class Review:
    """Nothing is written until the first answer."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._ledger = Ledger()
        self._log: SessionLog | None = None
        self._last_answer = ""

    def answer(self, card: Card, quiz: QuizCall, details: dict[str, Any]) -> None:
        """`details` is what `QuizCall.graded` returned."""
        if isinstance(card.source, Quiz):
            self._record(card, quiz, details)
        else:
            self.answer_fix(card, is_right=None if details["dontKnow"] else details["correct"])

    def answer_fix(self, card: Card, *, is_right: bool | None) -> None:
        """None is "I don't know". Only the outcome is logged: the commands stay in the learning."""
        quiz = QuizCall(
            question=card.question,
            details="",
            options=[Option(label=it, value=it) for it in ("a fix that works", "something else")],
            correct_answer="a fix that works",
            explanation="The command and its fix are kept in their learning only.",
            multi_select=False,
            shuffle=False,
            step=card.node,
        )
        self._record(card, quiz, quiz.graded({True: [1], False: [2], None: []}[is_right]))

    def _record(self, card: Card, quiz: QuizCall, details: dict[str, Any]) -> None:
        self._last_answer = ""
        self._workspace.require_redaction()
        if not self._log:
            folder, redactor = self._ledger.sessions_dir, self._workspace.redactor
            self._log = SessionLog.create(folder, redactor, kind=REVIEW)
        if card.new_node:
            self._ledger.commit("correction", [card.new_node])
        self._last_answer = self._log.result(self._log.ask(quiz), details)["id"]
        self._ingest(self._log)

    def dispute(self, reason: str) -> None:
        """The last answer does not count, and its question is not asked again."""
        if self._log and self._last_answer:
            self._log.dispute(self._last_answer, reason)
            self._ingest(self._log)

    def close(self) -> None:
        if self._log:
            self._log.close()

    def _ingest(self, log: SessionLog) -> None:
        for result in ingest(self._ledger, [log.path], self._workspace.redactor):
            if result.status == "failed":
                raise LearnError(f"{result.reason}; `learn-tui ingest` adds the answer later")
