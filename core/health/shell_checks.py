"""`doctor`'s checks on the shell hooks, the spool and the hooks' log."""

import os
import shutil
import time
from collections import Counter
from collections.abc import Iterator

from .. import hook_log, paths
from ..capture import shell_session, spool
from ..clock import DAY, ago
from ..learnings.workspace import Workspace
from ..shells import SHELLS, install
from ..shells.error_source import error_source
from ..text import counted
from .doctor import Check

_MOST_TROUBLES = 5


def shell_hooks(workspace: Workspace) -> Iterator[Check]:
    running = shell_session.current().partition("-")[0]
    hooked = [s for s in SHELLS if s == running or install.is_installed(s)]
    if not hooked:
        how = "setup" if install.login_shell() else "shell-init SHELL --install"
        yield Check("shell hook", "ok", f"none; `learn-tui {how}` adds it")
    for shell in hooked:
        fired = hook_log.last_fired(shell)
        state = "active in this shell" if shell == running else "installed"
        summary = f"{state}; " + (f"last fired {ago(fired)}" if fired else "it has not fired yet")
        problems = tuple(_problems(workspace, shell, running))
        yield Check(f"{shell} hook", "warning" if problems else "ok", summary, problems)
    if hooked:
        usual = next((it for it in (running, install.login_shell()) if it in hooked), hooked[0])
        source = error_source(workspace, usual)
        yield Check("error text", "ok" if source.name else "warning", source.statement)


def _problems(workspace: Workspace, shell: str, running: str) -> Iterator[str]:
    if install.is_installed(shell) and not install.is_current(workspace, shell):
        yield f"its script is missing or out of date; run `learn-tui shell-init {shell} --install`"
    if shell == running:
        return
    if obstacles := install.obstacles(shell):
        yield from (f"it records nothing: {obstacle}" for obstacle in obstacles)
    elif not shutil.which(shell):
        yield f"{shell} is not on the PATH"
    elif not running and shell == install.login_shell():
        cause = f"{paths.with_tilde(install.rc_path(shell))} is not read to its end"
        if variable := SHELLS[shell].hook_list:
            cause += f", or a later line of it replaces the whole {variable} array"
        yield f"it is not active in this shell: open a new one. If that does not help, {cause}"


def spool_and_log() -> Iterator[Check]:
    """Call this once the spool has had its chance to drain."""
    if waiting := spool.waiting():
        cause = "the worker is held up" if spool.is_being_drained() else "the log says why"
        where = paths.with_tilde(spool.folder())
        yield Check("spool", "warning", f"{counted(len(waiting), 'command')} in {where}; {cause}")
    elif not _is_writable(spool.folder()):
        yield Check("spool", "failed", f"{paths.with_tilde(spool.folder())} cannot be written to")
    else:
        yield Check("spool", "ok", "nothing waits to be stored")

    troubles = hook_log.since(time.time() - 7 * DAY)
    times = Counter((it.source, it.message) for it in troubles)
    latest = {(it.source, it.message): it.time for it in troubles}
    details = tuple(
        f"{source}, {ago(when)}, {times[source, message]}×: {message}"
        for (source, message), when in sorted(latest.items(), key=lambda it: -it[1])
    )
    summary = "no trouble in the last week"
    if troubles:
        where = paths.with_tilde(hook_log.log_path())
        summary = f"{counted(len(troubles), 'problem')} in the last week, in {where}"
    yield Check("hook log", "warning" if troubles else "ok", summary, details[:_MOST_TROUBLES])


def _is_writable(folder: str) -> bool:
    existing = next(filter(os.path.exists, paths.upwards(folder)))
    return os.path.isdir(existing) and os.access(existing, os.W_OK | os.X_OK)
