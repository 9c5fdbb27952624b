import os
from pathlib import Path

import pytest
from command_line import data, envelope, learn
from stores import captured, files_holding, write_terraphim

from learn_tui.core import worker
from learn_tui.core.clock import DAY, parse_duration
from learn_tui.core.learnings import decisions, library, prune
from learn_tui.core.learnings.workspace import Workspace

COUNTS = ("scanned", "matched", "deleted", "skipped_corrected", "dry_run")


def pruned(*arguments):
    answer = data("prune", "--older-than", "90d", *arguments)
    return tuple(answer[name] for name in COUNTS)


def listed():
    return sorted(learning["command"] for learning in data("list")["learnings"])


@pytest.fixture
def aged(project):
    captured("old", days_ago=91)
    captured("guessed", days_ago=91, correction="x", correction_type="auto-suggested")
    for kind in ("user-corrected", "learned", "imported"):
        captured(kind, days_ago=91, correction="x", correction_type=kind)
    os.utime(captured("new", days_ago=89).path, (0, 0))
    captured("private", days_ago=91, private=True)


def test_it_is_a_dry_run_that_lists_what_would_go(aged):
    assert pruned() == (6, 2, 0, 3, True)
    assert "guessed" in learn("prune", "--older-than", "90d").stdout
    assert len(listed()) == 7


@pytest.mark.parametrize("word", ["--yes", "--confirm"])
def test_it_keeps_corrections_and_the_other_store(aged, word):
    assert pruned(word) == (6, 2, 2, 3, False)
    assert listed() == ["imported", "learned", "new", "private", "user-corrected"]


def test_corrections_and_the_global_store_go_when_named(aged):
    assert pruned("--yes", "--include-corrected") == (6, 5, 5, 0, False)
    assert pruned("--yes", "--global") == (1, 1, 1, 0, False)
    assert listed() == ["new"]


def test_a_preference_counts_as_corrected(project):
    path = Path(data("correction", "--original", "npm", "--corrected", "bun")["path"])
    year = data("list")["learnings"][0]["captured_at"][:4]
    path.write_text(path.read_text().replace(f"captured_at: {year}", "captured_at: 2001"))
    assert pruned("--yes") == (1, 0, 0, 1, False)
    assert pruned("--yes", "--include-corrected") == (1, 1, 1, 0, False)


def test_what_it_cannot_read_stays(project):
    store = project / ".terraphim/learnings"
    (store / "notes.md").write_text(
        write_terraphim(project, "old").read_text().replace("2026", "2001")
    )
    write_terraphim(project, "old").write_text("---\ncaptured_at: 2001-01-01\n")
    assert pruned("--yes", "--include-corrected") == (1, 0, 0, 0, False)
    assert len(os.listdir(store)) == 2


@pytest.mark.parametrize("include_corrected", [False, True])
def test_what_was_corrected_after_the_preview_stays(project, include_corrected):
    saved, doomed = captured("saved", days_ago=91), captured("doomed", days_ago=91)
    workspace = Workspace()
    worker.refresh(workspace)
    preview = prune.preview(workspace, "Project", 90 * DAY, include_corrected=include_corrected)
    library.correct(workspace, saved.path, "better")
    outcome = prune.carry_out(workspace, preview.going)
    assert ([c.id for c in outcome.deleted], [c.id for c in outcome.changed]) == (
        [doomed.id],
        [saved.id],
    )
    assert decisions.was_removed(workspace.project_store, doomed.run_key)
    assert not decisions.was_removed(workspace.project_store, saved.run_key)


def test_pruned_text_leaves_the_index(project, home):
    captured("zebra-crossing", "zebra-crossing " * 900, days_ago=91, correction="zebra-crossing -f")
    data("mistakes")
    assert files_holding("zebra-crossing", home / ".cache")
    pruned("--yes", "--include-corrected")
    assert files_holding("zebra", home) == []


@pytest.mark.parametrize("age", ["0d", "-5d", "90", "", "d", "1.5d", "12h", "9999999999y"])
def test_a_bad_age_is_a_usage_error(project, age):
    captured("old", days_ago=91)
    assert learn("prune", "--yes", "--older-than", age).returncode == 2
    assert envelope("prune", "--older-than", age)["errors"][0]["code"] == "usage"
    assert listed() == ["old"]


def test_the_units():
    assert [parse_duration(age) // DAY for age in ("90d", "12W", " 6m", "1y")] == [90, 84, 180, 365]
