"""Deciding whether to relay, and starting the shell again on a pty just as it was started. Lean.

The shell that ran us waits at the top of its rc file, reading lines from us: a folder to move to,
`began` once the terminal is ours, and last a command that ends it as the new shell ended. If we
stop without that command, at whatever point and for whatever reason, it goes on as a plain shell.
"""

import _signal  # pyright: ignore[reportMissingImports] - `signal`, without the enums it builds
import fcntl
import os
import select
import sys
import termios

from . import VARIABLE, is_running
from .carrier import TERMINAL, Carrier, copy_size, tell_waiting_shell
from .desk import Desk, write_all
from .processes import Launch

# Coding agents type into shells of their own, some on a pty, and their own hooks see the output.
AGENT_VARIABLES = ("CLAUDECODE", "CODEX_SANDBOX", "CODEX_THREAD_ID", "CURSOR_AGENT", "GEMINI_CLI")
AGENT_VARIABLES += ("OPENCODE", "AI_AGENT")
# An interactive shell outlives these, and so must we: `pkill python` is not meant for it.
_IGNORED = ("SIGINT", "SIGQUIT", "SIGTERM", "SIGTSTP", "SIGTTOU", "SIGPIPE", "SIGXFSZ")
_INPUT, _OUTPUT, _LOCAL, _KEYS = 0, 1, 3, 6


def main() -> None:
    """The arguments: the package's folder, the shell's process, readers' variables, the helper."""
    _, pid, reader_variables, *helper = sys.argv[1:]
    launch = Launch(int(pid))
    if _is_wanted(launch) and not _has_source(reader_variables.split()):
        _relay(launch, helper)
    os._exit(0)


def _is_wanted(launch: Launch) -> bool:
    if any(os.environ.get(name) for name in AGENT_VARIABLES):
        return False
    for before, word in zip(launch.arguments, launch.arguments[1:], strict=False):
        if word.startswith(b"--c") or (word[:1] == b"-" and b"c" in word and word[1:].isalpha()):
            return False  # it runs one command
        if before in (b"--rcfile", b"--init-file") and not os.path.isfile(word):
            return False  # a pipe, or a file that removed itself, cannot be read again
    writable = fcntl.fcntl(TERMINAL, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDWR
    return writable and os.tcgetpgrp(TERMINAL) == os.getpgrp() and os.getuid() == os.geteuid()


def _has_source(reader_variables: list[str]) -> bool:
    """Whether this terminal is a relay's already, or has a reader."""
    try:  # `env -i bash` has lost the variable, but the terminal's first shell has not
        if is_running(os.fsdecode(Launch(os.getsid(0)).environment[VARIABLE.encode()])):
            return True
    except (OSError, KeyError):
        pass
    if not any(os.environ.get(name) for name in reader_variables):
        return False
    from ..shells.readers import reader_here

    return reader_here() is not None


def _relay(launch: Launch, helper: list[str]) -> None:
    for name in _IGNORED:
        _signal.signal(getattr(_signal, name), _signal.SIG_IGN)
    modes = termios.tcgetattr(TERMINAL)
    pty, shells_end = os.openpty()
    copy_size(pty)
    desk = Desk(helper)
    try:
        announced = f"{os.ttyname(shells_end)}:{os.getpid()}:{desk.folder}"
        launch.environment[VARIABLE.encode()] = os.fsencode(announced)
        tell_waiting_shell(b"began")
        termios.tcsetattr(TERMINAL, termios.TCSANOW, _raw(modes))
        _pass_typed_ahead(pty, shells_end, modes)
        carrier = Carrier(pty, _spawn(launch, shells_end), desk)
        try:
            code = carrier.run()
        except (OSError, termios.error):
            if os.isatty(TERMINAL):
                raise
            code = None
        code = -_signal.SIGHUP if code is None else code
    finally:
        desk.close()
        if os.isatty(TERMINAL):
            termios.tcsetattr(TERMINAL, termios.TCSANOW, modes)
    tell_waiting_shell(b"exit %d" % code if code >= 0 else b"kill -%d $$" % -code)


def _raw(modes: list) -> list:
    """The pty does all that the terminal did: echo, line editing, signals and line ends."""
    raw = [*modes[:_KEYS], list(modes[_KEYS])]
    raw[_INPUT] = raw[_OUTPUT] = raw[_LOCAL] = 0
    raw[_KEYS][termios.VMIN], raw[_KEYS][termios.VTIME] = 1, 0
    return raw


def _pass_typed_ahead(pty: int, shells_end: int, modes: list) -> None:
    """The terminal has shown those keys once, so the pty gets them with its echo off."""
    if select.select([TERMINAL], [], [], 0)[0]:
        quiet = list(modes)
        quiet[_LOCAL] &= ~termios.ECHO
        termios.tcsetattr(shells_end, termios.TCSANOW, quiet)
        write_all(pty, os.read(TERMINAL, 1000))  # less than any pty holds
        select.select([shells_end], [], [], 0)  # has Linux take them in now
    termios.tcsetattr(shells_end, termios.TCSANOW, modes)


def _spawn(launch: Launch, shells_end: int) -> int:
    failed, failing = os.pipe()
    if pid := os.fork():
        os.close(failing)
        if os.read(failed, 1):
            raise OSError("the shell could not be started again")
        os.close(failed)
        return pid
    try:
        for name in _IGNORED:
            _signal.signal(getattr(_signal, name), _signal.SIG_DFL)
        os.login_tty(shells_end)
        os.execve(launch.program, launch.arguments, launch.environment)
    finally:
        os.write(failing, b"!")
        os._exit(1)
