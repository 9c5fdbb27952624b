"""The store's speed, as ratios in one run: python benchmarks/store.py [SIZE...]

Run it from an installed wheel: an editable install doubles the interpreter's start-up.
"""

import asyncio
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pexpect
from stores import scratch_home, write_store

from learn_tui.app.tui.app import LearnApp
from learn_tui.core import paths
from learn_tui.core.learnings import catalog
from learn_tui.core.learnings.catalog import Filter
from learn_tui.core.learnings.workspace import Workspace

PROGRAM = str(Path(sys.executable).with_name("learn-tui"))
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("painted")
Empty().run()
"""
# A word in about one learning in 100, and one in about one in 10.
SEARCHES = ("kalomi", "ENOENT")


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def medians(*jobs: Callable[[], float], rounds: int = 7) -> list[float]:
    """The jobs take turns, so that a busy moment falls on all of them."""
    times = [[job() for job in jobs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def running(*command: str, cwd: str | None = None) -> Callable[[], float]:
    # Not /dev/null: grep notices that, and stops at its first match.
    return lambda: seconds(
        lambda: subprocess.run(command, capture_output=True, cwd=cwd, check=True)
    )


def first_paint(command: list[str], sign: str, memory: list[float]) -> float:
    started = time.perf_counter()
    child = pexpect.spawn(command[0], command[1:], dimensions=(40, 120), encoding="utf-8")
    child.expect_exact(sign)
    elapsed = time.perf_counter() - started
    child.expect([pexpect.TIMEOUT], timeout=3 if not memory else 0)
    if not memory:  # once it has reconciled and settled
        memory.append(int(subprocess.check_output(["ps", "-o", "rss=", str(child.pid)])) / 1024)
    child.close(force=True)
    return elapsed


async def scrolling() -> tuple[float, float]:
    app = LearnApp(tab="learnings")
    async with app.run_test(size=(120, 40)) as pilot:
        await pilot.pause(5)
        rows = (await app.open_tab("learnings")).list

        async def until_shown(move: Callable[[], None]) -> float:
            rows.move_to(0)
            await pilot.pause(0.2)
            rows.loaded = {}
            started = time.perf_counter()
            move()
            while not rows.current_listed:
                await asyncio.sleep(0.001)
            return time.perf_counter() - started

        second = [await until_shown(lambda: rows.action_page(1)) for _ in range(9)]
        last = [await until_shown(rows.action_last) for _ in range(9)]
    return statistics.median(second), statistics.median(last)


def report(name: str, ours: float, theirs: float, against: str, target: str) -> None:
    ratio = f"{ours / theirs:.2f}×" if ours > theirs / 2 else f"{theirs / ours:.0f}× faster"
    print(
        f"  {name:<28}{ours * 1000:9.1f} ms  {against} {theirs * 1000:.1f} ms: {ratio} ({target})"
    )


def measure(size: int, home: Path) -> None:
    print(f"{size:,} learnings")
    folder, workspace = write_store(size), Workspace()

    def rebuild() -> float:
        shutil.rmtree(paths.cache_dir(), ignore_errors=True)
        return running(PROGRAM, "list", "--recent", "1")()

    grep = running("grep", "-rl", SEARCHES[0], folder)
    report("index from nothing", *medians(rebuild, grep, rounds=3), "grep", "within 40×")

    def search(word: str) -> None:
        catalog.load_listed(workspace, catalog.find(workspace, Filter(word))[:64])

    for word in (*SEARCHES, "gi"):
        grep = running("grep", "-rl", word, folder)
        name = f"{word}, {len(catalog.find(workspace, Filter(word))):,} hits"
        in_app = medians(lambda word=word: seconds(lambda: search(word)), grep)
        report(f"search {name}", *in_app, "grep", "20× faster")
        if word in SEARCHES:
            whole = medians(running(PROGRAM, "query", word), grep)
            report(f"query {name}", *whole, "grep", "within 1.5×")

    capture = (PROGRAM, "capture", "make docs", "--error", "no rule")
    elsewhere = ("env", f"HOME={home / 'empty'}", *capture)
    times = medians(running("env", *capture), running(*elsewhere, cwd="/"), rounds=15)
    report("capture", *times, "empty store", "within 1.2×")

    memory: list[float] = []
    times = medians(
        lambda: first_paint([PROGRAM], "docs", memory),
        lambda: first_paint([sys.executable, "-c", EMPTY_APP], "painted", memory),
    )
    report("first paint with rows", *times, "empty app", "within 3×")
    print(f"  {'memory':<28}{memory[0]:9.0f} MB  (under 120)")
    second, last = asyncio.run(scrolling())
    report("scroll to the end", last, second, "second page", "as quick")


if __name__ == "__main__":
    for wanted_size in map(int, sys.argv[1:] or (10_000, 100_000)):
        with scratch_home() as scratch:
            measure(wanted_size, scratch)
