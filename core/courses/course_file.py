"""Reading a course: Markdown with a heading for each proposition. Nothing in it is ever run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import LearnError, explain
from ..files import read_text
from ..knowledge.schema import statement_key
from ..lessons.quiz import MOST_OPTIONS, Option, QuizCall

MAX_COURSE_BYTES = 2**20
MOST_PROPOSITIONS = 500
_SLUG = r"[a-z0-9][a-z0-9_-]*"
_HEADING = re.compile(rf"(?i)##\s*({_SLUG})\s*:\s*(\S.*)")
_NEEDS = re.compile(r"(?i)[\s*_]*needs[\s*_]*:(.*)")
# A rule or a comment, as Markdown has between sections.
_DIVIDER = re.compile(r"-{3,}|\*{3,}|<!--.*-->")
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
        (head, *sections) = _sections(read_text(path, MAX_COURSE_BYTES))
    except (LearnError, OSError, UnicodeDecodeError) as error:
        course.problems.append(f"{path}: {explain(error)}")
        return course
    if len(sections) > MOST_PROPOSITIONS:
        start = sections[MOST_PROPOSITIONS][0][0]
        course.problems.append(f"{path}:{start}: a course ends at {MOST_PROPOSITIONS} propositions")
    opening = "\n".join(text for _, text in head)
    if title := re.search(r"(?m)^# +(\S.*)", opening):
        course.title, opening = title[1], opening[title.end() :]
    course.summary = _unwrapped(opening)
    seen: set[str] = set()
    stated: dict[str, str] = {}
    for section in sections[:MOST_PROPOSITIONS]:
        try:
            proposition = _proposition(section, course, seen)
            twin = stated.setdefault(statement_key(proposition.statement), proposition.slug)
            if twin != proposition.slug:  # They would be one node of the graph.
                raise _LineError(section[0][0], f"`{twin}` says the same")
            course.propositions[proposition.slug] = proposition
        except _LineError as error:
            course.problems.append(f"{path}:{error}; this proposition is left out")
    if not sections:
        course.problems.append(f"{path}:1: no proposition; each starts with `## slug: Statement`")
    return course


def _sections(text: str) -> list[_Lines]:
    """A proposition's heading counts even in code, so that an open fence spoils only its own."""
    sections: list[_Lines] = [[]]
    is_code = False
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        is_code ^= _is_fence(line)
        if _HEADING.match(line) or (re.match(r"##(?!#)", line) and not is_code):
            sections.append([])
            is_code = False
        sections[-1].append((number, line))
    return sections


def _is_fence(line: str) -> bool:
    return bool(re.fullmatch(r"\s*(?:```|~~~)[^`]*", line))


def _fenced(lines: _Lines) -> Iterator[tuple[int, str, bool]]:
    """With whether each line is code."""
    opened = 0
    for number, line in lines:
        yield number, line, bool(opened) or _is_fence(line)
        if _is_fence(line):
            if opened and line.strip("`~ \t"):
                break
            opened = 0 if opened else number
    if opened:
        raise _LineError(opened, "this code block is never closed")


def _unwrapped(markdown: str) -> str:
    """A paragraph as one line, since the screen is not as wide as the file."""
    lines: list[str] = []
    is_code = is_open = False
    for line in markdown.strip().split("\n"):
        is_code ^= _is_fence(line)
        is_prose = bool(line) and not (is_code or _is_fence(line) or re.match(r"\s*[#|]", line))
        if is_prose and is_open and not re.match(r"\s*(?:[-*+>]|\d+\.) ", line):
            lines[-1] += f" {line.strip()}"
        else:
            lines.append(line)
        is_open = is_prose
    return "\n".join(lines)


def _proposition(section: _Lines, course: Course, seen: set[str]) -> Proposition:
    (start, heading), *body = section
    if not (named := _HEADING.match(heading)):
        # What needs it is not at fault too.
        seen.update(re.findall(_SLUG, heading.lower())[:1])
        raise _LineError(start, "a heading reads `## slug: Statement`")
    slug = named[1].lower()
    if slug in seen:
        raise _LineError(start, f"`{slug}` is used twice")
    seen.add(slug)
    needs: list[str] = []
    prose: list[str] = []
    quizzes: list[_Lines] = []
    for number, line, is_code in list(_fenced(body)):
        if not is_code and re.match(r"\s*\?\s", line):
            quizzes.append([])
        if quizzes:
            quizzes[-1].append((number, line))
        elif not is_code and (listed := _NEEDS.match(line)):
            needs += _slugs_in(listed[1], seen)
            if unknown := [need for need in needs if need not in seen or need == slug]:
                raise _LineError(number, f"it needs `{unknown[0]}`, which does not stand above it")
        else:
            prose.append(line)
    if not (explanation := _unwrapped("\n".join(prose))):
        raise _LineError(start, f"`{slug}` has no explanation")
    if len(quizzes) < 2:
        raise _LineError(start, f"`{slug}` needs two quizzes, each starting with `? `")
    sound = tuple(need for need in dict.fromkeys(needs) if need in course.propositions)
    return Proposition(slug, named[2], sound, explanation, tuple(_quiz(q, slug) for q in quizzes))


def _slugs_in(listed: str, seen: set[str]) -> list[str]:
    words = (
        word if word in seen else word.strip("_")
        for word in re.findall(r"[^\s,;.`*]+", listed.lower())
    )
    return [it for it in words if it in seen or it not in ("", "and", "none", "nothing", "-")]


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
        elif line and not _DIVIDER.fullmatch(line):
            raise _LineError(number, "a quiz's line starts with `+ `, `- `, `= ` or an indent")
    right, wrong, why = ([text for mark, text in marked if mark == sign] for sign in "+-=")
    if len(right) != 1 or not wrong or not why:
        raise _LineError(start, "a quiz has one `+ right`, some `- wrong` and a `= reason`")
    try:
        return QuizCall(
            question=question.strip()[1:],
            details=_unwrapped("\n".join(details)),
            multi_select=False,
            options=[Option(label=label, value="", description="") for label in right + wrong],
            correct_answer=right,
            explanation=" ".join(why),
            shuffle=True,
            step=slug,
        )
    except ValueError:
        raise _LineError(start, f"a quiz has 2 to {MOST_OPTIONS} options, all different") from None
