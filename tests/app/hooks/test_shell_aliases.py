"""A shell says what its aliases stand for, so a fix holds under any of a command's names."""

import pytest
from terminals import ALT_I, SHELLS, Pty, Tmux, commands, configure, stored, until

pytestmark = pytest.mark.parametrize("shell", SHELLS)
ALIASES = "alias s=ship; alias so='s out'"


def test_a_fix_taught_in_full_is_offered_for_an_alias(start, shell):
    terminal = start(Tmux, shell, before=ALIASES)
    terminal.teach()
    assert terminal.hint_after("so pears") == "so pears --target pears  [Alt-I]"
    assert "shipped pears --target pears" in terminal.enter(ALT_I)


def test_an_alias_is_paired_with_its_fix_in_full(start, shell):
    terminal = start(Tmux, shell, before=ALIASES)
    terminal.enter("so apples")
    terminal.enter("ship out apples --target apples")
    until(lambda: stored()[-1].correction)
    assert terminal.hint_after("ship out figs") == "ship out figs --target figs  [Alt-I]"


def test_an_ignored_alias_stays_ignored(start, shell):
    configure('[learnings.ignore]\ncommands = ["so *"]\n')
    terminal = start(Pty, shell, before=ALIASES)
    terminal.enter("so apples")
    terminal.enter("s out pears")
    assert commands() == ["ship out pears"]
