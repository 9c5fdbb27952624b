"""Reading a Codex rollout once a turn has ended, for the calls that no hook could see whole."""

import os
import sys

from .. import hook_log, worker
from ..learnings.workspace import Workspace
from .importer import import_history


def main() -> None:
    """Runs detached. The arguments are the session's folder and its rollout."""
    workspace, rollout = Workspace(sys.argv[1]), os.path.abspath(sys.argv[2])
    worker.detach()
    with hook_log.logged("codex"):
        if workspace.settings.learnings.enabled and os.path.isfile(rollout):
            worker.catch_up(workspace)
            if import_history(workspace, [rollout]).failures:
                for problem in worker.after_change(workspace).problems:
                    hook_log.log("codex", problem)
