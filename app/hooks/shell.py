"""What the shell scripts call after a failure, and after a success that may be its fix. Lean.

The request is NUL-separated fields on standard input, which no other user can read. The answer
is nothing, or for a failure these lines: the file that exists while a fix is awaited, the id of
the rule behind the hint, the hint, and the fix for the key, which may span lines.
"""

import os
import sys
import time
from typing import NamedTuple, NoReturn

from ...core.capture import shell_session, spool
from ...core.cmdline.failure import is_failure, is_own
from ...core.cmdline.parse import program_of, split_commands
from ...core.cmdline.run import Run
from ...core.cmdline.scrub import COMMAND_LIMIT, reason_to_ignore
from ...core.errors import LearnError
from ...core.learnings.workspace import Workspace
from ...core.text import valid_unicode
from .guard import hook_workspace, run_guarded

_PROTOCOL = "1"
_SHELLS = ("bash", "zsh", "fish")


class Request(NamedTuple):
    shell: str
    key: str
    """The name of the key that this shell has bound."""
    run: Run
    duration: int
    followed: str
    """The rule behind the last hint, if this command is that hint."""


def main() -> NoReturn:
    sent = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(8 * COMMAND_LIMIT)
    fields = sent.decode(errors="surrogateescape").split("\0")
    shell = fields[1] if fields[1:] and fields[1] in _SHELLS else "shell"
    run_guarded(shell, lambda: _answer(request) if (request := _parsed(fields)) else None)


def _parsed(fields: list[str]) -> Request | None:
    if fields[0] != _PROTOCOL or len(fields) < 10:
        raise LearnError("the shell's script is out of date; run `learn-tui shell-init` again")
    _, shell, session, key, code, cwd, clock, rule, fix, command = fields[:10]
    now, duration = time.time(), int(clock)
    if shell == "bash":
        # `history 1` gives a number, a time and the line. `clock` is the time it must be after.
        stamp, _, command = command.lstrip().partition(" ")[2].lstrip().partition(" ")
        if not stamp.isdecimal() or int(stamp) <= int(clock):
            return None
        duration = int(now) - int(stamp) - 1
    if command.startswith(" ") or len(command) > COMMAND_LIMIT:
        return None
    command, duration = valid_unicode(command).strip(), max(duration, 0)
    run = Run(command, int(code), cwd=cwd, time=now - duration, session=session)
    return Request(shell, key, run, duration, rule if command == fix.strip() else "")


def _answer(request: Request) -> None:
    run = request.run
    workspace = hook_workspace(run.cwd)
    commands = split_commands(run.command)
    if not commands or commands[-1].joiner == "&":
        return
    if not run.exit_code:
        if not is_own(commands):
            spool.submit(workspace, run, request.duration)
        return
    # `learn-tui run`, under whatever alias, has seen more of this failure and has spooled it.
    wrapped = shell_session.take_over(run.session)
    if (
        wrapped
        and wrapped.exit_code == run.exit_code
        and program_of(wrapped.command) in run.command
    ):
        _advise(workspace, request, wrapped)
        return
    if is_own(commands) or reason_to_ignore(workspace.settings.learnings, run.command):
        return
    if (pane := os.environ.get("TMUX_PANE")) and workspace.settings.shell.read_screen:
        from ...core.shells.screen import ask_for_screen, output_on_screen

        answer = ask_for_screen(pane)
        from ...core.suggest import live_hint  # noqa: F401 - loaded while tmux is at work

        run = run._replace(output=output_on_screen(run.command, answer))
    if is_failure(run):
        spool.submit(workspace, run, request.duration, request.followed)
        _advise(workspace, request, run)


def _advise(workspace: Workspace, request: Request, run: Run) -> None:
    # Said at once, so that the fix is still learned if the search for a hint runs out of time.
    _say(shell_session.await_fix(run.session))
    from ...core.suggest.live_hint import live_hint

    if not (suggestion := live_hint(workspace, run)):
        return
    from ...core.shells.hint import hint_line, text_for_key

    fix = text_for_key(suggestion, run.command, request.shell)
    hint = hint_line(workspace, suggestion, request.key if fix else "")
    _say(suggestion.rule_id, hint, fix)


def _say(*lines: str) -> None:
    sys.stdout.buffer.write("\n".join((*lines, "")).encode(errors="surrogateescape"))
    sys.stdout.flush()
