from command_line import data, envelope, learn
from terminals import Pty, Tmux


def test_without_a_source_both_commands_warn_and_name_the_remedy():
    remedy = "shell-init bash --install --relay"
    assert remedy in envelope("shell-init", "bash", "--install")["meta"]["warnings"][0]
    assert remedy in " ".join(learn("doctor").stdout.split())
    installed = learn("shell-init", "bash", "--install", "--relay")
    assert "comes from the relay" in installed.stdout and not installed.stderr


def test_a_reader_is_named(start):
    terminal = start(Tmux, "bash")
    assert "comes from tmux" in terminal.enter("learn-tui doctor")
    assert "comes from tmux" in terminal.enter("learn-tui shell-init bash --install --no-relay")


def test_a_running_relay_is_named(start):
    start(Pty, "bash")
    data("shell-init", "bash", "--install", "--relay")
    terminal = Pty("bash")
    try:
        assert "this terminal's error text comes from the relay" in terminal.enter(
            "learn-tui doctor"
        )
    finally:
        terminal.close()
