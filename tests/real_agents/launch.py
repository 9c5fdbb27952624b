"""Install the real agents from npm, then run the tests here where only loopback can be reached.

python3 dev.py test-agents [AGENT...] [--folder DIR] [-- PYTEST-ARGS...]
"""

import argparse
import fcntl
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PACKAGES = {
    "claude": ("@anthropic-ai/claude-code", "2.1.358"),
    "codex": ("@openai/codex", "0.177.3"),
    "gemini": ("@google/gemini-cli", "0.72.0"),
    "opencode": ("opencode-ai", "1.19.5"),
    "pi": ("@earendil-works/pi-coding-agent", "1.10.0"),
}
OLDEST_NODE = (22, 19)
ISOLATED = ["unshare", "--map-root-user", "--net"]
SET_INTERFACE_FLAGS, UP = 0x8914, 1


def node_in(folder):
    """The machine's Node if it is new enough, or else one from conda-forge."""
    own = folder / "node/bin/node"
    if not own.exists() and (found := shutil.which("node")):
        version = subprocess.check_output([found, "--version"], text=True).lstrip("v").split(".")
        if (int(version[0]), int(version[1])) >= OLDEST_NODE:
            return Path(found)
    if not own.exists():
        if not shutil.which("micromamba"):
            sys.exit("The agents need Node 22.19 or later. Install it, or micromamba to fetch it.")
        create = ["micromamba", "create", "-q", "-y", "-p", folder / "node", "-c", "conda-forge"]
        subprocess.run([*create, "nodejs=22"], check=True)
    return own


def install(agents, folder, node):
    def is_there(package, version):
        manifest = folder / "node_modules" / package / "package.json"
        return manifest.exists() and json.loads(manifest.read_text())["version"] == version

    if wanted := ["@".join(PACKAGES[it]) for it in agents if not is_there(*PACKAGES[it])]:
        options = [
            "--prefix",
            folder,
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--save-exact",
        ]
        path = f"{node.parent}{os.pathsep}{os.environ['PATH']}"
        subprocess.run(
            ["npm", "install", *options, *wanted], check=True, env=os.environ | {"PATH": path}
        )


def test_inside(arguments):
    """A new namespace's loopback is down."""
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    os.execv(sys.executable, [sys.executable, "-m", "pytest", HERE, *arguments])


def main(arguments):
    if arguments[:1] == ["--inside"]:
        test_inside(arguments[1:])
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parser = argparse.ArgumentParser("dev.py test-agents", description=__doc__.split("\n")[0])
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=", ".join(PACKAGES))
    parser.add_argument("--folder", type=Path, default=Path(sys.prefix, "agents"))
    options = parser.parse_args(arguments[:split])
    if unknown := set(options.agents) - set(PACKAGES):
        parser.error(f"no such agent: {', '.join(unknown)}")
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        sys.exit("No network namespace can be made here, and the agents are never run outside one.")
    agents, folder = options.agents or list(PACKAGES), options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    install(agents, folder, node := node_in(folder))
    os.environ["REAL_AGENTS"] = json.dumps(
        {"names": agents, "folder": str(folder), "node": str(node)}
    )
    os.execvp("unshare", [*ISOLATED, sys.executable, __file__, "--inside", *arguments[split + 1 :]])


if __name__ == "__main__":
    main(sys.argv[1:])
