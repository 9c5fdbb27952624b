import json
import re

import pytest
from piloting import screen_text, until

from learn_tui.app import mcp_server
from learn_tui.app.tui.app import LearnApp
from learn_tui.core.courses.catalogue import BUILT_IN, Catalogue, enter_proposition
from learn_tui.core.courses.course_file import read_course
from learn_tui.core.courses.sitting import MOVES_A_SITTING, CourseLesson
from learn_tui.core.ingest.ingest import ModelSteps, ingest
from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import now
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.lessons.session_log import SessionLog
from learn_tui.core.mistakes import awaiting
from learn_tui.core.redaction.redact import Redactor
from learn_tui.core.review import review
from learn_tui.core.teaching.agent_lesson import AgentLessons

QUIZZES = "? One?\n+ yes\n- no\n= So.\n? Two?\n+ yes\n- no\n= So.\n"
TEAM = f"# Deploys\n## a: First [/b]\nWhy.\n{QUIZZES}## b: Second\nNeeds: a\nWhy.\n{QUIZZES}"


def begin(slug):
    return CourseLesson.begin(Ledger(), *Catalogue(Workspace()).find(slug), Redactor())


def sit(lesson, knows, until_text="That is the end"):
    """Answers each quiz rightly if `knows(step, times asked before)`. Returns the steps asked."""
    asked = []
    while until_text not in getattr(lesson.read().entries[-1], "text", ""):
        if question := lesson.open_call():
            quiz = question.call
            picked = quiz.correct_positions if knows(quiz.step, asked.count(quiz.step)) else []
            asked.append(quiz.step)
            lesson.log.result(question.block, quiz.graded(picked))
        lesson.take_turn()
    lesson.log.close()
    # A model that is set up must not be asked.
    (result,) = ingest(Ledger(), [lesson.log.path], Redactor(), ModelSteps("none", None, None))
    assert result.status == "ingested"
    return asked


def test_a_course_enters_once_and_only_when_asked():
    Catalogue(Workspace())
    assert not load_graph(Ledger()).nodes
    node = enter_proposition(Ledger(), Workspace(), "git/upstream")
    written = {path: path.read_bytes() for path in Ledger().sessions_dir.parent.rglob("*.jsonl")}
    assert enter_proposition(Ledger(), Workspace(), "git/upstream") == node
    assert written and all(path.read_bytes() == held for path, held in written.items())
    graph = load_graph(Ledger())
    assert (len(graph.nodes), len(graph.ancestors(node))) == (20, 4)
    assert Catalogue(Workspace()).slug_of(graph.concept(node)) == "git/upstream"


def test_a_route_skips_what_is_held_clears_its_goal_and_comes_back_in_review(monkeypatch):
    asked = sit(begin("git/upstream"), lambda step, before: step != "remotes" or before)
    assert asked == ["commits", "branches", *["remotes"] * 2, "remote-tracking", *["upstream"] * 2]
    graph = load_graph(Ledger())
    goal = graph.concept(enter_proposition(Ledger(), Workspace(), "git/upstream"))
    assert goal.understood and len(graph.nodes) == 20
    assert [event.kind for event in goal.events] == ["taught", "check-correct", "check-correct"]
    assert [step.slug for step in begin("git/fetch").route.steps] == ["fetch"]
    assert review.agenda(Workspace(), Ledger()).cards == []
    monkeypatch.setattr(review, "now", lambda: now() + 30 * 86_400_000)
    assert len(review.agenda(Workspace(), Ledger()).cards) == 5


def test_nothing_is_built_on_a_step_that_stays_missed():
    assert sit(begin("git"), lambda *_: False) == ["commits"] * 3


def test_a_sitting_ends_and_a_lesson_resumes_at_its_open_question():
    first = begin("shell")
    first.take_turn()
    question = first.open_call()
    first.log.close()
    again = CourseLesson(SessionLog(first.log.path, Redactor()))
    assert again.open_call() == question
    assert len(sit(again, lambda *_: True, "A good place to stop")) == MOVES_A_SITTING


def test_a_bom_and_crlf_read_the_same(tmp_path):
    path = tmp_path / "git.md"
    path.write_bytes(b"\xef\xbb\xbf" + (BUILT_IN / "git.md").read_bytes().replace(b"\n", b"\r\n"))
    saved, clean = read_course(path), read_course(BUILT_IN / "git.md")
    assert (saved.title, saved.propositions) == (clean.title, clean.propositions)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Needs: a", "**Needs:** `a`."),
        ("Needs: a", "__needs__: A"),
        ("[/b]\n", "[/b]\nNeeds: none\n"),
        ("## b", "\n---\n<!-- the second -->\n## b"),
    ],
)
def test_the_usual_markdown_habits_read_the_same(tmp_path, old, new):
    (plain := tmp_path / "plain.md").write_text(TEAM)
    (styled := tmp_path / "styled.md").write_text(TEAM.replace(old, new, 1))
    assert read_course(styled).propositions == read_course(plain).propositions


@pytest.mark.parametrize(
    ("old", "new", "line", "left"),
    [
        ("+ yes", "- yes", 4, "b"),
        ("- no", "- yes", 4, "b"),
        ("## a:", "## a", 2, "b"),
        ("Needs: a", "Needs: b", 13, "a"),
        ("## b", "## a", 12, "a"),
        ("= So.", "So.", 7, "b"),
        ("Second", "first [/b]", 12, "a"),
    ],
)
def test_a_fault_is_named_with_its_line_and_hides_no_other(tmp_path, old, new, line, left):
    (folder := tmp_path / ".terraphim/courses").mkdir(parents=True)
    (folder / "bad.md").write_text(TEAM.replace(old, new, 1))
    (folder / "binary.md").write_bytes(b"\xff\xfe")
    (folder / "good.md").write_text(TEAM)
    catalogue = Catalogue(Workspace(str(tmp_path)))
    assert f"bad.md:{line}: " in catalogue.problems[0]
    assert "binary.md" in catalogue.problems[-1]
    assert "".join(read_course(folder / "bad.md").propositions) == left
    assert list(catalogue.courses) == [
        "git",
        "node",
        "python",
        "shell",
        *["bad"] * bool(left),
        "good",
    ]


async def test_t_on_a_node_takes_its_course_with_no_model():
    node = enter_proposition(Ledger(), Workspace(), "git/commits")
    app = LearnApp(tab="knowledge")
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, "A commit is a snapshot")
        await pilot.press("t")
        await until(pilot, "Press Enter to go on")
        await pilot.press("enter")
        for right, reason in (("Each names the one before", "clocks"), ("The state of all", "two")):
            await until(pilot, right)
            await pilot.press(re.search(rf"(\d) {right}", screen_text(app))[1], "enter")
            await until(pilot, reason)
            await pilot.press("enter")
        await until(pilot, "Press Enter to finish")
        await pilot.press("enter")
        await until(pilot, lambda: load_graph(Ledger()).concept(node).state == "known")
    (path,) = Ledger().sessions_dir.glob("*.jsonl")
    assert json.loads(path.read_text().splitlines()[0])["version"] == 3


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_projects_course_reaches_an_agent_only_once_it_is_trusted(project, is_linked):
    (folder := project / ("notes" if is_linked else ".terraphim/courses")).mkdir()
    (folder / "team.md").write_text(TEAM)
    if is_linked:
        (project / ".terraphim/courses").symlink_to(folder)
    sit(begin("git/branches"), lambda *_: True)
    sit(begin("team"), lambda *_: False)

    def told():
        lesson = AgentLessons(Workspace(), Ledger(), "pi").start("the second thing")
        return str([mcp_server.what_next(limit=100), lesson["background"]])

    assert "branch" in told() and not re.search("First|Second|Deploys", told())
    awaiting.set_trust(Workspace(), trusted=True)
    assert "First" in told()
