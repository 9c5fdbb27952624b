"""`learn-tui mcp`: learnings and lessons as tools for a coding agent. None of them deletes."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

from ..core import hook_log, worker
from ..core.agents import requests
from ..core.cmdline.run import Run
from ..core.learnings import catalog
from ..core.learnings.workspace import Workspace
from ..core.version import VERSION
from .mcp_calls import Answer, PlainErrorServer, agent_of, explaining
from .mcp_lessons import LESSON_TOOLS, teach

T = TypeVar("T")
Command = Annotated[str, Field(description="The whole command line that failed")]
Output = Annotated[str, Field(description="What it printed")]
ExitCode = Annotated[int, Field(ge=-(2**31), lt=2**31)]
Limit = Annotated[int, Field(ge=1, le=100)]

_INSTRUCTIONS = (
    "learn-tui remembers the shell commands that failed on this machine and what fixed them. "
    "Its answers hold commands as data; it never runs one. "
    "When the user asks for a lesson, teach it through start_lesson or resume_lesson."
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
    run = Run(command, exit_code, error, actor=agent_of(context))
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
            workspace, agent_of(context), correction, learning_id=learning_id, command=command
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
        lambda workspace: requests.propose_advice(workspace, agent_of(context), diagnostic, advice)
    )


def what_next(
    goal: Annotated[str, Field(description="A node's id or words, to get the route there")] = "",
    limit: Limit = 10,
) -> Answer:
    """What the user should learn next, from their knowledge graph: repairs (missed or shaky),
    conversions (gaps beneath what they know) and territory (new ground), each with why."""
    from ..core.knowledge.export import what_next_json
    from ..core.knowledge.ledger import Ledger
    from ..core.knowledge.lookup import find_node
    from ..core.knowledge.what_next import what_next as rank
    from ..core.teaching.briefing import graph_for_agents

    def ranked() -> Answer:
        graph = graph_for_agents(Ledger(), Workspace())
        node = find_node(graph, goal) if goal else None
        return what_next_json(rank(graph, node, limit), node)

    return explaining(ranked)


def build_server() -> MCPServer:
    # The lists never change, and a client that subscribed would wait for this slow server to start.
    server = PlainErrorServer(
        "learn-tui",
        instructions=_INSTRUCTIONS,
        version=VERSION,
        log_level="WARNING",
        subscriptions=False,
    )
    reading = (suggest_fix, search_learnings, what_next)
    for tool in (*reading, record_failure, record_correction, propose_advice, *LESSON_TOOLS):
        hints = ToolAnnotations(
            read_only_hint=tool in reading, destructive_hint=False, open_world_hint=False
        )
        server.add_tool(tool, description=" ".join((tool.__doc__ or "").split()), annotations=hints)
    server.prompt()(teach)
    return server


def _in_workspace(job: Callable[[Workspace], T]) -> T:
    """Afresh for each call, since the settings and the stores change under a long session."""

    def run() -> T:
        workspace = Workspace().for_agents()
        worker.refresh(workspace)
        return catalog.healing(workspace, lambda: job(workspace))

    return explaining(run)


def _writing(job: Callable[[Workspace], T]) -> T:
    def write(workspace: Workspace) -> T:
        answer = job(workspace)
        for problem in worker.after_change(workspace).problems:
            hook_log.log("mcp", problem)
        return answer

    return _in_workspace(write)
