"""The README's first example, as a newcomer types it. CI also runs it on the newest Python."""

import re
from contextlib import closing
from pathlib import Path

import pytest
from command_line import learn
from terminals import ALT_I, SHELLS, Pty, add_program, drained, set_up, until

from learn_tui.core import hook_log
from learn_tui.core.shells import install

README = (Path(__file__).parents[1] / "README.md").read_text()


@pytest.mark.parametrize("shell", SHELLS)
def test_a_slip_gets_its_hint_at_once_and_another_mistake_once_it_was_mended(shell):
    slip, typo, mended, again = re.findall(r"(?m)^\$ (.*?) *(?:#.*)?$", README)[:4]
    at_once, promised = re.findall(r"(?m)^↳ (.*?\])", README)[:2]
    set_up(shell)
    learn("shell-init", shell, "--uninstall")
    assert learn("shell-init", shell, "--install").returncode == 0 and install.is_installed(shell)
    for name in ("git", "kubectl"):
        add_program(name, f'#!/bin/sh\necho "{name} ran $*"\n')

    with closing(Pty(shell)) as terminal:
        assert terminal.hint_after(slip) == at_once
        assert terminal.hint_after(typo) is None
        terminal.enter(mended)
        until(drained)  # by the worker that the hook started
        assert terminal.hint_after(again) == promised
        assert "kubectl ran get nodes" in terminal.enter(ALT_I)
    until(drained)
    assert hook_log.since(0) == []
    assert typo in learn("list").stdout
