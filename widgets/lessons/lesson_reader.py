"""Past lessons: the list of them, and one to read entry by entry."""

import re
from collections.abc import Container
from contextlib import suppress

from textual.content import Content

from ...core.clock import ago
from ...core.errors import LearnError
from ...core.knowledge.wording import Badge, option_markdown, prose_and_code
from ...core.lessons.mermaid import Flowchart, parse_flowchart
from ...core.lessons.normalize import Entry, Lesson, Question, Quiz
from ...core.teaching.lesson_list import LessonSummary
from ...core.teaching.outline import steps_of
from ...core.text import printable
from ..card_list import CardList, hang
from ..node_text import CODE, glyph, inline, muted, word

_MOST_COLUMNS = 100
_RIGHT, _WRONG = Badge("✓", "right", "good"), Badge("✗", "wrong", "bad")
_OUTCOMES = {
    "right": _RIGHT,
    "wrong": _WRONG,
    "dont-know": Badge("?", "you did not know", "warn"),
    "unanswered": Badge("·", "not answered", "plain"),
}


class LessonList(CardList[LessonSummary]):
    ingested: Container[str] = ()

    def draw(self, item: LessonSummary, width: int) -> list[Content]:
        facts = [item.problem or ago(item.started_at / 1000)]
        facts += [f"{item.right}/{item.quizzes} right"] if item.quizzes else []
        lines = hang(inline(item.title), width) + hang(muted(" · ".join(facts)), width)
        if item.quizzes and item.kind == "lesson" and item.id not in self.ingested:
            lines += hang(Content.styled("not in the graph", "$text-warning"), width)
        return [*lines, Content()]


class LessonReader(CardList[Entry]):
    lesson: Lesson | None = None

    def show_lesson(self, lesson: Lesson, entry_id: str | None = None) -> bool:
        """False if the lesson has no such entry on its live branch."""
        is_same = self.lesson is not None and self.lesson.id == lesson.id
        self.lesson = lesson
        places = {e.asked_in: at for at, e in enumerate(lesson.entries) if isinstance(e, Quiz)}
        places |= {entry.id: at for at, entry in enumerate(lesson.entries)}
        cursor = self.cursor if is_same else 0
        cursor = places.get(entry_id, cursor) if entry_id else cursor
        self.show(lesson.entries, cursor=cursor, keep_view=is_same and not entry_id)
        return not entry_id or entry_id in places

    def draw(self, item: Entry, width: int) -> list[Content]:
        return entry_lines(item, width)


def entry_lines(item: Entry, width: int) -> list[Content]:
    width = min(width, _MOST_COLUMNS)
    if isinstance(item, Quiz):
        lines = _quiz(item, width)
    elif isinstance(item, Question):
        lines = [*prose_lines(item.question, width), *_yours("; ".join(item.answer), width)]
    else:
        lines = (_yours if item.role == "user" else prose_lines)(item.text, width)
    return [*lines, Content()]


def _yours(text: str, width: int) -> list[Content]:
    lead = Content.styled("You ", "bold $text-accent")
    lines = prose_lines(text, width - lead.cell_length)
    return [(Content("    ") if at else lead) + line for at, line in enumerate(lines)]


def _quiz(quiz: Quiz, width: int) -> list[Content]:
    inner, outcome = width - 2, _OUTCOMES[quiz.outcome]
    lines = [line.stylize("bold") for line in prose_lines(quiz.question, inner)]
    lines += prose_lines(quiz.context, inner)
    for option in dict.fromkeys((*quiz.options, *quiz.answer)):
        is_key = option in quiz.key and outcome.tone != "plain"
        picked = option in quiz.answer
        mark = glyph(_RIGHT if is_key or quiz.outcome == "right" else _WRONG)
        you = Content.styled("  ←\xa0you" if picked else "", "$text-accent")
        lines += option_lines(option, inner, mark if is_key or picked else Content("  "), you)
    if quiz.note:
        lines += hang(inline(quiz.note).stylize("italic"), inner, muted("Note:") + " ")
    if quiz.outcome != "unanswered":
        lines += [
            line.stylize_before("$text-muted") for line in prose_lines(quiz.explanation, inner)
        ]
    head = Content.assemble(("╭ ", "$text-disabled"), "Quiz · ", word(outcome))
    if quiz.relayed_by:
        head += muted(" · relayed by your agent")
    if quiz.disputed:
        head += Content.styled(" · disputed, so it does not count", "$text-warning")
    rails = ["│ "] * (len(lines) - 1) + ["╰ "]
    body = zip(rails, lines, strict=False)
    return [head, *(Content.styled(rail, "$text-disabled") + line for rail, line in body)]


def option_lines(label: str, width: int, lead: Content, tail: Content) -> list[Content]:
    """Code keeps its lines and their indents, beside a rail that shows where the option ends."""
    if "\n" not in label.strip():
        return hang(inline(label) + tail, width, lead)
    inner = width - lead.cell_length - 2
    lines = prose_lines(option_markdown(label), inner, code_margin="") or [Content()]
    if lines[-1].cell_length + tail.cell_length <= inner:
        lines[-1] += tail
    else:
        lines += hang(tail, inner)
    rails = ["┌ ", *["│ "] * (len(lines) - 2), "└ "] if len(lines) > 1 else [""]
    blank = Content(" " * lead.cell_length)
    return [
        (blank if at else lead) + Content.styled(rail, "$text-disabled") + line
        for at, (rail, line) in enumerate(zip(rails, lines, strict=True))
    ]


def prose_lines(markdown: str, width: int, code_margin: str = "  ") -> list[Content]:
    lines: list[Content] = []
    for at, part in enumerate(prose_and_code(printable(markdown))):
        is_code = at % 2
        chart = None
        with suppress(LearnError):  # Past the parser's limits, it is shown as code.
            chart = parse_flowchart(part) if is_code else None
        if chart and chart.labels and not chart.problems:
            lines += _outline(chart, width)
            continue
        for line in part.splitlines():
            if is_code:
                lines += hang(Content.styled(line, CODE), width, code_margin)
            elif heading := re.match(r"#{1,6} +(.*)", line):
                lines += hang(inline(heading[1]).stylize("bold"), width)
            else:
                lead = re.match(r" {0,12}(?:(?:[-*+>]|\d{1,3}\.) +)?", line)
                margin = lead[0] if lead else ""
                lines += hang(inline(line[len(margin) :]), width, margin) if line else [Content()]
    return lines


def _outline(chart: Flowchart, width: int) -> list[Content]:
    """A diagram as a list, each step with the steps that point at it."""
    steps = steps_of(chart, {})
    column = max(len(step.name) for step in steps)
    lines: list[Content] = []
    for step in steps:
        after = " ←\xa0" + ", ".join(step.rests_on) if step.rests_on else ""
        text = inline(step.statement) + Content.styled(after, "$text-muted")
        lines += hang(text, width, Content.styled(f"  {step.name:<{column}} ", "$text-accent"))
    return lines
