"""The relay: it runs the shell on a pty of its own, and so sees what commands print. Lean.

It starts ahead of every shell, in a Python without `site`, so this package imports next to
nothing, not even `typing`, `re` or `signal`.

    terminal - waiting shell - relay - pty - the user's shell
                                 `- helper - one fork for each question

The terminal's own child runs the relay and waits, without `exec`. So the terminal still sees a
shell, which follows the user's folder. The new shell gets the arguments and environment that the
system recorded for the first, so a terminal's injected integration is loaded again. The helper
(`app/hooks/warm.py`) has its imports done and forks for each question, so nothing that it reads
goes stale; it ends when its source files change. The code for macOS has not been run there.
"""

import os

VARIABLE = "LEARN_TUI_RELAYED"
"""`TERMINAL:PID:FOLDER`: the relay's pty, its process, and where its pipes are."""


def is_running(announced: str | None = None) -> bool:
    """Whether this process's terminal is a relay's.

    The variable alone does not tell: tmux, or an editor started here, hands it to other terminals.
    """
    announced = os.environ.get(VARIABLE, "") if announced is None else announced
    try:
        _, pid, _ = announced.split(":", 2)
        os.kill(int(pid), 0)
    except PermissionError:  # somebody else's, as under `sudo`
        pass
    except (OSError, ValueError):
        return False
    terminal = announced.partition(":")[0]
    return any(os.isatty(stream) and os.ttyname(stream) == terminal for stream in (0, 1, 2))
