"""A pane of text that scrolls with the same keys as a list."""

from textual.binding import Binding
from textual.containers import VerticalScroll


class ReadingPane(VerticalScroll):
    BINDINGS = [
        Binding("down,j", "scroll_down", "Down", show=False, id="list.down"),
        Binding("up,k", "scroll_up", "Up", show=False, id="list.up"),
        Binding("home,g", "scroll_home", "First row", show=False, id="list.first"),
        Binding("end,G", "scroll_end", "Last row", show=False, id="list.last"),
    ]
    DEFAULT_CSS = "ReadingPane { padding: 0 1; }"
