"""A shell's hook script, and the one line of its rc file that loads it."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from glob import glob
from importlib.resources import files
from itertools import takewhile
from typing import NamedTuple

from .. import paths
from ..capture.pairing import PATIENCE_RUNS
from ..capture.spool import python_command
from ..errors import LearnError, explain
from ..files import write_atomic
from ..learnings.workspace import Workspace
from . import SHELLS as _TABLE

SHELLS = tuple(_TABLE)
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
    known, name = _TABLE[shell], key_name(workspace)
    key = known.control_key if name.startswith("Ctrl") else known.alt_key
    hook = [*python_command("from learn_tui.app.main import main; main()"), "shell-hook"]
    values = {
        "HOOK": " ".join(_quote(shell, word) for word in hook),
        "KEY": key.format(name[-1].lower()) if name else "''",
        "KEY_NAME": _quote(shell, name),
        "PATIENCE": str(PATIENCE_RUNS),
    }
    template = (files("learn_tui.core.shells") / f"hook.{shell}").read_text(encoding="utf-8")
    return re.sub(r"@([A-Z_]+)@", lambda found: values[found[1]], template)


def script_path(shell: str) -> str:
    return os.path.join(paths.user_data(), "learn-tui", f"hook.{shell}")


def rc_path(shell: str) -> str:
    known = _TABLE[shell]
    folder = os.environ.get(known.rc_variable) or os.path.join(paths.home(), known.rc_folder)
    return os.path.join(folder, known.rc_file)


def rc_line(shell: str) -> str:
    """It names the home folder by variable, since rc files travel between machines."""
    path = paths.with_tilde(script_path(shell))
    path = "~/" + _quote(shell, path[2:]) if path.startswith("~/") else _quote(shell, path)
    return f"{_TABLE[shell].loading.format(path)}  {_TAG}"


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
        if (kept + gap).endswith(b"\\\n"):
            gap += b"\n"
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


def obstacles(shell: str) -> list[str]:
    """What is known to keep the hook from working here. No rc file is run to find out."""
    found = [*_too_old(shell), *_read_only(shell)]
    # The script leaves this behind in a shell that it could not hook.
    name, _, reason = os.environ.get("LEARN_TUI_UNHOOKED", "").partition(" ")
    return found or ([reason] if name == shell else [])


def _too_old(shell: str) -> Iterator[str]:
    if not (oldest := _TABLE[shell].oldest):
        return
    # The login shell, the one on the PATH and, where the system tells, the one that called us.
    places = [os.environ.get("SHELL", ""), shell]
    if os.access(caller := f"/proc/{os.getppid()}/exe", os.X_OK):
        places.append(os.readlink(caller))
    programs = (shutil.which(place) for place in places if os.path.basename(place) == shell)
    for program in sorted({os.path.realpath(program) for program in programs if program}):
        said = subprocess.run([program, "--version"], capture_output=True, stdin=subprocess.DEVNULL)
        found = re.search(rb"(\d+)\.(\d+)", said.stdout)
        if found and tuple(map(int, found.groups())) < oldest:
            needed = ".".join(map(str, oldest))
            yield f"it needs {shell} {needed} or later, and {program} is {found[0].decode()}"


def _read_only(shell: str) -> Iterator[str]:
    """Only before our line: a hook that is in the variable by then stays there."""
    if not (variable := _TABLE[shell].hook_list):
        return
    locking = r"(readonly|(declare|typeset)( +-\w+)* +-\w*r\w*)( +[-\w]+)*"
    pattern = re.compile(rf"([^#]*(;|&&|\|\||then ))?\s*{locking} +{variable}\b".encode())
    system = [path for it in _TABLE[shell].system_files for path in glob(it)]
    for path in (*system, rc_path(shell)):
        lines = _contents(path).splitlines() if os.access(path, os.R_OK) else []
        for number, line in enumerate(takewhile(lambda line: not _is_ours(line), lines), 1):
            if pattern.match(line):
                yield (
                    f"{paths.with_tilde(path)}:{number} makes {variable} read-only "
                    f"before the line that ends in `{_TAG}` is read"
                )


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
    if not _TABLE[shell].escapes_in_quotes or "\\" not in text:
        return shlex.quote(text)
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
