"""The commands around a learning, from the transcript that recorded it."""

import os
from collections import deque
from typing import NamedTuple

from ..capture.ending import as_it_ended
from ..cmdline.run import Run
from ..cmdline.scrub import COMMAND_LIMIT, scrubbed
from ..errors import NotFoundError
from ..learnings.learning import Learning
from ..learnings.workspace import Workspace
from .discovery import reader_for


class Surroundings(NamedTuple):
    runs: list[Run]
    """Redacted, in order. An exit code of -1 means refused, cut short or never finished."""
    position: int
    """Which of them is the learning's own."""


def runs_around(workspace: Workspace, learning: Learning, each_side: int = 8) -> Surroundings:
    """Reads the transcript, so call it from a worker. Raises LearnError with words for a person."""
    if not learning.transcript:
        raise NotFoundError("this learning did not come from a transcript")
    path = os.path.expanduser(learning.transcript)
    if not os.path.isfile(path):
        raise NotFoundError(f"its transcript, {learning.transcript}, is gone")
    before: deque[Run] = deque(maxlen=each_side)
    onward: list[Run] = []
    for call in filter(None, reader_for(path).calls()):
        run = call.run
        if not onward and _is_own(run, learning):
            onward.append(run)
        elif run.session == (onward[0].session if onward else learning.session):
            (onward or before).append(run)
        if len(onward) > each_side:
            break
    if not onward:
        raise NotFoundError(f"its transcript, {learning.transcript}, does not hold this command")
    own = Workspace(os.path.expanduser(learning.working_dir), workspace.index)
    own.require_redaction()
    runs = [run for run in before if len(run.command) <= COMMAND_LIMIT]
    position = len(runs)
    runs += (run for run in onward if len(run.command) <= COMMAND_LIMIT)
    shown = [scrubbed(as_it_ended(run), own.redactor, own.settings.learnings) for run in runs]
    return Surroundings(shown, position)


def _is_own(run: Run, learning: Learning) -> bool:
    if run.run_key:
        return run.run_key == learning.run_key
    same_time = abs(run.time - learning.captured_at) < 0.001
    return same_time and (run.session, as_it_ended(run).exit_code) == (
        learning.session,
        learning.exit_code,
    )
