"""A review: each question is recalled, then answered from its options, then explained."""

from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer, Input, Static

from ...core.knowledge.ledger import Ledger
from ...core.knowledge.wording import EVENTS, Badge
from ...core.learnings.workspace import Workspace
from ...core.lessons.quiz import QuizCall
from ...core.review.review import Agenda, Card, agenda
from ...core.review.reviewing import Review, quiz_for
from ...core.text import one_line
from ...widgets.lessons.quiz_panel import QuizPanel
from ...widgets.lessons.recall_panel import RecallPanel
from ...widgets.node_text import glyph, inline, muted
from .help import Help
from .keys import bindings_of
from .workers import background, saved

_NOT_COUNTED = Badge("·", "not counted", "plain")
_MARKS_SHOWN = 20
_HELP = (
    "Think of the answer before you ask for the options: recalling is what makes it last. A right "
    "answer comes back after a longer wait, and a miss after ten minutes. Each answer is saved as "
    "you give it, so leave whenever you like."
)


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
        self._quiz = None
        if self._at < len(self._cards):
            card = self._cards[self._at]
            await self._stage.mount(RecallPanel(card.question, card.context))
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
    def _reveal(self, event: Input.Submitted) -> None:
        if not self._quiz:
            self._recalled = event.value.strip()
            job = partial(quiz_for, self._workspace, self._cards[self._at])
            background(self, job, partial(self.call_later, self._offer), latest="options")

    async def _offer(self, quiz: QuizCall) -> None:
        if self._quiz:
            return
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
                missed = "dontKnow" if details["dontKnow"] else "recall-incorrect"
                mark = EVENTS["recall-at-delay" if details["correct"] else missed]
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
        nodes = [*self.query(QuizPanel), self]
        self.app.push_screen(Help("Review", _HELP, [b for n in nodes for b in bindings_of(n)]))
