"""How long a prompt waits for the hook, beside a bare interpreter and thefuck.

    python benchmarks/shell_hook.py [--learnings 100000] [--rules 5000] [--thefuck PATH]

Run it with the wheel installed: an editable install slows the bare interpreter, which flatters
the ratios. Every figure is the median of interleaved rounds, from Enter to the next prompt.
`fastest` is the ratio of the fastest rounds, which other work on the machine disturbs least.
"""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pexpect
from stores import made_up_learnings, scratch_home, write_store

from learn_tui.core import worker
from learn_tui.core.capture import spool
from learn_tui.core.learnings import catalog
from learn_tui.core.learnings.learning import LEARNED
from learn_tui.core.learnings.markdown import Document, render
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.shells import install
from learn_tui.core.suggest.rule_list import list_rules

Times = dict[str, list[float]]

TARGET = 4
PROMPTS = {
    "bash": "HISTCONTROL=ignorespace PS1='<$((++drawn))> '",
    "zsh": "setopt prompt_subst; count() { ((++drawn)) }; precmd_functions+=(count)\n"
    "PS1='<$drawn> '",
    "fish": "set -g drawn 0\n"
    "function tally --on-event fish_prompt; set -g drawn (math $drawn + 1); end\n"
    "function fish_prompt; printf '<%s> ' $drawn; end",
}
MISTAKE, FIXED = "git brnach --list", "git branch --list"


class Shell:
    def __init__(self, name: str, *, in_tmux: bool) -> None:
        socket = os.path.expanduser(f"~/{name}.socket")
        words = ["tmux", "-u", "-f", os.devnull, "-S", socket, "new-session"] * in_tmux
        words += [name, "-i"]
        terminal = {"TERM": "xterm" if in_tmux or name != "fish" else "dumb"}
        self._child = pexpect.spawn(words[0], words[1:], env=os.environ | terminal)
        self._child.delaybeforesend = None
        self._drawn = 1
        self._child.expect_exact("<1>")

    def enter(self, line: str, expected: str = "") -> float:
        """Milliseconds to the next prompt. The line is typed first, off the clock."""
        self._child.send(line)
        time.sleep(0.1)
        self._drawn += 1
        began = time.perf_counter()
        self._child.send("\r")
        self._child.expect_exact(f"<{self._drawn}>")
        took = (time.perf_counter() - began) * 1000
        if expected.encode() not in (self._child.before or b""):
            raise SystemExit(f"`{line}` did not bring `{expected}`: {self._child.before!r}")
        while spool.waiting() or (os.path.isdir(spool.folder()) and spool.is_being_drained()):
            time.sleep(0.05)
        return took

    def close(self) -> None:
        self._child.sendline("exit")
        self._child.expect(pexpect.EOF)


def more_rules(count: int) -> Iterator[Document]:
    """Distinct rules, every one about git, so that they compete with the one that is sought."""
    words = ("".join(letters) for letters in itertools.product("bdfgklmnprst", "aeiou", repeat=2))
    verbs = itertools.product(list(words), ("ing", "er", "ish"))
    for learning, (stem, end) in zip(made_up_learnings(count), verbs, strict=False):
        yield Document(
            learning._replace(
                id=f"f{learning.id[1:]}",
                run_key=f"rule-{learning.run_key}",
                command=f"git {stem}{end} main",
                error_output=f"fatal: {stem}{end} needs a remote\nSee 'git --help'.",
                correction=f"git {stem}{end} --{stem} origin main",
                correction_type=LEARNED,
            )
        )


def fill(learnings: int, rules: int) -> str:
    workspace = Workspace()
    write_store(max(learnings - rules, 0))
    for document in more_rules(rules):
        Path(workspace.global_store.path_for(document.learning)).write_text(render(document))
    worker.refresh(workspace)
    return f"{catalog.count(workspace):,} learnings, {len(list_rules(workspace)):,} rules"


def timed(*words: str) -> tuple[float, bytes]:
    began = time.perf_counter()
    done = subprocess.run(words, capture_output=True, stdin=subprocess.DEVNULL)
    return (time.perf_counter() - began) * 1000, done.stdout


def measure(name: str, in_tmux: bool, rounds: int, thefuck: str | None) -> Times:
    rc_file = Path(install.rc_path(name))
    rc_file.parent.mkdir(parents=True, exist_ok=True)
    rc_file.write_text(PROMPTS[name] + "\n")
    install.install(Workspace(), name)
    shell = Shell(name, in_tmux=in_tmux)
    shell.enter(f"{MISTAKE} taught")
    shell.enter(f"{FIXED} taught")
    times: Times = defaultdict(list)
    for number in range(rounds):
        times["success"].append(shell.enter("true"))
        # The hook passes over a line with a leading space, which gives the command's own time.
        times["bare"].append(shell.enter(" python -c pass"))
        times["unhooked"].append(shell.enter(f" {MISTAKE} own{number}"))
        times["hooked"].append(shell.enter(f"{MISTAKE} b{number}", f"{FIXED} b{number}"))
        shell.enter(f"{FIXED} b{number}")
        if thefuck:
            took, said = timed(thefuck, *MISTAKE.split(), "THEFUCK_ARGUMENT_PLACEHOLDER", "--yes")
            if FIXED.encode() not in said:
                raise SystemExit(f"thefuck answered {said!r}")
            times["thefuck"].append(took)
    shell.close()
    return times


def report(label: str, times: Times) -> float:
    """Print a row, and return its median wait in bare interpreters."""
    ms = {what: statistics.median(values) for what, values in times.items()}
    wait = ms["hooked"] - ms["unhooked"]
    fastest = (min(times["hooked"]) - min(times["unhooked"])) / min(times["bare"])
    row = f"{label:<11}{ms['bare']:6.1f}{ms['success']:9.1f}{wait:9.1f}"
    row += f"{wait / ms['bare']:8.1f}{fastest:9.1f}"
    if "thefuck" in ms:
        row += f"{ms['thefuck']:9.0f}{ms['thefuck'] / wait:8.1f}"
    print(row, flush=True)
    return wait / ms["bare"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learnings", type=int, default=100_000)
    parser.add_argument("--rules", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--thefuck", type=os.path.abspath, help="installed in a venv of its own")
    arguments = parser.parse_args()
    worst = 0.0
    with scratch_home() as home:
        os.chdir(home)
        for name in ("TMUX", "TMUX_PANE", "ZDOTDIR"):
            os.environ.pop(name, None)
        os.environ.update(LC_ALL="C.UTF-8", GIT_PAGER="cat", LEARN_TUI_HOOK_DEADLINE="30")
        os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        for folder in (".local/share", ".cache"):  # or fish parses every manual page
            os.makedirs(home / folder / "fish/generated_completions", exist_ok=True)
        subprocess.run(["git", "init", "-q"], check=True)
        print(fill(arguments.learnings, arguments.rules))
        print("ms           bare  success  failure  × bare  fastest  thefuck  × ours")
        for name in filter(shutil.which, install.SHELLS):
            for in_tmux in (False, True) if shutil.which("tmux") else (False,):
                times = measure(name, in_tmux, arguments.rounds, arguments.thefuck)
                worst = max(worst, report(name + ", tmux" * in_tmux, times))
    print(f"The target, {TARGET}× bare at most, is {'met' if worst <= TARGET else 'missed'}.")
    return int(worst > TARGET)


if __name__ == "__main__":
    sys.exit(main())
