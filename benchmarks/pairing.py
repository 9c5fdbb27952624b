"""How often pairing finds the right fix: `python benchmarks/pairing.py CASES_FOLDER [-v]`.

The folder holds `sequences*.jsonl`, and may hold `agent-runs.jsonl` with its labels. Each set is
scored as recorded, and again with the output blanked, as most shells give it.
"""

import argparse
import json
from pathlib import Path

from learn_tui.core.capture.pairing import Pairer
from learn_tui.core.clock import parse_time
from learn_tui.core.cmdline.run import Run


def rows_of(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def corrections(rows: list[dict], blank: bool) -> dict[str, str]:
    """Each fixed failure's correction, by its id or else its position."""
    pairer, found = Pairer(), {}
    for position, row in enumerate(rows):
        run = Run(
            row["command"],
            row["exit_code"],
            "" if blank else row.get("output", ""),
            row.get("cwd", ""),
            parse_time(row["time"]) if "time" in row else 0,
            row.get("session", ""),
            run_key=row.get("id", str(position)),
        )
        found.update(pairer.feed(run))
    return found


def score_sequences(path: Path, blank: bool, verbose: bool) -> str:
    cases = rows_of(path)
    right = wrong = 0
    for case in cases:
        commands, index = [step["command"] for step in case["steps"]], case["fix_index"]
        expected = None if index is None else commands[index]
        if expected and commands[0] in commands[index + 1 :]:
            expected += f" && {commands[0]}"
        expected = case.get("correction", expected)
        found = corrections(case["steps"], blank).get("0")
        right += found == expected
        wrong += found not in (expected, None)
        if verbose and found != expected:
            print(f"  {case['id']}: {commands[0]!r} gave {found!r}, not {expected!r}")
    return f"{right} of {len(cases)} right, {wrong} wrong fixes"


def score_agent_runs(path: Path, blank: bool, verbose: bool) -> str:
    rows = rows_of(path)
    labels = {label["id"]: label for label in rows_of(path.with_suffix(".labels.jsonl"))}
    command = {row["id"]: row["command"] for row in rows}
    found = corrections(rows, blank)
    right = set()
    for key, correction in found.items():
        accepted = [command[run] for run in (labels[key]["fix"], *labels[key]["also"]) if run]
        if correction.startswith(tuple(accepted)):
            right.add(key)
        elif verbose:
            print(f"  wrong: {command[key][:150]!r} gave {correction[:150]!r}")
    fixable = {key for key, label in labels.items() if label["fix"]}
    if verbose:
        print(*(f"  missed: {command[key][:150]!r}" for key in sorted(fixable - right)), sep="\n")
    recalled = len(right & fixable)
    return (
        f"precision {len(right)}/{len(found)} = {len(right) / max(len(found), 1):.0%}, "
        f"recall {recalled}/{len(fixable)} = {recalled / len(fixable):.0%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list each miss")
    options = parser.parse_args()
    sets = [(path, score_sequences) for path in sorted(options.cases.glob("sequences*.jsonl"))]
    sets += [(path, score_agent_runs) for path in options.cases.glob("agent-runs.jsonl")]
    if not sets:
        parser.error(f"no cases in {options.cases}")
    for path, score in sets:
        for blank in (False, True):
            result = score(path, blank, options.verbose)
            print(f"{path.name}{', output blanked' if blank else ''}: {result}")


if __name__ == "__main__":
    main()
