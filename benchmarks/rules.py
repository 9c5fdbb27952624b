"""How well one example generalises: teach every family in one store, then ask.

    python benchmarks/rules.py benchmarks/cases/fixes-*.jsonl [--misses]

A case file holds JSON Lines with `family`, `role` (teach, ask or negative), `command`, `output`,
`exit_code` and `fix`. Each file gets a store of its own; a folder stands for its `fixes.jsonl`.
"""

import argparse
import json
import os
import shlex
import tempfile
from collections import Counter
from pathlib import Path

from learn_tui.core.capture.capture import capture
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings import library
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest.suggest import LAST_TIME, suggest

# Whether the rows are taught at all, taught with their output, and asked with it.
MODES = {
    "with error text": (True, True, True),
    "asked without it": (True, True, False),
    "never any": (True, False, False),
    "nothing taught": (False, True, True),
}


def empty_workspace(home: str) -> Workspace:
    for name in [name for name in os.environ if name.startswith(("XDG_", "LEARN_TUI_"))]:
        del os.environ[name]
    os.environ["HOME"] = home
    return Workspace(home)


def run_of(row: dict, with_output: bool) -> Run:
    return Run(row["command"], row["exit_code"], row["output"] if with_output else "")


def score(rows: list[dict], mode: str, show_misses: bool) -> Counter[str]:
    teach, taught_with_output, asked_with_output = MODES[mode]
    counts = Counter[str]()
    with tempfile.TemporaryDirectory() as home:
        workspace = empty_workspace(home)
        for row in rows:
            if teach and row["role"] == "teach":
                learning = capture(workspace, run_of(row, taught_with_output))
                if learning:
                    library.correct(workspace, learning.path, row["fix"])
        for row in (row for row in rows if row["role"] != "teach"):
            found = suggest(workspace, run_of(row, asked_with_output))
            if found is None:
                outcome = "silent"
            elif found.source == LAST_TIME:
                outcome = "reminded"
            elif row["fix"] and shlex.split(found.text) == shlex.split(row["fix"]):
                outcome = "right"
            else:
                outcome = "wrong"
            counts.update([row["role"], f"{row['role']} {outcome}"])
            missed = outcome != ("right" if row["fix"] else "silent")
            if show_misses and (outcome == "wrong" or (missed and mode == "with error text")):
                print(f"    {row['family']}: {row['command']} → {found and found.text}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description="How well one example generalises.")
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="show each miss")
    options = parser.parse_args()
    for path in options.cases:
        text = (path / "fixes.jsonl" if path.is_dir() else path).read_text(encoding="utf-8")
        rows = [json.loads(line) for line in text.splitlines() if line.strip()]
        print(f"{path.name}: {len({row['family'] for row in rows})} families")
        for mode in MODES:
            n = score(rows, mode, options.misses)
            print(
                f"  {mode:17} asks right {n['ask right']}/{n['ask']}, wrong {n['ask wrong']}; "
                f"negatives answered {n['negative wrong']}/{n['negative']}; "
                f"'last time' {n['ask reminded'] + n['negative reminded']}"
            )


if __name__ == "__main__":
    main()
