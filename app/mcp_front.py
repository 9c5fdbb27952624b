"""`learn-tui mcp` as an agent first meets it. Lean.

The MCP library takes over a second to import, and an agent begins its turn without a server that
is not ready. So the greeting and the lists are answered from a recording of the real server,
`mcp_greetings.jsonl`. That server is started for the first other message, and gets all the rest.
"""

import contextlib
import json
import os
import subprocess
import sys
import threading
from typing import Any, NoReturn

from ..core.agents.protocol import as_table
from ..core.capture.spool import python_command
from ..core.version import VERSION

GREETINGS = os.path.join(os.path.dirname(__file__), "mcp_greetings.jsonl")
SERVER = python_command("from learn_tui.app.mcp_server import build_server; build_server().run()")
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_REPLAYED = "learn-tui-replayed"

Message = dict[str, Any]


def serve() -> NoReturn:
    front = _Front()
    with contextlib.suppress(BrokenPipeError):
        for line in sys.stdin.buffer:
            front.take(line)
    front.finish()


class _Front:
    def __init__(self) -> None:
        with open(GREETINGS, encoding="utf-8") as file:
            rows = [json.loads(line.replace("@VERSION@", VERSION)) for line in file]
        self._results = {
            (it, row["method"]): row["result"] for row in rows for it in row["versions"]
        }
        self._version = ""
        self._owed: list[Message] = []
        """The handshake, which the server must hear too."""
        self._server: subprocess.Popen[bytes] | None = None
        self._relay = threading.Thread(target=self._relay_replies, daemon=True)
        self._writing = threading.Lock()

    def take(self, line: bytes) -> None:
        message = _parsed(line)
        if (result := self._recorded(message)) is not None:
            self._write(_line({"jsonrpc": "2.0", "id": message["id"], "result": result}))
        elif message.get("method") == "notifications/initialized" and not self._server:
            self._owed.append(message)
        else:
            self._pass_on(line)

    def finish(self) -> NoReturn:
        if self._server and self._server.stdin:
            with contextlib.suppress(BrokenPipeError):
                self._server.stdin.close()
            self._relay.join()
        os._exit(0)

    def _recorded(self, message: Message) -> Message | None:
        method, given = str(message.get("method")), as_table(message.get("params"))
        if "id" not in message or given.get("cursor"):
            return None
        if method != "initialize":
            version = self._version or as_table(given.get("_meta")).get(VERSION_KEY)
            return self._results.get((str(version), method))
        version = str(given.get("protocolVersion"))
        if self._server or not (result := self._results.get((version, method))):
            return None
        self._version, self._owed = version, [message | {"id": _REPLAYED}]
        return result | {"protocolVersion": version}

    def _pass_on(self, line: bytes) -> None:
        if not self._server:
            self._server = subprocess.Popen(SERVER, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self._relay.start()
            line = b"".join(map(_line, self._owed)) + line
        assert self._server.stdin
        self._server.stdin.write(line)
        self._server.stdin.flush()

    def _relay_replies(self) -> None:
        assert self._server and self._server.stdout
        with contextlib.suppress(BrokenPipeError):
            for line in self._server.stdout:
                if _parsed(line).get("id") != _REPLAYED:
                    self._write(line)
            os._exit(self._server.wait())  # an agent must see that its server has died

    def _write(self, line: bytes) -> None:
        with self._writing:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()


def _parsed(line: bytes) -> Message:
    """What is no message is left for the server to refuse."""
    try:
        return as_table(json.loads(line))
    except (ValueError, RecursionError):
        return {}


def _line(message: Message) -> bytes:
    return json.dumps(message).encode() + b"\n"
