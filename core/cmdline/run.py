"""A Run: one finished command, whoever ran it."""

from typing import NamedTuple

HUMAN = "human"


class Run(NamedTuple):
    command: str
    exit_code: int
    output: str = ""
    cwd: str = ""
    time: float = 0.0
    """Seconds since the epoch; 0 when unknown."""
    session: str = ""
    actor: str = HUMAN
    """`human`, or the agent's name."""
    transcript: str = ""
    """The file that recorded it, if any."""
    run_key: str = ""
    """The tool call's id, where there is one."""
    inferred: bool = False
    """It ended with 0, and only its output shows that it failed."""
