"""`init` and `demo`."""

import os
import sys
from argparse import Namespace

from ...core.learnings.project import initialise
from .commands import command
from .report import Line, Report


@command("init")
def init(_: Namespace) -> Report:
    """It adds .terraphim/ to the current folder, and changes nothing that is there already."""
    added = initialise(os.getcwd())
    lines: list[Line] = [["Added ", (os.path.relpath(path), "cyan")] for path in added]
    if any(path.endswith("/kg") for path in added):
        lines.append("The starter thesaurus prefers bun and uv; edit or delete its files to suit.")
    lines.append("Commit .terraphim/ to share it." if added else "This project is set up already.")
    return Report({"root": os.getcwd(), "added": added}, lines)


@command("demo")
def demo(arguments: Namespace) -> Report:
    """The samples go through the real pipeline, in a folder that is deleted afterwards.
    Your own data is neither read nor changed.
    """
    from ...core.demo import sample_home

    with sample_home() as counts:
        if arguments.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
            held = ", ".join(f"{number} {name}" for name, number in counts.items())
            return Report(counts, [f"The demo holds {held}. It needs a terminal to open."])
        from ..tui.app import run_app

        return Report(None, exit_code=run_app())
