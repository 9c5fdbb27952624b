"""A learning's correction, with its badge, and the editor for it."""

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Static, TextArea

from ..core.learnings.learning import AUTO_SUGGESTED, Learning
from ..core.text import printable, shorten
from .command_text import coloured_fix
from .corrections import badge, cure_words, needs_warning


class CommandEditor(TextArea):
    """Enter saves, as on a command line. Ctrl+J begins another line."""

    class Finished(Message):
        def __init__(self, text: str | None) -> None:
            """None means cancelled."""
            super().__init__()
            self.text = text

    _original = _shown = ""

    def begin(self, text: str) -> None:
        self._original = text
        self.text = self._shown = "\t".join(map(printable, text.split("\t")))
        self.move_cursor(self.document.end)
        self.focus()

    async def _on_key(self, event: events.Key) -> None:
        if event.key in ("enter", "ctrl+s"):
            # What was made printable for the screen is never saved in its place.
            self.post_message(
                self.Finished(self._original if self.text == self._shown else self.text)
            )
        elif event.key == "escape":
            self.post_message(self.Finished(None))
        elif event.key in ("ctrl+j", "shift+enter"):
            self.insert("\n")
        else:
            return
        event.stop()
        event.prevent_default()


class CorrectionPane(Vertical):
    DEFAULT_CSS = """
    CorrectionPane {
        height: auto;
        padding: 0 1;
        Static, CommandEditor { height: auto; max-height: 8; }
        CommandEditor { display: none; background: transparent; }
        &.-editing Static { display: none; }
        &.-editing CommandEditor { display: block; }
    }
    """

    _learning: Learning | None = None

    def compose(self) -> ComposeResult:
        yield Static()
        yield CommandEditor(compact=True, highlight_cursor_line=False)

    @property
    def editing(self) -> bool:
        return self.has_class("-editing")

    def show(self, learning: Learning | None) -> None:
        self._learning = learning
        if self.editing:
            return
        self.border_title, self.border_subtitle = "Correction", None
        text = Content.styled("None yet." if learning else "", "italic $text-muted")
        if learning and learning.correction:
            self.border_title = Content.assemble("Correction · ", badge(learning.correction_type))
            text = coloured_fix(learning.command[:4000], shorten(learning.correction, 4000))
            notes = [Content("not confirmed")] if learning.correction_type == AUTO_SUGGESTED else []
            if needs_warning(learning.correction):
                notes.insert(0, Content.styled("! destructive", "bold $text-error"))
            self.border_subtitle = Content(" · ").join(notes)
        elif learning and (cure := cure_words(learning.cured_by)):
            text += Content(f" It {printable(shorten(cure, 4000))}")
        self.query_one(Static).update(text)

    def edit(self, text: str, title: str) -> None:
        self.add_class("-editing")
        self.border_title = Content(title)
        self.border_subtitle = "enter save · esc cancel"
        self.query_one(CommandEditor).begin(text)

    def on_command_editor_finished(self) -> None:
        self.remove_class("-editing")
        self.show(self._learning)
