"""The full-screen app: the tabs, and what is common to them."""

import asyncio
import codecs
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding
from textual.containers import Container
from textual.drivers import linux_driver
from textual.screen import Screen
from textual.widgets import Footer

from ...core.learnings.workspace import Workspace
from ...widgets.bindings import bind
from ...widgets.top_bar import TabLabel, TopBar
from .due import DueCounter
from .keys import bindings_of, usable_keymap
from .remembered import recall, remember
from .syncing import Syncer
from .tab import TAB_TITLES, Tab, tab_class
from .workers import background, tell


class LearnApp(App[int]):
    TITLE = "learn-tui"
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = None
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]
    BINDINGS = [
        *(
            Binding(
                str(number), f"open_tab('{name}')", f"Go to {title}", show=False, id=f"app.{name}"
            )
            for number, (name, title) in enumerate(TAB_TITLES.items(), 1)
        ),
        bind("app", "c", "capture", "Capture a failed command"),
        bind("app", "v", "review", "Review what is due"),
        bind("app", "A", "awaiting", "Show the proposals that await you"),
        bind("app", "R", "rules", "Show all rules, to switch off or on"),
        bind("app", "W", "helping", "Is this helping? Repeats and hints"),
        bind("app", "question_mark", "help", "Show the keys", "help"),
        Binding(
            "ctrl+p",
            "command_palette",
            "palette",
            tooltip="Open the command palette",
            show=False,
            priority=True,
            id="app.palette",
        ),
        bind("app", "q", "quit", "Quit"),
    ]

    def __init__(
        self,
        workspace: Workspace | None = None,
        tab: str = "",
        on_open: Callable[[Any], object] | None = None,
    ) -> None:
        """Opens on `tab`, or on the one last used. `on_open` is then called with that tab."""
        super().__init__()
        self.workspace = workspace or Workspace()
        self.top_bar = TopBar(TAB_TITLES)
        self.syncer = Syncer(self)
        self.due = DueCounter(self)
        self.front: Tab | None = None
        self._tabs: dict[str, Tab] = {}
        self._area = Container(id="tabs")
        self._opening = asyncio.Lock()
        self._on_open = on_open
        remembered = recall()
        self._first_tab = tab or remembered.get("tab", "")
        if remembered.get("theme") in self.available_themes:
            self.theme = remembered["theme"]

    def get_css_variables(self) -> dict[str, str]:
        """Textual's muted text has an automatic colour, which only a style sheet can resolve."""
        variables = super().get_css_variables()
        for shade in ("muted", "disabled"):
            variables[f"text-{shade}"] = variables.get(f"foreground-{shade}", "ansi_default 50%")
        self.theme_variables = variables
        return variables

    def compose(self) -> ComposeResult:
        yield self.top_bar
        yield self._area
        yield Footer(compact=True)

    async def on_mount(self) -> None:
        self.set_keymap(usable_keymap(self.workspace.settings.keys))
        self.top_bar.show_fact("awaiting", "")
        self.top_bar.show_fact("due", "")
        self.top_bar.show_fact("tab", "")
        self.theme_changed_signal.subscribe(self, lambda theme: remember(theme=theme.name))
        tab = await self.open_tab(self._first_tab if self._first_tab in TAB_TITLES else "learnings")
        self.call_after_refresh(self._after_first_paint, tab)

    def _after_first_paint(self, tab: Tab) -> None:
        self.syncer.start()
        self.due.start()
        for problem in self.workspace.problems:
            tell(self, problem, error=True)
        if self._on_open:
            self.call_later(self._on_open, tab)

    def on_unmount(self) -> None:
        self.syncer.stop()
        self.workspace.index.is_abandoned = True

    async def open_tab(self, name: str) -> Any:
        """Bring a tab to the front and return it."""
        async with self._opening:
            if name not in self._tabs:
                self._tabs[name] = tab_class(name)(self.workspace, name)
                self._tabs[name].display = False
                await self._area.mount(self._tabs[name])
            self.front = self._tabs[name]
            for tab in self._tabs.values():
                tab.display = tab is self.front
            self.top_bar.highlight(name)
            self.show_status("")
            self.front.entered()
        background(self, partial(remember, tab=name))
        return self._tabs[name]

    def show_status(self, text: str) -> None:
        """The front tab's summary, at the top right."""
        self.top_bar.show_fact("tab", text)

    def learnings_changed(self) -> None:
        self.due.learnings_changed()
        self._count_awaiting()
        if self.front:
            self.front.learnings_changed()

    def _count_awaiting(self) -> None:
        def count() -> int:
            from .awaiting import listed  # in the thread, so that it delays no paint

            return len(listed(self.workspace))

        def show(found: int) -> None:
            from .awaiting import show_count

            show_count(self, found)

        # What stops the count is told by the tab that meets it.
        background(self, count, show, latest="awaiting", failed=lambda _: None)

    def learnings_written(self) -> None:
        """Call this when the app itself has changed a store."""
        from ...core.worker import after_change

        def report(problems: tuple[str, ...]) -> None:
            for problem in problems:
                tell(self, problem, error=True)

        self.learnings_changed()
        job = partial(after_change, self.workspace, everywhere=True)
        background(self, job, lambda done: report(done.problems), latest="after a change")

    def copy(self, text: str) -> None:
        from .outside import copy_with_program

        self.copy_to_clipboard(text)
        background(self, partial(copy_with_program, text))

    async def action_open_tab(self, name: str) -> None:
        await self.open_tab(name)

    async def on_tab_label_clicked(self, event: TabLabel.Clicked) -> None:
        await self.open_tab(event.tab)

    def action_capture(self) -> None:
        from .learnings.quick_capture import QuickCapture

        self.push_screen(QuickCapture(self.workspace), lambda _: self.learnings_written())

    def action_awaiting(self) -> None:
        from .awaiting import AwaitingList

        self.push_screen(AwaitingList(self.workspace), lambda _: self.learnings_written())

    def action_rules(self) -> None:
        from .mistakes.rules_screen import RulesScreen

        async def closed(learning_id: str | None) -> None:
            self.learnings_written()
            if learning_id:
                (await self.open_tab("learnings")).reveal(learning_id)

        self.push_screen(RulesScreen(self.workspace), closed)

    def action_helping(self) -> None:
        from .mistakes.helping_screen import HelpingScreen

        self.push_screen(HelpingScreen(self.workspace))

    def action_review(self) -> None:
        self.due.review()

    def action_help(self) -> None:
        from .help import Help

        if tab := self.front:
            nodes = [tab, *tab.query("*"), self]
            bindings = [binding for node in nodes for binding in bindings_of(node)]
            self.push_screen(Help(TAB_TITLES[tab.id or ""], tab.HELP or "", bindings))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Every key of the front tab and of the app is in the palette too."""
        offered = {"app.palette"}
        for node, binding, enabled, _ in screen.active_bindings.values():
            is_own = isinstance(node, Tab | LearnApp) and binding.id and binding.id not in offered
            if is_own and enabled and binding.id:
                offered.add(binding.id)
                run = partial(self.run_action, binding.action, node)
                yield SystemCommand(
                    binding.tooltip or binding.description,
                    f"key: {self.get_key_display(binding)}",
                    run,
                )
        yield SystemCommand("Change the theme", "It is remembered", self.action_change_theme)


def run_app(tab: str = "", on_open: Callable[[Any], object] | None = None) -> int:
    """The exit code."""
    # Textual decodes the keyboard strictly, with no option: one Latin-1 byte would end the app.
    lenient = partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
    linux_driver.getincrementaldecoder = lambda _: lenient  # pyright: ignore
    app = LearnApp(tab=tab, on_open=on_open)
    app.run()
    return 1 if app.return_code is None else app.return_code  # None after a fault in the driver
