"""Record what the real MCP server answers before any tool is called.

Run this file after changing a tool, a prompt or the instructions.
"""

import json
import subprocess
from pathlib import Path

from learn_tui.app.mcp_front import GREETINGS, SERVER, VERSION_KEY
from learn_tui.core.version import VERSION

WITH_HANDSHAKE = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
WITH_DISCOVERY = ["2026-07-28"]
LISTS = ["tools/list", "prompts/list", "resources/list", "resources/templates/list"]
CLIENT = {"name": "recorder", "version": "1"}


def greet(command, version):
    """The result of each method, as a client of that protocol version gets it."""
    if version in WITH_HANDSHAKE:
        hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": CLIENT}
        asked = {"initialize": hello} | {method: {} for method in [*LISTS, "ping"]}
    else:
        meta = {VERSION_KEY: version, "io.modelcontextprotocol/clientCapabilities": {}}
        asked = {method: {"_meta": meta} for method in ["server/discover", *LISTS]}
    results = {}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        for number, (method, given) in enumerate(asked.items()):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": given}
            print(json.dumps(request), file=server.stdin, flush=True)
            results[method] = json.loads(server.stdout.readline())["result"]
    return results


if __name__ == "__main__":
    lines = (
        json.dumps({"versions": versions, "method": method, "result": result}) + "\n"
        for versions in (WITH_HANDSHAKE, WITH_DISCOVERY)
        for method, result in greet(SERVER, versions[-1]).items()
    )
    Path(GREETINGS).write_text("".join(lines).replace(f'"{VERSION}"', '"@VERSION@"'))
