"""The prune preview: what would go, what is kept and why, before anything is deleted."""

import os
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Checkbox, Input, Label, Select, Static

from ....core.clock import ago, parse_duration
from ....core.erasure import deleting
from ....core.learnings import catalog, prune
from ....core.learnings.learning import GLOBAL, PROJECT, Unreadable
from ....core.learnings.prune import Candidate, Outcome, Preview
from ....core.learnings.workspace import Workspace
from ....core.text import counted, one_line
from ....widgets.row_list import RowList, spread
from ..dialogs import Dialog, confirm
from ..keys import key_for
from ..workers import background, tell

Row = str | Candidate | Unreadable


class Tickbox(Checkbox):
    """Textual's own shows its state by colour alone."""

    @property
    def _button(self) -> Content:
        return Content("[x]" if self.value else "[ ]")


class PrunePreview(Dialog[None]):
    AUTO_FOCUS = "#age"
    BINDINGS = [
        Binding("space", "tick", "Untick or tick", id="prune.tick"),
        Binding("down", "to_rows", "To the rows", id="prune.rows"),
    ]
    DEFAULT_CSS = """
    PrunePreview {
        #choices { height: 1; margin: 1 0; }
        Label { color: $text-muted; margin-right: 1; }
        #age { width: 7; margin-right: 2; }
        Select { width: 12; margin-right: 2; }
        Checkbox { background: transparent; }
        #summary { height: auto; margin-bottom: 1; }
        RowList { height: 1fr; }
    }
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        sources = [PROJECT, GLOBAL] if workspace.project_store else [GLOBAL]
        self._age = Input("90d", compact=True, id="age")
        self._store = Select([(s.lower(), s) for s in sources], allow_blank=False, compact=True)
        self._corrected_too = Tickbox("corrected ones too", compact=True)
        self._summary = Static(id="summary")
        self._rows = RowList[Row](self._draw, is_heading=lambda row: isinstance(row, str))
        self._preview: Preview | None = None
        self._going: set[str] = set()
        self._unticked: set[str] = set()

    def compose(self) -> ComposeResult:
        keys = f"tab next · {key_for(self, 'prune.tick')} untick a row · enter delete · esc cancel"
        with self.frame("Prune", keys, classes="-large"):
            yield Horizontal(
                Label("Older than"),
                self._age,
                Label("Store"),
                self._store,
                self._corrected_too,
                id="choices",
            )
            yield self._summary
            yield self._rows

    @on(Input.Changed)
    @on(Select.Changed)
    @on(Checkbox.Changed)
    def _look(self) -> None:
        self._preview = None  # Enter must not act on the preview of an earlier age.
        age, source, corrected = self._age.value, str(self._store.value), self._corrected_too.value

        def look() -> Preview:
            seconds = parse_duration(age)
            return prune.preview(self._workspace, source, seconds, include_corrected=corrected)

        job = partial(catalog.healing, self._workspace, look)

        background(self, job, self._show, latest="preview", failed=self._show_problem)

    def _show_problem(self, problem: str) -> None:
        self._summary.update(Content.styled(problem, "$text-warning"))
        self._rows.show([])

    def _show(self, preview: Preview) -> None:
        self._preview, self._going = preview, {old.path for old in preview.going}
        rows: list[Row] = []
        for heading, members in (
            ("Going", preview.going),
            ("Kept: their correction cannot be worked out again", preview.kept),
            ("Kept: they cannot be read", preview.unreadable),
        ):
            rows += [heading, *members] if members else []
        self._rows.show(rows, empty="Nothing is that old.")
        self._summarise(preview)

    def _ticked(self, preview: Preview) -> list[Candidate]:
        return [old for old in preview.going if old.path not in self._unticked]

    def _summarise(self, preview: Preview) -> None:
        going = len(self._ticked(preview))
        newer = preview.scanned - len(preview.going) - len(preview.kept) - len(preview.unreadable)
        kept = {
            "newer": newer,
            "corrected": len(preview.kept),
            "unticked": len(preview.going) - going,
            "unreadable": len(preview.unreadable),
        }
        why = ", ".join(f"{number:,} {reason}" for reason, number in kept.items() if number)
        verdict = f"{going:,} of {counted(preview.scanned, 'file')} will go."
        self._summary.update(Content.assemble((verdict, "bold"), f" Kept: {why}." if why else ""))

    def _draw(self, row: Row, width: int) -> Content:
        if isinstance(row, str):
            return Content.styled(row, "$text-muted")
        if isinstance(row, Unreadable):
            name, note, box = os.path.basename(row.path), row.reason[: width // 2], "    "
        else:
            name, note = row.command, f"{row.correction_type} {ago(row.captured_at):>10}"
            box = "[ ] " if row.path in self._unticked else "[x] "
            box = box if row.path in self._going else "    "
        return spread(
            Content(box + one_line(name)), Content.styled(one_line(note), "$text-muted"), width
        )

    def action_to_rows(self) -> None:
        self._rows.focus()

    def action_tick(self) -> None:
        row = self._rows.current
        if self._preview and isinstance(row, Candidate) and row.path in self._going:
            self._unticked ^= {row.path}
            self._summarise(self._preview)
            self._rows.action_move(1)

    @on(Input.Submitted)
    @on(RowList.Selected)
    def _confirm(self) -> None:
        if not self._preview or not (going := self._ticked(self._preview)):
            return
        question = (
            f"Delete {counted(len(going), 'learning')} from the {str(self._store.value).lower()} "
            "store? This cannot be undone."
        )
        confirm(self, "Prune", question, lambda: self._delete(going))

    def _delete(self, going: list[Candidate]) -> None:
        app = self.app
        self._preview = None
        self._summary.update(f"Deleting {counted(len(going), 'learning')}…")

        def done(result: tuple[Outcome, list[str]]) -> None:
            outcome, left = result
            kept = len(outcome.changed)
            changed = f" Kept {kept} that changed meanwhile." if kept else ""
            deleted = f"Deleted {counted(len(outcome.deleted), 'learning')}"
            tell(app, f"{'; '.join((deleted, *left))}.{changed}")
            if outcome.failures:
                tell(
                    app,
                    f"{len(outcome.failures)} could not be deleted: {outcome.failures[0]}",
                    error=True,
                )
            if self.is_active:
                self.dismiss(None)

        background(app, lambda: deleting.prune(self._workspace, going), done)
