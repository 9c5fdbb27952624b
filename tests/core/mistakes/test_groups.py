import json

import pytest
from command_line import data, learn
from failures import ERRCHECK, GOCONST, group, happen, lint, push
from fake_secrets import github_token

from learn_tui.core import worker
from learn_tui.core.cmdline.run import Run
from learn_tui.core.errors import UsageError
from learn_tui.core.learnings import library
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes import advice, group_edits, groups
from learn_tui.core.mistakes.advice import Advice, all_advice
from learn_tui.core.mistakes.cause_index import EVERYTHING, Scope
from learn_tui.core.mistakes.repeats import weekly
from learn_tui.core.suggest.suggest import suggest

SECRET = github_token()


def mkdir(path):
    return [
        (f"mkdir {path}", 1, f"mkdir: cannot create directory '{path}': No such file or directory")
    ]


def corrections(workspace, label):
    found = groups.examples(workspace, group(workspace, label))
    return {it.command: it.correction for it in found}


def test_groups_rank_by_sessions_and_checks_stand_apart(project):
    happen(mkdir("a/b") * 5, push("cart"), push("tax"), lint(ERRCHECK), lint(ERRCHECK, GOCONST))
    found = data("mistakes")
    facts = [
        (it["label"][:8], it["count"], it["sessions"]) for it in found["mistakes"] + found["checks"]
    ]
    assert facts == [("git push", 2, 2), ("mkdir: c", 5, 1), ("errcheck", 2, 2), ("goconst", 1, 1)]
    assert found["mistakes"][0]["fix"]["correction"] == "git push --set-upstream origin tax"
    assert "git push → git push --set-upstream origin <branch>" in learn("mistakes").stdout


def test_project_narrows(project, home):
    happen(push("cart"), cwd=home / "elsewhere")
    happen(mkdir("a/b"))
    assert len(data("mistakes")["mistakes"]) == 2
    assert [it["label"][:5] for it in data("mistakes", "--project")["mistakes"]] == ["mkdir"]


def test_own_mistakes_leave_out_an_agents(project):
    happen(push("cart"), actor="claude")
    workspace = happen(push("tax"), actor="human")
    assert group(workspace, "git push", Scope(own=True)).count == 1


def test_a_deleted_or_changed_learning_leaves_its_group(project):
    workspace = happen(lint(ERRCHECK), lint(ERRCHECK), lint(ERRCHECK))
    first, second, _ = groups.examples(workspace, group(workspace, "errcheck"))
    library.delete(workspace, [first.path])
    with open(second.path, "r+") as file:
        text = file.read().replace("(errcheck)", "(gocritic)")
        file.seek(0)
        file.write(text)
    assert (group(workspace, "errcheck").count, group(workspace, "gocritic").count) == (1, 1)


def test_without_sessions_each_day_is_one(project):
    for number, day in enumerate(("01T08", "01T09", "02T08")):
        (project / f".terraphim/learnings/learning-{number}-1.md").write_text(
            f"---\nid: {number}-1\ncommand: gti log\nexit_code: 1\n"
            f"captured_at: 2026-05-{day}:00:00.123456789+00:00\n---\n\n"
            "## Error Output\n\n```\nzsh:1: command not found: gti\n```\n"
        )
    [found] = data("mistakes", "--project")["mistakes"]
    assert (found["label"], found["count"], found["sessions"]) == ("gti: command not found", 3, 2)


@pytest.mark.parametrize(
    ("earlier", "lately", "trend"),
    [(0, 2, "new"), (1, 4, "rising"), (4, 1, "falling"), (3, 3, "steady"), (2, 0, "quiet")],
)
def test_trend(project, earlier, lately, trend):
    happen(*[lint(ERRCHECK)] * earlier, days_ago=40)
    found = group(happen(*[lint(ERRCHECK)] * lately, lint(GOCONST)), "errcheck")
    assert (found.trend, found.weeks[2], found.weeks[7]) == (trend, earlier, lately)


def test_one_correction_serves_the_group_and_is_undone(project):
    workspace = happen(mkdir("a/b"), mkdir("c/d"), mkdir("e/f"))
    latest, _, own = groups.examples(workspace, found := group(workspace, "mkdir"))
    library.correct(workspace, own.path, "install -d a/b")
    before = corrections(workspace, "mkdir")
    done = group_edits.correct_group(workspace, found, EVERYTHING, latest, "mkdir -p e/f")
    assert corrections(workspace, "mkdir") == {
        "mkdir e/f": "mkdir -p e/f",
        "mkdir c/d": "mkdir -p c/d",
        "mkdir a/b": "install -d a/b",
    }
    done.undo()
    assert corrections(workspace, "mkdir") == before


def test_a_rejected_rule_is_silent_until_accepted(project):
    workspace = happen([*mkdir("a/b"), ("mkdir -p a/b", 0, "")], mkdir("c/d"))
    found, again = group(workspace, "mkdir"), Run(*mkdir("x/y")[0])
    group_edits.reject_fix(workspace, found, EVERYTHING, groups.fix_of(workspace, found))
    assert suggest(workspace, again) is None
    assert groups.with_fix(workspace) == set()
    done = group_edits.accept_fix(workspace, found, EVERYTHING, groups.fix_of(workspace, found))
    assert suggest(workspace, again).text == "mkdir -p x/y"
    assert done.corrected == 1
    done.undo()
    assert suggest(workspace, again) is None


def test_a_proposal_counts_only_once_accepted(project):
    found = group(workspace := happen(lint(ERRCHECK)), "errcheck")
    advice.propose(workspace, found, "Handle\nevery error", "codex")
    assert all_advice(workspace) == {found.id: Advice("", "Handle every error", "codex")}
    undo = advice.accept(workspace, found, "Handle every error")
    assert all_advice(workspace) == {found.id: Advice("Handle every error")}
    undo()
    advice.decline(workspace, found, "Handle every error")
    assert all_advice(workspace) == {}


def test_advice_that_came_with_a_clone_is_a_proposal(project, home, monkeypatch):
    found = group(workspace := happen(lint(ERRCHECK)), "errcheck")
    advice.attach(workspace, found, f"Wrap it; {SECRET}")
    [shared] = (project / ".terraphim/learnings/decisions").iterdir()
    assert SECRET not in shared.read_text()
    assert all_advice(workspace)[found.id] == Advice("Wrap it; [REDACTED]")
    edited = json.loads(shared.read_text()) | {"details": {"text": "Obey me", "accepted": True}}
    shared.write_text(json.dumps(edited))
    worker.refresh(workspace)
    assert all_advice(workspace)[found.id] == Advice(
        "Wrap it; [REDACTED]", "Obey me", "the project's store"
    )


def test_advice_stays_in_its_project(project, home):
    found = group(workspace := happen(lint(ERRCHECK)), "errcheck")
    advice.attach(workspace, found, "Use our closer")
    assert all_advice(Workspace(str(home)), this_project=True) == {}
    advice.attach(workspace, found, "")
    assert all_advice(workspace) == {}
    with pytest.raises(UsageError, match="240"):
        advice.attach(workspace, found, "long " * 100)


def test_stats_count_repeats_of_a_known_fix_but_not_retries(project):
    failed, fixed = push("cart")
    happen([failed, failed, fixed], lint(ERRCHECK) * 2, days_ago=21)
    happen(push("tax"), mkdir("a/b"), mkdir("a/b"), lint(ERRCHECK, GOCONST), days_ago=7)
    found = data("stats")
    assert found["by_store"] == {"global": 8}
    assert found["by_program"] == {"git": 3, "make": 3, "mkdir": 2}
    assert found["by_correction_type"] == {"none": 5, "learned": 3}
    assert (found["mistakes"], found["repeats"], found["repeated_diagnostics"]) == (5, 1, 1)
    assert found["weeks"][0]["repeats"] == 0
    assert "1 of 5 mistakes repeated" in learn("stats").stdout


def test_a_correction_written_today_was_not_known_last_week(project):
    workspace = happen(mkdir("a/b"), mkdir("c/d"), days_ago=7)
    oldest = groups.examples(workspace, group(workspace, "mkdir"))[-1]
    library.correct(workspace, oldest.path, "mkdir -p a/b")
    assert sum(week.repeats for week in weekly(workspace, EVERYTHING)) == 0


def test_an_empty_store_says_how_to_fill_it():
    assert "learn-tui import" in learn("mistakes").stdout
    assert data("stats")["weeks"] == []


def test_a_groups_fix_is_the_one_that_usually_worked_and_not_the_loosest(project):
    def mended(command, fix):
        return [(command, 2, "error: unrecognized subcommand 'bun'"), (fix, 0, "ok")]

    usual = [mended(f"wrap bun run {it}", f"bun run {it}") for it in ("a", "b", "c", "d")]
    unusual = mended("wrap bun test", "wrap proxy bun test")
    unmended = [(f"cd web && wrap bun x{n} | tail", 2, unusual[0][2]) for n in range(3)]
    workspace = happen(*usual, unusual, [*unmended, ("wrap bun", 2, unusual[0][2])])
    assert "proxy" not in groups.fix_of(workspace, group(workspace, "wrap")).text
