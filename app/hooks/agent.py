"""`learn-tui hook`: one event of a coding agent on standard input. Lean.

It exits with 0 whatever it is given, since 2 would block the agent's command. It prints nothing,
or one JSON object that adds context, tells the person of a proposal or, with `--guard`, refuses
a command.
"""

import json
import os
import sys
from typing import NoReturn

from ...core.agents.answers import answer
from ...core.agents.copies import is_first
from ...core.agents.protocol import (
    AUTO,
    BEFORE,
    FORMATS,
    LIMIT,
    PROMPT,
    HookEvent,
    agent_named,
    parse_event,
)
from ...core.errors import UsageError
from .guard import allow_overtime, hook_workspace, run_guarded


def main(arguments: list[str]) -> NoReturn:
    # Any other option is passed over: Terraphim's hook scripts give some.
    words = [piece for word in arguments for piece in word.split("=", 1)]
    agent = _option(words, "--format", FORMATS[0]).lower().removesuffix("-code")
    run_guarded(agent if agent in FORMATS else "agent", lambda: _respond(agent, words))


def _option(words: list[str], name: str, default: str = "") -> str:
    return "".join(words[words.index(name) + 1 :][:1]) if name in words else default


def _unnamed_copy() -> str:
    """Release 0.1.0 wrote no `--copy`, but only its line for a project discards errors."""
    return "unnamed project" if os.path.samestat(os.fstat(2), os.stat(os.devnull)) else "unnamed"


def _propose(event: HookEvent) -> None:
    """`systemMessage` is shown to the person, and never to the model."""
    from ...core.agents.prompts import propose_from

    if said := propose_from(hook_workspace(event.run.cwd), event.prompt):
        sys.stdout.write(json.dumps({"systemMessage": said}) + "\n")


def _respond(agent: str, words: list[str]) -> None:
    sent = sys.stdin.buffer.read(LIMIT + 1)
    while len(sent) > LIMIT and sys.stdin.buffer.read(2**20):
        pass  # or the agent would be left writing into a closed pipe
    if agent not in (*FORMATS, AUTO):
        raise UsageError(f"--format takes {', '.join(FORMATS)} or {AUTO}")
    event = parse_event(agent, sent)
    if event.name == PROMPT:
        _propose(event)
        return
    guards = "--guard" in words
    if event.name == BEFORE and not guards:
        return  # context would reach the model only after the command had run
    if not is_first(_option(words, "--copy") or _unnamed_copy(), event, sent):
        return
    if event.name != BEFORE:
        allow_overtime(event.run.command)
    if said := answer(hook_workspace(event.run.cwd), event, guards=guards):
        sender = agent_named(event.run.actor)
        reply = sender.refuse if event.name == BEFORE else sender.reply
        sys.stdout.write(json.dumps(reply(event, said)) + "\n")
