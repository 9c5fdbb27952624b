"""What keeps a large store quick must change no answer."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stores import captured, files_holding, write_terraphim

from learn_tui.core import worker
from learn_tui.core.errors import LearnError
from learn_tui.core.learnings import catalog, library
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes import cause_index
from learn_tui.core.mistakes.groups import find_groups, fix_of

ERROR = "git: 'psuh' is not a git command."
LETTERS = "aAb\"'*% -_"


def seen(workspace):
    worker.refresh(workspace)
    groups = find_groups(workspace).mistakes
    return [(it.count, (fix := fix_of(workspace, it)) and fix.example.correction) for it in groups]


def test_groups_are_summed_once_and_again_after_any_change(project):
    workspace, first = Workspace(), captured("git psuh", ERROR)
    assert seen(workspace) == seen(workspace) == [(1, None)]
    statements = []
    workspace.index.db.set_trace_callback(statements.append)
    seen(workspace)
    assert statements and not [it for it in statements if it.startswith("SELECT cause")]
    pulled = write_terraphim(project, "git psuh", ERROR)
    assert seen(workspace) == [(2, None)]
    library.correct(workspace, first.path, "git push")
    assert seen(workspace) == [(2, "git push")]
    os.unlink(pulled)
    assert seen(workspace) == [(1, "git push")]


def test_a_summary_keeps_no_deleted_text(project, home):
    workspace, learning = Workspace(), captured("frobnicate", "error: no quux", private=True)
    assert seen(workspace)
    library.delete(workspace, [learning.path])
    assert not files_holding("frobnicate", home)


def test_a_summary_that_a_write_overtakes_is_not_kept(project):
    index, query = Workspace().index, "SELECT meanwhile(count(*)) FROM learnings"
    index.db.create_function("meanwhile", 1, lambda count: captured("make", "no") and count)
    assert [index.summary(query, ()) for _ in range(2)] == [[[0]], [[1]]]


def test_threads_share_the_finding_of_causes_and_stop_when_the_app_closes(project, monkeypatch):
    for number in range(6):
        write_terraphim(project, f"make {number}", "no rule", number=number)
    worker.refresh(workspace := Workspace())
    asked, causes_of = [], cause_index.causes_of
    monkeypatch.setattr(cause_index, "_BATCH", 2)
    monkeypatch.setattr(cause_index, "causes_of", lambda *it: asked.append(it) or causes_of(*it))
    with pytest.raises(LearnError):
        cause_index.catch_up(
            workspace, lambda done, _: setattr(workspace.index, "is_abandoned", done > 0)
        )
    assert len(asked) == 2
    workspace.index.is_abandoned = False
    with ThreadPoolExecutor() as pool:
        list(pool.map(cause_index.catch_up, [workspace] * 3))
    assert len(asked) == 6


@settings(max_examples=25)
@given(st.text(LETTERS, min_size=2, max_size=6).map(str.strip))
def test_two_characters_are_found_wherever_they_stand(project, output):
    captured("zz", output)
    workspace = Workspace()
    stored = catalog.learnings(workspace, catalog.Filter())
    for pair in {"zz", "qq", *map(str.__add__, output, output[1:])} - {"  "}:
        found = catalog.learnings(workspace, catalog.Filter(pair, exact=True))
        assert found == [it for it in stored if pair.lower() in f"zz\n{it.error_output}".lower()]
