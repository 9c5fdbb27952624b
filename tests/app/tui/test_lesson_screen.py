import re
from pathlib import Path

import pytest
from piloting import screen_text, until
from scripted_model import BAD_KEY, Reply, question, quiz
from teaching import WrittenLesson, auditor, findings, ledger_bytes, plan
from textual import events

from learn_tui.app.tui.app import LearnApp
from learn_tui.app.tui.lessons.teaching import teach
from learn_tui.core import paths
from learn_tui.core.ingest.ingest import find_files, ingest
from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.lessons.normalize import read_lesson
from learn_tui.core.redaction.redact import Redactor
from learn_tui.core.teaching.live import LessonRequest

pytest_plugins = ["model_fixtures"]

PARTS, ADDING = "Only equal parts can be counted", "Fractions need one denominator"
SUM = quiz("What is 1/2 + 1/3?", "5/6", "2/5", "1/6", step="S2")
YOUR_TURN = "press Enter to go on"


@pytest.fixture
def app(model):
    model.choose()
    return LearnApp(
        tab="lessons", on_open=lambda tab: teach(tab, LessonRequest("fractions"), tab.reload)
    )


def digit(app, label):
    return re.search(rf"(\d) (?:\[.\] )?{re.escape(label)}", screen_text(app))[1]


def the_lesson():
    (path,) = find_files(Ledger())
    return read_lesson(path, Redactor())


def states():
    return {node.statement: node.state for node in load_graph(Ledger()).nodes.values()}


def ingest_plan():
    WrittenLesson("fractions", PARTS, ADDING).log.close()
    list(ingest(Ledger(), find_files(Ledger()), Redactor()))


async def test_a_lesson_from_what_next_changes_it_and_its_evidence_leads_back(model):
    ingest_plan()
    model.choose()
    check = quiz("Can a half and a third be counted as two?", "No", "Yes", step="S1")
    passed = findings(events=[("S1", "check-correct", "e4", "a half and a third")])
    model.play(plan(PARTS, ADDING), check, "Good.", passed, auditor())
    app = LearnApp(tab="knowledge")
    async with app.run_test(size=(120, 36), notifications=True) as pilot:
        await until(pilot, "0 of 2 known")
        await until(pilot, lambda: app.front.subject)
        await pilot.press("t")
        await until(pilot, YOUR_TURN)
        assert f"{PARTS} (not tried yet)" in model.sent()
        await until(pilot, "not checked · rests on S1")
        await pilot.press(*"ok", "enter")
        await until(pilot, "I don't know")
        await pilot.press(digit(app, "No"), "enter")
        await until(pilot, "✓ right")
        await pilot.press("enter")
        await until(pilot, "Good.")
        await until(pilot, YOUR_TURN)
        await until(pilot, "1 of 2 checked")
        await until(pilot, "300 tokens in, 60 out")

        await pilot.press("escape")
        await until(pilot, "1 of 2 known")
        tab = app.front
        await until(pilot, lambda: tab.subject and tab.subject.statement == ADDING)
        await pilot.press("enter")
        await until(pilot, lambda: tab.drawing.has_focus)
        await pilot.press("k")
        await until(pilot, lambda: tab.subject.statement == PARTS and tab.evidence.current)
        await pilot.press("l")
        await until(pilot, lambda: tab.evidence.has_focus)
        await pilot.press("enter")
        await until(pilot, lambda: app.front.id == "lessons" and app.front.reader.current)
        assert app.front.reader.current.question.startswith("Can a half and a third")


async def test_a_lesson_on_a_typed_topic_is_told_what_is_held_nearby(app, model):
    earlier = WrittenLesson("fractions", PARTS, ADDING)
    earlier.quiz("Can fifths be counted?", "right", step="S1")
    earlier.log.close()
    list(ingest(Ledger(), find_files(Ledger()), Redactor()))
    model.play("Welcome back.")
    async with app.run_test() as pilot:
        await until(pilot, "Welcome back.")
        assert f"{PARTS} (known" in model.sent()


async def test_the_first_lesson_asks_for_a_model_before_anything_is_sent(model):
    model.play("Welcome.")
    app = LearnApp(tab="lessons")
    async with app.run_test() as pilot:
        await until(pilot, "No lessons yet")
        await pilot.press("t")
        await until(pilot, "Take a course")
        await pilot.press(*"other", "enter")
        await until(pilot, "Choose a model")
        await pilot.press("enter", "enter")
        await until(pilot, "OPENROUTER_API_KEY is not set")
        assert not Path(paths.config_file()).exists()
        await pilot.press("up", "G", "enter", "down")
        app.focused.value = model.url
        await until(pilot, "Lessons will go to 127.0.0.1")
        await pilot.press("enter")
        await until(pilot, "What do you want to understand?")
        assert model.requests == []
        await pilot.press(*"sums", "enter")
        await until(pilot, "Welcome.")
    assert 'name = "local:default"' in Path(paths.config_file()).read_text()


async def test_the_key_and_the_explanation_show_only_after_the_answer(app, model):
    model.play(SUM, "Let us look again.")
    async with app.run_test() as pilot:
        await until(pilot, "I don't know")
        assert not re.search("✓|It is 5/6", screen_text(app))
        await pilot.press("n", *"s1 d", "enter", digit(app, "2/5"), "enter")
        await until(pilot, "It is 5/6.")
        assert re.search(r"✓ \d 5/6", screen_text(app))
        assert re.search(r"✗ \d 2/5", screen_text(app))
        await until(pilot, lambda: the_lesson().quizzes)
        assert [(q.outcome, q.note) for q in the_lesson().quizzes] == [("wrong", "s1 d")]

        await pilot.press("d", *"bad", "enter")
        await until(pilot, "Let us look again.")
        assert "disputed" in screen_text(app)
    assert the_lesson().quizzes == []
    assert "disputes this quiz: bad" in model.sent()


async def test_dont_know_several_answers_questions_and_a_skip(app, model):
    primes = quiz("Which are prime?", "two", "three", "four", correctAnswer=["two", "three"])
    model.play(SUM, primes, question("What for?", "An exam"), question("Your age?"), SUM, "Done.")
    async with app.run_test() as pilot:
        await until(pilot, "1/2 + 1/3")
        await pilot.press("0", "enter")
        await until(pilot, "a gap to fill")
        assert "✗" not in screen_text(app)
        await pilot.press("enter")
        await until(pilot, "tick all that apply")
        await pilot.press(digit(app, "two"), digit(app, "three"), "enter")
        await until(pilot, "✓ right")
        await pilot.press("enter")
        await until(pilot, "Other…")
        await pilot.press("j", "enter", *"fun", "enter")
        await until(pilot, "Your age?")
        await pilot.press(*"12", "enter")
        await until(pilot, "0 I don't know")
        await pilot.press("s")
        await until(pilot, YOUR_TURN)
    assert [q.outcome for q in the_lesson().quizzes] == ["dont-know", "right"]
    told = [m["content"] for m in model.requests[-1]["messages"] if m["role"] == "tool"]
    assert told[2:] == ["fun", "12"]


async def test_a_fault_is_shown_and_enter_tries_again(app, model):
    model.play(BAD_KEY, Reply("Half a thou", fault="drop"), "All of it.")
    async with app.run_test() as pilot:
        await until(pilot, "needs LEARN_TUI_API_KEY")
        await pilot.press("enter")
        await until(pilot, "dropped before the reply ended")
        await pilot.press("enter")
        await until(pilot, YOUR_TURN)
        assert "✗" not in screen_text(app)
    assert [entry.text for entry in the_lesson().entries] == ["fractions", "All of it."]


async def test_a_reply_shows_as_it_streams_and_can_be_stopped(app, model):
    model.play(Reply("**First** we take a pie", fault="stall"), "Slower, then.")
    async with app.run_test() as pilot:
        await until(pilot, "First we take a pie")
        await pilot.press("escape")
        await until(pilot, YOUR_TURN)
        app.post_message(events.Paste("too\rfast"))
        await until(pilot, "fast")
        await pilot.press("enter")
        await until(pilot, "Slower, then.")
    sent = [message["content"] for message in model.requests[1]["messages"][2:]]
    assert sent == ["**First** we take a pie", "too\nfast"]


async def test_a_lesson_left_at_a_quiz_resumes_there(app, model):
    model.play(SUM)
    async with app.run_test() as pilot:
        await until(pilot, "I don't know")
        place = digit(app, "5/6")
        await pilot.press("escape")
        await until(pilot, "1 lesson")
        await pilot.press("r")
        await until(pilot, "I don't know")
        assert (digit(app, "5/6"), len(model.requests)) == (place, 1)


async def test_an_ingest_that_fails_on_leaving_can_be_tried_again(app, model):
    model.play(SUM, BAD_KEY, findings())
    async with app.run_test(notifications=True) as pilot:
        await until(pilot, "I don't know")
        await pilot.press("0", "enter")
        await until(pilot, "a gap to fill")
        await pilot.press("escape")
        await until(pilot, "is not in the graph yet")
        assert ledger_bytes() == {}
        await pilot.press("i", "enter")
        await until(pilot, "100 tokens in")
    assert list(states().values()) == ["not-held"]


@pytest.mark.parametrize("last", ["escape", "ctrl+q"])
async def test_leaving_in_the_instant_of_an_answer_keeps_it(app, model, last):
    model.play(SUM, *[findings()] * 2)
    async with app.run_test() as pilot:
        await until(pilot, "I don't know")
        await pilot.press("enter")
        for key in ("enter", last, last):
            app.post_message(events.Key(key, None))
        await until(pilot, lambda: the_lesson().quizzes)
    assert app.return_code in (0, None)


async def test_the_models_text_stays_text(app, model):
    nasty = "ls [/tmp] [b]x\x1b]0;title\x07\x1b[31m"
    model.play(quiz(nasty, nasty + "1", nasty + "2", text=nasty, explanation=nasty))
    async with app.run_test() as pilot:
        await until(pilot, "I don't know")
        await pilot.press("enter")
        await until(pilot, "enter go on")
        assert screen_text(app).count("ls [/tmp] [b]x") == 5
        assert "\x1b" not in screen_text(app)


async def test_on_a_narrow_screen_the_plan_is_one_key_away(app, model):
    backwards = f'```mermaid\ngraph TD\nS2["{ADDING}"]\nS1["{PARTS}"] --> S2\n```'
    model.play(f"The plan:\n{backwards}")
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, YOUR_TURN)
        assert screen_text(app).index(PARTS) < screen_text(app).index(ADDING)
        assert "-->" not in screen_text(app)
        await pilot.press("ctrl+o")
        await until(pilot, "0 of 2 checked")
        await pilot.press("f1")
        await until(pilot, "quiz.dispute")


async def test_a_long_reply_is_shown_from_its_start(app, model):
    model.play(Reply("\n\n".join(f"Paragraph {n}." for n in range(12)), SUM.calls))
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, "I don't know")
        await until(pilot, "pgdn for more")
        assert "Paragraph 0." in screen_text(app)
        await pilot.press("pagedown", "pagedown")
        await until(pilot, "Paragraph 11.")
        assert "pgdn for more" not in screen_text(app)


async def test_options_below_a_long_sample_are_seen_before_one_is_chosen(app, model):
    model.play(quiz("What is printed?", "ten", "nine", details="\n".join(map(str, range(14)))))
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, "What is printed?")
        await pilot.press("enter")
        await until(pilot, "I don't know")
        assert the_lesson().quizzes == []
        await pilot.press("enter")
        await until(pilot, "It is ten.")


async def test_a_key_expands_a_node_and_undo_takes_it_back(model):
    ingest_plan()
    model.choose()
    model.play({"statements": ["Owls hunt at night"]})
    app = LearnApp(tab="knowledge")
    async with app.run_test() as pilot:
        await until(pilot, "0 of 2 known")
        await until(pilot, lambda: app.front.subject)
        await pilot.press("e")
        await until(pilot, "What lies beneath")
        await pilot.press("down", "enter")
        await until(pilot, "0 of 3 known")
        await pilot.press("u")
        await until(pilot, "0 of 2 known")
    assert '\\"beneath\\"' in model.sent()


@pytest.mark.parametrize("is_aimed", [False, True], ids=["territory", "route"])
async def test_what_has_run_out_offers_to_expand(model, is_aimed):
    lesson = WrittenLesson("fractions", PARTS, ADDING)
    for step in ("S2", "S1"):
        lesson.quiz(f"Is {step} so?", "right", step=step)
    lesson.log.close()
    list(ingest(Ledger(), find_files(Ledger()), Redactor()))
    model.choose()
    model.play({"statements": ["Owls hunt at night"]})
    app = LearnApp(tab="knowledge")
    async with app.run_test() as pilot:
        await until(pilot, "Expand the graph")
        if is_aimed:
            await pilot.press("a")
            await until(pilot, "You hold all of it")
        assert model.requests == []
        await pilot.press("enter")
        await until(pilot, "new ground")
        assert "Expand the graph" not in screen_text(app)
        assert app.front.nodes.items[1].node.statement == "Owls hunt at night"
    graph = load_graph(Ledger())
    (owls,) = (node for node in graph.nodes.values() if node.depth)
    assert [graph.nodes[node].statement for node in graph.parents[owls.id]] == [ADDING]


@pytest.mark.parametrize(
    "written", ["{}", "```python\n{}\n```", "`{}`", "~~~\r\n{}\r\n~~~"], ids=repr
)
async def test_code_in_options_keeps_its_lines_in_the_quiz_and_the_transcript(app, model, written):
    inside, after = "for x in xs:\n    n += x\n    say(n)", "for x in xs:\n\tn += x\nsay(n)"
    options = written.format(inside), written.format(after)
    model.play(quiz("Which says it often?", *options, explanation="It is inside."), "Good.")

    def check():
        shown = screen_text(app)
        assert all(line in shown for line in ("│     n += x", "└     say(n)", "└ say(n)"))
        assert not any(sign in shown for sign in (": ⏎", "`", "~~~")), shown

    async with app.run_test(size=(80, 40)) as pilot:
        await until(pilot, "I don't know")
        check()
        await pilot.press("enter", "enter")
        await until(pilot, "Good.")
        check()
