"""opencode, through a plugin of a person's own. Lean."""

from .protocol import Agent, CallEnding, HookEvent, Payload, read_event


def _outcome(event: HookEvent, payload: Payload) -> CallEnding:
    """opencode states its exit codes, so a payload without one imitates Claude Code's."""
    from .claude import outcome

    return outcome(event, payload)


AGENT = Agent("opencode", read=lambda name, payload: read_event(name, payload, _outcome))
