"""How often a program's near name is right, and how often a real program is taken for a slip.

    python benchmarks/near_names.py [--misses] [FOLDER ...]
    python benchmarks/near_names.py --crowded

Real names are those of the shells' completion files, or of the files in each FOLDER, that are not
on PATH. Slips are made, with a fixed seed, from the everyday programs that are on PATH.

`--crowded` times a whole hook, as a shell without the relay starts it, among 5,000 programs, 50,000
files and 2,000 branches. `search` is the part of that which a hook under the relay has too.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from stores import scratch_home

from learn_tui.core.capture import spool
from learn_tui.core.capture.spool import python_command
from learn_tui.core.cmdline.run import Run
from learn_tui.core.here.view import look_at
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.shells.install import _ENTRY
from learn_tui.core.suggest.candidate import NEAR_NAME
from learn_tui.core.suggest.suggest import suggest
from learn_tui.data.names import EVERYDAY_PROGRAMS, OTHER_PROGRAMS

COMPLETIONS = ["/usr/share/fish/completions", "/usr/share/zsh/functions/Completion"]
CROWDED = {
    "gti status": (127, "git status"),
    "gitt status": (127, "git status"),
    "cd dcos": (1, "cd docs"),
    "cat reprot.txt": (1, "cat report.txt"),
    "git checkout mian": (1, "git checkout main"),
    "git push": (1, ""),
}
KEYS = "qwertyuiop asdfghjkl zxcvbnm"


def slips(name: str, chance: random.Random) -> dict[str, str]:
    at = chance.randrange(1, len(name))
    key = KEYS.find(name[at])
    beside = (KEYS[max(key - 1, 0) : key + 2].replace(name[at], "").strip() or "x")[0]
    return {
        "swapped": name[: at - 1] + name[at] + name[at - 1] + name[at + 1 :],
        "doubled": name[: at + 1] + name[at:],
        "left out": name[:at] + name[at + 1 :],
        "next key": name[:at] + beside + name[at + 1 :],
    }


def hint(workspace: Workspace, typed: str) -> str:
    found = suggest(workspace, Run(typed, 127, cwd=workspace.cwd), environment=os.environ)
    return found.text if found and found.source == NEAR_NAME else ""


def crowd(home: Path) -> None:
    chance = random.Random(1)

    def names(count: int) -> set[str]:
        letters = KEYS.replace(" ", "")
        return {"".join(chance.choices(letters, k=chance.randint(5, 12))) for _ in range(count)}

    for folder in ("bin", "shop/docs", "shop/.git/refs/heads"):
        (home / folder).mkdir(parents=True)
    for name in [*names(5000), "git", "cat"]:
        (home / "bin" / name).touch(0o755)
    for name in [*names(50_000), "report"]:
        (home / "shop" / f"{name}.txt").touch()
    for name in [*names(2000), "main"]:
        (home / "shop/.git/refs/heads" / name).touch()


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def time_crowded(home: Path) -> None:
    crowd(home)
    folder, environment = str(home / "shop"), os.environ | {"PATH": str(home / "bin")}
    run = partial(subprocess.run, env=environment, capture_output=True, text=True, check=True)
    print(f"{'ms':<20}{'bare':>6}{'hook':>7}{'× bare':>8}{'search':>8}")
    for command, (code, fix) in CROWDED.items():
        request = "\0".join(
            ["1", "zsh", "zsh-1-1", "", str(code), folder, "0", "", "", command, ""]
        )
        hook = partial(run, [*python_command(_ENTRY), "shell-hook"], input=request)
        if fix not in hook().stdout:
            raise SystemExit(f"`{command}` did not bring `{fix}`")
        failed = Run(command, code, cwd=folder)
        search = partial(suggest, Workspace(folder), failed, environment=environment)
        rounds = []
        for _ in range(9):
            works = (partial(run, [sys.executable, "-c", "pass"]), search, hook)
            rounds.append([milliseconds(work) for work in works])
            while spool.waiting() or spool.is_being_drained():
                time.sleep(0.05)
        bare, alone, whole = map(statistics.median, zip(*rounds, strict=True))
        print(f"{command:<20}{bare:6.1f}{whole:7.1f}{whole / bare:8.1f}{alone:8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", default=COMPLETIONS)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--crowded", action="store_true")
    arguments = parser.parse_args()
    if arguments.crowded:
        with scratch_home() as home:
            time_crowded(home)
        return
    files = (it for folder in arguments.folders for it in Path(folder).rglob("*") if it.is_file())
    real = {it.name.removesuffix(".fish").lstrip("_") for it in files}
    with scratch_home() as home:
        workspace, here = Workspace(str(home)), look_at(str(home), os.environ, seconds=60)
        installed = here.programs if here else set()
        absent = sorted(name for name in real - installed if "_" not in name)
        listed = {*EVERYDAY_PROGRAMS.split(), *OTHER_PROGRAMS.split()}
        mistaken = {name: fix for name in absent if (fix := hint(workspace, name))}
        print(f"{len(installed):,} programs on PATH")
        print(f"{len(absent):,} absent programs, {len(set(absent) - listed):,} of them in no table")
        print(f"taken for a slip: {len(mistaken)}", *([mistaken] if arguments.misses else []))
        counts, chance = Counter[tuple[str, str]](), random.Random(1)
        for name in sorted(installed.intersection(EVERYDAY_PROGRAMS.split())):
            for kind, typed in slips(name, chance).items():
                if typed not in installed:
                    fix = hint(workspace, typed)
                    counts[kind, "right" if fix == name else "wrong" if fix else "silent"] += 1
                    if arguments.misses and fix != name:
                        print(f"  {typed} for {name}: {fix or '-'}")
        for kind in dict.fromkeys(kind for kind, _ in counts):
            print(kind, *(f"{it} {counts[kind, it]}" for it in ("right", "silent", "wrong")))


if __name__ == "__main__":
    main()
