"""The dialog in which a group's correction or advice is written."""

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from ....core.text import printable
from ....widgets.correction_pane import CommandEditor
from ..dialogs import Dialog


class Write(Dialog[str]):
    DEFAULT_CSS = "Write CommandEditor { height: auto; min-height: 2; max-height: 8; }"

    def __init__(self, title: str, about: str, note: str, text: str, longest: int = 0) -> None:
        """With `longest`, a longer text is kept in the editor to be shortened."""
        super().__init__()
        self._heading, self._about, self._text, self._longest = title, about, text, longest
        self._note = Static(Content(note), classes="prompt muted")

    def compose(self) -> ComposeResult:
        with self.frame(self._heading, "enter save · esc cancel"):
            yield Static(Content.styled(printable(self._about), "bold"))
            yield self._note
            yield CommandEditor(compact=True, highlight_cursor_line=False)

    def on_mount(self) -> None:
        self.query_one(CommandEditor).begin(self._text)

    def on_command_editor_finished(self, event: CommandEditor.Finished) -> None:
        event.stop()
        if event.text and self._longest and (excess := len(event.text) - self._longest) > 0:
            warning = f"That is {excess:,} over the limit of {self._longest} characters."
            self._note.update(Content.styled(warning, "$text-error"))
        else:
            self.dismiss(event.text)
