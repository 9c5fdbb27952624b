"""Our hook in an agent's settings file, with everything else there kept as it is."""

import difflib
import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from .. import paths, released_names
from ..cmdline.parse import Command, split_commands
from ..errors import LearnError, UsageError, explain
from ..files import read_exactly, write_atomic
from ..learnings.workspace import Workspace
from .payload import AFTER, AFTER_FAILURE, BEFORE, SESSION_START, STOP

_PROGRAM = "learn-tui"
_FILE_LIMIT = 8 * 2**20
_TIMEOUT_SECONDS = 5
# Terraphim's other hooks guard or rewrite commands, which ours does not replace.
_TERRAPHIM = re.compile(r"terraphim[-_]agent\b.*\blearn hook\b|terraphim[-_](?:learn\w*[-_])?hook")

Settings = dict[str, Any]


class Agent(NamedTuple):
    title: str
    folder: str
    variable: str
    """The environment variable that names another folder."""
    file: str
    events: tuple[str, ...]


AGENTS = {
    "claude": Agent(
        "Claude Code",
        ".claude",
        "CLAUDE_CONFIG_DIR",
        "settings.json",
        (SESSION_START, BEFORE, AFTER, AFTER_FAILURE),
    ),
    "codex": Agent(
        "Codex", ".codex", "CODEX_HOME", "hooks.json", (SESSION_START, BEFORE, AFTER, STOP)
    ),
}


class SettingsEdit(NamedTuple):
    """A change to a settings file, not yet made."""

    path: str
    before: str
    after: str
    is_private: bool
    terraphim: tuple[str, ...] = ()
    """The commands of Terraphim's capture hooks that the file holds now."""

    def diff(self) -> list[str]:
        sides = self.before.splitlines(), self.after.splitlines()
        return list(difflib.unified_diff(*sides, lineterm="", n=1))[2:]


def settings_path(workspace: Workspace, agent: str, *, project: bool) -> str:
    known = AGENTS[agent]
    if not project:
        folder = os.environ.get(known.variable) or os.path.join(paths.home(), known.folder)
        return os.path.join(os.path.abspath(os.path.expanduser(folder)), known.file)
    home = os.path.realpath(paths.home())
    folders = [
        folder for folder in paths.upwards(workspace.cwd) if not paths.is_inside(home, folder)
    ]
    if not folders:
        raise UsageError("this is no project's folder; leave out --project to hook every project")
    roots = (it for it in folders if it == workspace.root or os.path.exists(f"{it}/.git"))
    root = next(roots, workspace.cwd)
    path = os.path.join(root, known.folder, known.file)
    if not paths.is_inside(os.path.realpath(path), root):
        raise LearnError(f"{path} leads outside the project")
    return path


def hook_command(agent: str, *, project: bool) -> str:
    """A project's settings reach teammates, who have it elsewhere or not at all."""
    if project:
        return f"{_PROGRAM} hook --format {agent} 2>/dev/null || true"
    beside = os.path.join(os.path.dirname(sys.executable), _PROGRAM)
    program = beside if os.path.isfile(beside) else shutil.which(_PROGRAM) or _PROGRAM
    return f"{shlex.quote(program)} hook --format {agent}"


def plan_install(
    workspace: Workspace, agent: str, *, project: bool, replace_terraphim: bool = False
) -> SettingsEdit:
    path = settings_path(workspace, agent, project=project)
    text, settings = read_settings(path)
    command = hook_command(agent, project=project)
    terraphim = dict.fromkeys(it for _, it in hooks_in(settings) if _TERRAPHIM.search(it))
    if replace_terraphim:
        _remove(settings, lambda it: it in terraphim)
    # One that is there already stays in its place, with whatever else a person set on it.
    _remove(settings, lambda it: _is_only_ours(it) and it != command)
    present = {event for event, it in hooks_in(settings) if is_ours(it)}
    for event in AGENTS[agent].events:
        if event not in present:
            matcher = {} if event in (SESSION_START, STOP) else {"matcher": "Bash"}
            hook = {"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}
            groups = settings.setdefault("hooks", {}).setdefault(event, [])
            groups.append(matcher | {"hooks": [hook]})
    return SettingsEdit(path, text, _written_like(text, settings), not project, tuple(terraphim))


def plan_uninstall(workspace: Workspace, agent: str, *, project: bool) -> SettingsEdit:
    path = settings_path(workspace, agent, project=project)
    text, settings = read_settings(path)
    _remove(settings, _is_only_ours)
    if events := [event for event, command in hooks_in(settings) if is_ours(command)]:
        raise LearnError(
            f"{paths.with_tilde(path)} was left as it is: its {events[0]} hook runs more than "
            "ours, so take `learn-tui hook` out of that line by hand first"
        )
    return SettingsEdit(path, text, _written_like(text, settings), not project)


def carry_out(plan: SettingsEdit) -> None:
    if plan.after == plan.before:
        return
    target = os.path.realpath(plan.path)  # often a link into a dotfiles repository
    if os.path.exists(target) and not os.stat(target).st_mode & 0o200:
        raise LearnError(f"{target} is read-only; `--dry-run` shows the change to make by hand")
    if read_settings(plan.path)[0] != plan.before:
        raise LearnError(f"{plan.path} has changed meanwhile, so it was left as it is; try again")
    write_atomic(target, plan.after, private=plan.is_private)


def is_ours(command: str) -> bool:
    return any(map(_runs_our_hook, split_commands(command)))


def _runs_our_hook(command: Command) -> bool:
    """Also behind a launcher, such as `uvx`."""
    names = [os.path.basename(word.value) for word in command.words]
    return (_PROGRAM, "hook") in pairwise(names)


def _is_only_ours(command: str) -> bool:
    """A line in which a person has put more than our hook is theirs to change."""
    others = (it for it in split_commands(command) if not _runs_our_hook(it))
    return is_ours(command) and all(it.program in ("true", ":", "exit") for it in others)


def read_settings(path: str) -> tuple[str, Settings]:
    """The file's text and its content; both empty if there is none."""
    try:
        text = read_exactly(path, _FILE_LIMIT) if os.path.exists(path) else ""
        return text, _parsed(text)
    except json.JSONDecodeError as error:
        problem = f"it is not valid JSON (line {error.lineno}: {error.msg})"
    except (LearnError, UnicodeError, ValueError, RecursionError) as error:
        problem = explain(error)
    raise LearnError(f"{paths.with_tilde(path)} was left as it is: {problem}")


def hooks_in(settings: Settings) -> Iterator[tuple[str, str]]:
    """Each hook's event and command."""
    for event, groups in settings.get("hooks", {}).items():
        for group in groups if isinstance(groups, list) else ():
            yield from ((event, _command_of(hook)) for hook in _hooks_of(group))


def _parsed(text: str) -> Settings:
    def without_repeats(pairs: list[tuple[str, Any]]) -> Settings:
        table: Settings = {}
        for key, value in pairs:
            if key in table:
                raise LearnError(f"it has the key {key!r} twice, and one would be lost")
            table[key] = value
        return table

    content = text.removeprefix("\ufeff")
    settings = json.loads(content if content.strip() else "{}", object_pairs_hook=without_repeats)
    if not isinstance(settings, dict) or not isinstance(hooks := settings.get("hooks", {}), dict):
        raise LearnError("it and its `hooks` must each be a JSON object")
    for event in (event for agent in AGENTS.values() for event in agent.events):
        if not isinstance(hooks.get(event, []), list):
            raise LearnError(f"its `hooks.{event}` must be a list")
    return settings


def _hooks_of(group: object) -> list[Any]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def _command_of(hook: object) -> str:
    command = hook.get("command") if isinstance(hook, dict) else None
    return command if isinstance(command, str) else ""


def _remove(settings: Settings, unwanted: Callable[[str], bool]) -> None:
    """Take out these hooks, and whatever holds nothing else."""
    events = settings.get("hooks", {})
    for event in {event for event, command in hooks_in(settings) if unwanted(command)}:
        for group in list(events[event]):
            hooks = _hooks_of(group)
            if kept := [hook for hook in hooks if not unwanted(_command_of(hook))]:
                hooks[:] = kept
            elif hooks:
                events[event].remove(group)
        if not events[event]:
            del events[event]
        if not events:
            del settings["hooks"]


def _written_like(text: str, settings: Settings) -> str:
    """With the file's own indentation, line ends and BOM."""
    if settings == _parsed(text):
        return text
    indent = re.search(r"^[ \t]+(?=\")", text, re.MULTILINE)
    # Half a surrogate pair can only be written as an escape.
    ascii_only = (text.isascii() and "\\u" in text) or bool(re.search(r"(?i)\\ud[89a-f]", text))
    written = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=ascii_only)
    written += "\n" * (not text.strip() or text.endswith("\n"))
    return "\ufeff" * text.startswith("\ufeff") + written.replace(
        "\n", "\r\n" if "\r\n" in text else "\n"
    )


__getattr__ = released_names(__name__)
