"""Which copy of the hook takes an event, where it is installed more than once. Lean."""

import os
import zlib

from ..capture import shell_session
from .protocol import HookEvent

_TAIL = 8192


def is_first(copy: str, event: HookEvent, sent: bytes) -> bool:
    """Each copy signs for the event in the session's file, and the first signature counts.

    An agent may run the copies at once or in turn. The same copy is answered as often as it asks.
    """
    run = event.run
    # A plugin that runs second is sent the output with the first one's hint in it.
    subject = f"{event.name} {run.run_key} {run.command}".encode() if run.command else sent
    key = b"%08x " % zlib.crc32(subject)
    signature = key + b"%08x" % zlib.crc32(os.fsencode(copy))
    try:
        with open(shell_session.note_file(run.session, "heard"), "a+b", buffering=0) as file:
            file.write(signature + b"\n")
            file.seek(max(file.tell() - _TAIL, 0))
            lines = file.readall().split(b"\n")
    except OSError:
        return True  # twice is better than never
    return next((line for line in lines if line.startswith(key)), signature) == signature
