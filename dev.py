"""Run learn-tui from a checkout. Each command first sets up `.venv` if it needs to.

python3 dev.py run [ARGS...]    the product, without the optional embeddings
python3 dev.py test [ARGS...]   the tests; ARGS go to pytest
python3 dev.py test-agents      the tests against real coding agents; `--help` has its options
python3 dev.py lint             ruff, import-linter and pyright
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / "bin"


def set_up(extras: str = "") -> None:
    """Install the project with `extras`, unless this pyproject.toml was installed already."""
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed-{extras or 'plain'}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing learn-tui into {VENV}; this happens once.", file=sys.stderr)
    if not (BIN / "pip").exists():
        print("Making the virtual environment...", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True, stdout=sys.stderr)
    project = f"{ROOT}[{extras}]" if extras else ROOT
    # pip's own lines are the progress. They go to stderr, so that `run list --json` stays JSON.
    install = ["install", "--disable-pip-version-check", "-e", project]
    subprocess.run([BIN / "python", "-m", "pip", *install], check=True, stdout=sys.stderr)
    stamp.write_text(wanted)


def run(arguments: "list[str]") -> None:
    set_up()
    os.execv(BIN / "learn-tui", ["learn-tui", *arguments])


def test(arguments: "list[str]") -> None:
    set_up("dev,embeddings")
    subprocess.run([BIN / "pytest", "-n", "auto", *arguments], cwd=ROOT, check=True)


def test_agents(arguments: "list[str]") -> None:
    set_up("dev,embeddings")
    subprocess.run([BIN / "python", ROOT / "tests/real_agents/launch.py", *arguments], check=True)


def lint(_: "list[str]") -> None:
    set_up("dev,embeddings")
    subprocess.run([BIN / "ruff", "check"], cwd=ROOT, check=True)
    subprocess.run([BIN / "ruff", "format", "--check"], cwd=ROOT, check=True)
    subprocess.run([BIN / "lint-imports", "--no-cache", "--no-logo"], cwd=ROOT, check=True)
    subprocess.run([BIN / "basedpyright", "--pythonpath", BIN / "python"], cwd=ROOT, check=True)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script meets any Python
        sys.exit(f"learn-tui needs Python 3.11 or newer; this is {sys.version.split()[0]}.")
    tasks = {"run": run, "test": test, "test-agents": test_agents, "lint": lint}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    try:
        tasks[sys.argv[1]](sys.argv[2:])
    except subprocess.CalledProcessError as failed:
        sys.exit(failed.returncode)


if __name__ == "__main__":
    main()
