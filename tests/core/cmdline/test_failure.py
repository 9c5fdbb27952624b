import pytest

from learn_tui.core.cmdline.failure import is_failure
from learn_tui.core.cmdline.run import Run


@pytest.mark.parametrize(
    "run",
    [
        Run("gti status", 127),
        Run("make", 1),
        Run("grep x missing.txt", 2),
        Run("git grep x", 1, "fatal: bad pattern"),
        Run("grep -l x *.c | xargs make", 1),
        Run("git commit -m diff", 1),
        Run("./server", 139),
        Run("cat learn-tui.log", 1),
    ],
)
def test_a_failure(run):
    assert is_failure(run)


@pytest.mark.parametrize(
    "run",
    [
        Run("make", 0),
        Run("make", -1),
        Run("sleep 30", 130, "^C"),
        Run("vim notes", 148),
        Run("vim notes", 146),
        Run("yes | head", 141),
        Run("grep x notes", 1, "\n"),
        Run("cd src && ps aux | /bin/grep x", 1),
        Run("[ -f x ] && echo there", 1),
        Run("git -C shop diff --quiet", 1),
        Run("command -v go", 1),
        Run("learn-tui lsit", 2, "usage"),
        Run("cd shop && ~/.local/bin/learn-tui show x", 4),
        Run("  # a comment", 1),
    ],
)
def test_no_failure(run):
    assert not is_failure(run)
