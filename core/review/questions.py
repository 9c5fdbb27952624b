"""The quizzes that a review can ask: those of past lessons, and one for a false belief."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from ..errors import LearnError, explain
from ..knowledge.graph import Concept, Graph
from ..knowledge.ledger import Ledger
from ..knowledge.schema import GRADED, REVIEW
from ..learnings.workspace import Workspace
from ..lessons.normalize import Entry, Quiz, Said, read_lesson
from ..lessons.quiz import MOST_OPTIONS

_POINTS_AT_OPTIONS = re.compile(
    r"(?i)\b(?:which|of (?:these|those|them)|following|below|select|pick|choose|tick|except"
    r"|all that apply|true or false|odd one|what is (?:true|false|wrong))\b"
)
_POINTS_AT_CODE = re.compile(
    r"(?i)\b(?:lines?|above|here|this|these|that|the (?:code|snippet|script|program|function"
    r"|example|output|query|loop))\b"
)
_FENCED = re.compile(r"(?ms)^[ \t]*(```|~~~)([^\n]*)\n.*?^[ \t]*\1")


def needs_options(quiz: Quiz) -> bool:
    """Whether its answer cannot be recalled before the options are seen."""
    has_code = any("\n" in option.strip() for option in quiz.options)
    return has_code or len(quiz.key) > 1 or bool(_POINTS_AT_OPTIONS.search(quiz.question))


class Quizzes:
    """The quizzes in the sessions' files, each file read once and only if it is needed."""

    def __init__(self, workspace: Workspace, ledger: Ledger, graph: Graph) -> None:
        self.problems: list[str] = []
        self._workspace, self._ledger, self._graph = workspace, ledger, graph
        self._of_session = cache(self._read)
        self.reviews = {s.id for s in graph.records.sessions.values() if s.kind == REVIEW}
        asked = (quiz for session in self.reviews for quiz in self._of_session(session).values())
        self.disputed = [quiz for quiz in asked if quiz.disputed]

    def on(self, concept: Concept) -> Iterator[Quiz]:
        """Its lessons' quizzes, the longest unasked first; then one for each false belief."""
        graded = [event for event in concept.events if event.kind in GRADED]
        asked = {e.evidence.quiz_question: e.timestamp for e in graded if e.evidence}
        graded.sort(key=lambda e: asked.get(e.evidence.quiz_question, 0) if e.evidence else 0)
        for event in graded:
            if event.session not in self.reviews:
                quiz = self._of_session(event.session).get(event.entry_id or "")
                if quiz and _can_be_asked(quiz):
                    yield quiz
        beliefs = [self._graph.nodes[belief] for belief in concept.misconceptions]
        for belief in sorted(beliefs, key=lambda it: not it.knowing):
            if belief.events and not belief.failures and belief.statement != concept.statement:
                options = concept.statement, belief.statement
                yield _quiz("Which of these is true?", "", options, options[0])
        is_signalled = any(e.kind == "misconception-signaled" for e in concept.events)
        if concept.kind == "misconception" or (is_signalled and not concept.failures):
            options = ("True", "False") if concept.kind == "truth" else ("False", "True")
            why = f"It is {options[0].lower()}, though you once showed that you thought otherwise."
            yield _quiz("True or false?", concept.statement, options, why)

    def _read(self, session_id: str) -> dict[str, Quiz]:
        session = self._graph.records.sessions.get(session_id)
        if not session or not session.file:
            return {}
        folder = self._ledger.sessions_dir
        # learnharness names the file by its full path on the machine that wrote it.
        places = (folder / session.file, folder / session.file.rpartition("/")[2])
        if not (path := next((place for place in places if place.is_file()), None)):
            return {}
        try:
            entries = read_lesson(path, self._workspace.redactor).entries
        except (LearnError, OSError) as error:
            self.problems.append(f"{path}: {explain(error)}")
            return {}
        return {quiz.id: quiz for quiz in _with_their_code(entries)}


def _with_their_code(entries: tuple[Entry, ...]) -> Iterator[Quiz]:
    """A teacher often shows the code in its message, and then only asks about it."""
    code = ""
    for entry in entries:
        if isinstance(entry, Said) and entry.role == "assistant":
            blocks = [it[0] for it in _FENCED.finditer(entry.text) if it[2].strip() != "mermaid"]
            code = "".join(blocks[-1:])
        elif isinstance(entry, Quiz):
            has_code = "```" in entry.question + entry.context or "\n" in "".join(entry.options)
            if code and not has_code and _POINTS_AT_CODE.search(entry.question):
                yield replace(entry, context=f"{entry.context}\n{code}".strip())
            else:
                yield entry


def _quiz(question: str, context: str, options: tuple[str, str], explanation: str) -> Quiz:
    """The first option is the right one."""
    return Quiz(
        *("", 0, "", question, context, options, options[:1], ()),
        outcome="unanswered",
        note="",
        explanation=explanation,
        disputed=False,
    )


def _can_be_asked(quiz: Quiz) -> bool:
    distinct = set(quiz.options) - {""}
    has_choice = 2 <= len(distinct) == len(quiz.options) <= MOST_OPTIONS
    return bool(quiz.question and quiz.key and has_choice) and not quiz.disputed
