"""A shell's hook script, and the one line of its rc file that loads it."""

import os
import re
import shlex
from functools import partial
from importlib.resources import files
from typing import NamedTuple

from .. import paths
from ..capture.pairing import PATIENCE_RUNS
from ..capture.spool import python_command
from ..errors import LearnError, explain
from ..files import write_atomic
from ..learnings.workspace import Workspace

SHELLS = ("bash", "zsh", "fish")
_TAG = "# learn-tui"


class Installation(NamedTuple):
    shell: str
    script: str
    rc_file: str
    changed: bool


def login_shell() -> str:
    """The user's shell, or "" if it is none of ours."""
    name = os.path.basename(os.environ.get("SHELL", ""))
    return name if name in SHELLS else ""


def key_name(workspace: Workspace) -> str:
    """Such as `Alt-I`; empty where no key is wanted."""
    key = workspace.settings.shell.key
    return "" if key == "none" else key.title()


def script(workspace: Workspace, shell: str) -> str:
    quote = partial(_quote, shell)
    name = key_name(workspace)
    letter = name[-1:].lower()
    control = {"bash": r"\C-", "zsh": "^", "fish": r"\c"}[shell]
    key = (control if name.startswith("Ctrl") else r"\e") + letter if name else ""
    hook = [*python_command("from learn_tui.app.main import main; main()"), "shell-hook"]
    values = {
        "HOOK": " ".join(map(quote, hook)),
        "KEY": key if key and shell == "fish" else quote(key),
        "KEY_NAME": quote(name),
        "PATIENCE": str(PATIENCE_RUNS),
    }
    template = (files("learn_tui.core.shells") / f"hook.{shell}").read_text(encoding="utf-8")
    return re.sub(r"@([A-Z_]+)@", lambda found: values[found[1]], template)


def script_path(shell: str) -> str:
    return os.path.join(paths.user_data(), "learn-tui", f"hook.{shell}")


def rc_path(shell: str) -> str:
    if shell == "fish":
        config = os.environ.get("XDG_CONFIG_HOME") or os.path.join(paths.home(), ".config")
        return os.path.join(config, "fish", "config.fish")
    folder = os.environ.get("ZDOTDIR") if shell == "zsh" else None
    return os.path.join(folder or paths.home(), f".{shell}rc")


def rc_line(shell: str) -> str:
    """It names the home folder by variable, since rc files travel between machines."""
    quote = partial(_quote, shell)
    path = paths.with_tilde(script_path(shell))
    path = "~/" + quote(path[2:]) if path.startswith("~/") else quote(path)
    if shell == "fish":
        return f"if test -r {path}; source {path}; end  {_TAG}"
    return f"if [ -r {path} ]; then . {path}; fi  {_TAG}"


def is_installed(shell: str) -> bool:
    return any(map(_is_ours, _rc_lines(shell)))


def install(workspace: Workspace, shell: str) -> Installation:
    """Save the script and have the rc file load it. Repeating this only refreshes the script."""
    text, path = script(workspace, shell), script_path(shell)
    if changed := _contents(path) != os.fsencode(text):
        write_atomic(path, os.fsencode(text))
    lines, wanted = _rc_lines(shell), os.fsencode(rc_line(shell))
    if not any(line.strip() == wanted for line in lines):
        kept = b"".join(line for line in lines if not _is_ours(line))
        # A blank line ends a last line that is unfinished, or continued by a backslash.
        gap = b"" if not kept or kept.endswith(b"\n") else b"\n"
        gap += b"\n" * (kept + gap).endswith(b"\\\n")
        _write_rc(shell, kept + gap + wanted + b"\n", f"add this line yourself: {rc_line(shell)}")
        changed = True
    return Installation(shell, path, rc_path(shell), changed)


def uninstall(shell: str) -> Installation:
    lines, path = _rc_lines(shell), script_path(shell)
    kept = [line for line in lines if not _is_ours(line)]
    if changed := os.path.exists(path):
        os.unlink(path)
    if kept != lines:
        _write_rc(shell, b"".join(kept), f"remove the line that ends in `{_TAG}` yourself")
    return Installation(shell, path, rc_path(shell), changed or kept != lines)


def is_current(workspace: Workspace, shell: str) -> bool:
    """Whether the saved script is the one that this release and these settings would write."""
    return _contents(script_path(shell)) == os.fsencode(script(workspace, shell))


def _is_ours(line: bytes) -> bool:
    text = line.strip()
    return text.startswith(b"if ") and text.endswith(_TAG.encode()) and b"/hook." in text


def _rc_lines(shell: str) -> list[bytes]:
    """As bytes, so that every other line is written back just as it was."""
    return _contents(rc_path(shell)).splitlines(keepends=True)


def _contents(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def _write_rc(shell: str, contents: bytes, otherwise: str) -> None:
    path = os.path.realpath(rc_path(shell))  # often a link into a dotfiles repository
    if os.path.exists(path) and not os.stat(path).st_mode & 0o200:
        raise LearnError(f"{path} is read-only; {otherwise}")
    try:
        write_atomic(path, contents, private=False)
    except OSError as error:
        raise LearnError(f"{explain(error)}; {otherwise}") from error


def _quote(shell: str, text: str) -> str:
    if shell != "fish" or "\\" not in text:
        return shlex.quote(text)
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
