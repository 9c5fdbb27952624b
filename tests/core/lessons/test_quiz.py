import pytest
from hypothesis import given
from hypothesis import strategies as st

from learn_tui.core.lessons.quiz import outcome_in_words, read_call
from learn_tui.core.llm.faults import BadReplyError

FRACTIONS = {
    "question": "1/2 + 1/3?",
    "options": [
        {"label": "5/6", "value": "ok"},
        {"label": "2/5", "value": "across"},
        {"label": "1/6", "value": "times"},
    ],
    "correctAnswer": "ok",
    "explanation": "Use sixths.",
}


def quiz(**changes):
    return read_call("quiz", FRACTIONS | changes)


@given(st.text())
def test_the_key_follows_its_option_through_a_shuffle(seed):
    shown = quiz().shuffled(seed)
    for position, option in enumerate(shown.options, 1):
        details = shown.graded([position])
        assert details["correct"] == (option.label == "5/6")
        assert details["options"][details["correctIndices"][0] - 1]["label"] == "5/6"


def test_a_shuffle_moves_the_key_unless_the_order_matters():
    seeds = list(map(str, range(40)))
    assert {quiz().shuffled(seed).correct_positions[0] for seed in seeds} == {1, 2, 3}
    assert {quiz(shuffle=False).shuffled(seed).correct_positions[0] for seed in seeds} == {1}


def test_a_wrong_answer_in_pis_format():
    assert quiz(details="No calculator.").graded([2], " added across ") == {
        "status": "answered",
        "question": "1/2 + 1/3?",
        "context": "No calculator.",
        "mode": "single-select",
        "options": [
            {"index": 1, "label": "5/6"},
            {"index": 2, "label": "2/5"},
            {"index": 3, "label": "1/6"},
        ],
        "answers": [{"label": "2/5", "value": "across", "index": 2}],
        "correctIndices": [1],
        "correct": False,
        "dontKnow": False,
        "note": "added across",
        "explanation": "Use sixths.",
    }


def test_dont_know_is_an_outcome_of_its_own():
    details = quiz().graded([])
    assert (details["dontKnow"], details["correct"], details["answers"]) == (True, False, [])
    assert "note" not in details
    assert "Wrong" not in outcome_in_words(details)


@pytest.mark.parametrize("key", [["ok", "times"], '["ok", "times"]', ["5/6", "1/6"]])
def test_several_keys_need_the_exact_set(key):
    several = quiz(correctAnswer=key)
    assert several.mode == "multi-select"
    picks = ([3, 1], [1], [1, 2, 3])
    assert [several.graded(picked)["correct"] for picked in picks] == [True, False, False]


@pytest.mark.parametrize(
    "changes",
    [
        {"correctAnswer": "5/6"},
        {"options": ["5/6", "2/5"], "correctAnswer": "5/6"},
        {"options": '[{"label": "5/6", "value": "ok"}, {"label": "2/5"}]'},
        {"options": [4, 5], "correctAnswer": 4},
        {"options": ["[1, 2]", "[2, 1]"], "correctAnswer": "[1, 2]"},
        {"details": None, "multiSelect": None, "extra": 1},
    ],
)
def test_calls_as_models_really_write_them(changes):
    assert quiz(**changes).correct_positions == [1]


@pytest.mark.parametrize("label", ["I don't know", "I don’t know.", "Not sure", "I do not know"])
def test_the_models_own_dont_know_is_left_out(label):
    assert len(quiz(options=[*FRACTIONS["options"], {"label": label}]).options) == 3


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"correctAnswer": "7/6"}, "among the options"),
        ({"correctAnswer": []}, "among the options"),
        ({"options": FRACTIONS["options"][:1]}, "from 2 to 9"),
        ({"options": [{"label": "a", "value": "ok"}, {"label": "b", "value": "ok"}]}, "same"),
        ({"question": " "}, "question"),
        ({"explanation": None}, "explanation"),
    ],
)
def test_a_quiz_that_cannot_be_graded_is_refused(changes, reason):
    with pytest.raises(BadReplyError, match=reason):
        quiz(**changes)


def test_a_question_takes_an_option_or_the_learners_words():
    asked = read_call("ask_user_question", {"question": "Why?", "options": ["Exam", "Other"]})
    assert asked.answered([1])["answers"] == [
        {"type": "option", "label": "Exam", "value": "Exam", "index": 1}
    ]
    assert asked.answered([], "Fun")["answers"] == [
        {"type": "other", "label": "Fun", "value": "Fun"}
    ]
    free = read_call("ask_user_question", {"question": "Why?"}).answered([], "Fun")
    assert (free["mode"], free["answers"][0]["type"]) == ("text", "text")
