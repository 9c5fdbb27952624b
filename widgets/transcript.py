"""A lesson as it unfolds, drawn as the reader draws a past one."""

from collections.abc import Sequence
from functools import lru_cache

from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from ..core.lessons.normalize import Entry, Said
from .lesson_reader import entry_lines


class EntryView(Widget):
    DEFAULT_CSS = "EntryView { height: auto; text-wrap: nowrap; }"

    def __init__(self, entry: Entry) -> None:
        super().__init__()
        self.entry = entry

    def render(self) -> Content:
        return Content("\n").join(_lines(self.entry, self.size.width))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(_lines(self.entry, width))


@lru_cache(512)
def _lines(entry: Entry, width: int) -> list[Content]:
    return entry_lines(entry, max(width, 10))


class Transcript(VerticalScroll, can_focus=False):
    """It follows the newest line, until the learner scrolls away from it."""

    DEFAULT_CSS = "Transcript { padding: 0 0 0 1; scrollbar-gutter: stable; }"

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._views: dict[str, EntryView] = {}

    def show(self, entries: Sequence[Entry], arriving: str = "") -> None:
        """`arriving` is the reply that is still being written."""
        if arriving.strip():
            entries = [*entries, Said("", 0, "assistant", arriving.strip())]
        wanted = {entry.id: entry for entry in entries}
        for gone in self._views.keys() - wanted.keys():
            self._views.pop(gone).remove()
        for entry_id, view in self._views.items():
            if view.entry != wanted[entry_id]:
                view.entry = wanted[entry_id]
                view.refresh(layout=True)
        new = {i: EntryView(entry) for i, entry in wanted.items() if i not in self._views}
        self._views |= new
        self.mount_all(new.values())
