import pytest
from graphs import Script, take

from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import Event, Node
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.review.review import agenda
from learn_tui.core.review.reviewing import Review, quiz_for

CODE = "```python\ntotal = 0\ntotal += '1'\n```"
TRUTH, BELIEF = "All bodies fall alike in a vacuum", "Heavy bodies fall faster in a vacuum"


def due():
    return agenda(Workspace(), Ledger()).cards


@pytest.mark.parametrize(("truth", "key"), [("truth", TRUTH), (None, "False")])
def test_a_false_belief_with_no_quiz_is_asked_about_and_a_right_answer_clears_it(truth, key):
    records = [
        Node(id="truth", statement=TRUTH),
        Node(id="belief", statement=BELIEF, kind="misconception", replaced_by=truth),
        Event(id="e1", node="belief", kind="misconception-signaled", timestamp=1),
    ]
    Ledger().commit("lesson", records)
    (card,) = due()
    assert key in card.options
    review, quiz = Review(Workspace()), quiz_for(Workspace(), card)
    assert quiz.correct_answer == [key]
    review.answer(card, quiz, quiz.graded(quiz.correct_positions))
    review.close()
    assert load_graph(Ledger()).nodes["belief"].knowing is None
    assert not due()


def test_a_question_comes_with_the_code_and_the_options_that_it_needs():
    lesson = Script()
    lesson.teacher(f"Look at this.\n{CODE}")
    lesson.quiz("Which line raises?", key="the second")
    lesson.quiz("What is a string?")
    take(lesson)
    assert {card.question: (card.context, card.options) for card in due()} == {
        "Which line raises?": (CODE, ["no", "the second"]),
        "What is a string?": ("", []),
    }
