"""The Learnings tab's changes to the store, and their undo."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ....core.erasure import deleting
from ....core.learnings import library
from ....core.learnings.learning import Learning
from ....core.learnings.library import FileChange
from ....core.suggest.rulebook import Rulebook
from ....core.text import counted, one_line, shorten
from ..dialogs import confirm
from ..workers import UndoHistory, tell

if TYPE_CHECKING:
    from .tab import LearningsTab


class Edits:
    def __init__(self, tab: "LearningsTab") -> None:
        self._tab, self._workspace = tab, tab.workspace
        self._history = UndoHistory(tab, self._report)

    def correct(self, targets: list[Learning], text: str) -> None:
        if all(text.strip() == target.command for target in targets):
            return tell(self._tab, "That is the command that failed, so nothing was saved.")
        verb = "Corrected" if text.strip() else "Cleared the correction of"
        return self._each(
            verb, targets, lambda path: [library.correct(self._workspace, path, text)]
        )

    def accept(self, targets: list[Learning]) -> None:
        verb = "Accepted the suggestion for"
        self._each(verb, targets, lambda path: [library.accept(self._workspace, path)])

    def accept_shared(self, targets: list[Learning]) -> None:
        def job() -> str:
            book = Rulebook(self._workspace)
            if not (
                theirs := [it for it in targets if it.correction and book.is_foreign("", it.id)]
            ):
                return "There is no suggestion to accept."
            self._history.keep(library.vouch(self._workspace, theirs))
            return f"Accepted {_named(theirs)}; it now reaches your agents."

        self._history.run(job)

    def share(self, targets: list[Learning]) -> None:
        self._each("Shared", targets, partial(library.share, self._workspace))

    def delete(self, targets: list[Learning]) -> None:
        def delete_all(log: list[FileChange]) -> list[str]:
            return deleting.delete(self._workspace, [target.path for target in targets], log.append)

        question = f"Delete {_named(targets)}?"
        confirm(self._tab, "Delete", question, lambda: self._apply("Deleted", targets, delete_all))

    def undo(self) -> None:
        self._history.undo()

    def _each(
        self, verb: str, targets: list[Learning], change: Callable[[str], list[FileChange]]
    ) -> None:
        def change_all(log: list[FileChange]) -> None:
            for target in targets:
                log += change(target.path)

        self._apply(verb, targets, change_all)

    def _apply(
        self,
        verb: str,
        targets: list[Learning],
        work: Callable[[list[FileChange]], list[str] | None],
    ) -> None:
        """`work` may return remarks to show."""

        def job() -> str:
            log: list[FileChange] = []
            try:
                remarks = work(log) or []
            finally:  # What was done before a failure can be undone too.
                if log:
                    self._history.keep(partial(library.undo, self._workspace, log))
            return "; ".join((f"{verb} {_named(targets)}", *remarks)) + "."

        self._tab.drop_marks()
        self._history.run(job)

    def _report(self, message: str, *, error: bool = False) -> None:
        tell(self._tab, message, error=error)
        self._tab.shell.learnings_written()


def _named(targets: list[Learning]) -> str:
    if len(targets) > 1:
        return counted(len(targets), "learning")
    return f"“{shorten(one_line(targets[0].command[:200]), 40)}”"
