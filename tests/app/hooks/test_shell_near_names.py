from pathlib import Path

import pytest
from terminals import SHELLS, Pty, add_program, drained, files_holding

FUNCTION = {"fish": "function launch; true; end"}


@pytest.mark.parametrize("shell", SHELLS)
def test_a_first_slip_is_mended_from_the_shells_own_names(start, shell):
    terminal = start(Pty, shell)
    terminal.enter("alias deploy='echo done'")
    terminal.enter(FUNCTION.get(shell, "launch() { true; }"))
    assert terminal.hint_after("delpoy now").startswith("deploy now ")
    assert terminal.hint_after("luanch").startswith("launch ")
    assert terminal.hint_after("ulimti -n").startswith("ulimit -n ")
    Path("docs").mkdir()
    assert terminal.hint_after("cd dcos").startswith("cd docs ")


@pytest.mark.parametrize("shell", SHELLS)
def test_the_shells_history_vouches_for_a_program_and_is_not_kept(start, shell):
    terminal = start(Pty, shell)
    add_program("quernstone", "#!/bin/sh\n")
    add_program("millwheel", "#!/bin/sh\n")
    terminal.enter("quernstone unheard-of-word")
    assert terminal.hint_after("quernsone").startswith("quernstone ")
    assert terminal.hint_after("millweel") is None
    drained()
    assert not [it for it in files_holding("unheard-of-word") if "history" not in str(it)]
