import json
import subprocess
from pathlib import Path

import pexpect
import pytest
from command_line import PROGRAM, data, learn

THEIRS = {"type": "command", "command": "notify done"}
TERRAPHIM = {"type": "command", "command": "terraphim-agent learn hook --format claude"}
GUARD = {"type": "command", "command": "terraphim-agent guard"}


@pytest.fixture
def settings(home):
    (home / ".claude").mkdir()
    return home / ".claude/settings.json"


def with_hooks(*hooks):
    return {"model": "é", "hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": list(hooks)}]}}


def hook_check(agent):
    return next(it for it in data("doctor")["checks"] if it["name"] == f"{agent} hook")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_install_is_repeatable_and_uninstall_restores_every_byte(settings, newline):
    text = json.dumps(with_hooks(THEIRS), indent=4, ensure_ascii=False) + "\n"
    settings.write_bytes(before := text.replace("\n", newline).encode())
    assert '+        "PostToolUseFailure": [' in learn("install-hook", "claude", "--dry-run").stdout
    assert settings.read_bytes() == before
    assert data("install-hook", "claude")["changed"]
    assert not data("install-hook", "claude")["changed"]
    assert json.loads(settings.read_text())["hooks"]["PostToolUse"][0]["hooks"] == [THEIRS]
    assert data("uninstall-hook", "claude")["changed"]
    assert settings.read_bytes() == before


@pytest.mark.parametrize(
    ("agent", "file"),
    [("claude", "settings.json"), ("codex", "hooks.json"), ("gemini", "settings.json")],
)
def test_the_installed_command_runs_and_doctor_sees_it(home, agent, file):
    learn("install-hook", agent)
    assert "not fired yet" in hook_check(agent)["summary"]
    hooks = json.loads((home / f".{agent}" / file).read_text())["hooks"]
    command = hooks["SessionStart"][0]["hooks"][0]["command"]
    subprocess.run(command, shell=True, input=b"{}", check=True)
    assert hook_check(agent)["summary"] == f"installed in ~/.{agent}/{file}; last fired just now"


def test_a_projects_hook_names_no_home_and_is_silent_without_the_program(project, home):
    (project / "src").mkdir()
    learn("install-hook", "claude", "--project", cwd=project / "src")
    hooks = json.loads((project / ".claude/settings.json").read_text())["hooks"]
    command = hooks["SessionStart"][0]["hooks"][0]["command"]
    done = subprocess.run(command, shell=True, env={"PATH": str(home)}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert command.startswith("learn-tui hook") and not (home / ".claude").exists()


def test_a_projects_link_does_not_lead_out(project, home):
    (project / ".claude").symlink_to(home)
    assert "outside the project" in learn("install-hook", "claude", "--project").stderr


@pytest.mark.parametrize(
    "text", ['{"a": 1,}', "[]", '{"hooks": []}', '{"a": 1, "a": 2}', '{"hooks": {"Stop": 1}}']
)
def test_a_file_that_cannot_be_parsed_is_refused(settings, text):
    settings.write_text(text)
    done = learn("install-hook", "claude")
    assert (done.returncode, settings.read_text()) == (1, text)
    assert "left as it is" in done.stderr
    assert hook_check("claude")["status"] == "warning"


def test_terraphims_capture_hook_goes_only_when_agreed(settings):
    settings.write_text(json.dumps(with_hooks(TERRAPHIM, GUARD)))
    assert "--replace-terraphim" in learn("install-hook", "claude").stderr
    assert TERRAPHIM["command"] in settings.read_text()
    asking = pexpect.spawn(PROGRAM, ["install-hook", "claude"], timeout=30)
    asking.expect_exact("Replace it?")
    asking.sendline("y")
    asking.expect(pexpect.EOF)
    assert json.loads(settings.read_text())["hooks"]["PostToolUse"][0]["hooks"] == [GUARD]


def test_a_moved_program_is_noticed_and_mended(settings):
    moved = {"type": "command", "command": "/gone/learn-tui hook --format claude"}
    settings.write_text(json.dumps(with_hooks(moved)))
    assert any("not there any more" in line for line in hook_check("claude")["details"])
    learn("install-hook", "claude")
    assert hook_check("claude")["status"] == "ok"


def test_a_line_that_runs_more_than_our_hook_is_never_removed(settings):
    mixed = {"type": "command", "command": "./fmt.sh && learn-tui hook --format claude"}
    settings.write_text(json.dumps(with_hooks(mixed)))
    assert data("install-hook", "claude")["changed"]
    installed = settings.read_text()
    assert json.loads(installed)["hooks"]["PostToolUse"] == [{"matcher": "Bash", "hooks": [mixed]}]
    refused = learn("uninstall-hook", "claude")
    assert (refused.returncode, settings.read_text()) == (1, installed)
    assert "its PostToolUse hook runs more than ours" in refused.stderr


@pytest.mark.parametrize(
    ("command", "is_removed"),
    [
        ("uvx learn-tui hook --format claude", True),
        ("X=1 '/my tools/learn-tui' hook 2>/dev/null || true", True),
        ("not-learn-tui hook", False),
        ("notify 'learn-tui hook is slow'", False),
    ],
)
def test_only_our_own_hook_is_taken_for_ours(settings, command, is_removed):
    settings.write_text(json.dumps(with_hooks({"type": "command", "command": command})))
    assert data("uninstall-hook", "claude")["changed"] == is_removed


def test_half_an_emoji_in_the_settings_is_kept(settings):
    settings.write_text('{"tip": "é \\ud83d"}')
    assert data("install-hook", "claude")["changed"]
    assert json.loads(settings.read_text())["tip"] == "é \ud83d"


PLUGINS = {"opencode": ".config/opencode/plugins", "pi": ".pi/agent/extensions"}


@pytest.mark.parametrize("agent", PLUGINS)
def test_a_plugin_is_written_checked_and_deleted(home, agent):
    plugin = home / PLUGINS[agent] / "learn-tui.js"
    assert not data("uninstall-hook", agent)["changed"]
    assert data("install-hook", agent)["changed"] and PROGRAM in plugin.read_text()
    plugin.write_bytes(b"\xef\xbb\xbf" + plugin.read_bytes().replace(b"\n", b"\r\n"))
    assert not data("install-hook", agent)["changed"]
    assert hook_check(agent)["status"] == "ok"
    plugin.write_text(plugin.read_text() + "older();\n")
    assert "another release's" in hook_check(agent)["details"][0]
    assert data("uninstall-hook", agent)["changed"] and not plugin.exists()


@pytest.mark.parametrize("command", ["install-hook", "uninstall-hook"])
def test_a_persons_own_plugin_of_that_name_is_kept(home, command):
    (home / PLUGINS["pi"]).mkdir(parents=True)
    (plugin := home / PLUGINS["pi"] / "learn-tui.js").write_text("export default () => {};")
    assert "did not write it" in learn(command, "pi").stderr
    assert plugin.read_text() == "export default () => {};"


def test_a_hook_whose_program_is_gone_is_silent(settings):
    learn("install-hook", "claude")
    hooks = json.loads(settings.read_text().replace(PROGRAM, "/gone/learn-tui"))["hooks"]
    command = hooks["SessionStart"][0]["hooks"][0]["command"]
    done = subprocess.run(command, shell=True, capture_output=True)
    assert "/gone/" in command and (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_geminis_off_switch_is_noticed(home):
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text('{"hooksConfig": {"enabled": false}}')
    learn("install-hook", "gemini")
    assert hook_check("gemini")["details"] == ["`hooksConfig.enabled` is false there"]


def test_claude_codes_plugin_holds_what_install_hook_writes(project):
    learn("install-hook", "claude", "--project")
    written = (project / ".claude/settings.json").read_text()
    shipped = Path(__file__).parents[3] / "plugin/hooks/hooks.json"
    assert shipped.read_text() == written.replace("--copy project", "--copy plugin")
