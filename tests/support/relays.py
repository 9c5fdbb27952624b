"""Real shells under the relay, and what can be seen of them from outside."""

import os
import re
import sys
from pathlib import Path

import pytest
from terminals import SHELLS, Pty, set_up, stored, until

from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.shells import install

every_shell = pytest.mark.parametrize("shell", SHELLS)
needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="it looks into /proc")
# Under bash, zsh and fish alike.
REPORT = "sh -c 'echo \"relay=[$LEARN_TUI_RELAYED] tty=[$(tty)] shell=[$PPID]\"'"


class Relayed(Pty):
    def facts(self):
        """The relay's process and folder if this terminal is one's, and the shell's process."""
        found = re.search(r"relay=\[([^$]*?)\] tty=\[(/.*?)\] shell=\[(\d+)", self.enter(REPORT))
        terminal, pid, folder = found[1].split(":", 2) if found[1] else ("", 0, "")
        return (int(pid), folder, int(found[3])) if terminal == found[2] else (0, "", int(found[3]))

    def relay(self):
        return self.facts()[0]

    def error_of(self, line):
        self.enter(line)
        return error_of(line)

    def await_text(self, text):
        self.child.expect_exact(text.encode())

    def restarted(self):
        """Wait for the first prompt of a new shell in this terminal."""
        self.drawn = 0
        return self.next_prompt()


def error_of(line):
    return until(lambda: [it for it in stored() if it.command == line])[-1].error_output


def set_up_relay(shell, before="", after=""):
    set_up(shell, before, after)
    install.install(Workspace(), shell, relay=True)


def children(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return [int(it) for task in tasks for it in (task / "children").read_text().split()]


def helper_of(relay):
    def started():
        return [it for it in children(relay) if b"shell-helper" in command_line(it)[-14:]]

    return until(lambda: [it for it in started() if os.getsid(it) == it])[0]


def command_line(pid):
    return Path(f"/proc/{pid}/cmdline").read_bytes()


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True
