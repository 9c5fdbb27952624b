"""Deleting and pruning as front ends do it: the learnings, then every trace of their text."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import ahocorasick

from .. import paths
from ..errors import LearnError, explain
from ..files import read_bytes
from ..learnings import anchors, decisions, indexing, library
from ..learnings import prune as pruning
from ..learnings.index import file_path
from ..learnings.learning import AUTO_SUGGESTED, Learning
from ..learnings.library import FileChange
from ..learnings.workspace import Workspace
from ..text import counted
from .json_text import FILE_LIMIT
from .traces import Sweep
from .words import Deleted

_SOUGHT_IN_LESSONS = 100


def delete(
    workspace: Workspace, files: Iterable[str], log: Callable[[FileChange], object] = lambda _: None
) -> list[str]:
    """As `library.delete`. Returns where their text still is, for a person to read."""
    deleted, gone = Deleted(workspace.index), list[Learning]()

    def note(change: FileChange) -> None:
        deleted.add(change.learning)
        gone.append(change.learning)
        log(change)

    try:
        library.delete(workspace, files, note)
        library.delete(workspace, [it for one in gone for it in _copies(workspace, one)], note)
    finally:
        left = _finish(workspace, deleted)
    return left


def prune(
    workspace: Workspace,
    going: list[pruning.Candidate],
    progress: indexing.Progress | None = None,
) -> tuple[pruning.Outcome, list[str]]:
    """As `prune.carry_out`, and where their text still is."""
    deleted = Deleted(workspace.index)
    try:
        outcome = pruning.carry_out(workspace, going, progress, deleted.add)
    finally:
        left = _finish(workspace, deleted)
    return outcome, left


def _copies(workspace: Workspace, gone: Learning) -> list[str]:
    """A sync tool's conflicted copies, which would now take its place."""
    rows = workspace.index.db.execute(
        "SELECT folder, name FROM details JOIN files USING (row) JOIN stores USING (store) "
        "WHERE id = ?",
        (gone.id,),
    )
    found = (file_path(*file) for file in rows)
    return [path for path in found if path.startswith(os.path.splitext(gone.path)[0])]


def _finish(workspace: Workspace, deleted: Deleted) -> list[str]:
    if not deleted.lines:
        return []
    left, failures = [], []
    masking = (_clear_suggestions, _mask_labels, _mask_briefings)
    for step in (*masking, _repeats, _in_ledgers, _in_lessons):
        try:
            left += step(workspace, deleted) or ()
        except (LearnError, OSError, sqlite3.Error) as error:
            failures.append(explain(error))
    stores = [store.folder for store in workspace.stores]
    folders = [*stores, *(os.path.join(folder, decisions.FOLDER) for folder in stores)]
    sweep = Sweep(workspace.index, deleted.masked, write=True)
    failures += sweep.run(folders, deleted.lines).failures
    again = "`learn-tui erase --text` tries again"
    return left + [
        f"some of the text may be left ({it}); {again}" for it in dict.fromkeys(failures)
    ]


def _clear_suggestions(workspace: Workspace, deleted: Deleted) -> None:
    """A later failure may have been given the deleted fix, unasked."""
    rows = workspace.index.db.execute(
        "SELECT folder, name, correction FROM learnings JOIN details USING (row) "
        "JOIN files USING (row, store) JOIN stores USING (store) WHERE correction_type = ? "
        f"AND store > 0 AND store IN ({workspace.index.numbers(workspace.stores)})",
        (AUTO_SUGGESTED,),
    )
    quoting = [file_path(*file) for *file, fix in rows.fetchall() if deleted.is_quoted_in(fix)]
    for path in quoting:
        library.correct(workspace, path, "", AUTO_SUGGESTED)
    if quoting:
        indexing.wipe_removed_text(workspace)


def _mask_labels(workspace: Workspace, deleted: Deleted) -> None:
    """Shared advice names its group, and a group is named after a command and its error."""
    changed = []
    for store, path in anchors.filed_decisions(workspace.index.db, "instr(details, '\"label\"')"):
        with suppress(FileNotFoundError):
            decision = decisions.read(path)
            if deleted.is_quoted_in(label := str(decision.details.get("label"))):
                details = decision.details | {"label": deleted.masked(label)}
                with anchors.locked(store):
                    decisions.write_at(path, store, decision._replace(details=details))
                changed.append((store, path))
    if changed:
        indexing.follow(workspace, changed)
        workspace.index.compact()


def _mask_briefings(_: Workspace, deleted: Deleted) -> None:
    if os.path.isdir(os.path.join(paths.data_dir(), "sessions")):
        from .copies import mask_briefings

        mask_briefings(deleted.masked)


def _repeats(workspace: Workspace, deleted: Deleted) -> Iterator[str]:
    if len(deleted.commands) == 1:
        query = "SELECT count(*) FROM learnings WHERE command_key = ?"
        key = indexing.command_key(*deleted.commands)
        if count := workspace.index.db.execute(query, (key,)).fetchone()[0]:
            yield f"{counted(count, 'other learning has', 'other learnings have')} the same command"


def _in_ledgers(_: Workspace, deleted: Deleted) -> Iterator[str]:
    if os.path.isdir(os.path.join(paths.data_dir(), "graph")):
        from ..knowledge.ledger import Ledger
        from .copies import Copies

        if lines := sum(Copies(Ledger(), deleted.is_quoted_in).erase(write=False).values()):
            yield (
                f"the text is still in {counted(lines, 'line')} of the graph's append-only "
                "ledgers and logs; `learn-tui erase` rewrites them"
            )


def _in_lessons(_: Workspace, deleted: Deleted) -> Iterator[str]:
    folder = os.path.join(paths.data_dir(), "sessions")
    files = [os.path.join(at, name) for at, _, names in os.walk(folder) for name in names]
    if not files:
        return
    sought = ahocorasick.Automaton()
    for line in deleted.lines:
        sought.add_word(json.dumps(line[:_SOUGHT_IN_LESSONS], ensure_ascii=False)[1:-1], line)
    sought.make_automaton()
    lessons = 0
    for path in filter(os.path.isfile, files):
        text = read_bytes(path, FILE_LIMIT).decode(errors="replace")
        if '"review"' not in text.partition("\n")[0]:
            lessons += any(map(deleted.is_quoted_in, {line for _, line in sought.iter(text)}))
    if lessons:
        quote = counted(lessons, "lesson quotes", "lessons quote")
        yield f"{quote} the command; `learn-tui erase --text` masks what you name"
