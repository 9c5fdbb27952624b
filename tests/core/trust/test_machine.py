"""A clone cannot harm the machine."""

import json
import subprocess
import sys
import threading

import pytest
from clones import pulled, set_project
from command_line import data, learn
from failures import happen
from stores import files_holding
from terminals import until

from learn_tui.core import worker
from learn_tui.core.capture import spool
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings import catalog
from learn_tui.core.learnings.workspace import Workspace

HASH = "9fceb02d0ae598e95dc970b74767f19372d61af8"
ENDLESS = "([0-9a-f]|[0-9a-f]{2}|[0-9a-f]{3})+[%@]"


def set_patterns(project, *patterns):
    set_project(project, f"[learnings.redaction]\ncustom_patterns = {json.dumps(patterns)}\n")


def is_refused(project):
    before = set(project.rglob("*"))
    stored = learn("capture", "make")
    return "is not used" in stored.stderr and set(project.rglob("*")) == before


@pytest.mark.parametrize(
    "folder",
    [
        ".git/refs/heads",
        ".git/hooks",
        ".GIT/hooks",
        "docs/../.git/x",
        "sub/.git/x",
        ".claude/commands",
        ".Codex",
        ".github/workflows",
        ".husky",
        ".venv/x",
        "node_modules/x",
        "tools/githooks",
        "bare.git/refs",
        "../out",
        "~/learnings",
    ],
)
def test_a_store_is_refused_where_it_would_be_run(project, folder):
    set_project(project, f"[learnings]\nproject_dir = '{folder}'\n")
    assert is_refused(project)


@pytest.mark.parametrize("folder", ["docs/learnings", ".learnings", ".terraphim/ours"])
def test_an_ordinary_folder_is_used(project, folder):
    set_project(project, f"[learnings]\nproject_dir = '{folder}'\n")
    assert data("capture", "make")["path"].startswith(str(project / folder))


@pytest.mark.parametrize(
    "link, target",
    [
        ("notes", ".git/refs"),
        (".claude", "notes"),
        (".claude/commands", "notes"),
        (".git", "notes"),
    ],
)
def test_a_link_in_either_direction_does_not_get_round_that(project, link, target):
    set_project(project, "[learnings]\nproject_dir = 'notes/x'\n")
    (project / target).mkdir(parents=True)
    (project / link).parent.mkdir(exist_ok=True)
    (project / link).symlink_to(project / target)
    assert is_refused(project)


def test_nor_do_decisions_the_thesaurus_or_the_digest_follow_a_link_into_git(project):
    (refs := project / ".git/refs").mkdir(parents=True)
    (refs / "main").write_text(HASH)
    learning = data("capture", "make")
    (project / ".terraphim/learnings/decisions").symlink_to(refs)
    (project / ".terraphim/kg").symlink_to(refs / "kg")
    (project / "AGENTS.md").symlink_to(refs / "main")
    for command in (["delete", learning["id"]], ["init"], ["rules", "--write", "AGENTS.md"]):
        assert learn(*command).returncode
    assert [it.read_text() for it in refs.iterdir()] == [HASH]


def test_such_a_link_does_not_keep_an_own_rule_switched_off(project, home):
    (project / ".terraphim/learnings/decisions").symlink_to(home)
    learning = data("capture", "gti status", "--error", "gti: command not found", "--global")
    data("correct", learning["id"], "--correction", "git status")
    [rule] = data("rules")["rules"]
    data("rules", "--off", rule["id"]), data("rules", "--on", rule["id"])
    assert data("rules")["rules"] == [rule]


def test_the_pattern_that_spun_on_a_commit_hash_ends(project):
    set_patterns(project, "([A-Za-z0-9]+[-_]?)+_SECRET")
    done = learn("capture", f"git show {HASH}", "--error", f"_SECRET bad object {HASH}", timeout=60)
    assert done.returncode == 0 or "_SECRET' took too long" in done.stderr


def test_one_that_overruns_is_named_and_its_text_is_not_stored(project, home):
    set_patterns(project, ENDLESS, "ACME-[0-9]+")
    done = learn("capture", f"git show {HASH} ACME-123", timeout=60)
    assert done.returncode == 1 and ENDLESS in done.stderr
    assert ENDLESS in learn("doctor", timeout=60).stdout
    assert files_holding("ACME-123", home) == []
    assert data("capture", "ship ACME-123")["command"] == "ship [REDACTED]"


def test_a_file_that_it_overruns_on_is_left_whole_and_read_once_it_is_mended(project):
    set_patterns(project, ENDLESS)
    pulled(f"git show {HASH}", sessions=1)
    learn("doctor", "--fix", timeout=60)
    [unreadable] = data("list")["unreadable"]
    assert ENDLESS in unreadable["reason"]
    set_patterns(project)
    assert [it["command"] for it in data("list")["learnings"]] == [f"git show {HASH}"]


def test_the_worker_and_an_import_go_on_after_an_overrun(project, home):
    set_patterns(project, ENDLESS)
    spool.append(Run(f"git show {HASH}", 1, cwd=str(project), session="a"))
    spool.append(Run("ship out", 1, cwd=str(home), session="b"))
    worker.drain()
    assert not spool.waiting()
    happen([(f"git log {HASH}", 1, "no"), ("ship in", 1, "no")])
    assert {it["command"] for it in data("list")["learnings"]} == {"ship out", "ship in"}


@pytest.mark.parametrize("pattern", ["((a{999}){999}){999}", "(|a{99999999})", "a|" * 40_000])
def test_a_pattern_too_large_to_compile_is_refused(project, pattern):
    set_patterns(project, pattern)
    done = learn("capture", "make", timeout=60)
    assert done.returncode == 1 and "custom_patterns" in done.stderr


def test_the_library_is_loaded_only_for_custom_patterns():
    code = (
        "from learn_tui.core.redaction.redact import Redactor; import sys; Redactor({}).redact('a')"
    )
    for patterns, loaded in (([], b"False\n"), (["b"], b"True\n")):
        asked = f"{code.format(patterns)}; print('regex' in sys.modules)"
        assert subprocess.check_output([sys.executable, "-c", asked]) == loaded


def test_a_store_that_is_slow_to_index_holds_up_no_other_folder(project, home, monkeypatch):
    begun, may_end = threading.Event(), threading.Event()
    monkeypatch.setattr(worker, "_mend_index", lambda _: (begun.set(), may_end.wait(60)))
    spool.append(Run("ship out", 1, cwd=str(project), session="a"))
    (slow := threading.Thread(target=worker.drain)).start()
    try:
        assert begun.wait(60)
        spool.append(Run("ship in", 1, cwd=str(home), session="b"))
        until(lambda: catalog.count(Workspace()) == 2)
        assert slow.is_alive()
    finally:
        may_end.set()
        slow.join()


def test_a_projects_broken_settings_keep_no_other_folder_out_of_an_import(project, home):
    set_project(project, "[learnings")
    runs = [("ship out", project), ("ship in", home)]
    (history := home / "runs.jsonl").write_text(
        "".join(
            json.dumps({"command": it, "exit_code": 1, "cwd": str(cwd), "time": 1e9}) + "\n"
            for it, cwd in runs
        )
    )
    assert learn("import", history, cwd=home).returncode == 1
    assert [it["command"] for it in data("list", cwd=home)["learnings"]] == ["ship in"]
    set_project(project, "")
    assert data("import", history, cwd=home)["added"] == 1


def test_a_thesaurus_is_read_only_up_to_a_size(project):
    (project / "kg").mkdir()
    (project / "big").write_text("x" * 2**20)
    for number in range(40):
        (project / f"kg/{number}.md").symlink_to(project / "big")
    assert "past the limit of 16 MB" in learn("doctor").stdout
