"""What the shell scripts call. It reads standard input, which no other user can. Lean."""

import os
import sys
from typing import NoReturn

from ...core.cmdline.scrub import COMMAND_LIMIT
from ...core.shells import SHELLS
from ...core.shells.answers import Request, answer, parse_request, wants_error_text
from ...core.shells.readers import reader_here
from .guard import allow_overtime, hook_workspace, run_guarded


def main() -> NoReturn:
    sent = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(8 * COMMAND_LIMIT)
    fields = sent.decode(errors="surrogateescape").split("\0")
    shell = fields[1] if fields[1:] and fields[1] in SHELLS else "shell"
    run_guarded(shell, lambda: _respond(request) if (request := parse_request(fields)) else None)


def _respond(request: Request) -> None:
    allow_overtime(request.run.command)
    workspace, error_text = hook_workspace(request.run.cwd), ""
    wanted = wants_error_text(workspace, request.run) and workspace.settings.shell.read_screen
    if wanted and (reader := reader_here()):
        reading = reader.ask(os.environ)
        from ...core.suggest import live_hint  # noqa: F401 - loaded while the terminal is at work

        error_text = reading(request.run.command)
    answer(workspace, request, error_text, os.environ, _say)


def _say(text: str) -> None:
    sys.stdout.buffer.write(text.encode(errors="surrogateescape"))
    sys.stdout.flush()
