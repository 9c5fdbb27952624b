"""A caller that outlives a request hands over its folder, environment and error text."""

import subprocess
import sys
from importlib.resources import files

from command_line import data, learn
from terminals import add_program

from learn_tui.core.capture import shell_session, spool
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.shells import SHELLS
from learn_tui.core.shells.answers import answer, parse_request


def ask(folder, command, error_text="", **environment):
    fields = ["1", "zsh", "zsh-1-1", "Alt-I", "9", str(folder), "0", "", "", command]
    said = []
    answer(Workspace(str(folder)), parse_request(fields), error_text, environment, said.append)
    return "".join(said).splitlines()


def test_every_shell_has_a_script_and_every_script_a_shell():
    names = [file.name for file in files("learn_tui.core.shells").iterdir()]
    assert {name[5:] for name in names if name.startswith("hook.")} == set(SHELLS)


def test_the_error_text_and_folder_given_are_spooled_and_answered(home):
    error = "fatal: the parcel {} has no target"
    taught = data("capture", "ship out", "--error", error.format("apples"), "--exit-code", 9)
    learn("correct", taught["id"], "--correction", "ship out --target apples")
    (folder := home / "elsewhere").mkdir()
    marker, _, hint, fix = ask(folder, "ship out", error.format("pears"), NO_COLOR="1")
    assert (hint, fix) == ("↳ ship out --target pears  [Alt-I]", "ship out --target pears")
    assert marker == shell_session.marker("zsh-1-1") and shell_session.is_awaiting("zsh-1-1")
    (run,) = (entry.run for entry in map(spool.read, spool.waiting()) if not entry.hint)
    assert (run.cwd, run.output) == (str(folder), error.format("pears"))


def test_programs_are_looked_for_on_the_path_given(home):
    learn("correction", "--original", "oldship", "--corrected", "newship")
    add_program("newship", "")
    assert ask(home, "oldship out", PATH=str(home / "bin"))[3] == "newship out"
    assert len(ask(home, "oldship out", PATH=str(home))) == 1


def test_a_spool_that_cannot_be_written_to_does_not_cost_the_hint(home):
    learn("correction", "--original", "oldship", "--corrected", "newship")
    add_program("newship", "")
    (home / spool.folder()).parent.mkdir(parents=True, exist_ok=True)
    (home / spool.folder()).write_text("")
    assert ask(home, "oldship out", PATH=str(home / "bin"))[3] == "newship out"


def test_the_relays_helper_has_loaded_what_a_hint_needs(home):
    code = """
import sys
from learn_tui.core.shells import answers, relayed
relayed.rehearse()
loaded = set(sys.modules)
error = "git: 'brnach' is not a git command.\\n\\nThe most similar command is\\n\\tbranch"
request = answers.Request("bash", "", answers.Run("git brnach", 1, cwd=sys.argv[1]), 0, "")
answers.answer(answers.Workspace(), request, error, {}, print)
print("late:", [name for name in sys.modules.keys() - loaded if name.startswith("learn_tui")])
"""
    done = subprocess.run([sys.executable, "-c", code, home], capture_output=True, text=True)
    assert "git branch" in done.stdout and done.stdout.endswith("late: []\n")
