"""Applying a redactor to everything that is stored: for `doctor --fix`, and for `erase --text`."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from .. import worker
from ..errors import LearnError, explain
from ..files import read_text, write_atomic
from ..knowledge.ledger import Ledger
from ..learnings import anchors, decisions, indexing, leaks
from ..learnings.decisions import Anchor, Decision
from ..learnings.learning import Learning
from ..learnings.store import Store
from ..learnings.workspace import Workspace
from ..lessons.session_file import SessionFile
from ..redaction.redact import Redactor
from . import copies, json_text
from .json_text import Line, masked
from .traces import Sweep, Swept

RedactorOf = Callable[[Workspace, Store | None], Redactor]
"""For what is kept in a workspace's store or, with no store, came from that workspace."""


def by_the_settings(workspace: Workspace, store: Store | None) -> Redactor:
    return workspace.redactor_for(store) if store else workspace.redactor


class EverythingStored:
    """A project's patterns apply to its store and to what failed in it, and eat nothing else."""

    def __init__(
        self, workspace: Workspace, redactor_of: RedactorOf = by_the_settings, *, write: bool
    ) -> None:
        self._workspace, self._redactor_of, self._write = workspace, redactor_of, write
        self._in_folder = cache(lambda folder: Workspace(folder, workspace.index))
        self._own = redactor_of(self._in_folder("/"), None)
        self._here = redactor_of(workspace, None)
        self._of_learning: dict[str, Redactor] = {}
        self._swept = Swept([], [])

    def redact(self, progress: indexing.Progress | None = None) -> Swept:
        """Without `write`, it only names the files."""
        stores = self._stores()
        for holder, store in stores:
            with self._reporting():
                self._learnings(holder, store, progress)
        for holder, store in stores:
            with self._reporting():
                self._decisions(holder, store)
        with self._reporting():
            self._knowledge(Ledger())
        folders = [store.folder for _, store in stores]
        folders += [os.path.join(folder, decisions.FOLDER) for folder in folders]
        working = Sweep(self._workspace.index, cache(self._here.redact), write=self._write)
        files, failures = working.run(folders)
        if self._write:
            with self._reporting():
                indexing.wipe_removed_text(self._workspace)
        found = (self._swept.files + files, self._swept.failures + failures)
        return Swept(*(list(dict.fromkeys(each)) for each in found))

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (LearnError, OSError, sqlite3.Error) as error:
            self._swept.failures.append(explain(error))

    def _stores(self) -> list[tuple[Workspace, Store]]:
        """Those of other projects too. The index forgets one that has gone."""
        found = {store.folder: (self._workspace, store) for store in self._workspace.stores}
        query = "SELECT store, folder FROM stores WHERE store > 0"
        for number, name in self._workspace.index.db.execute(query).fetchall():
            if (folder := os.fsdecode(name)) not in found:
                holder = self._in_folder(folder)
                if store := next((it for it in holder.stores if it.folder == folder), None):
                    found[folder] = (holder, store)
                else:
                    with self._reporting():
                        indexing.forget_store(self._workspace, number)
        return list(found.values())

    def _learnings(
        self, holder: Workspace, store: Store, progress: indexing.Progress | None
    ) -> None:
        of_store = self._own if store.is_private else self._redactor_of(holder, store)

        def redactor_for(learning: Learning | None) -> Redactor:
            if not learning:
                return of_store
            folder = os.path.expanduser(learning.working_dir.replace("\0", ""))
            from_a_folder = store.is_private and os.path.isabs(folder)
            self._of_learning[learning.id] = self._from(folder) if from_a_folder else of_store
            return self._of_learning[learning.id]

        if holder is not self._workspace:
            worker.refresh(holder)
        for file in leaks.files_of(holder, store, progress):
            with self._reporting():
                if leaks.holds_secret(store, file, redactor_for):
                    self._swept.files.append(file.path)
                    if self._write:
                        leaks.redact_file(holder, file, redactor_for)

    def _from(self, folder: str) -> Redactor:
        """The patterns that a failure there would meet today."""
        return self._redactor_of(self._in_folder(self._in_folder(folder).root or "/"), None)

    def _decisions(self, holder: Workspace, store: Store) -> None:
        folder = decisions.folder_of(store)
        names = os.listdir(folder) if os.path.isdir(folder) else []
        redactor = self._own if store.is_private else self._redactor_of(holder, store)
        for path in (os.path.join(folder, it) for it in names if decisions.is_indexed_name(it)):
            with self._reporting(), anchors.locked(store) if self._write else _UNLOCKED:
                if not self._decision(store, path, redactor):
                    continue
                self._swept.files.append(path)
            if self._write:
                indexing.follow(holder, [(store, path)])

    def _decision(self, store: Store, path: str, redactor: Redactor) -> bool:
        try:
            before = decisions.read(path)
        except (OSError, UnicodeError, LearnError):
            return self._plain_file(store, path, redactor)
        if before.subject.partition(" ")[2] == self._workspace.project:
            redactor = self._here
        details = masked(before.details, redactor.redact, ("text", "texts", "label"))
        kept = tuple(self._anchor(anchor, redactor) for anchor in before.anchors)
        after = Decision(before.kind, before.subject, details, kept)
        if after != before and self._write:
            decisions.write_at(path, store, after)
        return after != before

    def _plain_file(self, store: Store, path: str, redactor: Redactor) -> bool:
        try:
            before = read_text(path, json_text.FILE_LIMIT)
        except (OSError, UnicodeError, LearnError):  # `doctor` names these as unreadable.
            return False
        if (after := redactor.redact(before)) != before and self._write:
            write_atomic(path, after, private=store.is_private)
        return after != before

    def _anchor(self, anchor: Anchor, redactor: Redactor) -> Anchor:
        names = ("command", "error", "fix", "label", "message")
        redactor = self._of_learning.get(anchor.learning, redactor)
        texts = redactor.redact_together(*(getattr(anchor, name) for name in names))
        return anchor._replace(**dict(zip(names, texts, strict=True)))

    def _knowledge(self, ledger: Ledger) -> None:
        own, here = cache(self._own.redact), cache(self._here.redact)

        def record(line: Line) -> Line:
            mask = here if copies.is_from_commands(line) else own
            if redactor := self._of_learning.get(str(line.get("learning"))):
                line = masked(line, redactor.redact, copies.LEDGER_TEXTS)
            return masked(line, mask, copies.LEDGER_TEXTS)

        for path in copies.lesson_files(ledger):
            with self._reporting():
                redactor = self._here if copies.is_review(path) else self._own
                change = partial(_lesson_line, redactor)
                self._note(path, copies.rewrite_lesson(path, change, own, write=self._write))
        if files := copies.ledger_files(ledger):
            with ledger.writing() if self._write else _UNLOCKED:
                for path in files:
                    self._note(path, json_text.rewrite(path, record, own, write=self._write))

    def _note(self, path: Path, changed_lines: int) -> None:
        if changed_lines:
            self._swept.files.append(str(path))


_UNLOCKED = contextlib.nullcontext()


def _lesson_line(redactor: Redactor, line: Line) -> Line:
    return SessionFile(Path(), line, [], []).redacted(redactor).header
