import csv
from pathlib import Path

import pytest
from command_line import data, envelope, learn
from failures import happen, push
from graphs import Script, take

DECK = Path("deck.txt")


def notes():
    with DECK.open(newline="") as file:
        return list(csv.reader((line for line in file if line[0] != "#"), delimiter="\t"))


def lesson(*questions):
    script = Script()
    for question in questions:
        script.quiz(question, key="the key")
    take(script)


def test_the_deck_holds_every_question_past_the_days_limit_and_keeps_its_ids():
    lesson(*(f"What is {number} squared?" for number in range(12)))
    happen(push("cart"), push("login"), actor="human")
    assert data("review", "--export", DECK)["notes"] == 13
    first = notes()
    (fix,) = [note for note in first if note[0].startswith("fix")]
    assert "git push" in fix[1]
    assert "--set-upstream" not in fix[1]
    assert "<code>git push --set-upstream origin login</code>" in fix[2]
    assert all(("the key" in back) > ("the key" in front) for _, front, back, _ in first[1:-1])
    happen(push("search"), actor="human", days_ago=0.1)
    learn("review", "--export", DECK)
    assert {note[0] for note in notes()} == {note[0] for note in first}


def test_a_question_stays_text_and_brings_the_options_that_it_needs():
    lesson('Which "one"\tplays <img src=x> ![a](b.png) [sound:a.mp3]?\n```\n# a\n  b\n```')
    learn("review", "--export", DECK)
    ((_, front, _, _),) = notes()
    assert "&lt;img src=x&gt;" in front
    assert "<img" not in front
    assert "[" not in front
    assert "<pre><code># a\n  b\n</code></pre>" in front
    assert "<li>no</li>\n<li>the key</li>" in front


@pytest.mark.parametrize(("name", "said"), [("a.apkg", "name it a.txt"), ("mine.md", "exists")])
def test_another_kind_of_file_is_refused(name, said):
    lesson("Why?")
    Path(name).write_text("mine")
    assert said in envelope("review", "--export", name)["errors"][0]["message"]
    assert Path(name).read_text() == "mine"


def test_with_no_questions_nothing_is_written():
    assert "Nothing to export" in learn("review", "--export", DECK).stdout
    assert not DECK.exists()
