"""Where the learner types. It grows with the text, and a paste keeps its lines."""

from textual import events
from textual.message import Message
from textual.widgets import TextArea

from ...core.text import printable
from ..bindings import bind


class Composer(TextArea):
    BINDINGS = [
        bind("composer", "enter", "send", "Send", "send", priority=True),
        bind("composer", "ctrl+j,shift+enter", "new_line", "Start a new line"),
    ]
    DEFAULT_CSS = "Composer { height: auto; max-height: 8; padding: 0 1; }"

    class Sent(Message):
        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

    def __init__(self) -> None:
        super().__init__(highlight_cursor_line=False, classes="pane")

    def action_send(self) -> None:
        # Behind the keys that are still in this widget's queue.
        self.call_later(lambda: self.post_message(self.Sent(self.text.strip())))

    def action_new_line(self) -> None:
        self.insert("\n")

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
