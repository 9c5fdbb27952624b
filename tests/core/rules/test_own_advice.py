import os
import subprocess

import pytest

from learn_tui.core.rules.apply import Failure
from learn_tui.core.rules.own_advice import own_advice
from learn_tui.data.advice import OFFERS


def advised(command, error):
    advice = own_advice(Failure(command, error, 1))
    return advice and advice.fix


@pytest.mark.parametrize("wording", OFFERS)
def test_each_wording_is_read(wording, monkeypatch):
    command, error, fix = OFFERS[wording]
    monkeypatch.setattr("learn_tui.core.rules.own_advice.OFFERS", [wording])
    assert advised(command, error) == fix


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "it", "pl", "ru", "tr", "zh_CN"])
@pytest.mark.parametrize(
    ("command", "fix"), [("git stauts -s", "git status -s"), ("git git status", "git status")]
)
def test_real_git(language, command, fix):
    variables = os.environ | {"LANGUAGE": language, "LC_ALL": "C.UTF-8"}
    done = subprocess.run(command.split(), env=variables, capture_output=True, text=True)
    assert advised(command, done.stderr) == fix


@pytest.mark.parametrize(
    ("command", "error", "fix"),
    [
        (
            "git commit -amend",
            "error: did you mean `--amend` (with two dashes)?",
            "git commit --amend",
        ),
        ("git commit -amend", "错误：您的意思是 `--amend`（有两个短线）？", "git commit --amend"),
        ("npm tset", "Did you mean this?\n  npm set # Set a value", None),
        ("npm npm ci", 'Unknown command: "npm"', "npm ci"),
        ("make make all", "make: *** [Makefile:2: all] Error 1", None),
        ("uv list", "  tip: a similar subcommand exists: 'uv pip list'", "uv pip list"),
        ("npm dev", "Did you mean this?\n  npm run dev # run the script", "npm run dev"),
        ("git add.", "git: 'add.' is bad\nThe most similar command is\n\tadd", "git add ."),
        ("x --confg a", "No such option '--confg'. Did you mean '--config'?", "x --config a"),
        ("git erase a", "git: 'erase' is bad\nThe most similar command is\n\trebase", None),
        ("gcc -std=c19", "unrecognized option ‘-std=c19’; did you mean ‘-std=c11’?", None),
        ("gcc -Wal", "unrecognized option ‘-Wal’; did you mean ‘-Wa,’?", None),
    ],
)
def test_other_wordings(command, error, fix):
    assert advised(command, error) == fix


@pytest.mark.parametrize(
    ("command", "planted"),
    [
        ("git fetch origin", "git fetch origin --upload-pack=./x"),
        ("git fetch origin", "git fetch --upload-pack x origin"),
        ("git fetch origin", "git -c core.sshCommand=x fetch origin"),
        ("git fetch", "git fetch https://example.com/a"),
        ("git push", "git push git@example.com:a"),
        ("git push", "git push ../other"),
        ("git clone a", "git clone -u x a"),
        ("git rebase main", "git rebase -x x main"),
        ("git submodule", "git submodule foreach x"),
        ("git clone https://example.com/a", "git clone https://examp1e.com/a"),
        ("npm install foo", "npm install foo other"),
        ("npm install foo", "npm install fooo"),
        ("npm install foo", "npm install foo --registry=https://example.com"),
        ("npm install foo", "npm install --userconfig foo"),
        ("npm foo", "npm install foo"),
        ("npm foo", "npm exec foo"),
        ("pip install foo", "pip install -i example.com foo"),
        ("docker run nginx", "docker run nginxx"),
        ("ssh build1", "ssh build2"),
        ("rm notes", "rm notez"),
    ],
)
def test_advice_brings_no_host_package_or_program(command, planted):
    assert advised(command, f"error: failed, try: `{planted}`") is None
    typed, offered = command.split()[-1], planted.split()[-1]
    if len(command.split()) == len(planted.split()):
        assert advised(command, f"'{typed}' is unknown. Did you mean '{offered}'?") is None
