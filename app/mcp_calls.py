"""What every MCP tool needs: who is calling, and errors that are fit for an agent to read."""

import re
import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from ..core import hook_log
from ..core.cmdline.run import HUMAN
from ..core.errors import LearnError, PatternTooSlowError, explain
from ..core.redaction.redact import Redactor

T = TypeVar("T")
Answer = dict[str, Any]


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
