"""The one door to a model. Importing it takes seconds, so do that only when a model is used."""

import json
from collections.abc import AsyncIterable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self, TypeVar, cast

import pydantic_ai
from pydantic import BaseModel, ConfigDict, create_model
from pydantic_ai import exceptions as faults
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings, ThinkingEffort
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RunUsage

from ..errors import CredentialsError, LearnError, NetworkError, TimedOutError
from ..redaction.redact import Redactor
from ..text import one_line, shorten
from .faults import BadReplyError, RateLimitError, TooLongError
from .prompt import PromptName, prompt
from .providers import Endpoint
from .tokens import Tokens

# The banner would draw over the app, and it starts an update check on pydantic's server.
pydantic_ai.BANNER_ENABLED = False

Answer = TypeVar("Answer", bound=BaseModel)

_OUTPUT_RETRIES = 2
# A small model can repeat itself for ever, and its server sets no bound.
_OWN_SERVER_MAX_TOKENS = 8192


class Client:
    """Use it in `async with`, on one event loop. Every fault leaves as a LearnError."""

    def __init__(
        self, endpoint: Endpoint, redactor: Redactor, tokens: Tokens | None = None
    ) -> None:
        self.endpoint = endpoint
        self.tokens = tokens or Tokens()
        """What `ask` has used, failed calls included."""
        self._redactor = redactor
        self._key = endpoint.key()
        with self._explained():
            self._model = _build(endpoint, self._key)
        self._settings = ModelSettings(timeout=endpoint.timeout, max_retries=1)
        if not endpoint.provider.hosted:
            self._settings["max_tokens"] = _OWN_SERVER_MAX_TOKENS
        if endpoint.thinking != "default":
            effort = endpoint.thinking != "off" and cast(ThinkingEffort, endpoint.thinking)
            self._settings["thinking"] = effort

    async def __aenter__(self) -> Self:
        await self._model.__aenter__()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._model.__aexit__(None, None, None)

    async def stream(
        self,
        messages: Sequence[ModelMessage],
        tools: Sequence[ToolDefinition],
        on_text: Callable[[str], None],
    ) -> ModelResponse:
        """One reply to messages that are already redacted. Tools are offered, never run."""
        # Someone is watching, so a fault is shown at once and retried by a key.
        settings = self._settings | ModelSettings(max_retries=0, cache=self.endpoint.is_hosted)
        parameters = ModelRequestParameters(function_tools=list(tools))
        with self._explained():
            async with model_request_stream(
                self._model, messages, model_settings=settings, model_request_parameters=parameters
            ) as stream:
                async for event in stream:
                    match event:
                        case PartStartEvent(part=TextPart(content=text)):
                            on_text(text)
                        case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                            on_text(text)
                reply = stream.get()
        self._require_whole(reply)
        return reply

    def _require_whole(self, reply: ModelResponse) -> None:
        host, model = self.endpoint.host, self.endpoint.model
        if reply.finish_reason == "length":
            raise TooLongError(f"the reply was cut short at {model}'s limit of length")
        if reply.finish_reason == "content_filter":
            raise BadReplyError(f"{model} refused to finish its reply")
        if reply.finish_reason == "error":
            raise NetworkError(f"{host} failed before the reply ended")
        # A server may give a reason of its own, which the library keeps only among the details.
        if not (reply.finish_reason or (reply.provider_details or {}).get("finish_reason")):
            raise NetworkError(f"the connection to {host} dropped before the reply ended")

    async def ask(self, task: PromptName, text: str, shape: type[Answer], most: int) -> Answer:
        """One structured call, redacted both ways. A misshapen answer is sent back to be mended.

        `most` is the length beyond which no list in the answer makes sense.
        """
        agent = pydantic_ai.Agent(
            self._model,
            output_type=_bounded(shape, most),
            instructions=prompt(task),
            retries=_OUTPUT_RETRIES,
        )
        usage = RunUsage()
        try:
            with self._explained():
                done = await agent.run(
                    self._redactor.redact(text),
                    model_settings=self._settings,
                    usage=usage,
                    event_stream_handler=_drain,
                )
        finally:
            self.tokens.input += usage.input_tokens
            self.tokens.output += usage.output_tokens
        return shape.model_validate(self._redacted(done.output.model_dump()))

    async def ping(self) -> None:
        """The smallest request that proves the address, the key and the model's name."""
        timeout = min(self.endpoint.timeout, 30)
        settings = ModelSettings(timeout=timeout, max_retries=0, max_tokens=16)
        request = ModelRequest.user_text_prompt("Reply with OK.")
        with self._explained():
            await model_request(self._model, [request], model_settings=settings)

    def _redacted(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._redacted(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._redacted(item) for item in value]
        return self._redactor.redact(value) if isinstance(value, str) else value

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as fault:  # three SDKs lie beneath, and not all that they raise is wrapped
            # From None: the cause holds the request, and with it the key.
            raise self._explain(fault) from None

    def _explain(self, fault: Exception) -> LearnError:
        host, model = self.endpoint.host, self.endpoint.model
        said = _providers_words(fault)
        said = said.replace(self._key, "[REDACTED]") if self._key else said
        said = shorten(one_line(self._redactor.redact(said)), 240)
        match fault:
            case faults.ModelAuthenticationError():
                variable = self.endpoint.provider.key_variable
                problem = f"refused the key in {variable}" if self._key else f"needs {variable} set"
                return CredentialsError(f"{host} {problem} ({said})")
            case faults.ModelQuotaExceededError():
                return CredentialsError(f"the account at {host} is out of credit ({said})")
            case faults.ModelRateLimitError(retry_after=wait):
                pause = f"{wait:.0f} s" if wait and wait >= 1 else "a moment"
                return RateLimitError(f"{host} is limiting the rate of requests: wait {pause}")
            case faults.ModelTimeoutError() | faults.ModelRequestTimeout():
                return TimedOutError(f"{host} timed out; timeout_seconds in [model] sets the wait")
            case faults.ModelConnectionError(phase="connect"):
                return NetworkError(f"cannot reach {host}: check the address and the server")
            case faults.ModelConnectionError():
                return NetworkError(f"the connection to {host} dropped before the reply ended")
            case (
                faults.ModelContextWindowExceededError()
                | faults.OutputTokenLimitExceeded()
                | faults.ModelAPIError(provider_error_type="exceed_context_size_error")  # llama.cpp
            ):
                return TooLongError(f"this is too long for {model} ({said})")
            case faults.ModelUnavailableError() | faults.ModelServerError():
                return NetworkError(f"{host} is in trouble ({said})")
            case faults.ModelNotFoundError():
                return LearnError(f"{host} has no model {model!r} at that address ({said})")
            case faults.UnexpectedModelBehavior():
                return BadReplyError(f"{model} gave no usable answer ({said})")
            case _:
                return LearnError(f"the request to {host} failed ({said})")


def _bounded(shape: type[Answer], most: int) -> type[Answer]:
    """A small model goes on adding to a list until its server's grammar ends it."""

    def bound(schema: dict[str, Any]) -> None:
        for field in schema["properties"].values():
            field["maxItems"] = most

    config = ConfigDict(json_schema_extra=bound)
    return create_model(shape.__name__, __base__=shape, __config__=config)


async def _drain(_: object, events: AsyncIterable[object]) -> None:
    """Having a handler makes the call stream, so that only silence times out, not a long answer."""
    async for _event in events:
        pass


def _providers_words(fault: Exception) -> str:
    body = getattr(fault, "body", None)
    if isinstance(body, dict):
        body = body.get("error", body)
    if isinstance(body, dict):
        return str(body.get("message") or json.dumps(body))
    return str(getattr(fault, "message", fault))


def _build(endpoint: Endpoint, key: str) -> Model:
    # A placeholder, or the SDK would look for a key of its own in the environment.
    key = key or "none"
    if endpoint.provider.name == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(
            endpoint.model, provider=AnthropicProvider(api_key=key, base_url=endpoint.url)
        )

    from pydantic_ai.models import openai
    from pydantic_ai.profiles.openai import OpenAIModelProfile

    if endpoint.provider.name == "openai" and endpoint.is_hosted:
        from pydantic_ai.providers.openai import OpenAIProvider

        # The session file is the whole history: nothing in it points at OpenAI's copy.
        settings = openai.OpenAIResponsesModelSettings(
            openai_store=False, openai_send_reasoning_ids=False
        )
        provider = OpenAIProvider(api_key=key, base_url=endpoint.url)
        return openai.OpenAIResponsesModel(endpoint.model, provider=provider, settings=settings)

    # Otherwise a stream that is cut between two chunks passes for a whole reply.
    profile = OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)
    if endpoint.provider.name == "openrouter":
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        router = OpenRouterProvider(api_key=key, base_url=endpoint.url)
        return OpenRouterModel(endpoint.model, provider=router, profile=profile)

    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    # llama.cpp and Ollama hold the output to a schema, but do not show it to the model.
    profile |= OpenAIModelProfile(
        supports_json_schema_output=True,
        default_structured_output_mode="native",
        native_output_requires_schema_in_instructions=True,
        # Ollama reads only `max_tokens`.
        openai_chat_supports_max_completion_tokens=endpoint.provider.hosted,
        supports_thinking=True,
        openai_supports_reasoning_effort_none=True,
    )
    server = OpenAICompatibleProvider(
        endpoint.provider.name, base_url=endpoint.url, api_key=key, profile=profile
    )
    return openai.OpenAIChatModel(endpoint.model, provider=server)
