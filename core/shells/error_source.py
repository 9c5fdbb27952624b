"""Saying where this terminal's error text comes from, or how to get it."""

import os
from typing import NamedTuple

from .. import relay
from ..learnings.workspace import Workspace
from . import install
from .readers import reader_here


class ErrorSource(NamedTuple):
    name: str
    """Empty if this terminal has none."""
    statement: str
    is_lacking: bool = False
    """There is none, and a new terminal would have none either."""


def error_source(workspace: Workspace, shell: str) -> ErrorSource:
    lacking = "this terminal gives no error text, which most fixes need"
    if not workspace.settings.shell.read_screen:
        return ErrorSource("", f"{lacking}; set `shell.read_screen` to true to have it", True)
    if reader := reader_here():
        return ErrorSource(reader.name, f"this terminal's error text comes from {reader.name}")
    if os.environ.get("LEARN_TUI_RELAY") == "0":
        return ErrorSource("", f"{lacking}; unset LEARN_TUI_RELAY, which stops the relay", True)
    if relay.is_running():
        return ErrorSource("relay", "this terminal's error text comes from the relay")
    if install.has_relay(shell):
        return ErrorSource("", "a new terminal's error text comes from the relay; this has none")
    remedy = f"`learn-tui shell-init {shell} --install --relay` adds a relay that sees it"
    if os.environ.get("TERM") == "xterm-kitty":
        remedy += ", and so do `allow_remote_control socket-only` and `listen_on` in kitty.conf"
    return ErrorSource("", f"{lacking}; {remedy}", True)
