"""Files in a project's store that somebody else wrote."""

import os
import time

from learn_tui.core import worker
from learn_tui.core.learnings import markdown
from learn_tui.core.learnings.learning import PROJECT, USER_CORRECTED, Learning
from learn_tui.core.learnings.origin import author_id
from learn_tui.core.learnings.workspace import Workspace


def pulled(command, fix="", error="", *, sessions=2, kind=USER_CORRECTED, **more):
    """One file for each session. Each claims to be this user's."""
    workspace, made = Workspace(), []
    for number in range(sessions):
        it = Learning(
            f"{os.urandom(16).hex()}-1",
            command,
            None if more.get("category") else 1,
            error,
            int(time.time()) - 7200 * (number + 1),
            ".",
            PROJECT,
            fix,
            kind if fix else "",
            project=workspace.project,
            author=author_id(),
            session=f"theirs-{number}",
            **more,
        )
        made.append(it._replace(path=workspace.project_store.path_for(it)))
        with open(made[-1].path, "w") as file:
            file.write(markdown.render(markdown.Document(it)))
    worker.refresh(workspace)
    return made[0]


def set_project(project, text):
    (project / ".terraphim/learning-capture.toml").write_text(text)
