import subprocess
from pathlib import Path

import pexpect
import pytest
from command_line import PROGRAM
from relays import every_shell

from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.shells import install


def init(*words):
    command = [PROGRAM, "shell-init", *words]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode


def files(home):
    found = (path for path in home.rglob("*") if path.is_file() and ".cache" not in path.parts)
    return {path: path.read_bytes() for path in found}


@every_shell
@pytest.mark.parametrize("text", [None, b"", b"a", b"#!/bin/sh", b"a \\\n", b"\xe9\r\nb\r\n\n"])
def test_uninstalling_leaves_every_file_as_it_was(shell, text, home):
    for path in (install.rc_path(shell), *install.relay_files(shell), home / ".profile"):
        if text is not None:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(text)
    before = files(home)
    assert install.install(Workspace(), shell, relay=True).changed
    assert not install.install(Workspace(), shell).changed
    assert install.has_relay(shell)
    install.uninstall(shell)
    assert files(home) == before


def test_sh_passes_over_the_line_in_a_profile(home):
    (home / ".profile").write_text("echo read\n")
    install.install(Workspace(), "bash", relay=True)
    assert (home / ".profile").read_text().startswith("if ")
    done = subprocess.run(["sh", "-ec", ". ~/.profile"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("read\n", "")


def test_a_script_gets_the_relay_only_by_naming_it():
    for flags, wanted in (([], False), (["--relay"], True), ([], True), (["--no-relay"], False)):
        assert init("zsh", "--install", *flags) == 0
        assert install.has_relay("zsh") == wanted
    assert init("zsh", "--relay") == init("zsh", "--install", "--relay", "--no-relay") == 2


@pytest.mark.parametrize(("reply", "wanted"), [("", True), ("n", False)])
def test_a_person_is_asked(reply, wanted):
    child = pexpect.spawn(str(PROGRAM), ["shell-init", "zsh", "--install"], timeout=60)
    child.expect_exact("[Y/n]")
    child.sendline(reply)
    child.expect(pexpect.EOF)
    assert (install.is_installed("zsh"), install.has_relay("zsh")) == (True, wanted)
