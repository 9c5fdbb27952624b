"""Where the shell asks the relay about a command, and the warm helper that answers. Lean.

A question is `SECRET<`, a ticket, NUL, what the helper reads, and `SECRET>`. Its answer is the
helper's reply, between the lines `<TICKET` and `>TICKET`. Every question is answered, whatever
becomes of the helper, and the ticket lets the shell pass over an answer that it gave up on.
"""

import _thread
import os
import select

from ..deadline import DEADLINE_VARIABLE, deadline

FRAME_VERSION = b"1"
"""It starts a line with the sizes of the question and the output, which the helper then reads."""
_QUESTION_LIMIT = 4 * 2**20
# The helper keeps the hook's deadline by itself. This is for one that is stuck, or still starting.
_SPARE_SECONDS = 2.0
_KILL = 9


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(descriptor, data) :]
        except BlockingIOError:  # whoever shares a terminal can leave it so
            select.select([], [descriptor], [])


class Desk:
    """Two named pipes and the secret, in a folder that only this user can enter."""

    def __init__(self, helper: list[str]) -> None:
        self.secret = b"6973;%d;" % int.from_bytes(os.urandom(10))
        places = (os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("TMPDIR", ""), "/tmp")
        place = next(it for it in places if os.path.isabs(it) and os.access(it, os.W_OK))
        self.folder = os.path.join(place, f"learn-tui-relay-{os.urandom(6).hex()}")
        os.mkdir(self.folder, 0o700)
        self.questions, self._answers = self._pipe("questions"), self._pipe("answers")
        with open(self._path("secret"), "wb") as file:
            file.write(self.secret + b"\n")
        self._heard = b""
        self._helper = _Helper(helper)
        self._busy = _thread.allocate_lock()

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def _pipe(self, name: str) -> int:
        """Held open at both ends, so that the shell never waits to open it."""
        os.mkfifo(self._path(name), 0o600)
        return os.open(self._path(name), os.O_RDWR)

    def close(self) -> None:
        """Shells then ask a fresh Python, as they do without a relay."""
        try:
            for name in os.listdir(self.folder):
                os.unlink(self._path(name))
            os.rmdir(self.folder)
        except OSError:
            pass

    def listen(self) -> bytes:
        """Read what has come. Returns a question once it is whole."""
        self._heard += os.read(self.questions, 65536)
        if not self._heard.endswith(self.secret + b">"):
            if len(self._heard) > _QUESTION_LIMIT:  # keep only the ticket, and what may be the end
                ticket = self._last_question().partition(b"\0")[0][:64]
                self._heard = b"%s<%s\0%s" % (self.secret, ticket, self._heard[-64:])
            return b""
        question, self._heard = self._last_question(), b""
        return question.removesuffix(self.secret + b">")

    def _last_question(self) -> bytes:
        return self._heard.rpartition(self.secret + b"<")[2]

    def warm_up(self) -> None:
        if self._busy.acquire(blocking=False):
            try:
                self._helper.start()
            except OSError:
                pass
            finally:
                self._busy.release()

    def answer(self, question: bytes, output: bytes) -> None:
        """Returns at once: a thread waits for the helper."""
        _thread.start_new_thread(self._answer, (question, output))

    def _answer(self, question: bytes, output: bytes) -> None:
        ticket, _, question = question.partition(b"\0")
        reply = b""
        with self._busy:
            try:
                reply = self._helper.ask(question, output).removesuffix(b"\n")
            finally:
                write_all(self._answers, b"\n<%s\n%s\n>%s\n" % (ticket, reply, ticket))


class _Helper:
    def __init__(self, command: list[str]) -> None:
        self._command, self._pid, self._to, self._back = command, 0, -1, -1

    def start(self) -> None:
        if self._pid:
            return
        (stdin, to), (back, stdout) = os.pipe(), os.pipe()
        actions = [(os.POSIX_SPAWN_DUP2, stdin, 0), (os.POSIX_SPAWN_DUP2, stdout, 1)]
        self._to, self._back = to, back
        try:
            os.set_blocking(to, False)
            words = self._command
            self._pid = os.posix_spawn(words[0], words, os.environ, file_actions=actions)
        finally:
            for descriptor in (stdin, stdout) if self._pid else (stdin, stdout, to, back):
                os.close(descriptor)

    def ask(self, question: bytes, output: bytes) -> bytes:
        chosen = question.partition(b"\0%s=" % DEADLINE_VARIABLE.encode())[2].partition(b"\0")[0]
        seconds = deadline(chosen) + _SPARE_SECONDS
        # A helper that finds itself upgraded leaves without a word, and the next one answers.
        for _ in range(2):
            try:
                self.start()
                sizes = b"%s %d %d\n" % (FRAME_VERSION, len(question), len(output))
                return self._exchange(sizes + question + output, seconds)
            except TimeoutError:
                self._stop()
                break
            except (OSError, EOFError):
                self._stop()
        return b""

    def _exchange(self, unsent: bytes, seconds: float) -> bytes:
        reply = b""
        while not reply.endswith(b"\0"):
            ready = select.select([self._back], [self._to] if unsent else [], [], seconds)
            if ready[0]:
                reply += (piece := os.read(self._back, 65536))
                if not piece:
                    raise EOFError
            elif ready[1]:
                unsent = unsent[os.write(self._to, unsent) :]
            else:
                raise TimeoutError
        return reply[:-1]

    def _stop(self) -> None:
        if pid := self._pid:
            self._pid = 0
            os.close(self._to)
            os.close(self._back)
            os.kill(pid, _KILL)
            os.waitpid(pid, 0)
