"""Secrets in files that were written without redaction: by Terraphim, or by hand."""

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import LearnError
from ..files import Lock, read_text, write_atomic
from . import catalog, library
from .documents import read_document, redacted_document
from .index import file_path
from .indexing import Progress
from .markdown import FILE_LIMIT
from .workspace import Workspace


class Leak(NamedTuple):
    path: str
    is_learning: bool
    """False for a file that cannot be read as one, which is redacted as plain text."""


def find_leaks(workspace: Workspace, progress: Progress | None = None) -> Iterator[Leak]:
    """The files whose text redaction would change."""
    query = (
        "SELECT folder, name, problem IS NULL FROM files JOIN stores USING (store) "
        f"WHERE row NOT IN (SELECT row FROM decisions) AND {catalog.visible(workspace)} "
        "ORDER BY 1, 2"
    )
    files = workspace.index.db.execute(query).fetchall()
    for done, (folder, name, is_learning) in enumerate(files):
        if progress and done % 500 == 0:
            progress(done, len(files))
        leak = Leak(file_path(folder, name), bool(is_learning))
        if leak.path.lower().endswith(".md") and _holds_secret(workspace, leak):
            yield leak


def _holds_secret(workspace: Workspace, leak: Leak) -> bool:
    store = workspace.store_of(leak.path)
    redactor = workspace.redactor_of_stored(store)
    try:
        if leak.is_learning:
            document = read_document(store, leak.path)
            return redacted_document(document, redactor) != document
        text = read_text(leak.path, FILE_LIMIT)
    except (OSError, UnicodeError, LearnError):  # `doctor` names these as unreadable.
        return False
    return redactor.redact(text) != text


def redact_file(workspace: Workspace, leak: Leak) -> None:
    if leak.is_learning:
        library.rewrite(workspace, leak.path, lambda learning: learning)
        return
    store = workspace.store_of(leak.path)
    with Lock(store.folder):
        text = workspace.redactor_of_stored(store).redact(read_text(leak.path, FILE_LIMIT))
        write_atomic(leak.path, text, private=store.is_private)
