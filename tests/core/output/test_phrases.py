import random
import re

import pytest

from learn_tui.core.output.phrases import possible, search
from learn_tui.data import outcomes
from learn_tui.data.advice import OFFERS
from learn_tui.data.faults import FAULTS

PIECES = ["a", "b", "ab", "ba ", ".", r"\b", r"\)", r"\|", "[a|)]", "[^]b]", "]", "$", "\n"]
REPEATS = ["", "", "", "?", "*", "+", "{0,2}", "{2}", "??", "+?"]


def made_up(chance, depth=2):
    def piece():
        if depth and chance.random() < 0.3:
            opening = chance.choice(["(", "(?:", "(?:", "(?!", "(?="])
            return f"{opening}{made_up(chance, depth - 1)}){chance.choice([*REPEATS[:4], '{0,2}'])}"
        text = chance.choice(PIECES)
        return text + chance.choice(REPEATS) * (text not in (r"\b", "$"))

    phrases = range(chance.randint(1, 3))
    return "|".join("".join(piece() for _ in range(chance.randint(1, 3))) for _ in phrases)


def assert_same(pattern, text):
    ours, plain = search(pattern, text), re.search(pattern, text, re.MULTILINE)
    assert (ours and ours.span()) == (plain and plain.span()), (pattern, text)


def test_any_pattern_finds_what_it_would_as_a_whole():
    chance = random.Random(1)
    for _ in range(600):
        pattern = made_up(chance)
        for _ in range(15):
            assert_same(pattern, "".join(chance.choices("aabb )|]\n", k=chance.randint(0, 6))))


@pytest.mark.parametrize(
    "table",
    [
        {phrase: sample for each in FAULTS.values() for phrase, sample in each.items()},
        {phrase: sample[1] for phrase, sample in OFFERS.items()},
        outcomes.RUNNER_FAILED | outcomes.CHECK_FAILED | outcomes.GAVE_UP | outcomes.PASSED,
    ],
)
def test_the_tables_keep_to_what_it_can_read(table):
    for phrase in table:
        assert not re.search(r"\(\?[a-z]|\\[0-9xuUN]", phrase)
        for sample in table.values():
            assert_same(phrase, sample.lower())


def test_a_phrase_whose_words_are_absent_is_left_out():
    pattern = r"no such files?|(?:bad|unknown) \w+|timed? out"
    assert possible(pattern, "unknown flag") == [r"(?:bad|unknown) \w+"]
