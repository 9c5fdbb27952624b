import subprocess
import sys

import pytest
from command_line import data, envelope, learn
from scripted_model import BAD_KEY
from teaching import WrittenLesson, findings, ledger_bytes

from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.settings_files import save_user_settings

pytest_plugins = ["model_fixtures"]


@pytest.fixture
def lesson(home):
    written = WrittenLesson("seasons", "The axis is tilted", "Seasons come from the tilt")
    written.quiz("Is the axis tilted?", "right", step="S1")
    return written


def checks():
    return {check["name"]: check for check in envelope("doctor")["data"]["checks"]}


def test_ingest_shows_the_tokens_and_what_was_dropped(model, lesson):
    model.choose()
    assert data("ingest", "--no-model")["ingested"] == 1
    assert model.requests == []
    model.play(findings(events=[("S2", "check-correct", "e9", "made up")]))
    output = learn("ingest").stdout
    assert "dropped: " in output
    assert "local:scripted: 100 tokens in, 20 out" in output


def test_a_bad_key_exits_with_5_and_writes_nothing(model, lesson):
    model.choose()
    model.play(BAD_KEY)
    assert (learn("ingest").returncode, ledger_bytes()) == (5, {})


def test_expand_says_how_to_undo_it(model, lesson):
    data("ingest")
    assert "no model is chosen" in learn("expand", "Seasons come").stderr
    model.choose()
    model.play({"statements": ["Owls hunt at night"]})
    grown = data("expand", "Seasons", "come")
    assert [node["statement"] for node in grown["added"]] == ["Owls hunt at night"]
    assert grown["tokens"] == {"input": 100, "output": 20}
    data("retract", grown["batch"])
    assert len(data("graph")["nodes"]) == 2


def test_teach_needs_a_terminal_and_readable_notes():
    assert "needs a terminal" in learn("teach", "sums").stderr
    assert "notes.md: No such file" in learn("teach", "--from", "notes.md").stderr


def test_doctor_names_the_two_tools_without_a_model(lesson):
    data("ingest")
    with (Ledger().folder / "events.jsonl").open("a") as file:
        file.write("{torn\n")
    found = checks()
    assert "quiz and ask_user_question" in found["teacher"]["summary"]
    assert [found[name]["status"] for name in ("model", "ledgers")] == ["ok", "warning"]


def test_doctor_tries_the_model_and_the_embeddings(model, embeddings):
    from learn_tui.core.llm.embeddings import Embedder

    Embedder()
    model.choose()
    model.play("OK", BAD_KEY)
    found = checks()
    assert "local:scripted answers" in found["model"]["summary"]
    assert "finds a paraphrase" in found["embeddings"]["summary"]
    assert checks()["model"]["status"] == "failed"


def test_doctor_names_a_missing_key():
    save_user_settings("model", name="anthropic:any")
    assert "ANTHROPIC_API_KEY is not set" in checks()["model"]["summary"]


def test_the_client_library_loads_only_when_a_model_is_used(lesson):
    script = """
import sys
from learn_tui.app.cli.dispatch import dispatch
import learn_tui.app.cli.lessons, learn_tui.app.tui.lessons.teaching
assert [dispatch([name]) for name in ("ingest", "doctor")] == [0, 0]
assert "pydantic_ai" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
