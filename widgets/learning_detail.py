"""One learning's command and output."""

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from ..core import paths
from ..core.clock import ago
from ..core.cmdline.run import HUMAN
from ..core.learnings.catalog import Listed
from ..core.learnings.learning import INFERRED
from ..core.text import head_and_tail, one_line
from .command_text import coloured
from .corrections import with_redactions_marked
from .reading_pane import ReadingPane

# Laying out megabytes would stall the cursor. `show` prints a learning whole.
_MOST_SHOWN = 20_000
_WIDE_ENOUGH_FOR_COUNT = 46


def _clipped(text: str) -> str:
    return head_and_tail(text, _MOST_SHOWN // 2, "\n[… `learn-tui show` prints the rest …]\n")


class LearningDetail(ReadingPane):
    def compose(self) -> ComposeResult:
        yield Static()

    def show(self, listed: Listed | None) -> None:
        body = self.query_one(Static)
        if not listed:
            self.border_title = self.border_subtitle = None
            body.update("")
            return
        learning, seen = listed
        exit_code = "" if learning.exit_code is None else f"exit {learning.exit_code}"
        if INFERRED in learning.tags:
            exit_code = "hidden failure"
        facts = [learning.id[:6], ago(learning.captured_at), learning.category or exit_code]
        folder = paths.with_tilde(learning.working_dir)
        origin = [
            learning.source.lower(),
            "" if learning.actor == HUMAN else learning.actor,
            "" if folder == "." else folder,
        ]
        if seen > 1 and self.size.width >= _WIDE_ENOUGH_FOR_COUNT:
            facts.append(f"seen {seen:,}×")
        elif seen > 1:
            origin.insert(0, f"seen {seen:,}×")
        self.border_title = Content(one_line(" · ".join(filter(None, facts))))
        self.border_subtitle = Content(one_line(" · ".join(filter(None, origin))))
        output = _clipped(learning.error_output).rstrip()
        nothing = Content.styled(
            "" if learning.category else "No output was recorded.", "italic $text-muted"
        )
        body.update(
            Content.assemble(
                ("was: " if learning.category else "$ ", "$text-muted"),
                coloured(_clipped(learning.command), "bold"),
                "\n",
                with_redactions_marked(output) if output else nothing,
            )
        )
        self.scroll_home(animate=False)
