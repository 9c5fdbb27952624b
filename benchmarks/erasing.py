"""What taking text out costs, against indexing the store: python benchmarks/erasing.py [SIZE...]"""

import resource
import subprocess
import sys
from pathlib import Path

from stores import scratch_home, write_store

PROGRAM = str(Path(sys.executable).with_name("learn-tui"))


def cpu_seconds(*arguments: str, given: str = "") -> float:
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = so_far()
    subprocess.run([PROGRAM, *arguments], input=given.encode(), capture_output=True, check=True)
    return so_far() - before


def measure(size: int) -> None:
    with scratch_home():
        first = min(Path(write_store(size)).iterdir()).stem.partition("-")[2]
        indexing = cpu_seconds("list")
        print(f"{size:,} learnings; indexing them takes {indexing:.2f} s of CPU")
        for name, taken in {
            "delete": cpu_seconds("delete", first),
            "doctor --fix": cpu_seconds("doctor", "--fix"),
            "erase --text": cpu_seconds("erase", "--text", "--yes", given="held nowhere"),
            "prune half": cpu_seconds("prune", "--older-than", "1y", "--yes"),
        }.items():
            print(f"  {name:<14}{taken:6.2f} s  {taken / indexing:.2f}× indexing")


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ["10000"]):
        measure(size)
