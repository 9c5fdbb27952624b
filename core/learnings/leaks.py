"""Secrets in files that were written without redaction: by Terraphim, or by hand."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..errors import LearnError
from ..files import Lock, read_bytes, write_atomic
from ..redaction.redact import Redactor
from . import library
from .documents import read_document, redacted_document
from .index import file_path
from .indexing import Progress
from .learning import Learning
from .markdown import FILE_LIMIT
from .store import Store
from .workspace import Workspace


class Leak(NamedTuple):
    path: str
    is_learning: bool
    """False for a file that cannot be read as one, which is redacted as plain text."""


RedactorFor = Callable[[Learning | None], Redactor]
"""Given a file's learning, or None for a file that cannot be read as one."""


def find_leaks(workspace: Workspace, progress: Progress | None = None) -> Iterator[Leak]:
    """The files whose text redaction would change."""
    for store in workspace.stores:
        for file in files_of(workspace, store, progress):
            if holds_secret(store, file, _as_stored(workspace, store)):
                yield file


def _as_stored(workspace: Workspace, store: Store) -> RedactorFor:
    redactor = workspace.redactor_of_stored(store)
    return lambda _: redactor


def files_of(
    workspace: Workspace, store: Store, progress: Progress | None = None
) -> Iterator[Leak]:
    """Those that could hold one."""
    query = (
        "SELECT folder, name, problem IS NULL FROM files JOIN stores USING (store) "
        "WHERE row NOT IN (SELECT row FROM decisions) "
        f"AND store IN ({workspace.index.numbers([store])}) ORDER BY 2"
    )
    files = workspace.index.db.execute(query).fetchall()
    for done, (folder, name, is_learning) in enumerate(files):
        if progress and done % 500 == 0:
            progress(done, len(files))
        leak = Leak(file_path(folder, name), bool(is_learning))
        if leak.path.lower().endswith(".md"):
            yield leak


def holds_secret(store: Store, leak: Leak, redactor_for: RedactorFor) -> bool:
    try:
        content = read_document(store, leak.path) if leak.is_learning else _any_text(leak.path)
    except (OSError, UnicodeError, LearnError):  # `doctor` names these as unreadable.
        return False
    if isinstance(content, str):
        return redactor_for(None).redact(content) != content
    return redacted_document(content, redactor_for(content.learning)) != content


def _any_text(path: str) -> str:
    """Bytes that are no UTF-8 are written back as they were."""
    return read_bytes(path, FILE_LIMIT).decode(errors="surrogateescape")


def redact_file(workspace: Workspace, leak: Leak, redactor_for: RedactorFor | None = None) -> None:
    store = workspace.store_of(leak.path)
    redactor_for = redactor_for or _as_stored(workspace, store)
    if leak.is_learning:
        redactor = redactor_for(read_document(store, leak.path).learning)
        library.rewrite(workspace, leak.path, lambda learning: learning, redactor=redactor)
        return
    with Lock(store.folder):
        text = redactor_for(None).redact(_any_text(leak.path))
        write_atomic(leak.path, text.encode(errors="surrogateescape"), private=store.is_private)
    library.reindex(workspace, store, [leak.path])
