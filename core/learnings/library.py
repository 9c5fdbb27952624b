"""Every change to a store. The file changes first, under the store's lock; the index follows."""

import os
import sqlite3
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .. import released_names
from ..cmdline.run import HUMAN
from ..cmdline.scrub import checked_text
from ..errors import LearnError, NotFoundError, UsageError, explain
from ..files import Lock, read_text, write_atomic
from ..hint_record import HintRecord
from ..redaction.redact import Redactor
from . import continuity, decisions, indexing, markdown
from .decisions import REMOVED, Decision
from .documents import (
    disown,
    is_own,
    placed_document,
    redacted,
    redacted_document,
    vouch_for,
    write_document,
)
from .learning import AUTO_SUGGESTED, LEARNED, USER_CORRECTED, Learning
from .markdown import FILE_LIMIT, Document
from .store import Store
from .workspace import Workspace


class FileChange(NamedTuple):
    """What happened to one file, in enough detail to undo it. None means no file."""

    learning: Learning
    before: str | None
    after: str | None


def add(
    workspace: Workspace, store: Store, learnings: list[Learning], *, durable: bool = True
) -> None:
    """Write new learnings, as `capture.draft` makes them. New files need no lock."""
    continuity.note_project(workspace, has_history=True)
    for learning in learnings:
        write_document(store, Document(learning), durable=durable, own=True)
    reindex(workspace, store, [learning.path for learning in learnings])


def reindex(
    workspace: Workspace, store: Store, paths: Iterable[str], *, wipe: bool = False
) -> None:
    def job() -> bool:
        indexing.update(workspace, store, [path[len(store.folder) + 1 :] for path in paths])
        if wipe:
            indexing.wipe_removed_text(workspace)
        return not workspace.index.obstacle

    if not workspace.index.tolerating(job) and wipe:
        workspace.index.drop_file()


def correct(
    workspace: Workspace,
    path: str,
    correction: str,
    correction_type: str = USER_CORRECTED,
    *,
    seen: bool = True,
) -> FileChange:
    """Set a correction, or clear it with "". Only a person replaces a person's correction.

    A teammate's learning becomes the own of a person who has `seen` it and corrects it.
    """
    workspace.require_redaction()
    store = workspace.store_of(path)
    correction = checked_text(correction, "correction")

    def corrected(learning: Learning) -> Learning:
        by_person = correction_type == USER_CORRECTED
        if not by_person and learning.correction_type in (USER_CORRECTED, LEARNED):
            return learning
        if learning.category and not correction:
            raise UsageError("a preference needs its correction; delete it instead")
        _, text = workspace.redactor_for(store).redact_together(learning.command, correction)
        return learning._replace(
            correction=text,
            correction_type=correction_type if text else "",
            actor=HUMAN if learning.category and by_person else learning.actor,
        )

    adopt = seen and bool(correction) and correction_type == USER_CORRECTED
    return rewrite(workspace, path, corrected, adopt=adopt)


def accept(workspace: Workspace, path: str) -> FileChange:
    """Make a suggestion the person's own correction."""

    def accepted(learning: Learning) -> Learning:
        suggested = learning.correction_type == AUTO_SUGGESTED
        return learning._replace(correction_type=USER_CORRECTED) if suggested else learning

    return rewrite(workspace, path, accepted, adopt=True)


def vouch(workspace: Workspace, shown: list[Learning]) -> Callable[[], None]:
    """Let these learnings of a project's store reach agents, if their files still say the same.

    Returns the way to take that back.
    """
    vouched: list[Learning] = []

    def take_back() -> None:
        for it in vouched:
            disown(it)
            reindex(workspace, workspace.store_of(it.path), [it.path])

    for learning in shown:
        store = workspace.store_of(learning.path)
        now = _read(store, learning.path)[1].learning
        same = _advice_in(redacted(now, workspace.redactor_of_stored(store))) == _advice_in(
            learning
        )
        if same:
            vouch_for(now)
            vouched.append(now)
        reindex(workspace, store, [learning.path])
        if not same:
            raise LearnError(f"{learning.short_id} has changed since it was shown; look again")
    return take_back


def _advice_in(it: Learning) -> tuple[str, ...]:
    return it.command, it.correction, it.correction_type, it.cured_by


def rewrite(
    workspace: Workspace,
    path: str,
    change: Callable[[Learning], Learning],
    *,
    adopt: bool = False,
    redactor: Redactor | None = None,
    durable: bool = True,
) -> FileChange:
    """Change a learning as it is on disk now. Secrets that its file still held are redacted.

    Somebody else's stays theirs, unless the user is to `adopt` it.
    """
    store = workspace.store_of(path)
    with Lock(store.folder):
        before, document = _read(store, path)
        changed = document._replace(learning=change(document.learning))
        changed = redacted_document(changed, redactor or workspace.redactor_of_stored(store))
        after, own = before, is_own(store, document.learning)
        if adopt and not own:  # nobody was shown its remedy, and a correction overrules that anyway
            changed = changed._replace(learning=changed.learning._replace(cured_by=""))
        if changed != document:
            changed = placed_document(store, changed)
            after = write_document(store, changed, durable=durable, own=own or adopt)
        elif adopt and not own:
            vouch_for(document.learning)
    reindex(workspace, store, [path])
    return FileChange(changed.learning, before, after)


def delete(
    workspace: Workspace, paths: Iterable[str], log: Callable[[FileChange], object] = lambda _: None
) -> None:
    """`log` hears of each file as it goes, so a failure halfway can still be undone.

    Front ends call `erasure.deleting.delete`, which also clears the working files.
    """
    for store, own_paths in by_store(workspace, paths).items():
        deleted: list[Learning] = []
        try:
            for path in own_paths:
                with Lock(store.folder):
                    before, document = _read(store, path)
                    remove_file(store, document.learning)
                deleted.append(document.learning)
                log(FileChange(document.learning, before, None))
        finally:
            drop_anchors(workspace, {learning.id for learning in deleted})
            reindex(workspace, store, own_paths, wipe=True)
            forget_hints(deleted)


def forget_hints(learnings: list[Learning]) -> None:
    """No record of a hint keeps the text of a learning that is gone."""
    with HintRecord() as record:
        record.forget(text for it in learnings for text in (it.id, it.command, it.correction))


def drop_anchors(workspace: Workspace, learning_ids: set[str]) -> None:
    """No decision keeps the text of a learning that a person deleted."""
    from .anchors import refile_private, renew

    _change_decisions(workspace, refile_private)
    _change_decisions(workspace, lambda db: renew(db, without=learning_ids))


def remove_file(store: Store, learning: Learning) -> None:
    """The caller holds the store's lock. The decision keeps an import from bringing it back."""
    if learning.run_key:
        decisions.write(store, Decision(REMOVED, learning.run_key, {}))
    os.unlink(learning.path)


def share(workspace: Workspace, path: str) -> list[FileChange]:
    """Move a private learning to the project's store. The last change holds it as shared."""
    source, target = workspace.store_of(path), workspace.project_store
    if not target:
        raise UsageError("there is no project store here; make one with `learn-tui init`")
    workspace.require_redaction()
    with Lock(source.folder):
        before, document = _read(source, path)
        if source == target:
            return [FileChange(document.learning, before, before)]
        moved = placed_document(target, redacted_document(document, workspace.redactor_for(target)))
        shared = moved.learning
        if _text_at(shared.path) not in (None, markdown.render(moved)):
            raise LearnError(f"{shared.path} exists already, and differs")
        after = write_document(target, moved, own=True)
        remove_file(source, document.learning)
    reindex(workspace, source, [path])
    reindex(workspace, target, [shared.path])
    return [FileChange(document.learning, before, None), FileChange(shared, None, after)]


def undo(workspace: Workspace, changes: list[FileChange]) -> None:
    """Put the files back, unless something else has changed one of them since."""
    for learning, _, after in changes:
        if _text_at(learning.path) != after:
            raise LearnError(f"{learning.short_id} has changed since, so nothing was undone")
    # What was removed comes back before what was added goes, so a kill loses nothing.
    for learning, before, after in sorted(changes, key=lambda change: change.before is None):
        store = workspace.store_of(learning.path)
        with Lock(store.folder):
            if before is None:
                os.unlink(learning.path)
            elif _text_at(learning.path) == after:
                write_atomic(learning.path, before, private=store.is_private)
        if after is None and learning.run_key:
            withdraw(workspace, store, REMOVED, learning.run_key)
        reindex(workspace, store, [learning.path])


def decide(workspace: Workspace, store: Store, decision: Decision) -> None:
    """Keep a decision, replacing any of that kind on that subject. Redact its details first.

    One on a rule or a cause is stored with the failures behind it.
    """
    from . import anchors

    kind, subject, index = decision.kind, decision.subject, workspace.index
    _change_decisions(workspace, lambda db: anchors.refile(db, store, kind, subject))
    found = index.tolerating(lambda: anchors.found_for(index.db, kind, subject, store), [])
    path = decisions.path_of(store, kind, subject)
    with anchors.locked(store):
        kept = anchors.chosen([*decision.anchors, *found, *_anchors_in(path)])
        decisions.write(store, decision._replace(anchors=kept))
    reindex(workspace, store, [path])
    if not store.is_private:
        _change_decisions(workspace, lambda db: anchors.attach(db, store, path, [subject]))


def withdraw(workspace: Workspace, store: Store, kind: str, subject: str) -> None:
    from . import anchors

    _change_decisions(workspace, lambda db: anchors.refile(db, store, kind, subject))
    # Only looked at, so a project's folder that may not be written is no obstacle to the others.
    path = os.path.join(store.folder, decisions.FOLDER, decisions.name_of(kind, subject))
    if os.path.exists(path):
        with anchors.locked(store):
            os.unlink(path)
        reindex(workspace, store, [path])
        if not store.is_private:
            withdraw(workspace, workspace.global_store, kind + decisions.LENT, subject)


def _anchors_in(path: str) -> tuple[decisions.Anchor, ...]:
    try:
        return decisions.read(path).anchors
    except (OSError, UnicodeError, LearnError):
        return ()


def _change_decisions(
    workspace: Workspace, change: Callable[[sqlite3.Connection], list[tuple[Store, str]]]
) -> None:
    workspace.index.tolerating(lambda: indexing.follow(workspace, change(workspace.index.db)))


def by_store(workspace: Workspace, paths: Iterable[str]) -> dict[Store, list[str]]:
    grouped: dict[Store, list[str]] = {}
    for path in paths:
        grouped.setdefault(workspace.store_of(path), []).append(path)
    return grouped


def _text_at(path: str) -> str | None:
    return read_text(path, FILE_LIMIT) if os.path.exists(path) else None


def _read(store: Store, path: str) -> tuple[str, Document]:
    try:
        text = read_text(path, FILE_LIMIT)
        return text, markdown.parse(text, path, store.source)
    except FileNotFoundError:
        raise NotFoundError(f"{path} is gone") from None
    except (UnicodeError, LearnError) as error:
        raise LearnError(f"{path}: {explain(error)}") from error


__getattr__ = released_names(__name__)
