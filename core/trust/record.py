"""The private record of which shared text this user wrote, accepted or trusts. Lean.

It lies in the state folder, so nothing that a clone holds or claims can add to it.
"""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from .. import paths
from ..errors import LearnError
from ..files import Lock, make_folder, read_text, write_atomic

_FILE_LIMIT = 64 * 2**20


def is_vouched(content: Iterable[object]) -> bool:
    return os.path.exists(_mark(content))


def vouch(content: Iterable[object]) -> None:
    """For exactly this content. Include something random, or the mark would confirm a guess."""
    make_folder(paths.state_dir())
    write_atomic(_mark(content), "", durable=False)


def withdraw(content: Iterable[object]) -> None:
    if is_vouched(content := list(content)):
        os.unlink(_mark(content))


def is_trusted(folder: str, project: str) -> bool:
    """Another repository that is cloned into the same folder is not."""
    return _folders().get(folder, {}).get("trusted") == project


def set_trusted(folder: str, project: str | None) -> None:
    _change(folder, "trusted", project)


def vouched_synonyms(folder: str) -> dict[str, str]:
    """Each synonym of that project's thesaurus that was accepted, with its concept then."""
    found = _folders().get(folder, {}).get("synonyms")
    return found if isinstance(found, dict) else {}


def vouch_synonyms(folder: str, concepts: Mapping[str, str]) -> None:
    _change(folder, "synonyms", vouched_synonyms(folder) | dict(concepts))


def carry(old_folder: str, folder: str) -> None:
    """For a project that has moved. Its trust was in its remote, or in itself if it had none."""
    for key, value in _folders().get(old_folder, {}).items() if old_folder != folder else ():
        _change(
            folder,
            key,
            paths.with_tilde(folder) if value == paths.with_tilde(old_folder) else value,
        )


def _mark(content: Iterable[object]) -> str:
    from hashlib import sha256

    name = sha256(json.dumps(list(content)).encode()).hexdigest()
    return os.path.join(paths.state_dir(), "vouched", name)


def _file() -> str:
    return os.path.join(paths.state_dir(), "trust.json")


def _folders() -> dict[str, dict[str, Any]]:
    """A record that cannot be read trusts nothing."""
    try:
        stored = json.loads(read_text(_file(), _FILE_LIMIT))
        return {folder: it for folder, it in stored.items() if isinstance(it, dict)}
    except (OSError, ValueError, AttributeError, LearnError):
        return {}


def _change(folder: str, key: str, value: object) -> None:
    make_folder(paths.state_dir())
    with Lock(paths.state_dir()):
        folders = _folders()
        folders.setdefault(folder, {})[key] = value
        write_atomic(_file(), json.dumps(folders, indent=1) + "\n")
