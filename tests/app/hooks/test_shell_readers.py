"""Each terminal that can be asked, as the real program. One that is missing is skipped."""

import contextlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pexpect
import pytest
from terminals import PATIENCE, SHELLS, add_program, environment, set_up, stored, until

from learn_tui.core.shells import readers

# The prompt leaves a line in a file, since these programs' own drawing is not to be parsed.
COUNTING = {
    "bash": "PS1='> ' PROMPT_COMMAND+=('echo >>~/prompts')",
    "zsh": "PS1='> ' RPROMPT=right; note() { echo >>~/prompts }; precmd_functions+=(note)",
    "fish": "function note --on-event fish_prompt; echo >>~/prompts; end",
}
ZELLIJ = "show_startup_tips false\nshow_release_notes false\nsession_serialization false\n"
HOSTS = {
    "tmux": "tmux -u -f /dev/null -S {folder}/tmux new-session {shell}",
    "screen": "screen -U -q -c /dev/null {shell}",
    "zellij": "env SHELL={shell} zellij --config {folder}/zellij.kdl",
    "atuin": "atuin pty-proxy --shell {shell}",
}
LONG = "x" * 130


class Hosted:
    """A shell inside real programs, the outermost of which runs on a pty."""

    def __init__(self, folder, shell, *hosts, kitty=None):
        needed = [*hosts, *(("kitty", "xvfb-run") if kitty else ())]
        if missing := [name for name in needed if not shutil.which(name)]:
            pytest.skip(f"{missing[0]} is not installed")
        set_up(shell, after=f"{COUNTING[shell]}\necho begun")
        add_program("moan", f"#!/bin/sh\nprintf '\\033[31mno\\033[0m ‘%s’\\n{LONG}\\n' $1; exit 3")
        (Path.home() / ".config/atuin").mkdir(parents=True)
        (Path.home() / ".config/atuin/config.toml").write_text("update_check = false")
        Path(folder, "zellij.kdl").write_text(ZELLIJ)
        self.folder, self.kitty, line = folder, kitty, f"{shell} -i"
        for number, host in enumerate(reversed(hosts)):
            add_program(f"inner{number}", f"#!/bin/sh\nSHELL=/bin/sh exec {line}")
            line = HOSTS[host].format(folder=folder, shell=Path.home() / f"bin/inner{number}")
        if kitty:
            line = f"xvfb-run -a kitty -c NONE -o update_check_interval=0 {kitty} {line}"
        places = dict.fromkeys(("SCREENDIR", "ZELLIJ_SOCKET_DIR", "TMPDIR"), folder)
        self.variables = environment(TERM="xterm", XDG_RUNTIME_DIR=folder, **places)
        self.child = pexpect.spawn("sh", ["-c", line], env=self.variables, dimensions=(24, 100))
        self.child.timeout = PATIENCE
        if "zellij" in hosts:  # it takes no keys and no questions until it has drawn the pane
            self.child.expect("begun")

    def prompts(self):
        with contextlib.suppress(pexpect.TIMEOUT):
            self.child.read_nonblocking(2**20, 0.01)
        return len(path.read_text()) if (path := Path.home() / "prompts").exists() else 0

    def press(self, keys):
        if self.kitty:
            words = ["kitty", "@", "--to", f"unix:{self.folder}/kitty", "send-text", keys]
            subprocess.run(words, env=self.variables, check=True)
        else:
            self.child.send(keys)

    def enter(self, line):
        before = until(self.prompts)
        self.press(line + "\r")
        until(lambda: self.prompts() > before)

    def close(self):
        self.press("\x15exit\r")
        self.child.expect(pexpect.EOF)
        self.child.close()


@pytest.fixture
def hosted():
    opened = []
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # a socket's path must be short

        def start(shell, *hosts):
            remote = f"-o allow_remote_control=socket-only --listen-on unix:{folder}/kitty"
            in_kitty = hosts[0] == "kitty"
            opened.append(Hosted(folder, shell, *hosts[in_kitty:], kitty=in_kitty and remote))
            return opened[-1]

        yield start
        for each in opened:
            each.close()


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("host", ["screen", "zellij", "kitty", "atuin"])
def test_the_error_text_is_read_with_its_long_lines_whole(hosted, host, shell):
    terminal = hosted(shell, host)
    terminal.enter("echo earlier")
    terminal.enter("moan apples")
    assert [it.error_output for it in stored()] == [f"no ‘apples’\n{LONG}"]


@pytest.mark.parametrize(
    "hosts", [("tmux", "screen"), ("screen", "tmux"), ("atuin", "tmux"), ("zellij", "screen")]
)
def test_of_two_terminals_the_inner_one_is_read(hosted, hosts):
    terminal = hosted("bash", *hosts)
    terminal.enter("moan apples")
    assert [it.error_output for it in stored()] == [f"no ‘apples’\n{LONG}"]


@pytest.mark.parametrize("outer", ["tmux", "screen"])
def test_behind_atuins_proxy_the_outer_scrollback_is_read(hosted, outer):
    terminal = hosted("bash", outer, "atuin")
    terminal.enter("seq 40; moan apples")
    assert stored()[0].error_output.split("\n") == [*map(str, range(1, 41)), "no ‘apples’", LONG]


@pytest.mark.parametrize("host", ["tmux", "screen", "zellij", "kitty", "atuin"])
def test_a_terminal_that_only_inherits_the_variables_has_no_reader(hosted, host):
    code = f"from {readers.__name__} import *; print(getattr(reader_here(), 'program', None))"
    add_program("which-reader", f"#!/bin/sh\n{sys.executable} -c {shlex.quote(code)} >>~/said")
    terminal = hosted("bash", host)
    terminal.enter("which-reader")
    terminal.enter(f"{sys.executable} -c 'import pty; pty.spawn(\"which-reader\")'")
    assert (Path.home() / "said").read_text().split() == [host, "None"]


def test_another_pane_of_zellij_is_not_taken_for_this_one(hosted):
    terminal = hosted("bash", "zellij")
    add_program("decoy", "#!/bin/sh\necho '> leave'; echo private; touch ~/shown; read x")
    add_program(
        "leave",
        "#!/bin/sh\nzellij run -c -- decoy; until [ -e ~/shown ]; do sleep .1; done; exit 3",
    )
    terminal.enter("leave")
    assert [(it.command, it.error_output) for it in stored()] == [("leave", "")]
    terminal.press("\r")
    listing = ["zellij", "action", "list-clients"]
    ask = {"env": terminal.variables, "capture_output": True, "text": True}
    until(lambda: terminal.prompts() and "terminal_0" in subprocess.run(listing, **ask).stdout)


def test_without_proc_a_process_is_looked_up_with_ps(monkeypatch):
    known = readers._process(os.getpid())
    monkeypatch.setattr(readers, "_has_proc", lambda: False)
    assert readers._process(os.getpid()) == known
    assert known[0] == os.getppid()
