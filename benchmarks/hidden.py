"""How well failures behind exit code 0 are seen.

    python benchmarks/hidden.py FOLDER [--show]

FOLDER holds NAME.jsonl, of Runs, and NAME.labels.jsonl, where `hidden` marks such a failure.
`--show` prints each Run on which we and the labels differ.
"""

import argparse
import json
import time
from pathlib import Path

from learn_tui.core.capture.ending import as_it_ended
from learn_tui.core.cmdline.run import Run


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().split("\n") if line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    successes = labelled = inferred = agreed = 0
    seconds = 0.0
    for labels in sorted(options.folder.glob("*.labels.jsonl")):
        hidden = {label["id"] for label in rows(labels) if label.get("hidden")}
        for row in rows(labels.with_name(labels.name.replace(".labels", ""))):
            if row["exit_code"]:
                continue
            start = time.process_time()
            ours = as_it_ended(Run(row["command"], 0, row["output"])).inferred
            seconds += time.process_time() - start
            theirs = row["id"] in hidden
            successes, labelled = successes + 1, labelled + theirs
            inferred, agreed = inferred + ours, agreed + (ours and theirs)
            if options.show and ours != theirs:
                side = "unlabelled" if ours else "missed"
                print(side, row["id"], repr(row["command"][:160]), repr(row["output"][-240:]))
    print(f"{successes} Runs with exit code 0, {seconds / max(successes, 1) * 1e6:.0f} µs each")
    print(f"precision {agreed}/{inferred}, recall {agreed}/{labelled}")


if __name__ == "__main__":
    main()
