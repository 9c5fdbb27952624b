"""Making a Run fit to keep: ignored or not, cleaned, redacted and cut to size."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import BinaryIO

from ..errors import UsageError
from ..redaction.redact import Redactor
from ..settings import Ignore, Learnings
from ..text import terminal_text, valid_unicode, without_escapes
from .failure import NEVER_RAN
from .parse import OPENING, main_command
from .run import Run

COMMAND_LIMIT = 256 * 1024
# Of a huge output, only this much of each end is redacted: more than is ever kept, by far more
# than the longest private key, so that no secret that is kept was cut in two first.
_MARGIN = 64 * 1024
_STREAM_END = 2**20
_LEFT_OUT = "\n[… the middle of the output was left out …]\n"


def reason_to_ignore(settings: Learnings, command: str, exit_code: int = 1) -> str:
    """Why the settings keep `command` from being captured, or ""."""
    if not settings.enabled:
        return "capture is switched off in the settings"
    forms = [command.strip()]
    if main := main_command(command[:OPENING]):
        is_cut = len(command) > OPENING and not main.joiner
        forms.append(command[main.words[0].start : None if is_cut else main.end])
    for glob in settings.ignore.commands:
        # The built-in patterns are for tests that fail, and these never started.
        if exit_code in NEVER_RAN and glob in Ignore().commands:
            continue
        start = glob.partition("*")[0].partition("?")[0].partition("[")[0]
        # The cheap test first: a glob costs a compilation.
        if any(form.startswith(start) and fnmatchcase(form, glob) for form in forms):
            return f"the command matches the ignore pattern {glob}"
    return ""


def checked_text(text: str, what: str) -> str:
    """A command or a correction as it is stored, but for redaction."""
    if len(text) > COMMAND_LIMIT:
        raise UsageError(f"the {what} is longer than the limit of {COMMAND_LIMIT // 1024} KB")
    plain = without_escapes(valid_unicode(text)).replace("\0", "")
    return plain.replace("\r\n", "\n").strip()


def scrubbed(run: Run, redactor: Redactor, settings: Learnings) -> Run:
    size = settings.max_output_kb * 1024
    output = terminal_text(run.output)
    if len(output) > size + 2 * _MARGIN:
        end = size // 2 + _MARGIN
        # The word at each cut may be half a secret, which no pattern would know.
        head = output[: max(output.rfind(" ", 0, end), output.rfind("\n", 0, end), end - 8192)]
        tail = re.sub(r"^\S{0,8192}", "", output[-end:])
        output = f"{head}{_LEFT_OUT}{tail}"
    texts = (checked_text(run.command, "command"), output, valid_unicode(run.cwd))
    command, output, cwd = redactor.redact_together(*texts)
    return run._replace(command=command, output=_head_and_tail(output, size), cwd=cwd)


def _head_and_tail(output: str, size: int) -> str:
    if len(output) <= size:
        return output
    half = (size - len(_LEFT_OUT)) // 2
    head, tail = output[:half], output[-half:]
    whole_head, whole_tail = head.rpartition("\n")[0], tail.partition("\n")[2]
    # Cut between lines, unless a line is so long that little would be left.
    head = whole_head if len(whole_head) > half // 2 else head
    return head + _LEFT_OUT + (whole_tail if len(whole_tail) > half // 2 else tail)


def read_output(stream: BinaryIO) -> str:
    """Up to its first NUL, since what follows one is no text."""

    def chunks() -> Iterator[bytes]:
        while chunk := stream.read(_STREAM_END):
            text, nul, _ = chunk.partition(b"\0")
            yield text + nul
            if nul:
                return

    return ends_of_stream(chunks())


def ends_of_stream(chunks: Iterable[bytes]) -> str:
    """A stream of any length, in bounded memory: only its ends can be kept anyway."""
    head, tail = bytearray(), bytearray()
    for chunk in chunks:
        (head if len(head) < _STREAM_END else tail).extend(chunk)
        del tail[:-_STREAM_END]
    return (head + tail).decode("utf-8-sig", errors="replace")
