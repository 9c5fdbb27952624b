"""Import's time and memory: `python benchmarks/importing.py RUNS TRANSCRIPT [--megabytes 1000]`.

It writes Claude Code transcripts of 2 MB each, with one shell call in every 100 KB. The calls are
those of RUNS (Runs as JSON Lines), and the lines between them are TRANSCRIPT's other lines.
It times `import`, and then `setup --yes` in a new home that has them as its history.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from learn_tui.core.clock import iso

CALL_EVERY = 100_000
CALLS_IN_A_FILE = 20


def call_lines(run: dict, number: int) -> bytes:
    call_id, code = f"toolu_{number:024}", run["exit_code"]
    session = f"session-{number // CALLS_IN_A_FILE}"
    common = {"sessionId": session, "cwd": run["cwd"], "timestamp": iso(1.78e9 + 20 * number)}
    use = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": run["command"]}}
    output = f"Exit code {code}\n{run['output']}" if code else run["output"]
    result = {
        "type": "tool_result",
        "tool_use_id": call_id,
        "content": output,
        "is_error": code > 0,
    }
    records = (
        {"type": kind, **common, "message": {"content": [block]}}
        for kind, block in (("assistant", use), ("user", result))
    )
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def write_transcripts(folder: Path, runs: Path, transcript: Path, megabytes: int) -> None:
    calls = itertools.cycle(map(json.loads, runs.read_bytes().splitlines()))
    lines = transcript.read_bytes().splitlines()
    filler = itertools.cycle(line + b"\n" for line in lines if b'"Bash"' not in line)
    written = 0
    for number in range(megabytes * 10**6 // CALL_EVERY):
        with (folder / f"{number // CALLS_IN_A_FILE:05}.jsonl").open("ab") as file:
            written += file.write(call_lines(next(calls), number))
            while written < (number + 1) * CALL_EVERY:
                written += file.write(next(filler))


def parse_every_line(folder: Path) -> tuple[float, float]:
    started = time.perf_counter(), time.process_time()
    for path in folder.iterdir():
        with path.open("rb") as lines:
            for line in lines:
                json.loads(line)
    return time.perf_counter() - started[0], time.process_time() - started[1]


def run_command(home: Path, *words: str | Path) -> tuple[float, float, float, dict]:
    """Elapsed seconds, CPU seconds, peak megabytes and the report of one command."""
    command = [Path(sys.executable).with_name("learn-tui"), *words, "--json"]
    environment = {"HOME": home, "SHELL": "/bin/bash"}
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=home, env=environment, stdout=subprocess.PIPE)
    report = json.load(process.stdout)
    _, _, usage = os.wait4(process.pid, 0)
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak, report["data"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path)
    parser.add_argument("transcript", type=Path)
    parser.add_argument("--megabytes", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, new_home = Path(scratch), Path(scratch, "new")
        (folder := new_home / ".claude/projects/all").mkdir(parents=True)
        write_transcripts(folder, options.runs, options.transcript, options.megabytes)
        plain, plain_cpu = parse_every_line(folder)
        print(f"json.loads of each line: {plain:.2f} s, CPU {plain_cpu:.2f} s")
        commands = {"import": (home, "import", folder), "setup": (new_home, "setup", "--yes")}
        for command, turn in itertools.product(commands, ("first", "second")):
            elapsed, cpu, peak, data = run_command(*commands[command])
            name, data = f"{turn} {command}", data.get("imported", data)
            print(
                f"{name}: {elapsed:.2f} s ({elapsed / plain:.3f}×), "
                f"CPU {cpu:.2f} s ({cpu / plain_cpu:.3f}×), peak {peak:.0f} MB; "
                + ", ".join(f"{data[key]} {key}" for key in ("runs", "added", "fixes"))
            )


if __name__ == "__main__":
    main()
