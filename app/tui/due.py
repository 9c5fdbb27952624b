"""The count of due questions in the header, and the way from there into a review."""

import time
from typing import TYPE_CHECKING

from ...core.knowledge import commits
from ...core.review.from_mistakes import enter_mistakes, knows_a_fix
from .keys import key_for
from .workers import background, tell

if TYPE_CHECKING:
    from ...core.review.review import Agenda
    from .app import LearnApp

_POLL_SECONDS = 1


class DueCounter:
    """Counts again when the stores or the ledgers have changed, or a question has come due."""

    def __init__(self, app: "LearnApp") -> None:
        self._app = app
        self._is_counting = False
        self._counted: object = None
        self._next_due: int | None = None

    def start(self) -> None:
        self._app.set_interval(_POLL_SECONDS, self._poll)

    def learnings_changed(self) -> None:
        self._counted = None

    def _poll(self) -> None:
        # The timer can fire once more while the app closes, when it has no screen.
        is_free = self._app.screen_stack and not self._app.screen.is_modal
        if self._is_counting or not self._app.syncer.has_synced or not is_free:
            return
        size = commits.extent()
        if size != self._counted or (self._next_due and self._next_due < time.time() * 1000):
            self._is_counting, self._counted = True, size
            job = self._agenda if size else self._agenda_of_corrections
            # What stops the count is told when a review is asked for, or by the tab that meets it.
            background(self._app, job, self._show, failed=lambda _: self._show(None))

    def _agenda(self) -> "Agenda":
        """In a thread, where the libraries load too."""
        from ...core.knowledge.ledger import Ledger
        from ...core.review.review import agenda

        enter_mistakes(self._app.workspace)
        return agenda(self._app.workspace, Ledger())

    def _agenda_of_corrections(self) -> "Agenda | None":
        """With no ledgers, and nothing to put in them, the graph's libraries stay unloaded."""
        return self._agenda() if knows_a_fix(self._app.workspace) else None

    def _show(self, found: "Agenda | None") -> None:
        self._is_counting, self._next_due = False, found and found.next_due
        due = len(found.cards) if found else 0
        key = key_for(self._app, "app.review")
        self._app.top_bar.show_fact("due", f"{due:,} due ({key})" if due else "")

    def review(self) -> None:
        def begin(found: "Agenda") -> None:
            from .review_screen import ReviewScreen

            if not found.cards:
                tell(self._app, found.outlook)
            elif not self._app.screen.is_modal:
                self._app.push_screen(ReviewScreen(self._app.workspace, found.cards), ended)

        def ended(_: None) -> None:
            self._poll()
            if self._app.front:
                self._app.front.entered()

        background(self._app, self._agenda, begin, latest="review")
