"""The terminals that can be asked what they show, and which of them this one is. Lean.

Variables are inherited: an editor started from tmux hands `TMUX_PANE` to its own terminals. So a
reader serves only if its program is also the one that opened this terminal.
"""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

Environment = Mapping[str, str]
Reading = Callable[[str], str]
"""Given the command, waits for the terminal's answer and returns that command's output, or ""."""


class Reader(NamedTuple):
    name: str
    program: str
    """Part of the name of the process that holds the terminal's other end, in lower case."""
    variable: str
    """Set where it can be asked."""
    ask: Callable[[Environment], Reading]
    """Puts the question and returns at once, so that the caller can work meanwhile."""


def reader_here(environment: Environment = os.environ) -> Reader | None:
    """The reader that serves this process's terminal. It asks no terminal anything."""
    named = [reader for reader in READERS if environment.get(reader.variable)]
    opener = _process(_process(os.getsid(0))[0])[1] if named else ""
    return next((reader for reader in named if reader.program in opener.lower()), None)


def _process(pid: int) -> tuple[int, str]:
    """Its parent and its name, or (0, "") if it cannot be seen."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as stream:
            name, _, rest = stream.read().partition(b"(")[2].rpartition(b")")
        return int(rest.split()[1]), os.fsdecode(name)
    except OSError:
        if os.path.exists("/proc/self/stat"):
            return 0, ""
    from .screen import answer_of, start

    listed = answer_of(start("ps", "-o", "ppid=", "-o", "comm=", "-p", str(pid)))
    parent, _, path = listed.strip().partition(" ")
    return (int(parent), os.path.basename(path.strip())) if parent.isdecimal() else (0, "")


def _ask_tmux(environment: Environment) -> Reading:
    from .screen import ask_for_screen, output_on_screen

    answer = ask_for_screen(environment["TMUX_PANE"])
    return lambda command: output_on_screen(command, answer)


READERS = (Reader("tmux", "tmux", "TMUX_PANE", _ask_tmux),)
