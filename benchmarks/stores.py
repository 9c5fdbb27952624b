"""A made-up store of any size, and a scratch home folder to hold it."""

import os
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from learn_tui.core.demo import enter_home
from learn_tui.core.learnings.learning import AUTO_SUGGESTED, USER_CORRECTED, Learning
from learn_tui.core.learnings.markdown import Document, render
from learn_tui.core.learnings.workspace import Workspace

_SYLLABLES = ["ka", "lo", "mi", "ren", "tu", "vos", "pe", "dra", "sin", "qua", "bel", "or", "fy"]
# (command, one line of its output, the most such lines, a correction)
_FAILURES = [
    (
        "git push origin {a}",
        "error: src refspec {a} does not match any",
        2,
        "git push -u origin {a}",
    ),
    (
        "npm install {a}-{b}",
        "npm error 404 Not Found - GET /{a}-{c} - ENOENT",
        8,
        "bun add {a}-{b}",
    ),
    ("cargo build -p {a}", "error[E0425]: cannot find value `{c}`\n --> src/{b}.rs:{n}:9", 20, ""),
    ("cd {a} && go vet ./... 2>&1 | tail", "{b}/{c}.go:{n}:2: declared and not used: {a}", 30, ""),
    ("python {a}/{b}.py", '  File "/srv/{a}/{c}.py", line {n}, in {b}\n    {c}.load(key)', 24, ""),
    ("make {a}", "make: *** No rule to make target '{a}'.  Stop.", 1, "make -C {b} {a}"),
    ("docker run {a}:{n}", "Unable to find image '{a}:{n}' locally", 3, "docker run {a}:latest"),
    ("ruff check {a}", "{a}/{c}.py:{n}:1: F401 `{b}` imported but unused", 40, ""),
    ("./{a}.sh --{b}", "bash: ./{a}.sh: Permission denied", 1, "bash ./{a}.sh --{b}"),
    ("tsc -p {a}", "src/{c}.ts({n},5): error TS2322: Type '{b}' is not assignable", 24, ""),
]


@contextmanager
def scratch_home() -> Iterator[Path]:
    """This process and its children work in an empty home folder."""
    with TemporaryDirectory(prefix="learn-tui-benchmark-") as folder, enter_home(folder):
        yield Path(folder)


def made_up_learnings(size: int) -> Iterator[Learning]:
    """Two years of failures with about 550 characters of output each. One in 20 is corrected."""
    chance, now = random.Random(size), time.time()

    def name() -> str:
        return "".join(chance.choices(_SYLLABLES, k=3))

    for number in range(size):
        command, line, most_lines, fix = chance.choice(_FAILURES)
        names = {"a": name(), "b": name(), "n": chance.randrange(1, 900)}
        lines = (line.format(**names, c=name()) for _ in range(chance.randint(1, most_lines)))
        moment = now - (size - number) * 730 * 86_400 / size
        kind = chance.choices(["", AUTO_SUGGESTED, USER_CORRECTED], [7, 2, 1])[0] if fix else ""
        yield Learning(
            id=f"{chance.getrandbits(128):032x}-{int(moment * 1000)}",
            command=command.format(**names),
            exit_code=chance.choice([1, 1, 2, 127]),
            error_output="\n".join(lines),
            captured_at=round(moment, 6),
            working_dir=f"/srv/{names['a']}",
            correction=fix.format(**names) if kind else "",
            correction_type=kind,
            tags=("learning", "exit-1"),
            project=f"example.org/team/project-{number % 7}",
            author="u0123456789abcdef",
            session=f"session-{number // 25}",
            run_key=f"run-{number}",
        )


def write_store(size: int) -> str:
    """Fill the global store, leaving the index alone. Returns the store's folder."""
    store = Workspace().global_store
    os.makedirs(store.folder, mode=0o700, exist_ok=True)
    for learning in made_up_learnings(size):
        Path(store.path_for(learning)).write_text(render(Document(learning)), encoding="utf-8")
    return store.folder
