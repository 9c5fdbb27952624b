"""The teacher: a prompt, two tools and the session so far. It can reach nothing else."""

import inspect
import json
from collections.abc import Callable

from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    SystemPromptPart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.tools import ToolDefinition

from ..lessons.quiz import TOOLS
from ..lessons.session_file import Line, SessionFile, mapping
from ..lessons.session_log import new_call_id
from ..llm.faults import BadReplyError
from ..llm.model import Client
from ..llm.prompt import prompt
from ..redaction.redact import Redactor
from .live import BACKGROUND, LiveLesson, blocks, tool_calls

_ATTEMPTS = 3


def tool_definitions() -> list[ToolDefinition]:
    return [
        ToolDefinition(
            name=name,
            description=" ".join(inspect.cleandoc(call.__doc__ or "").split()),
            parameters_json_schema=call.model_json_schema(),
            strict=False,
        )
        for name, call in TOOLS.items()
    ]


async def take_turn(lesson: LiveLesson, client: Client, on_text: Callable[[str], None]) -> None:
    """Log the teacher's next reply. After a fault the lesson stands ready for another try."""
    for _ in range(_ATTEMPTS):
        reply = await client.stream(history(lesson.log.file), tool_definitions(), on_text)
        content = _content(reply, lesson.log.redactor)
        if all(block["type"] == "thinking" for block in content):
            raise BadReplyError(f"{client.endpoint.model} sent an empty reply")
        asks = any(block["type"] == "toolCall" for block in content)
        lesson.log.assistant(
            content,
            provider=client.endpoint.provider.name,
            model=client.endpoint.model,
            usage={"input": reply.usage.input_tokens, "output": reply.usage.output_tokens},
            stopReason="toolUse" if asks else "stop",
        )
        if lesson.open_call() or not lesson.is_teachers_turn:
            return
        on_text("\n\n")
    raise BadReplyError(
        f"{client.endpoint.model} sent a malformed question {_ATTEMPTS} times in a row; "
        "it may be too small to use tools"
    )


def history(session: SessionFile) -> list[ModelMessage]:
    """The session as a model reads it. Every call has a result, or providers refuse it."""
    branch = session.live_branch()
    results = _results(session)
    messages: list[ModelMessage] = []
    waiting: list[ModelRequestPart] = [SystemPromptPart(prompt("teacher"))]
    background = ""
    for line in branch:
        message = mapping(line.get("message"))
        if line.get("customType") == BACKGROUND:
            background = f"\n\n<background>\n{line.get('content')}\n</background>"
        elif message.get("role") == "user":
            waiting.append(UserPromptPart(_text(message) + background))
            background = ""
        elif message.get("role") == "assistant":
            parts = [part for block in blocks(message) if (part := _part(block))]
            if parts and message.get("stopReason") != "error":
                messages += [ModelRequest(waiting)] if waiting else []
                messages.append(ModelResponse(parts))
                waiting = [
                    ToolReturnPart(
                        str(call.get("name")),
                        results.get((line["id"], call["id"]), "The learner did not answer."),
                        call["id"],
                    )
                    for call in tool_calls(message)
                ]
    return [*messages, ModelRequest(waiting)]


def _results(session: SessionFile) -> dict[tuple[str, str], str]:
    """By the asking line as well as the call, since some servers number calls from 0 each time."""
    reasons = session.disputes()
    results: dict[tuple[str, str], str] = {}
    asked_in = ""
    for line in session.live_branch():
        message = mapping(line.get("message"))
        if message.get("role") == "assistant":
            asked_in = line["id"]
        elif message.get("role") == "toolResult":
            text = _text(message)
            if line["id"] in reasons:
                text += (
                    f"\nThe learner disputes this quiz: {reasons[line['id']] or 'no reason given'}"
                )
            results[asked_in, str(message.get("toolCallId"))] = text
    return results


def _text(message: Line) -> str:
    return "\n\n".join(str(b.get("text")) for b in blocks(message) if b.get("type") == "text")


def _part(block: Line) -> ModelResponsePart | None:
    match block:
        case {"type": "text", "text": str(text)} if text.strip():
            return TextPart(text)
        case {"type": "toolCall", "id": str(call_id), "name": name}:
            return ToolCallPart(str(name), mapping(block.get("arguments")), call_id)
        case {"type": "thinking", "thinking": str(text), "provider": str(provider)}:
            return ThinkingPart(
                text,
                id=block.get("id"),
                signature=block.get("thinkingSignature"),
                provider_name=provider,
                provider_details=block.get("details"),
            )
    return None


def _content(reply: ModelResponse, redactor: Redactor) -> list[Line]:
    content: list[Line] = []
    for part in reply.parts:
        if isinstance(part, TextPart) and part.content.strip():
            content.append({"type": "text", "text": part.content})
        elif isinstance(part, ToolCallPart):
            taken = any(block.get("id") == part.tool_call_id for block in content)
            call_id = new_call_id() if taken else part.tool_call_id
            call = {"id": call_id, "name": part.tool_name, "arguments": _arguments(part)}
            content.append({"type": "toolCall", **call})
        elif isinstance(part, ThinkingPart) and part.signature and reply.provider_name != "openai":
            # Some providers want signed reasoning back, and refuse it if redaction changed it.
            signed = f"{part.content}\n{part.signature}"
            if redactor.redact(signed) == signed:
                content.append(
                    {
                        "type": "thinking",
                        "thinking": part.content,
                        "thinkingSignature": part.signature,
                        "id": part.id,
                        "provider": part.provider_name,
                        "details": part.provider_details,
                    }
                )
    return content


def _arguments(part: ToolCallPart) -> Line:
    try:
        return mapping(json.loads(part.args) if isinstance(part.args, str) else part.args)
    except (ValueError, RecursionError):
        return {}
