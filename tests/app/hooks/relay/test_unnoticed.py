"""A shell under the relay behaves as one without it."""

import hashlib
import os
import random
import re
import shutil
import signal
import threading
from pathlib import Path

import pexpect
import pytest
from relays import REPORT, error_of, every_shell, has_ended, needs_proc, set_up_relay
from terminals import add_program, commands, environment, files_holding, require, until

from learn_tui.core.shells import install

pytestmark = every_shell
FIRST_FILES = {
    "bash": [".bash_profile"],
    "zsh": [".zshenv", ".zprofile", ".zlogin"],
    "fish": [".config/fish/conf.d/mine.fish"],
}
IS_LOGIN = {"bash": "shopt -q login_shell", "zsh": "[[ -o login ]]", "fish": "status is-login"}
SURROUNDINGS = """#!/bin/sh
{ env | grep -v ^LEARN_TUI_ | sort; umask; ulimit -a; stty -a; ls /dev/fd
  grep ^SigBlk /proc/self/status; ps -o args= -p $PPID; } > "$1"
"""


def with_profiles(shell, home):
    for name in FIRST_FILES[shell]:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(f'echo {name} >> ~/ran\nexport GROWS="$GROWS:x"\numask 027\n')
    if shell == "bash":
        with open(home / ".bash_profile", "a") as profile:
            profile.write(". ~/.bashrc\necho rest >> ~/ran\n")
        (home / ".bash_logout").write_text("echo logout >> ~/ran\n")
    (home / ".zlogout").write_text("echo logout >> ~/ran\n")


@pytest.mark.parametrize("options", [(), ("-l",)])
def test_the_start_and_the_end_are_as_without_it(relayed, shell, options, home):
    with_profiles(shell, home)
    set_up_relay(shell, "echo before >> ~/ran; ulimit -n 500", "echo after >> ~/ran")
    add_program("surroundings", SURROUNDINGS)
    seen = []
    for switch in ("0", "1"):
        terminal = relayed(shell, *options, LEARN_TUI_RELAY=switch, SHELL="/bin/odd", SHLVL="4")
        assert bool(terminal.relay()) == (switch == "1")
        terminal.enter("~/bin/surroundings ~/seen")
        terminal.enter(IS_LOGIN[shell])
        assert (terminal.status == 0) == bool(options)
        terminal.press("exit 42\r")
        terminal.child.expect(pexpect.EOF)
        assert terminal.child.wait() == 42
        ran, surroundings = ((home / name).read_text().splitlines() for name in ("ran", "seen"))
        seen.append([terminal.greeting, *ran, *surroundings])
        (home / "ran").unlink()
    assert seen[0] == seen[1]
    assert seen[1].count("before") == 1


@needs_proc
def test_commands_inherit_none_of_the_signals_that_it_ignores(relayed, shell):
    ignored = re.search(r"SigIgn:\s+(\w+)", relayed(shell).enter("cat /proc/self/status"))[1]
    assert int(ignored, 16) % 2**31 == 0  # the C library keeps those above for itself


def test_a_killed_shell_is_seen_as_killed(relayed, shell):
    terminal = relayed(shell)
    _, folder, pid = terminal.facts()
    os.kill(pid, signal.SIGKILL)
    terminal.child.expect(pexpect.EOF)
    terminal.child.wait()
    assert terminal.child.signalstatus == signal.SIGKILL
    assert folder and not os.path.exists(folder)


def test_every_byte_comes_through_and_none_is_added(relayed, shell, home):
    data = random.Random(1).randbytes(300_000) + b"\x1b]6973;1;b\x07\x1b"
    (home / "data").write_bytes(data)
    add_program("dump", "#!/bin/sh\nstty -opost; cat ~/data; stty opost\n")
    shown = []
    for switch in "01":
        terminal = relayed(shell, LEARN_TUI_RELAY=switch)
        terminal.enter("dump")
        shown.append(terminal.raw[terminal.raw.index(data) :])
        assert terminal.raw.count(b"6973") == 1
    assert shown[0] == shown[1]


def test_a_resize_reaches_the_running_program(relayed, shell):
    add_program(
        "sizes",
        "#!/bin/sh\ntrap 'stty size; exit' WINCH\nstty size\nwhile sleep 0.05; do :; done\n",
    )
    terminal = relayed(shell)
    terminal.press("sizes\r")
    terminal.await_text("50 200")
    terminal.child.setwinsize(31, 97)
    assert "31 97" in terminal.next_prompt()


def test_ctrl_c_stops_a_flood_and_ctrl_z_and_fg_work(relayed, shell):
    add_program("asks", '#!/bin/sh\necho waiting\nread word\necho "got $word"\n')
    terminal = relayed(shell)
    terminal.press("yes flood\r")
    terminal.await_text("flood\r\nflood\r\n")
    terminal.press("\x03")
    terminal.next_prompt()
    assert terminal.status == 130
    terminal.press("asks\r")
    terminal.await_text("waiting")
    terminal.press("\x1a")
    terminal.next_prompt()
    assert "asks" in terminal.enter("jobs")
    terminal.press("fg\r")
    terminal.await_text("asks")
    assert "got it" in terminal.enter("it")
    assert commands() == []


@needs_proc
@pytest.mark.parametrize("how", ["closed", "signalled"])
def test_a_hang_up_ends_the_shell_its_job_and_the_relay(relayed, shell, how, home):
    add_program("lingers", "#!/bin/sh\necho $$ > ~/job\necho lingering\nexec sleep 600\n")
    terminal = relayed(shell, before="echo rc >> ~/ran")
    relay, folder, pid = terminal.facts()
    terminal.press("lingers\r")
    terminal.await_text("lingering")
    if how == "closed":
        terminal.child.ptyproc.fileobj.close()
    else:
        os.kill(terminal.child.pid, signal.SIGHUP)
    everything = (relay, pid, int((home / "job").read_text()), terminal.child.pid)
    until(lambda: all(map(has_ended, everything)))
    assert not os.path.exists(folder)
    assert (home / "ran").read_text() == "rc\n"


def test_a_job_left_behind_does_not_hold_the_terminal_open(relayed, shell):
    terminal = relayed(shell)
    terminal.enter("sh -c 'trap \"\" HUP; while printf . ; do sleep 0.1; done &'")
    terminal.press("exit 3\r")
    terminal.child.expect(pexpect.EOF)
    assert terminal.child.wait() == 3


def test_exec_and_a_nested_shell_keep_the_one_relay(relayed, shell):
    terminal = relayed(shell)
    relay = terminal.relay()
    for number, line in enumerate((f"exec {shell}", shell)):
        terminal.press(line + "\r")
        terminal.restarted()
        assert terminal.relay() == relay != 0
        assert f"parcel p{number} has" in terminal.error_of(f"ship out p{number}")


@needs_proc
def test_a_shell_with_an_emptied_environment_starts_no_second_relay(relayed, shell):
    terminal = relayed(shell)
    outer = re.search(r"tty=\[(/.*?)\]", terminal.enter(REPORT))[0]
    terminal.press(f"env -u LEARN_TUI_RELAYED {shell}\r")
    terminal.restarted()
    assert f"relay=[] {outer}" in terminal.enter(REPORT)


def test_keys_typed_ahead_of_the_start_and_of_a_hint_arrive(relayed, shell, monkeypatch):
    set_up_relay(shell)
    spawn = pexpect.spawn

    def eager(*arguments, **options):
        child = spawn(*arguments, **options)
        os.write(child.child_fd, b"echo early$HOME\r")
        return child

    monkeypatch.setattr(pexpect, "spawn", eager)
    terminal = relayed(shell)
    assert f"early{Path.home()}" in terminal.next_prompt()
    terminal.press("ship out figs\recho late$HOME\r")
    terminal.next_prompt()
    assert f"late{Path.home()}" in terminal.next_prompt()
    assert terminal.relay()


def test_a_megabyte_paste_arrives_whole_while_it_is_shown(relayed, shell, home):
    pasted = random.Random(2).randbytes(2**19).hex().encode()
    add_program(
        "takes",
        "#!/bin/sh\nstty -icanon\necho ready\nhead -c 1048576 | tee pasted\nstty icanon\n",
    )
    terminal = relayed(shell)
    terminal.press("takes\r")
    terminal.await_text("ready")
    terminal.child.searchwindowsize, terminal.child.maxread = 70_000, 65_536
    threading.Thread(target=terminal.press, args=[pasted], daemon=True).start()
    terminal.next_prompt()
    assert hashlib.sha1((home / "pasted").read_bytes()).digest() == hashlib.sha1(pasted).digest()


def test_nothing_that_is_typed_is_kept(relayed, shell):
    add_program(
        "login",
        '#!/bin/sh\nprintf "Name: "; read name\nstty -echo; printf "Word: "; read word </dev/tty\n'
        'stty echo; echo "refused ${#name} ${#word}"; exit 4\n',
    )
    terminal = relayed(shell)
    terminal.press("login\r")
    terminal.await_text("Name: ")
    terminal.press("marigold\r")
    terminal.await_text("marigold\r\nWord: ")
    assert "opensesame" not in terminal.enter("opensesame")
    assert error_of("login") == "Name: Word: refused 8 10"
    assert files_holding("opensesame") == files_holding("marigold") == []


@pytest.mark.parametrize(
    ("program", "keys"),
    [("vim -u NONE -i NONE -n notes", ":q\r"), ("less notes", "q"), ("fzf < notes", "\x1b")],
)
def test_a_full_screen_program_works_and_leaves_nothing(relayed, shell, program, keys, home):
    if not shutil.which(program.split()[0]):
        pytest.skip("it is not installed")
    (home / "notes").write_text("confidential\n")
    add_program("edit", f"#!/bin/sh\necho opening\nTERM=xterm {program}\necho aborted\nexit 5\n")
    terminal = relayed(shell, LESS="")
    terminal.press("edit\r")
    terminal.await_text("confidential")
    terminal.press(keys)
    terminal.next_prompt()
    assert error_of("edit").split() == ["opening", "aborted"]


def test_tmux_inside_it_is_read_by_its_own_reader(relayed, shell, tmp_path_factory):
    require("tmux")
    terminal = relayed(shell)
    socket = tmp_path_factory.mktemp("t") / "s"
    terminal.press(f"env TERM=xterm tmux -u -f /dev/null -S {socket} new 'exec {shell}'\r")
    try:
        terminal.await_text("<1:0>")
        terminal.press(f"{REPORT} > ~/report; ~/bin/ship out limes\r")
        until(lambda: commands())
        found = re.match(r"relay=\[(.*?):.* tty=\[(.*?)\]", Path("report").read_text())
        assert found[1] != found[2]
        assert "parcel limes" in error_of(commands()[0])
    finally:
        pexpect.run(f"tmux -S {socket} kill-server")


@needs_proc
def test_a_new_tab_finds_the_folder_by_process_or_by_osc_7(relayed, shell, home):
    (folder := home / "a b" / "é").mkdir(parents=True)
    terminal = relayed(shell)
    relay = terminal.relay()
    terminal.enter("cd 'a b/é'; printf '\\033]7;file://host%s\\a' \"$PWD\"")
    assert f"\x1b]7;file://host{folder}\a".encode() in terminal.raw
    foreground = os.tcgetpgrp(terminal.child.child_fd)
    assert foreground == terminal.child.pid  # so no terminal asks before it closes
    assert Path(f"/proc/{foreground}/comm").read_text() == f"{shell}\n"
    until(lambda: all(Path(f"/proc/{it}/cwd").resolve() == folder for it in (foreground, relay)))
    terminal.press("cd ..; cat\r")
    until(lambda: Path(f"/proc/{foreground}/cwd").resolve() == folder.parent)


def test_sourcing_the_files_by_hand_keeps_the_shell(relayed, shell):
    terminal = relayed(shell, LEARN_TUI_RELAY="0")
    unset = "set -e" if shell == "fish" else "unset"
    terminal.press(
        f"{unset} LEARN_TUI_RELAY; source {install.relay_files(shell)[0]}; echo $HOME.\r"
    )
    terminal.await_text(f"{Path.home()}.")
    terminal.press(REPORT + "\r")
    terminal.await_text("relay=[] tty=[/dev/")


def test_it_stays_out_of_a_shell_that_nobody_types_into(relayed, shell):
    set_up_relay(shell)
    for options in ("-c", "-i -c", "-lic"):
        listed = pexpect.run(f"{shell} {options} env", env=environment(TERM="dumb"))
        assert b"HOME=" in listed and b"LEARN_TUI_RELAYED" not in listed
    piped = pexpect.run(f"sh -c 'echo env | {shell} -i'", env=environment(TERM="dumb"), timeout=5)
    assert b"LEARN_TUI_RELAYED" not in piped
    assert not relayed(shell, CLAUDECODE="1").relay()
