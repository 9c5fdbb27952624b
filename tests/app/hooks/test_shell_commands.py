import os
import signal
import subprocess

import pytest
from command_line import PROGRAM, data, envelope, learn
from terminals import SHELLS, Pty, configure, stored

from learn_tui.core.shells import install


@pytest.mark.parametrize("shell", SHELLS)
def test_installing_twice_adds_one_line_and_uninstalling_restores_the_file(home, shell):
    rc_file, real = home / install.rc_path(shell), home / "dotfile"
    real.write_bytes(original := b"# caf\xe9\r\nalias l=ls\n")
    real.chmod(0o640)
    rc_file.parent.mkdir(parents=True, exist_ok=True)
    rc_file.symlink_to(real)
    assert [data("shell-init", shell, "--install")["changed"] for _ in range(2)] == [True, False]
    assert real.read_bytes() == original + install.rc_line(shell).encode() + b"\n"
    assert (home / install.script_path(shell)).read_text() == learn("shell-init", shell).stdout
    assert [data("shell-init", shell, "--uninstall")["changed"] for _ in range(2)] == [True, False]
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (original, 0o640)
    assert rc_file.is_symlink() and not os.path.exists(install.script_path(shell))


def test_the_line_is_not_joined_to_an_unfinished_one_and_follows_zdotdir(home, monkeypatch):
    monkeypatch.setenv("ZDOTDIR", str(home / "zsh"))
    (home / "zsh").mkdir()
    (home / "zsh/.zshrc").write_text("alias l=ls")
    learn("shell-init", "ZSH", "--install")
    assert (home / "zsh/.zshrc").read_text() == f"alias l=ls\n{install.rc_line('zsh')}\n"


def test_a_read_only_rc_file_gets_the_line_to_add(home):
    (home / ".bashrc").touch(0o444)
    done = learn("shell-init", "bash", "--install")
    assert done.returncode == 1 and install.rc_line("bash") in done.stderr


@pytest.mark.parametrize("shell", SHELLS)
def test_odd_folder_names_are_quoted(start, home, monkeypatch, shell):
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "it's my $data"))
    (home / "it's my $data/fish/generated_completions").mkdir(parents=True)
    start(Pty, shell).enter("ship out apples")
    assert len(stored()) == 1


def test_doctor_notices_a_script_that_the_settings_have_outdated():
    def problems():
        checks = data("doctor")["checks"]
        return "".join(next(check for check in checks if check["name"] == "zsh hook")["details"])

    learn("shell-init", "zsh", "--install")
    assert "out of date" not in problems()
    configure('[shell]\nkey = "ctrl-g"\n')
    assert "out of date" in problems()


def test_a_key_that_cannot_work_is_named_and_not_bound():
    configure('[shell]\nkey = "ctrl-m"\n')
    done = learn("shell-init", "bash")
    assert "shell.key: should be like" in done.stderr and "Alt-I" in done.stdout


def test_run_passes_everything_through():
    script = 'cat; echo "$1" >&2; exit 3'
    done = learn("run", "--", "sh", "-c", script, "sh", "--json", stdin="in")
    assert (done.returncode, done.stdout, done.stderr) == (3, "in", "--json\n")
    assert [(it.exit_code, it.error_output.strip()) for it in stored()] == [(3, "--json")]


def test_run_with_json_prints_only_the_envelope():
    assert envelope("run", "--", "sh", "-c", "echo hello; exit 3")["data"]["exit_code"] == 3


def test_run_reports_as_a_shell_would(home):
    (home / "plain").touch()
    assert learn("run", "--", "nosuch").returncode == 127
    assert learn("run", "./plain").returncode == 126
    assert learn("run", "sh", "-c", "kill -9 $$").returncode == 137
    assert learn("run", "--").returncode == 2


def test_run_outside_a_hooked_shell_learns_and_hints_itself():
    learn("run", "--", "ecoh", "one")
    learn("run", "--", "echo", "one")
    assert stored()[0].correction == "echo one"
    assert learn("run", "--", "ecoh", "two").stderr.endswith("↳ echo two\n")


def test_run_keeps_standard_error_a_terminal_of_the_same_size(start):
    shown = start(Pty, "bash").enter("learn-tui run -- sh -c 'test -t 1 && stty size <&2 >&2'")
    assert "50 200\r\n" in shown


def test_run_does_not_wait_for_a_grandchild(home):
    script = "(until [ -e done ]; do sleep 0.1; done) >/dev/null & exit 3"
    try:
        assert learn("run", "--", "sh", "-c", script, timeout=60).returncode == 3
    finally:
        (home / "done").touch()


def test_run_passes_a_termination_on():
    script = "trap 'exit 5' TERM; echo began >&2; while :; do sleep 0.05; done"
    with subprocess.Popen(
        [PROGRAM, "run", "--", "sh", "-c", script], stderr=subprocess.PIPE
    ) as process:
        assert process.stderr.readline() == b"began\n"  # relayed, so `run` is listening
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 5


def test_fix_says_when_it_knows_nothing():
    assert learn("fix").returncode == 4
    learn("capture", "make release")
    done = learn("fix")
    assert (done.returncode, done.stdout) == (4, "") and "`make release`" in done.stderr
