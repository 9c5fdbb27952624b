"""The Learnings tab's changes to the store, and their undo."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from ....core.learnings.learning import Learning
from ....core.text import counted, one_line, shorten
from ..workers import background, tell

if TYPE_CHECKING:
    from ....core.learnings.library import FileChange
    from .tab import LearningsTab

_MOST_UNDOS = 100


class Edits:
    """`library` is imported on first use: the first paint does not need it."""

    def __init__(self, tab: "LearningsTab") -> None:
        self._tab = tab
        self._history: list[list[FileChange]] = []
        self._in_turn = threading.Lock()

    def correct(self, targets: list[Learning], text: str) -> None:
        from ....core.learnings.library import correct

        if all(text.strip() == target.command for target in targets):
            return tell(self._tab, "That is the command that failed, so nothing was saved.")
        verb = "Corrected" if text.strip() else "Cleared the correction of"
        return self._each(verb, targets, lambda it: [correct(self._tab.workspace, it.path, text)])

    def accept(self, targets: list[Learning]) -> None:
        from ....core.learnings.library import accept

        self._each(
            "Accepted the suggestion for",
            targets,
            lambda it: [accept(self._tab.workspace, it.path)],
        )

    def share(self, targets: list[Learning]) -> None:
        from ....core.learnings.library import share

        self._each("Shared", targets, lambda it: share(self._tab.workspace, it.path))

    def delete(self, targets: list[Learning]) -> None:
        from ....core.learnings.library import delete
        from ..dialogs import Confirm

        def go_on(confirmed: bool | None) -> None:
            paths = [target.path for target in targets]
            if confirmed:
                self._apply(
                    "Deleted", targets, lambda log: delete(self._tab.workspace, paths, log.append)
                )

        self._tab.app.push_screen(Confirm("Delete", f"Delete {_named(targets)}?"), go_on)

    def undo(self) -> None:
        from ....core.learnings.library import undo

        def job() -> str:
            with self._in_turn:
                if not self._history:
                    return "There is nothing to undo."
                undo(self._tab.workspace, self._history.pop())
                return "Undone."

        background(self._tab, job, self._done, failed=self._failed)

    def _each(
        self, verb: str, targets: list[Learning], change: "Callable[[Learning], list[FileChange]]"
    ) -> None:
        def change_all(log: "list[FileChange]") -> None:
            for target in targets:
                log += change(target)

        self._apply(verb, targets, change_all)

    def _apply(
        self, verb: str, targets: list[Learning], work: "Callable[[list[FileChange]], object]"
    ) -> None:
        def job() -> str:
            log: list[FileChange] = []
            with self._in_turn:
                try:
                    work(log)
                finally:  # What was done before a failure can be undone too.
                    if log:
                        self._history = [*self._history[-_MOST_UNDOS:], log]
            return f"{verb} {_named(targets)}."

        self._tab.drop_marks()
        background(self._tab, job, self._done, failed=self._failed)

    def _done(self, message: str) -> None:
        tell(self._tab, message)
        self._tab.learnings_changed()

    def _failed(self, message: str) -> None:
        tell(self._tab, message, error=True)
        self._tab.learnings_changed()


def _named(targets: list[Learning]) -> str:
    if len(targets) > 1:
        return counted(len(targets), "learning")
    return f"“{shorten(one_line(targets[0].command[:200]), 40)}”"
