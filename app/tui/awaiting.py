"""The count of shared items that await the user, and the dialog in which they are accepted."""

from functools import partial
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from ...core.learnings import catalog
from ...core.learnings.workspace import Workspace
from ...core.mistakes import awaiting
from ...core.mistakes.awaiting import Awaiting
from ...core.text import counted, shorten
from ...widgets.bindings import bind
from ...widgets.reading_pane import ReadingPane
from ...widgets.row_list import RowList, spread
from .dialogs import Dialog, confirm
from .keys import key_for
from .workers import UndoHistory, background, tell

if TYPE_CHECKING:
    from .app import LearnApp

_ABOUT = "From a teammate, an agent or a prompt. None reaches your agents until you accept it."
_TRUST = (
    "Its shared fixes, preferences and synonyms will reach your agents, and so will all that a "
    "later pull brings. `learn-tui trust --undo` takes that back."
)


def listed(workspace: Workspace) -> list[Awaiting]:
    return catalog.healing(workspace, lambda: awaiting.awaiting(workspace))


def show_count(app: "LearnApp", count: int) -> None:
    text = f"{counted(count, 'proposal')} ({key_for(app, 'app.awaiting')})"
    app.top_bar.show_fact("awaiting", text if count else "")


class AwaitingList(Dialog[None]):
    BINDINGS = [
        bind("awaiting", "a", "accept", "Accept this one"),
        bind("awaiting", "x", "decline", "Decline a preference from a prompt"),
        bind("awaiting", "T", "trust", "Trust the project"),
        bind("awaiting", "u", "undo", "Undo the last change"),
    ]
    DEFAULT_CSS = """
    AwaitingList {
        RowList { height: 1fr; max-height: 17; }
        ReadingPane { height: 1fr; border-top: solid $foreground 30%; }
    }
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._rows = RowList[Awaiting](self._draw)
        self._text = Static()
        self._history = UndoHistory(self, self._changed)

    def compose(self) -> ComposeResult:
        actions = ("accept", "decline", "trust", "undo")
        keys = (f"{key_for(self, f'awaiting.{it}')} {it}" for it in actions)
        with self.frame(
            "Proposals that await you", " · ".join([*keys, "esc close"]), classes="-large"
        ):
            yield Static(_ABOUT, classes="prompt")
            yield self._rows
            yield ReadingPane(self._text)

    def on_mount(self) -> None:
        self._load()

    def _load(self) -> None:
        def show(items: list[Awaiting]) -> None:
            cursor = max(min(self._rows.cursor, len(items) - 1), 0)
            self._rows.show(items, cursor=cursor, empty="Nothing awaits you.")
            self._show_whole()

        background(self, partial(listed, self._workspace), show, latest="awaiting")

    def _draw(self, item: Awaiting, width: int) -> Content:
        kind = Content.styled(item.kind, "$text-muted")
        return spread(Content(shorten(item.text, 4 * width)), kind, width)

    @on(RowList.Highlighted)
    def _show_whole(self) -> None:
        item = self._rows.current
        marks = [(f"[{mark}]\n", "$text-warning") for mark in item.marks] if item else []
        self._text.update(Content.assemble(*marks, item.text if item else ""))

    def action_accept(self) -> None:
        if item := self._rows.current:

            def accept() -> str:
                self._history.keep(awaiting.accept(self._workspace, item))
                return "Accepted."

            self._history.run(accept)

    def action_decline(self) -> None:
        if item := self._rows.current:

            def decline() -> str:
                self._history.keep(awaiting.decline(item))
                return "Declined."

            self._history.run(decline)

    def action_trust(self) -> None:
        def trust() -> str:
            awaiting.set_trust(self._workspace, trusted=True)
            self._history.keep(partial(awaiting.set_trust, self._workspace, trusted=False))
            return "This project is trusted."

        confirm(self, "Trust this project?", _TRUST, partial(self._history.run, trust))

    def action_undo(self) -> None:
        self._history.undo()

    def _changed(self, message: str, *, error: bool = False) -> None:
        tell(self, message, error=error)
        self._load()
