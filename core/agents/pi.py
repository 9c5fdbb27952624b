"""pi. Its history is imported; it has no hook."""

import os

from .protocol import Agent

_SESSIONS = "PI_CODING_AGENT_SESSION_DIR"

AGENT = Agent(
    "pi",
    ".pi/agent",
    "PI_CODING_AGENT_DIR",
    history=lambda folder: [os.path.expanduser(os.environ.get(_SESSIONS) or f"{folder}/sessions")],
    history_variables=(_SESSIONS,),
)
