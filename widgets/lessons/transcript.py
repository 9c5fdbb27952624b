"""A lesson as it unfolds, drawn as the reader draws a past one."""

from collections.abc import Sequence
from functools import lru_cache

from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from ...core.lessons.normalize import Entry, Said
from .lesson_reader import entry_lines


class EntryView(Widget):
    DEFAULT_CSS = "EntryView { height: auto; text-wrap: nowrap; }"

    def __init__(self, entry: Entry) -> None:
        super().__init__()
        self.entry = entry
        self._lines = lru_cache(2)(entry_lines)

    def render(self) -> Content:
        return Content("\n").join(self._lines(self.entry, max(self.size.width, 10)))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(self.entry, max(width, 10)))


class Transcript(VerticalScroll, can_focus=False):
    """It follows the lesson until the learner scrolls, but never past the start of a new reply."""

    DEFAULT_CSS = "Transcript { padding: 0 1; scrollbar-gutter: stable; }"

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._views: dict[str, EntryView] = {}
        self._follows = True
        self._summary = Content()

    def on_mount(self) -> None:
        self.border_title = "Lesson"
        self.watch(self, "scroll_y", self._label)
        self.watch(self, "virtual_size", self.on_resize)

    def follow(self) -> None:
        self._follows = True

    def release_anchor(self) -> None:
        """Textual calls this whenever the user scrolls."""
        self._follows = False

    def on_resize(self) -> None:
        self.call_after_refresh(self._catch_up)

    def _catch_up(self) -> None:
        if self._follows and self._views:
            newest = next(reversed(self._views.values())).virtual_region.y
            # Not `scroll_to`, which counts as the user's scrolling.
            self.scroll_y = self.scroll_target_y = min(newest, self.max_scroll_y)
        self._label()

    def summarise(self, summary: Content) -> None:
        """A few cells on the lower edge."""
        self._summary = summary
        self._label()

    def _label(self) -> None:
        # The last line is the gap after an entry.
        is_cut = self.scroll_y < self.max_scroll_y - 1
        more = Content.styled("↓ pgdn for more" if is_cut else "", "$text-accent")
        self.border_subtitle = Content(" · ").join(part for part in (more, self._summary) if part)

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
