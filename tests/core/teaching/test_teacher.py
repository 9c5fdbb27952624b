import json
import subprocess
import sys
from dataclasses import replace

import pytest
from scripted_model import BAD_KEY, RATE_LIMIT, SILENCE, Refusal, Reply, question, quiz

from learn_tui.core.errors import LearnError
from learn_tui.core.lessons.normalize import read_lesson
from learn_tui.core.lessons.session_log import SessionLog
from learn_tui.core.llm.model import Client
from learn_tui.core.llm.prompt import prompt
from learn_tui.core.llm.providers import PROVIDERS, Endpoint, chosen_model, endpoint
from learn_tui.core.redaction.redact import Redactor
from learn_tui.core.settings_files import save_user_settings
from learn_tui.core.teaching.live import LessonRequest, LiveLesson, notes_background
from learn_tui.core.teaching.teacher import take_turn

pytest_plugins = ["model_fixtures"]

SUM = quiz("1/2 + 1/3?", "5/6", "2/5", "1/6", text="Let us see where you are.")


def start(home, topic="fractions", background=""):
    return LiveLesson.start(LessonRequest(topic, background), home / "data/sessions", Redactor())


def resume(lesson):
    lesson.log.close()
    return LiveLesson(SessionLog(lesson.log.path, Redactor()))


async def turn(lesson, model, **setting):
    pieces = []
    async with Client(endpoint(model.setting._replace(**setting)), Redactor()) as client:
        await take_turn(lesson, client, pieces.append)
    return pieces


def answer(lesson, label, note=""):
    asked = lesson.open_call()
    picked = [n for n, option in enumerate(asked.call.options, 1) if option.label == label]
    return lesson.log.result(asked.block, asked.call.graded(picked, note))


@pytest.mark.parametrize("provider", ["local", "ollama", "openai", "openrouter"])
async def test_a_reply_streams_and_its_quiz_becomes_evidence(home, model, provider):
    lesson = start(home)
    model.play(SUM, "Not quite.")
    pieces = await turn(lesson, model, name=f"{provider}:vendor/scripted")
    assert len(pieces) > 1
    assert "".join(pieces) == "Let us see where you are."
    assert not lesson.is_teachers_turn

    entry = answer(lesson, "2/5", "added across")
    await turn(lesson, model, name=f"{provider}:vendor/scripted")
    told = model.requests[1]["messages"][-1]
    assert told["role"] == "tool"
    assert "Wrong" in told["content"]
    assert "added across" in told["content"]
    (read,) = read_lesson(lesson.log.path, Redactor()).quizzes
    assert (read.id, read.outcome, read.key) == (entry["id"], "wrong", ("5/6",))
    assert (lesson.tokens.input, lesson.tokens.output) == (200, 40)


@pytest.mark.parametrize(
    ("name", "sent_back"),
    [("anthropic", '"signature": "signed"'), ("openai", '"type": "function_call_output"')],
)
async def test_a_providers_own_protocol(home, model, monkeypatch, name, sent_back):
    lesson = start(home)
    model.play(SUM, "Right.")
    async with client_of(model, monkeypatch, name) as client:
        await take_turn(lesson, client, print)
        answer(lesson, "5/6")
        await take_turn(lesson := resume(lesson), client, print)
    assert sent_back in model.sent()
    assert "The learner chose: 5/6" in model.sent()
    assert (lesson.read().entries[-1].text, lesson.tokens.output) == ("Right.", 40)


def client_of(model, monkeypatch, name, thinking="default"):
    """As if the scripted server were the provider's own, so that its own protocol is spoken."""
    provider = replace(PROVIDERS[name], url=model.url)
    monkeypatch.setenv(provider.key_variable, "plain-words")
    return Client(Endpoint(provider, provider.example, model.url, 20, thinking), Redactor())


@pytest.mark.parametrize("name", ["local", "anthropic", "openai", "openrouter"])
@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ({"finish": "length"}, "cut short"),
        ({"finish": "content_filter"}, "refused to finish"),
        ({"fault": "end"}, "before the reply ended"),
    ],
)
async def test_half_a_reply_never_passes_for_a_whole(home, model, monkeypatch, name, ending, words):
    lesson = start(home)
    model.play(Reply("Half a thou", **ending), "A whole thought.")
    async with client_of(model, monkeypatch, name) as client:
        with pytest.raises(LearnError, match=words):
            await take_turn(lesson, client, print)
        assert lesson.is_teachers_turn
        await take_turn(lesson, client, print)
    assert [entry.text for entry in lesson.read().entries] == ["fractions", "A whole thought."]


async def test_a_server_may_end_a_reply_for_a_reason_of_its_own(home, model):
    model.play(Reply("Whole.", finish="eos"))
    assert await turn(start(home), model) == ["Whole."]


async def test_ollama_is_bounded_by_the_field_that_it_reads(home, model):
    model.play("Hello.")
    await turn(start(home), model, name="ollama:qwen3")
    assert model.requests[0]["max_tokens"] == 8192


@pytest.mark.parametrize("name", PROVIDERS)
async def test_the_thinking_effort_reaches_each_provider(home, model, monkeypatch, name):
    for thinking in ("default", "low"):
        model.play("Hello.")
        async with client_of(model, monkeypatch, name, thinking) as client:
            await take_turn(start(home), client, print)
    assert ['effort": "low"' in json.dumps(sent) for sent in model.requests] == [False, True]


async def test_thinking_is_switched_off_in_the_settings(home, model):
    model.choose()
    save_user_settings("model", thinking="Off")
    model.play("Hello.")
    await turn(start(home), model, thinking=chosen_model().thinking)
    assert model.requests[0]["reasoning_effort"] == "none"


async def test_the_teacher_has_two_tools_and_its_own_prompt(home, model):
    for name in ("AGENTS.md", "CLAUDE.md"):
        (home / name).write_text("another agent's orders")
    model.play("Hello.")
    await turn(start(home), model)
    (request,) = model.requests
    assert [tool["function"]["name"] for tool in request["tools"]] == ["quiz", "ask_user_question"]
    assert [(m["role"], m["content"]) for m in request["messages"]] == [
        ("system", prompt("teacher")),
        ("user", "fractions"),
    ]


async def test_secrets_reach_neither_the_file_nor_the_model(home, model):
    secret = "ghp_" + "a1B2" * 9
    lesson = start(home, f"why does {secret} fail", f"export TOKEN={secret}")
    model.play(quiz("Is it valid?", "yes", "no", text=f"You wrote {secret}."), "Fine.")
    await turn(lesson, model)
    answer(lesson, "no", f"mine is {secret}")
    await turn(lesson, model)
    assert secret not in lesson.log.path.read_text() + model.sent()
    assert "<background>\\nexport TOKEN=[REDACTED]" in model.sent()
    assert lesson.log.path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("fault", "code", "exit_code", "words"),
    [
        (BAD_KEY, "credentials", 5, "LEARN_TUI_API_KEY"),
        (Refusal(429, "no money", "insufficient_quota"), "credentials", 5, "out of credit"),
        (RATE_LIMIT, "rate_limit", 6, "limiting the rate"),
        (Refusal(503, "loading model"), "network", 6, "loading model"),
        (Refusal(404, "unknown"), "failure", 1, "has no model 'scripted'"),
        (Refusal(200, "a web page"), "bad_reply", 1, "no usable answer"),
        (SILENCE, "timeout", 7, "timed out"),
        (Reply("Half a thou", fault="stall"), "timeout", 7, "timed out"),
        (Reply("Half a thou", fault="drop"), "network", 6, "dropped"),
        (Reply("Half a thou", fault="end"), "network", 6, "dropped"),
        (Reply(""), "bad_reply", 1, "empty"),
    ],
)
async def test_a_fault_is_explained_and_a_retry_loses_nothing(
    home, model, fault, code, exit_code, words
):
    lesson = start(home)
    model.play(SUM, fault, "Right.")
    await turn(lesson, model)
    answer(lesson, "5/6")
    before = lesson.log.path.read_text()
    with pytest.raises(LearnError, match=words) as raised:
        await turn(lesson, model, timeout_seconds=1 if code == "timeout" else 20)
    assert (raised.value.code, raised.value.exit_code) == (code, exit_code)
    assert lesson.log.path.read_text() == before
    assert lesson.is_teachers_turn

    await turn(lesson, model)
    assert model.requests[2]["messages"] == model.requests[1]["messages"]
    assert lesson.read().entries[-1].text == "Right."


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("local:m", "LEARN_TUI_API_KEY"),
        ("openai:m", "OPENAI_API_KEY"),
        ("openrouter:a/m", "OPENROUTER_API_KEY"),
        ("anthropic:m", "ANTHROPIC_API_KEY"),
    ],
)
async def test_a_key_goes_to_its_own_provider_and_is_never_repeated(
    home, model, monkeypatch, name, variable
):
    monkeypatch.setenv("OPENAI_API_KEY", "somebody-elses")
    monkeypatch.setenv(variable, "plain-words")
    model.play(Refusal(401, "plain-words is not a key"))
    with pytest.raises(LearnError, match=f"refused the key in {variable}") as raised:
        await turn(start(home), model, name=name)
    assert model.keys[0].endswith("plain-words")
    assert "plain-words" not in str(raised.value)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (("quiz", '{"question": "cut of'), "not a complete JSON object"),
        (("quiz", SUM.calls[0][1] | {"correctAnswer": "7/6"}), "among the options"),
        (("bash", {"command": "ls"}), "there is no tool 'bash'"),
    ],
)
async def test_a_malformed_call_goes_back_to_the_model(home, model, call, reason):
    lesson = start(home)
    model.play(Reply(calls=[call]), SUM)
    await turn(lesson, model)
    assert reason in model.requests[1]["messages"][-1]["content"]
    assert lesson.open_call().call.question == "1/2 + 1/3?"
    assert lesson.read().quizzes == []


async def test_a_model_that_keeps_sending_malformed_calls_is_stopped(home, model):
    lesson = start(home)
    model.play(*[Reply(calls=[("quiz", "{")])] * 3, SUM)
    with pytest.raises(LearnError, match="malformed question 3 times"):
        await turn(lesson, model)
    await turn(lesson, model)
    assert lesson.open_call()


async def test_two_questions_at_once_are_asked_in_turn(home, model):
    lesson = start(home)
    model.play(Reply(calls=SUM.calls + question("What for?", "An exam").calls))
    await turn(lesson, model)
    answer(lesson, "5/6")
    assert not lesson.is_teachers_turn
    asked = lesson.open_call()
    lesson.log.result(asked.block, asked.call.answered([1]))
    assert lesson.is_teachers_turn


async def test_a_killed_lesson_resumes_at_its_open_quiz(home, model):
    lesson = start(home, background="my notes")
    model.play(SUM, "Right.")
    await turn(lesson, model)
    shown = lesson.open_call().call
    with lesson.log.path.open("a") as file:
        file.write('{"type":"message","id":"torn","par')

    lesson = resume(lesson)
    assert lesson.open_call().call == shown
    answer(lesson, "5/6")
    lesson = resume(lesson)
    await turn(lesson, model)
    assert "my notes" in model.requests[1]["messages"][1]["content"]
    assert [q.outcome for q in read_lesson(lesson.log.path, Redactor()).quizzes] == ["right"]


async def test_a_disputed_quiz_is_no_evidence_and_the_teacher_hears_why(home, model):
    lesson = start(home)
    model.play(SUM, "You are right.")
    await turn(lesson, model)
    entry = answer(lesson, "2/5")
    lesson.log.dispute(entry["id"], "the key is wrong")
    logged = json.loads(lesson.log.path.read_text().splitlines()[-1])
    assert (logged["customType"], logged["data"]["entryId"]) == ("quiz_disputed", entry["id"])

    lesson = resume(lesson)
    await turn(lesson, model)
    assert "disputes this quiz: the key is wrong" in model.requests[1]["messages"][-1]["content"]
    assert read_lesson(lesson.log.path, Redactor()).quizzes == []


async def test_skipping_a_question_gives_the_learner_the_word(home, model):
    lesson = start(home)
    model.play(SUM, "Here is the plan.")
    await turn(lesson, model)
    asked = lesson.open_call()
    lesson.log.result(asked.block, asked.call.skipped())
    assert not lesson.is_teachers_turn
    lesson.say("go to the plan")
    await turn(lesson, model)
    assert [m["role"] for m in model.requests[1]["messages"]][-3:] == ["assistant", "tool", "user"]


def test_a_lesson_is_open_in_one_place_at_a_time(home):
    lesson = start(home)
    with pytest.raises(LearnError, match="open in another window"):
        SessionLog(lesson.log.path, Redactor())


def test_a_quiz_can_be_logged_with_no_model_and_no_client_library(home):
    script = """
import sys
from learn_tui.core.redaction.redact import Redactor
from learn_tui.core.lessons.quiz import QuizCall
from learn_tui.core.lessons.session_log import SessionLog
import learn_tui.core.lessons.live
log = SessionLog.create("sessions", Redactor(), kind="review")
quiz = QuizCall(question="2 + 2?", options=["4", "5"], correct_answer="4", explanation="Count.")
log.result(log.ask(quiz), quiz.graded([1]))
assert "pydantic_ai" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    (path,) = (home / "sessions").iterdir()
    assert [q.outcome for q in read_lesson(path, Redactor()).quizzes] == ["right"]


def test_notes_read_the_same_however_they_were_saved(home):
    (home / "notes.md").write_bytes(b"\xef\xbb\xbf# Sums\r\nAdd tops.\r\n")
    assert notes_background("notes.md").endswith("notes.md:\n\n# Sums\nAdd tops.")


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"", "empty"), ("é".encode("utf-16"), "UTF-8"), (b"x" * 300_000, "limit")],
    ids=["empty", "utf-16", "large"],
)
def test_notes_that_cannot_be_used_say_why(home, content, reason):
    (home / "notes.md").write_bytes(content)
    with pytest.raises(LearnError, match=f"notes.md: .*{reason}"):
        notes_background("notes.md")
