"""How often a program's near name is right, and how often a real program is taken for a slip.

    python benchmarks/near_names.py [--misses] [FOLDER ...]

Real names are those of the shells' completion files, or of the files in each FOLDER, that are not
on PATH. Slips are made, with a fixed seed, from the everyday programs that are on PATH.
"""

import argparse
import os
import random
from collections import Counter
from pathlib import Path

from stores import scratch_home

from learn_tui.core.cmdline.run import Run
from learn_tui.core.here.view import look_at
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest.candidate import NEAR_NAME
from learn_tui.core.suggest.suggest import suggest
from learn_tui.data.names import EVERYDAY_PROGRAMS, OTHER_PROGRAMS

COMPLETIONS = ["/usr/share/fish/completions", "/usr/share/zsh/functions/Completion"]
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", default=COMPLETIONS)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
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
