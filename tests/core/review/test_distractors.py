import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learn_tui.core.cmdline.word_forms import spelling
from learn_tui.core.review.distractors import wrong_fixes

SCRIPT = "printf '#!/bin/sh\\n' > go.sh"
REPOSITORY = "git init -qb main . && git commit -q --allow-empty -m one"
# What makes the folder, the command that fails there, and its fix.
REAL = [
    ("mkdir src", "cp src backup", "cp -r src backup"),
    (":", "cd build", "mkdir -p build && cd build"),
    (":", "mkdir a/b", "mkdir -p a/b"),
    (SCRIPT, "./go.sh", "chmod +x go.sh && ./go.sh"),
    (f"{SCRIPT} && chmod +x go.sh", "go.sh", "./go.sh"),
    ("touch 'my notes'", "cat my notes", "cat 'my notes'"),
    ("mkdir -p d/e", "rmdir d", "rm -r d"),
    (":", "printenv MODE", "MODE=dev printenv MODE"),
    (REPOSITORY, "git checkout master", "git checkout main"),
    (REPOSITORY, "git checkout -b main", "git checkout main"),
    (REPOSITORY, "git commit -m two", "git commit --allow-empty -m two"),
]


@pytest.mark.parametrize(("set_up", "command", "fix"), REAL)
def test_when_really_run_the_fix_works_and_no_other_option_does(home, set_up, command, fix):
    (home / ".gitconfig").write_text("[user]\nname = t\nemail = t@example.org\n")
    folders = (home / str(number) for number in range(9))

    def run(line):
        (folder := next(folders)).mkdir()
        subprocess.run(["bash", "-c", set_up], cwd=folder, check=True)
        return subprocess.run(
            ["bash", "-c", line], cwd=folder, input="", capture_output=True, text=True
        )

    options = wrong_fixes(command, run(command).stderr.partition("\n")[0], fix)
    assert len(options) == 3
    assert run(fix).returncode == 0
    assert [o for o in options if not o.startswith("sudo ") and not run(o).returncode] == []


@pytest.mark.parametrize(
    ("command", "error", "fix", "may_work"),
    [
        ("git pull", "Need to specify how to reconcile", "git pull --rebase", "--no-rebase"),
        ("git pull", "Need to specify how to reconcile", "git pull --no-rebase", "--rebase"),
        ("./a.sh", "Permission denied", "bash ./a.sh", "sudo"),
        ("npm i -g x", "", "npm i x", "sudo"),
        ("git push", "[rejected]", "git pull && git push", "--force"),
    ],
)
def test_what_might_work_too_is_not_offered(command, error, fix, may_work):
    options = wrong_fixes(command, error, fix)
    assert len(options) == 3
    assert not any(may_work in option.split() for option in options)


def test_another_known_fix_is_left_out():
    first, *_ = wrong_fixes("cp a b", "-r not specified", "cp -r a b")
    assert first not in wrong_fixes("cp a b", "-r not specified", "cp -r a b", {first})


def test_advice_in_words_stands_among_words():
    options = wrong_fixes("make deploy", "", "Connect to the VPN first")
    assert len(options) == 3
    assert all(option[0].isupper() for option in options)


lines = st.text(alphabet="abv-=./ '\"&|;$()\n+x", min_size=1, max_size=20)


@given(lines, lines)
def test_the_options_differ_from_the_fix_and_from_each_other(command, fix):
    spelt = [spelling(line) for line in (fix, *wrong_fixes(command, "unknown", fix))]
    assert len(set(spelt)) == len(spelt)
