"""How well failures are grouped, and how long the groups and the agents' hook take.

    python benchmarks/mistakes.py [CASES] [--learnings 100000] [--rules 5000]

CASES holds agent-runs.jsonl with its labels, and fixes.jsonl. Run it with the wheel installed: an
editable install slows the bare interpreter, which flatters the ratios.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from shell_hook import TARGET, fill
from stores import scratch_home

from learn_tui.core.capture import spool
from learn_tui.core.output.causes import MISTAKE, causes_of

PROGRAM = str(Path(sys.executable).with_name("learn-tui"))
ROUNDS = 15


def records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def quality(cases: Path) -> None:
    runs = {run["id"]: run for run in records(cases / "agent-runs.jsonl")}
    verdicts: Counter[tuple[str, bool]] = Counter()
    for label in records(cases / "agent-runs.labels.jsonl"):
        run = runs[label["id"]]
        cause = causes_of(run["command"], run["output"], run["exit_code"])[0]
        verdicts[label["kind"], cause.kind == MISTAKE] += 1
    for kind, wanted in (("check", False), ("mistake", True)):
        total = verdicts[kind, True] + verdicts[kind, False]
        print(f"labelled {kind}, and listed as one: {verdicts[kind, wanted]} of {total}")
    rows = records(cases / "fixes.jsonl")
    ids = [causes_of(row["command"], row["output"], row["exit_code"])[0].id for row in rows]
    taught = {r["family"]: id for r, id in zip(rows, ids, strict=True) if r["role"] == "teach"}
    for role in ("ask", "negative"):
        same = [
            taught[r["family"]] == id for r, id in zip(rows, ids, strict=True) if r["role"] == role
        ]
        print(f"{role} rows in the group of their family's first: {sum(same)} of {len(same)}")


def timed(*words: str, sent: dict | None = None) -> tuple[float, str]:
    """CPU seconds, which a busy machine disturbs least. The detached worker's do not count."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(words, input=json.dumps(sent), capture_output=True, text=True, check=True)
    took = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    while spool.waiting() or (os.path.isdir(spool.folder()) and spool.is_being_drained()):
        time.sleep(0.05)
    return took, done.stdout


def event(name: str, session: str, command: str = "", **more: object) -> dict:
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    return {"hook_event_name": name, "session_id": session, "cwd": os.getcwd()} | call | more


def events(number: int) -> dict[str, tuple[dict, str]]:
    """One session's payloads, each with a text that the answer must hold."""
    session, fix = f"s{number}", "git branch --list"
    error = "Exit code 1\ngit: 'brnach' is not a git command. See 'git --help'."
    passed = {"tool_response": {"stdout": "", "stderr": ""}}
    piped = {"tool_response": {"stdout": "Compiled 12 files\nDone in 2s", "stderr": ""}}
    hidden = {"tool_response": {"stdout": error.partition("\n")[2], "stderr": ""}}
    return {
        "session start": (event("SessionStart", session), "## Recurring"),
        "a success": (event("PostToolUse", session, "ls", **passed), ""),
        "a piped success": (event("PostToolUse", session, "make 2>&1 | tail", **piped), ""),
        "guard: a success": (event("PostToolUse", session, "ls", **passed), ""),
        "guard: lets through": (event("PreToolUse", session, "ls"), ""),
        "guard: refuses": (event("PreToolUse", session, "git brnach --list"), fix),
        "a failure": (event("PostToolUseFailure", session, "git brnach --list", error=error), fix),
        "its fix": (event("PostToolUse", session, fix, **passed), ""),
        "a hidden failure": (
            event("PostToolUse", f"{session}-piped", "git brnach --list 2>&1 | head", **hidden),
            fix,
        ),
    }


def speed(learnings: int, rules: int) -> float:
    # One project in seven of the made-up store is this one.
    os.makedirs("project/.git")
    Path("project/.git/config").write_text('[remote "origin"]\nurl = example.org:team/project-1\n')
    os.chdir("project")
    print(fill(learnings, rules))
    for command in ("mistakes", "mistakes", "mistakes --json", "stats", "rules --write -", "list"):
        print(f"{command:<24}{timed(PROGRAM, *command.split())[0]:6.1f} s", flush=True)
    times: dict[str, list[float]] = defaultdict(list)
    for number in range(-2, ROUNDS):  # The first two teach.
        for name, (sent, expected) in events(number).items():
            guard = ["--guard"] if name.startswith("guard") else []
            took, said = timed(PROGRAM, "hook", "--format", "claude", *guard, sent=sent)
            if number >= 0 and expected not in said:
                raise SystemExit(f"{name}: the hook said {said!r}")
            times[name] += [took] * (number >= 0)
        time.sleep(0.1)
        times["bare"].append(timed(sys.executable, "-c", "pass")[0])
    medians = {name: statistics.median(values) for name, values in times.items()}
    for name, seconds in medians.items():
        print(f"{name:<24}{seconds * 1000:6.1f} ms {seconds / medians['bare']:5.1f}× bare")
    return max(medians.values()) / medians["bare"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path)
    parser.add_argument("--learnings", type=int, default=100_000)
    parser.add_argument("--rules", type=int, default=5000)
    arguments = parser.parse_args()
    if arguments.cases:
        quality(arguments.cases)
    with scratch_home() as home:
        os.chdir(home)
        os.environ["LEARN_TUI_HOOK_DEADLINE"] = "30"
        worst = speed(arguments.learnings, arguments.rules)
    print(
        f"The hook's target, {TARGET}× bare at most, is {'met' if worst <= TARGET else 'missed'}."
    )
    return int(worst > TARGET)


if __name__ == "__main__":
    sys.exit(main())
