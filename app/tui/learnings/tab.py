"""The Learnings tab: the list, the detail and the correction editor."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input

from ....core.errors import LearnError
from ....core.learnings import catalog
from ....core.learnings.catalog import Filter, Listed
from ....core.learnings.learning import AUTO_SUGGESTED, GLOBAL, Learning
from ....core.learnings.workspace import Workspace
from ....core.text import counted, one_line
from ....widgets.bindings import bind
from ....widgets.correction_pane import CommandEditor, CorrectionPane
from ....widgets.learning_detail import LearningDetail
from ....widgets.learning_list import PAGE, LearningList
from ....widgets.row_list import RowList
from ....widgets.rule_text import RulePane
from ....widgets.welcome import WAYS_IN, Welcome
from ..keys import key_for
from ..remembered import recall, remember
from ..tab import Tab
from ..workers import background, tell
from .filters import choices, described

if TYPE_CHECKING:
    from ....core.suggest.rule_overview import RuleEntry
    from .edits import Edits

_key = partial(bind, "learnings")
# Marking loads each learning, and each edit of them rewrites a file. `prune` is for more.
_MOST_MARKED = 5000


class _Found(NamedTuple):
    rows: list[int]
    loaded: dict[int, Listed]
    cursor: int
    repeats: dict[int, list[int]]


class LearningsTab(Tab):
    HELP = (
        "Each learning is a command that failed, with what to run instead. A correction is "
        "auto-suggested (a guess), learned (seen to work), user-corrected (yours) or imported. "
        "In the list → marks a fix, ? a guess, and ! a fix that can lose data or needs root. "
        "Nothing here ever runs a command. Keys act on the marked rows, if there are any. "
        "Marking or deleting a folded row takes its repeats too."
    )
    BINDINGS = [
        _key("e", "edit", "Edit the correction", "edit"),
        _key("a", "accept", "Accept the suggestion or shared fix", "accept"),
        _key("y", "copy", "Copy the correction, or else the command", "copy"),
        Binding(
            "c", "app.capture", "capture", tooltip="Capture a failed command", id="app.capture"
        ),
        _key("p", "prune", "Prune old learnings"),
        _key("slash", "search", "Search", "search"),
        _key("f", "filter", "Filter by type, scope or program", "filter"),
        _key("z", "fold", "Fold or unfold repeats of a failure", "fold"),
        _key("s", "sort", "Sort by time or by importance"),
        _key("o", "open_editor", "Edit the correction in $EDITOR"),
        _key("x", "clear", "Clear the correction"),
        _key("d", "delete", "Delete"),
        _key("S", "share", "Move to the project's store"),
        _key("t", "transcript", "Show the commands around it"),
        _key("u", "undo", "Undo the last change"),
        _key("space", "mark", "Mark or unmark this row"),
        _key("asterisk", "mark_all", "Mark every row listed"),
        _key("i", "import", "Import your agents' and atuin's history"),
        _key("H", "hook_shell", "Set up: hook your shell and agents"),
        _key("L", "teach", "Learn a topic"),
        _key("escape", "back", "Drop the marks, search or filters"),
    ]
    DEFAULT_CSS = """
    LearningsTab {
        #browser, #reader { width: 1fr; }
        #search { background: transparent; padding: 0 1 0 2; }
        #search:focus { background: $primary 20%; }
        /* As tall as its text. Docking keeps the fix in view under a long error. */
        #reader, LearningDetail { height: auto; max-height: 100%; }
        #fix { dock: bottom; height: auto; }
        LearningList { height: 1fr; background: $background; }
    }
    """

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self.wanted = Filter()
        self._is_folded = recall().get("repeats") == "folded"
        self.list = LearningList()
        self._search = Input(
            placeholder="/ search", compact=True, id="search", select_on_focus=False
        )
        self._browser = Vertical(self._search, self.list, id="browser", classes="pane")
        self._detail = LearningDetail(classes="pane")
        self._correction = CorrectionPane(classes="pane")
        self._rule = RulePane(classes="pane")
        self._shown: Listed | None = None
        self._being_edited: list[Learning] = []
        self._reported: set[str] = set()
        self._welcome: Welcome | None = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="panes"):
            yield self._browser
            with Vertical(id="reader"):
                yield self._detail
                yield Vertical(self._correction, self._rule, id="fix")

    def entered(self) -> None:
        editor = self.query_one(CommandEditor) if self._correction.editing else None
        (self._welcome or editor or self.list).focus()
        self.learnings_changed()

    def learnings_changed(self) -> None:
        self._find(keep=self.list.current)
        self._show_rule()
        workspace = self.workspace
        self.read(
            lambda: (catalog.count(workspace), catalog.unreadable(workspace)),
            lambda counts: self._show_counts(*counts),
            "count",
        )

    @cached_property
    def edits(self) -> "Edits":
        from .edits import Edits  # The first paint does not need it.

        return Edits(self)

    def reveal(self, learning_id: str) -> None:
        """Put the cursor on one learning, whatever was searched for."""

        def found(row: int) -> None:
            self._is_folded = False
            self._want(Filter(order=self.wanted.order), keep=row)

        self.read(lambda: catalog.row_of(self.workspace, learning_id), found, "reveal")

    def _want(self, wanted: Filter, keep: int | None = None) -> None:
        self.wanted = wanted
        if self._search.value != wanted.text:
            with self.prevent(Input.Changed):
                self._search.value = wanted.text
        self._find(keep, start=0)

    def _find(self, keep: int | None, start: int | None = None) -> None:
        """List what is wanted. The cursor stays on the row `keep`, or else goes to `start`."""
        workspace, wanted, cursor_then = self.workspace, self.wanted, self.list.cursor
        is_folded = self._is_folded

        def job() -> _Found:
            rows = catalog.find(workspace, wanted)
            repeats = catalog.fold(workspace, rows) if is_folded else {}
            rows = list(repeats) or rows
            kept = next((first for first, alike in repeats.items() if keep in alike), keep)
            cursor = rows.index(kept) if kept in rows else cursor_then if start is None else start
            near = rows[max(cursor - PAGE // 2, 0) : cursor + PAGE // 2]
            return _Found(rows, catalog.load_listed(workspace, near), cursor, repeats)

        def show(found: _Found) -> None:
            cursor = found.cursor
            if self.list.cursor != cursor_then and self.list.current in found.rows:
                cursor = found.rows.index(self.list.current or 0)  # It was moved meanwhile.
            self.list.repeats = found.repeats
            self.list.show_rows(found.rows, found.loaded, cursor, self._why_empty())
            self._show_frame()

        self.read(job, show, "find")

    def _why_empty(self) -> str:
        if self.wanted.text.strip() or described(self.wanted):
            return "Nothing matches. Esc drops the search, then the filters."
        return ""

    def _show_welcome(self, wanted: bool) -> None:
        if wanted == bool(self._welcome):
            return
        self.query_one("#panes").display = not wanted
        if self._welcome:
            self._welcome.remove()
        self._welcome = (
            Welcome({way: key_for(self, way) for way, *_ in WAYS_IN}) if wanted else None
        )
        if self._welcome:
            self.mount(self._welcome)
        if self.shell.front is self:
            (self._welcome or self.list).focus()
        self.refresh_bindings()

    def _show_counts(self, total: int, unreadable: list[catalog.Unreadable]) -> None:
        self._show_welcome(not total and self.shell.syncer.has_synced)
        facts = [os.path.basename(self.workspace.root), counted(total, "learning")]
        if unreadable:
            facts.append(f"{len(unreadable)} unreadable")
        self.show_status(" · ".join(filter(None, facts)))
        if new := [file for file in unreadable if file.path not in self._reported]:
            self._reported.update(file.path for file in new)
            more = f"\n`learn-tui doctor` names {len(new) - 1} more." if len(new) > 1 else ""
            tell(self, f"Skipped {os.path.basename(new[0].path)}: {new[0].reason}{more}")

    def _show_frame(self) -> None:
        order = "most important first" if self.wanted.order == "importance" else "newest first"
        title = [*described(self.wanted), order, *(["repeats folded"] if self._is_folded else [])]
        self._browser.border_title = Content(one_line(" · ".join(title)))
        facts = [f"{len(self.list.marked):,} marked"] if self.list.marked else []
        if self.list.items:
            facts.append(f"{self.list.cursor + 1:,} of {len(self.list.items):,}")
        self._browser.border_subtitle = " · ".join(facts)

    @on(RowList.Highlighted)
    def _show_current(self) -> None:
        listed = self.list.current_listed
        if listed != self._shown and (listed or not self.list.items):
            self._shown = listed
            self._detail.show(listed)
            self._correction.show(listed.learning if listed else None)
            self._show_rule()
        self._show_frame()

    def _show_rule(self) -> None:
        # The first sync ends with a call. Before it, loading the rule engine would delay the paint.
        listed = self._shown if self.shell.syncer.has_synced else None

        def job() -> "RuleEntry | None":
            if not listed or not (listed.learning.correction or listed.learning.cured_by):
                return None
            from ....core.suggest.rule_overview import entry_of

            return entry_of(self.workspace, listed.learning)

        self.read(job, self._rule.show, "rule")

    @on(LearningList.RowsWanted)
    def _load_rows(self, event: LearningList.RowsWanted) -> None:
        rows = [*event.rows, self.list.current or 0]

        def show(loaded: dict[int, Listed]) -> None:
            self.list.add_loaded(loaded)
            self._show_current()

        self.read(lambda: catalog.load_listed(self.workspace, rows), show, "page")

    @on(RowList.Selected)
    def _read_detail(self) -> None:
        self._detail.focus()

    @on(Input.Changed, "#search")
    def _search_as_typed(self, event: Input.Changed) -> None:
        self._want(self.wanted._replace(text=self._search.value))

    @on(Input.Submitted, "#search")
    def _leave_search(self) -> None:
        self.list.focus()

    def key_down(self) -> None:
        if self._search.has_focus:
            self.list.action_move(1)

    def key_up(self) -> None:
        if self._search.has_focus:
            self.list.action_move(-1)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self._welcome:
            return action in ("import", "hook_shell", "teach", "undo")
        return action != "search" or not (self._correction.editing or self._search.has_focus)

    def action_search(self) -> None:
        self._search.focus()

    def action_back(self) -> None:
        if self._detail.has_focus:
            pass
        elif self.list.marked and not self._search.has_focus:
            self.drop_marks()
        elif self.wanted.text:
            self._want(self.wanted._replace(text=""), keep=self.list.current)
        elif not self._search.has_focus:
            self._want(Filter(order=self.wanted.order), keep=self.list.current)
        self.list.focus()

    def action_sort(self) -> None:
        self._want(
            self.wanted._replace(order="importance" if self.wanted.order == "time" else "time")
        )

    def action_fold(self) -> None:
        self._is_folded = not self._is_folded
        background(self, partial(remember, repeats="folded" if self._is_folded else "listed"))
        self._find(keep=self.list.current)

    def action_filter(self) -> None:
        from ..dialogs import Choose

        def ask(options: list[tuple[Filter, str, str]]) -> None:
            self.app.push_screen(
                Choose("Filter", options), lambda chosen: chosen and self._want(chosen)
            )

        self.read(lambda: choices(self.workspace, self.wanted), ask, "filter")

    def action_mark(self) -> None:
        def toggle(learnings: list[Learning]) -> None:
            if learnings[0].path not in self.list.marked:
                return self._mark(learnings)
            for learning in learnings:
                self.list.marked.pop(learning.path, None)
            return self._mark([])

        self._with_repeats(self.list.current_rows, toggle)
        self.list.action_move(1)

    def action_mark_all(self) -> None:
        self._with_repeats(self.list.items, self._mark)

    def _mark(self, learnings: list[Learning]) -> None:
        self.list.marked |= {learning.path: learning for learning in learnings}
        self.list.refresh()
        self._show_frame()

    def _with_repeats(
        self, listed: Sequence[int], then: Callable[[list[Learning]], object]
    ) -> None:
        """Hand over the learnings of these rows, and those that are folded into them."""
        rows = [row for first in listed for row in self.list.repeats.get(first, [first])]

        def loaded(found: dict[int, Learning]) -> None:
            if found:
                then(list(found.values()))

        if len(rows) > _MOST_MARKED:
            tell(self, f"That is over {_MOST_MARKED:,} learnings; narrow the list first.")
        elif all(row in self.list.loaded for row in rows):
            loaded({row: self.list.loaded[row].learning for row in rows})
        else:
            background(self, partial(catalog.load, self.workspace, rows), loaded)

    def drop_marks(self) -> None:
        self.list.marked.clear()
        self.list.refresh()
        self._show_frame()

    def _targets(self) -> list[Learning]:
        current = self.list.current_listed
        return list(self.list.marked.values()) or ([current.learning] if current else [])

    def action_edit(self) -> None:
        if targets := self._targets():
            self._being_edited = targets
            title = f"Correction for all {len(targets)} marked" if targets[1:] else "Correction"
            self._correction.edit(targets[0].correction or targets[0].command, title)

    @on(CommandEditor.Finished)
    def _save_edit(self, event: CommandEditor.Finished) -> None:
        self.list.focus()
        if event.text is not None:
            self.edits.correct(self._being_edited, event.text)

    def action_open_editor(self) -> None:
        from ..outside import edit_in_editor

        if targets := self._targets():
            try:
                text = edit_in_editor(self.shell, targets[0].correction or targets[0].command)
            except LearnError as error:
                tell(self, str(error), error=True)
            else:
                self.edits.correct(targets, text)

    def action_accept(self) -> None:
        if suggested := [t for t in self._targets() if t.correction_type == AUTO_SUGGESTED]:
            self.edits.accept(suggested)
        else:
            self.edits.accept_shared(self._targets())

    def action_clear(self) -> None:
        if corrected := [target for target in self._targets() if target.correction]:
            self.edits.correct(corrected, "")

    def action_delete(self) -> None:
        if self.list.marked:
            self.edits.delete(self._targets())
        else:
            self._with_repeats(self.list.current_rows, self.edits.delete)

    def action_share(self) -> None:
        if private := [target for target in self._targets() if target.source == GLOBAL]:
            self.edits.share(private)
        else:
            tell(self, "Only a learning in the global store can be shared.")

    def action_undo(self) -> None:
        self.edits.undo()

    def action_copy(self) -> None:
        if targets := self._targets():
            self.shell.copy("\n".join(target.correction or target.command for target in targets))
            what = "correction" if targets[0].correction else "command"
            tell(self, f"Copied {counted(len(targets), 'line') if targets[1:] else f'the {what}'}.")

    def action_prune(self) -> None:
        from .prune_preview import PrunePreview

        self.app.push_screen(PrunePreview(self.workspace), lambda _: self.shell.learnings_written())

    def action_transcript(self) -> None:
        from ....core.sources.surroundings import runs_around
        from .surroundings import AroundIt

        if listed := self.list.current_listed:
            job = partial(runs_around, self.workspace, listed.learning)
            self.read(job, lambda runs: self.app.push_screen(AroundIt(runs)), "transcript")

    def action_import(self) -> None:
        from .ways_in import Importing

        self.app.push_screen(Importing(self.workspace), lambda _: self.shell.learnings_written())

    def action_hook_shell(self) -> None:
        from .ways_in import offer_shell_hook

        offer_shell_hook(self)

    async def action_teach(self) -> None:
        (await self.shell.open_tab("lessons")).action_teach()
