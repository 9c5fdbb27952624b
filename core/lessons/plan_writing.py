"""A plan that arrives as a list of steps, written as the mermaid block that a lesson holds."""

import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from pydantic import BaseModel, ConfigDict, Field

from ..errors import UsageError
from ..knowledge.schema import statement_key
from ..redaction.redact import Redactor
from ..text import printable

MOST_STEPS = 30
# What the reader of mermaid would take for a quote, a tag, emphasis, a line break or an entity.
_MARKUP = re.compile(r'["<\\]|\*(?=\*)|^`|[#&](?=#?\w+;)|(?<=fa):')


class PlannedStep(BaseModel):
    # Or a `depends_on` would be dropped in silence, and every arrow with it.
    model_config = ConfigDict(extra="forbid")

    id: str = Field(pattern=r"^[A-Z][0-9]{1,2}$", description="S1, S2 and so on")
    statement: str = Field(max_length=500, description="One whole sentence that is true")
    rests_on: list[str] = Field([], description="The ids of the steps that it needs")


def plan_block(steps: Sequence[PlannedStep], redactor: Redactor) -> str:
    """The last step is marked as the goal, which tells a plan from any other diagram."""
    _check(steps)
    lines = ["```mermaid", "graph TD"]
    for step in steps:
        # Redacted first, since an entity code could hide a secret's shape.
        said = " ".join(printable(redactor.redact(step.statement)).split())
        label = _MARKUP.sub(lambda found: f"#{ord(found[0])};", said)
        # The space keeps a last word such as `TOKEN=x` apart from the closing marks.
        lines.append(f'    {step.id}["{"GOAL: " if step is steps[-1] else ""}{label} "]')
    lines += [
        f"    {need} --> {step.id}" for step in steps for need in dict.fromkeys(step.rests_on)
    ]
    return "\n".join([*lines, "```"])


def _check(steps: Sequence[PlannedStep]) -> None:
    if not 1 <= len(steps) <= MOST_STEPS:
        raise UsageError(f"give from 1 to {MOST_STEPS} steps")
    needs = {step.id: step.rests_on for step in steps}
    claims = {statement_key(step.statement) for step in steps} - {""}
    if len(needs) < len(steps) or len(claims) < len(steps):
        raise UsageError("each step needs an id and a statement of its own")
    for step in steps:
        if not needs.keys() >= set(step.rests_on):
            raise UsageError(f"{step.id} rests on a step that is not in the plan")
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise UsageError(f"steps rest on each other: {' → '.join(error.args[1])}") from None
