import errno

import pytest
from agent_lessons import BRANCH, PLAN, QUIZ, RIGHT, SNAPSHOT, evidence, letter
from command_line import data
from failures import happen, push
from fake_secrets import github_token

from learn_tui.core.errors import LearnError
from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.lessons.plan_writing import PlannedStep
from learn_tui.core.redaction.redact import Redactor
from learn_tui.core.teaching import agent_lesson
from learn_tui.core.teaching.agent_lesson import AgentLessons
from learn_tui.core.teaching.live import LessonRequest, LiveLesson
from learn_tui.core.worker import after_change


@pytest.fixture
def lessons(project):
    return AgentLessons(Workspace().for_agents(), Ledger(), "codex")


@pytest.fixture
def lesson(lessons):
    lesson = lessons.start("git branches")["lesson_id"]
    lessons.plan(lesson, "", [PlannedStep(**step) for step in PLAN["steps"]])
    return lesson


def steps(*statements):
    return [PlannedStep(id=f"S{n}", statement=it) for n, it in enumerate(statements, 1)]


def passed(lessons, lesson, note="", **changes):
    asked = lessons.ask(lesson, QUIZ | changes)
    choice = letter("\n".join(asked.lines), RIGHT)
    return lessons.answer(lesson, asked.id, choice, note, relayed=False)


def statements():
    return {node.statement for node in load_graph(Ledger()).nodes.values()}


def test_a_statement_reaches_the_graph_as_it_was_written(lessons):
    written = [
        'In "$x"] --> B["y the quotes keep one word',
        "<b>Vec<T></b> &amp; #35; are text, as are **kwargs and **this**",
        "`a,\\nb` ends in `\\`",
        "``` opens a fence; %% starts a comment",
        "Größe ≤ 2 ist wahr?",
    ]
    lessons.plan(lessons.start("marks")["lesson_id"], "", steps(*written))
    assert statements() == set(written)


def test_a_changed_plan_replaces_the_first_and_a_further_one_adds_to_it(lessons, lesson):
    lessons.plan(lesson, "", steps(SNAPSHOT, "A tag never moves"))
    assert BRANCH not in statements()
    passed(lessons, lesson)
    lessons.plan(lesson, "", steps("A remote is another repository"))
    passed(lessons, lesson)
    assert len(evidence(SNAPSHOT)) == len(evidence("A remote is another repository")) == 1


def test_a_probe_counts_and_a_disputed_quiz_does_not(lessons):
    lesson = lessons.start("git")["lesson_id"]
    with pytest.raises(LearnError, match="has been answered"):
        lessons.dispute(lesson, "")
    passed(lessons, lesson, step="")
    assert evidence(f"{QUIZ['question']} → {RIGHT}") == [("probe-correct", f"You: {RIGHT}")]
    lessons.dispute(lesson, "two options were right")
    assert statements() == set()


def test_no_secret_is_written(lessons, home):
    secret, word = github_token(), "hunter" + "2x9Qz"
    lesson = lessons.start(f"why {secret} fails")["lesson_id"]
    plan = steps(f'It reads password="{word}"', f"Run it with TOKEN={secret}", BRANCH)
    assert len(lessons.plan(lesson, secret, plan)["outline"]) == 3
    texts = dict.fromkeys(("question", "details", "explanation"), secret)
    assert passed(lessons, lesson, note=secret, options=[RIGHT, secret], **texts)["correct"]
    asked = lessons.ask(lesson, QUIZ | {"options": ["a", secret], "correct_answer": secret}, secret)
    choice = letter("\n".join(asked.lines), "[")
    assert lessons.answer(lesson, asked.id, choice, relayed=True)["correct"]
    lessons.dispute(lesson, secret)
    lessons.end(lesson, secret)
    written = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert BRANCH.encode() in written
    assert secret.encode() not in written and word.encode() not in written


def test_what_is_refused_says_why_and_writes_nothing(lessons, lesson):
    long, loop = "x" * 10_001, [PlannedStep(id="S1", statement="a", rests_on=["S1"])]
    own = LiveLesson.start(LessonRequest("mine"), Ledger().sessions_dir, Redactor()).log
    own.close()
    replaced, _ = lessons.ask(lesson, QUIZ), lessons.ask(lesson, QUIZ)
    refused = [
        ("give a topic", lambda: lessons.start(" ")),
        ("10,000 characters", lambda: lessons.start(long)),
        ("10,000 characters", lambda: lessons.ask(lesson, QUIZ | {"details": long})),
        ("10,000 characters", lambda: lessons.end(lesson, long)),
        ("no such lesson", lambda: lessons.end("*")),
        ("no such lesson", lambda: lessons.end(own.id)),
        ("from 1 to 30", lambda: lessons.plan(lesson, "", [])),
        ("of its own", lambda: lessons.plan(lesson, "", steps("a", "a"))),
        ("rest on each other", lambda: lessons.plan(lesson, "", loop)),
        ("not in the plan", lambda: lessons.plan(lesson, "", [PlannedStep(**PLAN["steps"][1])])),
        ("steps are S1, S2", lambda: lessons.ask(lesson, QUIZ | {"step": "S9"})),
        ("among the options", lambda: lessons.ask(lesson, QUIZ | {"correct_answer": "no"})),
        ("not open", lambda: lessons.answer(lesson, replaced.id, "A", relayed=True)),
    ]
    before = {path: path.read_bytes() for path in Ledger().sessions_dir.iterdir()}
    for words, call in refused:
        with pytest.raises(LearnError, match=words):
            call()
    assert {path: path.read_bytes() for path in Ledger().sessions_dir.iterdir()} == before


def test_a_full_lesson_can_only_be_ended(lessons, lesson, monkeypatch):
    monkeypatch.setattr(agent_lesson, "MOST_ENTRIES", 3)
    with pytest.raises(LearnError, match="end it"):
        lessons.ask(lesson, QUIZ)
    assert lessons.end(lesson)["in_graph"]


def test_a_lesson_on_a_mistake_gets_the_commands_but_no_error_text(lessons):
    after_change(happen(push("cart"), push("tax"), push("fees"), actor="human"))
    nodes = load_graph(Ledger()).nodes.values()
    [gap] = [node for node in nodes if "tracks no remote one" in node.statement]
    for started in (lessons.start("", gap.id), lessons.start(gap.statement)):
        assert "--set-upstream origin fees" in started["background"]
        assert "fatal" not in started["background"]


def test_only_an_agents_unfinished_lessons_are_offered_to_resume(lessons, lesson):
    passed(lessons, lesson)
    lessons.end(lesson)
    done, withdrawn, later = (lessons.start(it)["lesson_id"] for it in ("tags", "notes", "remotes"))
    for it in (done, withdrawn, later):
        lessons.plan(it, "", steps(f"A fact of {it}"))
    passed(lessons, done)
    data("retract", withdrawn)
    lessons.start("never begun")
    (Ledger().sessions_dir / "torn.jsonl").write_bytes(b"\xff{")

    resumed = lessons.resume()
    assert (resumed["lesson_id"], resumed["other_unfinished"]) == (later, {lesson: "git branches"})
    resumed = lessons.resume(lesson)
    assert [step["state"] for step in resumed["outline"]] == ["checked", "ahead"]
    assert [quiz["outcome"] for quiz in resumed["latest_quizzes"]] == ["right"]
    passed(lessons, lesson, step="S2")
    passed(lessons, later)
    with pytest.raises(LearnError, match="no lesson is unfinished"):
        lessons.resume()


def test_an_answer_that_missed_the_graph_joins_it_on_resuming(lessons, lesson, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Ledger, "commit", full_disk)
        graded = passed(lessons, lesson)
    assert graded["correct"] and "No space" in graded["problem"] and not evidence(SNAPSHOT)
    lessons.resume()
    assert evidence(SNAPSHOT) == [("check-correct", f"You: {RIGHT}")]
