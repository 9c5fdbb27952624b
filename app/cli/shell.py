"""`shell-init` and `run`."""

import os
import sys
import time
from argparse import REMAINDER, Namespace

from ...core import hook_log, paths, released_names
from ...core.capture import following, shell_session, spool
from ...core.capture.wrapped_command import run_and_listen
from ...core.cmdline.run import Run
from ...core.errors import LearnError, UsageError
from ...core.learnings.workspace import Workspace
from ...core.shells import install
from ...core.shells.answers import hint_line
from ...core.shells.error_source import error_source
from ...core.suggest.suggest import Suggestion
from ..hooks.guard import hook_workspace
from .commands import arg, command, flag
from .report import Line, Report


@command(
    "shell-init",
    arg(
        "shell",
        type=str.lower,
        choices=install.SHELLS,
        metavar="SHELL",
        help=", ".join(install.SHELLS),
    ),
    flag("--install", help="save the script, and load it from the shell's rc file"),
    flag("--relay", help="with --install: see error text in any terminal, through a relay"),
    flag("--no-relay", help="with --install: do without the relay"),
    flag("--uninstall", help="remove it all again"),
)
def shell_init(arguments: Namespace) -> Report:
    """With no option it prints the script. Installing is safe to repeat, and is how a new
    release or a change of the `shell.key` setting reaches the shell.
    """
    workspace, shell = Workspace(), arguments.shell
    if arguments.install and arguments.uninstall:
        raise UsageError("give either --install or --uninstall")
    if arguments.relay and arguments.no_relay:
        raise UsageError("give either --relay or --no-relay")
    if (arguments.relay or arguments.no_relay) and not arguments.install:
        raise UsageError("--relay and --no-relay go with --install")
    if not arguments.install and not arguments.uninstall:
        script = install.script(workspace, shell)
        return Report({"script": script}, verbatim=script, warnings=workspace.problems)
    if arguments.install:
        done = install.install(workspace, shell, _wants_relay(arguments))
    else:
        done = install.uninstall(shell)
    rc_file = (paths.with_tilde(done.rc_file), "cyan")
    lines: list[Line]
    if arguments.uninstall and done.changed:
        lines = [["Removed the hook from ", rc_file, ". Open shells keep it until they close."]]
    elif arguments.uninstall:
        lines = [["There is no hook in ", rc_file, "."]]
    elif obstacles := "; ".join(install.obstacles(shell)):
        error = LearnError(f"the hook is in {rc_file[0]}, but records nothing: {obstacles}")
        return Report(done._asdict(), warnings=workspace.problems, errors=[error])
    else:
        key = install.key_name(workspace)
        state = "Installed the hook in " if done.changed else "The hook is already in "
        lines = [
            [state, rc_file, f". Open a new shell, or run `exec {shell}`."],
            "Fix a failed command by hand once, and next time the fix is offered"
            + (f": {key} puts it on the command line." if key else "."),
        ]
        source = error_source(workspace, shell)
        data = done._asdict() | {"error_text": source.name or None}
        if source.is_lacking:
            return Report(data, lines, [*workspace.problems, source.statement])
        lines.append(f"{source.statement[0].upper()}{source.statement[1:]}.")
        return Report(data, lines, workspace.problems)
    return Report(done._asdict(), lines, workspace.problems)


def _wants_relay(arguments: Namespace) -> bool | None:
    """None leaves it as it is."""
    if arguments.relay or arguments.no_relay:
        return arguments.relay
    if arguments.json or not (os.isatty(0) and os.isatty(1)) or install.has_relay(arguments.shell):
        return None
    print(
        "Most fixes need a failed command's error text. A relay between the terminal and the\n"
        "shell sees it, and passes everything through unchanged."
    )
    try:
        return input("Use the relay? [Y/n] ").strip().lower() in ("", "y", "yes")
    except EOFError:
        return None


@command(
    "run", arg("words", nargs=REMAINDER, metavar="-- COMMAND…", help="a program and its arguments")
)
def run(arguments: Namespace) -> Report:
    """For a terminal whose hook cannot see error text. The command runs once, its
    standard error stays a terminal, and its exit code is passed on. With --json its standard
    output goes to standard error.
    """
    words = arguments.words[arguments.words[:1] == ["--"] :]
    if not words:
        raise UsageError("there is no command to run; write it as `learn-tui run -- COMMAND…`")
    ran = run_and_listen(words, sys.stderr.fileno() if arguments.json else None)
    ran = ran._replace(session=shell_session.current() or f"run-{os.getppid()}")
    suggestion = None
    # Trouble of ours must not change what the command's caller sees.
    with hook_log.logged("run"):
        suggestion = _record(ran, may_hint=not arguments.json)
    with hook_log.logged("run"):
        spool.wake_worker()
    data = {"exit_code": ran.exit_code, "suggestion": suggestion.text if suggestion else None}
    return Report(data, exit_code=ran.exit_code)


def _record(ran: Run, *, may_hint: bool) -> Suggestion | None:
    workspace, duration = hook_workspace(""), time.time() - ran.time
    if not ran.exit_code:
        spool.submit(workspace, ran, duration)
        return None
    hook_hints = shell_session.is_child_of_shell()  # and has a key for the fix

    def hand_over(kept: Run | None) -> None:
        if kept and hook_hints:
            shell_session.hand_over(kept)

    found = shell_session.on_failure(workspace, ran, os.environ, duration, before_hint=hand_over)
    hint = found and hint_line(workspace, found, "", dim=sys.stderr.isatty())
    if found and hint and may_hint and not hook_hints:
        print(hint, file=sys.stderr)
        following.note_shown(workspace, ran, found)
    return found


__getattr__ = released_names(__name__)
