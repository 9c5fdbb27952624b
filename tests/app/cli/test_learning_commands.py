import json
import shutil
import stat
import subprocess
from pathlib import Path

import frontmatter
import pytest
from command_line import PROGRAM, data, envelope, learn
from fake_secrets import github_token, password, private_key
from stores import captured, files_holding, write_terraphim


def test_from_init_to_a_listed_suggestion(project):
    data("init")
    learn("capture", "npm install foo", "--error", "ENOENT", "--exit-code", "1")
    assert "auto-suggested: bun install foo" in learn("list").stdout
    (learning,) = data("list")["learnings"]
    assert frontmatter.load(learning["path"])["correction_type"] == "auto-suggested"
    data("correct", learning["id"][:4], "--correction", "pnpm add foo")
    assert "user-corrected: pnpm add foo" in learn("list").stdout
    assert data("init")["added"] == []


def test_init_leaves_a_projects_own_thesaurus_in_charge(project):
    (project / "docs/src/kg").mkdir(parents=True)
    (project / "docs/src/kg/pnpm.md").write_text("synonyms:: npm")
    data("init")
    assert data("suggest", "npm install")["suggestion"] == "pnpm install"


def test_the_starter_thesaurus_is_not_applied_unasked(project):
    assert data("capture", "npm install foo")["correction"] is None


def test_the_envelope_and_a_learnings_keys(project):
    answer = envelope("capture", "make", "--error", "-x", "--exit-code", "-9")
    assert list(answer) == ["success", "meta", "data", "errors"]
    assert set(answer["meta"]) == {"command", "elapsed_ms", "timestamp", "version"}
    expected = {"command": "make", "exit_code": -9, "error_output": "-x", "working_dir": "."}
    assert answer["data"] | expected | {"source": "Project"} == answer["data"]
    assert data("show", answer["data"]["id"]) == answer["data"]


@pytest.mark.parametrize(
    "arguments, exit_code, code",
    [
        (["lisst"], 2, "usage"),
        (["list", "--recent", "0"], 2, "usage"),
        (["list", "--what"], 2, "usage"),
        (["capture"], 2, "usage"),
        (["capture", " "], 2, "usage"),
        (["capture", "x", "--exit-code", "one"], 2, "usage"),
        (["correction", "--original", "a", "--corrected", "a"], 2, "usage"),
        (["show", "ffff"], 4, "not_found"),
        (["delete", "%"], 4, "not_found"),
        (["init"], 2, "usage"),
    ],
)
def test_a_failure_has_its_exit_code_and_its_envelope(arguments, exit_code, code):
    plain, as_json = learn(*arguments), learn(*arguments, "--json")
    assert plain.returncode == as_json.returncode == exit_code
    assert (plain.stdout, as_json.stderr) == ("", "")
    answer = json.loads(as_json.stdout)
    assert (answer["success"], answer["errors"][0]["code"]) == (False, code)
    assert answer["errors"][0]["message"] in plain.stderr


def test_an_ambiguous_id_is_refused(project):
    write_terraphim(project, "a", number=1), write_terraphim(project, "b", number=2)
    assert "ambiguous" in learn("delete", "0000").stderr
    assert data("delete", f"{2:032x}")["command"] == "b"
    assert [learning["command"] for learning in data("list")["learnings"]] == ["a"]


@pytest.mark.parametrize(
    "arguments", [["ls", "--exit-code", "0"], ["pytest -x"], ["cd a && npm test"]]
)
def test_what_is_ignored_is_null(arguments):
    assert data("capture", *arguments) is None
    assert data("list")["learnings"] == []


def test_no_secret_reaches_any_file(project, home):
    secret, token, key = password(), github_token(), private_key()
    coloured = f"{token[:10]}\x1b[1m{token[10:]}"
    output = f"bad password {secret}\n{coloured}\n{key}"
    learning = data("capture", f"npm login --password {secret}", "--error", output)
    data("correct", learning["id"], "--correction", f"NPM_TOKEN={secret} npm login")
    data("correction", "--original", f"a --token {secret}", "--corrected", token, "--context", key)
    for hidden in (secret, token[10:], key.split("\n")[2]):
        assert files_holding(hidden, home) == []


def test_output_is_cleaned():
    raw = b"\x1b[31mcaf\xe9\x1b[0m\r\n10%\r100%\n\x1b]0;title\x07end\x00binary"
    learning = data("capture", b"ls caf\xe9", "--error", "-", stdin=raw)
    assert (learning["command"], learning["error_output"]) == ("ls caf�", "caf�\n100%\nend")


def test_huge_output_keeps_its_head_and_tail_and_no_half_secret():
    key = private_key(lines=50)
    text = "first\n" + f"{key}\nbetween\n" * 3000 + "last\n"
    output = data("capture", "make", "--error", "-", stdin=text)["error_output"]
    assert output.startswith("first\n") and output.endswith("last\n")
    assert len(output) <= 32 * 1024
    assert not any(line[:20] in output or line[-20:] in output for line in key.split("\n")[1:-1])


def test_stored_text_cannot_drive_the_terminal(project):
    write_terraphim(project, "ls [/tmp] \x1b]0;owned\x07\x9b2J\x08", "x" * 300)
    shown = learn("list").stdout + learn("show", "0").stdout
    assert "ls [/tmp] \\x08" in shown and "x" * 300 in shown
    assert not set(shown) & set("\x1b\x9b\x07\x08")


def test_scopes(project, home):
    captured("shared", days_ago=3)
    captured("private here", private=True, days_ago=2)
    data("capture", "private elsewhere", cwd=home)

    def listed(*options):
        return [learning["command"] for learning in data("list", *options)["learnings"]]

    assert listed() == ["private elsewhere", "private here", "shared"]
    assert listed("--global") == ["private elsewhere", "private here"]
    assert listed("--project") == ["private here", "shared"]
    assert listed("--recent", "1") == ["private elsewhere"]


def test_the_global_store_is_private(home):
    path = Path(data("capture", "make", umask=0o022)["path"])
    modes = [
        stat.S_IMODE(p.stat().st_mode)
        for p in (path.parent, path, home / ".cache/learn-tui/index.sqlite3")
    ]
    assert modes == [0o700, 0o600, 0o600]


def test_sharing_moves_a_learning_and_names_no_home_folder(project, home):
    learning = captured(
        f"cat {home}/a",
        f"{home}/a: gone",
        private=True,
        cwd=str(project / "web"),
        transcript=str(home / "t"),
    )
    shared = data("share", learning.id)
    assert (shared["command"], shared["working_dir"], shared["source"]) == (
        "cat ~/a",
        "web",
        "Project",
    )
    assert not Path(learning.path).exists()
    assert files_holding(str(home), project) == []
    assert data("share", learning.id) == shared


def test_suggest_stores_nothing(project):
    data("correction", "--original", "npm", "--corrected", "bun")
    assert learn("suggest", "npm ci").stdout == "bun ci\n"
    assert data("suggest", "make")["suggestion"] is None
    assert len(data("list")["learnings"]) == 1


def test_doctor_names_clashes_and_unreadable_files(project):
    (project / "kg").mkdir()
    for concept in ("bun", "pnpm"):
        (project / f"kg/{concept}.md").write_text("synonyms:: npm")
    (project / ".terraphim/learnings/learning-x.md").touch()
    done = learn("doctor")
    assert done.returncode == 0
    assert 'bun.md and pnpm.md claim "npm"' in done.stdout
    assert "learning-x.md: the file is empty" in done.stdout


def test_demo_touches_nothing_of_the_users(home):
    counts = data("demo")
    assert counts["learnings"] > 20 and counts["lessons"] > 2
    assert list(home.iterdir()) == []


def test_version_and_a_closed_pipe():
    assert learn("--version").stdout == f"learn-tui {envelope('list')['meta']['version']}\n"
    done = subprocess.run(f"'{PROGRAM}' --help | true", shell=True, capture_output=True)
    assert done.stderr == b""


def test_bash_completes_commands_and_options():
    script = learn("completion", "bash").stdout
    function = script.split("complete ")[-1].split("-F ")[1].split()[0]
    ask = f"COMP_WORDS=(learn-tui prune --old); COMP_CWORD=2; {function}; echo ${{COMPREPLY[@]}}"
    done = subprocess.run(["bash", "-c", f"{script}\n{ask}"], capture_output=True, text=True)
    assert done.stdout.split() == ["--older-than"]


@pytest.mark.skipif(not shutil.which("fish"), reason="fish is not installed")
def test_fish_completes_commands():
    script = learn("completion", "fish").stdout + "\ncomplete -C 'learn-tui pru'"
    done = subprocess.run(["fish", "-c", script], capture_output=True, text=True)
    assert done.stdout.startswith("prune")
