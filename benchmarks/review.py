"""What repeated mistakes and the due count cost: python benchmarks/review.py [SIZE]

CPU time, in a store of SIZE learnings (100,000 if not given) that are all this user's own.
"""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from stores import made_up_learnings, scratch_home, write_store

from learn_tui.core import paths, worker
from learn_tui.core.files import write_atomic
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.schema import RecordedFailure
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes import cause_index
from learn_tui.core.review.from_mistakes import enter_mistakes
from learn_tui.core.review.review import agenda

PROGRAM = str(Path(sys.executable).with_name("learn-tui"))


def cpu(job: Callable[[], object]) -> float:
    def used() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    job()
    return used() - before


def capture(command: str, error: str, enters: bool, *, setting: bool) -> float:
    write_atomic(paths.config_file(), f"[knowledge]\nfrom_mistakes = {str(setting).lower()}\n")
    _ = Workspace().settings  # cached, as they are after any first command
    words = [PROGRAM, "capture", command, "--error", error]

    def run() -> None:
        assert (b"coming back" in subprocess.check_output(words)) == (enters and setting)

    return cpu(run)


def measure(size: int) -> None:
    write_store(size)
    write_atomic(Path(paths.config_dir(), "author"), next(made_up_learnings(size)).author)
    worker.refresh(workspace := Workspace())
    cause_index.catch_up(workspace)
    print(
        f"{'entering, the first time':<32}{cpu(lambda: enter_mistakes(workspace)) * 1000:7.0f} ms"
    )
    enter_mistakes(workspace)  # causes seen before the ledgers began are looked at once more
    jobs = {
        "entering, with nothing new": lambda: enter_mistakes(workspace),
        "the due count": lambda: agenda(workspace, Ledger()),
    }
    for name, job in jobs.items():
        print(f"{name:<32}{cpu(job) * 1000:7.0f} ms")
    asked = (card.source for card in agenda(workspace, Ledger()).cards)
    habit = next(source for source in asked if isinstance(source, RecordedFailure))
    captures = {
        "no known fix": ("ssh box", "ssh: Could not resolve hostname box", False),
        "a repeat that enters": (habit.command, habit.error, True),
    }
    for name, failure in captures.items():
        rounds = [[capture(*failure, setting=on) for on in (True, False)] for _ in range(7)]
        on, off = map(statistics.median, zip(*rounds, strict=True))
        print(f"capture, {name:<23}{on * 1000:7.0f} ms  {on / off:.2f}× that with the setting off")


if __name__ == "__main__":
    with scratch_home():
        measure(int(sys.argv[1]) if sys.argv[1:] else 100_000)
