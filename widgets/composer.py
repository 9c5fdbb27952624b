"""Where the learner types. It grows with the text, and a paste keeps its lines."""

from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.widgets import TextArea

from ..core.text import printable


class Composer(TextArea):
    BINDINGS = [
        Binding("enter", "send", "send", tooltip="Send", priority=True, id="composer.send"),
        Binding(
            "ctrl+j,shift+enter",
            "new_line",
            "new line",
            tooltip="Start a new line",
            show=False,
            id="composer.new_line",
        ),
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
