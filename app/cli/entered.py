"""What a command says when a repeated mistake has entered the graph."""

from ...core.review.from_mistakes import Entered
from ...core.text import code_span, counted, shorten
from .report import Line


def entered_lines(entered: Entered) -> list[Line]:
    if not entered.commands:
        return []
    what = f"{counted(len(entered.commands), 'mistake')} keep"
    if len(entered.commands) == 1:
        what = f"{code_span(shorten(entered.commands[0], 40))} keeps"
    return [(f"{what} coming back. `learn-tui next` shows what lies behind it.", "yellow")]
