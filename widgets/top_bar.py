"""The top line: the tabs, and a few facts at its right."""

import re

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widgets import ProgressBar, Static

from ..core.text import one_line

# A count with its key, as in `2 due (v)`.
_CALL_TO_ACT = r"[\d,]+ \w+ \(\S+\)"


class TabLabel(Static):
    class Clicked(Message):
        def __init__(self, tab: str) -> None:
            super().__init__()
            self.tab = tab

    def on_click(self) -> None:
        self.post_message(self.Clicked(self.name or ""))


class _Facts(Static):
    """Short of room, it leaves out whole facts: plain ones first, then those that name a key.

    The name of a job under way stands last, beside its bar, and every fact gives way to it.
    """

    line = reactive("")
    job = reactive("")

    def render(self) -> Content:
        spare = [fact for fact in self.line.split(" · ") if fact]
        facts = [*spare, self.job] if self.job else spare[:]
        for fact in sorted(spare, key=lambda it: bool(re.fullmatch(_CALL_TO_ACT, it))):
            if facts[1:] and Content(" · ".join(facts)).cell_length > self.size.width:
                facts.remove(fact)
        return Content(" · ".join(facts)).highlight_regex(_CALL_TO_ACT, style="$text-accent")


class TopBar(Horizontal):
    DEFAULT_CSS = """
    TopBar {
        height: 1;
        background: $panel;
        TabLabel { width: auto; padding: 0 1; color: $text-muted; }
        TabLabel:hover { color: $text; }
        TabLabel.-active { color: $text; background: $primary 40%; text-style: bold underline; }
        #facts {
            width: 1fr; padding: 0 1; color: $text-muted;
            text-align: right; text-wrap: nowrap; text-overflow: ellipsis;
        }
        ProgressBar { display: none; width: auto; padding-right: 1; Bar { width: 10; } }
    }
    """

    def __init__(self, titles: dict[str, str]) -> None:
        super().__init__()
        self._titles = titles
        self._facts: dict[str, str] = {}

    def compose(self) -> ComposeResult:
        for number, (tab, title) in enumerate(self._titles.items(), 1):
            yield TabLabel(Content.assemble((f"{number} ", "dim not underline"), title), name=tab)
        yield _Facts(id="facts")
        yield ProgressBar(1, show_eta=False, show_percentage=False)

    def highlight(self, tab: str) -> None:
        for label in self.query(TabLabel):
            label.set_class(label.name == tab, "-active")

    def show_fact(self, key: str, text: str) -> None:
        """Facts stand in the order in which their keys first came. An empty one is hidden."""
        self._facts[key] = one_line(text)
        self.query_one(_Facts).line = " · ".join(filter(None, self._facts.values()))

    def show_progress(self, label: str, done: int, total: int) -> None:
        """The bar goes once `done` reaches `total`. For a job of one step it sweeps to and fro."""
        is_running = done < total
        self.query_one(_Facts).job = label if is_running else ""
        bar = self.query_one(ProgressBar)
        bar.display = is_running
        bar.update(total=None if is_running and total == 1 else total, progress=done)
