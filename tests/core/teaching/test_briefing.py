import pytest
from graphs import ADDING, PARTS, SCALING, by_statement, fractions, sketch, states, take
from teaching import plan

from learn_tui.core.errors import LearnError
from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import Node
from learn_tui.core.knowledge.what_next import what_next
from learn_tui.core.lessons.quiz import QuizCall
from learn_tui.core.redaction.redact import Redactor
from learn_tui.core.teaching.briefing import briefed, lesson_on
from learn_tui.core.teaching.live import LessonRequest, LiveLesson, notes_background

RIGHT = "check-correct"
FORKED = 'The plan.\n```mermaid\ngraph TD\n S1["Root"] --> S2["One"]\n S1 --> S3["Other"]\n```'


def told(graph, topic, notes=""):
    return briefed(graph, LessonRequest(topic, notes)).background


@pytest.fixture
def learner():
    nodes = [
        Node(id="commit", statement="A commit names its parent", domain="Git history"),
        Node(id="hash", statement="A hash depends on every byte"),
        Node(id="branch", statement="A branch is a name for one commit"),
        Node(id="leaf", statement="Leaves turn light into sugar"),
        Node(id="live", statement="Names are copies", kind="misconception", replaced_by="branch"),
        Node(id="old", statement="Commits are diffs", kind="misconception", replaced_by="commit"),
    ]
    signal = "misconception-signaled"
    return sketch(
        "hash>commit commit>branch",
        nodes=nodes,
        old=signal,
        live=signal,
        branch="check-incorrect",
        **dict.fromkeys(("commit", "hash", "leaf"), RIGHT),
    )


@pytest.mark.parametrize(
    ("topic", "notes"),
    [("Teach me how to squash commits", ""), ("git rebase", ""), ("My notes", "# Commits\nText")],
)
def test_a_lesson_starts_with_what_is_held_and_believed_nearby(learner, topic, notes):
    background = told(learner, topic, notes)
    assert background.startswith(notes)
    assert "A commit names its parent (known and understood, now fading)" in background
    assert "A hash depends on every byte" in background
    assert "still holds:\n- Names are copies" in background
    for absent in ("Leaves", "Commits are diffs", "A branch is a name"):
        assert absent not in background


def test_a_topic_that_shares_no_word_is_told_of_the_last_lesson():
    assert told(load_graph(Ledger()), "percentages") == ""
    take(fractions(T1=True, T2=True, G=False))
    background = told(load_graph(Ledger()), "percentages")
    assert "may be unrelated" in background
    assert [text in background for text in (PARTS, SCALING, ADDING)] == [True, True, False]


def test_a_large_graph_gives_a_short_briefing_with_the_rarest_words_first():
    nodes = [Node(id=f"n{n}", statement=f"Fact {n} about sets") for n in range(300)]
    nodes.append(Node(id="rare", statement="Open sets hold a ball round each point"))
    graph = sketch(nodes=nodes, rare=RIGHT, **{f"n{n}": RIGHT for n in range(300)})
    rows = told(graph, "open sets").split("\n- ")[1:]
    assert len(rows) == 15
    assert rows[0].startswith("Open sets")


def sit(request, drawn, answers):
    log = LiveLesson.start(request, Ledger().sessions_dir, Redactor()).log
    log.assistant([{"type": "text", "text": drawn}])
    log.user("Yes")
    for answer in answers.split():
        quiz = QuizCall(
            question="So?", options=["y", "n"], correct_answer="y", explanation=".", step=answer[1:]
        )
        log.result(log.ask(quiz), quiz.graded([1 if answer[0] == "+" else 2]))
    log.close()
    take(log.path)


@pytest.fixture
def syllabus(home):
    (home / "algebra.mmd").write_text("graph TD\n a[vectors] --> b[matrices]\n")
    take(home / "algebra.mmd")
    return load_graph(Ledger())


@pytest.mark.parametrize("typed", ["", "Vectors", "teach me about vectors"])
def test_a_lesson_on_a_syllabus_topic_moves_the_route_on(syllabus, typed):
    request = LessonRequest(typed) if typed else lesson_on(syllabus, by_statement()["vectors"])
    sit(briefed(syllabus, request), plan("An arrow has length", "Arrows add"), "+S1 +S2")
    route = what_next(load_graph(Ledger()), by_statement()["matrices"]).route
    assert [row.node.statement for row in route] == ["matrices"]


@pytest.mark.parametrize(
    ("drawn", "answers", "state"),
    [
        (plan("Root", "Goal"), "+S1", "candidate"),
        (plan("Root", "Goal"), "+S1 -S2", "not-held"),
        (plan("Root", "vectors", "Beyond"), "+S1 +S2 -S3", "known"),
        (FORKED, "+S1 +S2", "candidate"),
        (FORKED, "+S1 -S2 +S3", "not-held"),
        (FORKED, "+S1 +S2 +S3", "known"),
    ],
)
def test_a_topic_counts_only_as_far_as_its_goal_was_checked(syllabus, drawn, answers, state):
    sit(lesson_on(syllabus, by_statement()["vectors"]), drawn, answers)
    assert states()["vectors"] == state


def test_a_folder_gives_its_markdown_and_names_what_it_leaves_out(home):
    files = {
        "b.MD": b"\xef\xbb\xbf# Sums\r\nAdd tops.\r\n",
        "week 2/a.markdown": b"Scale both.",
        "latin.md": "é".encode("latin-1"),
        "blank.md": b"",
        "photo.png": b"a picture" * 50_000,
        ".trash/old.md": b"deleted",
    }
    for name, content in files.items():
        (home / "notes" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "notes" / name).write_bytes(content)
    (home / "diary").write_text("private")
    (home / "notes/link.md").symlink_to(home / "diary")
    skipped = []
    assert notes_background("notes/", skipped) == (
        "The learner's own notes, from the folder notes.\n\n"
        "File b.MD:\n\n# Sums\nAdd tops.\n\nFile week 2/a.markdown:\n\nScale both."
    )
    assert [line.partition(":")[0] for line in skipped] == ["notes/latin.md", "notes/link.md"]


@pytest.mark.parametrize(("count", "reason"), [(0, "no Markdown"), (3, "limit of 256 KiB")])
def test_a_folder_that_cannot_be_used_says_why(home, count, reason):
    (home / "notes").mkdir()
    for number in range(count):
        (home / f"notes/{number}.md").write_text("x" * 100_000)
    with pytest.raises(LearnError, match=f"notes: .*{reason}"):
        notes_background("notes")
