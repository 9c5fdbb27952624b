"""Every rule, remedy and starter example, with what it has done and a key to switch it off."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Static

from ....core.learnings import catalog
from ....core.learnings.workspace import Workspace
from ....core.suggest import rule_overview
from ....core.suggest.rule_list import ON
from ....core.suggest.rule_overview import STARTER, RuleEntry
from ....widgets.bindings import bind
from ....widgets.command_text import command_row, fix_row
from ....widgets.reading_pane import ReadingPane
from ....widgets.row_list import RowList, spread
from ....widgets.rule_text import muted, rule_lines, sides, title_of
from ..dialogs import Dialog
from ..keys import key_for
from ..workers import UndoHistory, background, tell

_key = partial(bind, "rules")
_COLUMNS = "{:<11}{:>6}{:>6}{:>7}"
_WIDE_ENOUGH_TO_ALIGN = 100
_NONE_YET = "No rules yet. Fix a failed command in a hooked shell, and its rule appears here."


class RulesScreen(Dialog[str]):
    """It ends with the id of a learning to show, if one was chosen."""

    AUTO_FOCUS = "RowList"
    BINDINGS = [
        _key("space,x", "switch", "Switch it off or on"),
        _key("a", "accept", "Let it reach your agents"),
        _key("slash", "search", "Search"),
        _key("u", "undo", "Undo the last change"),
        _key("escape", "back", "Drop the search, or close"),
    ]
    DEFAULT_CSS = """
    RulesScreen {
        #heading { height: 1; padding-right: 2; }
        #heading Input { width: 1fr; padding-left: 2; }
        #heading Static { width: auto; padding-left: 1; }
        RowList { height: 1fr; overflow-y: scroll; }
        ReadingPane {
            height: 30%; max-height: 10;
            border-top: solid $foreground 30%; border-title-color: $text;
        }
    }
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._entries: list[RuleEntry] = []
        self._search = Input(placeholder="/ search", compact=True, select_on_focus=False)
        self.rows = RowList[RuleEntry](self._draw)
        self._text = Static()
        self._detail = ReadingPane(self._text)
        self._history = UndoHistory(self, self._changed)

    def compose(self) -> ComposeResult:
        words = {"switch": "off/on", "accept": "accept", "undo": "undo"}
        keys = (f"{key_for(self, f'rules.{action}')} {word}" for action, word in words.items())
        hint = " · ".join([*keys, "enter its learning", "esc close"])
        with self.frame("Rules", hint, classes="-large -widest"):
            with Horizontal(id="heading"):
                yield self._search
                yield Static(muted(_COLUMNS.format("from", "shown", "taken", "worked")))
            yield self.rows
            yield self._detail

    def on_mount(self) -> None:
        self.rows.show([], empty="Reading the rules…")
        self._load()

    def _load(self) -> None:
        def show(entries: list[RuleEntry]) -> None:
            self._entries = entries
            origins = Counter(it.origin for it in entries)
            counts = (f"{origin} {count:,}" for origin, count in origins.items())
            self.query_one(".dialog").border_title = " · ".join(["Rules", *counts])
            self._list(keep=self.rows.current)

        read = partial(rule_overview.all_entries, self._workspace)
        background(self, partial(catalog.healing, self._workspace, read), show, latest="rules")

    def _list(self, keep: RuleEntry | None = None) -> None:
        words = self._search.value.lower().split()
        found = [it for it in self._entries if all(word in _searched(it) for word in words)]
        cursor = next((at for at, it in enumerate(found) if keep and it.id == keep.id), 0)
        self.rows.show(found, cursor=cursor, empty="Nothing matches." if words else _NONE_YET)

    def _draw(self, it: RuleEntry, width: int) -> Content:
        counts = [f"{n:,}" if it.hints.shown else "·" for n in it.hints[:3]]
        right = Content.styled(
            _COLUMNS.format(it.origin, *counts), "" if it.hints.shown else "$text-muted"
        )
        if it.state != ON:
            right = Content.styled(f"{it.state.replace('-', ' ')}  ", "$text-error") + right
        elif it.marks:
            right = Content.styled("!  ", "bold $text-warning") + right
        room = max(width - right.cell_length - 4, 2)
        wrong = command_row(it.wrong, room)
        if width >= _WIDE_ENOUGH_TO_ALIGN:
            wrong = wrong.truncate(width * 3 // 10, ellipsis=True, pad=True)
        else:
            wrong = wrong.truncate(max(room // 2, room - len(it.right)), ellipsis=True)
        left = wrong + muted(" → ") + fix_row(it.wrong, it.right, room - wrong.cell_length)
        return spread(left if it.state == ON else muted(left.plain), right, width)

    @on(RowList.Highlighted)
    def _show_current(self) -> None:
        it = self.rows.current
        self._detail.border_title = title_of(it).pad(1, 1) if it else None
        self._text.update(Content("\n").join(_lines(it) if it else ()))
        self._detail.scroll_home(animate=False)

    @on(RowList.Selected)
    def _open_learning(self) -> None:
        if it := self.rows.current:
            if it.origin == STARTER:
                tell(self, "A starter example comes with learn-tui, and has no learning.")
            else:
                self.dismiss(it.learning_id)

    def on_input_changed(self) -> None:
        self._list()

    def on_input_submitted(self) -> None:
        self.rows.focus()

    def key_down(self) -> None:
        if self._search.has_focus:
            self.rows.focus()

    def action_search(self) -> None:
        self._search.focus()

    def action_back(self) -> None:
        if self._search.value or self._search.has_focus:
            with self.prevent(Input.Changed):
                self._search.value = ""
            self._list(keep=self.rows.current)
            self.rows.focus()
        else:
            self.dismiss()

    def action_switch(self) -> None:
        if it := self.rows.current:

            def switch() -> str:
                self._history.keep(rule_overview.switch(self._workspace, it))
                return ""  # The row says so, and a notice would hide it.

            self._history.run(switch)

    def action_accept(self) -> None:
        if it := self.rows.current:

            def accept() -> str:
                if not it.needs_accepting:
                    return "This one does not wait for you to accept it."
                self._history.keep(rule_overview.accept(self._workspace, it))
                return "Accepted. It now reaches your agents."

            self._history.run(accept)

    def action_undo(self) -> None:
        self._history.undo()

    def _changed(self, message: str, *, error: bool = False) -> None:
        if message:
            tell(self, message, error=error)
        self._load()


def _searched(it: RuleEntry) -> str:
    return " ".join((it.wrong, it.right, it.error, it.origin, it.kind, it.state, *it.marks)).lower()


def _lines(it: RuleEntry) -> Iterator[Content]:
    yield from rule_lines(it)
    if all(it.example) and it.example != (it.wrong, it.right):
        yield muted("as in:")
        yield from sides(*it.example)
