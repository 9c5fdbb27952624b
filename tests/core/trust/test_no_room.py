"""Reading needs to write nothing. These obstacles stop root too, unlike permission bits."""

import errno
import os
import resource
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from command_line import data, learn
from stores import captured, files_holding, write_terraphim

from learn_tui.app.cli.dispatch import dispatch
from learn_tui.core import worker
from learn_tui.core.learnings import catalog, indexing
from learn_tui.core.learnings.workspace import Workspace

ERROR = "git: 'psuh' is not a git command."


def no_room(size=0):
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # or Python caches half a module
    }


def no_folders(home):
    for name in (".cache", ".local/state", ".config"):
        shutil.rmtree(home / name, ignore_errors=True)
        (home / name).write_text("")
    return {}


def no_index_and_no_room(home):
    shutil.rmtree(home / ".cache")
    return no_room()


def folder_as_index(home):
    shutil.rmtree(home / ".cache")
    (home / ".cache/learn-tui/index.sqlite3").mkdir(parents=True)
    return {}


@pytest.fixture
def good(project):
    for _ in range(2):
        data("capture", "git psuh", "--error", ERROR, "--exit-code", 1)
    learning = data("list")["learnings"][0]["id"]
    data("correct", learning, "--correction", "git push")
    return learning


@pytest.mark.parametrize(
    "obstacle",
    [
        lambda _: no_room(),
        lambda _: no_room(32768),
        no_index_and_no_room,
        no_folders,
        folder_as_index,
    ],
)
def test_reading_answers_and_sees_what_is_new(good, project, home, obstacle):
    write_terraphim(project, "make pulled", "no rule")
    options = obstacle(home)
    assert len(data("list", **options)["learnings"]) == 3
    assert "make pulled" in str(data("query", "pulled", **options))
    assert "git push" in str(data("show", good, **options))
    assert "git push" in str(data("suggest", "git psuh", "--error", ERROR, **options))
    assert "psuh" in str(data("mistakes", **options))
    assert "cannot be written, so hooks" in learn("doctor", **options).stdout


def test_what_the_file_holds_is_not_read_again_and_threads_share_it(good, monkeypatch):
    def refused():
        raise OSError(errno.EROFS, "Read-only file system", workspace.index.path)

    workspace = Workspace()
    monkeypatch.setattr(indexing, "update", None)
    catalog.healing(workspace, lambda: workspace.index.obstacle or refused())
    with ThreadPoolExecutor() as pool:
        assert pool.submit(catalog.count, workspace).result() == 2


def test_delete_without_room_leaves_no_text_in_the_index(good, project, home):
    write_terraphim(project, "make pulled", "no rule")
    data("list")
    data("delete", f"{1:032x}", **no_room())
    assert not files_holding("make pulled", home)


def test_delete_says_that_the_disk_is_full(project, monkeypatch, capsys):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    learning = captured("make", "no rule", run_key="call-1")
    worker.refresh(Workspace())
    monkeypatch.setattr(os, "replace", full)
    assert dispatch(["delete", learning.id]) == 1
    assert "the disk is full" in capsys.readouterr().err
    assert os.path.exists(learning.path)
