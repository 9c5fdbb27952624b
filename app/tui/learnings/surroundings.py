"""The commands around a learning, in the transcript that recorded it."""

from textual import on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from ....core.cmdline.run import Run
from ....core.sources.surroundings import Surroundings
from ....core.text import shorten
from ....widgets.command_text import coloured, command_row
from ....widgets.corrections import with_redactions_marked
from ....widgets.reading_pane import ReadingPane
from ....widgets.row_list import RowList, spread
from ..dialogs import Dialog

_MOST_SHOWN = 10_000


class AroundIt(Dialog[None]):
    DEFAULT_CSS = """
    AroundIt {
        RowList { height: 1fr; max-height: 17; }
        ReadingPane { height: 1fr; border-top: solid $foreground 30%; }
    }
    """

    def __init__(self, surroundings: Surroundings) -> None:
        super().__init__()
        self._runs, self._own = surroundings
        self._rows = RowList[int](self._draw)
        self._text = Static()

    def compose(self) -> ComposeResult:
        with self.frame(
            "Around it, in its transcript",
            "↑↓ move · tab to the output · esc close",
            classes="-large",
        ):
            yield self._rows
            yield ReadingPane(self._text)

    def on_mount(self) -> None:
        self._rows.show(range(len(self._runs)), cursor=self._own)

    def _draw(self, position: int, width: int) -> Content:
        run = self._runs[position]
        own = Content.styled("this one · " if position == self._own else "", "$text-accent")
        return spread(command_row(run.command, width), own + _outcome(run), width)

    @on(RowList.Highlighted)
    def _show_output(self) -> None:
        run = self._runs[self._rows.cursor]
        command = coloured(shorten(run.command, _MOST_SHOWN), "bold")
        output = with_redactions_marked(shorten(run.output, _MOST_SHOWN))
        self._text.update(Content.assemble(("$ ", "$text-muted"), command, "\n", output))


def _outcome(run: Run) -> Content:
    if run.inferred:
        return Content.styled("✗ hidden failure", "$text-error")
    if run.exit_code > 0:
        return Content.styled(f"✗ exit {run.exit_code}", "$text-error")
    if run.exit_code:
        return Content.styled("unfinished", "$text-muted")
    return Content.styled("✓", "$text-success")
