"""Running a command while keeping a copy of its standard error, which stays a terminal."""

import contextlib
import errno
import os
import pty
import select
import shlex
import signal
import subprocess
import termios
import time
import tty
from collections.abc import Iterator

from ..cmdline.run import Run
from ..cmdline.scrub import ends_of_stream

_STDERR = 2
_POLL_SECONDS = 0.05
# A child of the command may go on writing for ever; the command's own last words are few.
_MOST_LAST_READS = 64


def run_and_listen(words: list[str], stdout: int | None = None) -> Run:
    """Run `words` once, with no shell. Its exit code is given as a shell would give it."""
    began = time.time()
    reading, writing = _channel()
    try:
        child = subprocess.Popen(words, stdout=stdout, stderr=writing, close_fds=False)
    except OSError as error:
        missing = error.errno == errno.ENOENT
        output = f"{words[0]}: {'command not found' if missing else error.strerror}\n"
        _show(os.fsencode(output))
        code = 127 if missing else 126
    else:
        with _signals_passed_to(child, reading):
            output = ends_of_stream(_relay(child, reading))
        code = child.returncode if child.returncode >= 0 else 128 - child.returncode
    finally:
        os.close(writing)
        os.close(reading)
    return Run(shlex.join(words), code, output, time=began)


def _channel() -> tuple[int, int]:
    if not os.isatty(_STDERR):
        return os.pipe()
    reading, writing = pty.openpty()
    modes = termios.tcgetattr(writing)
    modes[tty.OFLAG] &= ~termios.OPOST  # the real terminal translates line ends, once
    termios.tcsetattr(writing, termios.TCSANOW, modes)
    _copy_size(reading)
    return reading, writing


def _copy_size(terminal: int) -> None:
    if os.isatty(_STDERR):
        termios.tcsetwinsize(terminal, termios.tcgetwinsize(_STDERR))


@contextlib.contextmanager
def _signals_passed_to(child: "subprocess.Popen[bytes]", terminal: int) -> Iterator[None]:
    handlers = {
        # The terminal sends these two to the child as well.
        signal.SIGINT: lambda *_: None,
        signal.SIGQUIT: lambda *_: None,
        signal.SIGTERM: lambda number, _: child.send_signal(number),
        signal.SIGHUP: lambda number, _: child.send_signal(number),
        signal.SIGWINCH: lambda *_: _copy_size(terminal),
    }
    before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _relay(child: "subprocess.Popen[bytes]", reading: int) -> Iterator[bytes]:
    """What is written until the child exits; a grandchild is not waited for."""
    last_reads = _MOST_LAST_READS
    while last_reads:
        exited = child.poll() is not None
        last_reads -= exited
        if select.select([reading], [], [], 0 if exited else _POLL_SECONDS)[0]:
            _show(chunk := os.read(reading, 65536))
            yield chunk
        elif exited:
            break


def _show(data: bytes) -> None:
    with contextlib.suppress(OSError), open(_STDERR, "wb", closefd=False) as stream:
        stream.write(data)
