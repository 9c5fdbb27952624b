"""What is in a command's folder and environment. It reads, and never runs anything. Lean.

Every answer is looked up when first asked for, and may raise `LookTooSlowError`.
"""

import os
import re
from collections.abc import Mapping
from functools import cached_property

from .. import paths
from ..cmdline.parse import Command, Word, split_commands
from ..cmdline.programs import with_role
from . import tasks
from .disk import FOLDER, PROGRAM, Disk, LookTooSlowError
from .repository import Repository, repository_at

_SECONDS = 0.4
_USUAL_VENVS = (".venv", "venv", "env", ".env")
_MOST_FOLDERS_TRIED = 40


class Here:
    def __init__(self, folder: str, environment: Mapping[str, str], disk: Disk) -> None:
        self.folder, self.environment, self.disk = folder, environment, disk
        self.start = self
        """Where the line began, before its `cd`. A fix is typed there."""

    def at(self, folder: str) -> "Here":
        moved = Here(self.path(folder), self.environment, self.disk)
        moved.start = self.start
        return moved

    def following(self, line: str) -> "Here":
        """The view after the line's leading `cd X &&` and `git -C X`, as far as they exist."""
        here = self
        for command in split_commands(line):
            word = folder_entered(command)
            folder = word and here.expanded(word)
            if not folder or not here.is_folder(folder):
                break
            here = here.at(folder)
            if command.program == "git" or command.joiner not in ("&&", ";", "\n"):
                break
        return here

    def expanded(self, word: Word) -> str | None:
        """The word with `~` and `$NAME` filled in; None if only a shell could tell its value."""
        value = word.value
        if word.raw == "~" or word.raw.startswith("~/"):
            value = self.environment.get("HOME", "~") + value[1:]
        if "$" in value and "'" not in word.raw and "\\" not in word.raw:
            known = {**self.environment, "PWD": self.folder}
            value = re.sub(r"\$(?:(\w+)|\{(\w+)\})", lambda m: known.get(m[1] or m[2], "$"), value)
        special = r"[$`]" if word.raw[:1] in "'\"" else r"[$`*?\[{]|^~"
        return None if re.search(special, value) else value

    def path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.folder, name))

    def exists(self, name: str) -> bool:
        return bool(self.disk.kind(self.path(name)))

    def is_folder(self, name: str) -> bool:
        return self.disk.kind(self.path(name)) == FOLDER

    def is_executable(self, name: str) -> bool:
        return self.disk.kind(self.path(name)) == PROGRAM

    def names(self, folder: str = ".") -> list[str]:
        """Files and folders alike, in no order."""
        return self.disk.names(self.path(folder))

    def folders(self, folder: str = ".") -> list[str]:
        return self.disk.folders(self.path(folder))

    @property
    def search_path(self) -> list[str]:
        return list(dict.fromkeys(map(self.path, self.environment.get("PATH", "").split(":"))))

    def program(self, name: str) -> str:
        """The file that the shell would run for `name`, or ""."""
        folders = [self.folder] if "/" in name else self.search_path
        return next(filter(self.is_executable, (os.path.join(it, name) for it in folders)), "")

    @cached_property
    def programs(self) -> set[str]:
        """Every name in the folders of PATH. Ask `program` whether the one you pick can run."""
        return {name for folder in self.search_path for name in self.disk.names(folder)}

    @property
    def shell(self) -> str:
        """The name of the hooked shell, or ""."""
        return self.environment.get("LEARN_TUI_SESSION", "").partition("-")[0]

    @cached_property
    def shell_names(self) -> frozenset[str]:
        """Its aliases, functions and builtins. A shell tells them when a command was not found."""
        told = self.environment.get("shell names", "").split()
        return frozenset(name for name in told if not name.startswith("_"))

    @property
    def history(self) -> str:
        """Its latest commands, which it tells with its names. They are unredacted: keep none."""
        return self.environment.get("shell history", "")

    @property
    def active_venv(self) -> str:
        """Its folder, or ""."""
        folder = self.environment.get("VIRTUAL_ENV")
        return self.path(folder) if folder else ""

    @cached_property
    def venvs(self) -> list[str]:
        """Relative paths of those in this folder, or else in the nearest one above it."""
        crowded = self.disk.is_crowded(self.folder)
        others = [] if crowded else sorted(self.folders())[:_MOST_FOLDERS_TRIED]
        for folder in paths.upwards(self.folder):
            names = dict.fromkeys([*_USUAL_VENVS, *(others if folder == self.folder else ())])
            places = (os.path.join(folder, name) for name in names)
            if found := [it for it in places if self.exists(f"{it}/pyvenv.cfg")]:
                return [os.path.relpath(place, self.folder) for place in found]
            is_top = folder == self.git.root if self.git else not self._is_below_home(folder)
            if is_top:
                break
        return []

    def _is_below_home(self, folder: str) -> bool:
        """Whether its parent may still be a project's folder."""
        return os.path.dirname(folder).startswith(self.environment.get("HOME", "~") + "/")

    @cached_property
    def git(self) -> Repository | None:
        return repository_at(self.disk, self.folder)

    @cached_property
    def npm_scripts(self) -> list[str]:
        return tasks.npm_scripts(self.disk, self.folder)

    @cached_property
    def make_targets(self) -> list[str]:
        return tasks.make_targets(self.disk, self.folder)

    @cached_property
    def just_recipes(self) -> list[str]:
        return tasks.just_recipes(self.disk, self.folder)


def look_at(
    folder: str, environment: Mapping[str, str], line: str = "", seconds: float = _SECONDS
) -> Here | None:
    """The view for `line`, typed in `folder`. None if that folder is not on this machine."""
    if folder == "~" or folder.startswith("~/"):  # as a learning stores it
        folder = paths.home() + folder[1:]
    here = Here(os.path.normpath(folder), environment, Disk(seconds))
    try:
        return here.following(line) if os.path.isabs(folder) and here.is_folder(".") else None
    except LookTooSlowError:
        return None


def folder_entered(command: Command) -> Word | None:
    """`X` in `cd X`, `pushd X` and `git -C X …`."""
    words = command.words[1:]
    if command.program == "git":
        return words[1] if words[1:] and words[0].value == "-C" else None
    if command.program not in with_role("change-folder"):
        return None
    return next((word for word in words if not word.value.startswith("-")), None)
