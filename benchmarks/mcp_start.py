"""How soon `learn-tui mcp` has listed its tools: `python benchmarks/mcp_start.py`."""

import json
import os
import statistics
import subprocess
import sys
import time

from stores import scratch_home

from learn_tui.app.mcp_front import SERVER

ROUNDS = 7
PROGRAM = os.path.join(os.path.dirname(sys.executable), "learn-tui")
CLIENT = {"name": "benchmark", "version": "1"}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": CLIENT}


def until_listed(command: list[str]) -> float:
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        for method, given in (("initialize", HELLO), ("tools/list", {})):
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": given}
            server.stdin.write(json.dumps(request).encode() + b"\n")
            server.stdin.flush()
            result = json.loads(server.stdout.readline())["result"]
        assert result["tools"]
        return time.perf_counter() - start


if __name__ == "__main__":
    with scratch_home():
        rounds = [(until_listed([PROGRAM, "mcp"]), until_listed(SERVER)) for _ in range(ROUNDS)]
    ours, library = map(statistics.median, zip(*rounds, strict=True))
    print(f"{ours * 1000:.0f} ms, against {library * 1000:.0f} ms for the library's own server")
    print(f"{library / ours:.1f}× sooner")
