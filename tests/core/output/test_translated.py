"""An error in another language is read as its English twin is."""

import pytest

from learn_tui.core.output.causes import causes_of
from learn_tui.core.output.error_signature import telling_lines
from learn_tui.core.output.error_text import ErrorText, unwrap
from learn_tui.data.translations import ASIDES, ERROR_LABELS, NAMED_THINGS


def cause(command, output):
    return causes_of(command, output, 1)[0]


@pytest.mark.parametrize(
    ("command", "error", "label"),
    [
        ("git branch -d {}", "错误：分支 '{}' 没有完全合并。", "git branch: 分支 … 没有完全合并"),
        ("git tag {}", "致命错误：标签“{}”已存在", "git tag: 标签 … 已存在"),
        ("git push", "致命错误：当前分支{}没有上游。", "git push: 当前分支 … 没有上游"),
        ("git tag {}", "ошибка: метка «{}» уже существует", "git tag: метка … уже существует"),
        ("git tag {}", "erreur\xa0: « {} » existe déjà", "git tag: … existe déjà"),
        ("rm {}", "rm: '{}'を削除できません", "rm: … を削除できません"),
    ],
)
def test_a_group_is_labelled_with_the_error_and_not_its_name(command, error, label):
    first, second = (cause(command.format(name), error.format(name)) for name in ("cart", "nav"))
    assert (first.label, first.id) == (label, second.id)


def test_two_errors_are_two_groups():
    errors = ("错误：分支 'a' 没有完全合并。", "错误：分支 'a' 未发现。")
    assert len({cause("git branch -d a", error).id for error in errors}) == 2


def test_a_name_keeps_its_own_letters_and_punctuation():
    error = ErrorText("cat：报告v2，终.md：是目录", ["报告v2，终.md"])
    assert error.text == "cat: 报告v2，终.md: 是目录"


@pytest.mark.parametrize("label", ERROR_LABELS)
def test_a_labelled_line_is_the_telling_one(label):
    assert telling_lines(ErrorText(f"eins zwei\n{label}: drei vier")) == [1]


@pytest.mark.parametrize("label", ASIDES)
def test_advice_is_not_the_telling_line(label):
    assert telling_lines(ErrorText(f"{label}: eins zwei\ndrei vier")) == [1]


@pytest.mark.parametrize("thing", NAMED_THINGS)
def test_a_bare_name_is_left_out_of_a_label(thing):
    assert "cart" not in cause("git push", f"fatal: {thing} cart kaputt").label


@pytest.mark.parametrize(
    ("chunk", "value"),
    [("fix/(cart).", "fix/(cart)"), ("(a[0])", "a[0]"), ("(cart)", "cart"), ("cart),", "cart")],
)
def test_a_value_keeps_the_brackets_that_it_opened(chunk, value):
    assert unwrap(chunk)[1] == value
