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

from learn_tui.core import paths
from learn_tui.core.files import write_atomic
from learn_tui.core.fixes import cause_index
from learn_tui.core.knowledge.from_mistakes import enter_mistakes
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.knowledge.review import agenda
from learn_tui.core.learnings import catalog
from learn_tui.core.workspace import Workspace

PROGRAM = str(Path(sys.executable).with_name("learn-tui"))
CAPTURES = {
    "no known fix": ("ssh box", "ssh: Could not resolve hostname box"),
    "a repeat that enters": ("./site.sh --all", "bash: ./site.sh: Permission denied"),
}


def cpu(job: Callable[[], object]) -> float:
    def used() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    job()
    return used() - before


def capture(command: str, error: str, *, setting: bool) -> float:
    write_atomic(paths.config_file(), f"[knowledge]\nfrom_mistakes = {str(setting).lower()}\n")
    _ = Workspace().settings  # cached, as they are after any first command
    words = [PROGRAM, "capture", command, "--error", error]
    return cpu(lambda: subprocess.run(words, capture_output=True, check=True))


def measure(size: int) -> None:
    write_store(size)
    write_atomic(Path(paths.config_dir(), "author"), next(made_up_learnings(size)).author)
    catalog.refresh(workspace := Workspace())
    cause_index.catch_up(workspace)
    jobs = {
        "entering, the first time": lambda: enter_mistakes(workspace),
        "entering, the second": lambda: enter_mistakes(workspace),
        "entering, with nothing new": lambda: enter_mistakes(workspace),
        "the due count": lambda: agenda(workspace, Ledger()),
    }
    for name, job in jobs.items():
        print(f"{name:<32}{cpu(job) * 1000:7.0f} ms")
    for name, failure in CAPTURES.items():
        rounds = [[capture(*failure, setting=on) for on in (True, False)] for _ in range(7)]
        on, off = map(statistics.median, zip(*rounds, strict=True))
        print(f"capture, {name:<23}{on * 1000:7.0f} ms  {on / off:.2f}× that with the setting off")


if __name__ == "__main__":
    with scratch_home():
        measure(int(sys.argv[1]) if sys.argv[1:] else 100_000)
