"""Driving the agents that `dev.py test-agents` installed, each against a scripted model."""

import json
import os
import platform
import socket
import subprocess
import sys
from pathlib import Path

from command_line import PROGRAM
from model_server import ModelServer, ToolUse, text_in

INSTALLED = json.loads(os.environ.get("REAL_AGENTS", '{"names": []}'))
_PLATFORM = "linux-" + {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), "")
_KEY = "dummy"
PROMPT = "Carry on with the work."


class RealAgent:
    """One agent, set up in an empty home folder. Each subclass says how."""

    name = entry = ""
    prompt_options = ()

    def __init__(self, home, project):
        interfaces = [name for _, name in socket.if_nameindex()]
        assert interfaces == ["lo"], "real agents run only under `dev.py test-agents`"
        self.home, self.project, self.model = home, project, ModelServer()
        (home / "tmp").mkdir(exist_ok=True)
        programs = [Path(sys.executable).parent, Path(INSTALLED["node"]).parent, "/usr/bin", "/bin"]
        self.environment = {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "PATH": os.pathsep.join(map(str, programs)),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "DO_NOT_TRACK": "1",
            "LEARN_TUI_HOOK_DEADLINE": "30",
        } | self.set_up()

    def session(self, *steps, prompt=PROMPT, options=()):
        """Run one new session, and return the text of each request that the model got.

        The first is sent before any step, and each later one holds one more step's result.
        """
        self.model.script, self.model.turns = list(steps), []
        printed = self.run(*options, *self.prompt_options, prompt)
        assert not self.model.script, printed
        return [text_in(request) for request in self.model.turns]

    @property
    def program(self):
        entry = Path(INSTALLED["folder"], "node_modules", self.entry)
        return [INSTALLED["node"], entry] if entry.suffix == ".js" else [entry]

    def run(self, *arguments):
        """Run the agent's own command line, and return what it printed."""
        done = subprocess.run(
            [*self.program, *arguments],
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def write(self, path, content):
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(content if isinstance(content, str) else json.dumps(content))

    def set_up(self):
        """Write its settings, and return its environment variables."""
        raise NotImplementedError

    def add_mcp_server(self):
        self.run("mcp", "add", "learn-tui", "--", PROGRAM, "mcp")

    def shell(self, command):
        """The step that runs a command."""
        return ToolUse("bash", {"command": command, "description": "Run it"})


class RealClaude(RealAgent):
    name, entry = "claude", f"@anthropic-ai/claude-code-{_PLATFORM}/claude"
    prompt_options = ("-p",)

    def set_up(self):
        allowed = {"defaultMode": "default", "allow": ["Bash", "mcp__learn-tui"]}
        self.write(".claude/settings.json", {"permissions": allowed})
        off = (
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "DISABLE_TELEMETRY",
            "DISABLE_AUTOUPDATER",
        )
        model = {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": _KEY}
        return model | dict.fromkeys(off, "1")

    def shell(self, command):
        return ToolUse("Bash", {"command": command})

    def mcp(self, tool, **arguments):
        return ToolUse(f"mcp__learn-tui__{tool}", arguments)

    def delegate(self, task):
        return ToolUse(
            "Agent", {"description": "A task", "prompt": task, "run_in_background": False}
        )


class RealCodex(RealAgent):
    name, entry = "codex", "@openai/codex/bin/codex.js"
    # Nobody is there to trust the hooks that a test has just installed.
    prompt_options = ("exec", "--dangerously-bypass-hook-trust")

    def set_up(self):
        settings = f"""
            model_provider = "scripted"
            sandbox_mode = "workspace-write"
            check_for_update_on_startup = false
            analytics.enabled = false
            features.plugins = false
            projects."{self.project}".trust_level = "trusted"
            [model_providers.scripted]
            name = "scripted"
            base_url = "{self.model.url}/v1"
            env_key = "SCRIPTED_KEY"
            wire_api = "responses"
        """
        self.write(".codex/config.toml", settings)
        return {"SCRIPTED_KEY": _KEY}

    def shell(self, command):
        return ToolUse("exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))")

    def mcp(self, tool, **arguments):
        return ToolUse("exec", f"text(await tools.mcp__learn_tui__{tool}({json.dumps(arguments)}))")


class RealGemini(RealAgent):
    name, entry = "gemini", "@google/gemini-cli/bundle/gemini.js"
    prompt_options = ("-p",)

    def set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-flash"},
            "tools": {"allowed": ["run_shell_command"]},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        self.write(".gemini/settings.json", settings)
        self.write(".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})
        return {"GEMINI_API_KEY": _KEY, "GOOGLE_GEMINI_BASE_URL": self.model.url}

    def shell(self, command):
        return ToolUse("run_shell_command", {"command": command})

    def add_mcp_server(self):
        self.run("mcp", "add", "--scope", "user", "--trust", "learn-tui", PROGRAM, "mcp")

    def mcp(self, tool, **arguments):
        return ToolUse(f"mcp_learn-tui_{tool}", arguments)


class RealOpencode(RealAgent):
    name, entry = "opencode", f"opencode-{_PLATFORM}/bin/opencode"
    prompt_options = ("run",)

    def set_up(self):
        provider = {"options": {"baseURL": f"{self.model.url}/v1", "apiKey": _KEY}}
        settings = {
            "provider": {"anthropic": provider | {"models": {"scripted": {}}}},
            "model": "anthropic/scripted",
            "permission": {"bash": "allow"},
            "share": "disabled",
        }
        self.write(".config/opencode/opencode.json", settings)
        off = (f"OPENCODE_DISABLE_{it}" for it in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS"))
        # It fetches a package for plugins' types, and would wait a minute for the registry.
        return dict.fromkeys(off, "1") | {"npm_config_offline": "true"}

    def mcp(self, tool, **arguments):
        return ToolUse(f"learn-tui_{tool}", arguments)

    def delegate(self, task):
        return ToolUse(
            "task", {"description": "A task", "prompt": task, "subagent_type": "general"}
        )


class RealPi(RealAgent):
    name, entry = "pi", "@earendil-works/pi-coding-agent/dist/bundle/cli.js"
    prompt_options = ("--provider", "scripted", "--model", "scripted", "-p")

    def set_up(self):
        provider = {"baseUrl": self.model.url, "apiKey": _KEY, "api": "anthropic-messages"}
        provider["models"] = [{"id": "scripted"}]
        self.write(".pi/agent/models.json", {"providers": {"scripted": provider}})
        self.write(".pi/agent/trust.json", {str(self.project): True})
        return {"PI_OFFLINE": "1", "PI_TELEMETRY": "0"}

    def add_mcp_server(self):
        self.run("mcp", "add", "learn-tui", "--exposure", "direct", "--", PROGRAM, "mcp")

    def mcp(self, tool, **arguments):
        return ToolUse(f"mcp__learn_tui__{tool}", arguments)


REAL_AGENTS = {agent.name: agent for agent in RealAgent.__subclasses__()}
