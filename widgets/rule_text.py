"""How a rule or a remedy looks: its two sides, its state, and what it has done."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from ..core.text import counted, one_line
from .command_text import as_row, coloured, coloured_fix

if TYPE_CHECKING:
    from ..core.hint_record import HintCounts
    from ..core.suggest.rule_overview import RuleEntry

_LONGEST_SIDE = 400


def muted(text: str) -> Content:
    return Content.styled(text, "$text-muted")


def sides(wrong: str, right: str, *, in_force: bool = True) -> Iterator[Content]:
    wrong, right = as_row(wrong, _LONGEST_SIDE), as_row(right, _LONGEST_SIDE)
    yield muted("$ ") + coloured(wrong)
    yield muted("→ ") + (coloured_fix(wrong, right) if in_force else muted(right))


def warnings(entry: "RuleEntry") -> list[Content]:
    state = [] if entry.state == "on" else [entry.state.replace("-", " ")]
    return [
        *(Content.styled(it, "$text-error") for it in state),
        *(Content.styled(it, "$text-warning") for it in entry.marks),
    ]


def track_record(hints: "HintCounts") -> Content:
    if not any(hints):
        return muted("Not shown as a hint yet.")
    counts = [
        Content.assemble(muted(f"{name} "), (f"{count:,}", "bold" if count else "$text-muted"))
        for name, count in hints._asdict().items()
        if count or name != "prevented"
    ]
    return muted(" · ").join(counts)


def title_of(entry: "RuleEntry") -> Content:
    examples = [counted(entry.examples, "example")] if entry.examples else []
    return Content(" · ".join([entry.kind.capitalize(), entry.origin, *examples]))


def rule_lines(entry: "RuleEntry") -> Iterator[Content]:
    if found := warnings(entry):
        yield muted(" · ").join(found)
    yield from sides(entry.wrong, entry.right, in_force=entry.state == "on")
    yield track_record(entry.hints)
    if entry.error:
        yield muted(f"when: {one_line(entry.error)}")


class RulePane(Vertical):
    """It takes no room while there is no rule."""

    DEFAULT_CSS = """
    RulePane { display: none; height: auto; padding: 0 1; Static { max-height: 25vh; } }
    """

    def compose(self) -> ComposeResult:
        yield Static()

    def show(self, entry: "RuleEntry | None") -> None:
        self.display = entry is not None
        if entry:
            self.border_title = title_of(entry)
            self.query_one(Static).update(Content("\n").join(rule_lines(entry)))
