import os
import subprocess
import threading

import pytest

from learn_tui.core.here import disk
from learn_tui.core.here.view import look_at


def git(folder, *words):
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)


def look(folder, line="", **environment):
    return look_at(str(folder), environment, line, seconds=60)


def test_a_folder_of_another_machine_gives_no_view(tmp_path):
    assert look(tmp_path / "gone") is None
    assert look("") is None


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("make", ""),
        ("cd web && make", "web"),
        ("cd web; cd 'my app' && make", "web/my app"),
        ("cd ~/web && git -C 'my app' push", "web/my app"),
        ("cd $HOME/web && make", "web"),
        ("cd $UNSET/web && make", ""),
        ("cd wbe && make", ""),
        ("make && cd web", ""),
    ],
)
def test_it_follows_a_leading_change_of_folder(tmp_path, line, folder):
    (tmp_path / "web/my app").mkdir(parents=True)
    here = look(tmp_path, line, HOME=str(tmp_path))
    assert (here.folder, here.start.folder) == (str(tmp_path / folder), str(tmp_path))


def test_programs_and_venvs(tmp_path):
    for folder in (".git", "bin", "py312", "src"):
        (tmp_path / folder).mkdir()
    (tmp_path / "bin/ship").touch(0o755)
    (tmp_path / "bin/notes").touch(0o644)
    (tmp_path / "py312/pyvenv.cfg").touch()
    here = look(tmp_path, PATH=f"/nowhere:{tmp_path}/bin", VIRTUAL_ENV=f"{tmp_path}/py312/")
    assert here.programs == {"ship", "notes"}
    assert (here.program("ship"), here.program("notes")) == (f"{tmp_path}/bin/ship", "")
    assert (here.venvs, here.active_venv) == (["py312"], f"{tmp_path}/py312")
    (tmp_path / "py312").rename(tmp_path / ".venv")
    assert look(tmp_path / "src").venvs == ["../.venv"]


def test_git_is_read_from_loose_and_packed_refs_and_from_a_worktree(tmp_path):
    git(tmp_path, "init", "-b", "main", "shop")
    shop = tmp_path / "shop"
    git(shop, "commit", "--allow-empty", "-m", "start")
    git(shop, "remote", "add", "origin", str(shop))
    git(shop, "fetch", "origin")
    git(shop, "tag", "v1")
    git(shop, "pack-refs", "--all")
    git(shop, "worktree", "add", "-b", "feature/pay", "../pay")
    for folder, branch in (("shop", "main"), ("pay", "feature/pay")):
        found = look(tmp_path / folder).git
        assert (found.branch, found.branches) == (branch, ["feature/pay", "main"])
        assert (found.remotes, found.remote_branches) == (["origin"], ["origin/main"])
        assert found.tags == ["v1"]
    git(shop, "checkout", "--detach")
    assert look(shop).git.branch == ""


@pytest.mark.parametrize(
    "saved", [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_tasks(tmp_path, saved):
    files = {
        "package.json": '{"scripts": {"build": "x",\n"test:unit": "y"}}',
        "Makefile": "all docs: x\n\techo a: b\nCC := cc\n.PHONY: all\n%.o: %.c\ninclude more.mk\n",
        "more.mk": "deploy::\n",
        "justfile": 'serve port="80":\n  x: y\nset shell := ["sh"]\nv := "a:b"\nalias s := serve\n',
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(saved(text))
    here = look(tmp_path)
    assert here.npm_scripts == ["build", "test:unit"]
    assert here.make_targets == ["all", "docs", "deploy"]
    assert here.just_recipes == ["serve", "s"]


def test_broken_files_hold_no_tasks(tmp_path):
    (tmp_path / "package.json").write_text('{"scripts": [')
    os.mkfifo(tmp_path / "Makefile")
    here = look(tmp_path)
    assert (here.npm_scripts, here.make_targets, here.just_recipes) == ([], [], [])


def test_a_look_that_hangs_is_given_up(tmp_path, monkeypatch):
    mounted = threading.Event()
    monkeypatch.setattr(disk, "_folders", lambda _: mounted.wait())
    slow = disk.Disk(0.01)
    with pytest.raises(disk.LookTooSlowError):
        slow.folders(str(tmp_path))
    with pytest.raises(disk.LookTooSlowError):
        slow.names(str(tmp_path))
    mounted.set()
