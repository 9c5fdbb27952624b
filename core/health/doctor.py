"""Checks on the whole set-up. None of them asks anything, and one failing hides no other."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from .. import paths, worker
from ..erasure.everywhere import EverythingStored
from ..errors import LearnError, PatternTooSlowError, explain
from ..files import Lock
from ..learnings import catalog
from ..learnings.concept_files import read_folders
from ..learnings.indexing import Progress, reconcile
from ..learnings.thesaurus import concept_files, thesaurus_folders
from ..learnings.workspace import Workspace
from ..text import counted

# A hash, a long word and a long path are what a pattern that backtracks trips over.
_EVERYDAY_TEXT = f"fatal: bad object {'0123456789abcdef' * 4}! {'a' * 60}! {'src/web_' * 12}"


class Check(NamedTuple):
    name: str
    status: Literal["ok", "warning", "failed"]
    summary: str
    details: tuple[str, ...] = ()


def examine(
    workspace: Workspace, progress: Progress | None = None, *, fix: bool = False
) -> Iterator[Check]:
    """With `fix`, the secrets that it finds in stored files are redacted."""
    from .agent_checks import agent_hooks
    from .decision_checks import decisions_in_force
    from .lesson_checks import lesson_examiners
    from .shell_checks import shell_hooks, spool_and_log

    examiners: dict[str, Callable[[], Iterator[Check]]] = {
        "settings": lambda: _settings(workspace),
        "stores": lambda: _stores(workspace),
        "index": lambda: _index(workspace, progress),
        "secrets": lambda: _secrets(workspace, progress, fix),
        "decisions": lambda: decisions_in_force(workspace, progress),
        "trust": lambda: _trust(workspace),
        "thesaurus": lambda: _thesaurus(workspace),
        "shell hook": lambda: shell_hooks(workspace),
        "agent hooks": lambda: agent_hooks(workspace),
        "spool": spool_and_log,
        **lesson_examiners(workspace),
    }
    for name, examiner in examiners.items():
        try:
            yield from examiner()
        except (LearnError, OSError, sqlite3.Error) as error:
            yield Check(name, "failed", explain(error))


def _settings(workspace: Workspace) -> Iterator[Check]:
    problems = list(workspace.problems)
    if any(not workspace.redactor_for(store).enabled for store in workspace.stores):
        problems.append("redaction is switched off")
    if not workspace.settings.learnings.enabled:
        problems.append("capture is switched off")
    try:
        workspace.redactor.redact(_EVERYDAY_TEXT)
    except PatternTooSlowError as error:
        problems.append(explain(error))
    where = paths.with_tilde(paths.config_file())
    summary = (
        where if os.path.exists(paths.config_file()) else f"the defaults; {where} changes them"
    )
    status = "failed" if workspace.loaded_settings.blocker else "warning" if problems else "ok"
    yield Check("settings", status, summary, tuple(problems))


def _stores(workspace: Workspace) -> Iterator[Check]:
    if not workspace.root:
        yield Check("project store", "ok", "none here; `learn-tui init` makes one")
    for store in workspace.stores:
        name, where = f"{store.source.lower()} store", paths.with_tilde(store.folder)
        existing = next(folder for folder in paths.upwards(store.folder) if os.path.exists(folder))
        try:
            with Lock(existing, wait=2):
                writable = os.path.isdir(existing) and os.access(existing, os.W_OK | os.X_OK)
        except (LearnError, OSError) as error:
            yield Check(name, "failed", explain(error))
            continue
        if not writable:
            yield Check(name, "failed", f"{where} cannot be written to")
        elif store.is_private and existing == store.folder and os.stat(existing).st_mode & 0o077:
            yield Check(name, "warning", f"others can read {where}; `chmod 700` it")
        else:
            yield Check(name, "ok", where)


def _index(workspace: Workspace, progress: Progress | None) -> Iterator[Check]:
    worker.refresh(workspace, progress)
    verdict = workspace.index.tolerating(
        lambda: workspace.index.db.execute("PRAGMA quick_check").fetchone()
    )
    if verdict != ("ok",):
        workspace.index.discard()
        reconcile(workspace, progress)
    state = "sound" if verdict == ("ok",) else "was damaged, and has been rebuilt"
    if obstacle := workspace.index.obstacle:
        state = f"cannot be written, so hooks have no new hints ({obstacle})"
    where = paths.with_tilde(workspace.index.path)
    yield Check("index", "warning" if obstacle else "ok", f"{where}: {state}")
    summary = counted(catalog.count(workspace), "learning")
    if unreadable := catalog.unreadable(workspace):
        summary += f", and {counted(len(unreadable), 'file')} that cannot be read"
    details = tuple(f"{paths.with_tilde(path)}: {reason}" for path, reason in unreadable)
    yield Check("learnings", "warning" if unreadable else "ok", summary, details)


def _secrets(workspace: Workspace, progress: Progress | None, fix: bool) -> Iterator[Check]:
    found, failures = EverythingStored(workspace, write=fix).redact(progress)
    files, names = counted(len(found), "file"), tuple(map(paths.with_tilde, found))
    if failures and fix:
        yield Check("secrets", "failed", "some may be left", tuple(failures))
    elif found and not fix:
        summary = f"in {files}; `learn-tui doctor --fix` redacts them"
        yield Check("secrets", "warning", summary, (*names, *failures))
    elif failures:
        yield Check("secrets", "warning", "not everything could be searched", tuple(failures))
    elif found:
        summary = f"redacted in {files}. Git's history keeps any that was committed: revoke it"
        yield Check("secrets", "ok", summary, names)
    else:
        yield Check("secrets", "ok", "none found in the stored files")


def _trust(workspace: Workspace) -> Iterator[Check]:
    from ..mistakes.awaiting import awaiting

    if count := len(awaiting(workspace)):
        verb = "awaits" if count == 1 else "await"
        summary = f"{counted(count, 'shared item')} {verb} you, unseen by your agents"
        how = "`learn-tui trust --list` shows them, and `learn-tui trust` trusts this project"
        yield Check("trust", "warning", summary, (how,))
    elif workspace.root:
        is_trusted = workspace.trusts(workspace.root)
        yield Check(
            "trust", "ok", "this project is trusted" if is_trusted else "nothing awaits you"
        )


def _thesaurus(workspace: Workspace) -> Iterator[Check]:
    folders = [folder for folder in thesaurus_folders(workspace.cwd) if os.path.isdir(folder)]
    curated = read_folders([concept_files(folder) for folder in folders])
    where = " and ".join(map(paths.with_tilde, folders))
    summary = f"{counted(len(curated.entries), 'synonym')} in {where}" if folders else "none here"
    details = (*curated.problems, *curated.clashes)
    yield Check("thesaurus", "warning" if details else "ok", summary, details)
