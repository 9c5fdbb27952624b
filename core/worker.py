"""Draining the spool, in the detached worker or before a read, and what follows any write."""

import contextlib
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from . import hook_log, paths
from .capture import shell_session, spool
from .errors import LearnError, PatternTooSlowError, explain
from .files import Lock, LockBusyError, make_folder
from .hint_record import GivenHint, HintRecord
from .learnings import catalog, indexing
from .learnings.index import Index, lookup_key
from .learnings.workspace import Workspace

if TYPE_CHECKING:
    from .capture.recorder import LiveRecorder
    from .learnings.learning import Learning
    from .review.from_mistakes import Entered

_SOURCE = "worker"
_STALLED_SECONDS = 5.0
_STORE_WAIT_SECONDS = 2.0
_UPKEEP_SECONDS = 3.0
_KEPT_SECONDS = 7 * 86_400
_this_thread = threading.local()


def main() -> None:
    detach()
    with hook_log.logged(_SOURCE):
        drain()


def detach() -> None:
    """For a process that a hook has started and left."""
    os.closerange(3, 256)  # a pipe inherited from the hook's host would keep that host waiting
    os.chdir("/")
    os.nice(5)


def refresh(workspace: Workspace, progress: indexing.Progress | None = None) -> bool:
    """Bring the index up to date, as every command does that reads. True if anything changed."""
    changed = catalog.healing(workspace, lambda: indexing.reconcile(workspace, progress), progress)
    if spooled := bool(spool.waiting()):
        catch_up(workspace)
    return changed or spooled


def after_change(
    workspace: Workspace, learning: "Learning | None" = None, *, everywhere: bool = False
) -> "Entered":
    """Call this after writing to a store. Trouble is returned, since the write stands anyway.

    It enters repeated mistakes in the graph and makes this project's digest again, or with
    `everywhere` those of other projects too. Given the one `learning` that changed it scans
    nothing, and so leaves the digest to the next session's start.
    """
    from .review.from_mistakes import enter_mistake, enter_mistakes

    if learning:
        return enter_mistake(workspace, learning)
    from .mistakes.ready_digest import keep_all_ready, keep_ready

    problems: tuple[str, ...] = ()
    try:
        keep_ready(workspace)
        if everywhere:
            keep_all_ready(workspace.index)
    except (LearnError, OSError, sqlite3.Error) as error:
        problems = (f"the digest for agents was not made again: {explain(error)}",)
    entered = enter_mistakes(workspace)
    return entered._replace(problems=problems + entered.problems)


def catch_up(workspace: Workspace) -> None:
    """See the spool drained, by the worker or here. A worker that is stuck is not waited for."""
    if getattr(_this_thread, "draining", False):
        return
    with hook_log.logged(_SOURCE):
        entries, moved = spool.waiting(), time.monotonic()
        while entries and spool.is_being_drained():
            time.sleep(0.02)
            if (now := spool.waiting())[:1] != entries[:1]:
                entries, moved = now, time.monotonic()
            elif time.monotonic() - moved > _STALLED_SECONDS:
                return
        if entries:
            store = workspace.unasked_store.folder
            with contextlib.suppress(FileNotFoundError), Lock(store, _STORE_WAIT_SECONDS):
                pass
            drain()


def drain() -> None:
    """Record every entry in order, unless another process is doing so."""
    tried: set[str] = set()
    # Looking again with the lock released catches the hook that saw it held and started nobody.
    while not tried.issuperset(spool.waiting()):
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(Lock(spool.folder(), wait=0))
            except LockBusyError:
                return
            _this_thread.draining = True
            stack.callback(setattr, _this_thread, "draining", False)
            entries = spool.waiting()
            tried.update(entries)
            index = Index()
            folders = _record_all(entries, index)
            with _letting_go_if_slow(stack):
                _after_drain(Workspace(folder, index) for folder in folders)


@contextlib.contextmanager
def _letting_go_if_slow(held: contextlib.ExitStack) -> Iterator[None]:
    """Indexing one project's store can take long, and must not hold up what others spool."""

    def let_go() -> None:
        with hook_log.logged(_SOURCE):
            held.close()
            spool.wake_worker()

    timer = threading.Timer(_UPKEEP_SECONDS, let_go)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        _this_thread.draining = False


def _after_drain(workspaces: Iterable[Workspace]) -> None:
    for workspace in workspaces:
        # One at a time for each project, or workers would pile up behind a slow one.
        with contextlib.suppress(LockBusyError, OSError), Lock(_turn_of(workspace), wait=0):
            with hook_log.logged(_SOURCE):
                _mend_index(workspace)
            with hook_log.logged(_SOURCE):
                for problem in after_change(workspace).problems:
                    hook_log.log(_SOURCE, problem)
    shell_session.forget_old()


def _turn_of(workspace: Workspace) -> str:
    make_folder(folder := os.path.join(paths.state_dir(), "upkeep"))
    make_folder(turn := os.path.join(folder, f"{lookup_key(os.fsencode(workspace.root)):x}"))
    return turn


def _record_all(entries: list[str], index: Index) -> set[str]:
    """Returns the folders of the Runs that were recorded."""
    from .capture import following
    from .capture.recorder import LiveRecorder

    recorded: set[str] = set()
    held_up: set[str] = set()
    sessions: set[str] = set()
    with LiveRecorder(index) as recorder, HintRecord() as hints:
        for path in entries:
            # What cannot be read, or trips the recorder, is logged and dropped.
            with hook_log.logged(_SOURCE):
                entry = spool.read(path)
                folder = entry.run.cwd
                if entry.hint:
                    following.enter(hints, GivenHint(**entry.hint))
                elif folder not in held_up and _record(recorder, entry):
                    recorded.add(folder)
                    sessions.add(entry.run.session)
                    following.follow(hints, entry.run)
                else:
                    held_up.add(folder)
                    if time.time() - os.path.getmtime(path) < _KEPT_SECONDS:
                        continue
            with hook_log.logged(_SOURCE):
                os.unlink(path)
        for session in sessions:
            # An entry that has come since may be that session's next failure.
            awaits = recorder.pairer.awaits_fix(session) or following.awaits_command(hints, session)
            if not awaits and not spool.waiting():
                shell_session.stop_awaiting(session)
    return recorded


def _record(recorder: "LiveRecorder", entry: spool.SpoolEntry) -> bool:
    """False where the fault lies with the store or the settings, and so may be mended."""
    try:
        recorder.record(entry.run, duration=entry.duration)
        if entry.followed and entry.run.exit_code:
            from .suggest.rule_list import advice_failed

            advice_failed(Workspace(entry.run.cwd, recorder.index), entry.followed, entry.run)
        # Entry by entry, so that a kill replays one Run at most, and never out of order.
        recorder.save()
    except PatternTooSlowError as error:  # kept, it would cost every later drain that time again
        hook_log.log(_SOURCE, error)
    except (LearnError, OSError, sqlite3.Error) as error:
        hook_log.log(_SOURCE, error)
        return False
    return True


def _mend_index(workspace: Workspace) -> None:
    """Hooks answer from the index alone, so tell it of a pull or an edit, or fill a new one."""
    catalog.healing(workspace, lambda: indexing.reconcile_when_due(workspace))
