"""A review: a quiz is recalled and then answered from its options, and a fix is typed."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, Static

from ...core.knowledge.ledger import Ledger
from ...core.knowledge.schema import RecordedFailure
from ...core.knowledge.wording import EVENTS, Badge
from ...core.learnings.workspace import Workspace
from ...core.lessons.quiz import QuizCall
from ...core.review.review import Agenda, Card, agenda
from ...core.review.reviewing import Review, quiz_for
from ...core.review.typed_fix import grade
from ...core.text import one_line
from ...widgets.lessons.fix_panel import FixPanel
from ...widgets.lessons.quiz_panel import QuizPanel
from ...widgets.lessons.recall_panel import RecallPanel
from ...widgets.node_text import glyph, inline, muted
from .help import Help
from .keys import bindings_of
from .workers import background, saved

_NOT_COUNTED = Badge("·", "not counted", "plain")
_MARKS_SHOWN = 20
_HELP = (
    "Think of the answer before you ask for the options: recalling is what makes it last. A fix is "
    "typed and never run, so you have the last say on it. A right answer comes back after a longer "
    "wait, and a miss after ten minutes. Each answer is saved as you give it."
)


def _mark(is_right: bool | None) -> Badge:
    missed = "dontKnow" if is_right is None else "recall-incorrect"
    return EVENTS["recall-at-delay" if is_right else missed]


class ReviewScreen(ModalScreen[None]):
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("escape", "dismiss", "leave", tooltip="Leave the review", id="review.leave"),
        Binding("enter", "finish", "done", tooltip="Close the summary", id="review.finish"),
        Binding("f1,question_mark", "help", "help", tooltip="Show the keys", id="review.help"),
    ]
    DEFAULT_CSS = """
    ReviewScreen {
        background: $background;
        #heading { height: 1; background: $panel; padding: 0 1; }
        #topic { width: 1fr; }
        #marks { width: auto; padding-left: 2; }
        #centre { height: 1fr; align-horizontal: center; }
        #stage { max-width: 104; padding-top: 1; }
        #stage > * { height: auto; max-height: 100%; padding: 0 1; }
        #stage > QuizPanel { max-height: 90%; }
        #recalled { margin-left: 1; }
    }
    """

    def __init__(self, workspace: Workspace, cards: list[Card]) -> None:
        super().__init__()
        self._workspace, self._cards = workspace, cards
        self._review = Review(workspace)
        self._stage = Vertical(id="stage")
        self._at = 0
        self._quiz: QuizCall | None = None
        self._is_revealed = False
        self._recalled = ""
        self._marks: list[Badge] = []

    def compose(self) -> ComposeResult:
        with Horizontal(id="heading"):
            yield Static(id="topic", classes="unwrapped")
            yield Static(id="marks")
        yield Vertical(self._stage, id="centre")
        yield Footer(compact=True, show_command_palette=False)

    async def on_mount(self) -> None:
        await self._ask()

    def on_unmount(self) -> None:
        self._review.close()

    async def _ask(self) -> None:
        await self._stage.remove_children()
        self._quiz, self._is_revealed = None, False
        if self._at < len(self._cards):
            card = self._cards[self._at]
            is_fix = isinstance(card.source, RecordedFailure)
            if card.options:
                self._reveal("")
            else:
                await self._stage.mount(RecallPanel(card.question, card.context, is_graded=is_fix))
        else:
            background(self, partial(agenda, self._workspace, Ledger()), self._sum_up)
        self._draw_heading()
        self.refresh_bindings()

    def _draw_heading(self) -> None:
        place = ""
        if self._at < len(self._cards):
            place = f"{self._at + 1} of {len(self._cards):,} · {self._cards[self._at].topic}"
        heading = Content.assemble(("Review  ", "bold"), muted(place.rstrip(" ·")))
        self.query_one("#topic", Static).update(heading)
        marks = map(glyph, self._marks[-_MARKS_SHOWN:])
        self.query_one("#marks", Static).update(Content.assemble(*marks))

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        self._reveal(event.value.strip())

    def _reveal(self, recalled: str) -> None:
        if self._is_revealed:
            return
        self._is_revealed, self._recalled = True, recalled
        card = self._cards[self._at]
        if isinstance(card.source, RecordedFailure):
            job = partial(grade, self._workspace, card.source, recalled)
            background(self, job, partial(self.call_later, self._compare, card.source.fix))
        else:
            ask = partial(quiz_for, self._workspace, card)
            background(self, ask, partial(self.call_later, self._offer))

    async def _compare(self, fix: str, is_right: bool | None) -> None:
        await self._stage.remove_children()
        context = self._cards[self._at].context
        await self._stage.mount(FixPanel(context, self._recalled, fix, is_right))

    @on(FixPanel.Decided)
    async def _log_fix(self, event: FixPanel.Decided) -> None:
        mark = _NOT_COUNTED
        if event.is_right is not None:
            is_right = event.is_right or (False if self._recalled else None)
            job = partial(self._review.answer_fix, self._cards[self._at], is_right=is_right)
            if await saved(self, job):
                mark = _mark(is_right)
                if event.is_disputed and await saved(self, partial(self._review.dispute, "")):
                    mark = _NOT_COUNTED
        self._marks.append(mark)
        await self._go_on()

    async def _offer(self, quiz: QuizCall) -> None:
        self._quiz = quiz
        await self._stage.remove_children()
        await self._stage.mount(QuizPanel(quiz))
        if self._recalled:
            said = Content.assemble(muted("You recalled:"), " ", one_line(self._recalled))
            await self._stage.mount(Static(said, id="recalled", classes="unwrapped"))

    @on(QuizPanel.Answered)
    async def _log_answer(self, event: QuizPanel.Answered) -> None:
        details, mark = event.details, _NOT_COUNTED
        if self._quiz and details["status"] == "answered":
            if note := " / ".join(filter(None, (self._recalled, details.get("note")))):
                details = details | {"note": note}
            card = self._cards[self._at]
            if await saved(self, partial(self._review.answer, card, self._quiz, details)):
                mark = _mark(None if details["dontKnow"] else bool(details["correct"]))
        self._marks.append(mark)
        self._draw_heading()

    @on(QuizPanel.Disputed)
    async def _log_dispute(self, event: QuizPanel.Disputed) -> None:
        if await saved(self, partial(self._review.dispute, event.reason)):
            self._marks[-1] = _NOT_COUNTED

    @on(QuizPanel.Finished)
    async def _go_on(self) -> None:
        self._at += 1
        await self._ask()

    def _sum_up(self, left: Agenda) -> None:
        counted = [mark for mark in self._marks if mark is not _NOT_COUNTED]
        right = sum(mark.tone == "good" for mark in counted)
        score = f"{right} of {len(counted)} right. " if counted else ""
        lines = [Content.assemble((score, "bold"), left.outlook), Content()]
        for mark, card in zip(self._marks, self._cards, strict=True):
            lines.append(glyph(mark) + inline(card.title))
        summary = VerticalScroll(Static(Content("\n").join(lines), classes="unwrapped"))
        summary.add_class("pane").border_title = "Done"
        self._stage.mount(summary)
        summary.focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "finish" or self._at == len(self._cards)

    def action_finish(self) -> None:
        self.dismiss()

    def action_help(self) -> None:
        nodes = [*self.query("QuizPanel, FixPanel"), self]
        self.app.push_screen(Help("Review", _HELP, [b for n in nodes for b in bindings_of(n)]))
