"""What every tab is, and the table of them."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar, cast

from textual.widget import Widget

from ...core.learnings import catalog
from ...core.learnings.workspace import Workspace
from .workers import background

if TYPE_CHECKING:
    from .app import LearnApp

T = TypeVar("T")
# Each lives in `<name>/tab.py`, and is imported when first opened.
TAB_TITLES = {
    "learnings": "Learnings",
    "mistakes": "Mistakes",
    "knowledge": "Knowledge",
    "lessons": "Lessons",
}


class Tab(Widget):
    """A tab calls `core` in workers and hands the results down to its panes.

    Each of its BINDINGS gets an id such as `learnings.edit` from `bind`: by that id the user
    rebinds it, and it appears in the help and, with its tooltip, in the command palette. A pane
    gets its frame from the class `pane`. Below 100 columns the screen has the class `-narrow`.
    """

    HELP = ""
    """A few sentences that open the help screen."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(id=name)
        self.workspace = workspace

    @property
    def shell(self) -> "LearnApp":
        return cast("LearnApp", self.app)

    def read(self, job: Callable[[], T], then: Callable[[T], object], name: str) -> None:
        """Ask the index in a worker. Of the jobs with one `name`, only the newest is answered."""
        background(self, lambda: catalog.healing(self.workspace, job), then, latest=name)

    def show_status(self, text: str) -> None:
        if self.shell.front is self:
            self.shell.show_status(text)

    def entered(self) -> None:
        """The tab has come to the front: focus a pane, and load what may have changed."""

    def learnings_changed(self) -> None:
        """The stores changed, here or in another process, while this tab was in front."""


def tab_class(name: str) -> type[Tab]:
    return getattr(import_module(f".{name}.tab", __package__), f"{TAB_TITLES[name]}Tab")
