"""The demo: the sample runs and lessons, put through the real pipeline in a home of their own."""

import os
import time
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from uuid import uuid4

from . import paths
from .agents.protocol import all_agents
from .clock import DAY
from .files import write_atomic

if TYPE_CHECKING:
    from .knowledge.ledger import Ledger
    from .learnings.workspace import Workspace

_FOLDER_VARIABLES = ("XDG_", "LEARN_TUI_DATA", "ZDOTDIR", "ATUIN_")
_NO_TARGET = "make: *** No rule to make target 'deploy'.  Stop."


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
    from .demo_history import play_history
    from .ingest.ingest import ingest, ingest_samples
    from .knowledge.ledger import Ledger
    from .learnings import catalog, library
    from .learnings.learning import LEARNED
    from .learnings.project import initialise
    from .learnings.workspace import Workspace
    from .worker import after_change

    with TemporaryDirectory(prefix="learn-tui-demo-") as home, enter_home(home):
        project = Path(paths.home(), "shop")
        project.mkdir()
        os.chdir(project)
        initialise(str(project))
        workspace = Workspace()
        _add_preference(workspace)
        play_history(workspace)
        for learning in catalog.learnings(workspace, catalog.Filter(correction_type=LEARNED), 2):
            library.share(workspace, learning.path)
        _add_proposals(workspace)
        after_change(workspace)
        lessons = ingest_samples(ledger := Ledger())
        lessons += ingest(ledger, [_sit_a_course(workspace, ledger)], workspace.redactor)
        yield {"learnings": catalog.count(workspace), "lessons": len(lessons)}


def _add_preference(workspace: "Workspace") -> None:
    from .learnings import library
    from .learnings.learning import PROJECT, TOOL_PREFERENCE, USER_CORRECTED, Learning

    when, store = int(time.time()) - 30 * DAY, workspace.default_store
    it = Learning(
        *(f"{uuid4().hex}-{when}000", "terraform", None, "The shop uses OpenTofu.", when, "."),
        *(PROJECT, "tofu", USER_CORRECTED, TOOL_PREFERENCE),
        project=workspace.project,
    )
    library.add(workspace, store, [it._replace(path=store.path_for(it))])


def _add_proposals(workspace: "Workspace") -> None:
    """A teammate's fix, as a pull brings it, and an agent's advice. Both await the user."""
    from .learnings import markdown
    from .learnings.learning import PROJECT, USER_CORRECTED, Learning
    from .mistakes import advice, groups
    from .worker import refresh

    when = int(time.time()) - 9 * DAY
    theirs = Learning(
        *(f"{uuid4().hex}-{when}000", "make deploy", 2, _NO_TARGET, when, ".", PROJECT),
        *("make release", USER_CORRECTED),
        project=workspace.project,
        author="teammate",
    )
    if store := workspace.project_store:
        write_atomic(store.path_for(theirs), markdown.render(markdown.Document(theirs)))
    refresh(workspace)
    group = groups.group_named(groups.find_groups(workspace).checks, "B904")
    advice.propose(workspace, group, "In an except clause, write `raise … from error`.", "claude")


def _sit_a_course(workspace: "Workspace", ledger: "Ledger") -> Path:
    """The start of a built-in course, left open so that it can be resumed."""
    from .courses.catalogue import Catalogue
    from .courses.sitting import CourseLesson
    from .lessons.quiz import QuizCall

    lesson = CourseLesson.begin(ledger, Catalogue(workspace).courses["git"], "", workspace.redactor)
    with closing(lesson.log):
        for knows in (True, True, False, True):
            while not (asked := lesson.open_call()):
                lesson.take_turn()
            if isinstance(quiz := asked.call, QuizCall):
                lesson.log.result(asked.block, quiz.graded(quiz.correct_positions if knows else ()))
    return Path(lesson.log.path)
