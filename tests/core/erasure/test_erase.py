"""`erase`, and `doctor --fix` with a pattern that came later, on a home that 0.1.0 wrote."""

import json
import shutil
from pathlib import Path

import pytest
from command_line import envelope
from fake_secrets import password
from released_home import answer, unpack
from stores import captured, files_holding
from terminals import configure

from learn_tui.core.capture import spool
from learn_tui.core.cmdline.run import Run
from learn_tui.core.erasure.copies import LEDGER_TEXTS
from learn_tui.core.ingest.ingest import ingest
from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import (
    LEDGERS,
    Event,
    Evidence,
    Node,
    Provenance,
    RecordedFailure,
    adapter,
)
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.lessons.quiz import Option, QuizCall
from learn_tui.core.lessons.session_log import SessionLog
from learn_tui.core.mistakes import wishes
from learn_tui.core.redaction.redact import Redactor

SECRET = "Qz7" + password()
PATTERN = "[learnings.redaction]\ncustom_patterns = ['Qz7\\w+']\n"
COMMAND, FIX, ERROR = f"vault open {SECRET}", f"vault open -f {SECRET}", f"error: {SECRET} is shut"


@pytest.fixture
def shop(home, monkeypatch):
    monkeypatch.setattr(spool, "start_detached", lambda *_: None)
    monkeypatch.chdir(folder := unpack(home))
    return folder


@pytest.fixture
def copied(shop):
    """A failure that was entered in the graph and reviewed, in the shapes that 0.1.0 wrote."""
    learning = captured(COMMAND, ERROR, correction=FIX, private=True)
    origin = {"provenance": Provenance(session="mistakes"), "domain": "Your commands"}
    statement = f"`{FIX}` is the fix when `{COMMAND}` fails with “{ERROR}”"
    truth = Node(id="node_t", statement=statement, **origin)
    belief = Node(
        id="node_b",
        statement=f"`{COMMAND}` works as typed, despite “{ERROR}”",
        kind="misconception",
        replaced_by=truth.id,
        **origin,
    )
    event = Event(
        id="event_e",
        node=belief.id,
        kind="misconception-signaled",
        evidence=Evidence(text=f"`{COMMAND}` failed: {ERROR}"),
        learning=learning.id,
        failure=RecordedFailure(command=COMMAND, error=ERROR, fix=FIX),
    )
    (ledger := Ledger()).commit("mistake", [truth, belief, event])
    quiz = QuizCall(
        question="This failed. What fixes it?",
        details=f"```\n$ {COMMAND}\n{ERROR}\n```",
        options=[Option(label=it, value=it) for it in (f"`{FIX}`", f"`sudo {COMMAND}`")],
        correct_answer=[f"`{FIX}`"],
        explanation=f"What fixed it for you: `{FIX}`",
        step=truth.id,
    )
    log = SessionLog.create(ledger.sessions_dir, Redactor(), kind="review")
    log.result(log.ask(quiz), quiz.graded([2]))
    log.close()
    assert [it.status for it in ingest(ledger, [log.path], Redactor())] != ["failed"]
    return learning


def lesson_saying(text):
    log = SessionLog.create(Ledger().sessions_dir, Redactor())
    log.user(text)
    return log


def warnings_of(*words):
    return " ".join(answer(*words)["meta"].get("warnings", ()))


def standing():
    graph = load_graph(Ledger())
    assert not graph.problems
    return {it.id: (it.statement, it.state, len(it.events)) for it in graph.nodes.values()}


def secrets_check(*options):
    return next(
        it for it in answer("doctor", *options)["data"]["checks"] if it["name"] == "secrets"
    )


def test_delete_names_the_ledgers_and_erase_takes_the_command_out_of_them(home, copied):
    answer("erase", "--yes")
    assert "nodes.jsonl" in [path.name for path in files_holding(SECRET, home)]
    assert "`learn-tui erase` rewrites them" in warnings_of("delete", copied.id)
    before, holding = standing(), files_holding(SECRET, home)
    assert sorted(answer("erase")["data"]["files"]) == sorted(map(str, holding))
    assert files_holding(SECRET, home) == holding

    answer("erase", "--yes")

    assert files_holding(SECRET, home) == []
    assert standing() == {key: it for key, it in before.items() if key not in ("node_t", "node_b")}
    assert answer("erase")["data"]["files"] == []
    assert answer("ingest", str(Ledger().sessions_dir))["success"] and answer("review")["success"]


def test_all_takes_out_the_commands_that_are_still_stored_too(home, copied):
    answer("erase", "--all", "--yes")
    assert files_holding(SECRET, Ledger().data_dir) == []
    assert files_holding("set-upstream", Ledger().folder) == []
    assert Path(copied.path) in files_holding(SECRET, home)
    assert answer("erase", "--all")["data"]["files"] == []


def test_lines_that_hold_no_command_keep_their_bytes_and_a_torn_copy_goes(home, copied):
    events = Ledger().folder / "events.jsonl"
    lines = events.read_bytes().replace(b"\n", b"\r\n").splitlines(keepends=True)
    torn = next(line for line in lines if SECRET.encode() in line)[:-20]
    events.write_bytes(b"".join([*lines, torn]))
    answer("delete", copied.id)
    answer("erase", "--yes")
    assert files_holding(SECRET, home) == []
    others = {line for line in lines if SECRET.encode() not in line}
    assert others <= set(events.read_bytes().splitlines(keepends=True))


def test_a_lesson_that_quotes_it_is_named_and_masked_once_it_is_closed(home):
    learning, lesson = captured(COMMAND), lesson_saying(f"Why did {COMMAND} fail?")
    assert "1 lesson quotes the command" in warnings_of("delete", learning.id)
    [refusal] = envelope("erase", "--text", "--yes", stdin=SECRET)["errors"]
    assert lesson.path.name in refusal["message"]
    lesson.close()
    done = envelope("erase", "--text", "--yes", stdin=f"\ufeff {SECRET}\r\n\r\n")
    assert done["data"]["files"] == [str(lesson.path)] and SECRET not in json.dumps(done)
    assert files_holding(SECRET, home) == []
    assert files_holding("Why did vault open [REDACTED] fail?", home) == [lesson.path]


@pytest.mark.parametrize("text", ["", "abc", "long enough\na", "x" * 70_000], ids=len)
def test_a_text_that_would_mask_too_much_is_refused(text):
    assert envelope("erase", "--text", "--yes", stdin=text)["errors"][0]["code"] == "usage"


def test_a_pattern_added_later_reaches_everything(home, shop, copied, monkeypatch):
    assert secrets_check()["status"] == "ok"
    lesson_saying(f"My key is {SECRET}").close()
    wishes.keep(wishes.Wish("vault open", COMMAND, str(shop)))
    spool.append(Run(COMMAND, 3, cwd=str(home / "held up")))
    (home / "held up/.terraphim").mkdir(parents=True)
    (home / "held up/.terraphim/learning-capture.toml").write_text("[unreadable")
    for name in ("elsewhere", "removed"):
        (home / name / ".terraphim").mkdir(parents=True)
        monkeypatch.chdir(home / name)
        captured(COMMAND, ERROR)
    monkeypatch.chdir(shop)
    shutil.rmtree(home / "removed")
    Path(copied.path).with_name("learning-torn.md").write_bytes(b"\xff " + SECRET.encode())
    for rule in answer("rules")["data"]["rules"]:
        answer("rules", "--off", rule["id"])
    before = standing().keys()
    configure(PATTERN)
    assert secrets_check()["status"] == "warning" and SECRET in Path(copied.path).read_text()
    assert secrets_check("--fix")["summary"].startswith("redacted in")
    assert files_holding(SECRET, home) == []
    assert secrets_check()["summary"] == "none found in the stored files"
    assert standing().keys() == before
    assert [spool.read(it).run.command for it in spool.waiting()] == ["vault open [REDACTED]"]


def test_a_projects_pattern_reaches_what_failed_there_and_nothing_else(home, project, monkeypatch):
    there = captured(COMMAND, cwd=str(project), private=True)
    other = "Qz7" + password()
    elsewhere = captured(f"vault open {other}", cwd=str(home), private=True)
    (lesson := lesson_saying(other)).close()
    (project / ".terraphim/learning-capture.toml").write_text(PATTERN)
    assert [Path(it).name for it in secrets_check("--fix")["details"]] == [Path(there.path).name]
    assert files_holding(SECRET, home) == []
    assert {Path(elsewhere.path), lesson.path} <= set(files_holding(other, home))


def test_each_key_of_a_ledger_is_known_to_hold_text_or_not():
    """A new key that holds text must join LEDGER_TEXTS, or nothing could erase it."""
    no_text = (
        "id batch v startedAt file kind createdAt provenance localId replacedBy depth session "
        "entryId model expandedFrom from to type node timestamp evidence learning failure exitCode "
        "fixFrom sessionNodeRef canonicalNode decidedBy confidence verdict edge reason reading "
        "supersedes retracts fingerprint entries follows holds"
    )
    schemas = [adapter(kind).json_schema() for kind in LEDGERS]
    shapes = [it for schema in schemas for it in (schema, *schema.get("$defs", {}).values())]
    keys = {key for shape in shapes for key in shape["properties"]}
    assert keys - set(no_text.split()) == set(LEDGER_TEXTS)


def test_a_pattern_that_matches_ids_spoils_no_record(home, shop):
    before = standing().keys(), [it["id"] for it in answer("list")["data"]["learnings"]]
    configure("[learnings.redaction]\ncustom_patterns = ['[0-9a-f]{12,}']\n")
    secrets_check("--fix")
    assert (standing().keys(), [it["id"] for it in answer("list")["data"]["learnings"]]) == before
    assert secrets_check()["status"] == "ok"


def test_a_variables_value_that_was_stored_before_is_found(home, monkeypatch):
    captured("migrate", f"refused {SECRET}")
    monkeypatch.setenv("DB_PASSWORD", SECRET)
    secrets_check("--fix")
    assert files_holding(SECRET, home) == []
    assert Workspace().index.db.execute("SELECT error_output FROM details").fetchall() == [
        ("refused [REDACTED]",)
    ]
