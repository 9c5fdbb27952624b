"""Kill each writing command at random points, beside the open app.

    python benchmarks/kills.py [KILLS]

After each kill the store must open whole and hold all that was acknowledged. A command is forked
from this warm process, so that the kill lands in its work and not in Python's start-up.
"""

import json
import os
import random
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import pexpect
from stores import made_up_learnings, scratch_home

from learn_tui.app.cli.commands import declaration, summaries
from learn_tui.app.cli.dispatch import dispatch
from learn_tui.core import paths
from learn_tui.core.clock import iso
from learn_tui.core.ingest.ingest import SAMPLE_LESSONS
from learn_tui.core.learnings.markdown import Document, render

PROGRAM = str(Path(sys.executable).with_name("learn-tui"))
chance = random.Random(0)


class Killer:
    def __init__(self) -> None:
        self.outcomes: Counter[str] = Counter()
        self._usual = 0.0

    def run(self, *arguments: str) -> Any:
        """The command's `data`, or None if it was killed first. The first run is only timed."""
        started = time.perf_counter()
        answer = run(*arguments, kill_after=chance.uniform(0, self._usual) if self._usual else None)
        if not self._usual:
            self._usual = (time.perf_counter() - started) * 1.1
        self.outcomes["killed" if answer is None else "finished"] += 1
        return answer


def run(*arguments: str, kill_after: float | None = None) -> Any:
    with tempfile.TemporaryFile() as output:
        if not (child := os.fork()):
            os.dup2(output.fileno(), 1)
            try:
                os._exit(dispatch([*arguments, "--json"]))
            finally:
                traceback.print_exc()
                os._exit(70)
        if kill_after is not None:
            time.sleep(kill_after)
            os.kill(child, signal.SIGKILL)
        _, status = os.waitpid(child, 0)
        output.seek(0)
        printed = output.read()
    assert not os.WIFEXITED(status) or os.WEXITSTATUS(status) == 0, (arguments, printed)
    return json.loads(printed)["data"] if printed.endswith(b"\n") else None


def stored(word: str) -> list[dict[str, Any]]:
    found = run("query", word, "--exact")
    assert found["unreadable"] == [], found["unreadable"]
    return found["learnings"]


def capture(number: int, killer: Killer) -> None:
    answer = killer.run("capture", f"make job{number}x", "--error", "no rule\n" * 200)
    found = stored(f"job{number}x")
    assert found == [answer] if answer else len(found) <= 1


def correct(number: int, killer: Killer) -> None:
    learning = run("capture", f"make fix{number}x", "--error", "no rule\n" * 200)
    answer = killer.run("correct", learning["id"], "--correction", f"just fix{number}x")
    (now,) = stored(f"fix{number}x")
    assert now["error_output"] == learning["error_output"]
    assert now["correction"] == f"just fix{number}x" or (now == learning and not answer)


def prune(number: int, killer: Killer) -> None:
    for position, made in enumerate(made_up_learnings(12)):
        kept = {"correction": "keep", "correction_type": "learned"} if position < 2 else {}
        name = f"{number:016x}{position:016x}-1"
        old = made._replace(id=name, command=f"old{number}x", captured_at=1e9, run_key=name)
        old = old._replace(**({"correction": "", "correction_type": ""} | kept))
        Path(f".terraphim/learnings/learning-{name}.md").write_text(render(Document(old)))
    if not killer.run("prune", "--older-than", "1y", "--yes"):
        assert sum(bool(it["correction"]) for it in stored(f"old{number}x")) == 2
        run("prune", "--older-than", "1y", "--yes")
    assert [it["correction"] for it in stored(f"old{number}x")] == ["keep", "keep"]


def import_(number: int, killer: Killer) -> None:
    runs = []
    for position in range(6):
        shared = {"session": f"s{number}-{position}", "time": iso(time.time() + position)}
        target = f"status run{number}x{position}"
        runs.append(
            {"command": f"gti {target}", "exit_code": 127, "output": "gti: not found"} | shared
        )
        runs.append({"command": f"git {target}", "exit_code": 0} | shared)
    path = Path(paths.home(), f"runs{number}.jsonl")
    path.write_text("".join(json.dumps(line) + "\n" for line in runs))
    if not killer.run("import", str(path)):
        stored(f"run{number}x")
        run("import", str(path))
    assert [it["correction_type"] for it in stored(f"run{number}x")] == ["learned"] * 6


def ingest(number: int, killer: Killer) -> None:
    def graph() -> dict[str, Any]:
        return {key: value for key, value in run("graph").items() if key in ("nodes", "edges")}

    # Every tenth round writes to the ledgers that the app shows; the others start from nothing.
    with tempfile.TemporaryDirectory() as whole, tempfile.TemporaryDirectory() as hurt:
        lesson = str(chance.choice(sorted(SAMPLE_LESSONS.glob("*.jsonl"))))
        os.environ["LEARN_TUI_DATA"] = whole
        run("ingest", lesson, "--no-model")
        expected = graph()
        os.environ["LEARN_TUI_DATA"] = hurt
        answer = killer.run("ingest", lesson, "--no-model")
        assert graph() in ([expected] if answer else [expected, {"nodes": [], "edges": []}])
        run("ingest", lesson, "--no-model")
        assert graph() == expected
        del os.environ["LEARN_TUI_DATA"]
    if number % 10 == 0:
        killer.run("ingest", lesson, "--no-model")
        graph()


def beside_the_app(kills: int, trial: Callable[[int, Killer], None]) -> Counter[str]:
    Path("shop/.terraphim/learnings").mkdir(parents=True)
    os.chdir("shop")
    app, killer = pexpect.spawn(PROGRAM, dimensions=(24, 80)), Killer()
    app.expect_exact("three ways in")
    while killer.outcomes["killed"] < kills:
        trial(killer.outcomes.total(), killer)
        app.send("3" if trial is ingest else "j")
        app.expect([pexpect.TIMEOUT], timeout=0.01)
    app.send("q")
    app.expect(pexpect.EOF)
    assert app.wait() == 0, app.before
    return killer.outcomes


if __name__ == "__main__":
    for name in summaries():
        declaration(name)
    import_module("frontmatter")
    for each in (capture, correct, prune, import_, ingest):
        with scratch_home():
            outcomes = beside_the_app(int(sys.argv[1]) if sys.argv[1:] else 200, each)
        print(f"{each.__name__.rstrip('_'):<8} {dict(outcomes)}: nothing lost", flush=True)
