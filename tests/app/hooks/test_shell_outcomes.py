"""What becomes of a hint: it is counted, ranked, silenced, stopped, or passed for the next."""

import pytest
from command_line import data, learn
from terminals import ALT_I, SHELLS, Pty, Tmux, add_program, configure, files_holding, stored, until

from learn_tui.core.learnings import prune
from learn_tui.core.learnings.learning import GLOBAL
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest.outcomes import IGNORED_TOO_OFTEN

# Its own advice is one candidate, and what `teach` makes it learn is another.
SORT = """#!/bin/sh
case "$1" in
status|--all) echo "did $*" ;;
*) printf "sortit: '%s' is not a sortit command.\\n\\nDid you mean this?\\n\\tstatus\\n" $1; exit 1
esac
"""
LEARNED, ADVISED = "sortit --all stauts", "sortit status"


def counts():
    return tuple(data("stats")["hints"][name] for name in ("shown", "taken", "worked", "prevented"))


@pytest.fixture
def two_fixes(start):
    def opened(shell):
        terminal = start(Tmux, shell)
        add_program("sortit", SORT)
        error = "sortit: 'stauts' is not a sortit command.\n\nDid you mean this?\n\tstatus"
        taught = data("capture", "sortit stauts", "--error", error, "--exit-code", 1)
        learn("correct", taught["id"], "--correction", LEARNED)
        assert terminal.hint_after("sortit stauts") == f"{LEARNED}  [Alt-I]"
        return terminal

    return opened


@pytest.mark.parametrize("shell", SHELLS)
def test_a_hint_counts_as_taken_by_the_key_or_by_retyping(start, shell):
    terminal = start(Tmux, shell)
    terminal.teach()
    assert counts() == (0, 0, 0, 0)
    terminal.enter("ship out pears")
    terminal.enter(ALT_I)
    assert counts() == (1, 1, 1, 0)
    terminal.enter("ship out plums")
    terminal.enter("echo thinking")
    terminal.enter("ship  out plums --target 'plums'")
    assert counts() == (2, 2, 2, 0)
    terminal.enter("ship out figs")
    terminal.enter("learn-tui fix")
    add_program("ship", "#!/bin/sh\necho closed; exit 2")
    terminal.enter(ALT_I)
    assert counts() == (3, 3, 2, 0)


@pytest.mark.parametrize("shell", SHELLS)
def test_each_press_of_the_key_gives_the_next_candidate(two_fixes, shell):
    terminal = two_fixes(shell)
    assert f"[{ADVISED}]" in terminal.enter(f"echo '[{ALT_I * 2}]'")
    assert f"[{LEARNED}]" in terminal.enter(f"echo '[{ALT_I * 3}]'")
    assert f"[{ADVISED}]" in terminal.enter(f"echo '[{ALT_I * 4}]'")
    assert "did status" in terminal.enter(ALT_I * 2)
    assert counts() == (2, 1, 1, 0)


@pytest.mark.parametrize("shell", SHELLS)
def test_the_picker_puts_its_choice_on_the_key(two_fixes, shell):
    terminal = two_fixes(shell)
    terminal.press("learn-tui fix --pick\r")
    until(lambda: f"2 its own advice: {ADVISED}" in terminal.screen())
    terminal.press("\x1b[B")
    until(lambda: "› 2" in terminal.screen())
    assert terminal.hint_after("") == f"its own advice: {ADVISED}  [Alt-I]"
    assert "› 2" not in terminal.screen()
    assert "did status" in terminal.enter(ALT_I)


def test_the_picker_can_be_left(two_fixes):
    terminal = two_fixes("bash")
    terminal.press("learn-tui fix --pick\r")
    until(lambda: "› 1" in terminal.screen())
    terminal.press("\x1b")
    terminal.next_prompt()
    assert terminal.status == 130
    assert "did --all" in terminal.enter(ALT_I)


@pytest.mark.parametrize("shell", SHELLS)
def test_a_wrong_hint_stops_whatever_its_source_until_that_is_undone(two_fixes, shell, home):
    terminal = two_fixes(shell)
    assert "fix --wrong --undo" in terminal.enter("learn-tui fix --wrong")
    assert "[]" in terminal.enter(f"echo '[{ALT_I}]'")
    assert terminal.hint_after("sortit stauts") == f"its own advice: {ADVISED}  [Alt-I]"
    terminal.enter("learn-tui fix --wrong")
    stored()
    for database in list(home.rglob("*.sqlite3*")):
        database.unlink(missing_ok=True)
    stored()
    assert terminal.hint_after("sortit stauts") is None
    terminal.enter("learn-tui fix --wrong --undo")
    assert terminal.hint_after("sortit stauts") == f"its own advice: {ADVISED}  [Alt-I]"


def test_a_hint_that_keeps_being_ignored_falls_silent_until_it_is_taken(start):
    terminal = start(Tmux, "zsh")
    terminal.teach()
    for number in range(IGNORED_TOO_OFTEN):
        assert terminal.hint_after(f"ship out box{number}")
        stored()
    assert terminal.hint_after("ship out pears") is None
    assert "ship out pears --target pears" in terminal.enter("learn-tui fix")
    terminal.enter("ship out pears --target pears")
    stored()
    assert terminal.hint_after("ship out plums")


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("unrecorded", ["unlucky", " ship out secrets; unlucky"])
def test_a_failure_that_is_not_recorded_clears_the_key(start, shell, unrecorded):
    configure("[learnings.ignore]\ncommands = ['unlucky*']\n")
    terminal = start(Tmux, shell, before="HISTCONTROL=ignorespace" if shell == "bash" else "")
    add_program("unlucky", "#!/bin/sh\nexit 1")
    terminal.teach()
    assert terminal.hint_after("ship out pears")
    terminal.enter(unrecorded)
    assert "[]" in terminal.enter(f"echo '[{ALT_I}]'")


@pytest.mark.parametrize("how", ["delete", "prune"])
def test_a_deleted_failure_leaves_the_record_of_hints(start, how):
    terminal = start(Pty, "bash")
    taught = data("capture", "shpi out apples", "--exit-code", 127)
    learn("correct", taught["id"], "--correction", "ship out apples")
    assert terminal.hint_after("shpi out rhubarb")

    def in_record():
        return [path for path in files_holding("rhubarb") if path.name.startswith("hints")]

    assert in_record()
    if how == "delete":
        data("delete", stored()[-1].id)
    else:
        going = prune.preview(Workspace(), GLOBAL, -60, include_corrected=False).going
        assert prune.carry_out(Workspace(), going).deleted
    assert not in_record()
    assert counts()[0] == 1
