"""The top line: the tabs, and a few facts at its right."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widgets import ProgressBar, Static

from ..core.text import one_line


class TabLabel(Static):
    class Clicked(Message):
        def __init__(self, tab: str) -> None:
            super().__init__()
            self.tab = tab

    def on_click(self) -> None:
        self.post_message(self.Clicked(self.name or ""))


class _Facts(Static):
    """Short of room, it leaves out whole facts from the middle before it cuts one."""

    _line = ""

    def show(self, line: str) -> None:
        self._line = line
        self.refresh()

    def render(self) -> Content:
        facts = self._line.split(" · ")
        while len(facts) > 2 and Content(" · ".join(facts)).cell_length > self.size.width:
            del facts[1]
        return Content(" · ".join(facts))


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
        ProgressBar { width: auto; padding-right: 1; Bar { width: 10; } }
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

    def highlight(self, tab: str) -> None:
        for label in self.query(TabLabel):
            label.set_class(label.name == tab, "-active")

    def show_fact(self, key: str, text: str) -> None:
        """Facts stand in the order in which their keys first came. An empty one is hidden."""
        self._facts[key] = one_line(text)
        self.query_one(_Facts).show(" · ".join(filter(None, self._facts.values())))

    def show_progress(self, label: str, done: int, total: int) -> None:
        """The bar goes once `done` reaches `total`."""
        self.show_fact("progress", label if done < total else "")
        bars = self.query(ProgressBar)
        if done >= total:
            bars.remove()
        elif bars:
            bars.first().update(total=total, progress=done)
        else:
            self.mount(ProgressBar(total, show_eta=False))
