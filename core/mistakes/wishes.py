"""Preferences heard in a prompt, which do nothing until the person accepts them. Lean.

Each is a small private file, so that two hooks that hear the same one write the same file.
"""

import contextlib
import json
import os
import zlib
from typing import NamedTuple

from .. import paths
from ..errors import LearnError
from ..files import make_folder, read_text, write_atomic
from ..learnings.workspace import Workspace

_MOST_WAITING = 100
_FILE_LIMIT = 2**16


class Wish(NamedTuple):
    original: str
    corrected: str
    folder: str
    """Where it was said, which decides the store."""

    @property
    def id(self) -> str:
        return f"{zlib.crc32(json.dumps(self).encode()):08x}"

    @property
    def path(self) -> str:
        return os.path.join(_folder(), f"{self.id}.json")


def propose(workspace: Workspace, original: str, corrected: str) -> Wish | None:
    """None if it waits or holds already, or has a secret in it."""
    workspace.require_redaction()
    wish = Wish(original, corrected, workspace.root or workspace.cwd)
    has_secret = any(workspace.redactor.redact(side) != side for side in wish[:2])
    if has_secret or not workspace.settings.learnings.enabled or _holds(workspace, wish):
        return None
    earlier = waiting()
    if any(it[:2] == wish[:2] for it in earlier) or len(earlier) >= _MOST_WAITING:
        return None
    keep(wish)
    return wish


def waiting() -> list[Wish]:
    found = []
    for name in sorted(os.listdir(_folder())) if os.path.isdir(_folder()) else ():
        with contextlib.suppress(OSError, ValueError, TypeError, LearnError):
            wish = Wish(*map(str, json.loads(read_text(f"{_folder()}/{name}", _FILE_LIMIT))))
            found += [wish] if name == os.path.basename(wish.path) else []
    return found


def keep(wish: Wish) -> None:
    make_folder(_folder())
    write_atomic(wish.path, json.dumps(wish), durable=False)


def drop(wish: Wish) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(wish.path)


def _holds(workspace: Workspace, wish: Wish) -> bool:
    query = (
        "SELECT 1 FROM learnings JOIN details USING (row) WHERE category != '' AND command = ? "
        "AND correction = ? AND store > 0 AND store IN ({})"
    )
    index = workspace.index

    def find() -> object:
        return index.db.execute(query.format(index.numbers(workspace.stores)), wish[:2]).fetchone()

    return bool(index.tolerating(find))


def _folder() -> str:
    return os.path.join(paths.state_dir(), "proposed")
