import os
import resource
import subprocess
from pathlib import Path

import pytest
from command_line import PROGRAM, data, learn
from fake_secrets import github_token
from stores import captured, files_holding, write_concept, write_terraphim

from learn_tui.core import worker
from learn_tui.core.learnings import catalog
from learn_tui.core.learnings.catalog import Filter
from learn_tui.core.learnings.workspace import Workspace


def commands(**wanted):
    workspace = Workspace()
    worker.refresh(workspace)
    return [learning.command for learning in catalog.learnings(workspace, Filter(**wanted))]


def test_files_added_changed_and_deleted_behind_our_back_are_picked_up(project):
    gone, edited = captured("gone"), Path(captured("aaaa").path)
    assert commands() == ["aaaa", "gone"]
    os.unlink(gone.path)
    write_terraphim(project, "pulled")
    before = edited.stat()
    edited.write_text(edited.read_text().replace("aaaa", "bbbb"))
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert commands() == ["bbbb", "pulled"]
    assert commands(text="aaaa") == []


def test_a_file_saved_on_windows_reads_the_same(project):
    path = write_terraphim(project, "cat <<E\n---\nE", "a\nb")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    (learning,) = data("list")["learnings"]
    assert (learning["command"], learning["error_output"]) == ("cat <<E\n---\nE", "a\nb")


def test_unreadable_files_are_named_and_hide_nothing(project):
    captured("good")
    store = project / ".terraphim/learnings"
    (store / "learning-empty.md").touch()
    (store / "learning-latin.md").write_bytes(b"---\ncommand: caf\xe9\n---\n")
    (store / "learning-folder.md").mkdir()
    (store / "learning-link.md").symlink_to("nowhere")
    os.mkfifo(store / "learning-pipe.md")
    with (store / "learning-huge.md").open("wb") as huge:
        huge.truncate(17 * 2**20)
    (store / "README.md").write_text("not a learning")
    listed = data("list")
    reasons = {Path(file["path"]).stem[9:]: file["reason"] for file in listed["unreadable"]}
    assert [learning["command"] for learning in listed["learnings"]] == ["good"]
    assert set(reasons) == {"empty", "latin", "folder", "link", "pipe", "huge"}
    assert "line 2 is not UTF-8" in reasons["latin"]
    assert "limit of 16 MB" in reasons["huge"]


@pytest.mark.parametrize("damage", ["delete", "garbage", "halve", "scribble"])
def test_a_damaged_index_rebuilds_itself(project, damage):
    for number in range(1, 41):
        write_terraphim(project, f"make target{number}", "boom " * 200, number=number)
    data("list")
    index = Path(Workspace().index.path)
    whole = index.read_bytes()
    index.unlink()
    remains = {"garbage": b"x" * 9000, "halve": whole[: len(whole) // 2]}
    remains["scribble"] = whole[:8192] + b"\xff" * (len(whole) - 8192)
    if damage in remains:
        index.write_bytes(remains[damage])
    assert data("capture", "make more")["command"] == "make more"
    assert len(data("query", "make")["learnings"]) == 41


def test_an_index_that_knows_no_store_yet_can_be_read():
    workspace = Workspace()
    assert (catalog.count(workspace), catalog.unreadable(workspace)) == (0, [])


def test_capture_works_without_a_cache_folder(project, home):
    (home / ".cache").write_text("a file in the way")
    write_concept(project / "kg", "bun", "npm")
    assert data("capture", "npm ci")["correction"] == "bun ci"


def test_fifty_captures_at_once_lose_nothing(project):
    running = [
        subprocess.Popen([PROGRAM, "capture", f"job {n}"], stdout=subprocess.DEVNULL)
        for n in range(50)
    ]
    assert [process.wait() for process in running] == [0] * 50
    learnings = data("list")["learnings"]
    assert {learning["command"] for learning in learnings} == {f"job {n}" for n in range(50)}
    assert len({learning["author"] for learning in learnings}) == 1


def test_a_full_disk_leaves_the_old_file_whole(project):
    learning = captured("make", correction="make all")
    data("list")
    before = Path(learning.path).read_bytes()

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = learn("correct", learning.id, "--correction", "x " * 60_000, preexec_fn=little_room)
    assert done.returncode == 1
    assert "File too large" in done.stderr
    assert Path(learning.path).read_bytes() == before
    assert os.listdir(Path(learning.path).parent) == [Path(learning.path).name]


def test_a_secret_in_an_old_file_reaches_neither_the_index_nor_a_rewrite(project, home):
    token = github_token()
    write_terraphim(project, f"deploy {token}", "no", chain=f"cd a && deploy {token}")
    (learning,) = data("list")["learnings"]
    assert learning["command"] == "cd a && deploy [REDACTED]"
    assert files_holding(token, home / ".cache") == []
    data("correct", learning["id"], "--correction", "deploy --retry")
    assert files_holding(token, home) == []


@pytest.mark.parametrize(
    "text, found",
    [
        ("notfound", ["python app.py"]),
        ("APP error", ["python app.py"]),
        ("ÉT", ["echo été 100%"]),
        ("%", ["echo été 100%"]),
        ("*", ['grep "a*" x']),
        ('"a*"', ['grep "a*" x']),
        ("NEAR(a OR", []),
        ("python3", ["python app.py"]),
    ],
)
def test_a_search_is_text_found_anywhere(project, text, found):
    captured("python app.py", "ModuleNotFoundError", correction="python3 app.py")
    captured("echo été 100%")
    captured('grep "a*" x')
    assert commands(text=text) == found


def test_a_search_widens_by_the_thesaurus_unless_exact(project):
    captured("bun x", days_ago=2)
    captured("npm ci", days_ago=1)
    captured("make", "try bun")
    write_concept(project / "kg", "bun", "npm")
    assert commands(text="bun", order="relevance") == ["bun x", "make", "npm ci"]
    assert commands(text="bun", exact=True) == ["make", "bun x"]


def test_importance_weighs_severity_repeats_recency_and_correction(project):
    captured("plain old", days_ago=400)  # 0.09
    captured("killed old", exit_code=137, days_ago=500)  # 0.24
    captured("plain new", days_ago=3)  # 0.27
    captured("corrected old", days_ago=600, correction="better")  # 0.29
    for _ in range(11):
        captured("repeated", days_ago=700)  # 0.39
    order = list(dict.fromkeys(commands(order="importance")))
    assert order == ["repeated", "corrected old", "plain new", "killed old", "plain old"]
