"""Reaching outside the app: the user's editor and clipboard."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from textual.app import App, SuspendNotSupported

from ...core.errors import LearnError, explain
from ...core.files import read_text

_COPIERS = (
    ("", ["pbcopy"]),
    ("WAYLAND_DISPLAY", ["wl-copy"]),
    ("DISPLAY", ["xclip", "-selection", "clipboard"]),
    ("DISPLAY", ["xsel", "--clipboard", "--input"]),
    ("TMUX", ["tmux", "load-buffer", "-"]),
)


def edit_in_editor(app: App[int], text: str) -> str:
    """`text` as the user saved it. An editor that exits with an error discards the edit."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with tempfile.TemporaryDirectory(prefix="learn-tui-") as private_folder:
        path = Path(private_folder, "correction.sh")
        path.write_text(text + "\n", encoding="utf-8")
        command = f"{editor} {shlex.quote(str(path))}"
        try:
            with app.suspend():
                status = subprocess.call(command, shell=True)
        except SuspendNotSupported:
            status = subprocess.call(command, shell=True)
        if status:
            raise LearnError(f"{editor} exited with {status}, so nothing was changed")
        try:
            return read_text(path, 2**20).strip()
        except (OSError, UnicodeError) as error:
            raise LearnError(f"the edit cannot be read: {explain(error)}") from error


def copy_with_program(text: str) -> None:
    """Nothing confirms that the terminal took the copy, so a local program gets it too."""
    for variable, command in _COPIERS:
        if (not variable or os.environ.get(variable)) and shutil.which(command[0]):
            quiet = subprocess.DEVNULL
            subprocess.run(command, input=text.encode(), stdout=quiet, stderr=quiet, check=False)
            return
