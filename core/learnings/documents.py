"""Reading and writing a store's files, with what must never be in them taken out."""

import os

from .. import paths
from ..files import read_text, write_atomic
from ..redaction.home import without_home
from ..redaction.redact import Redactor
from ..text import valid_unicode
from ..trust import record
from . import markdown
from .learning import Learning
from .markdown import FILE_LIMIT, Document
from .store import Store


def read_document(store: Store, path: str) -> Document:
    return markdown.parse(read_text(path, FILE_LIMIT), path, store.source)


def write_document(
    store: Store, document: Document, *, durable: bool = True, own: bool = False
) -> str:
    """Write it to its learning's path, and return the text. `own` vouches for that text."""
    text = markdown.render(document)
    if own and not store.is_private:
        vouch_for(markdown.parse(text, document.learning.path, store.source).learning)
    write_atomic(document.learning.path, text, private=store.is_private, durable=durable)
    return text


def is_own(store: Store, learning: Learning) -> bool:
    """Whether this user wrote or accepted it, just as it was read from its file."""
    return store.is_private or record.is_vouched(_content(learning))


def vouch_for(learning: Learning) -> None:
    record.vouch(_content(learning))


def disown(learning: Learning) -> None:
    record.withdraw(_content(learning))


def _content(it: Learning) -> tuple[object, ...]:
    """All that can reach an agent or give it weight; the same in every clone and worktree."""
    origin = (os.path.basename(it.path), it.id, it.session, it.working_dir, it.actor)
    failure = (it.command, it.exit_code, it.error_output, it.captured_at)
    return (*origin, *failure, it.correction, it.correction_type, it.category, it.cured_by)


def redacted(learning: Learning, redactor: Redactor) -> Learning:
    if learning.cured_by:
        _, cure = redactor.redact_together(
            *map(valid_unicode, (learning.command, learning.cured_by))
        )
        learning = learning._replace(cured_by=cure)
    texts = (learning.command, learning.correction, learning.error_output, learning.working_dir)
    command, correction, output, folder = redactor.redact_together(*map(valid_unicode, texts))
    if (command, correction, output, folder) == texts:
        return learning
    return learning._replace(
        command=command, correction=correction, error_output=output, working_dir=folder
    )


def redacted_document(document: Document, redactor: Redactor) -> Document:
    """The whole file: the learning, a person's notes, and keys such as `failing_subcommand`."""
    learning, front, body = document
    kept = markdown.IDENTIFYING_KEYS
    entries = front.entries | {
        key: (typed, redactor.redact(f"{typed}:{written}").partition(":")[2])
        for key, (typed, written) in front.entries.items()
        if key not in kept
    }
    literal = {k: it if k in kept else redactor.redact(it) for k, it in front.literal.items()}
    _, preamble, notes = redactor.redact_together(learning.command, body.preamble, body.notes)
    return Document(
        redacted(learning, redactor)._replace(tags=tuple(map(redactor.redact, learning.tags))),
        front._replace(entries=entries, literal=literal),
        body._replace(preamble=preamble, notes=notes),
    )


def placed_in(store: Store, learning: Learning) -> Learning:
    """The learning as `store` keeps it. A project's store is shared, so it names no home folder."""
    name = os.path.basename(learning.path)
    path = os.path.join(store.folder, name) if name else store.path_for(learning)
    placed = learning._replace(source=store.source, path=path)
    if store.is_private:
        return placed
    folder = os.path.expanduser(learning.working_dir)
    inside = paths.is_inside(folder, store.root)
    return placed._replace(
        working_dir=os.path.relpath(folder, store.root) if inside else without_home(folder),
        command=without_home(learning.command),
        error_output=without_home(learning.error_output),
        correction=without_home(learning.correction),
        cured_by=without_home(learning.cured_by),
        transcript="",  # Its path spells out the home folder, and it exists on one machine only.
    )


def placed_document(store: Store, document: Document) -> Document:
    learning, front, body = document
    if not store.is_private:
        front = front._replace(
            entries={key: (k, without_home(text)) for key, (k, text) in front.entries.items()},
            literal={key: without_home(text) for key, text in front.literal.items()},
        )
        body = body._replace(preamble=without_home(body.preamble), notes=without_home(body.notes))
    return Document(placed_in(store, learning), front, body)
