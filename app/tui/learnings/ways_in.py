"""Filling the store from the app: importing history, and set-up."""

import threading

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import ProgressBar, Static

from ....core import paths
from ....core.learnings.workspace import Workspace
from ....core.sources.discovery import usual_places
from ....core.sources.importer import Summary, import_history
from ....core.text import counted, printable
from ..dialogs import Dialog
from ..tab import Tab
from ..workers import background
from .setting_up import SettingUp


class Importing(Dialog[None]):
    """Leaving it stops the import; the next one carries on from there."""

    DEFAULT_CSS = "Importing { ProgressBar, Bar { width: 1fr; } }"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._left = threading.Event()
        self._message = Static("Reading your agents' transcripts and atuin's history…")
        self._bar = ProgressBar(show_eta=False)

    def compose(self) -> ComposeResult:
        with self.frame("Import", "esc close"):
            yield self._message
            yield self._bar

    def on_mount(self) -> None:
        def advance(done: int, total: int) -> None:
            self.call_later(self._bar.update, progress=done, total=total)

        def job() -> Summary:
            return import_history(self._workspace, progress=advance, cancelled=self._left.is_set)

        background(self, job, lambda summary: self._say(_outcome(summary)), failed=self._say)

    def on_unmount(self) -> None:
        self._left.set()

    def _say(self, text: str) -> None:
        self._bar.display = False
        self._message.update(Content(printable(text)))


def _outcome(summary: Summary) -> str:
    lines = [
        f"Could not read {paths.with_tilde(f.path)}: {f.reason}" for f in summary.unreadable[:3]
    ]
    if summary.files:
        added, fixes = counted(summary.added, "learning"), counted(summary.fixes, "fix", "fixes")
        read = f"Read {counted(summary.runs, 'command')}, of which {summary.failures:,} failed."
        lines[:0] = [read, f"Added {added} and learned {fixes}."]
        if summary.added:
            lines += ["", "The Mistakes tab shows what came back most."]
    elif summary.unchanged_files:
        lines.insert(0, f"Nothing new in {counted(summary.unchanged_files, 'file')}.")
    else:
        places = (f"  {paths.with_tilde(place)}" for place in usual_places())
        lines[:0] = [
            "No history found in:",
            *places,
            "",
            "If yours is elsewhere: learn-tui import PATH",
        ]
    return "\n".join(lines)


def offer_shell_hook(tab: Tab) -> None:
    """With the rest of set-up."""
    tab.app.push_screen(SettingUp(tab.workspace), lambda _: tab.shell.learnings_written())
