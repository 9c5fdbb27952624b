"""The MCP tools with which the user's own agent teaches a lesson."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

from anyio.to_thread import run_sync
from mcp import MCPError
from mcp.server.mcpserver import Context
from mcp.types import ElicitRequest, ElicitResult, InputRequiredResult
from mcp.types.version import is_version_at_least
from pydantic import Field

from ..core.learnings.workspace import Workspace
from ..core.lessons.plan_writing import PlannedStep
from .mcp_calls import Answer, agent_of, explaining
from .mcp_form import fits_a_form, form_for

if TYPE_CHECKING:
    from ..core.teaching.agent_lesson import AgentLessons, AskedQuiz

T = TypeVar("T")
LessonId = Annotated[str, Field(description="From start_lesson")]
# From this version on a server cannot ask during a call: it returns a form, and is called again.
_ASKS_BY_RETRY = "2026-07-28"


def start_lesson(
    context: Context,
    topic: Annotated[str, Field(description="What they want to understand, in their words")] = "",
    node: Annotated[str, Field(description="Or the id of a node from what_next")] = "",
) -> Answer:
    """Call this when the user asks to be taught or quizzed on something. It returns the method to
    follow and what they already hold near the topic. The lesson joins their knowledge graph."""
    return _teaching(context, lambda lessons: lessons.start(topic, node))


def resume_lesson(
    context: Context,
    lesson_id: Annotated[str, Field(description="By default the latest unfinished one")] = "",
) -> Answer:
    """Call this when the user wants to go on with an earlier lesson, or when you have lost track of
    one. It returns the method, the plan, the answers so far and any quiz that is still open."""
    return _teaching(context, lambda lessons: lessons.resume(lesson_id, _shows_forms(context)))


def plan_lesson(
    context: Context,
    lesson_id: LessonId,
    approach: Annotated[str, Field(description="Where you will start and why, in brief")],
    steps: Annotated[list[PlannedStep], Field(description="The goal comes last")],
) -> Answer:
    """Record a lesson's plan. To change it, send it whole again, with the ids that stay."""
    return _teaching(context, lambda lessons: lessons.plan(lesson_id, approach, steps))


async def quiz(
    context: Context,
    lesson_id: LessonId,
    question: str,
    options: Annotated[list[str], Field(description='From 2 to 9, without "I don\'t know"')],
    correct_answer: Annotated[str, Field(description="The right option, word for word")],
    explanation: Annotated[str, Field(description="Why. For after the answer")],
    step: Annotated[str, Field(description="The id of the plan's step that this checks")] = "",
    teaching: Annotated[str, Field(description="What you just taught, for the record")] = "",
    details: Annotated[str, Field(description="Shown under the question, such as code")] = "",
    shuffle: bool = True,
) -> Answer | InputRequiredResult:
    """Ask the learner one question of a lesson, and grade it. Unless the status is `answered`,
    do what `next` says. Options under 40 characters and no code take the fewest calls."""
    arguments = {
        "question": question,
        "options": options,
        "correct_answer": [correct_answer.strip()],
        "explanation": explanation,
        "step": step,
        "details": details,
        "shuffle": shuffle,
    }

    if context.input_responses:
        return await collect_answer(context, lesson_id, next(iter(context.input_responses)))
    asked = await run_sync(_teaching, context, lambda it: it.ask(lesson_id, arguments, teaching))
    if _shows_forms(context) and not fits_a_form(asked):
        return asked.for_showing()
    return await _ask_directly(context, lesson_id, asked)


async def collect_answer(
    context: Context, lesson_id: LessonId, quiz_id: str
) -> Answer | InputRequiredResult:
    """Ask the learner for their answer to a `show_first` quiz, once you have shown it."""
    asked = await run_sync(_teaching, context, lambda it: it.waiting(lesson_id, quiz_id))
    return await _ask_directly(context, lesson_id, asked)


def relay_answer(
    context: Context,
    lesson_id: LessonId,
    quiz_id: str,
    choice: Annotated[str, Field(description="The letter that the learner chose")],
    note: Annotated[str, Field(description="Their reasoning, in their own words")] = "",
) -> Answer:
    """Grade the learner's answer to a `waiting` quiz. It is recorded as relayed by you. Never
    choose for them."""
    return _teaching(context, lambda it: it.answer(lesson_id, quiz_id, choice, note, relayed=True))


def dispute_quiz(context: Context, lesson_id: LessonId, reason: str) -> Answer:
    """The latest answered quiz was wrong or unclear, so it no longer counts as evidence."""
    return _teaching(context, lambda lessons: lessons.dispute(lesson_id, reason))


def end_lesson(
    context: Context,
    lesson_id: LessonId,
    summary: Annotated[str, Field(description="The chain of ideas, in a few lines")] = "",
) -> Answer:
    """Finish a lesson and add it to the learner's graph and reviews."""
    return _teaching(context, lambda lessons: lessons.end(lesson_id, summary))


def teach(topic: str = "") -> str:
    """Take a lesson that learn-tui grades and remembers."""
    wish = topic.strip() or "what learn-tui's what_next tool puts first"
    return f"Teach me: {wish}\n\nCall learn-tui's start_lesson tool, and follow its method."


LESSON_TOOLS = (
    start_lesson,
    resume_lesson,
    plan_lesson,
    quiz,
    collect_answer,
    relay_answer,
    dispute_quiz,
    end_lesson,
)


def _teaching(context: Context, job: "Callable[[AgentLessons], T]") -> T:
    from ..core.knowledge.ledger import Ledger
    from ..core.teaching.agent_lesson import AgentLessons

    return explaining(
        lambda: job(AgentLessons(Workspace().for_agents(), Ledger(), agent_of(context)))
    )


async def _ask_directly(
    context: Context, lesson_id: str, asked: "AskedQuiz"
) -> Answer | InputRequiredResult:
    if context.input_responses:
        reply = context.input_responses.get(asked.id)
    elif not _shows_forms(context):
        return asked.for_relay()
    elif is_version_at_least(context.protocol_version or "", _ASKS_BY_RETRY):
        return InputRequiredResult(input_requests={asked.id: ElicitRequest(params=form_for(asked))})
    else:
        form = form_for(asked)
        try:
            reply = await context.session.elicit_form(
                form.message, form.requested_schema, context.request_id
            )
        except MCPError:
            return asked.for_relay()
    # A client with nobody at it cancels, so a cancelled quiz stays open for the agent to relay.
    if not isinstance(reply, ElicitResult) or reply.action == "cancel":
        return asked.for_relay()
    if reply.action == "decline":
        return await run_sync(_teaching, context, lambda it: it.decline(lesson_id, asked.id))
    filled = reply.content or {}
    if not (letter := asked.letter_of(filled.get("answer"))):
        return asked.for_relay()
    note = str(filled.get("note") or "")
    return await run_sync(
        _teaching, context, lambda it: it.answer(lesson_id, asked.id, letter, note, relayed=False)
    )


def _shows_forms(context: Context) -> bool:
    """A client that names no mode means forms."""
    modes = context.client_capabilities and context.client_capabilities.elicitation
    return modes is not None and (modes.form is not None or modes.url is None)
