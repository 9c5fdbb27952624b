"""Choosing one of a few lines, right below the prompt."""

import os
import re
import termios
import tty

from rich.cells import chop_cells

from ...core.errors import UsageError

_HELP = "↑↓ or a number, Enter takes it, Esc leaves"
_MOVES = {"\x1b[A": -1, "\x1bOA": -1, "\x1b[Z": -1, "\x10": -1, "k": -1}
_MOVES |= {"\x1b[B": 1, "\x1bOB": 1, "\t": 1, "\x0e": 1, "j": 1}
_LEAVING = ("\x1b", "q", "\x03", "\x04")


def pick(lines: list[str]) -> int | None:
    """The chosen line's place, or None. It uses the terminal itself, so output may be a pipe."""
    try:
        terminal = os.open("/dev/tty", os.O_RDWR)
    except OSError:
        raise UsageError("--pick needs a terminal; `fix --json` lists the candidates") from None
    before = termios.tcgetattr(terminal)
    try:
        tty.setraw(terminal, termios.TCSADRAIN)
        return _choose(terminal, lines)
    finally:
        os.write(terminal, b"\r\x1b[J")
        termios.tcsetattr(terminal, termios.TCSADRAIN, before)
        os.close(terminal)


def _choose(terminal: int, lines: list[str]) -> int | None:
    at, numbers = 0, [str(number) for number in range(1, len(lines) + 1)]
    while True:
        rows = _rows(lines, at, os.get_terminal_size(terminal).columns or 80)
        # The cursor goes back to the top, from where the next drawing clears this one.
        os.write(terminal, ("\r\x1b[J" + "\r\n".join(rows) + f"\r\x1b[{len(rows) - 1}A").encode())
        pressed = os.read(terminal, 64).decode(errors="replace") or "\x04"
        for key in re.findall(r"(?s)\x1b[\[O][\d;]*.|.", pressed):
            if key in _LEAVING:
                return None
            if key in numbers:
                return int(key) - 1
            if key in "\r\n":
                return at
            at = (at + _MOVES.get(key, 0)) % len(lines)


def _rows(lines: list[str], at: int, width: int) -> list[str]:
    """A long line is folded, never cut: all that may be chosen is shown."""
    rows = []
    for place, line in enumerate(lines):
        label = f"{'›' if place == at else ' '} {place + 1} "
        for piece in chop_cells(line, max(width - 5, 2)):
            rows.append(f"\x1b[1m{label}{piece}\x1b[0m" if place == at else label + piece)
            label = "    "
    return [*rows, _HELP[: width - 1]]
