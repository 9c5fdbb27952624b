"""opencode, through the plugin in `opencode.js`. Lean."""

import os
from typing import TYPE_CHECKING

from . import protocol
from .protocol import AFTER, SESSION_START, CallEnding, HookEvent, Payload

if TYPE_CHECKING:
    from .installing import Installer

DATABASE = "opencode.db"


def without_hint(output: str) -> str:
    """The plugin adds our hint to the output, and opencode keeps the two as one."""
    return output.partition("\n\nlearn-tui: ")[0]


def _outcome(event: HookEvent, payload: Payload) -> CallEnding:
    """opencode states its exit codes, so a payload without one imitates Claude Code's."""
    from .claude import outcome

    return outcome(event, payload)


def _read(name: str, payload: Payload) -> HookEvent:
    return protocol.without_reused_id(protocol.read_event(name, payload, _outcome))


def _database(_: str) -> list[str]:
    # opencode follows XDG on macOS too.
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return [os.path.join(data, "opencode", os.environ.get("OPENCODE_DB") or DATABASE)]


def _installer() -> "Installer":
    from .plugin_file import PluginFile

    return PluginFile("opencode.js", AGENT.events)


AGENT = protocol.Agent(
    "opencode",
    ".config/opencode",
    "XDG_CONFIG_HOME",
    "plugins/learn-tui.js",
    (SESSION_START, AFTER),
    project_files=(".opencode/plugins/learn-tui.js",),
    installer=_installer,
    read=_read,
    history=_database,
    history_variables=("XDG_DATA_HOME", "OPENCODE_DB"),
    subfolder="opencode",
)
