"""The one road for a Run, live or imported: ignore, redact, suggest, pair, store.

    with LiveRecorder() as recorder:
        for run in spooled:
            recorder.record(run)

Recording a Run again changes nothing, so a killed caller simply starts over.
"""

import os
import time
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from hashlib import sha256
from typing import NamedTuple, Self

from .. import hook_log
from ..cmdline.failure import is_failure
from ..cmdline.run import Run
from ..cmdline.scrub import COMMAND_LIMIT, checked_text, scrubbed
from ..errors import NotFoundError
from ..files import Lock, make_folder
from ..learnings import decisions, library
from ..learnings.documents import read_document
from ..learnings.index import Index, file_path
from ..learnings.learning import LEARNED, USER_CORRECTED, Learning
from ..learnings.origin import author_id, run_key
from ..learnings.workspace import Workspace
from ..text import terminal_text, valid_unicode
from . import capture
from .ending import as_it_ended, why_ignored
from .pairing import PATIENCE_SECONDS, Pairer, output_ends
from .passes import PassCollector
from .recorder_state import LIVE_PAIRING, RecorderState

_WORKSPACES_KEPT = 64


class Recorded(NamedTuple):
    added: Learning | None = None
    fixed: int = 0
    """How many earlier failures got their learned correction from this Run."""


class Recorder:
    def __init__(
        self, index: Index | None = None, *, dry_run: bool = False, durable: bool = True
    ) -> None:
        self.index = index or Index()
        self.state = RecorderState()
        self.pairer = Pairer()
        self._dry_run, self._durable = dry_run, durable
        self._unsynced: set[str] = set()
        """Files that were added without waiting for the disk. Nor need their cures wait."""
        self._would_add: set[str] = set()
        self._would_fix: set[str] = set()
        self._workspace_in = lru_cache(_WORKSPACES_KEPT)(lambda cwd: Workspace(cwd, self.index))
        self._passes = PassCollector(self.index, self._workspace)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with hook_log.logged("guard"):
            self._passes.settle()
        self.state.close()

    def record(self, run: Run, *, duration: float = 0.0, in_history: bool = False) -> Recorded:
        """Take the next Run of its session. `in_history` marks one from a shell history.

        Raises LearnError while the redaction settings of the Run's folder are unreadable.
        """
        if len(run.command) > COMMAND_LIMIT:
            return Recorded()
        run = as_it_ended(run)
        if run.exit_code == 0 and not self._dry_run:
            self._passes.add(run)
        failed = is_failure(run)
        if not failed and not self.pairer.awaits_fix(run.session):
            return Recorded()
        run = run._replace(cwd=run.cwd.replace("\0", ""), time=run.time or time.time())
        workspace = self._workspace(run.cwd)
        settings = workspace.settings.learnings
        if not settings.enabled:
            return Recorded()
        workspace.require_redaction()
        if failed and not why_ignored(settings, run):
            run = scrubbed(run, workspace.redactor, settings)
            path, added = self._store(workspace, run, duration, in_history)
            # The pairer knows a failure by its file.
            self.pairer.feed(run._replace(run_key=path), duration)
            self._note_cures(workspace)
            return Recorded(added)
        # The pairer keeps such a Run's command, but only glances at its output.
        command = workspace.redactor.redact(checked_text(run.command, "command"))
        output = terminal_text(output_ends(run.output))
        fixes = self.pairer.feed(run._replace(command=command, output=output, run_key=""))
        self._note_cures(workspace)
        return Recorded(None, sum(self._correct(workspace, *fix) for fix in fixes))

    def _workspace(self, cwd: str) -> Workspace:
        folder = os.path.expanduser(os.fsdecode(valid_unicode(cwd).encode()))
        # A Windows path is no folder here, least of all one inside the current project.
        return self._workspace_in("/" + folder if folder[1:2] == ":" else folder)

    def _store(
        self, workspace: Workspace, run: Run, duration: float, in_history: bool
    ) -> tuple[str, Learning | None]:
        """The failure's file, or "" if it was removed; and the learning, if it is new."""
        store, key = workspace.unasked_store, valid_unicode(run_key(run))
        if not run.command:
            return "", None
        if path := self._path_of(key):
            return path, None
        if any(decisions.was_removed(place, key) for place in workspace.stores):
            return "", None
        if twin := self.state.twin_of(run, duration, in_history):
            return twin, None
        learning = capture.draft(workspace, run._replace(run_key=key), store)
        # A name that follows from the Run keeps it single even where the index is behind.
        name = f"{sha256(key.encode()).hexdigest()[:32]}-{int(run.time * 1000)}"
        learning = learning._replace(id=name)
        learning = learning._replace(path=store.path_for(learning))
        if self._dry_run:
            new = key not in self._would_add
            self._would_add.add(key)
            return learning.path, learning if new else None
        make_folder(store.folder, private=store.is_private)
        with Lock(store.folder):
            if path := self._path_of(key):
                return path, None
            if os.path.exists(learning.path):
                library.reindex(workspace, store, [learning.path])
                return learning.path, None
            learning = learning._replace(author=self._author)
            self.state.note_sighting(learning.path, run, duration, in_history)
            library.add(workspace, store, [learning], durable=self._durable)
        if not self._durable:
            self._unsynced.add(learning.path)
        return learning.path, learning

    @cached_property
    def _author(self) -> str:
        return author_id()

    def _path_of(self, key: str) -> str:
        query = (
            "SELECT folder, name FROM details JOIN files USING (row) JOIN stores USING (store) "
            "WHERE run_key = ?"
        )
        rows = self.index.tolerating(lambda: self.index.db.execute(query, (key,)).fetchall(), [])
        found = (file_path(folder, name) for folder, name in rows)
        return next(filter(os.path.exists, found), "")

    def _holder_of(self, workspace: Workspace, path: str) -> Workspace | None:
        folder = os.path.dirname(path)
        if any(store.folder == folder for store in workspace.stores):
            return workspace
        other = self._workspace(folder)
        return other if any(store.folder == folder for store in other.stores) else None

    def _note_cures(self, workspace: Workspace) -> None:
        for path, cure in self.pairer.take_cures():
            if not self._dry_run and (holder := self._holder_of(workspace, path)):
                cured = partial(Learning._replace, cured_by=str(cure))
                with suppress(NotFoundError, FileNotFoundError):  # deleted since it failed
                    library.rewrite(holder, path, cured, durable=path not in self._unsynced)

    def _correct(self, workspace: Workspace, path: str, correction: str) -> bool:
        if self._dry_run and not os.path.exists(path):
            new = path not in self._would_fix
            self._would_fix.add(path)
            return new
        if not (candidate := self._holder_of(workspace, path)):
            return False
        if self._dry_run:
            learning = read_document(candidate.store_of(path), path).learning
            return learning.correction_type not in (USER_CORRECTED, LEARNED)
        try:
            change = library.correct(candidate, path, correction, LEARNED)
        except (NotFoundError, FileNotFoundError):  # deleted since it failed
            return False
        return change.learning.correction_type == LEARNED and change.before != change.after


class LiveRecorder(Recorder):
    """For the hooks' worker, which exits between commands. Run one at a time."""

    def __enter__(self) -> Self:
        self.pairer = Pairer(self.state.get(LIVE_PAIRING))
        return self

    def save(self) -> None:
        """Call this before discarding the Runs that were recorded. Leaving calls it too."""
        self.pairer.forget_before(time.time() - PATIENCE_SECONDS)
        self.state.put(LIVE_PAIRING, self.pairer.state())

    def __exit__(self, *details: object) -> None:
        self.save()
        super().__exit__(*details)
