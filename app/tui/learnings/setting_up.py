"""`setup` as a dialog: what would change, then the work, then what the history showed."""

import re
import threading
from collections.abc import Iterator
from functools import partial

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import ProgressBar, Static

from ....core.learnings.workspace import Workspace
from ....core.setup import history, hooking, wording
from ....core.setup.history import Backlog, Harvest
from ....core.setup.hooking import FAIL, KEEP, HookStep, SetupChoices
from ....core.text import printable
from ....widgets.bindings import bind
from ....widgets.reading_pane import ReadingPane
from ..dialogs import Dialog
from ..keys import key_for
from ..workers import background

_KEYS = {"relay": "r", "guard": "a", "replace_terraphim": "t"}


class SettingUp(Dialog[None]):
    """Leaving it stops the import; the next one carries on from there."""

    BINDINGS = [
        bind("setup", "y,enter", "go_ahead", "Go ahead"),
        *(bind("setup", key, name, wording.QUESTIONS[name][1]) for name, key in _KEYS.items()),
    ]
    DEFAULT_CSS = """
    SettingUp {
        ReadingPane { height: auto; max-height: 100%; padding: 0; }
        ProgressBar, Bar { width: 1fr; }
    }
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._choices = SetupChoices()
        self._steps: list[HookStep] | None = None
        """While they are on show and await an answer."""
        self._is_done = False
        self._left = threading.Event()
        self._text = Static("Looking for your shell and your agents…")
        self._bar = ProgressBar(show_eta=False)
        self._bar.display = False

    def compose(self) -> ComposeResult:
        with self.frame("Set up", "esc cancel") as box:
            box.styles.width = 96
            yield ReadingPane(self._text, self._bar)

    def on_mount(self) -> None:
        self._plan()

    def on_unmount(self) -> None:
        self._left.set()

    def _plan(self) -> None:
        def job() -> tuple[list[HookStep], Backlog]:
            steps = hooking.plan_hooks(self._workspace, self._choices)
            return steps, history.backlog(self._workspace)

        self._steps = None
        background(self, job, lambda found: self._offer(*found), latest="plan")

    def _offer(self, steps: list[HookStep], waiting: Backlog) -> None:
        self._steps = steps
        parts = [Text("This would:", "bold"), self._table(wording.plan_rows(steps, waiting))]
        parts += (Text(printable(text), "dim") for text in wording.absences(steps))
        if offered := wording.offered(steps):
            parts += Text(), self._switches(offered)
        parts += Text(), self._prose(wording.PROMISE, "dim")
        self._show(parts, f"{key_for(self, 'setup.go_ahead')} go ahead · esc cancel")

    def _switches(self, offered: list[str]) -> Table:
        grid = Table.grid(padding=(0, 2))
        for name in offered:
            meaning, question = wording.QUESTIONS[name]
            answer = "yes" if getattr(self._choices, name) else "no"
            key = Text(key_for(self, f"setup.{name}"), f"bold {self._colour('accent')}")
            grid.add_row(
                key, Text.assemble(f"{question} ", (answer, "bold"), (f"\n{meaning}", "dim"))
            )
        return grid

    def _switch(self, name: str) -> None:
        if name in wording.offered(self._steps or []):
            self._choices = self._choices._replace(**{name: not getattr(self._choices, name)})
            self._plan()

    def action_relay(self) -> None:
        self._switch("relay")

    def action_guard(self) -> None:
        self._switch("guard")

    def action_replace_terraphim(self) -> None:
        self._switch("replace_terraphim")

    def action_go_ahead(self) -> None:
        if self._is_done:
            self.dismiss()
        elif (steps := self._steps) is not None:
            self._steps = None
            background(self, partial(hooking.carry_out, steps), self._import)

    def _import(self, steps: list[HookStep]) -> None:
        def advance(done: int, total: int) -> None:
            self.call_later(self._bar.update, progress=done, total=total)

        self._show([self._table(wording.done_rows(steps)), Text("\nImporting…")], "esc stop")
        self._bar.display = True
        job = partial(history.harvest, self._workspace, advance, self._left.is_set)
        background(self, job, partial(self._finish, steps))

    def _finish(self, steps: list[HookStep], found: Harvest) -> None:
        self._bar.display, self._is_done = False, True
        done = self._table(wording.done_rows(steps) + wording.harvest_rows(found))
        todo = self._section("From here", [*wording.next_steps(self._workspace, steps)])
        repeats = self._section("What came back most", [*found.came_back.sentences])
        self._show([done, *todo, *repeats], "↑↓ scroll · esc close")

    def _show(self, parts: list[Text | Table], keys: str) -> None:
        page = Table.grid()
        for part in parts:
            page.add_row(part)
        self._text.update(page)
        self.query_one(".dialog", Vertical).border_subtitle = Text(keys)

    def _table(self, rows: list[wording.Row]) -> Table:
        grid = Table.grid(padding=(0, 1))
        for wraps in (False, False, True):
            grid.add_column(no_wrap=not wraps, overflow="fold")
        for action, subject, text in rows:
            colour = self._colour({KEEP: "success", FAIL: "error"}.get(action, "warning"))
            grid.add_row(
                Text(wording.MARKS[action], colour), Text(subject, "bold"), self._prose(text)
            )
        return grid

    def _section(self, title: str, sentences: list[str]) -> Iterator[Text | Table]:
        grid = Table.grid(padding=(0, 1))
        for sentence in sentences:
            grid.add_row("•", self._prose(sentence))
        yield from (Text(f"\n{title}", "bold"), grid) if sentences else ()

    def _prose(self, sentence: str, style: str = "") -> Text:
        text = Text(printable(sentence), style, overflow="fold")
        text.highlight_regex(re.compile("`[^`]+`"), self._colour("accent"))
        return text

    def _colour(self, name: str) -> str:
        return self.app.theme_variables[f"text-{name}"]
