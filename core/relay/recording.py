"""The current command's output, cut at the hook's marks and kept within bounds. Lean.

A mark is an escape sequence that holds the relay's secret. Marks are taken out of the stream, so
no terminal, log or remote machine ever learns the secret, and none can imitate one.
"""

BEGIN, END, PROMPT = b"b", b"e", b"p"
END_SIZE = 128 * 1024
_GAP = b"\n[...]\n"
_MODE = b"\x1b[?"
_BELL, _QUERY = b"\a?"
_FULL_SCREEN = (b"1049", b"1047", b"47")
# Line editors switch bracketed paste on: a remote shell, or a REPL. What they show was typed.
_LINE_EDITOR = b"2004"
_LONGEST_MODE = 32
_LONGEST_ECHO = 4096


class Marks:
    """Splits a stream at the marks, wherever the reads happen to divide it."""

    def __init__(self, secret: bytes) -> None:
        self._opening = b"\x1b]" + secret
        self._size = len(self._opening) + 2  # the kind, and BEL
        self.held = b""
        """The end of the last read, if it may be the start of a mark."""

    def split(self, chunk: bytes) -> list[tuple[bytes, bytes]]:
        """Pairs of output and the kind of mark that follows it. The last has no mark."""
        data, self.held, found = self.held + chunk, b"", []
        # Looking for one byte is many times quicker than looking for several.
        while _BELL in data and 0 <= (at := data.find(self._opening)) <= len(data) - self._size:
            end = at + self._size
            found.append((data[:at], data[end - 2 : end - 1]))
            data = data[end:]
        at = data.rfind(b"\x1b", -self._size)
        if at >= 0 and self._opening.startswith(data[at : at + len(self._opening)]):
            data, self.held = data[:at], data[at:]
        return [*found, (data, b"")]

    def release(self) -> bytes:
        held, self.held = self.held, b""
        return held


class Recording:
    def __init__(self) -> None:
        self.drop()

    def drop(self) -> None:
        self.is_on = self._full_screen = self._editing = self._has_gap = False
        self._head, self._tail, self._unfinished, self._echo = bytearray(), bytearray(), b"", b""

    def mark(self, kind: bytes) -> None:
        if kind != END:
            self.drop()
        self.is_on = kind == BEGIN

    def take(self) -> bytes:
        """The output, if its end was marked. Nothing is kept afterwards."""
        head, tail = self._head, self._tail
        if self._has_gap:  # a line that is cut may hold half a secret, which no pattern would know
            head, tail = head.rpartition(b"\n")[0] + _GAP, tail.partition(b"\n")[2]
        output = b"" if self.is_on else bytes(head + tail)
        self.drop()
        return output

    def expect_echo(self, keys: bytes) -> None:
        """The terminal is about to show these keys, which are no output of the command's."""
        echo = keys.replace(b"\r", b"\n").replace(b"\n", b"\r\n").replace(b"\x7f", b"\b \b")
        self._echo = (self._echo + echo)[:_LONGEST_ECHO]

    def add(self, data: bytes) -> None:
        if not self.is_on or not data:
            return
        if self._echo:
            data = self._without_echo(data)
        data, self._unfinished, start = self._unfinished + data, b"", 0
        if b"\x1b" not in data:
            self._keep(data)
            return
        at = data.rfind(b"\x1b", -_LONGEST_MODE)
        if at >= 0 and _MODE.startswith(data[at:].rstrip(b"0123456789;")):
            data, self._unfinished = data[:at], data[at:]
        while _QUERY in data and (at := data.find(_MODE, start)) >= 0:
            self._keep(data[start:at])
            rest = data[at + len(_MODE) : at + _LONGEST_MODE]
            numbers = rest[: len(rest) - len(rest.lstrip(b"0123456789;"))]
            start = at + len(_MODE) + len(numbers) + 1
            if (letter := data[start - 1 : start]) in (b"h", b"l"):
                self._switch(numbers.split(b";"), letter == b"h")
            else:
                self._keep(data[at:start])
        self._keep(data[start:])

    def _without_echo(self, data: bytes) -> bytes:
        echo, self._echo = self._echo, b""
        if echo.startswith(data):
            self._echo = echo[len(data) :]
            return b""
        # One letter may stand anywhere in the output, so it counts only at the start.
        return data.replace(echo, b"", 1) if len(echo) > 3 else data.removeprefix(echo)

    def _switch(self, modes: list[bytes], on: bool) -> None:
        if any(mode in _FULL_SCREEN for mode in modes):
            self._full_screen = on
        if _LINE_EDITOR in modes:
            self._editing = on
            if on and not self._full_screen:
                self._head, self._tail, self._has_gap = bytearray(), bytearray(), False

    def _keep(self, data: bytes) -> None:
        if self._full_screen or self._editing:
            return
        if len(self._head) < END_SIZE:
            self._head += data
            return
        self._tail += data
        if len(self._tail) > END_SIZE:
            del self._tail[:-END_SIZE]
            self._has_gap = True
