import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from command_line import data, envelope, learn
from failures import ERRCHECK, deploy, happen, lint, push
from graphs import ledger_bytes, take
from teaching import plan

from learn_tui.core import paths, worker
from learn_tui.core.capture import spool
from learn_tui.core.capture.capture import capture
from learn_tui.core.clock import DAY
from learn_tui.core.cmdline.run import Run
from learn_tui.core.courses.catalogue import Catalogue
from learn_tui.core.knowledge import amend
from learn_tui.core.knowledge.graph import ledger_problems, load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.what_next import what_next
from learn_tui.core.knowledge.wording import evidence_lines
from learn_tui.core.learnings import catalog, library
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.lessons.quiz import QuizCall
from learn_tui.core.review.from_mistakes import enter_mistake, enter_mistakes
from learn_tui.core.review.review import agenda
from learn_tui.core.suggest.rule_list import list_rules, switch_off
from learn_tui.core.teaching.briefing import lesson_on
from learn_tui.core.teaching.live import LiveLesson

UPSTREAM = "A local branch tracks no remote one until it is told to"
NO_TARGET = "make: *** No rule to make target '{}'.  Stop."


def mine(*sessions, **options):
    workspace = happen(*sessions, actor="human", **options)
    enter_mistakes(workspace)
    return workspace


def gaps():
    return [c for c in load_graph(Ledger()).nodes.values() if c.failures]


def truths():
    return sorted(gap.statement for gap in gaps())


def by_hand(command, error, *, ago=0.0, session="", fix=""):
    workspace = Workspace()
    learning = capture(workspace, Run(command, 2, error, time=time.time() - ago, session=session))
    if fix:
        learning = library.correct(workspace, learning.path, fix).learning
    enter_mistake(workspace, learning)
    return learning


@pytest.mark.parametrize(
    "sessions",
    [
        [push("cart"), push("login"), push("search")],
        [push("cart") + push("login") + push("search")],
        [push("cart")[:1], push("login")[:1], push("search")[:1]],
    ],
    ids=["three shells", "one shell", "never mended"],
)
def test_a_repeated_mistake_leads_to_the_idea_behind_it_and_to_what_that_rests_on(sessions):
    workspace = mine(*sessions)
    graph = load_graph(Ledger())
    found = what_next(graph)
    (row,) = found.repairs
    assert row.node.statement == UPSTREAM
    assert "behind 3 failed commands; rests on" in row.why
    assert found.territory[0].node.id in graph.ancestors(row.node.id)
    assert not any(node.kind == "misconception" for node in graph.nodes.values())
    stored = {it.id for it in catalog.learnings(workspace, catalog.Filter())}
    assert {event.learning for event in row.node.events} == stored
    assert ledger_problems(Ledger()) == []


def test_a_history_with_no_error_text_counts_too():
    def cp(name):
        return [(f"cp {name} /tmp/b", 1, ""), (f"cp -r {name} /tmp/b", 0, "")]

    mine(cp("assets"), cp("fixtures"))
    assert [Catalogue(Workspace()).slug_of(gap) for gap in gaps()] == ["shell/recursive"]


TYPO = [("gti status", 127, "bash: gti: command not found"), ("git status", 0, "")]
FOLDER = [("cargo run", 101, "error: could not find `Cargo.toml`"), ("cd api && cargo run", 0, "")]


@pytest.mark.parametrize(
    "sessions",
    [
        [push("cart") + push("login")],
        [FOLDER, FOLDER, FOLDER],
        [TYPO, TYPO, TYPO],
        [lint(ERRCHECK), lint(ERRCHECK)],
    ],
    ids=["twice in one session", "a wrong folder", "a typo", "a check"],
)
def test_what_is_no_habit_writes_nothing(sessions):
    mine(*sessions)
    assert not Ledger().folder.exists()


def test_an_agents_and_a_teammates_failures_are_not_mine_but_their_fix_serves():
    happen(push("cart"), push("login"), actor="claude")
    happen(push("search"), push("coupons"), actor="human")
    os.unlink(os.path.join(paths.config_dir(), "author"))
    mine(push("refunds")[:1])
    assert not gaps()
    mine(push("taxes")[:1])
    assert [len(gap.events) for gap in gaps()] == [2]


def test_the_setting_keeps_it_out():
    happen(push("cart"), push("login"), actor="human")
    Path(paths.config_file()).write_text("[knowledge]\nfrom_mistakes = false\n")
    enter_mistakes(Workspace())
    assert not gaps()


def test_a_rejected_rule_keeps_it_out():
    workspace = happen(deploy("cart"), deploy("login"), actor="human")
    switch_off(workspace, list_rules(workspace)[0].id)
    enter_mistakes(Workspace())
    assert not gaps()


def test_a_rebuilt_index_adds_nothing_and_removed_ledgers_are_filled_again():
    mine(push("cart"), push("login"))
    before = ledger_bytes()
    shutil.rmtree(paths.cache_dir())
    worker.refresh(workspace := Workspace())
    assert enter_mistakes(workspace).commands == ()
    assert ledger_bytes() == before
    shutil.rmtree(Ledger().folder)
    assert enter_mistakes(workspace).commands == ("git push",)


@pytest.mark.parametrize("what", ["node", "batch"])
def test_a_retraction_stays_when_the_mistake_is_made_again(what):
    mine(push("cart"), push("login"))
    (gap,) = gaps()
    ids = {"node": gap.id, "batch": gap.events[0].batch}
    amend.retract(Ledger(), ids[what])
    before = ledger_bytes()
    mine(push("search"), push("coupons"), days_ago=0.5)
    assert ledger_bytes() == before


def test_a_retracted_failure_is_not_entered_again():
    mine(push("cart"), push("login"))
    amend.retract(Ledger(), gaps()[0].events[0].id)
    mine(push("search"), days_ago=0.5)
    assert len(gaps()[0].events) == 2


def test_by_hand_a_day_is_a_session_and_a_later_correction_enters_it():
    error = NO_TARGET.format("docs")
    by_hand("make docs", error, fix="mkdocs build")
    by_hand("make docs", error)
    by_hand("make docs", error, session="the hook saw it too")
    assert not gaps()
    by_hand("ssh box", "box: access is for members only", ago=2 * DAY)
    latest = by_hand("ssh box", "box: access is for members only")
    assert "coming back" in learn("correct", latest.id, "--correction", "Join the VPN first").stdout
    assert truths() == ["`ssh` needs something that you tend to forget"]


def test_one_cause_with_two_fixes_is_two_mistakes():
    for target, fix in (("docs", "mkdocs build"), ("deploy", "./release.sh --all")):
        by_hand(f"make {target}", NO_TARGET.format(target), ago=3 * DAY, fix=fix)
        by_hand(f"make {target}", NO_TARGET.format(target))
    assert [len(gap.failures) for gap in gaps()] == [2, 2]


def test_a_changed_correction_is_asked_for_on_the_same_node():
    first = by_hand("make docs", NO_TARGET.format("docs"), ago=3 * DAY, fix="mkdocs build")
    by_hand("make docs", NO_TARGET.format("docs"))
    (gap,) = gaps()
    for fix in ("hugo --minify", "mkdocs build"):
        enter_mistake(Workspace(), library.correct(Workspace(), first.path, fix).learning)
        (card,) = agenda(Workspace(), Ledger()).cards
        assert (card.node, card.source.fix) == (gap.id, fix)


def test_the_ledgers_hold_nothing_of_a_command_but_its_program():
    mine(deploy("walrus"), deploy("walrus"), push("walrus"), push("walrus"))
    assert truths() == [UPSTREAM, "`shipit` needs an option that you tend to leave out"]
    written = b"".join(ledger_bytes().values())
    assert not any(word in written for word in (b"walrus", b"--stage", b"must be given"))
    pointer = evidence_lines(gaps()[0].events[0])[0].split("`")[1].split()
    assert "walrus" in learn(*pointer[1:]).stdout


def test_evidence_shows_the_command_for_as_long_as_it_is_stored():
    workspace = mine(deploy("walrus"), deploy("seal"))
    shown = learn("evidence", gaps()[0].id).stdout
    assert "a command failed" in shown
    assert "`shipit deploy walrus` said `error: a stage must be given`" in shown
    library.delete(workspace, [it.path for it in catalog.learnings(workspace, catalog.Filter())])
    shown = learn("evidence", gaps()[0].id).stdout
    assert "deleted" in shown
    assert "walrus" not in shown


def test_two_habits_with_one_well_known_idea_meet_in_one_node():
    refused = "tar: Refusing to read archive contents from terminal (missing -f option?)"
    no_f = [("tar -xz a.tgz", 2, refused), ("tar -xzf a.tgz", 0, "")]
    empty = "tar: Cowardly refusing to create an empty archive"
    no_name = [("tar -czf src", 2, empty), ("tar -czf src.tar.gz src", 0, "")]
    mine(no_f, no_f, no_name, no_name)
    assert truths() == ["`tar` takes the archive's name from the word after `-f`"]
    assert len(gaps()[0].failures) == 4


def lesson_on_the_mistake(steps, *quizzes):
    request = lesson_on(load_graph(Ledger()), gaps()[0])
    log = LiveLesson.start(request, Ledger().sessions_dir, Workspace().redactor).log
    log.assistant([{"type": "text", "text": plan(*steps)}])
    log.user("Yes")
    for step, key, picked in quizzes:
        quiz = QuizCall(
            question="Which?", options=[key, "no"], correct_answer=key, explanation=".", step=step
        )
        log.result(log.ask(quiz), quiz.graded([picked]))
    log.close()
    take(log.path)
    return request


@pytest.mark.parametrize(
    ("quiz", "clears"),
    [
        (("S2", "yes", 1), True),
        (("S2", "yes", 2), False),
        (("S1", "yes", 1), False),
    ],
    ids=["the goal", "a miss", "a step beneath"],
)
def test_a_lesson_has_the_real_examples_and_a_right_answer_clears_it(quiz, clears):
    mine(push("cart"), push("login"))
    request = lesson_on_the_mistake(["A branch may track another", "A first push names it"], quiz)
    assert "`git push --set-upstream origin login`" in request.background
    assert (gaps()[0].state == "known") == clears


def test_making_it_again_brings_it_back_though_it_is_fixed_at_once():
    mine(push("cart"), push("login"))
    lesson_on_the_mistake(["Beneath", "Goal"], ("S2", "yes", 1))
    mine(push("old"), days_ago=30)
    assert gaps()[0].state == "known"
    mine(push("new"), days_ago=-0.001)
    assert gaps()[0].knowing == "misconception"


def test_the_hooks_worker_enters_it():
    for session in ("one", "two"):
        for command, code, output in push(session):
            spool.append(Run(command, code, output, os.getcwd(), time.time(), session))
    worker.drain()
    assert len(gaps()) == 1


def test_import_and_capture_enter_it_and_say_so(home):
    happen(push("cart"), push("login"), actor="human")
    (runs,) = home.glob("runs-*.jsonl")
    learn("import", runs, "--again", "--dry-run")
    assert not gaps()
    assert "`git push` keeps coming back" in learn("import", runs, "--again").stdout
    assert "coming back" not in learn("import", runs, "--again").stdout
    data("capture", "git push", "--error", push("search")[0][2], "--exit-code", 128)
    (repair,) = data("next")["repairs"]
    assert len(data("evidence", repair["id"])["events"]) == 3


def test_ledgers_that_cannot_be_written_do_not_fail_a_capture(home, monkeypatch):
    happen(push("cart"), push("login"), actor="human")
    (home / "file").touch()
    monkeypatch.setenv("LEARN_TUI_DATA", str(home / "file"))
    answer = envelope("capture", "git push", "--error", push("search")[0][2])
    assert answer["success"]
    assert "did not reach the graph" in answer["meta"]["warnings"][0]


def test_a_capture_with_nothing_to_enter_leaves_the_ledgers_code_unloaded():
    happen(push("cart"), actor="claude")
    program = (
        "import sys; from learn_tui.app.cli.dispatch import dispatch; dispatch(sys.argv[1:]); "
        "print({'pydantic', 'networkx'} & set(sys.modules))"
    )
    words = ["capture", "git push", "--error", push("login")[0][2], "--exit-code", "128"]
    done = subprocess.run([sys.executable, "-c", program, *words], capture_output=True, text=True)
    assert "--set-upstream origin login" in done.stdout
    assert done.stdout.endswith("set()\n")


def test_a_hyphen_for_a_space_is_a_habit_and_no_typo():
    error = "bash: docker-compose: command not found"
    by_hand("docker-compose up", error, session="one", fix="docker compose up")
    by_hand("docker-compose down", error, session="two")
    assert truths() == ["Compose is now a subcommand of `docker`, not a program of its own"]
