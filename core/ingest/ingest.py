"""Lessons and plans into the ledgers: one batch a session, holding only what is new."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal

from ..clock import iso, parse_time
from ..errors import (
    CredentialsError,
    LearnError,
    NetworkError,
    NotFoundError,
    TimedOutError,
    explain,
)
from ..files import write_atomic
from ..knowledge.history import History
from ..knowledge.ledger import Ledger
from ..knowledge.schema import (
    LEDGERS,
    REVIEW,
    Batch,
    Mapping,
    Node,
    Reading,
    Record,
    Session,
    content_id,
    now,
)
from ..lessons.normalize import Lesson, normalize
from ..lessons.plan import find_plans
from ..lessons.session_file import NotASessionError, SessionFile, read_session
from ..paths import with_tilde
from ..redaction.redact import Redactor
from ..text import counted
from .by_rule import extract_by_rule
from .course_lesson import extract_course_lesson, route_of
from .earlier_ingest import Before, ModelReading, beside_earlier_reading, new_nodes, not_yet_decided
from .extraction import ExtractedNode, Extraction, MergeDecision, Origin, to_records
from .matching import Matcher
from .plan_file import PlanFile, read_plan_file
from .recalls import extract_review, tied_to_mistake

SAMPLE_LESSONS = Path(__file__).parents[2] / "data" / "lessons"
_PLAN_SUFFIXES = (".mmd", ".mermaid", ".md", ".markdown")
Status = Literal["ingested", "unchanged", "skipped", "failed"]


@dataclass(frozen=True)
class ModelSteps:
    """The steps that a model takes over. A `LearnError` from either leaves the ledgers alone."""

    model: str
    extract: Callable[[Lesson], Extraction]
    """Is given a redacted lesson."""
    merge: Callable[[Sequence[ExtractedNode], Sequence[Node]], Sequence[MergeDecision]]
    """Is given the new nodes that equal no statement, and the nodes of all other sessions."""
    resume: Callable[[Lesson, ModelReading], Extraction] | None = None
    """In place of `extract`, for a lesson that a model has read in part."""


@dataclass
class Ingested:
    """What became of one file."""

    path: Path
    status: Status = "unchanged"
    session: str = ""
    topic: str = ""
    reason: str = ""
    batch: str | None = None
    added: Counter[str] = field(default_factory=Counter)
    """How many records each ledger gained."""
    superseded: int = 0
    problems: list[str] = field(default_factory=list)
    error: Exception | None = None

    @property
    def gains(self) -> str:
        nouns = {"nodes": "node", "edges": "edge", "events": "event", "mappings": "merge decision"}
        parts = [
            counted(self.added[name], noun) for name, noun in nouns.items() if self.added[name]
        ]
        parts += [f"{self.superseded:,} withdrawn"] if self.superseded else []
        return ", ".join(parts) or "nothing new"


def find_files(ledger: Ledger, paths: Sequence[str | os.PathLike[str]] = ()) -> list[Path]:
    """Files as named, and the sessions and `.mmd` plans in folders. By default, `sessions/`."""
    found: list[Path] = []
    for path in [Path(path).expanduser() for path in paths] or [ledger.sessions_dir]:
        if path.is_dir():
            inside = path.rglob("*")
            found += sorted(p for p in inside if p.suffix.lower() in (".jsonl", ".mmd"))
        elif paths:
            found.append(path)
    return list({os.path.realpath(path): path for path in found}.values())


def ingest(
    ledger: Ledger, files: Iterable[Path], redactor: Redactor, steps: ModelSteps | None = None
) -> Iterator[Ingested]:
    """One result a file. A bad file never stops the rest; a model out of reach does."""
    ingestion = _Ingestion(ledger, redactor, steps)
    for path in files:
        result = Ingested(path)
        try:
            ingestion.take(result)
        except NotASessionError as error:
            result.status, result.reason, result.error = "skipped", str(error), error
        except (LearnError, OSError, UnicodeDecodeError, RecursionError) as error:
            result.status, result.reason, result.error = "failed", explain(error), error
        yield result
        if isinstance(result.error, CredentialsError | NetworkError | TimedOutError):
            return


def ingest_samples(ledger: Ledger) -> list[Ingested]:
    """The lessons that ship with the product, with no model."""
    return list(ingest(ledger, find_files(ledger, [SAMPLE_LESSONS]), Redactor()))


def ingest_plan(ledger: Ledger, path: Path, plan: PlanFile, redactor: Redactor) -> Ingested:
    """A plan that was read from `path` by other means, as a course is."""
    result = Ingested(path)
    _Ingestion(ledger, redactor, None).take_plan(result, plan)
    return result


class _Ingestion:
    def __init__(self, ledger: Ledger, redactor: Redactor, steps: ModelSteps | None) -> None:
        self._ledger = ledger
        self._redactor = redactor
        self._steps = steps
        self._matcher = Matcher(ledger)

    def take(self, result: Ingested) -> None:
        if not result.path.exists():
            raise NotFoundError("no such file or folder")
        if result.path.suffix.lower() in _PLAN_SUFFIXES:
            self.take_plan(result, read_plan_file(result.path, self._redactor))
        else:
            self._take_session(result)

    def take_plan(self, result: Ingested, plan: PlanFile) -> None:
        result.session, result.topic = plan.extraction.session, plan.title
        result.problems = plan.problems
        with self._ledger.writing() as history:
            if _was_retracted(history, result):
                return
            before = Before.of(history, result.session)
            first = before.held.get(result.session)
            session = Session(
                id=result.session,
                started_at=first.started_at if isinstance(first, Session) else iso(now() // 1000),
                topic=plan.title,
                file=self._redactor.redact(with_tilde(os.path.realpath(result.path))),
                kind="plan",
            )
            origin = Origin(round(parse_time(session.started_at) * 1000))
            decisions, _ = self._matcher.equal(
                result.session, new_nodes(plan.extraction, before.held)
            )
            records = [session, *to_records(plan.extraction, decisions, origin)]
            fingerprint = content_id("read", plan.extraction.model_dump_json())
            reading = Reading(session=result.session, fingerprint=fingerprint, entries=0)
            self._commit(result, before, records, reading)

    def _take_session(self, result: Ingested) -> None:
        file = read_session(result.path)
        result.session, result.problems = str(file.header["id"]), file.problems
        history = self._ledger.history()
        before = Before.of(history, result.session)
        if not before.held and not holds_lesson(normalize(file)):
            result.status, result.reason = "skipped", "holds no quiz and no plan"
            return
        file = file.redacted(self._redactor)
        lesson = normalize(file)
        result.topic = lesson.topic
        if _was_retracted(history, result):
            return
        if before.reading and len(file.lines) + len(file.problems) < before.reading.entries:
            result.reason = "a longer copy of this session is in the graph already"
            return
        kept_as = self._keep(file)
        exact = _exact_reader(file, lesson)
        steps = None if before.foreign or exact else self._steps
        model = steps.model if steps else None
        if before.is_current(lesson.fingerprint, model):
            return

        # A model may take minutes, so it works before the lock is taken.
        if steps and steps.resume and (earlier := ModelReading.last(history, before, file)):
            extraction = steps.resume(lesson, earlier)
        else:
            extraction = (steps.extract if steps else exact or extract_by_rule)(lesson)
        extraction = extraction.model_copy(update={"session": lesson.id})
        kept: list[Record] = []
        if not steps and before.read_by_model:
            extraction, kept = beside_earlier_reading(extraction, lesson, before)
        if about := file.header.get("about"):
            extraction = tied_to_mistake(extraction, lesson, str(about), history)
        judged = self._judge_merges(steps, extraction, before, history) if steps else ()

        session = Session(
            id=lesson.id,
            started_at=iso(lesson.started_at / 1000),
            topic=lesson.topic,
            file=kept_as,
            kind=lesson.kind,
        )
        origin = Origin(lesson.started_at, {entry.id: entry.time for entry in lesson.entries})
        reading = Reading(
            session=lesson.id, fingerprint=lesson.fingerprint, entries=len(file.lines), model=model
        )
        with self._ledger.writing() as history:
            if Before.of(history, lesson.id).reading != before.reading:
                result.reason = "another ingest took it meanwhile"
                return
            equal, _ = self._matcher.equal(lesson.id, new_nodes(extraction, before.held))
            records = [*to_records(extraction, [*equal, *judged], origin), *kept]
            self._commit(
                result, before, [*records, *([] if before.foreign else [session])], reading
            )

    def _judge_merges(
        self, steps: ModelSteps, extraction: Extraction, before: Before, history: History
    ) -> Sequence[MergeDecision]:
        """The model's word on each new node that no other session holds in the same words."""
        unjudged = new_nodes(extraction, before.held if before.read_by_model else ())
        _, unmatched = self._matcher.equal(extraction.session, unjudged)
        others = self._matcher.others(extraction.session)
        judged = steps.merge(unmatched, others) if unmatched and others else ()
        return not_yet_decided(judged, extraction, history)

    def _keep(self, file: SessionFile) -> str:
        """The session's name under `sessions/`, where it is copied so that evidence can open it."""
        folder = self._ledger.sessions_dir.resolve()
        if file.path.resolve().is_relative_to(folder):
            return str(file.path.resolve().relative_to(folder))
        session = str(file.header["id"])
        name = session if re.fullmatch(r"\w[\w-]{0,99}", session) else content_id("s", session)
        copy, text = folder / f"{name}.jsonl", file.text()
        if copy.exists():
            if copy.read_bytes() == text.encode():
                return copy.name
            if {line["id"] for line in read_session(copy).lines} - {ln["id"] for ln in file.lines}:
                # Either this file lost a line, or the lesson was resumed from the copy.
                raise LearnError(f"it lacks entries that {copy} has; ingest that file instead")
        write_atomic(copy, text)
        return copy.name

    def _commit(
        self, result: Ingested, before: Before, records: list[Record], reading: Reading
    ) -> None:
        wanted = {record.id: record for record in records}
        # A merge is decided once, so that one that was undone is not made again.
        for mapping in before.held.values():
            if isinstance(mapping, Mapping) and mapping.node in wanted:
                wanted[mapping.id] = mapping
                if mapping.edge in before.held:
                    wanted[mapping.edge] = before.held[mapping.edge]
        new = [r for r in wanted.values() if not _is_same(r, before.held.get(r.id))]
        gone = before.held.keys() - wanted.keys()
        if not (new or gone or reading.model):
            return
        follows = before.chain[-1].id if before.chain else None
        reading = replace(reading, follows=follows, holds=len(wanted))
        history = self._ledger.history()
        batch = self._ledger.commit("ingest", new, supersedes=gone, reading=reading)
        if undone := history.retracted().get(batch.id):
            result.status, result.reason = "skipped", _how_to_restore(undone)
            return
        self._matcher.update(new, gone)
        result.status, result.batch, result.superseded = "ingested", batch.id, len(gone)
        result.added.update(LEDGERS[type(r)] for r in new if r.id not in before.held)


def _exact_reader(file: SessionFile, lesson: Lesson) -> Callable[[Lesson], Extraction] | None:
    """For a session that says what each quiz tests, where a model has nothing to add."""
    if lesson.kind == REVIEW:
        return extract_review
    return partial(extract_course_lesson, file) if route_of(file) else None


def holds_lesson(lesson: Lesson) -> bool:
    if lesson.kind != "lesson":
        return lesson.kind == REVIEW and bool(lesson.quizzes)
    return bool(lesson.quizzes or (not lesson.used_other_tools and find_plans(lesson)))


def _was_retracted(history: History, result: Ingested) -> bool:
    if retraction := history.retracted().get(result.session):
        result.status, result.reason = "skipped", _how_to_restore(retraction)
    return retraction is not None


def _how_to_restore(retraction: Batch) -> str:
    return f"it was retracted; `learn-tui retract {retraction.id}` brings it back"


def _is_same(record: Record, held: Record | None) -> bool:
    return held is not None and replace(record, batch=held.batch) == held
