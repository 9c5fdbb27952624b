"""`learn-tui hook`: one event of a coding agent on standard input. Lean.

It exits with 0 whatever it is given, since 2 would block the agent's command. It prints nothing,
or one JSON object that only adds context.
"""

import json
import sys
from typing import NoReturn

from ...core.agents.answers import answer
from ...core.agents.protocol import FORMATS, LIMIT, agent_named, parse_event
from ...core.errors import UsageError
from .guard import hook_workspace, run_guarded


def main(arguments: list[str]) -> NoReturn:
    agent = _format_in(arguments)
    run_guarded(agent if agent in FORMATS else "agent", lambda: _respond(agent))


def _format_in(arguments: list[str]) -> str:
    """Any other option is passed over: Terraphim's hook scripts give some."""
    words = [piece for word in arguments for piece in word.split("=", 1)]
    given = words[words.index("--format") + 1 :] if "--format" in words else [FORMATS[0]]
    return "".join(given[:1]).lower().removesuffix("-code")


def _respond(agent: str) -> None:
    sent = sys.stdin.buffer.read(LIMIT + 1)
    while len(sent) > LIMIT and sys.stdin.buffer.read(2**20):
        pass  # or the agent would be left writing into a closed pipe
    if agent not in FORMATS:
        raise UsageError(f"--format takes {', '.join(FORMATS)}")
    event = parse_event(agent, sent)
    if context := answer(hook_workspace(event.run.cwd), event):
        sys.stdout.write(json.dumps(agent_named(agent).reply(event, context)) + "\n")
