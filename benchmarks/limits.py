"""Try each stated limit from both sides, under a cap of 2 GB and 120 s of CPU.

    python benchmarks/limits.py

Input within a limit must be taken, and input past it refused quickly, in words.
"""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryFile

from stores import scratch_home

from learn_tui.core import paths
from learn_tui.core.agents.protocol import LIMIT as PAYLOAD_LIMIT
from learn_tui.core.capture import spool
from learn_tui.core.cmdline.scrub import COMMAND_LIMIT
from learn_tui.core.ingest.ingest import SAMPLE_LESSONS
from learn_tui.core.ingest.plan_file import MAX_PLAN_BYTES
from learn_tui.core.knowledge.ledger import MAX_LEDGER_BYTES
from learn_tui.core.learnings.markdown import FILE_LIMIT
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.lessons.session_file import MAX_SESSION_BYTES
from learn_tui.core.sources.reader import LONGEST_LINE

PROGRAM = str(Path(sys.executable).with_name("learn-tui"))
LINE = "src/cart.py:12:3: error: the token 'price' is not defined in this scope "


def filler(size: int) -> Iterable[str]:
    """In pieces, so that this process stays small: its children inherit its peak memory."""
    return repeat(LINE, size // len(LINE))


def written(path: str | Path, *parts: Iterable[str]) -> str:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(chain(*parts))
    return str(path)


def command(size: int) -> list[str]:
    runs = written("runs.jsonl", ['{"exit_code": 1, "command": "make '], filler(size), ['"}\n'])
    return ["import", runs]


def output(size: int) -> list[str]:
    written("stdin", filler(size))
    return ["capture", "make", "--error", "-"]


def learning_file(size: int) -> list[str]:
    head = "---\ncommand: make\ncaptured_at: 2026-01-01\n---\n\n## Error Output\n\n```\n"
    path = Path(Workspace().global_store.folder, "learning-a.md")
    written(path, [head], (line + "\n" for line in filler(size - size // len(LINE))), ["```\n"])
    return ["list"]


def transcript_line(size: int) -> list[str]:
    head = '{"exit_code": 0, "command": "ls"}\n{"exit_code": 1, "command": "make", "output": "'
    return ["import", written("runs.jsonl", [head], filler(size), ['"}\n'])]


def payload(size: int) -> list[str]:
    event = {
        "hook_event_name": "PostToolUseFailure",
        "tool_name": "Bash",
        "tool_input": {"command": "make"},
    }
    written("stdin", [json.dumps(event)[:-1], ', "error": "Exit code 2\\n'], filler(size), ['"}'])
    return ["hook", "--format", "claude"]


def plan(size: int) -> list[str]:
    steps = (
        f'  n{n:06} --> n{n + 1:06}["{n:06} {LINE * 5}"]\n'
        for n in range(size // (5 * len(LINE) + 33))
    )
    return ["ingest", written("plan.mmd", ["graph TD\n"], steps)]


def session(size: int) -> list[str]:
    lesson = (SAMPLE_LESSONS / "git-rebase.jsonl").read_text(encoding="utf-8")
    header, rest = lesson.split("\n", 1)
    entry = {"type": "custom", "customType": "note", "data": LINE * 1000}
    count = size // (len(json.dumps(entry)) + 20)
    padding = (json.dumps(entry | {"id": f"p{n:08}"}) + "\n" for n in range(count))
    return ["ingest", written("lesson.jsonl", [header + "\n"], padding, [rest]), "--no-model"]


def ledger(size: int) -> list[str]:
    os.truncate(written(Path(paths.data_dir(), "graph/events.jsonl")), size)
    return ["next"]


def _capped() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))


def attempt(make: Callable[[int], list[str]], size: int) -> str:
    with scratch_home(), TemporaryFile("w+") as printed:
        arguments = make(size)
        with open("stdin" if os.path.exists("stdin") else os.devnull) as stdin:
            child = subprocess.Popen(
                [PROGRAM, *arguments],
                stdin=stdin,
                stdout=printed,
                stderr=printed,
                preexec_fn=_capped,
            )
            _, status, used = os.wait4(child.pid, 0)
        printed.seek(0)
        log = Path(paths.state_dir(), "trouble.log")
        said = printed.read() + (log.read_text() if log.exists() else "")
        while spool.waiting() or (os.path.isdir(spool.folder()) and spool.is_being_drained()):
            time.sleep(0.2)
    assert os.WIFEXITED(status) and "Traceback" not in said, said[-2000:]
    cost = f"{used.ru_utime + used.ru_stime:5.1f} s {used.ru_maxrss / 1024:5.0f} MB"
    return f"{cost}  exit {os.WEXITSTATUS(status)}  {' '.join(said.split())[-110:]}"


if __name__ == "__main__":
    print(f"{'output':<16}1 GB    {attempt(output, 2**30)}")
    for maker, limit in (
        (command, COMMAND_LIMIT),
        (learning_file, FILE_LIMIT),
        (transcript_line, LONGEST_LINE),
        (payload, PAYLOAD_LIMIT),
        (plan, MAX_PLAN_BYTES),
        (session, MAX_SESSION_BYTES),
    ):
        print(f"{maker.__name__:<16}within  {attempt(maker, int(limit * 0.97))}", flush=True)
        print(f"{maker.__name__:<16}past    {attempt(maker, int(limit * 1.03))}", flush=True)
    print(f"{'ledger':<16}past    {attempt(ledger, MAX_LEDGER_BYTES + 1)}")
