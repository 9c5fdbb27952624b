"""Keeping the open app level with the stores, whoever changes them."""

import os
import sqlite3
import threading
from typing import TYPE_CHECKING

from ...core import worker
from ...core.errors import LearnError, explain
from .workers import tell

if TYPE_CHECKING:
    from .app import LearnApp

# How soon a store that does not exist yet is noticed, once it does.
_RECHECK_MS = 1000
# During a long rebuild, the newest learnings are shown as soon as they are indexed.
_EARLY_ROWS = 4000


class _StoppedError(Exception):
    pass


class Syncer:
    def __init__(self, app: "LearnApp") -> None:
        self.has_synced = False
        self._app = app
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="syncer")

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def _run(self) -> None:
        try:
            self._sync()
            while not self._stopping.is_set():
                self._watch()
        except _StoppedError:
            pass

    def _watch(self) -> None:
        """Returns when the folders to watch have changed."""
        from watchfiles import watch

        folders = self._folders()
        changes = watch(
            *folders,
            watch_filter=None,
            debounce=500,
            stop_event=self._stopping,
            rust_timeout=_RECHECK_MS,
            yield_on_timeout=True,
            recursive=False,
        )
        try:
            for number, changed in enumerate(changes):
                # The first round catches what came before the watch began.
                if changed or number == 0:
                    self._sync()
                if self._folders() != folders:
                    return
        except (OSError, RuntimeError):  # a folder went, or the system has no watches left
            if not self._stopping.wait(_RECHECK_MS / 1000):
                self._sync()

    def _folders(self) -> list[str]:
        stores = self._app.workspace.stores
        wanted = [
            os.path.join(store.folder, part) for store in stores for part in ("", "decisions")
        ]
        return [folder for folder in wanted if os.path.isdir(folder)]

    def _sync(self) -> None:
        try:
            worker.refresh(self._app.workspace, self._progress)
        except (LearnError, OSError, sqlite3.Error) as error:
            self._app.call_later(tell, self._app, explain(error), error=True)
        self.has_synced = True
        # Even if the index was level: another process may have updated it itself.
        self._app.call_later(self._app.learnings_changed)

    def _progress(self, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _StoppedError
        if total > 200:
            self._app.call_later(self._app.top_bar.show_progress, "indexing", done, total)
            if 0 < done <= _EARLY_ROWS:
                self._app.call_later(self._app.learnings_changed)
