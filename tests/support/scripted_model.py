"""An OpenAI-compatible server on localhost that plays a script, faults included.

It also streams plain replies in the protocols of Anthropic and of OpenAI's Responses.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from learn_tui.core.settings import Model
from learn_tui.core.settings_files import save_user_settings

USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


@dataclass
class Reply:
    """`calls` are (tool, arguments) pairs; arguments given as a string are sent as they are."""

    text: str = ""
    calls: list = field(default_factory=list)
    finish: str = ""
    fault: str = ""
    """After the text: `drop` the connection, `end` the stream early, or `stall`."""


@dataclass
class Refusal:
    status: int
    message: str = "refused"
    code: str | int = ""
    headers: dict = field(default_factory=dict)
    type: str = "invalid_request_error"


BAD_KEY = Refusal(401, "Incorrect API key provided", "invalid_api_key")
RATE_LIMIT = Refusal(429, "Slow down", "rate_limit_exceeded", {"retry-after-ms": "10"})
TOO_LONG = Refusal(
    400, "This model's maximum context length is 8 tokens", "context_length_exceeded"
)
PAST_LLAMA_CPP = Refusal(
    400, "request exceeds the available context size", 400, type="exceed_context_size_error"
)
SILENCE = Reply(fault="stall")


def quiz(question, right, *wrong, text="", **more):
    options = [{"label": label} for label in (right, *wrong)]
    arguments = {"question": question, "options": options, "correctAnswer": right}
    return Reply(text, [("quiz", arguments | {"explanation": f"It is {right}."} | more)])


def question(asked, *options, text="", **more):
    arguments = {"question": asked, "options": [{"label": label} for label in options]}
    return Reply(text, [("ask_user_question", arguments | more)])


class ScriptedModel:
    """Each request takes the next step of `script`: a Reply, a Refusal, a string, a dict (a
    structured answer), or a function from the request's last message to one of those."""

    def __init__(self, *script):
        self.script = list(script)
        self.requests = []
        self.keys = []
        self.stopping = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.setting = Model("local:scripted", self.url, 20)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def choose(self):
        """Make this the user's model."""
        save_user_settings("model", name=self.setting.name, base_url=self.url)

    def play(self, *steps):
        self.script.extend(steps)

    def sent(self):
        return json.dumps(self.requests, ensure_ascii=False)

    def next_step(self, request):
        self.requests.append(request)
        step = self.script.pop(0) if self.script else Refusal(400, "the script has ended")
        if callable(step):
            step = step(request["messages"][-1]["content"])
        if isinstance(step, dict):
            if "response_format" not in request and request.get("tools"):
                return Reply(calls=[(request["tools"][0]["function"]["name"], step)])
            return Reply(json.dumps(step))
        return Reply(step) if isinstance(step, str) else step


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_POST(self):
        model = self.server.model
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        model.keys.append(self.headers.get("authorization") or self.headers.get("x-api-key"))
        step = model.next_step(request)
        self.close_connection = True
        if isinstance(step, Refusal):
            error = {"message": step.message, "code": step.code, "type": step.type}
            return self._send(step.status, {"error": error}, step.headers)
        if dialect := _DIALECTS.get(self.path.partition("?")[0].rpartition("/")[2]):
            self._begin(200, "text/event-stream", {})
            for event in dialect(step):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
            return None
        calls = [
            {
                "index": index,
                "id": f"call_{len(model.requests)}_{index}",
                "type": "function",
                "function": {
                    "name": name,
                    "arguments": given if isinstance(given, str) else json.dumps(given),
                },
            }
            for index, (name, given) in enumerate(step.calls)
        ]
        finish = step.finish or ("tool_calls" if calls else "stop")
        if request.get("stream"):
            return self._stream(step, calls, finish)
        if step.fault:
            return model.stopping.wait() if step.fault == "stall" else None
        message = {"role": "assistant", "content": step.text, "tool_calls": calls or None}
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return self._send(200, _completion("chat.completion", [choice], USAGE), {})

    def _send(self, status, body, headers):
        data = json.dumps(body).encode()
        self._begin(status, "application/json", {"content-length": len(data)} | headers)
        self.wfile.write(data)

    def _begin(self, status, kind, headers):
        self.send_response(status)
        for name, value in ({"content-type": kind, "connection": "close"} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()

    def _stream(self, step, calls, finish):
        self._begin(200, "text/event-stream", {"transfer-encoding": "chunked"})
        self._delta({"role": "assistant"})
        for start in range(0, len(step.text), 16):
            self._delta({"content": step.text[start : start + 16]})
        if step.fault == "stall":
            self.server.model.stopping.wait()
        if step.fault in ("stall", "drop"):
            return
        if step.fault != "end":
            for call in calls:
                given = call["function"]["arguments"]
                self._delta(
                    {
                        "tool_calls": [
                            call | {"function": call["function"] | {"arguments": given[:9]}}
                        ]
                    }
                )
                rest = {"index": call["index"], "function": {"arguments": given[9:]}}
                self._delta({"tool_calls": [rest]})
            self._delta({}, finish)
            self._event(json.dumps(_completion("chat.completion.chunk", [], USAGE)))
            self._event("[DONE]")
        self.wfile.write(b"0\r\n\r\n")

    def _delta(self, delta, finish=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        self._event(json.dumps(_completion("chat.completion.chunk", [choice], None)))

    def _event(self, text):
        data = f"data: {text}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


def _completion(kind, choices, usage):
    known = {"id": "reply", "object": kind, "created": 1, "model": "scripted", "provider": "script"}
    return known | {"choices": choices, "usage": usage}


def _anthropic_events(step):
    usage = {"input_tokens": 100, "output_tokens": 20}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "scripted"}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    blocks = [
        (
            {"type": "thinking", "thinking": "Start easy.", "signature": ""},
            {"type": "signature_delta", "signature": "signed"},
        ),
        ({"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}),
    ]
    for name, given in step.calls:
        call = {"type": "tool_use", "id": "toolu_1", "name": name, "input": {}}
        blocks.append((call, {"type": "input_json_delta", "partial_json": json.dumps(given)}))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    if step.fault:
        return
    reason = {"length": "max_tokens", "content_filter": "refusal"}.get(step.finish, "end_turn")
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _responses_events(step):
    response = {"id": "r", "object": "response", "created_at": 1, "model": "scripted", "output": []}
    yield {"type": "response.created", "response": response}
    place = {"item_id": "m", "output_index": 0, "content_index": 0}
    yield {"type": "response.output_text.delta", "delta": step.text, **place}
    for name, given in step.calls:
        call = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": name}
        item = call | {"arguments": json.dumps(given)}
        yield {"type": "response.output_item.added", "output_index": 1, "item": item}
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    ending = {"status": "completed", "usage": usage}
    if step.finish:
        reason = step.finish.replace("length", "max_output_tokens")
        ending |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
    if not step.fault:
        yield {"type": f"response.{ending['status']}", "response": response | ending}


_DIALECTS = {"messages": _anthropic_events, "responses": _responses_events}
