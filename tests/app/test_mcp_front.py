import json
import subprocess
import sys

import pytest
from command_line import PROGRAM, learn
from mcp_greetings import WITH_DISCOVERY, WITH_HANDSHAKE, greet

from learn_tui.app.mcp_front import SERVER


@pytest.mark.parametrize("version", WITH_HANDSHAKE + WITH_DISCOVERY)
def test_the_recording_is_what_the_server_says_and_needs_no_server(version):
    code = "import subprocess, sys; subprocess.Popen = sys.modules['mcp'] = None; "
    code += "from learn_tui.app.main import main; main()"
    recorded = greet([sys.executable, "-c", code, "mcp"], version)
    assert recorded == greet(SERVER, version), "run tests/support/mcp_greetings.py"
    offered = next(iter(recorded.values()))["capabilities"]
    assert not any(any(flags.values()) for flags in offered.values()), "it invites a subscription"


def test_a_version_that_was_not_recorded_is_left_to_the_server():
    hello = {
        "protocolVersion": "1999",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": ""},
    }
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    with subprocess.Popen(
        [PROGRAM, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        server.stdin.write(json.dumps(request).encode() + b"\n")
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["result"]["protocolVersion"] in WITH_HANDSHAKE
    assert server.returncode == 0


def test_it_ends_with_its_input():
    done = learn("mcp")
    assert (done.returncode, done.stdout) == (0, "")
