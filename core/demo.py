"""The demo: the sample runs and lessons, put through the real pipeline in a home of their own."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from . import paths
from .agents.protocol import all_agents
from .clock import iso, parse_time

_FOLDER_VARIABLES = ("XDG_", "LEARN_TUI_DATA", "ZDOTDIR", "ATUIN_")
_SINCE_LAST_RUN = 2 * 3600


@contextmanager
def enter_home(folder: str) -> Iterator[None]:
    """Until this ends, every folder that the product reads or writes lies under `folder`."""
    before = os.environ.copy()
    # A downloaded model is not the user's data, and is too large to fetch for each demo.
    os.environ.setdefault("HF_HOME", os.path.join(paths.home(), ".cache", "huggingface"))
    for name in [name for name in os.environ if name.startswith(_FOLDER_VARIABLES)]:
        if name != "XDG_RUNTIME_DIR":
            del os.environ[name]
    for agent in all_agents().values():
        for name in filter(None, (agent.variable, *agent.history_variables)):
            os.environ.pop(name, None)
    os.environ["HOME"] = os.path.realpath(folder)
    try:
        with chdir(folder):
            yield
    finally:
        os.environ.clear()
        os.environ.update(before)


@contextmanager
def sample_home() -> Iterator[dict[str, int]]:
    """Work in the sample project until this ends. Yields how much it holds."""
    from .capture.capture import record_preference
    from .ingest.ingest import ingest_samples
    from .knowledge.ledger import Ledger
    from .learnings import catalog, library
    from .learnings.learning import LEARNED, TOOL_PREFERENCE
    from .learnings.project import initialise
    from .learnings.workspace import Workspace
    from .sources.importer import import_history
    from .worker import after_change

    with TemporaryDirectory(prefix="learn-tui-demo-") as home, enter_home(home):
        project = Path(paths.home(), "shop")
        project.mkdir()
        os.chdir(project)
        initialise(str(project))
        workspace = Workspace()
        record_preference(
            workspace, "terraform", "tofu", TOOL_PREFERENCE, "The shop uses OpenTofu."
        )
        import_history(workspace, [_write_runs(project)])
        for learning in catalog.learnings(workspace, catalog.Filter(correction_type=LEARNED), 2):
            library.share(workspace, learning.path)
        after_change(workspace)
        lessons = ingest_samples(Ledger())
        yield {"learnings": catalog.count(workspace), "lessons": len(lessons)}


def _write_runs(project: Path) -> str:
    """The sample runs, moved in time so that the last one was a moment ago."""
    text = files("learn_tui.data").joinpath("runs.jsonl").read_text(encoding="utf-8")
    runs = [json.loads(line) for line in text.splitlines()]
    shift = int(time.time()) - _SINCE_LAST_RUN - parse_time(runs[-1]["time"])
    moved = (
        run | {"time": iso(parse_time(run["time"]) + shift), "cwd": str(project)} for run in runs
    )
    path = project.parent / "runs.jsonl"
    path.write_text("".join(json.dumps(run) + "\n" for run in moved), encoding="utf-8")
    return str(path)
