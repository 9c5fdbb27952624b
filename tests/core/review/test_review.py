import shutil
import time
from pathlib import Path

from command_line import data, learn
from failures import deploy, happen, push
from graphs import Script, by_statement, fractions, ledger_bytes, take

from learn_tui.core import paths
from learn_tui.core.clock import DAY
from learn_tui.core.knowledge import amend
from learn_tui.core.knowledge.graph import ledger_problems, load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schedule import due_at
from learn_tui.core.knowledge.schema import Event, now
from learn_tui.core.knowledge.what_next import what_next
from learn_tui.core.learnings import catalog, library
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.review.from_mistakes import enter_mistakes
from learn_tui.core.review.review import agenda
from learn_tui.core.review.reviewing import Review, quiz_for
from learn_tui.core.suggest.rule_list import list_rules, switch_off

DAYS = DAY * 1000


def due():
    return agenda(Workspace(), Ledger()).cards


def answer(card, outcome="right", *, dispute=False):
    review, quiz = Review(Workspace()), quiz_for(Workspace(), card)
    wrong = next(n for n in (1, 2) if n not in quiz.correct_positions)
    picked = {"right": quiz.correct_positions, "wrong": [wrong], "dont-know": []}[outcome]
    review.answer(card, quiz, quiz.graded(picked))
    if dispute:
        review.dispute("Both work")
    review.close()


def mine(*sessions, **options):
    enter_mistakes(happen(*sessions, actor="human", **options))


def wait_after(*history):
    """The days until a node is due, after (day, kind) events."""
    events = [
        Event(id=f"e{n}", node="n", kind=kind, entry_id=str(day), timestamp=day * DAYS)
        for n, (day, kind) in enumerate(history)
    ]
    return due_at(events[::-1]) / DAYS - history[-1][0]


def test_the_wait_grows_with_each_recall_and_a_miss_brings_it_back_soon():
    learnt, recalled = (1, "check-correct"), (4, "recall-at-delay")
    waits = [wait_after(learnt), wait_after(learnt, recalled)]
    waits.append(wait_after(learnt, recalled, (20, "recall-at-delay")))
    assert 1 <= waits[0] < waits[1] < waits[2]
    assert 0 < wait_after(learnt, recalled, (20, "dontKnow")) < 0.01
    assert wait_after(learnt, recalled, (5, "misconception-signaled")) == 0
    assert wait_after(learnt, (1, "doubt")) < waits[0] < wait_after(learnt, (1, "fluent"))
    assert wait_after(learnt, (2, "taught"), (2, "marked-known")) == waits[0] - 1


def test_what_the_most_rests_on_comes_first_and_only_what_was_quizzed():
    take(fractions(G=True, T1=True))
    amend.mark(Ledger(), next(c for c in by_statement().values() if not c.events), True)
    assert [card.question for card in due()] == ["Question on T1?", "Question on G?"]


def test_a_lesson_just_taken_is_not_due_yet():
    take(fractions(day=(int(time.time()) - Script(day=0).time - 3600) / DAY, T1=True))
    found = agenda(Workspace(), Ledger())
    assert not found.cards
    assert DAYS < found.next_due - now() < 4 * DAYS


def test_answers_become_events_of_a_session_that_can_be_retracted():
    take(fractions(T1=True, T2=True, G=True))
    cards = due()
    for card, outcome in zip(cards, ("right", "wrong", "dont-know"), strict=True):
        answer(card, outcome)
    graph = load_graph(Ledger())
    latest = [graph.nodes[card.node].events[-1] for card in cards]
    assert [event.kind for event in latest] == ["recall-at-delay", "recall-incorrect", "dontKnow"]
    assert graph.records.sessions[latest[0].session].kind == "review"
    assert not due()
    before = ledger_bytes()
    assert data("ingest")["ingested"] == 0
    assert ledger_bytes() == before
    amend.retract(Ledger(), latest[1].session)
    assert [card.node for card in due()] == [cards[1].node]


def test_the_session_files_alone_give_the_answers_again():
    take(fractions(T1=False))
    answer(due()[0])
    shutil.rmtree(Ledger().folder)
    data("ingest")
    assert [c.state for c in by_statement().values() if c.events] == ["known"]


def test_a_disputed_question_does_not_count_and_gives_way_to_another():
    lesson = fractions(T1=True)
    lesson.quiz("Another?", step="T1")
    take(lesson)
    answer(due()[0], "wrong", dispute=True)
    assert [card.question for card in due()] == ["Another?"]
    assert [c.state for c in by_statement().values() if c.events] == ["known"]


def test_a_lesson_whose_file_is_gone_or_damaged_hides_no_other():
    lessons = [Script(name) for name in ("gone", "damaged", "whole")]
    for lesson in lessons:
        lesson.quiz(f"Is it {lesson.name}?")
    take(*lessons)
    (Ledger().sessions_dir / "gone.jsonl").unlink()
    (Ledger().sessions_dir / "damaged.jsonl").write_bytes(b"\xff\n")
    found = agenda(Workspace(), Ledger())
    assert [card.question for card in found.cards] == ["Is it whole?"]
    assert "damaged.jsonl" in found.problems[0]


def test_a_right_answer_clears_a_mistake_and_its_log_holds_no_command():
    mine(push("cart"), push("walrus"))
    (card,) = due()
    assert card.source.fix == "git push --set-upstream origin walrus"
    answer(card)
    assert not what_next(load_graph(Ledger())).repairs
    assert not due()
    files = [path for path in Ledger().data_dir.rglob("*") if path.is_file()]
    assert not any(b"walrus" in path.read_bytes() for path in files)


def test_a_deleted_command_is_not_asked_about():
    mine(deploy("cart"), deploy("login"))
    workspace = Workspace()
    library.delete(workspace, [it.path for it in catalog.learnings(workspace, catalog.Filter())])
    assert not due()


def test_a_mistake_is_asked_about_only_once_it_is_repeated():
    mine(push("cart"))
    assert not due()
    mine(push("login"), days_ago=0.5)
    answer(card := due()[0])
    assert not due()
    mine(push("search"), days_ago=-0.001)
    assert [again.node for again in due()] == [card.node]
    assert ledger_problems(Ledger()) == []


def test_a_correction_that_was_disputed_is_not_asked_again():
    mine(deploy("cart"), deploy("login"))
    answer(due()[0], dispute=True)
    assert not due()


def test_a_fix_whose_rule_was_rejected_since_is_not_asked():
    mine(deploy("cart"), deploy("login"))
    assert due()
    switch_off(Workspace(), list_rules(Workspace())[0].id)
    assert not due()


def test_a_day_brings_ten_new_questions_or_what_the_setting_says():
    lesson = Script()
    for number in range(13):
        lesson.quiz(f"What is {number} squared?")
    take(lesson)
    found = agenda(Workspace(), Ledger())
    assert (len(found.cards), found.waiting) == (10, 3)
    assert "3 new ones wait for another day" in found.outlook
    answer(found.cards[0])
    assert len(due()) == 9
    Path(paths.config_file()).parent.mkdir(parents=True, exist_ok=True)
    Path(paths.config_file()).write_text("[knowledge]\nnew_questions_per_day = 1\n")
    found = agenda(Workspace(), Ledger())
    assert (found.cards, found.waiting) == ([], 12)
    assert 0 < found.next_due - now() <= DAYS * 25 / 24


def test_a_fix_is_asked_with_the_line_that_tells_what_went_wrong():
    error = "To ../a.git\n ! [rejected] a -> a (fetch first)\nerror: failed to push some refs"
    rejected = [("git push", 1, error), ("git pull --rebase && git push", 0, "")]
    mine(rejected, rejected)
    assert "(fetch first)" in due()[0].context


def test_a_fix_that_was_seen_to_work_is_asked_before_one_that_was_carried_over():
    mine(deploy("cart"), deploy("login")[:1])
    assert due()[0].source.fix == "shipit deploy --stage test cart"


def test_the_listing_gives_no_answer_away():
    assert "Nothing to review yet" in learn("review").stdout
    lesson = Script()
    lesson.quiz("What is the capital?", key="Ulaanbaatar", explanation="It is Ulaanbaatar.")
    take(lesson)
    hinted = ("pip list", 1, "error: unknown command; try pip3 freeze"), ("pip3 freeze", 0, "")
    mine(push("cart"), push("login"), hinted)
    listed = data("review")
    assert {card["kind"] for card in listed["cards"]} == {"quiz", "fix"}
    assert listed["due"] == len(listed["cards"])
    for text in (str(listed), learn("review").stdout):
        assert "What is the capital?" in text
        assert "git push" in text
        assert not any(word in text for word in ("Ulaanbaatar", "--set-upstream", "pip3 freeze"))
