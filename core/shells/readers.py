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

_PROXY = "atuin"
# Later ones take other arguments.
_NEWEST_ZELLIJ = (0, 43)


class TerminalReader(NamedTuple):
    name: str
    program: str
    """Part of the name of the process that holds the terminal's other end, in lower case.
    `terminal_questions.ask_PROGRAM` puts the question."""
    variable: str
    """Set where it can be asked."""
    is_usable: Callable[[Environment], bool] = lambda _: True

    def ask(self, environment: Environment) -> Reading:
        """Puts the question and returns at once, so that the caller can work meanwhile."""
        from . import terminal_questions

        return getattr(terminal_questions, f"ask_{self.program}")(environment)


def reader_here(environment: Environment = os.environ) -> TerminalReader | None:
    """The reader that serves this process's terminal. It asks no terminal anything."""
    named = [reader for reader in READERS if environment.get(reader.variable)]
    for _, opener in terminals() if named else ():
        for reader in named:
            if reader.program in opener and reader.is_usable(environment):
                return reader
    return None


def terminals() -> list[tuple[int, str]]:
    """The session leader and the opener's name of each terminal that shows all that we print.

    Behind atuin's proxy there are two. The outer one comes first, since it has a scrollback.
    """
    leader = os.getsid(0)
    opener = _process(leader)[0]
    own = (leader, _process(opener)[1])
    if _PROXY not in own[1]:
        return [own]
    outer = os.getsid(opener)
    return [(outer, _process(_process(outer)[0])[1]), own]


def _process(pid: int) -> tuple[int, str]:
    """Its parent and its name in lower case, or (0, "") if it cannot be seen."""
    if _has_proc():
        try:
            with open(f"/proc/{pid}/stat", "rb") as stream:
                name, _, rest = stream.read().partition(b"(")[2].rpartition(b")")
        except OSError:
            return 0, ""
        return int(rest.split()[1]), os.fsdecode(name).lower()
    from .screen import answer_of, start

    listed = answer_of(start("ps", "-o", "ppid=", "-o", "comm=", "-p", str(pid)))
    parent, _, path = listed.strip().lower().partition(" ")
    return (int(parent), os.path.basename(path.strip())) if parent.isdecimal() else (0, "")


def _has_proc(_: object = None) -> bool:
    """Without it, screen and Zellij could write what they show only to the disk, unredacted."""
    return os.path.exists("/proc/self/stat")


def _is_known_zellij(_: Environment) -> bool:
    from .screen import answer_of, start

    numbers = answer_of(start("zellij", "--version")).rpartition(" ")[2].split(".")[:2]
    is_version = all(map(str.isdecimal, numbers))
    return _has_proc() and is_version and tuple(map(int, numbers)) <= _NEWEST_ZELLIJ


def _has_socket(environment: Environment) -> bool:
    """kitty also takes questions on the terminal, but its answer would mix with typed keys."""
    return environment["KITTY_LISTEN_ON"].startswith("unix:")


READERS = (
    TerminalReader("tmux", "tmux", "TMUX_PANE"),
    TerminalReader("GNU screen", "screen", "STY", _has_proc),
    TerminalReader("Zellij", "zellij", "ZELLIJ_PANE_ID", _is_known_zellij),
    TerminalReader("kitty", "kitty", "KITTY_LISTEN_ON", _has_socket),
    TerminalReader("atuin's proxy", _PROXY, "ATUIN_PTY_PROXY_SOCKET"),
)
