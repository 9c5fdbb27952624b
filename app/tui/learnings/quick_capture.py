"""Quick capture: type a failure, and see what would be stored."""

from textual import on
from textual.app import ComposeResult
from textual.containers import Grid
from textual.content import Content
from textual.widgets import Input, Label, Static

from ....core.capture.capture import capture, draft, reason_not_to_capture
from ....core.cmdline.run import Run
from ....core.errors import UsageError
from ....core.learnings.learning import Learning
from ....core.learnings.workspace import Workspace
from ....core.text import shorten
from ....widgets.correction_pane import CommandEditor
from ....widgets.corrections import badge, with_changes_marked, with_redactions_marked
from ..dialogs import Dialog
from ..workers import background, tell

_MOST_PREVIEWED = 400


class QuickCapture(Dialog[Learning]):
    DEFAULT_CSS = """
    QuickCapture {
        Grid { grid-size: 2; grid-columns: 10 1fr; grid-rows: auto; grid-gutter: 1; height: auto; }
        Label { color: $text-muted; }
        CommandEditor { height: auto; max-height: 3; }
        #code { width: 8; }
        #preview { margin-top: 1; height: auto; min-height: 4; max-height: 8; }
    }
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._command = CommandEditor(
            compact=True, highlight_cursor_line=False, placeholder="what you ran"
        )
        self._output = CommandEditor(
            compact=True, highlight_cursor_line=False, placeholder="what it printed, if you have it"
        )
        self._code = Input("1", restrict=r"-?\d{0,9}", compact=True, id="code")
        self._preview = Static(id="preview")
        self._saving = False

    def compose(self) -> ComposeResult:
        with self.frame("Capture a failure", "tab next field · enter capture · esc cancel"):
            yield Grid(
                Label("Command"),
                self._command,
                Label("Error"),
                self._output,
                Label("Exit code"),
                self._code,
            )
            yield self._preview

    def _typed(self) -> Run:
        code = int(self._code.value) if self._code.value.strip("-") else 1
        return Run(self._command.text, code, self._output.text)

    @on(CommandEditor.Changed)
    @on(Input.Changed)
    def _show_preview(self) -> None:
        workspace, run = self._workspace, self._typed()

        def job() -> Learning | None:
            if reason := reason_not_to_capture(workspace, run):
                raise UsageError(f"It will not be captured: {reason}.")
            return draft(workspace, run, workspace.default_store) if run.command.strip() else None

        background(self, job, self._draw, latest="preview", failed=self._draw_problem)

    def _draw(self, learning: Learning | None) -> None:
        if not learning:
            return self._preview.update("")
        command, correction, output = (
            shorten(text, _MOST_PREVIEWED)
            for text in (learning.command, learning.correction, learning.error_output.strip())
        )
        lines = [
            Content.styled(f"The {learning.source.lower()} store will get:", "$text-muted"),
            Content.assemble(("$ ", "$text-muted"), with_redactions_marked(command, "bold")),
        ]
        if correction:
            lines.append(
                Content.assemble(
                    badge(learning.correction_type), ": ", with_changes_marked(command, correction)
                )
            )
        return self._preview.update(Content("\n").join([*lines, with_redactions_marked(output)]))

    def _draw_problem(self, problem: str) -> None:
        self._saving = False
        self._preview.update(Content.styled(problem, "$text-warning"))

    @on(CommandEditor.Finished)
    def _finished(self, event: CommandEditor.Finished) -> None:
        if event.text is None:
            self.dismiss(None)
        else:
            self._save()

    @on(Input.Submitted)
    def _save(self) -> None:
        def saved(learning: Learning | None) -> None:
            self._saving = False
            if learning:
                tell(self, f"Captured {learning.short_id}.")
                self.dismiss(learning)

        if not self._saving:
            self._saving, run = True, self._typed()
            background(
                self, lambda: capture(self._workspace, run), saved, failed=self._draw_problem
            )
