import subprocess

import pytest
from fake_secrets import password

from learn_tui.core.learnings.workspace import Workspace


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


@pytest.mark.parametrize(
    "url",
    [
        "git@example.org:Team/shop.git",
        "https://me:§@example.org/team/shop/",
        "https://example.org/team/shop.git?private_token=§",
        "ssh://git@example.org:22/team/shop",
    ],
)
def test_clones_are_one_project(project, url):
    git("init")
    git("remote", "add", "fork", "git@example.org:other/shop.git")
    git("remote", "add", "origin", url.replace("§", password()))
    assert Workspace(str(project / "sub")).project == "example.org/team/shop"


def test_worktrees_are_one_project(project, home):
    git("init")
    git("commit", "--allow-empty", "-m", "first")
    git("worktree", "add", str(home / "side"))
    assert Workspace(str(home / "side")).project == Workspace().project == "~/shop"


def test_the_home_folders_own_store_is_global(home):
    (home / ".terraphim/learnings").mkdir(parents=True)
    workspace = Workspace(str(home / "notes"))
    assert (workspace.root, workspace.project) == ("", "~/notes")
    assert [store.source for store in workspace.stores] == ["Global", "Global"]
