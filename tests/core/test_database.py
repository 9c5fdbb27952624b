"""Our databases and locks, on the file systems and SQLites that people have."""

import errno
import fcntl
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from stores import captured

from learn_tui.core import worker
from learn_tui.core.capture import spool
from learn_tui.core.cmdline.run import Run
from learn_tui.core.database import Database
from learn_tui.core.errors import LearnError
from learn_tui.core.files import Lock, LockBusyError
from learn_tui.core.learnings import catalog
from learn_tui.core.learnings.workspace import Workspace

SCHEMA = "CREATE TABLE notes (text TEXT);"


@pytest.fixture
def nfs(monkeypatch):
    """As flock(2) says of NFS: an exclusive lock needs a descriptor that is open for writing."""
    real = fcntl.flock

    def flock(descriptor, operation):
        if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            raise OSError(errno.EBADF, "Bad file descriptor")
        real(descriptor, operation)

    monkeypatch.setattr(fcntl, "flock", flock)


def notes(home, stamp=0):
    return closing(Database(str(home / "notes.sqlite3"), SCHEMA, stamp))


def rows(file, query="SELECT * FROM notes"):
    return file.healing(lambda: file.db.execute(query).fetchall())


def test_a_file_is_kept_until_its_stamp_changes(home):
    with notes(home) as file:
        file.db.execute("INSERT INTO notes VALUES ('kept')")
    with notes(home) as file:
        assert rows(file) == [("kept",)]
        assert rows(file, "PRAGMA journal_mode") == [("wal",)]
    with notes(home, stamp=1) as file:
        assert rows(file) == []


@pytest.mark.parametrize("kept_bytes", [0, 20, 4096])
def test_a_damaged_file_is_started_afresh(home, kept_bytes):
    with notes(home) as file:
        file.db.execute("INSERT INTO notes VALUES ('lost')")
    path = Path(file.path)
    path.write_bytes(path.read_bytes()[:kept_bytes].ljust(8192, b"\xff"))
    with notes(home) as file:
        assert rows(file) == []


def test_an_old_sqlite_is_named_with_the_version_needed(home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 33, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.33.0")
    with pytest.raises(sqlite3.Error, match=r"needs SQLite 3\.35 or newer.* has 3\.33\.0"):
        worker.refresh(Workspace())


def test_on_nfs_failures_are_stored_and_no_database_uses_wal(nfs, home):
    captured("make tset")
    spool.append(Run("gti status", 127, cwd=str(home), session="one"))
    worker.refresh(workspace := Workspace())
    found = catalog.learnings(workspace, catalog.Filter())
    assert {learning.command for learning in found} == {"make tset", "gti status"}
    files = list(home.rglob("*.sqlite3"))
    assert len(files) == 2
    for path in files:
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA journal_mode").fetchone() == ("delete",)


@pytest.mark.parametrize("make", [Path.mkdir, Path.touch])
def test_on_nfs_a_lock_excludes_under_any_name_and_leaves_nothing_beside_it(nfs, project, make):
    make(locked := project / "locked")
    (link := project / "link").symlink_to(locked)
    before = set(project.rglob("*"))
    with Lock(locked), Lock(project), pytest.raises(LockBusyError), Lock(link, wait=0):
        pass
    with Lock(link, wait=0):
        assert set(project.rglob("*")) == before


def test_a_server_that_locks_nothing_gets_advice_and_leaks_no_descriptor(home, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", flock)
    open_before = set(os.listdir("/dev/fd"))
    with pytest.raises(LearnError, match="set XDG_STATE_HOME and XDG_CACHE_HOME"), Lock(home):
        pass
    assert len(os.listdir("/dev/fd")) <= len(open_before)
