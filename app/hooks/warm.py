"""The relay's helper: a shell hook that has done its imports before it is asked.

Each question is answered by a fork of this process, in the shell's folder and environment. So no
answer sees stale settings, leaves anything behind, or can hang the next.
"""

import gc
import os
import sys
from typing import NoReturn

from ...core.relay.desk import FRAME_VERSION, write_all
from ...core.shells import SHELLS
from ...core.shells.answers import answer, parse_request, wants_error_text
from ...core.shells.relayed import error_text, rehearse
from .guard import allow_overtime, hook_workspace, run_guarded


def main() -> NoReturn:
    os.setsid()  # away from the terminal, which lists the processes that it holds
    os.chdir("/")
    rehearse()
    gc.freeze()
    loaded = _stamps()
    while (header := sys.stdin.buffer.readline().split())[:1] == [FRAME_VERSION]:
        question, output = (sys.stdin.buffer.read(int(size)) for size in header[1:])
        if _stamps() != loaded:  # upgraded: the relay starts the new release, and asks that
            break
        _answer_in_fork(question, output)
        del question, output
    os._exit(0)


def _stamps() -> list[int]:
    ours = (module for name, module in sys.modules.items() if name.startswith("learn_tui."))
    files = (getattr(module, "__file__", None) for module in ours)
    try:
        return [os.stat(path).st_ctime_ns for path in files if path]
    except OSError:  # removed, or moved by an upgrade
        return []


def _answer_in_fork(question: bytes, output: bytes) -> None:
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        try:
            os.dup2(os.open(os.devnull, os.O_RDWR), 1)  # so that the relay can tell when we end
            _respond(question, output, writing)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as reply:
        write_all(1, reply.read().replace(b"\0", b"") + b"\0")
    os.waitpid(pid, 0)


def _respond(question: bytes, output: bytes, reply: int) -> NoReturn:
    surroundings, _, request = question.partition(b"\0\0")
    folder, *entries = surroundings.split(b"\0")
    pairs = (entry.partition(b"=") for entry in entries)
    os.environb.clear()
    os.environb.update({name: value for name, _, value in pairs if name})
    if os.access(folder, os.X_OK):
        os.chdir(folder)
    fields = request.decode(errors="surrogateescape").split("\0")

    def say(text: str) -> None:
        write_all(reply, text.encode(errors="surrogateescape"))

    def job() -> None:
        if request and (asked := parse_request(fields)):
            allow_overtime(asked.run.command, reply)
            workspace = hook_workspace(asked.run.cwd)
            wanted = wants_error_text(workspace, asked.run) and workspace.settings.shell.read_screen
            answer(workspace, asked, error_text(output) if wanted else "", os.environ, say)
        os.close(reply)  # the prompt does not wait for the worker's start

    run_guarded(fields[1] if fields[1:] and fields[1] in SHELLS else "shell", job)
