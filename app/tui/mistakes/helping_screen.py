"""The dialog that answers "is this helping?"."""

from functools import partial

from textual.app import ComposeResult
from textual.widgets import Static

from ....core.learnings import catalog
from ....core.learnings.workspace import Workspace
from ....core.mistakes.cause_index import EVERYTHING
from ....core.mistakes.helping import helping
from ....widgets.helping_chart import HelpingChart
from ..dialogs import Dialog
from ..workers import background

_ABOUT = (
    "A hint is taken when you or an agent run it, and has worked if that command succeeds. "
    "The guard stops an agent's command that keeps failing; install-hook --guard turns it on."
)


class HelpingScreen(Dialog[None]):
    DEFAULT_CSS = "HelpingScreen { Static { margin: 1 1 0 1; } }"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._chart = HelpingChart()

    def compose(self) -> ComposeResult:
        with self.frame("Is this helping?", "esc close"):
            yield self._chart
            yield Static(_ABOUT, classes="muted")

    def on_mount(self) -> None:
        job = partial(
            catalog.healing, self._workspace, lambda: helping(self._workspace, EVERYTHING)
        )
        background(self, job, partial(setattr, self._chart, "helping"))
