"""Our hook in an agent's JSON settings, with everything else there kept as it is."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .. import paths
from ..errors import LearnError, explain
from .installing import (
    AGENTS,
    Installed,
    SettingsEdit,
    current_text,
    is_guarding,
    is_only_ours,
    is_ours,
)
from .protocol import BEFORE, as_table

# Terraphim's other hooks guard or rewrite commands, which ours does not replace.
_TERRAPHIM = re.compile(r"terraphim[-_]agent\b.*\blearn hook\b|terraphim[-_](?:learn\w*[-_])?hook")

Settings = dict[str, Any]


class SettingsFile(NamedTuple):
    """The `Installer` of an agent whose settings list commands under `hooks.EVENT`."""

    events: tuple[str, ...]
    shell_tool: str
    timeout: int
    """In the agent's own unit."""
    off_switch: str = ""
    """The setting that turns every hook off."""
    on_switch: str = ""
    """The setting, as `table.key`, that does so when it is false."""
    guard_event: str = BEFORE

    def adding(self, path: str, command: str, replace_terraphim: bool) -> SettingsEdit:
        text, settings = read_settings(path)
        terraphim = dict.fromkeys(it for _, it in hooks_in(settings) if _TERRAPHIM.search(it))
        if replace_terraphim:
            _remove(settings, lambda it: it in terraphim)
        # One that is there already stays in its place, with whatever else a person set on it.
        _remove(settings, lambda it: is_only_ours(it) and it != command)
        present = _our_hooks(settings)
        for event in (*self.events, self.guard_event) if is_guarding(command) else self.events:
            if event not in present:
                matcher = {"matcher": self.shell_tool} if "Tool" in event else {}
                hook = {"type": "command", "command": command, "timeout": self.timeout}
                groups = settings.setdefault("hooks", {}).setdefault(event, [])
                groups.append(matcher | {"hooks": [hook]})
        return SettingsEdit(path, text, _written_like(text, settings), terraphim=tuple(terraphim))

    def removing(self, path: str) -> SettingsEdit:
        text, settings = read_settings(path)
        _remove(settings, is_only_ours)
        if events := list(_our_hooks(settings)):
            raise LearnError(
                f"{paths.with_tilde(path)} was left as it is: its {events[0]} hook runs more than "
                "ours, so take `learn-tui hook` out of that line by hand first"
            )
        return SettingsEdit(path, text, _written_like(text, settings))

    def installed(self, path: str) -> Installed:
        settings = read_settings(path)[1]
        is_off = self.off_switch and settings.get(self.off_switch)
        obstacles = [f"`{self.off_switch}` is set there"] if is_off else []
        table, _, key = self.on_switch.partition(".")
        if as_table(settings.get(table)).get(key) is False:
            obstacles.append(f"`{self.on_switch}` is false there")
        plugins = as_table(settings.get("enabledPlugins"))
        has_plugin = any(is_on and name.startswith("learn-tui@") for name, is_on in plugins.items())
        return Installed(_our_hooks(settings), obstacles, has_plugin=has_plugin)


def read_settings(path: str) -> tuple[str, Settings]:
    """The file's text and its content; both empty if there is none."""
    try:
        text = current_text(path)
        return text, _parsed(text)
    except json.JSONDecodeError as error:
        problem = f"it is not valid JSON (line {error.lineno}: {error.msg})"
        if error.doc.startswith(("//", "/*"), error.pos):
            problem = f"the comment on line {error.lineno} would be lost; take it out first"
    except (LearnError, UnicodeError, ValueError, RecursionError) as error:
        problem = explain(error)
    raise LearnError(f"{paths.with_tilde(path)} was left as it is: {problem}")


def hooks_in(settings: Settings) -> Iterator[tuple[str, str]]:
    """Each hook's event and command."""
    for event, groups in settings.get("hooks", {}).items():
        for group in groups if isinstance(groups, list) else ():
            yield from ((event, _command_of(hook)) for hook in _hooks_of(group))


def _our_hooks(settings: Settings) -> dict[str, str]:
    return {event: command for event, command in hooks_in(settings) if is_ours(command)}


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
    for event in (
        event for agent in AGENTS.values() for event in (*agent.events, agent.guard_event)
    ):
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
    if not text.strip() or text.endswith("\n"):
        written += "\n"
    if "\r\n" in text:
        written = written.replace("\n", "\r\n")
    return "\ufeff" + written if text.startswith("\ufeff") else written
