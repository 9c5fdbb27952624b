"""The Mistakes tab: failures by cause, with each group's rule, advice and examples."""

import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from ....core.learnings.workspace import Workspace
from ....core.mistakes import advice, group_edits
from ....core.mistakes import groups as mistakes
from ....core.mistakes.advice import Advice, Undo
from ....core.mistakes.cause_index import Scope
from ....core.mistakes.group_remedies import GroupRemedy, remedies_of_groups
from ....core.mistakes.groups import Group, Groups
from ....core.mistakes.helping import Helping, helping
from ....core.output.causes import MISTAKE
from ....core.text import counted, one_line, shorten
from ....widgets.bindings import bind
from ....widgets.group_detail import Detail, ExampleList, GroupDetail
from ....widgets.group_list import GroupList
from ....widgets.helping_chart import HelpingChart, HelpingLine
from ....widgets.row_list import RowList
from ..dialogs import Choose
from ..tab import Tab
from ..workers import UndoHistory, tell
from .writing import Write

_key = partial(bind, "mistakes")
_EXAMPLES_LISTED = 50
_NONE_YET = (
    "No mistakes yet. `learn-tui setup` brings in those of your agents and your shell, "
    "and notices the next."
)


class _Loaded(NamedTuple):
    groups: Groups
    advice: dict[str, Advice]
    fixed: set[str]
    remedies: dict[str, GroupRemedy]


class MistakesTab(Tab):
    HELP = (
        "Failures with one cause are one group, and the number beside it is how many sessions it "
        "came back in. Checks that did their job (tests, lint, builds) stand apart, by the rule or "
        "error code that they named. ✓ marks a known fix, remedy or advice, and ? advice that "
        "an agent or a teammate proposed, which reaches no agent until you accept it."
    )
    BINDINGS = [
        _key("e", "edit", "Write one correction for the group", "edit"),
        _key("a", "accept", "Accept the proposal, or else the rule", "accept"),
        _key("x", "reject", "Reject the proposal, rule or remedy", "reject"),
        _key("n", "advise", "Attach a line of advice", "advice"),
        _key("u", "undo", "Undo the last change"),
        Binding("R", "app.rules", "rules", tooltip="Show all rules", id="app.rules"),
        _key("p", "project", "Show this project, or every project", "project"),
        _key("slash", "search", "Go to a group by name", "search"),
        _key("y", "copy", "Copy the correction, or else the advice"),
        _key("left,h", "to_mistakes", "Go to the mistakes"),
        _key("right,l", "to_checks", "Go to the checks"),
        _key("escape", "back", "Go back to the list"),
    ]
    DEFAULT_CSS = """
    MistakesTab {
        Horizontal { height: 1fr; }
        .pane { height: 1fr; background: $background; }
        HelpingChart.pane { height: auto; }
        #in-command, GroupDetail { width: 3fr; }
        #checks, ExampleList { width: 2fr; }
    }
    """

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self.scope = Scope()
        self.mistakes = GroupList("Mistakes in the command", "in-command")
        self.checks = GroupList("Checks that did their job", "checks")
        self.shown: Detail | None = None
        self._list = self.mistakes
        self._detail = GroupDetail(classes="pane")
        self._examples = ExampleList()
        self._line, self._chart = HelpingLine(), HelpingChart(classes="pane")
        self._chart.border_title = "Is this helping?"
        self._loaded: _Loaded | None = None
        self._history = UndoHistory(self, self._changed)
        self._loading = threading.Lock()

    def compose(self) -> ComposeResult:
        yield self._line
        yield self._chart
        yield Horizontal(self.mistakes, self.checks)
        yield Horizontal(self._detail, self._examples)

    def entered(self) -> None:
        self._list.focus()
        self.learnings_changed()

    def learnings_changed(self) -> None:
        workspace, scope, shell = self.workspace, self.scope, self.shell

        def progress(done: int, total: int) -> None:
            if total > 1000 and shell.is_running:
                shell.call_later(shell.top_bar.show_progress, "finding causes", done, total)

        def job() -> _Loaded:
            with self._loading:
                return _Loaded(
                    mistakes.find_groups(workspace, scope, progress),
                    advice.all_advice(workspace, this_project=scope.this_project),
                    mistakes.with_fix(workspace, scope),
                    {
                        cause: remedy
                        for remedy in reversed(remedies_of_groups(workspace, scope))
                        for cause in remedy.causes
                    },
                )

        self.read(job, self._show, "groups")

    def _show(self, loaded: _Loaded) -> None:
        was_empty = not (self.mistakes.items or self.checks.items)
        self._loaded, groups = loaded, loaded.groups
        fixed = loaded.fixed | loaded.remedies.keys()
        self.mistakes.show_groups(groups.mistakes, loaded.advice, fixed, self._why_empty())
        no_checks = "Failed tests, lint and builds will be listed here."
        self.checks.show_groups(groups.checks, loaded.advice, fixed, no_checks)
        everything = groups.mistakes + groups.checks
        waiting = [it for it in everything if loaded.advice.get(it.id, Advice()).proposed]
        if was_empty and everything:
            self._go_to((waiting or everything)[0])
        self.show_status("this project" if self.scope.this_project else "all projects")
        self.read(partial(helping, self.workspace, self.scope), self._show_helping, "helping")

    def _show_helping(self, found: Helping) -> None:
        self._line.helping = self._chart.helping = found

    def _why_empty(self) -> str:
        if self.scope.this_project:
            return f"None in this project. {self._keys()['project']} shows every project."
        return _NONE_YET if self.shell.syncer.has_synced else ""

    def _keys(self) -> dict[str, str]:
        """Each action's key, as the user may have rebound it."""
        chosen = self.workspace.settings.keys
        return {
            binding.action: chosen.get(binding.id or "", binding.key).split(",")[0]
            for binding in self.BINDINGS
            if isinstance(binding, Binding)
        }

    def _go_to(self, group: Group | None) -> None:
        for candidate in (self.mistakes, self.checks):
            ids = [it.id for it in candidate.items]
            if group and group.id in ids:
                self._list = candidate
                candidate.move_to(ids.index(group.id))
                if self.shell.front is self:
                    candidate.focus()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, GroupList) and event.widget is not self._list:
            self._list = event.widget
            self._load_detail()

    @on(RowList.Highlighted, "GroupList")
    def _load_detail(self) -> None:
        workspace, scope = self.workspace, self.scope
        loaded, group = self._loaded, self._list.current

        def job() -> Detail | None:
            if not (group and loaded):
                return None
            fix, remedy = mistakes.fix_of(workspace, group, scope), loaded.remedies.get(group.id)
            if fix and remedy and not fix.example.has_lasting_correction:
                fix = None  # A guess gives way to what has been seen to work.
            return Detail(
                group,
                mistakes.examples(workspace, group, scope, _EXAMPLES_LISTED),
                mistakes.messages(workspace, group, scope),
                fix,
                bool(fix and group_edits.is_accepted(workspace, fix)),
                loaded.advice.get(group.id, Advice()),
                loaded.groups.until,
                remedy,
            )

        self.read(job, self._show_detail, "detail")

    def _show_detail(self, detail: Detail | None) -> None:
        if detail != self.shown:
            self.shown = detail
            self._detail.show(detail, self._keys())
            self._examples.show_examples(detail)

    @on(RowList.Selected)
    async def _open(self) -> None:
        if self.screen.focused is not self._examples:
            self.screen.set_focus(self._examples)
        elif example := self._examples.current:
            (await self.shell.open_tab("learnings")).reveal(example.id)

    def action_to_mistakes(self) -> None:
        self.mistakes.focus()

    def action_to_checks(self) -> None:
        self.checks.focus()

    def action_back(self) -> None:
        self._list.focus()

    def action_project(self) -> None:
        self.scope = Scope(this_project=not self.scope.this_project)
        self.learnings_changed()

    def action_search(self) -> None:
        groups = [*self.mistakes.items, *self.checks.items]
        options = [(it, it.label, counted(it.sessions, "session")) for it in groups]
        self.app.push_screen(Choose("Go to", options), self._go_to)

    def action_copy(self) -> None:
        if it := self.shown:
            text = it.fix.example.correction if it.fix else it.advice.accepted
            text = text or (it.remedy.text if it.remedy else "")
            if text:
                self.shell.copy(text)
            tell(self, "Copied." if text else "There is no correction or advice to copy.")

    def action_edit(self) -> None:
        it = self.shown
        if not it or not it.examples or (it.group.kind != MISTAKE and not it.fix):
            return self.action_advise()
        example = it.fix.example if it.fix else it.examples[0]
        if self._examples.has_focus and self._examples.current:
            example = self._examples.current

        def save(text: str) -> tuple[str, Undo]:
            done = group_edits.correct_group(self.workspace, it.group, self.scope, example, text)
            return (
                f"Corrected {done.corrected:,} of {counted(it.group.count, 'failure')}.",
                done.undo,
            )

        note = "Write what to run instead."
        if it.group.count > 1:
            note += " The others get the same fix, with their own arguments."
        about = f"$ {shorten(one_line(example.command[:1000]), 200)}"
        dialog = Write("Correction", about, note, example.correction or example.command)
        return self._write(dialog, save)

    def action_advise(self) -> None:
        if not (it := self.shown):
            return

        def save(text: str) -> tuple[str, Undo]:
            undo = advice.attach(self.workspace, it.group, text)
            return "Advice attached." if text.strip() else "Advice removed.", undo

        note = "One line. Your agents read it at the start of a session."
        text = it.advice.proposed or it.advice.accepted
        self._write(Write("Advice", it.group.label, note, text, advice.LONGEST), save)

    def _write(self, dialog: Write, save: Callable[[str], tuple[str, Undo]]) -> None:
        def written(text: str | None) -> None:
            if text is not None:
                self._change(partial(save, text))

        self.app.push_screen(dialog, written)

    def action_accept(self) -> None:
        self._decide("accept", advice.accept, group_edits.accept_fix)

    def action_reject(self) -> None:
        it = self.shown
        if it and (remedy := it.remedy) and not (it.advice.proposed or it.has_known_fix):
            reject = partial(group_edits.reject_remedy, self.workspace, remedy)
            self._change(lambda: ("Rejected the remedy.", reject()))
        else:
            self._decide("reject", advice.decline, group_edits.reject_fix)

    def _decide(
        self, verb: str, on_advice: Callable[..., Undo], on_fix: Callable[..., group_edits.Done]
    ) -> None:
        """It acts on what the screen shows, whatever has been written since."""
        it, workspace, scope = self.shown, self.workspace, self.scope
        past = f"{verb.capitalize()}ed the"
        if it and (proposed := it.advice.proposed):
            self._change(lambda: (f"{past} advice.", on_advice(workspace, it.group, proposed)))
        elif it and (fix := it.fix):

            def decide() -> tuple[str, Undo]:
                undo = on_fix(workspace, it.group, scope, fix).undo
                now = mistakes.fix_of(workspace, it.group, scope)
                another = " The group has another." if now and now.text != fix.text else ""
                return f"{past} {'rule' if fix.rule else 'correction'}.{another}", undo

            self._change(decide)
        else:
            tell(self, f"There is no rule or proposed advice to {verb}.")

    def _change(self, work: Callable[[], tuple[str, Undo]]) -> None:
        def job() -> str:
            message, undo = work()
            self._history.keep(undo)
            return message

        self._history.run(job)

    def action_undo(self) -> None:
        self._history.undo()

    def _changed(self, message: str, *, error: bool = False) -> None:
        tell(self, message[:1].upper() + message[1:], error=error)
        self.shell.learnings_written()
