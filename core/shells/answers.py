"""What a shell's script asks after a failure or what may be its fix, and is answered. Lean.

This is protocol 1. The request is fields that each end in NUL: `1`, the shell's name, the session
(`NAME-PID-NUMBER`), the key's name, the exit code, the folder where the command began, the seconds
that it took, the last answer's rule and fix, and the command. Optional fields follow: `alias
NAME=TEXT` for each alias and, after exit code 127, `shell names=` and `shell history=`. bash cannot
see the command, so it sends its last history entry, and in place of the seconds the time that this
entry must be newer than.

The answer is nothing, or for a failure these lines: the file that exists while a fix is awaited,
the id of the rule behind the hint, the hint, and the fix for the key, which may span lines.

Installing fills in a script's `@HOOK@` (the command to call), `@NEXT@` (the one that prints another
candidate), `@KEY@`, `@KEY_NAME@`, `@RELAY_CLIENT@` and `@PATIENCE@` (how many successes to report
after a failure). A script that cannot hook its shell exports `LEARN_TUI_UNHOOKED` as `NAME reason`.
"""

import os
import re
import time
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from ..capture import shell_session, spool
from ..cmdline.disguise import is_disguised, revealed
from ..cmdline.failure import is_own
from ..cmdline.parse import opening_commands, program_of
from ..cmdline.run import Run
from ..cmdline.scrub import COMMAND_LIMIT, reason_to_ignore
from ..cmdline.shorthand import Shorthand
from ..errors import LearnError
from ..learnings.workspace import Workspace
from ..redaction.redact import REDACTED
from ..text import shorten, valid_unicode
from . import SHELLS

if TYPE_CHECKING:
    from ..suggest.suggest import Suggestion

_PROTOCOL = "1"
_ALIAS = "alias "
_LONGEST_HINT = 240
# Of more, a prompt may show only the last.
_MOST_ADDED_LINES = 3


class Request(NamedTuple):
    shell: str
    key: str
    """The name of the key that this shell has bound."""
    run: Run
    duration: int
    followed: str
    """The rule behind the last hint, if this command is that hint."""
    aliases: Mapping[str, str] = {}
    """What the shell's aliases stand for. An earlier release's script sends none."""
    told: Mapping[str, str] = {}
    """`shell names` and `shell history`, after a command that was not found. See `Here`."""


def parse_request(fields: list[str]) -> Request | None:
    """None for a line that is hidden, or too long to keep."""
    if fields[0] != _PROTOCOL or len(fields) < 10 or fields[1] not in SHELLS:
        raise LearnError("the shell's script is out of date; run `learn-tui shell-init` again")
    _, shell, session, key, code, cwd, clock, rule, fix, command = fields[:10]
    now, duration = time.time(), int(clock)
    if SHELLS[shell].sends_history:
        # `history 1` gives a number, a time and the line. `clock` is the time it must be after.
        stamp, _, command = command.lstrip().partition(" ")[2].lstrip().partition(" ")
        if not stamp.isdecimal() or int(stamp) <= int(clock):
            return None
        duration = int(now) - int(stamp) - 1
    if command.startswith(" ") or len(command) > COMMAND_LIMIT:
        return None
    command, duration = valid_unicode(command).strip(), max(duration, 0)
    run = Run(command, int(code), cwd=cwd, time=now - duration, session=session)
    # The last field is empty, or was cut short.
    given = (valid_unicode(field) for field in fields[10:-1] if field.startswith(_ALIAS))
    aliases = _pairs(field.removeprefix(_ALIAS) for field in given)
    told = _pairs(field for field in fields[10:-1] if field.startswith("shell "))
    followed = rule if command == fix.strip() else ""
    return Request(shell, key, run, duration, followed, aliases, told)


def _pairs(fields: Iterable[str]) -> dict[str, str]:
    return {name: value for name, _, value in (field.partition("=") for field in fields)}


def wants_error_text(workspace: Workspace, run: Run) -> bool:
    """Whether `answer` may have a use for it."""
    settings = workspace.settings.learnings
    # Only its output can tell a test that failed from one that could not start.
    ignored = not run.exit_code or reason_to_ignore(settings, run.command, 127)
    return not ignored and not is_own(opening_commands(run.command))


def answer(
    workspace: Workspace,
    request: Request,
    error_text: str,
    environment: Mapping[str, str],
    say: Callable[[str], object],
) -> None:
    """Record the command, and `say` the answer in pieces. The caller then wakes the worker."""
    run = request.run._replace(output=error_text)
    environment = {**environment, **request.told}
    shorthand = Shorthand(run.command, request.aliases, run.cwd, environment)
    if not reason_to_ignore(workspace.settings.learnings, run.command, run.exit_code):
        run = run._replace(command=shorthand.line)
    commands = opening_commands(run.command)
    if not commands or commands[-1].joiner == "&":
        return
    if not run.exit_code:
        if not is_own(commands):
            spool.submit(workspace, run._replace(output=""), request.duration)
        elif (left := shell_session.left_for_key(run.session)) is not None:
            say(f"{shell_session.marker(run.session)}\n")
            for picked in left:
                say(_offer(workspace, request, picked, run.command, environment))
        return

    def say_marker(_: Run | None) -> None:
        """At once, so that the fix is still learned if the search for a hint runs out of time."""
        say(f"{shell_session.marker(run.session)}\n")

    # `learn-tui run`, under whatever alias, has seen more of this failure and has spooled it.
    ran = shell_session.take_over(run.session)
    if ran and ran.exit_code == run.exit_code and program_of(ran.command) in run.command:
        run = ran
        say(f"{shell_session.await_fix(run.session)}\n")
        from ..suggest.live_hint import live_hint

        found = live_hint(workspace, run, environment)
    else:
        found = shell_session.on_failure(
            workspace, run, environment, request.duration, request.followed, say_marker
        )
    if found:
        from ..capture.following import note_shown
        from ..hint_record import UNASKED, UNSEEN

        as_typed = found._replace(text=shorthand.as_typed(found.text, error_text))
        say(_offer(workspace, request, as_typed, run.command, environment))
        note_shown(workspace, run, found, UNASKED if workspace.settings.shell.hints else UNSEEN)


def _offer(
    workspace: Workspace,
    request: Request,
    found: "Suggestion",
    command: str,
    environment: Mapping[str, str],
) -> str:
    fix = text_for_key(found, command, request.shell)
    if not _masks_only_typed(workspace.redactor.redact(fix), fix, command):
        fix = ""
    hint = hint_line(workspace, found, request.key if fix else "", environment=environment)
    return f"{found.rule_id}\n{hint}\n{fix}\n"


def _masks_only_typed(shown: str, fix: str, command: str) -> bool:
    """The hint may mask the user's own secret, but a pattern must not hide another's words."""
    if shown == fix:
        return True
    found = re.fullmatch("(.*?)".join(map(re.escape, shown.split(REDACTED))), fix, re.DOTALL)
    return bool(found and all(masked in command for masked in found.groups()))


def hint_line(
    workspace: Workspace,
    suggestion: "Suggestion",
    key: str,
    *,
    dim: bool = True,
    environment: Mapping[str, str] = os.environ,
) -> str:
    """Empty where hints are switched off."""
    if not workspace.settings.shell.hints:
        return ""
    text = shorten(revealed(workspace.redactor.redact(suggestion.text)), _LONGEST_HINT)
    line = f"↳ {suggestion.label}{text}{suggestion.marks}" + (f"  [{key}]" if key else "")
    plain = not dim or environment.get("NO_COLOR") or environment.get("TERM") == "dumb"
    return line if plain else f"\x1b[2m{line}\x1b[0m"


def text_for_key(suggestion: "Suggestion", command: str, shell: str) -> str:
    """The fix, or "" if the command line would not show, or not mean, what it says."""
    text = suggestion.text
    is_short = len(revealed(text)) <= _LONGEST_HINT
    has_few_lines = text.count("\n") <= command.count("\n") + _MOST_ADDED_LINES
    visible = is_short and has_few_lines and not is_disguised(text, command)
    # Where \' does not close a quotation, quoted error text could break out of it.
    escapes = shell in SHELLS and SHELLS[shell].escapes_in_quotes
    misquoted = escapes and text.count("\\'") > command.count("\\'")
    complete = suggestion.is_command and REDACTED not in text
    return text if complete and visible and not misquoted else ""
