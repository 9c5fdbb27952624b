"""Importing history: every shell call of every source goes down the recorder's road."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .. import hook_log, worker
from ..capture.pairing import PATIENCE_SECONDS, Pairer
from ..capture.recorder import Recorder
from ..cmdline.scrub import COMMAND_LIMIT
from ..errors import LearnError, NotFoundError, PatternTooSlowError, RedactionBlockedError, explain
from ..files import make_folder
from ..learnings.workspace import Workspace
from . import atuin
from .call import Call
from .discovery import ATUIN_FILE, files_in, reader_for, usual_places
from .reader import Reader

_PROBLEMS_KEPT = 20


class Unread(NamedTuple):
    path: str
    reason: str
    error: LearnError | None
    """Set where the import as a whole has failed by it: not for a stray file in a folder."""


@dataclass
class Summary:
    """Counts of what this import read. What an earlier one read is not counted again."""

    runs: int = 0
    failures: int = 0
    """Every call with a recorded exit code above 0, before any filter."""
    added: int = 0
    fixes: int = 0
    no_exit_code: int = 0
    no_result: int = 0
    skipped_lines: int = 0
    files: dict[str, int] = field(default_factory=dict)
    """How many were read, by format."""
    unchanged_files: int = 0
    unreadable: list[Unread] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why the first few lines were skipped."""
    cancelled: bool = False


class _File(NamedTuple):
    path: str
    size: int
    stamp: list[int]
    """The time and the size of each of its parts."""
    named: bool


def import_history(
    workspace: Workspace,
    places: Sequence[str] = (),
    *,
    since: float = 0.0,
    dry_run: bool = False,
    again: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Summary:
    """Import these files and folders, or else the usual places. Safe in a worker thread.

    `since` is the earliest time to take, `again` reads from the start what was read before, and
    `progress` is told the bytes done and in all. A later call completes a cancelled or killed one.
    """
    workspace.require_redaction()
    if not workspace.settings.learnings.enabled:
        raise LearnError("capture is switched off in the settings, so nothing can be imported")
    with Recorder(workspace.index, dry_run=dry_run, durable=False) as recorder:
        # Whatever was read into a store that has since been deleted must be read again.
        if not os.path.isdir(workspace.global_store.folder):
            again = True
            if not dry_run:
                recorder.state.clear()
                make_folder(workspace.global_store.folder)
        job = _Import(workspace, recorder, since, dry_run, again, cancelled)
        files = job.files_to_read(places)
        if files:
            worker.refresh(workspace)
        done, total = 0, sum(file.size for file in files)
        for file in files:
            for position in job.read(file):
                progress(done + min(position, file.size), total)
            if job.summary.cancelled:
                break
            done += file.size
            progress(done, total)
    return job.summary


def unread_history(workspace: Workspace) -> list[int]:
    """The size of each file in the usual places that has something new. No history is read."""
    again = not os.path.isdir(workspace.global_store.folder)
    with Recorder(workspace.index, dry_run=True, durable=False) as recorder:
        job = _Import(workspace, recorder, 0.0, True, again, lambda: False)
        return [file.size for file in job.files_to_read(())]


@dataclass
class _Import:
    workspace: Workspace
    recorder: Recorder
    since: float
    dry_run: bool
    again: bool
    cancelled: Callable[[], bool]
    summary: Summary = field(default_factory=Summary)
    counted: set[int] = field(default_factory=set)
    """A forked session repeats its parent's calls."""
    _unfinished: set[str] = field(default_factory=set)
    """Files with a call that could not be stored. The next import reads on from before it."""

    def files_to_read(self, places: Sequence[str]) -> list[_File]:
        found: dict[str, _File] = {}
        closed_folders: list[OSError] = []
        for place in places or filter(os.path.exists, usual_places()):
            place = os.path.realpath(os.path.expanduser(place))
            for path in files_in(place, closed_folders):
                named = bool(places) and path == place
                try:
                    found[path] = _File(path, os.path.getsize(path), _stamp(path), named)
                except OSError as error:
                    self._unread(path, error, fatal=named)
        for error in closed_folders:
            self._unread(error.filename, error, fatal=error.filename in places)
        recent = [file for file in found.values() if max(file.stamp[::2]) >= self.since * 1e9]
        changed = [file for file in recent if self._saved(file).get("stamp") != file.stamp]
        self.summary.unchanged_files = len(found) - len(changed)
        # Oldest first; a shell history last, since a transcript's copy of a failure has its output.
        return sorted(changed, key=lambda file: (file.path.endswith(ATUIN_FILE), file.stamp))

    def read(self, file: _File) -> Iterator[int]:
        """Yields the position reached, now and then."""
        saved = self._saved(file)
        try:
            reader = reader_for(file.path)
        except (OSError, LearnError) as error:
            return self._unread(file.path, error, fatal=file.named)
        calls, pairer, latest = reader.calls(saved.get("checkpoint")), None, 0.0
        while not self.summary.cancelled:
            # Trouble with a source spoils that file only; trouble with the store ends the import.
            try:
                call = next(calls, False)
            except (OSError, LearnError) as error:
                self._unread(file.path, error, fatal=file.named)
                break
            if pairer is None:
                pairer = Pairer(saved["pairing"] if reader.resumed else None)
                self.recorder.pairer = pairer
            if isinstance(call, Call):
                latest = max(latest, call.run.time)
                if not self._take(call, reader):
                    break
            elif call is None:
                self._save(file, reader, pairer, stamp=None)
                yield reader.position
            else:
                pairer.forget_before(latest - PATIENCE_SECONDS)
                self._save(file, reader, pairer, stamp=file.stamp)
                break
            self.summary.cancelled = self.cancelled()
        self._tally(reader)
        return None

    def _take(self, call: Call, reader: Reader) -> bool:
        run, summary = call.run, self.summary
        if run.time and run.time < self.since:
            return True
        in_history = reader.format == atuin.NAME
        if hash(run.run_key) not in self.counted:
            if run.run_key and not in_history:
                self.counted.add(hash(run.run_key))
            summary.runs += 1
            summary.failures += (call.recorded_code or 0) > 0
            summary.no_exit_code += call.answered and call.recorded_code is None
            summary.no_result += not call.answered
        if call.starts_branch:
            self.recorder.pairer.forget(run.session)
        if len(run.command) > COMMAND_LIMIT and run.exit_code > 0:
            reader.skip("a command", f"longer than the limit of {COMMAND_LIMIT // 1024} KB")
        if not call.answered:
            return True
        by_moment = in_history or call.is_known_by_moment
        try:
            added, fixed = self.recorder.record(run, duration=call.duration, in_history=by_moment)
        except PatternTooSlowError as error:
            hook_log.log("import", error)
            reader.skip("a command", explain(error))
            return True
        except LearnError as error:
            if reader.path not in self._unfinished:
                self._unread(reader.path, error, fatal=True)
            self._unfinished.add(reader.path)
            # One project's settings must not keep the rest of a shell's history out.
            return isinstance(error, RedactionBlockedError)
        summary.added += added is not None
        summary.fixes += fixed
        return True

    def _key(self, file: _File) -> str:
        return f"import {self.workspace.global_store.folder} {file.path}"

    def _saved(self, file: _File) -> dict[str, Any]:
        saved = None if self.again else self.recorder.state.get(self._key(file))
        # A reading that left out older calls is no use to one that wants them.
        return saved if saved and saved["since"] <= self.since else {}

    def _save(self, file: _File, reader: Reader, pairer: Pairer, stamp: list[int] | None) -> None:
        if not self.dry_run and reader.path not in self._unfinished:
            pairer.drop(
                lambda _: False, os.path.exists
            )  # a failure may have been deleted meanwhile
            reached = {"checkpoint": reader.checkpoint(), "pairing": pairer.state()}
            self.recorder.state.put(
                self._key(file), reached | {"stamp": stamp, "since": self.since}
            )

    def _tally(self, reader: Reader) -> None:
        summary = self.summary
        if reader.format:
            summary.files[reader.format] = summary.files.get(reader.format, 0) + 1
        summary.skipped_lines += reader.skipped
        for problem in reader.problems[: _PROBLEMS_KEPT - len(summary.problems)]:
            summary.problems.append(f"{reader.path}: {self.workspace.redactor.redact(problem)}")

    def _unread(self, path: str, error: Exception, *, fatal: bool) -> None:
        reason = explain(error).removeprefix(f"{path}: ")
        kind = NotFoundError if isinstance(error, FileNotFoundError) else LearnError
        self.summary.unreadable.append(
            Unread(path, reason, kind(f"{path}: {reason}") if fatal else None)
        )


def _stamp(path: str) -> list[int]:
    """Changes when the file does. A database's newest rows are in the log beside it."""
    parts = [path, *filter(os.path.exists, [path + "-wal"])]
    return [n for part in map(os.stat, parts) for n in (part.st_mtime_ns, part.st_size)]
