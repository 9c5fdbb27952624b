"""A lesson that the user's own agent teaches. We keep the record and grade, and call no model.

The file is the whole state, and joins the graph after each plan and each answer. So a lesson
outlives the server, and one that is never ended loses nothing.
"""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import LearnError, NotFoundError, UsageError
from ..ingest.ingest import holds_lesson, ingest
from ..knowledge.ledger import Ledger
from ..knowledge.lookup import find_node
from ..learnings.workspace import Workspace
from ..lessons.normalize import Lesson, Quiz, normalize
from ..lessons.plan import find_plans, statements
from ..lessons.plan_writing import PlannedStep, plan_block
from ..lessons.quiz import QuizCall, outcome_in_words, read_call
from ..lessons.session_file import SessionFile, read_session
from ..lessons.session_log import SessionLog
from ..llm.prompt import prompt
from ..text import printable
from .briefing import briefed, graph_for_agents, lesson_on
from .live import BACKGROUND, LessonRequest, LiveLesson, OpenQuestion
from .outline import outline

MOST_CHARACTERS, MOST_ENTRIES = 10_000, 1_000
_MOST_UNFINISHED, _MOST_RECALLED = 6, 20
DONT_KNOW = "I don't know"
_TAUGHT_BY = "taught_by"
# A lesson's file refuses a second writer, and an agent may send its calls side by side.
_ONE_CALL = threading.Lock()

Answer = dict[str, Any]


@dataclass(frozen=True)
class AskedQuiz:
    """What the learner may see before answering."""

    id: str
    question: str
    choices: dict[str, str]
    """By letter, since options are often numbers. The last is "I don't know"."""

    @property
    def lines(self) -> list[str]:
        return [f"{letter}. {label}" for letter, label in self.choices.items()]

    def letter_of(self, choice: object) -> str | None:
        """From a letter, a whole line as it was shown, or an option's own words."""
        if choice in self.lines:
            return str(choice)[0]
        letter = str(choice).strip(" .()").upper()
        by_label = {label: letter for letter, label in self.choices.items()}
        return letter if letter in self.choices else by_label.get(str(choice).strip())

    def for_showing(self) -> Answer:
        """Where the learner can be asked directly, but a form would not show all of the quiz."""
        return self.for_relay() | {
            "status": "show_first",
            "next": "Show `ask` as it is, then call collect_answer in the same turn.",
        }

    def for_relay(self) -> Answer:
        return {
            "status": "waiting",
            "quiz_id": self.id,
            "ask": "\n\n".join([self.question, "\n".join(self.lines)]),
            "next": "Show `ask` as it is and end your turn. Then give the letter that the learner "
            "chose to relay_answer.",
        }


class AgentLessons:
    def __init__(self, workspace: Workspace, ledger: Ledger, agent: str) -> None:
        workspace.require_redaction()
        self._redactor, self._ledger, self._agent = workspace.redactor, ledger, agent
        self._workspace = workspace

    def start(self, topic: str, node: str = "") -> Answer:
        _within_limit(topic, node)
        if not (topic.strip() or node.strip()):
            raise UsageError("give a topic, or a node from what_next")
        graph = graph_for_agents(self._ledger, self._workspace)
        if node.strip():
            request = lesson_on(graph, find_node(graph, node), quote_errors=False)
            request = replace(request, topic=topic.strip() or request.topic)
        else:
            request = briefed(graph, LessonRequest(topic), quote_errors=False)
        lesson = LiveLesson.start(request, self._ledger.sessions_dir, self._redactor)
        with closing(lesson.log) as log:
            log.append("custom", customType=_TAUGHT_BY, data={"agent": self._agent})
        return _handover(log)

    def resume(self, lesson_id: str = "", shows_forms: bool = False) -> Answer:
        """Where a lesson stands, for an agent that has not seen it: by default the latest."""
        unfinished = list(islice(self._unfinished(), _MOST_UNFINISHED))
        if not (lesson_id or unfinished):
            raise NotFoundError("no lesson is unfinished; call start_lesson")
        with self._open(lesson_id or unfinished[0].id) as lesson:
            read, question = lesson.read(), lesson.open_call()
            answer = _handover(lesson.log) | {
                "topic": read.topic,
                "outline": _outline(lesson),
                "latest_quizzes": [
                    {"question": it.question, "outcome": it.outcome, "answer": it.answer}
                    for it in read.quizzes[-_MOST_RECALLED:]
                ],
                "other_unfinished": {it.id: it.topic for it in unfinished if it.id != read.id},
                "next": "Remind them where the lesson stands, and go on from there.",
            }
            if question and isinstance(question.call, QuizCall):
                asked = _as_asked(question)
                answer["open_quiz"] = asked.for_showing() if shows_forms else asked.for_relay()
            return answer | self._ingest(lesson)

    def plan(self, lesson_id: str, approach: str, steps: Sequence[PlannedStep]) -> Answer:
        _within_limit(approach)
        block = plan_block(steps, self._redactor)
        with self._open(lesson_id) as lesson:
            _skip_open_quiz(lesson)
            _say(lesson, block)
            # A further plan counts only if its turn ends, with no quiz straight after it.
            _say(lesson, approach.strip() or "This is the plan.")
            return {
                "outline": _outline(lesson),
                "next": "Show the outline, ask whether it suits them, and end your turn.",
            } | self._ingest(lesson)

    def ask(self, lesson_id: str, arguments: Answer, teaching: str = "") -> AskedQuiz:
        """`arguments` are those of a `QuizCall`. A quiz that is still open counts as skipped."""
        quiz = read_call(QuizCall.tool, arguments)
        assert isinstance(quiz, QuizCall)
        labels = (option.label for option in quiz.options)
        _within_limit(teaching, "".join([quiz.question, quiz.details, quiz.explanation, *labels]))
        with self._open(lesson_id) as lesson:
            plans = find_plans(lesson.read())
            steps = statements(plans[-1].chart) if plans else {}
            if quiz.step and quiz.step not in steps:
                known = ", ".join(steps) or "none until plan_lesson is called"
                raise UsageError(f"the plan has no such step; its steps are {known}")
            _skip_open_quiz(lesson)
            if teaching.strip():
                heading = f"### {quiz.step}: {steps[quiz.step]}\n\n" if quiz.step else ""
                _say(lesson, heading + teaching.strip())
            lesson.log.ask(quiz)
            if not (question := lesson.open_call()):
                raise UsageError("two options are the same once their secrets are redacted")
            return _as_asked(question)

    def waiting(self, lesson_id: str, quiz_id: str) -> AskedQuiz:
        with self._open(lesson_id) as lesson:
            return _as_asked(_still_open(lesson, quiz_id))

    def answer(
        self, lesson_id: str, quiz_id: str, choice: str, note: str = "", *, relayed: bool
    ) -> Answer:
        _within_limit(note)
        with self._open(lesson_id) as lesson:
            question = _still_open(lesson, quiz_id)
            assert isinstance(question.call, QuizCall)
            asked = _as_asked(question)
            if not (letter := asked.letter_of(choice)):
                raise UsageError(f"give one of the letters {', '.join(asked.choices)}")
            picked = [n for n, it in enumerate(list(asked.choices)[:-1], 1) if it == letter]
            details = question.call.graded(picked, note)
            details |= {"relayedBy": self._agent} if relayed else {}
            details = lesson.log.result(question.block, details)["message"]["details"]
            return {
                "status": "answered",
                "quiz_id": quiz_id,
                "correct": details["correct"],
                "outcome": outcome_in_words(details),
                "explanation": details["explanation"],
            } | self._ingest(lesson)

    def decline(self, lesson_id: str, quiz_id: str) -> Answer:
        with self._open(lesson_id) as lesson:
            question = _still_open(lesson, quiz_id)
            lesson.log.result(question.block, question.call.skipped())
        return {
            "status": "skipped",
            "next": "The learner declined this quiz, so it does not count. Ask how to go on.",
        }

    def dispute(self, lesson_id: str, reason: str) -> Answer:
        """The latest answer no longer counts."""
        _within_limit(reason)
        with self._open(lesson_id) as lesson:
            entries = lesson.read().entries
            answered = [e for e in entries if isinstance(e, Quiz) and e.outcome != "unanswered"]
            if not answered:
                raise UsageError("no quiz of this lesson has been answered")
            if not answered[-1].disputed:
                lesson.log.dispute(answered[-1].id, reason)
            return {"no_longer_counts": answered[-1].question} | self._ingest(lesson)

    def end(self, lesson_id: str, summary: str = "") -> Answer:
        _within_limit(summary)
        with self._open(lesson_id, may_be_full=True) as lesson:
            _skip_open_quiz(lesson)
            if summary.strip() and len(lesson.log.file.lines) < MOST_ENTRIES:
                _say(lesson, summary.strip())
            trouble, quizzes = self._ingest(lesson), lesson.read().quizzes
            return {
                "in_graph": lesson_id in self._ledger.session_ids(),
                "quizzes": len(quizzes),
                "right": sum(quiz.outcome == "right" for quiz in quizzes),
                "outline": _outline(lesson),
                "next": "The lesson is in learn-tui's Lessons tab. `learn-tui review` asks its "
                "quizzes again as they fall due.",
            } | trouble

    @contextmanager
    def _open(self, lesson_id: str, may_be_full: bool = False) -> Iterator[LiveLesson]:
        """Only a lesson that an agent started, so none can write in the user's other lessons."""
        unknown = NotFoundError(
            "no such lesson; give the lesson_id that start_lesson returned, or call resume_lesson"
        )
        files = self._ledger.sessions_dir.glob("*.jsonl")
        if not (path := next((it for it in files if it.stem.endswith(f"_{lesson_id}")), None)):
            raise unknown
        with _ONE_CALL, closing(SessionLog(path, self._redactor)) as log:
            if not _is_an_agents(log.file):
                raise unknown
            if len(log.file.lines) >= MOST_ENTRIES and not may_be_full:
                raise UsageError(f"a lesson holds {MOST_ENTRIES:,} entries; end it, start another")
            yield LiveLesson(log)

    def _unfinished(self) -> Iterator[Lesson]:
        """Agents' lessons whose goal has not passed, the one last worked on first."""
        retracted = self._ledger.history().retracted()
        files = filter(Path.is_file, self._ledger.sessions_dir.glob("*.jsonl"))
        for path in sorted(files, key=lambda it: (it.stat().st_mtime_ns, it), reverse=True):
            with suppress(LearnError, OSError):  # the Lessons tab names a file that cannot be read
                file = read_session(path)
                if not _is_an_agents(file) or file.header["id"] in retracted:
                    continue
                lesson = normalize(file.redacted(self._redactor))
                steps = outline(lesson)
                if holds_lesson(lesson) and not (steps and steps[-1].progress == "checked"):
                    yield lesson

    def _ingest(self, lesson: LiveLesson) -> Answer:
        """A fault here must not hide a grade that is on disk already."""
        [result] = ingest(self._ledger, [lesson.log.path], self._redactor)
        if result.status != "failed":
            return {}
        reason = self._redactor.redact(result.reason)
        return {"problem": f"Saved, but not in the graph until `learn-tui ingest`: {reason}"}


def _is_an_agents(file: SessionFile) -> bool:
    return any(line.get("customType") == _TAUGHT_BY for line in file.lines)


def _handover(log: SessionLog) -> Answer:
    shared = prompt("teacher")
    told = (it.get("content") for it in log.file.lines if it.get("customType") == BACKGROUND)
    return {
        "lesson_id": log.id,
        "method": prompt("agent_teacher") + shared[shared.index("# The lesson") :],
        "background": f"<background>\n{next(told, 'Nothing is on record yet.')}\n</background>",
    }


def _within_limit(*texts: str) -> None:
    if any(len(text) > MOST_CHARACTERS for text in texts):
        raise UsageError(f"a text, or a quiz in all, can hold {MOST_CHARACTERS:,} characters")


def _say(lesson: LiveLesson, text: str) -> None:
    lesson.log.assistant([{"type": "text", "text": text}], stopReason="stop")


def _skip_open_quiz(lesson: LiveLesson) -> None:
    while question := lesson.open_call():
        lesson.log.result(question.block, question.call.skipped())


def _still_open(lesson: LiveLesson, quiz_id: str) -> OpenQuestion:
    question = lesson.open_call()
    if not question or question.block["id"] != quiz_id or not isinstance(question.call, QuizCall):
        raise UsageError("that quiz is not open: it was answered, or a later call replaced it")
    return question


def _as_asked(question: OpenQuestion) -> AskedQuiz:
    call = question.call
    labels = [*(printable(option.label) for option in call.options), DONT_KNOW]
    text = printable(f"{call.question}\n\n{call.details}".strip())
    return AskedQuiz(question.block["id"], text, dict(zip("ABCDEFGHIJ", labels, strict=False)))


def _outline(lesson: LiveLesson) -> list[Answer]:
    return [
        {"id": it.name, "statement": it.statement, "rests_on": it.rests_on, "state": it.progress}
        for it in outline(lesson.read())
    ]
