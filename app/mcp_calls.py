"""What every MCP tool needs: who is calling, and errors that are fit for an agent to read."""

import re
import sqlite3
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, TypeVar

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import CallToolResult, InputRequiredResult
from pydantic import ValidationError

from ..core import hook_log
from ..core.cmdline.run import HUMAN
from ..core.errors import LearnError, PatternTooSlowError, explain
from ..core.redaction.redact import Redactor

T = TypeVar("T")
Answer = dict[str, Any]


class PlainErrorServer(MCPServer):
    """Says in a line what is wrong with a call's arguments."""

    async def call_tool(
        self, name: str, arguments: Answer, context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        schema = next((it.input_schema for it in await self.list_tools() if it.name == name), {})
        known = schema.get("properties", {})
        # Models send null for what they mean to leave out.
        given = {key: value for key, value in arguments.items() if value is not None}
        # Only a near miss is refused: some clients add arguments of their own to every call.
        for key in sorted(given.keys() - known.keys()):
            if near := get_close_matches(key, known.keys() - given.keys(), n=1, cutoff=0.7):
                raise ToolError(f"{name} has no argument {key!r}; did you mean {near[0]!r}?")
        try:
            return await super().call_tool(name, given, context)
        except ToolError as error:
            cause = error.__cause__
            if isinstance(error, UnexpectedToolError) or not isinstance(cause, ValidationError):
                raise
            faults = (f"{'.'.join(map(str, it['loc']))}: {it['msg']}" for it in cause.errors()[:5])
            raise ToolError(f"Bad arguments for {name}: {'; '.join(faults)}") from cause


def agent_of(context: Context) -> str:
    """The client's name, which can never pass for a person's."""
    client = context.session.client_params
    name = re.sub(r"[^a-z0-9]+", "-", client.client_info.name.lower()) if client else ""
    name = name[:40].strip("-")
    return name if name not in ("", HUMAN) else "agent"


def explaining(job: Callable[[], T]) -> T:
    try:
        return job()
    except PatternTooSlowError as error:  # its message quotes the pattern, which may be a clone's
        hook_log.log("mcp", error)
        raise ToolError("a custom pattern took too long; `learn-tui doctor` names it") from error
    except (LearnError, OSError, UnicodeError, sqlite3.Error) as error:
        raise ToolError(Redactor().redact(explain(error))) from error
