import pytest
from terminals import set_up

from learn_tui.core.shells import install


@pytest.fixture
def start():
    """`start(Pty, "zsh")` sets that shell up and opens it; the test's end closes it."""
    opened = []

    def start(kind, shell, *options, before="", after="", **more):
        if before or after or not install.is_installed(shell):
            set_up(shell, before, after)
        opened.append(kind(shell, *options, **more))
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.close()
