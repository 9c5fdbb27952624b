"""How each terminal in `READERS` is asked for its text. Lean.

One that does not answer costs the error text, and never the record of the failure.
"""

import _signal  # pyright: ignore[reportMissingImports] - `signal`, without the enums it builds
import _socket  # pyright: ignore[reportMissingImports] - `socket`, without the enums it builds
import json
import os
import re
import select
from collections.abc import Callable

from ..text import without_escapes
from .readers import Environment, Reading, terminals
from .screen import ask_for_screen, output_after, output_on_screen, start

_MOST_LINES = 300
_KITTY_START, _KITTY_END = b"\x1bP@kitty-cmd", b"\x1b\\"
# screen 4 writes only the low byte of each character, and 0xFF for a wide one's second cell.
_LOW_BYTES = {0x18: "‘", 0x19: "’", 0x1C: "“", 0x1D: "”", 0xFF: ""}


def ask_tmux(environment: Environment) -> Reading:
    answer = ask_for_screen(environment["TMUX_PANE"])
    return lambda command: output_on_screen(command, answer, terminals()[0][0])


def ask_screen(environment: Environment) -> Reading:
    window = ("-S", environment["STY"], "-p", environment.get("WINDOW", "="))
    dumped = _dump("screen", *window, "-X", "hardcopy", "-h")

    def reading(command: str) -> str:
        raw = dumped()
        try:
            text = raw.decode()
        except UnicodeDecodeError:
            text = raw.decode("latin-1")
        return _output(command, _rejoined(text.split("\n")).translate(_LOW_BYTES))

    return reading


def ask_zellij(environment: Environment) -> Reading:
    """It gives the pane that has the focus, which may have moved while the command ran."""
    clients = start("zellij", "action", "list-clients")

    def reading(command: str) -> str:
        listed = _received(clients).decode(errors="replace")
        focused = set(re.findall(r"(?m)^\d+ +(\w+_\d+)", listed))
        if focused != {f"terminal_{environment['ZELLIJ_PANE_ID']}"}:
            return ""
        dumped = _dump("zellij", "action", "dump-screen", "--full")
        return _output(command, dumped().decode(errors="replace"))

    return reading


def ask_kitty(environment: Environment) -> Reading:
    """Over its socket: its own client takes longer to start than a hook may."""
    payload = {"match": f"id:{environment.get('KITTY_WINDOW_ID')}", "extent": "all"}
    question = json.dumps({"cmd": "get-text", "version": [0, 14, 2], "payload": payload})
    address = re.sub("^@", "\0", environment["KITTY_LISTEN_ON"].removeprefix("unix:"))
    answer = _connected(address, _KITTY_START + question.encode() + _KITTY_END)

    def reading(command: str) -> str:
        reply = _received(answer, _KITTY_END)
        if not reply.endswith(_KITTY_END):
            return ""
        text = json.loads(reply[len(_KITTY_START) : -len(_KITTY_END)]).get("data")
        return _output(command, text or "")

    return reading


def ask_atuin(environment: Environment) -> Reading:
    """Its answer is 8 bytes of sizes, then each row of the screen after its length in 4 bytes."""
    answer = _connected(environment["ATUIN_PTY_PROXY_SOCKET"])

    def reading(command: str) -> str:
        rest, rows = _received(answer)[8:], []
        while rest:
            end = 4 + int.from_bytes(rest[:4])
            row, rest = rest[4:end].decode(errors="replace"), rest[end:]
            spaced = re.sub(r"\x1b\[(\d{0,3})C", lambda move: " " * int(move[1] or 1), row)
            rows.append(without_escapes(spaced))
        return _output(command, _rejoined(rows))

    return reading


def _output(command: str, screen: str) -> str:
    lines = screen.rstrip("\n").rsplit("\n", _MOST_LINES)[-_MOST_LINES:]
    return output_after(command, "\n".join(lines), _width())


def _rejoined(rows: list[str]) -> str:
    """A full row runs on into the next. Left apart, they could split a secret past its pattern."""
    width = _width()
    return "".join(row if _cells(row) >= width else row + "\n" for row in rows)


def _cells(row: str) -> int:
    if row.isascii():
        return len(row)
    from unicodedata import east_asian_width

    return sum(2 if east_asian_width(char) in "WF" else 1 for char in row)


def _width() -> int:
    with open("/dev/tty", "rb", buffering=0) as terminal:
        return os.get_terminal_size(terminal.fileno()).columns or 80


def _dump(*words: str) -> Callable[[], bytes]:
    """For a program that writes only to a named file. It is given a pipe, by its name in /proc."""
    reading, writing = os.pipe()
    messages = start(*words, f"/proc/{os.getpid()}/fd/{writing}")

    def dumped() -> bytes:
        # Until the server has opened the pipe, closing our end would read as an empty answer.
        has_begun = select.select([reading], [], [], _patience())[0]
        os.close(writing)
        text = _received(reading)
        os.close(messages)
        return text if has_begun else b""

    return dumped


def _connected(address: str, question: bytes = b"") -> int:
    """The descriptor on which it answers, or -1 if it is not there."""
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.connect(address)
        if question:
            connection.sendall(question)
    except OSError:
        connection.close()
        return -1
    return connection.detach()


def _received(descriptor: int, ending: bytes = b"") -> bytes:
    """All up to the stream's end or to `ending`, or nothing if it stalls. Closes the descriptor."""
    if descriptor < 0:
        return b""
    received = bytearray()
    with open(descriptor, "rb", buffering=0) as stream:
        while select.select([stream], [], [], _patience())[0]:
            received += (chunk := stream.read(2**20))
            if not chunk or (ending and received.endswith(ending)):
                return bytes(received)
    return b""


def _patience() -> float:
    """A third of the seconds until the hook's deadline, so that time remains to record."""
    return _signal.getitimer(_signal.ITIMER_REAL)[0] / 3 or 1.0
