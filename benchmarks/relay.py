"""What the relay costs, beside util-linux `script`, a shell without it and a bare interpreter.

    python benchmarks/relay.py [--rounds 9] [--flood-mb 20] [--long-mb 1000] [--learnings 2000]

Run it on Linux with the wheel installed: an editable install slows the bare interpreter, which
flatters the ratios. Every figure is the median of interleaved rounds.
"""

import argparse
import os
import pty
import select
import shutil
import statistics
import subprocess
import sys
import termios
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from shell_hook import FIXED, MISTAKE, PROMPTS, fill
from stores import scratch_home

from learn_tui.core.capture import spool
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.shells import install

Row = tuple[str, str, float, float]
"""What was measured, the figures behind it, the result, and the most that it may be."""


class Session:
    """A shell on a pty, read as quickly as a Python can."""

    def __init__(self, *words: str, relay: bool) -> None:
        began = time.perf_counter()
        self.pid, self._pty = pty.fork()
        if not self.pid:
            termios.tcsetwinsize(0, (50, 200))
            term = "dumb" if "fish" in words else "xterm"  # or fish 4 waits for answers
            variables = {"LEARN_TUI_RELAY": str(int(relay)), "TERM": term}
            os.execvpe(words[0], words, os.environ | variables)
        os.set_inheritable(self._pty, False)  # or later shells would keep this one from closing
        self._drawn = 1
        self._read_until(b"<1> ")
        self.start_ms = (time.perf_counter() - began) * 1000

    def _read_until(self, wanted: bytes) -> bytes:
        seen = b""
        while wanted not in seen:
            if not select.select([self._pty], [], [], 60)[0]:
                raise SystemExit(f"{wanted!r} never came after {seen!r}")
            seen = seen[-1000:] + os.read(self._pty, 65536)
        return seen

    def press(self, keys: str, awaited: str) -> tuple[float, bytes]:
        began = time.perf_counter()
        os.write(self._pty, keys.encode())
        seen = self._read_until(awaited.encode())
        return (time.perf_counter() - began) * 1000, seen

    def enter(self, line: str, expected: str = "") -> float:
        """Milliseconds to the next prompt. The line is typed first, off the clock."""
        os.write(self._pty, line.encode())
        time.sleep(0.03)
        self._drawn += 1
        took, seen = self.press("\r", f"<{self._drawn}> ")
        if expected.encode() not in seen:
            raise SystemExit(f"`{line}` did not bring `{expected}`: {seen!r}")
        while spool.waiting() or (os.path.isdir(spool.folder()) and spool.is_being_drained()):
            time.sleep(0.03)
        return took

    def close(self) -> None:
        os.close(self._pty)
        os.waitpid(self.pid, 0)


def medians(rounds: int, **measures: Callable[[int], float]) -> dict[str, float]:
    times = defaultdict(list)
    for number in range(rounds):
        for name, measure in measures.items():
            times[name].append(measure(number))
    return {name: statistics.median(values) for name, values in times.items()}


def shown(figures: dict[str, float], unit: str = "ms") -> str:
    return ", ".join(f"{name} {value:.4g}" for name, value in figures.items()) + f" {unit}"


def waits(shell: str, rounds: int) -> Iterator[Row]:
    def start(relay: bool) -> float:
        session = Session(shell, relay=relay)
        session.close()
        time.sleep(0.15)  # the helper ends once it has loaded
        return session.start_ms

    session = Session(shell, relay=True)
    session.enter(f"{MISTAKE} taught")
    session.enter(f"{FIXED} taught")
    # The hook passes over a line with a leading space, which gives the command's own time.
    ms = medians(
        rounds,
        bare=lambda _: session.enter(" python -c pass"),
        unhooked=lambda n: session.enter(f" {MISTAKE} own{n}"),
        hooked=lambda n: session.enter(f"{MISTAKE} b{n}", f"{FIXED} b{n}"),
        fixed=lambda n: session.enter(f"{FIXED} b{n}"),
    )
    wait = (ms["hooked"] - ms["unhooked"]) / ms["bare"]
    yield f"{shell}: wait after a failure, × bare", shown(ms), wait, 1.5
    ms = medians(
        rounds,
        bare=lambda _: session.enter(" python -c pass"),
        plain=lambda _: start(False),
        relay=lambda _: start(True),
    )
    session.close()
    yield f"{shell}: later start, × bare", shown(ms), (ms["relay"] - ms["plain"]) / ms["bare"], 2


def carrying(rounds: int, flood_mb: int, long_mb: int) -> Iterator[Row]:
    line = b"\x1b[32mok\x1b[0m compiling src/module/of/some/project.c into build/project.o\n"
    Path("flood").write_bytes(line * (flood_mb * 10**6 // len(line)))
    plain, relay = Session("bash", relay=False), Session("bash", relay=True)
    script = Session("script", "-qc", "bash", os.devnull, relay=False)
    flood = "cat flood"
    ms = medians(rounds, script=lambda _: script.enter(flood), relay=lambda _: relay.enter(flood))
    yield f"a flood of {flood_mb} MB, × script", shown(ms), ms["relay"] / ms["script"], 1.2
    ms = medians(
        150, plain=lambda _: plain.press("x", "x")[0], relay=lambda _: relay.press("x", "x")[0]
    )
    yield "a key's echo, ms more", shown(ms), ms["relay"] - ms["plain"], 1
    relay.enter("\x15ls /nowhere")
    before = memory(relay.pid, "Pss") - memory(plain.pid, "Pss")
    relay.enter(f"head -c {long_mb * 10**6} /dev/zero; ls /nowhere")
    mb = {kind: memory(relay.pid, kind) - memory(plain.pid, kind) for kind in ("Pss", "Rss")}
    yield "memory for a terminal, MB", shown(mb, "MB"), mb["Rss"], 30
    yield f"growth after {long_mb} MB, MB", f"from {before:.1f} MB", mb["Pss"] - before, 2
    time.sleep(0.5)
    awake = wakings(relay.pid)
    time.sleep(2)
    yield "wakings in 2 idle seconds", "", wakings(relay.pid) - awake, 0
    for session in (plain, relay, script):
        session.close()


def family(pid: int) -> Iterator[Path]:
    """The folders in /proc of a process and its descendants."""
    yield (folder := Path(f"/proc/{pid}"))
    for listed in folder.glob("task/*/children"):
        for child in listed.read_text().split():
            yield from family(int(child))


def total(files: Iterator[Path], field: str) -> int:
    rows = (line.split() for file in files for line in file.read_text().splitlines())
    return sum(int(row[1]) for row in rows if row[0] == f"{field}:")


def memory(pid: int, kind: str) -> float:
    return total((folder / "smaps_rollup" for folder in family(pid)), kind) / 1024


def wakings(pid: int) -> int:
    threads = (status for folder in family(pid) for status in folder.glob("task/*/status"))
    return total(threads, "voluntary_ctxt_switches")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, usual in (("rounds", 9), ("flood-mb", 20), ("long-mb", 1000), ("learnings", 2000)):
        parser.add_argument(f"--{name}", type=int, default=usual)
    arguments, missed = parser.parse_args(), False
    with scratch_home() as home:
        os.chdir(home)
        kept = {k: v for k, v in os.environ.items() if k == "HOME" or k.startswith("XDG_")}
        path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        os.environ.clear()
        os.environ.update(kept, PATH=path, LC_ALL="C.UTF-8", GIT_PAGER="cat", SHELL="/bin/sh")
        os.environ["LEARN_TUI_HOOK_DEADLINE"] = "30"
        for folder in (".local/share", ".cache"):  # or fish parses every manual page
            os.makedirs(home / folder / "fish/generated_completions", exist_ok=True)
        subprocess.run(["git", "init", "-q"], check=True)
        print(fill(arguments.learnings, arguments.learnings // 20))
        shells = list(filter(shutil.which, install.SHELLS))
        for shell in shells:
            rc_file = Path(install.rc_path(shell))
            rc_file.parent.mkdir(parents=True, exist_ok=True)
            rc_file.write_text(PROMPTS[shell] + "\n")
            install.install(Workspace(), shell, relay=True)
        parts = [waits(shell, arguments.rounds) for shell in shells]
        for part in (*parts, carrying(arguments.rounds, arguments.flood_mb, arguments.long_mb)):
            for what, figures, result, most in part:
                missed |= result > most
                verdict = "within" if result <= most else "OVER"
                print(f"{what:<38}{result:6.2f} {verdict:>6} {most:<4} {figures}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
