import pytest
from failures import push

from learn_tui.core.knowledge.schema import RecordedFailure
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.review.typed_fix import grade, is_same_fix


@pytest.mark.parametrize(
    ("command", "fix", "typed", "is_right"),
    [
        ("rm a", "rm -rf a", " $ rm  -f -r a ", True),
        ("rm a", "rm -rf a", "rm -rf b", False),
        ("rm a", "rm -rf a", "rm a", False),
        ("rm a", "rm -rf a", "", False),
        ("rm a", "rm -rf a", "rm -rf 'a", False),
        ("./a", "chmod +x a && ./a", "chmod +x a", True),
        ("./a", "chmod +x a && ./a", "chmod +x a; ./a", True),
        ("./a", "chmod +x a && ./a", "./a && chmod +x a", False),
        ("git commit -m a b", 'git commit -m "a b"', "git commit -m 'a b'", True),
        ("git commit -m a b", 'git commit -m "a b"', "git commit -m a b", False),
        ("git commit -m a", "git commit -am a", "git commit -a -m a", True),
        ("find . -name *.c", "find . -name '*.c'", r"find . -name \*.c", True),
        ("find . -name *.c", "find . -name '*.c'", "find . -name *.c", False),
        ("echo $a", "echo '$a'", 'echo "$a"', False),
        ("tar -xz a", "tar -xzf a", "tar zxf a", True),
        ("tar -xz a", "tar -xzf a", "tar -xfz a", False),
        ("ls >a", "ls >>a", "ls >> a", True),
        ("ls >a", "ls >out/a", "ls >b", False),
    ],
)
def test_a_fix_is_compared_by_its_shell_words(command, fix, typed, is_right):
    assert is_same_fix(typed, fix, command) == is_right


def test_another_known_fix_is_right_and_advice_in_words_is_left_to_the_person():
    (command, code, error), (fix, _, _) = push("cart")
    failure = RecordedFailure(command=command, exit_code=code, error=error, fix=fix)
    assert grade(Workspace(), failure, "git push -u origin cart") is True
    assert grade(Workspace(), failure, "git push --force") is False
    advice = RecordedFailure(command="ssh box", fix="Join the VPN first")
    assert grade(Workspace(), advice, "vpn") is None
