"""A shell's hook script, its relay's script, and the lines of its start-up files that load them."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from glob import glob
from importlib.resources import files
from itertools import takewhile
from typing import NamedTuple

from .. import paths
from ..capture.pairing import PATIENCE_RUNS
from ..capture.spool import python_command
from ..files import write_atomic
from ..learnings.workspace import Workspace
from . import SHELLS as _TABLE
from . import rc_files
from .rc_files import TAG, contents
from .readers import READERS

SHELLS = tuple(_TABLE)
_ENTRY = "from learn_tui.app.main import main; main()"
# Without `site`, which would double the relay's start, the package is found by its folder.
_RELAY_ENTRY = (
    "import sys; top = sys.modules['learn_tui'] = type(sys)('learn_tui'); "
    "top.__path__ = sys.argv[1:2]; from learn_tui.core.relay.start import main; main()"
)


class Installation(NamedTuple):
    shell: str
    script: str
    rc_file: str
    changed: bool
    relay: bool = False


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
    values = {
        "HOOK": _words(shell, *python_command(_ENTRY), "shell-hook"),
        "NEXT": _words(shell, *python_command(_ENTRY), "fix", "--next"),
        "KEY": key.format(name[-1].lower()) if name else "''",
        "KEY_NAME": _quote(shell, name),
        "PATIENCE": str(PATIENCE_RUNS),
    }
    values["RELAY_CLIENT"] = _filled("relay", f"client.{shell}", values)
    return _filled("shells", f"hook.{shell}", values)


def relay_script(shell: str) -> str:
    package = os.path.dirname(os.path.dirname(os.path.abspath(paths.__file__)))
    values = {
        "RELAY": _words(shell, sys.executable, "-ISc", _RELAY_ENTRY, package),
        "READERS": _quote(shell, " ".join(reader.variable for reader in READERS)),
        "HELPER": _words(shell, *python_command(_ENTRY), "shell-helper"),
    }
    return _filled("relay", f"start.{shell}", values)


def _filled(package: str, name: str, values: dict[str, str]) -> str:
    template = (files(f"learn_tui.core.{package}") / name).read_text(encoding="utf-8")
    return re.sub(r"@([A-Z_]+)@", lambda found: values[found[1]], template)


def script_path(shell: str, kind: str = "hook") -> str:
    return os.path.join(paths.user_data(), "learn-tui", f"{kind}.{shell}")


def rc_path(shell: str) -> str:
    known = _TABLE[shell]
    folder = os.environ.get(known.rc_variable) or os.path.join(paths.home(), known.rc_folder)
    return os.path.join(folder, known.rc_file)


def rc_line(shell: str, kind: str = "hook") -> str:
    """It names the home folder by variable, since rc files travel between machines."""
    path = paths.with_tilde(script_path(shell, kind))
    path = "~/" + _quote(shell, path[2:]) if path.startswith("~/") else _quote(shell, path)
    return f"{_TABLE[shell].loading.format(path)}  {TAG}"


def relay_files(shell: str) -> list[str]:
    """Where the relay's line goes. The shell is started again from there, so nothing runs twice."""
    known, folder = _TABLE[shell], os.path.dirname(rc_path(shell))
    found = [os.path.join(folder, known.first_file)]
    # A ~/.zshenv that sets ZDOTDIR is read in place of the one in that folder.
    at_home = os.path.join(paths.home(), known.first_file)
    if known.rc_variable and known.rc_variable.encode() in contents(at_home):
        found.append(at_home)
    return [*dict.fromkeys(found), *[it for it in _profiles(shell) if os.path.isfile(it)][:1]]


def _profiles(shell: str) -> list[str]:
    return [os.path.join(paths.home(), name) for name in _TABLE[shell].profiles]


def is_installed(shell: str) -> bool:
    return rc_files.has_line(rc_path(shell), "hook")


def has_relay(shell: str) -> bool:
    """Whether new terminals start the relay. `relay.is_running` tells of this one."""
    saved = os.path.exists(script_path(shell, "relay"))
    return saved and any(rc_files.has_line(path, "relay") for path in relay_files(shell))


def has_declined_relay(shell: str) -> bool:
    """Unlike the user of a release that had none, whom `setup` offers it."""
    return os.path.exists(script_path(shell, "no-relay"))


def install(workspace: Workspace, shell: str, relay: bool | None = None) -> Installation:
    """Save the scripts and have the shell load them. Repeating this only refreshes them.

    Where `relay` is not given, it stays as it is.
    """
    if relay is False:
        _save(script_path(shell, "no-relay"), "# The relay was declined.\n")
    elif relay:
        _delete(script_path(shell, "no-relay"))
    relay = has_relay(shell) if relay is None else relay
    changed = _save(script_path(shell), script(workspace, shell))
    changed |= rc_files.add_line(rc_path(shell), rc_line(shell), "hook")
    changed |= _add_relay(shell) if relay else _remove_relay(shell)
    return Installation(shell, script_path(shell), rc_path(shell), changed, relay)


def uninstall(shell: str) -> Installation:
    _delete(script_path(shell, "no-relay"))
    changed = _remove_relay(shell) | _delete(script_path(shell))
    changed |= rc_files.remove_line(rc_path(shell), "hook")
    return Installation(shell, script_path(shell), rc_path(shell), changed)


def _add_relay(shell: str) -> bool:
    changed = _save(script_path(shell, "relay"), relay_script(shell))
    for path in relay_files(shell):
        line = rc_line(shell, "relay")
        if path in _profiles(shell):  # `sh` reads ~/.profile too, at a desktop login for one
            line = line.replace("if ", f'if [ -n "${{{shell.upper()}_VERSION-}}" ] && ', 1)
        changed |= rc_files.add_line(path, line, "relay", first=True)
    return changed


def _remove_relay(shell: str) -> bool:
    changed = _delete(script_path(shell, "relay"))
    for path in filter(os.path.isfile, (*relay_files(shell), *_profiles(shell))):
        changed |= rc_files.remove_line(path, "relay")
    return changed


def _save(path: str, text: str) -> bool:
    if changed := contents(path) != os.fsencode(text):
        write_atomic(path, os.fsencode(text))
    return changed


def _delete(path: str) -> bool:
    if existed := os.path.exists(path):
        os.unlink(path)
    return existed


def is_current(workspace: Workspace, shell: str) -> bool:
    """Whether the saved scripts are those that this release and these settings would write."""
    relay = contents(script_path(shell, "relay")) in (b"", os.fsencode(relay_script(shell)))
    return relay and contents(script_path(shell)) == os.fsencode(script(workspace, shell))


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
        lines = contents(path).splitlines() if os.access(path, os.R_OK) else []
        earlier = takewhile(lambda line: not rc_files.is_ours(line, "hook"), lines)
        for number, line in enumerate(earlier, 1):
            if pattern.match(line):
                yield (
                    f"{paths.with_tilde(path)}:{number} makes {variable} read-only "
                    f"before the line that ends in `{TAG}` is read"
                )


def _words(shell: str, *words: str) -> str:
    return " ".join(_quote(shell, word) for word in words)


def _quote(shell: str, text: str) -> str:
    if not _TABLE[shell].escapes_in_quotes or "\\" not in text:
        return shlex.quote(text)
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
