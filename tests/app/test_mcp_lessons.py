import asyncio
import time

import pytest
from agent_lessons import BRANCH, PLAN, QUIZ, RIGHT, SNAPSHOT, WRONG, evidence, letter
from mcp.types import ElicitResult, ErrorData
from mcp_client import connected

from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.redaction.redact import Redactor
from learn_tui.core.review import review
from learn_tui.core.teaching.lesson_list import Library

RELAYED = "Relayed by claude-code, not asked directly"


async def planned(call):
    lesson = {"lesson_id": (await call("start_lesson", topic="git branches"))["lesson_id"]}
    await call("plan_lesson", **lesson, **PLAN)
    return lesson


async def test_a_relayed_lesson_outlives_its_server_and_is_reviewed(project, monkeypatch):
    async with connected() as (client, call):
        prompt = await client.get_prompt("teach", {"topic": "git branches"})
        assert "git branches" in prompt.messages[0].content.text
        lesson = await planned(call)
        asked = await call("quiz", **lesson, **QUIZ)
        assert asked["status"] == "waiting" and QUIZ["explanation"] not in str(asked)
        assert asked["ask"].endswith("D. I don't know")
    async with connected() as (_, call):
        answer = {"quiz_id": asked["quiz_id"], "choice": letter(asked["ask"], RIGHT)}
        assert "one of the letters" in await call(
            "relay_answer", **lesson, **answer | {"choice": "Z"}
        )
        twice = await asyncio.gather(*(call("relay_answer", **lesson, **answer) for _ in "12"))
        [graded] = [it for it in twice if "not open" not in it]
        assert graded["correct"] and graded["explanation"] == QUIZ["explanation"]
        assert evidence(SNAPSHOT) == [("check-correct", f"You: {RIGHT}", RELAYED)]

        ended = await call("end_lesson", **lesson, summary="A branch names a snapshot.")
        assert (ended["in_graph"], ended["quizzes"], ended["right"]) == (True, 1, 1)
        assert [step["state"] for step in ended["outline"]] == ["checked", "ahead"]
        assert (await call("what_next"))["territory"][0]["statement"] == BRANCH
        [listed] = Library(Ledger(), Redactor()).lessons()
        assert (listed.title, listed.kind, listed.right) == ("Git branches", "lesson", 1)

        following = await call("start_lesson", topic="undoing a commit")
        assert SNAPSHOT in following["background"] and "Find what they hold" in following["method"]
    monkeypatch.setattr(review, "now", lambda: int(time.time() + 60 * 86_400) * 1000)
    [card] = review.agenda(Workspace(), Ledger()).cards
    assert (card.question, card.source.key) == (QUIZ["question"], (RIGHT,))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_learner_is_asked_directly_where_the_client_can(project, mode):
    forms = []

    async def learner(_, form):
        forms.append(form)
        if not isinstance(reply, str):
            return reply
        [line] = [it for it in form.requested_schema["properties"]["answer"]["enum"] if reply in it]
        return ElicitResult(action="accept", content={"answer": line, "note": "a guess"})

    async with connected(mode=mode, elicitation_callback=learner) as (_, call):
        lesson = await planned(call)
        reply = ElicitResult(action="decline")
        assert (await call("quiz", **lesson, **QUIZ))["status"] == "skipped"
        unusable = [ElicitResult(action="accept", content=it) for it in ({}, {"answer": "Z"})]
        unusable += [ErrorData(code=-32603, message="no screen")] if mode == "legacy" else []
        for reply in (*unusable, ElicitResult(action="cancel")):  # noqa: B007
            asked = await call("quiz", **lesson, **QUIZ)
            assert asked["status"] == "waiting"
        assert evidence(SNAPSHOT) == []
        await call("relay_answer", **lesson, quiz_id=asked["quiz_id"], choice="d")
        for reply in (WRONG, RIGHT):
            assert (await call("quiz", **lesson, **QUIZ))["correct"] is (reply == RIGHT)
    assert evidence(SNAPSHOT) == [
        ("dontKnow", RELAYED),
        ("check-incorrect", f"You: {WRONG}", "Note: a guess"),
        ("check-correct", f"You: {RIGHT}", "Note: a guess"),
    ]
    assert {form.message for form in forms} == {QUIZ["question"]}
    assert QUIZ["explanation"] not in str(forms)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_quiz_that_a_form_would_cut_is_shown_first_and_still_asked_directly(project, mode):
    messages = []

    async def learner(_, form):
        messages.append(form.message)
        lines = "\n".join(form.requested_schema["properties"]["answer"]["enum"])
        return ElicitResult(action="accept", content={"answer": letter(lines, RIGHT)})

    too_much = [
        {"details": "```\ngit log\n```"},
        {"question": "And then? " * 40},
        {"question": "何" * 40},
        {"options": [RIGHT, "Whatever the commit before it had not yet recorded"]},
    ]
    async with connected(mode=mode, elicitation_callback=learner) as (_, call):
        lesson = await planned(call)
        assert (await call("quiz", **lesson, **QUIZ | {"question": "And then? " * 20}))["correct"]
        assert messages[0].split() == ["And", "then?"] * 20
        for change in too_much:
            asked = await call("quiz", **lesson, **QUIZ | change)
            assert asked["status"] == "show_first"
            assert (await call("resume_lesson"))["open_quiz"] == asked
            assert (await call("collect_answer", **lesson, quiz_id=asked["quiz_id"]))["correct"]
            assert "shown above" in messages[-1]
        assert "not open" in await call("collect_answer", **lesson, quiz_id=asked["quiz_id"])
    assert [it[1:] for it in evidence(SNAPSHOT)][-1] == (f"You: {RIGHT}",)
    assert len(messages) == 5
    assert all(it.count("\n") < 4 and max(map(len, it.split("\n"))) <= 72 for it in messages)


async def test_a_new_agent_takes_up_a_lesson_whose_agent_left_during_a_form(project):
    shown = asyncio.Event()

    async def never_answers(*_):
        shown.set()
        await asyncio.Future()

    async with connected(mode="legacy", elicitation_callback=never_answers) as (_, call):
        asking = asyncio.create_task(call("quiz", **await planned(call), **QUIZ))
        await shown.wait()
    await asyncio.gather(asking, return_exceptions=True)
    async with connected("Codex") as (_, call):
        resumed = await call("resume_lesson")
        assert resumed["topic"] == "git branches" and "Find what they hold" in resumed["method"]
        assert [step["state"] for step in resumed["outline"]] == ["taught", "ahead"]
        ids = {"lesson_id": resumed["lesson_id"], "quiz_id": resumed["open_quiz"]["quiz_id"]}
        assert (await call("relay_answer", **ids, choice=RIGHT))["correct"]
    [(_, _, how)] = evidence(SNAPSHOT)
    assert how == "Relayed by codex, not asked directly"


async def test_bad_arguments_are_named_in_a_line_and_none_is_dropped(project):
    async with connected() as (_, call):
        lesson = await planned(call)
        assert await call("quiz", **lesson, **QUIZ | {"options": "many", "question": None}) == (
            "Bad arguments for quiz: question: Field required; "
            "options: Input should be a valid list"
        )
        unnamed = QUIZ | {"step": None, "details": None}
        assert "did you mean 'step'?" in await call("quiz", **lesson, **unnamed, step_id="S1")
        assert (await call("quiz", **lesson, **unnamed, wait_for_previous=True))["quiz_id"]
        steps = [{"id": "S1", "statement": BRANCH, "depends_on": []}]
        assert "steps.0.depends_on" in await call("plan_lesson", **lesson, approach="", steps=steps)
