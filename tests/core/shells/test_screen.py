import pytest

from learn_tui.core.shells.answers import text_for_key
from learn_tui.core.shells.screen import output_after
from learn_tui.core.suggest.suggest import Suggestion

WIDTH = 30


@pytest.mark.parametrize(
    ("command", "screen", "output"),
    [
        ("make x", "$ make x\nold\n$ make x\nnew\n\n\n", "new"),
        ("gti", "% gti\nzsh: command not found: gti\n", "zsh: command not found: gti"),
        ("gti", "here: gti\nno such thing\n", "no such thing"),
        ("ls", "$ ls\ncannot list; see the details\n", "cannot list; see the details"),
        ("make x", "➜ shop make x            12:30\nno rule\n", "no rule"),
        ("make one two", "$ make on\ne two\nno rule\n", "no rule"),
        ("make x", "$ make x\nno rule%" + " " * WIDTH, "no rule"),
        ("make x", "$ make x\nstopped at 50%\n", "stopped at 50%"),
        ("for n in 1; do x; done", "$ for n in 1; do\n> x\n> done\nno x\n", "no x"),
        ("make x", "$ cat .env\nprivate\nno rule\n", ""),
        ("make x", "me@box$ make x\nold\nme@box$  cat .env\nprivate\nme@box$ m\nnew\n", ""),
        ("make x", "", ""),
    ],
)
def test_the_output_is_what_follows_the_commands_echo(command, screen, output):
    assert output_after(command, screen, WIDTH) == output


@pytest.mark.parametrize(
    ("suggestion", "shell"),
    [
        (Suggestion("echo \x1b[8mhidden", ""), "bash"),
        (Suggestion("echo a\rrm b", ""), "zsh"),
        (Suggestion("login --token [REDACTED]", ""), "bash"),
        (Suggestion("Ask for access first", "", is_command=False), "bash"),
        (Suggestion("git switch 'a\\'\"'\"'; touch x'", ""), "fish"),
    ],
)
def test_the_key_types_only_what_reads_as_it_runs(suggestion, shell):
    assert text_for_key(suggestion, "git switch a", shell) == ""
    assert text_for_key(Suggestion("git switch 'a b'", ""), "git switch a", shell) != ""
