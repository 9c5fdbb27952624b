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
def test_a_typo_mended_once_gets_its_hint_and_the_key_types_it(shell):
    typo, mended, again = re.findall(r"(?m)^\$ (g[it]{2} .*?) *(?:#.*)?$", README)[:3]
    promised = re.search(r"(?m)^↳ (.*?\])", README)[1]
    set_up(shell)
    learn("shell-init", shell, "--uninstall")
    assert learn("shell-init", shell, "--install").returncode == 0 and install.is_installed(shell)
    add_program("git", '#!/bin/sh\necho "git ran $*"\n')

    with closing(Pty(shell)) as terminal:
        terminal.enter(typo)
        terminal.enter(mended)
        until(drained)  # by the worker that the hook started
        assert terminal.hint_after(again) == promised
        assert "git ran log --oneline" in terminal.enter(ALT_I)
    until(drained)
    assert hook_log.since(0) == []
    assert typo in learn("list").stdout
