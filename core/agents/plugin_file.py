"""Our hook as a JavaScript file of its own, for an agent that loads plugins."""

import json
import re
from importlib.resources import files
from typing import NamedTuple

from .. import paths
from ..errors import LearnError, explain
from .installing import Installed, SettingsEdit, current_text, is_ours

_COMMAND = re.compile(r'^const COMMAND = ("(?:[^"\\]|\\.)*");', re.MULTILINE)


class PluginFile(NamedTuple):
    """The `Installer` of an agent that runs no commands itself. The plugin runs our hook."""

    script: str
    """The agent's half of the plugin, in this folder."""
    events: tuple[str, ...]

    def adding(self, path: str, command: str, replace_terraphim: bool) -> SettingsEdit:
        text, present = _read(path)
        wanted = self._text(command)
        return SettingsEdit(path, text, text if present and _alike(text, wanted) else wanted)

    def removing(self, path: str) -> SettingsEdit:
        return SettingsEdit(path, _read(path)[0], "")

    def installed(self, path: str) -> Installed:
        text, command = _read(path)
        if not command:
            return Installed({}, [])
        hooks = dict.fromkeys(self.events, command)
        return Installed(hooks, [], is_outdated=not _alike(text, self._text(command)))

    def _text(self, command: str) -> str:
        folder = files(__package__ or "")
        head, rest = (
            folder.joinpath(it).read_text("utf-8") for it in ("plugin_head.js", self.script)
        )
        return head.replace('"@COMMAND@"', json.dumps(command)) + rest


def _read(path: str) -> tuple[str, str]:
    """The file's text, and the command that it runs; both empty if there is none."""
    try:
        text = current_text(path)
        command = json.loads(found[1]) if (found := _COMMAND.search(text)) else ""
    except (LearnError, ValueError) as error:
        raise LearnError(f"{paths.with_tilde(path)} was left as it is: {explain(error)}") from None
    if text.strip() and not is_ours(command):
        raise LearnError(f"{paths.with_tilde(path)} was left as it is: learn-tui did not write it")
    return text, command


def _alike(text: str, wanted: str) -> bool:
    """git or an editor may have changed the line ends."""
    return text.removeprefix("\ufeff").split() == wanted.split()
