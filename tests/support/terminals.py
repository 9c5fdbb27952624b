"""Real interactive shells, on a bare pty or in a tmux server of the test's own."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pexpect
import pytest
from command_line import PROGRAM

from learn_tui.core import worker
from learn_tui.core.capture import spool
from learn_tui.core.learnings import catalog
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.shells import install
from learn_tui.core.text import without_escapes

SHELLS = install.SHELLS
PATIENCE = 60
ALT_I = "\x1bi"
# Each prompt has its own number, so a redrawn prompt is never taken for the next.
PROMPTS = {
    "bash": "drawn=0 PS1='<$((++drawn)):$?> '",
    "zsh": "setopt prompt_subst; count() { ((++drawn)) }; precmd_functions+=(count)\n"
    "PS1='<$drawn:%?> '",
    "fish": "set -g fish_greeting; set -g drawn 0; set -g fish_autosuggestion_enabled 0\n"
    "function tally --on-event fish_prompt; set -g drawn (math $drawn + 1); end\n"
    "function fish_prompt; printf '<%s:%s> ' $drawn $status; end",
}
# It fails as `git push` does on a new branch, unless it is told the target.
SHIP = """#!/bin/sh
shift
case "$*" in
*--target*) echo "shipped $*" ;;
*) echo "fatal: the parcel $1 has no target" >&2; exit 9 ;;
esac
"""


def require(program):
    if not shutil.which(program):
        if os.environ.get("CI") == "true":
            pytest.fail(f"{program} is not installed")
        pytest.skip(f"{program} is not installed")


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (met := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return met


def drained():
    # Trying the lock takes it for a moment, and a worker that starts just then gives up.
    if spool.waiting():
        return False
    return not os.path.isdir(spool.folder()) or not spool.is_being_drained()


def stored():
    """Every learning, oldest first, once the hooks' own worker has finished."""
    until(drained)
    worker.refresh(workspace := Workspace())
    return catalog.learnings(workspace, catalog.Filter())[::-1]


def commands():
    return [learning.command for learning in stored()]


def files_holding(text):
    until(drained)
    everything = (path for path in Path.home().rglob("*") if path.is_file())
    return [path for path in everything if text.encode() in path.read_bytes()]


def add_program(name, text):
    path = Path.home() / "bin" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def configure(text):
    path = Path.home() / ".config/learn-tui/config.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def set_up(shell, before="", after=""):
    """Write an rc file as a user would have it, with our line between `before` and `after`."""
    require(shell)
    add_program("ship", SHIP)
    rc_file = Path(install.rc_path(shell))
    rc_file.parent.mkdir(parents=True, exist_ok=True)
    # Without this folder, fish starts by parsing every manual page.
    (Path.home() / ".local/share/fish/generated_completions").mkdir(parents=True, exist_ok=True)
    (Path.home() / ".cache/fish/generated_completions").mkdir(parents=True, exist_ok=True)
    rc_file.write_text(f"{PROMPTS[shell]}\n{before}\n")
    install.install(Workspace(), shell)
    rc_file.write_text(f"{rc_file.read_text()}{after}\n")


def environment(**changes):
    path = os.pathsep.join([f"{Path.home()}/bin", os.path.dirname(PROGRAM), os.environ["PATH"]])
    usual = {"PATH": path, "LC_ALL": "C.UTF-8", "LEARN_TUI_HOOK_DEADLINE": str(PATIENCE)}
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("HIST", "PROMPT_"))}
    return inherited | usual | {"skip_global_compinit": "1"} | changes


class Terminal:
    drawn = 0
    status = 0
    """What the latest prompt showed for the exit code."""

    def enter(self, line):
        """Type a line, and return what was shown up to the next prompt."""
        self.press(line + "\r")
        return self.next_prompt()

    def hint_after(self, line):
        hints = re.findall("↳ (.*)", self.enter(line))
        assert len(hints) <= 1
        return hints[0].strip() if hints else None

    def teach(self):
        self.enter("ship out apples")
        self.enter("ship out apples --target apples")
        until(lambda: stored()[-1].correction)


class Pty(Terminal):
    def __init__(self, shell, *options, **variables):
        # fish 4 waits for a real terminal's answers unless it knows that there is none.
        variables = {"TERM": "dumb" if shell == "fish" else "xterm"} | variables
        self.child = pexpect.spawn(
            shell, [*options, "-i"], env=environment(**variables), dimensions=(50, 200)
        )
        self.child.timeout, self.child.delaybeforesend = PATIENCE, None
        self.greeting = self.next_prompt()

    def press(self, keys):
        self.child.send(keys if isinstance(keys, bytes) else keys.encode())

    def next_prompt(self):
        self.drawn += 1
        self.child.expect(rf"<{self.drawn}:(\d+)> ".encode())
        self.status, self.raw = int(self.child.match[1]), self.child.before
        return without_escapes(self.raw.decode(errors="replace"))

    def close(self):
        self.child.close(force=True)


class Tmux(Terminal):
    def __init__(self, shell, width=100):
        require("tmux")
        self._folder = tempfile.TemporaryDirectory(dir="/tmp")  # a socket's path must be short
        size = ("-x", str(width), "-y", "50")
        start = f"export PATH={shlex.quote(environment()['PATH'])}; exec {shell} -i"
        self._tmux("-f", os.devnull, "new-session", "-d", *size, "/bin/sh", "-c", start)
        self.next_prompt()

    def _tmux(self, *arguments):
        words = ["tmux", "-u", "-S", f"{self._folder.name}/socket", *arguments]
        done = subprocess.run(words, env=environment(), capture_output=True, check=True)
        return done.stdout.decode()

    def screen(self):
        return self._tmux("capture-pane", "-p", "-J", "-S", "-")

    def press(self, keys):
        self._tmux("send-keys", "-H", *(f"{byte:x}" for byte in keys.encode()))

    def next_prompt(self):
        self.drawn += 1
        found = until(lambda: re.search(rf"<{self.drawn}:(\d+)>", self.screen()))
        self.status = int(found[1])
        return found.string[: found.start()].rpartition(f"<{self.drawn - 1}:")[2]

    def close(self):
        self._tmux("kill-server")
        self._folder.cleanup()
