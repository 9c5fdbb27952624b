"""Every phrase in the table of faults does, in the real code, what its name and traits say."""

import re

import pytest

from learn_tui.core.capture.repair import repairs
from learn_tui.core.cmdline.roles import steps_of
from learn_tui.core.output.causes import causes_of
from learn_tui.core.output.complaint import Complaint
from learn_tui.core.output.error_signature import telling_lines
from learn_tui.core.output.error_text import ErrorText
from learn_tui.core.output.faults import says
from learn_tui.core.review.distractors import wrong_fixes
from learn_tui.core.rules.generalise import learn_rule
from learn_tui.data.faults import FAULTS

PHRASES = [(*fault, *phrase) for fault, each in FAULTS.items() for phrase in each.items()]


def complaint(text, line="tool go"):
    return Complaint(text, 1, steps_of(line))


def stops_a_check(text):
    return not complaint(text, "make test").is_check


def mends(failed, text, passed):
    return repairs(steps_of(failed)[0], steps_of(passed)[0], complaint(text, failed))


def ties_the_fix_to_its_file(text):
    return bool(learn_rule("view a.md", f"a.md: {text}", 1, "view docs/a.md")["pins"])


def ignores_the_file_type(text):
    rule = learn_rule("tool a.d", f"a.d: {text}", 1, "other a.d")
    return rule["needs"][0].get("shape") != ".d"


# What each trait means, as a question about a sample.
MEANINGS = {
    "usage": lambda text: complaint(text).usage and stops_a_check(text),
    "missing": lambda text: complaint(text).missing and stops_a_check(text),
    "wrong-kind": lambda text: complaint(text).wrong_kind,
    "setup": stops_a_check,
    "transient": lambda text: causes_of("tool go", text, 1)[0].kind == "circumstance",
    "passing": stops_a_check,
    "not-installed": lambda text: stops_a_check("collecting\n" * 9 + text),
    "verdict": lambda text: complaint(text).is_check,
    "conflict": lambda text: causes_of("git pull", text, 1)[0].label == "merge conflict",
    "closing": lambda text: telling_lines(ErrorText(f"{text}\nit broke")) == [1],
    "no-program": lambda text: "fd y" in wrong_fixes("fd a", f"fd {text}", "fdfind y"),
    "not-rights": lambda text: "sudo tool go" in wrong_fixes("tool go", text, "tool go -x"),
    "no-file": ties_the_fix_to_its_file,
    "folder": ignores_the_file_type,
    "exists": lambda text: mends("tool make web", text, "tool open web"),
    "in-use": lambda text: mends("serve 8000", text, "serve 9000"),
    "syntax": lambda text: mends("sh main", f"main: not found\n{text}", "python main"),
    "offer": lambda text: mends("tool ./qq", f"tool: qq\n{text}\n  web", "tool web"),
}


@pytest.mark.parametrize(("name", "traits", "phrase", "sample"), PHRASES)
def test_each_phrase_has_its_name_and_traits(name, traits, phrase, sample):
    assert re.search(phrase, sample.lower(), re.MULTILINE)
    assert [trait for trait in traits.split() if not MEANINGS[trait](sample)] == []
    if name:
        assert causes_of("tool go", sample, 1)[0].detail == name


@pytest.mark.parametrize("trait", MEANINGS)
def test_other_words_have_no_trait(trait):
    assert not says("error: it went badly", trait)
    assert not MEANINGS[trait]("error: it went badly")


def test_a_misspelt_trait_is_an_error():
    with pytest.raises(KeyError):
        says("usage: a", "usgae")
