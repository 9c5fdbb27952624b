import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learn_tui.core.cmdline.parse import program_of, split_commands


def words_of(line):
    return [[word.value for word in command.words] for command in split_commands(line)]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("a 'b c' \"d e\" f\\ g", [["a", "b c", "d e", "f g"]]),
        ("a && b || c; d | e &", [["a"], ["b"], ["c"], ["d"], ["e"]]),
        ("a $(b; c) `d | e` # f; g", [["a", "$(b; c)", "`d | e`"]]),
        ("a 2>&1 > out b", [["a", "b"]]),
        ("cat <<EOF\nb; c\nEOF\nd", [["cat"], ["d"]]),
        ("CI=1 sudo -u root timeout 5 a b", [["a", "b"]]),
        ("a 'never closed; b", [["a", "never closed; b"]]),
    ],
)
def test_a_line_splits_as_the_shell_would_split_it(line, words):
    assert words_of(line) == words


def test_the_program_is_found_behind_what_sets_the_stage():
    assert program_of("cd app && export A=1 && /usr/bin/make 2>&1 | tail") == "make"


@given(st.lists(st.text(max_size=8), max_size=5))
def test_quoted_words_come_back_whole(words):
    assert words_of(shlex.join(["tool", *words])) == [["tool", *words]]


@given(st.text("ab '\"\\$(){}`<>|&;#=\n2", max_size=30))
def test_every_word_knows_its_place_in_any_text(line):
    for command in split_commands(line):
        for word in command.prefix + command.words + command.redirections:
            assert line[word.start : word.end] == word.raw
