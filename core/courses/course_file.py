"""Reading a course: Markdown with a heading for each proposition. Nothing in it is ever run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import LearnError, explain
from ..files import read_text
from ..lessons.quiz import MOST_OPTIONS, Option, QuizCall

MAX_COURSE_BYTES = 2**20
SLUG = r"[a-z0-9][a-z0-9_-]*"
_Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class Proposition:
    slug: str
    statement: str
    needs: tuple[str, ...]
    explanation: str
    quizzes: tuple[QuizCall, ...]
    """The first probes, and the others check."""


@dataclass
class Course:
    name: str
    path: Path
    title: str = ""
    summary: str = ""
    propositions: dict[str, Proposition] = field(default_factory=dict)
    """By slug, each after all that it needs."""
    problems: list[str] = field(default_factory=list)

    def route(self, goal: str = "") -> list[Proposition]:
        """The goal and all that it rests on, in order. Without a goal, the whole course."""
        wanted = {goal} if goal else set(self.propositions)
        for proposition in reversed(self.propositions.values()):
            if proposition.slug in wanted:
                wanted.update(proposition.needs)
        return [it for it in self.propositions.values() if it.slug in wanted]


class _LineError(Exception):
    def __init__(self, number: int, reason: str) -> None:
        super().__init__(f"{number}: {reason}")


def read_course(path: Path) -> Course:
    """A faulty proposition is named in `problems` and left out; the others stay."""
    course = Course(path.stem.lower(), path, title=path.stem)
    try:
        (head, *sections) = _sections(read_text(path, MAX_COURSE_BYTES), course)
    except (LearnError, OSError, UnicodeDecodeError) as error:
        course.problems.append(f"{path}: {explain(error)}")
        return course
    opening = "\n".join(text for _, text in head)
    if title := re.search(r"(?m)^# +(\S.*)", opening):
        course.title, opening = title[1], opening[title.end() :]
    course.summary = opening.strip()
    seen: set[str] = set()
    for section in sections:
        try:
            proposition = _proposition(section, course, seen)
            course.propositions[proposition.slug] = proposition
        except _LineError as error:
            course.problems.append(f"{path}:{error}; this proposition is left out")
    if not sections:
        course.problems.append(f"{path}:1: no proposition; each starts with `## slug: Statement`")
    return course


def _sections(text: str, course: Course) -> list[_Lines]:
    sections: list[_Lines] = [[]]
    lines = [(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1)]
    for number, line, is_code in _fenced(lines):
        if re.match(r"##(?!#)", line) and not is_code:
            sections.append([])
        sections[-1].append((number, line))
    fences = [number for number, line in lines if _is_fence(line)]
    if len(fences) % 2:
        course.problems.append(f"{course.path}:{fences[-1]}: a ``` here or above is never closed")
    return sections


def _is_fence(line: str) -> bool:
    return line.lstrip().startswith("```")


def _fenced(lines: _Lines) -> Iterator[tuple[int, str, bool]]:
    """With whether each line is code. Only a bare fence closes, so an open one ends at the next."""
    inside = False
    for number, line in lines:
        if _is_fence(line):
            inside = not inside or bool(line.strip("` \t"))
        yield number, line, inside or _is_fence(line)


def _proposition(section: _Lines, course: Course, seen: set[str]) -> Proposition:
    (start, heading), *body = section
    if not (named := re.fullmatch(rf"(?i)##\s*({SLUG})\s*:\s*(\S.*)", heading)):
        raise _LineError(start, "a heading reads `## slug: Statement`")
    slug = named[1].lower()
    if slug in seen:
        raise _LineError(start, f"`{slug}` is used twice")
    earlier = set(seen)
    seen.add(slug)
    needs: list[str] = []
    prose: list[str] = []
    quizzes: list[_Lines] = []
    for number, line, is_code in _fenced(body):
        if not is_code and re.match(r"\s*\?\s", line):
            quizzes.append([])
        if quizzes:
            quizzes[-1].append((number, line))
        elif not is_code and (listed := re.match(r"(?i)\s*needs\s*:(.*)", line)):
            needs += re.findall(r"[^\s,;`]+", listed[1].lower())
            if unknown := [need for need in needs if need not in earlier]:
                raise _LineError(number, f"it needs `{unknown[0]}`, which does not stand above it")
        else:
            prose.append(line)
    if not (explanation := "\n".join(prose).strip()):
        raise _LineError(start, f"`{slug}` has no explanation")
    if len(quizzes) < 2:
        raise _LineError(start, f"`{slug}` needs two quizzes, each starting with `? `")
    sound = tuple(need for need in dict.fromkeys(needs) if need in course.propositions)
    return Proposition(slug, named[2], sound, explanation, tuple(_quiz(q, slug) for q in quizzes))


def _quiz(lines: _Lines, slug: str) -> QuizCall:
    (start, question), *rest = lines
    details: list[str] = []
    marked: list[list[str]] = []
    for number, line, is_code in _fenced(rest):
        if not is_code and (mark := re.match(r"\s*([-+=])\s+(.*)", line)):
            marked.append([mark[1], mark[2]])
        elif not marked:
            details.append(line)
        elif line[:1].isspace():
            marked[-1][1] += f" {line.strip()}"
        elif line:
            raise _LineError(number, "a quiz's line starts with `+ `, `- `, `= ` or an indent")
    right, wrong, why = ([text for mark, text in marked if mark == sign] for sign in "+-=")
    if len(right) != 1 or not wrong or not why:
        raise _LineError(start, "a quiz has one `+ right`, some `- wrong` and a `= reason`")
    try:
        return QuizCall(
            question=question.strip()[1:],
            details="\n".join(details),
            multi_select=False,
            options=[Option(label=label, value="", description="") for label in right + wrong],
            correct_answer=right,
            explanation=" ".join(why),
            shuffle=True,
            step=slug,
        )
    except ValueError:
        raise _LineError(start, f"a quiz has 2 to {MOST_OPTIONS} options, all different") from None
