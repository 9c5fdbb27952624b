"""Carrying bytes between the terminal and the shell's pty, until one of them ends. Lean."""

import _signal  # pyright: ignore[reportMissingImports] - `signal`, without the enums it builds
import _thread
import fcntl
import os
import select
import sys
import termios

from .desk import Desk, write_all
from .processes import folder_of
from .recording import PROMPT, Marks, Recording

TERMINAL, WAITING_SHELL = 0, 1
_CHUNK = 65536
_LOCAL_MODES = 3
# After this much silence, what looked like half a mark is shown, and the folder is looked up.
_PAUSE_SECONDS = 0.05
# A job in the background may write for ever; what a pty holds takes far fewer reads than this.
_MOST_LAST_READS = 256


def copy_size(pty: int) -> None:
    """With its pixels, which programs that draw images ask for."""
    fcntl.ioctl(pty, termios.TIOCSWINSZ, fcntl.ioctl(TERMINAL, termios.TIOCGWINSZ, bytes(8)))


def tell_waiting_shell(line: bytes) -> None:
    write_all(WAITING_SHELL, line + b"\n")


class Carrier:
    def __init__(self, pty: int, shell: int, desk: Desk) -> None:
        self._pty, self._shell, self._desk = pty, shell, desk
        self._marks, self._recording = Marks(desk.secret), Recording()
        self._folder, self._has_prompted = b"", False
        self._signals, self._alarm = os.pipe()
        self._watched = [pty, desk.questions, self._signals]
        if sys.platform == "linux":  # where a pipe's writing end is readable once nobody reads it
            self._watched.append(WAITING_SHELL)

    def run(self) -> int | None:
        """The shell's exit code, negative for a signal. None if the terminal has gone."""
        os.set_blocking(self._alarm, False)
        _signal.set_wakeup_fd(self._alarm)
        for number in (_signal.SIGWINCH, _signal.SIGCHLD, _signal.SIGHUP):
            _signal.signal(number, lambda *_: None)
        os.write(self._alarm, bytes([_signal.SIGWINCH]))  # for all that happened before now
        # Keys have a thread of their own: Ctrl-C must get through a flood, and a paste may have
        # to wait for the shell while the shell waits to be heard.
        _thread.start_new_thread(self._pass_keys, ())
        pause = None
        while True:
            ready = select.select(self._watched, [], [], pause)[0]
            pause = _PAUSE_SECONDS if ready else None
            if self._pty in ready:
                self._pass_output()
            if self._desk.questions in ready and (question := self._desk.listen()):
                self._hand_over(question)
            if self._signals in ready or WAITING_SHELL in ready:
                if WAITING_SHELL in ready or _signal.SIGHUP in os.read(self._signals, _CHUNK):
                    return None
                copy_size(self._pty)
                if (code := self._exit_code()) is not None:
                    return code
            if not ready:
                self._show(self._marks.release())
                self._follow_folder()

    def _pass_keys(self) -> None:
        try:
            while keys := self._read_keys():
                # A password is typed with the echo off, so it is never held here.
                if self._recording.is_on and self._echoes():
                    self._recording.expect_echo(keys)
                write_all(self._pty, keys)
        except (OSError, termios.error):
            pass
        os.write(self._alarm, bytes([_signal.SIGHUP]))

    def _read_keys(self) -> bytes:
        while True:
            try:
                return os.read(TERMINAL, _CHUNK)
            except BlockingIOError:
                select.select([TERMINAL], [], [])

    def _echoes(self) -> bool:
        return bool(termios.tcgetattr(self._pty)[_LOCAL_MODES] & termios.ECHO)

    def _pass_output(self) -> None:
        try:
            chunk = os.read(self._pty, _CHUNK)
        except OSError:
            chunk = b""
        if not chunk:
            self._watched.remove(self._pty)
        try:
            pieces = self._marks.split(chunk)
        except Exception:  # terminals pass over the marks, which they do not know
            pieces = [(chunk, b"")]
            self._recording.drop()
        for output, mark in pieces:
            self._show(output, mark)

    def _show(self, output: bytes, mark: bytes = b"") -> None:
        write_all(TERMINAL, output)
        try:
            self._recording.add(output)
            if mark:
                self._recording.mark(mark)
            if mark == PROMPT:
                self._at_prompt()
        except Exception:  # a fault of ours costs this command's text, and no more
            self._recording.drop()

    def _at_prompt(self) -> None:
        self._follow_folder()
        if not self._has_prompted:  # not sooner, or it would slow the shell's start
            self._has_prompted = True
            self._desk.warm_up()

    def _has_output(self) -> bool:
        return self._pty in self._watched and bool(select.select([self._pty], [], [], 0)[0])

    def _hand_over(self, question: bytes) -> None:
        """The shell marked the end before it asked, but that mark may still be in the pty."""
        for _ in range(_MOST_LAST_READS):
            if not (self._recording.is_on and self._has_output()):
                break
            self._pass_output()
        try:
            output = self._recording.take()
        except Exception:
            output = b""
        self._desk.answer(question, output)

    def _exit_code(self) -> int | None:
        ended, status = os.waitpid(self._shell, os.WNOHANG)
        if not ended:
            return None
        for _ in range(_MOST_LAST_READS):
            if not self._has_output():
                break
            self._pass_output()
        self._show(self._marks.release())
        return os.waitstatus_to_exitcode(status)

    def _follow_folder(self) -> None:
        """A terminal opens a new tab where its own child is, or its foreground process."""
        try:
            folder = folder_of(self._shell)
            if folder != self._folder and b"\n" not in folder:
                self._folder = folder
                os.chdir(folder)
                tell_waiting_shell(folder)
        except Exception:  # deleted, or not ours to see
            pass
