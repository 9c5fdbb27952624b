"""The SDK's own client, talking to a real `learn-tui mcp`."""

import os
from contextlib import asynccontextmanager

from command_line import PROGRAM
from mcp import Client, Implementation, StdioServerParameters


@asynccontextmanager
async def connected(name="Claude Code", mode="auto", **options):
    server = StdioServerParameters(command=PROGRAM, args=["mcp"], env=dict(os.environ))
    async with Client(
        server, client_info=Implementation(name=name, version="1"), mode=mode, **options
    ) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

        yield client, call
