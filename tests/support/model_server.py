"""A model on loopback that plays a script, in the dialects of Anthropic, OpenAI and Google."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class ToolUse(NamedTuple):
    name: str
    arguments: dict | str
    """Text is the input of one of OpenAI's custom tools."""
    namespace: str = ""
    saying: str = ""
    """Text that goes ahead of the call, in Anthropic's dialect."""


class ModelServer(ThreadingHTTPServer):
    """Each request that offers tools takes the next of `script`, and is kept in `turns`.

    A step is a ToolUse, a text that ends the turn, or a function of the request that gives one.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.turns = [], []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_step(self, request):
        listed = (item.get("type") == "additional_tools" for item in request.get("input", ()))
        if not (request.get("tools") or any(listed)):
            return "A title"
        self.turns.append(request)
        step = self.script.pop(0) if self.script else "Finished."
        return step(request) if callable(step) else step


def text_in(request):
    """Every string of a request, one to a line."""
    if isinstance(request, dict):
        request = list(request.values())
    if isinstance(request, list):
        return "\n".join(map(text_in, request))
    return request if isinstance(request, str) else ""


def _new_id(prefix):
    return f"{prefix}_{os.urandom(12).hex()}"


def _block(step, index):
    if isinstance(step, ToolUse):
        block = {"type": "tool_use", "id": _new_id("toolu"), "name": step.name, "input": {}}
        content = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    else:
        block, content = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    return [
        {"type": "content_block_start", "index": index, "content_block": block},
        {"type": "content_block_delta", "index": index, "delta": content},
        {"type": "content_block_stop", "index": index},
    ]


def _messages(step):
    parts = [step.saying, step] if isinstance(step, ToolUse) and step.saying else [step]
    used = {"input_tokens": 1, "output_tokens": 1}
    head = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": "scripted"}
    reason = "tool_use" if isinstance(step, ToolUse) else "end_turn"
    return [
        {"type": "message_start", "message": head | {"content": [], "usage": used}},
        *(event for index, part in enumerate(parts) for event in _block(part, index)),
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": used},
        {"type": "message_stop"},
    ]


def _responses(step):
    if not isinstance(step, ToolUse):
        item = {"type": "message", "id": _new_id("msg"), "role": "assistant"}
        item["content"] = [{"type": "output_text", "text": step}]
    else:
        item = {"call_id": _new_id("call"), "name": step.name}
        item |= {"namespace": step.namespace} if step.namespace else {}
        if isinstance(step.arguments, str):
            item |= {"type": "custom_tool_call", "input": step.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(step.arguments)}
    response = {"id": _new_id("resp")}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response},
    ]


def _contents(step):
    is_call = isinstance(step, ToolUse)
    part = (
        {"functionCall": {"name": step.name, "args": step.arguments}} if is_call else {"text": step}
    )
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


_DIALECTS = {"messages": _messages, "responses": _responses, "streamGenerateContent": _contents}


class _Exchange(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        method = self.path.split("?")[0].replace(":", "/").rpartition("/")[2]
        if method not in _DIALECTS:
            self.send_error(404)
            return
        events = _DIALECTS[method](self.server.next_step(json.loads(sent)))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass
