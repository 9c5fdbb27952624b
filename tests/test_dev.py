"""`dev.py run`, beside a virtual environment whose programs only say how they were called."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_run_installs_once_without_extras_and_shows_pips_progress(home):
    for name in ("dev.py", "pyproject.toml"):
        shutil.copy(ROOT / name, home)
    (programs := home / ".venv/bin").mkdir(parents=True)
    for name in ("pip", "python", "learn-tui"):
        (programs / name).write_text(f'#!/bin/sh\necho "{name} $*"\n')
        (programs / name).chmod(0o755)

    command = [sys.executable, "dev.py", "run", "demo"]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert first.stdout == second.stdout == "learn-tui demo\n"
    assert first.stderr.endswith(f" -e {home}\n") and "--quiet" not in first.stderr
    assert second.stderr == ""
