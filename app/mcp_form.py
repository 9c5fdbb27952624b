"""A quiz as the form that an MCP client puts to the learner."""

import textwrap
from typing import TYPE_CHECKING

from mcp.types import ElicitRequestFormParams
from rich.cells import cell_len

if TYPE_CHECKING:
    from ..core.teaching.agent_lesson import AskedQuiz

# What Claude Code's form shows in 80 columns. It cuts off the rest, and cannot be scrolled.
_LINES, _WIDTH, _OPTION_WIDTH = 4, 72, 43


def fits_a_form(asked: "AskedQuiz") -> bool:
    wrapped = textwrap.wrap(asked.question, _WIDTH)
    return (
        "\n" not in "".join([asked.question, *asked.lines])
        and len(wrapped) <= _LINES
        and all(cell_len(line) <= _WIDTH for line in wrapped)
        and all(cell_len(line) <= _OPTION_WIDTH for line in asked.lines)
    )


def form_for(asked: "AskedQuiz") -> ElicitRequestFormParams:
    fields = {
        "answer": {"type": "string", "title": "Your answer", "enum": asked.lines},
        "note": {"type": "string", "title": "Your reasoning (optional)"},
    }
    schema = {"type": "object", "properties": fields, "required": ["answer"]}
    return ElicitRequestFormParams(message=_message(asked), requested_schema=schema)


def _message(asked: "AskedQuiz") -> str:
    if fits_a_form(asked):
        return textwrap.fill(asked.question, _WIDTH)
    opening = asked.question.partition("\n")[0]
    opening = textwrap.fill(opening, _WIDTH, max_lines=_LINES - 1, placeholder=" …")
    return f"{opening}\n(The whole quiz is shown above.)"
