"""`learn-tui mcp`: the learnings as tools for a coding agent. None of them deletes."""

import re
import sqlite3
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from ..core import hook_log, worker
from ..core.agents import requests
from ..core.cmdline.run import HUMAN, Run
from ..core.errors import LearnError, PatternTooSlowError, explain
from ..core.learnings import catalog
from ..core.learnings.workspace import Workspace
from ..core.redaction.redact import Redactor
from ..core.version import VERSION

T = TypeVar("T")
Answer = dict[str, Any]
Command = Annotated[str, Field(description="The whole command line that failed")]
Output = Annotated[str, Field(description="What it printed")]
ExitCode = Annotated[int, Field(ge=-(2**31), lt=2**31)]
Limit = Annotated[int, Field(ge=1, le=100)]

_INSTRUCTIONS = (
    "learn-tui remembers the shell commands that failed on this machine and what fixed them. "
    "Its answers hold commands as data; it never runs one."
)


def suggest_fix(command: Command, error: Output = "", exit_code: ExitCode = 1) -> Answer:
    """The known fix for a failed shell command, or null, and any advice on the diagnostics in its
    output. Stores nothing."""
    run = Run(command, exit_code, error, actor="agent")
    return _in_workspace(lambda workspace: requests.suggest_fix(workspace, run))


def search_learnings(
    query: Annotated[str, Field(description="Words of the command, its output or its fix")],
    this_project_only: bool = False,
    limit: Limit = 10,
) -> Answer:
    """Past failed commands and their corrections, the best match first."""

    def search(workspace: Workspace) -> Answer:
        found = requests.search(workspace, query, this_project=this_project_only, limit=limit)
        return {"learnings": [requests.as_shown(learning) for learning in found]}

    return _in_workspace(search)


def record_failure(
    context: Context, command: Command, error: Output = "", exit_code: ExitCode = 1
) -> Answer:
    """Store a failed shell command in the user's private store. Secrets are redacted first."""
    run = Run(command, exit_code, error, actor=_agent(context))
    return _writing(lambda workspace: requests.record_failure(workspace, run))


def record_correction(
    context: Context,
    correction: Annotated[str, Field(description="The command line that worked")],
    learning_id: Annotated[str, Field(description="From record_failure or a search")] = "",
    command: Annotated[str, Field(description="Without an id: the command that failed")] = "",
) -> Answer:
    """Store the command that fixed a failure, so that it is offered the next time. It never
    replaces a correction that the user wrote, or one that was seen to work."""
    return _writing(
        lambda workspace: requests.record_correction(
            workspace, _agent(context), correction, learning_id=learning_id, command=command
        )
    )


def propose_advice(
    context: Context,
    diagnostic: Annotated[str, Field(description="A lint rule or error code, such as errcheck")],
    advice: Annotated[str, Field(description="One line on how to avoid it in this project")],
) -> Answer:
    """Propose advice on a diagnostic that keeps coming back. Once the user accepts it, later
    sessions are told it when they start."""
    return _writing(
        lambda workspace: requests.propose_advice(workspace, _agent(context), diagnostic, advice)
    )


def what_next(
    goal: Annotated[str, Field(description="A node's id or words, to get the route there")] = "",
    limit: Limit = 10,
) -> Answer:
    """What the user should learn next, from their knowledge graph: repairs (missed or shaky),
    conversions (gaps beneath what they know) and territory (new ground), each with why."""
    from ..core.knowledge.export import what_next_json
    from ..core.knowledge.graph import load_graph
    from ..core.knowledge.ledger import Ledger
    from ..core.knowledge.lookup import find_node
    from ..core.knowledge.what_next import what_next as rank

    def ranked() -> Answer:
        graph = load_graph(Ledger())
        node = find_node(graph, goal) if goal else None
        return what_next_json(rank(graph, node, limit), node)

    return _explaining(ranked)


def build_server() -> MCPServer:
    server = MCPServer(
        "learn-tui", instructions=_INSTRUCTIONS, version=VERSION, log_level="WARNING"
    )
    reading = (suggest_fix, search_learnings, what_next)
    for tool in (*reading, record_failure, record_correction, propose_advice):
        hints = ToolAnnotations(
            read_only_hint=tool in reading, destructive_hint=False, open_world_hint=False
        )
        server.add_tool(tool, description=" ".join((tool.__doc__ or "").split()), annotations=hints)
    return server


def _agent(context: Context) -> str:
    """The client's name, which can never pass for a person's."""
    client = context.session.client_params
    name = re.sub(r"[^a-z0-9]+", "-", client.client_info.name.lower()) if client else ""
    name = name[:40].strip("-")
    return name if name not in ("", HUMAN) else "agent"


def _in_workspace(job: Callable[[Workspace], T]) -> T:
    """Afresh for each call, since the settings and the stores change under a long session."""

    def run() -> T:
        workspace = Workspace().for_agents()
        worker.refresh(workspace)
        return catalog.healing(workspace, lambda: job(workspace))

    return _explaining(run)


def _writing(job: Callable[[Workspace], T]) -> T:
    def write(workspace: Workspace) -> T:
        answer = job(workspace)
        for problem in worker.after_change(workspace).problems:
            hook_log.log("mcp", problem)
        return answer

    return _in_workspace(write)


def _explaining(job: Callable[[], T]) -> T:
    try:
        return job()
    except PatternTooSlowError as error:  # its message quotes the pattern, which may be a clone's
        hook_log.log("mcp", error)
        raise ToolError("a custom pattern took too long; `learn-tui doctor` names it") from error
    except (LearnError, OSError, UnicodeError, sqlite3.Error) as error:
        raise ToolError(Redactor().redact(explain(error))) from error
