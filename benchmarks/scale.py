"""A large store that has not changed, against one of 1,000: python benchmarks/scale.py [SIZE]

Run it from an installed wheel. The allowance is twice the small store's time, plus one `stat` of
each file, which is what shows that none was edited in place.
"""

import os
import sys
from collections.abc import Callable

from store import PROGRAM, SEARCHES, medians, running, seconds
from stores import scratch_home, write_store

COMMANDS = (("list", "--recent", "20"), ("query", SEARCHES[0]), ("mistakes",))


def stat_each(folder: str) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    for name in os.listdir(descriptor):
        os.stat(name, dir_fd=descriptor)
    os.close(descriptor)


def compare(small: str, large: str, folder: str) -> None:
    """Between the stores of two home folders. `folder` is the large one's store."""

    def in_home(home: str, *words: str) -> Callable[[], float]:
        return running("env", f"HOME={home}", PROGRAM, *words, cwd=home)

    for words in (("list", "--recent", "1"), ("mistakes",)):
        first = [in_home(home, *words)() for home in (small, large)]
        print(f"the first {words[0]:<12}{first[1]:7.1f} s, and {first[0]:.1f} s on 1,000")
    for words in COMMANDS:
        jobs = (in_home(small, *words), in_home(large, *words))
        few, many, stats = medians(*jobs, lambda: seconds(lambda: stat_each(folder)))
        print(
            f"{' '.join(words):<22}{many * 1000:7.0f} ms, less {stats * 1000:.0f} ms of stat, "
            f"against {few * 1000:.0f} ms: {(many - stats) / few:.2f}× (within 2×)"
        )


if __name__ == "__main__":
    with scratch_home() as small_home:
        write_store(1000)
        with scratch_home() as large_home:
            large_store = write_store(int(sys.argv[1]) if sys.argv[1:] else 100_000)
            compare(str(small_home), str(large_home), large_store)
