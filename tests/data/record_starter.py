"""Record the starter examples' errors from the real programs.

    python tests/data/record_starter.py [--check] [NAME...]

Each case runs in a throwaway folder, with every package manager offline. Its command must fail,
and its fix must then pass, unless the example says not to try it. An example whose program or
shell is not installed keeps its recordings. `--check` writes nothing, and reports what differs.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from learn_tui.core.suggest import starter_examples
from learn_tui.core.suggest.starter_examples import FIRST, SECOND, UNLIKE, StarterCase
from learn_tui.core.text import terminal_text

# Interactive, since a shell words its errors otherwise in a script.
SHELLS = {
    "bash": ["bash", "--norc", "--noediting", "+H", "-i"],
    "zsh": ["zsh", "-f", "-i", "+Z", "+o", "promptsp", "+o", "promptcr"],
}
MARK = "@@mark"
NOBODY = 65534
MOST_LINES = 24


def environment(root):
    home = root / "home"
    tools = [str(root / "bin"), "/usr/bin", "/bin", *os.environ["PATH"].split(os.pathsep)]
    variables = {"HOME": str(home), "PATH": os.pathsep.join(tools), "LANG": "C.UTF-8"}
    variables |= {"TERM": "dumb", "PS1": "", "PS2": "", "NO_COLOR": "1", "PAGER": "cat"}
    variables |= {"GIT_EDITOR": "true", "GIT_CONFIG_NOSYSTEM": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    variables |= {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull, "UV_OFFLINE": "1"}
    variables |= {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    variables |= {"YARN_ENABLE_NETWORK": "0", "YARN_OFFLINE": "true", "GOPROXY": "off"}
    variables |= {"GOTOOLCHAIN": "local", "CGO_ENABLED": "0", "CARGO_NET_OFFLINE": "true"}
    variables |= {"RUSTUP_HOME": os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup"))}
    return variables | {"DOCKER_HOST": f"unix://{root}/no-daemon"}


def prepare(root, example, role):
    """Makes the case's folder, and returns it with the environment to run in."""
    folder, variables = root / "home/shop", environment(root)
    folder.mkdir(parents=True)
    root.chmod(0o755)
    identity = "[user]\nname=Dev\nemail=dev@example.com\n[init]\ndefaultBranch=main\n"
    (root / "home/.gitconfig").write_text(identity)
    (telemetry := root / "home/.config/go/telemetry").mkdir(parents=True)
    (telemetry / "mode").write_text("off")  # or Go leaves a process behind
    setup = example.setup[-1:] if role == SECOND else example.setup[:1]
    if example.in_venv:
        setup += ("python3 -m venv ../venv",)
        variables["PATH"] = f"{root}/home/venv/bin:{variables['PATH']}"
    script = ["bash", "-ec", "\n".join([*example.folder, *setup])]
    subprocess.run(script, cwd=folder, env=variables, check=True, capture_output=True)
    if example.lacks:
        (root / "bin").mkdir()
        for name in ("bash", "zsh", "fish", "python3"):
            if found := shutil.which(name, path=variables["PATH"]):
                (root / "bin" / name).symlink_to(found)
        variables["PATH"] = str(root / "bin")
    return folder, variables


def run(shell, command, folder, variables, unprivileged=False):
    if shell == "fish":
        words, typed = ["fish", "-c", command], ""
    else:
        words = SHELLS[shell]
        typed = f"PS1=; echo {MARK}\n{command} </dev/null\necho {MARK} $?\n"
    done = subprocess.run(
        words,
        input=typed,
        cwd=folder,
        env=variables,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        user=NOBODY if unprivileged and not os.getuid() else None,
        timeout=120,
    )
    if shell == "fish":
        # At its prompt, fish does not repeat a command that it could not start.
        return done.returncode, re.sub(r"(?m)^fish: \n.*\n.*\^\n", "", done.stdout)
    _, output, end = done.stdout.split(MARK)
    return int(end.split()[0]), output


def anonymous(output, root):
    """Without this machine's paths, nor what changes from one run to the next."""
    text = terminal_text(output).replace(f"{root}/home", "/home/dev").replace(str(root), "/tmp")
    text = re.sub(r"(?<![\w/.])/(?!usr/|home/dev)[\w./-]+/(bin|lib)/", r"/usr/\1/", text)
    text = re.sub(r"/tmp/cc\w+", "/tmp/cc0", text)
    text = re.sub(r"\d{4}-\d\d-\d\dT[\d_]+Z", "2026-01-01T00_00_00_000Z", text)
    text = re.sub(r" in \d+\.\d+s", " in 0.01s", text)
    lines = text.strip("\n").split("\n")
    half = MOST_LINES // 2
    return "\n".join(lines if len(lines) <= MOST_LINES else lines[:half] + lines[-half:])


def can_record(example):
    program = example.first[0].split()[0]
    is_mistaken = example.shells != ("bash",) or "/" in program
    needed = [*example.shells, *([] if is_mistaken else [program])]
    found = subprocess.run(["bash", "-c", 'type "$@"', "-", *needed], capture_output=True)
    return example.recorded and not found.returncode


def record(example):
    """Its cases, and what did not go as the example says."""
    cases, faults = [], []
    roles = [(FIRST, *example.first), (SECOND, *example.second)]
    roles += [(UNLIKE, command, "") for command in example.unlike]
    for shell in example.shells:
        for role, command, fix in roles:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
                root = Path(name).resolve()
                place = prepare(root, example, role)
                code, output = run(shell, command, *place, example.unprivileged)
                output = anonymous(output, root)
                cases.append(StarterCase(example.name, role, shell, command, code, output))
                if not code:
                    faults.append(f"`{command}` did not fail in {shell}")
                elif fix and example.try_fix and (tried := run(shell, fix, *place))[0]:
                    faults.append(f"`{fix}` failed in {shell}: {tried[1][-200:]}")
    return cases, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", help="the examples to record; all by default")
    parser.add_argument("--check", action="store_true")
    options = parser.parse_args()
    examples, kept, failed = starter_examples.examples(), [], False
    if unknown := set(options.names) - set(examples):
        parser.error(f"no such example: {', '.join(sorted(unknown))}")
    for name, example in examples.items():
        cases = [case for case in starter_examples.recordings() if case.example == name]
        if name in (options.names or examples) and can_record(example):
            before, (cases, faults) = cases, record(example)
            if options.check:
                faults += [f"now reads: {case}" for case in cases if case not in before]
            for fault in faults:
                print(f"{name}: {fault}", flush=True)
                failed = True
        kept += cases if example.recorded else []
    if not options.check:
        lines = (json.dumps(case._asdict(), ensure_ascii=False) + "\n" for case in kept)
        Path(starter_examples.RECORDINGS).write_text("".join(lines), encoding="utf-8")
    sys.exit(failed)


if __name__ == "__main__":
    main()
