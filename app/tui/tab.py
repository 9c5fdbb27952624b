"""What every tab is, and the table of them."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

from textual.widget import Widget

from ...core.learnings.workspace import Workspace

if TYPE_CHECKING:
    from .app import LearnApp

# Each lives in `<name>/tab.py`, and is imported when first opened.
TAB_TITLES = {
    "learnings": "Learnings",
    "mistakes": "Mistakes",
    "knowledge": "Knowledge",
    "lessons": "Lessons",
}


class Tab(Widget):
    """A tab calls `core` in workers and hands the results down to its panes.

    Each of its BINDINGS needs an id such as `learnings.edit`: by that id the user rebinds it, and
    it appears in the help and, with its tooltip, in the command palette. A pane gets its frame
    from the class `pane`. Below 100 columns the screen has the class `-narrow`.
    """

    HELP = ""
    """A few sentences that open the help screen."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(id=name)
        self.workspace = workspace

    @property
    def shell(self) -> "LearnApp":
        return cast("LearnApp", self.app)

    def entered(self) -> None:
        """The tab has come to the front: focus a pane, and load what may have changed."""

    def learnings_changed(self) -> None:
        """The stores changed, here or in another process, while this tab was in front."""


def tab_class(name: str) -> type[Tab]:
    return getattr(import_module(f".{name}.tab", __package__), f"{TAB_TITLES[name]}Tab")
