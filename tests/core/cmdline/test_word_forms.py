import pytest

from learn_tui.core.cmdline.word_forms import is_named, is_near, is_typo
from learn_tui.core.output.complaint import Complaint


@pytest.mark.parametrize(
    ("typed", "meant", "slip"),
    [
        ("gti", "git", True),
        ("dokr", "docker", True),
        ("rbanhc", "branch", True),
        ("isntal", "install", True),
        ("import", "export", False),
        ("push", "pull", False),
    ],
)
def test_rules_and_pairing_agree_on_a_typo(typed, meant, slip):
    assert is_near(typed, meant) == is_typo(typed, meant) == slip


def test_names_that_differ_in_a_whole_word_are_no_typo():
    assert not is_typo("test_a", "test_b")
    assert is_typo("test_crat", "test_cart")


@pytest.mark.parametrize(
    ("word", "error", "named"),
    [
        ("-lz", "ls: invalid option -- 'z'", True),
        ("-l", "ls: invalid option -- 'z'", False),
        ("-z", "error: unknown switch `z'", True),
        ("-z", "unknown shorthand flag: 'z' in -z", True),
        ("-z", "error: unknown option 'z'", True),
        ("--colour=no", "error: unknown option `colour'", True),
        ("shop/cart", "no module named shop.cart", True),
        ("cart", "no such file: carton", False),
    ],
)
def test_rules_and_pairing_agree_on_what_an_error_names(word, error, named):
    assert is_named(word, error) == Complaint(error, 1, []).names(word) == named


def test_a_part_of_a_path_counts_only_when_asked_for():
    assert not is_named("out", "cannot create out/a.txt")
    assert is_named("out", "cannot create out/a.txt", as_part=True)
