"""Telling a failure from the other reasons for a non-zero exit code. Lean."""

from .parse import OPENING, Command, opening_commands
from .programs import with_role
from .run import Run

NEVER_RAN = (126, 127)
"""The shell's exit codes for a program that it could not start."""
# 128 + SIGINT, SIGPIPE, and the stop signals, whose numbers differ between Linux and macOS.
_STOPPED = {130, 141, 145, 146, 147, 148, 149, 150}
_OWN_PROGRAM = "learn-tui"


def is_failure(run: Run) -> bool:
    """False for a success, an interrupt, a closed pipe, a silent "no", and our own commands."""
    if run.exit_code <= 0 or run.exit_code in _STOPPED:
        return False
    commands = opening_commands(run.command)
    if not commands or is_own(commands):
        return False
    if run.exit_code == 1 and not run.output.strip() and len(run.command) <= OPENING:
        return not is_question(_deciding(commands))
    return True


def is_own(commands: list[Command]) -> bool:
    return any(command.program == _OWN_PROGRAM for command in commands)


def is_question(command: Command) -> bool:
    """Whether the command answers "no" with exit code 1, as `grep` and `diff` do."""
    arguments = [word.value for word in command.words[1:]]
    if command.program == "git":
        while arguments and arguments[0].startswith("-"):
            del arguments[: 2 if arguments[0] in ("-C", "-c") else 1]
        return bool(arguments) and arguments[0] in with_role("git-question")
    if command.program == "command":
        return arguments[:1] in (["-v"], ["-V"])
    return command.program in with_role("question")


def _deciding(commands: list[Command]) -> Command:
    """The last command, or the one before a closing `&& echo found`."""
    at = len(commands) - 1
    while at and commands[at].program in with_role("print") and commands[at - 1].joiner == "&&":
        at -= 1
    return commands[at]
