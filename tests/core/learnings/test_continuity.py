"""A project keeps its history, and gains nobody else's."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from command_line import data, envelope, learn
from stores import captured

from learn_tui.core import paths, project_places, worker
from learn_tui.core.learnings import catalog
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes import advice, awaiting, groups
from learn_tui.core.mistakes.digest import build_digest

ERROR = "git: 'psuh' is not a git command."
GIT, PLAIN, STORE = "git init -q", ":", "mkdir .terraphim"
CLONE = f"{GIT}; git remote add origin https://example.org/team/shop"
FORK = "git remote set-url origin git@example.org:me/fork.git"
RENAME = "mv ../shop ../market; cd ../market"


@pytest.fixture
def sh(home, monkeypatch):
    """Runs a line in a new folder `shop`, and stays wherever that ends."""
    (home / "shop").mkdir()
    monkeypatch.chdir(home / "shop")

    def run(line):
        ended = subprocess.check_output(["sh", "-ec", f"{line}; pwd -P"], text=True)
        os.chdir(ended.splitlines()[-1])

    return run


def fail_twice():
    captured("git psuh", ERROR, session="earlier", days_ago=1, private=True)
    captured("git psuh", ERROR, session="later", correction="git push", private=True)


def refreshed():
    worker.refresh(workspace := Workspace())
    return workspace


def history():
    found = catalog.learnings(refreshed(), catalog.Filter(this_project=True))
    return sorted({it.command for it in found})


@pytest.mark.parametrize(
    ("start", "changes"),
    [
        (GIT, ["git remote add origin https://example.org/team/shop"]),
        (GIT, [RENAME]),
        (GIT, [f"{RENAME}; {CLONE}; mkdir src; cd src"]),
        (GIT, ["cp -a ../shop ../elsewhere; cd ../elsewhere; rm -rf ../shop"]),
        (CLONE, [FORK]),
        (CLONE, ["git remote remove origin", RENAME, CLONE]),
        (CLONE, [RENAME, FORK]),
        (PLAIN, [RENAME, "mv ../market ../shop; cd ../shop"]),
        (PLAIN, [GIT, CLONE]),
        ("mkdir src; cd src", [f"cd ..; {GIT}", RENAME]),
        (STORE, ["mkdir ../work; mv ../shop ../work; cd ../work/shop"]),
    ],
)
def test_history_digest_and_advice_follow_the_project(sh, start, changes):
    sh(start)
    fail_twice()
    (group,) = groups.find_groups(refreshed()).mistakes
    advice.attach(refreshed(), group, "Mind the spelling.")
    for change in changes:
        sh(change)
        assert history() == ["git psuh"]
        assert advice.all_advice(refreshed(), this_project=True)[group.id].accepted
        assert "Mind the spelling." in build_digest(refreshed())
    shutil.rmtree(paths.cache_dir())
    assert history() == ["git psuh"]


@pytest.mark.parametrize(
    ("start", "change"),
    [
        (PLAIN, "cd ..; rmdir shop; mkdir other; cd other"),
        (f"mkdir vendor; cd vendor; {GIT}", f"cd ..; {GIT}"),
        (GIT, "cp -a ../shop ../copy; cd ../copy"),
        (GIT, f"cd ..; rm -rf shop; mkdir shop; cd shop; {CLONE}"),
        (CLONE, f"cd ..; rm -rf shop; mkdir shop; cd shop; {CLONE}; {FORK}"),
    ],
)
def test_another_project_inherits_nothing(sh, start, change):
    sh(start)
    fail_twice()
    sh(change)
    assert history() == []


@pytest.mark.parametrize("between", [lambda: None, history], ids=["unseen", "seen"])
def test_a_newcomer_at_the_old_path_keeps_its_own(sh, between):
    sh(GIT)
    fail_twice()
    sh(RENAME)
    between()
    sh(f"mkdir ../shop; cd ../shop; {GIT}")
    captured("make", "no rule")
    sh("cd ../market")
    assert history() == ["git psuh"]
    sh("cd ../shop")
    assert history() == ["make"]


def test_a_clone_that_keeps_the_old_remote_keeps_what_happened_in_it(sh):
    sh(CLONE)
    fail_twice()
    sh(f"mkdir ../second; cd ../second; {CLONE}")
    captured("make", "no rule")
    sh(FORK)
    assert history() == ["make"]
    sh("cd ../shop")
    assert history() == ["git psuh"]
    sh(FORK)
    assert history() == ["git psuh", "make"]


@pytest.mark.parametrize("change", [[CLONE], [":", RENAME]])
def test_history_from_before_the_record_follows_too(sh, change):
    sh(GIT)
    fail_twice()
    os.unlink(project_places.record_file())
    for line in change:
        sh(line)
        assert history() == ["git psuh"]


def test_a_spoilt_line_of_the_record_hides_no_other(sh):
    fail_twice()
    record = Path(project_places.record_file())
    odd = b'{"old": 1, "new": 2, "until": 3, "old_folder": 4, "others": 5}\r\n7\r\n\xff\r\n'
    record.write_bytes(odd + record.read_bytes() + b'\r\n{"folder": "torn')
    sh(RENAME)
    assert history() == ["git psuh"]


def test_trust_moves_with_the_folder_but_not_to_another_remote(sh):
    sh(f"{GIT}; {STORE}")
    fail_twice()
    awaiting.set_trust(Workspace(), trusted=True)
    sh(RENAME)
    assert refreshed().trusts(os.getcwd())
    sh(CLONE)
    assert not refreshed().trusts(os.getcwd())


def test_the_first_session_after_a_rename_has_its_digest(sh):
    fail_twice()
    sh(RENAME)
    start = {"hook_event_name": "SessionStart", "session_id": "s", "cwd": os.getcwd()}
    assert "git push" in learn("hook", "--format", "claude", stdin=json.dumps(start)).stdout


def test_a_filled_block_is_emptied_only_when_asked(sh):
    Path("AGENTS.md").write_text("Mine.\n")
    fail_twice()
    data("rules", "--write", "AGENTS.md")
    shutil.rmtree(Workspace().global_store.folder)
    assert "--force" in str(envelope("rules", "--write", "AGENTS.md")["meta"])
    assert "git push" in Path("AGENTS.md").read_text()
    data("rules", "--write", "AGENTS.md", "--force")
    assert "git push" not in Path("AGENTS.md").read_text()


@pytest.mark.parametrize("start", [PLAIN, GIT, f"{GIT}; git remote add origin ../bare.git"])
def test_a_home_that_is_a_link_stays_out_of_shared_files(sh, home, monkeypatch, start):
    sh(f"{start}; {STORE}")
    (link := home.with_suffix(".link")).symlink_to(home)
    monkeypatch.setenv("HOME", str(link))
    shared = Path(captured(f"cat {home}/a {link}/b", f"cat: {home}/a: no such file").path)
    assert "/.terraphim/" in str(shared)
    assert str(home.parent) not in shared.read_text()
