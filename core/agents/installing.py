"""Putting our hook into any agent's files, and taking it out again."""

import difflib
import os
import shlex
import shutil
import sys
from itertools import pairwise
from typing import NamedTuple, Protocol

from .. import paths, released_names
from ..cmdline.parse import Command, split_commands
from ..errors import LearnError, UsageError
from ..files import read_exactly, write_atomic
from ..learnings.workspace import Workspace
from .protocol import all_agents

_PROGRAM = "learn-tui"
GUARD_OPTION = "--guard"
_FILE_LIMIT = 8 * 2**20

# The agents that `install-hook` takes.
AGENTS = {name: agent for name, agent in all_agents().items() if agent.installer}


class SettingsEdit(NamedTuple):
    """A change to an agent's file, not yet made. A file with nothing left in it is deleted."""

    path: str
    before: str
    after: str
    is_private: bool = False
    terraphim: tuple[str, ...] = ()
    """The commands of Terraphim's capture hooks that the file holds now."""

    def diff(self) -> list[str]:
        sides = self.before.splitlines(), self.after.splitlines()
        return list(difflib.unified_diff(*sides, lineterm="", n=1))[2:]


class Installed(NamedTuple):
    hooks: dict[str, str]
    """Each event that we hear, with the command line that it runs."""
    obstacles: list[str]
    """What else in the file keeps them from running."""
    is_outdated: bool = False
    has_plugin: bool = False
    """The file turns on the plugin that we ship, which holds a hook of its own."""

    @property
    def guards(self) -> bool:
        return any(map(is_guarding, self.hooks.values()))


class Installer(Protocol):
    """One kind of file that holds a hook. Each raises LearnError for a file that it cannot use."""

    def adding(self, path: str, command: str, replace_terraphim: bool) -> SettingsEdit: ...
    def removing(self, path: str) -> SettingsEdit: ...
    def installed(self, path: str) -> Installed: ...


def installer_of(agent: str) -> Installer:
    make = AGENTS[agent].installer
    assert make
    return make()


def settings_path(workspace: Workspace, agent: str, *, project: bool) -> str:
    known = AGENTS[agent]
    if project:
        return project_paths(workspace, agent)[0]
    return os.path.join(known.own_folder(), known.file)


def project_paths(workspace: Workspace, agent: str) -> list[str]:
    """Where the agent finds this project's hooks. We write only the first."""
    home = os.path.realpath(paths.home())
    folders = [
        folder for folder in paths.upwards(workspace.cwd) if not paths.is_inside(home, folder)
    ]
    if not folders:
        raise UsageError("this is no project's folder; leave out --project to hook every project")
    roots = (it for it in folders if it == workspace.root or os.path.exists(f"{it}/.git"))
    root = next(roots, workspace.cwd)
    found = [os.path.join(root, file) for file in AGENTS[agent].project_files]
    if not paths.is_inside(os.path.realpath(found[0]), root):
        raise LearnError(f"{found[0]} leads outside the project")
    return found


def hook_command(agent: str, *, project: bool, guard: bool = False) -> str:
    """It is silent and succeeds where the program is missing: removed, or a teammate's lack."""
    words = [_PROGRAM if project else _own_path(), "hook", "--format", agent]
    words += ["--copy", "project" if project else "user", *([GUARD_OPTION] if guard else [])]
    return f"{shlex.join(words)} 2>/dev/null || true"


def _own_path() -> str:
    beside = os.path.join(os.path.dirname(sys.executable), _PROGRAM)
    return beside if os.path.isfile(beside) else shutil.which(_PROGRAM) or _PROGRAM


def is_guarding(command: str) -> bool:
    return GUARD_OPTION in command.split()


def has_guard(workspace: Workspace, agent: str, *, project: bool) -> bool:
    return installer_of(agent).installed(settings_path(workspace, agent, project=project)).guards


def plan_install(
    workspace: Workspace,
    agent: str,
    *,
    project: bool,
    replace_terraphim: bool = False,
    guard: bool | None = None,
) -> SettingsEdit:
    """Unless `guard` is given, it stays as it is."""
    if guard is None:
        guard = has_guard(workspace, agent, project=project)
    path = settings_path(workspace, agent, project=project)
    command = hook_command(agent, project=project, guard=guard)
    edit = installer_of(agent).adding(path, command, replace_terraphim)
    return edit._replace(is_private=not project)


def plan_uninstall(workspace: Workspace, agent: str, *, project: bool) -> SettingsEdit:
    path = settings_path(workspace, agent, project=project)
    return installer_of(agent).removing(path)._replace(is_private=not project)


def current_text(path: str) -> str:
    return read_exactly(path, _FILE_LIMIT) if os.path.exists(path) else ""


def carry_out(plan: SettingsEdit) -> None:
    if plan.after == plan.before:
        return
    target = os.path.realpath(plan.path)  # often a link into a dotfiles repository
    if os.path.exists(target) and not os.stat(target).st_mode & 0o200:
        raise LearnError(f"{target} is read-only; `--dry-run` shows the change to make by hand")
    if current_text(plan.path) != plan.before:
        raise LearnError(f"{plan.path} has changed meanwhile, so it was left as it is; try again")
    if plan.after:
        write_atomic(target, plan.after, private=plan.is_private)
    else:
        os.unlink(plan.path)


def is_ours(command: str) -> bool:
    return any(map(_runs_our_hook, split_commands(command)))


def _runs_our_hook(command: Command) -> bool:
    """Also behind a launcher, such as `uvx`."""
    names = [os.path.basename(word.value) for word in command.words]
    return (_PROGRAM, "hook") in pairwise(names)


def is_only_ours(command: str) -> bool:
    """A line in which a person has put more than our hook is theirs to change."""
    others = (it for it in split_commands(command) if not _runs_our_hook(it))
    return is_ours(command) and all(it.program in ("true", ":", "exit") for it in others)


__getattr__ = released_names(__name__)
