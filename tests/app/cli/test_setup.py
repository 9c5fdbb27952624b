import json
import os
import shutil

import pexpect
import pytest
from command_line import PROGRAM, data, envelope, learn
from terminals import add_program, configure
from transcripts import claude_run, write

RC, SETTINGS = "alias ll='ls -l'\n", '{\n  "model": "opus"\n}\n'
NOT_FOUND = "bash: python: command not found"


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch):
    monkeypatch.setenv("SHELL", shutil.which("bash"))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")


@pytest.fixture
def used(home):
    """A home with bash, Codex, and a Claude Code that has made one mistake in three sessions."""
    (home / ".bashrc").write_text(RC)
    (home / ".codex").mkdir()
    for n in range(3):
        runs = (
            *claude_run(f"a{n}", f"python job{n}.py", 127, NOT_FOUND, at=n * 9000),
            *claude_run(f"b{n}", f"python3 job{n}.py", at=n * 9000 + 5),
        )
        write(home / f".claude/projects/p/{n}.jsonl", *(it | {"sessionId": f"s{n}"} for it in runs))
    (home / ".claude/settings.json").write_text(SETTINGS)
    return home


def actions(*options):
    return {it["name"]: it["action"] for it in envelope("setup", *options)["data"]["hooks"]}


def snapshot(home):
    files = (it for it in home.rglob("*") if it.is_file() and "sqlite3" not in it.name)
    return {it: it.read_bytes() for it in files}


def answering(*dialogue):
    child = pexpect.spawn(PROGRAM, ["setup"], encoding="utf-8", timeout=60)
    for question, answer in dialogue:
        child.expect_exact(question)
        child.sendeof() if answer is None else child.sendline(answer)
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0
    return child.before


def test_it_hooks_imports_and_ends_on_what_came_back(used):
    done = learn("setup", "--yes")
    assert done.returncode == 0
    assert "stored 3 failures and learned 3 fixes" in done.stdout
    assert "trust it under /hooks" in done.stdout
    ending = done.stdout.partition("What came back most")[2]
    assert "3 sessions" in ending and "`python3" in ending
    assert "/relay.bash" in (used / ".bashrc").read_text()
    for path in (".claude/settings.json", ".codex/hooks.json"):
        assert "hook --format" in (text := (used / path).read_text()) and "--guard" not in text
    assert not (used / ".gemini").exists()


def test_twice_is_the_same_as_once(used):
    first, before = data("setup", "--yes"), snapshot(used)
    second = data("setup")
    assert (first["changed"], second["changed"], second["imported"]["added"]) == (True, False, 0)
    assert second["findings"] == first["findings"] != []
    assert snapshot(used) == before


def test_an_old_history_is_not_hidden_by_todays_failure(used):
    learn("capture", "make all", "--error", "make: no rule")
    assert "failed in 3 sessions" in data("setup", "--yes")["findings"][0]


def test_with_no_terminal_it_only_says_what_it_would_do(used):
    before, done = snapshot(used), learn("setup", stdin="y\ny\ny\n")
    assert "add a hook to ~/.claude/settings.json" in done.stdout
    assert "3 files" in done.stdout and "--yes" in done.stdout
    assert data("setup")["dry_run"]
    assert snapshot(used) == before


@pytest.mark.parametrize("refusal", ["n", None])
def test_declining_changes_nothing(used, refusal):
    before = snapshot(used)
    said = answering(("relay?", ""), ("guard on?", ""), ("Go ahead?", refusal))
    assert "Nothing was changed" in said
    assert snapshot(used) == before


def test_answers_are_followed_and_outlast_a_later_run(used):
    answering(("relay?", "what"), ("relay?", "N"), ("guard on?", "yes"), ("Go ahead?", ""))
    assert set(actions("--yes").values()) == {"keep"}
    assert "relay" not in (used / ".bashrc").read_text()
    assert "--guard" in (used / ".claude/settings.json").read_text()


def test_after_an_upgrade_it_refreshes_what_is_installed(used):
    learn("shell-init", "zsh", "--install")
    learn("install-hook", "pi", "--guard")
    data("setup", "--yes")
    before = snapshot(used)
    (used / ".local/share/learn-tui/hook.zsh").write_text("# an older one")
    with (used / ".pi/agent/extensions/learn-tui.js").open("a") as plugin:
        plugin.write("older();")
    settings = used / ".claude/settings.json"
    settings.write_text(settings.read_text().replace(PROGRAM, "/gone/learn-tui"))
    refreshed = {name for name, action in actions("--yes").items() if action == "refresh"}
    assert refreshed == {"zsh", "claude", "pi"}
    assert {it: text for it, text in snapshot(used).items() if it != settings} == {
        it: text for it, text in before.items() if it != settings
    }
    assert json.loads(settings.read_text()) == json.loads(before[settings])


def test_undo_takes_every_hook_out_and_keeps_the_data(used):
    learn("shell-init", "fish", "--install", "--relay")
    learn("install-hook", "opencode")
    data("setup", "--yes")
    (used / ".gemini").mkdir()
    (used / ".gemini/settings.json").write_text("{ // never hooked\n}")
    assert data("setup", "--undo")["changed"]
    assert (used / ".bashrc").read_text() == RC
    assert (used / ".claude/settings.json").read_text() == SETTINGS
    hooked = [it for it, text in snapshot(used).items() if b"learn-tui" in text]
    assert [it for it in hooked if ".local/state" not in str(it)] == []
    assert len(data("list")["learnings"]) == 3
    assert "no hook to take out" in learn("setup", "--undo").stdout


def test_undo_names_a_projects_hook_and_leaves_it(project):
    learn("install-hook", "claude", "--project")
    assert "uninstall-hook claude --project" in learn("setup", "--undo").stderr
    assert "hook --format" in (project / ".claude/settings.json").read_text()


def test_one_step_that_fails_stops_no_other(used):
    (used / ".claude/settings.json").write_text("{,}")
    (used / ".bashrc").chmod(0o444)
    answer = envelope("setup", "--yes")
    assert [it["message"].split(":")[0] for it in answer["errors"]] == ["bash", "Claude Code"]
    assert answer["data"]["imported"]["added"] == 3
    assert (used / ".codex/hooks.json").exists()
    done = learn("setup", "--yes")
    assert done.returncode == 1 and "not valid JSON" in done.stdout


def test_an_import_that_cannot_run_leaves_the_hooks_in(used):
    configure("[learnings]\nenabled = false\n")
    answer = envelope("setup", "--yes")
    assert "switched off" in answer["errors"][0]["message"]
    assert answer["data"]["changed"]


def test_the_shell_that_runs_it_is_hooked_beside_the_login_shell(home, monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/zsh")
    shell = pexpect.spawn("bash", encoding="utf-8", timeout=60)
    shell.sendline(f"{PROGRAM} setup --yes; exit")
    shell.expect(pexpect.EOF)
    assert "/hook.bash" in (home / ".bashrc").read_text()
    assert "/hook.zsh" in (home / ".zshrc").read_text()


def test_an_unknown_shell_and_no_agent(home, monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/tcsh")
    done = learn("setup", "--yes")
    assert done.returncode == 0
    assert "no hook for tcsh" in done.stdout and "No coding agent" in done.stdout
    assert not (home / ".bashrc").exists()


def test_an_agent_that_has_never_run_is_found_on_the_path(home, monkeypatch):
    add_program("gemini", f"touch {home}/ran")
    monkeypatch.setenv("PATH", f"{home}/bin:{os.environ['PATH']}")
    assert actions("--yes") == {"bash": "add", "gemini": "add"}
    assert not (home / "ran").exists()


def test_an_agent_with_the_plugin_gets_no_second_hook(used):
    text = json.dumps({"enabledPlugins": {"learn-tui@learn-tui": True}})
    (used / ".claude/settings.json").write_text(text)
    assert actions("--yes")["claude"] == "keep"
    assert (used / ".claude/settings.json").read_text() == text
