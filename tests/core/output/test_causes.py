import pytest
from failures import ERRCHECK, GOCONST, push
from hypothesis import given
from hypothesis import strategies as st

from learn_tui.core.output.causes import CHECK, DIAGNOSTIC, MISTAKE, causes_of


def cause(command, code, output=""):
    [only] = causes_of(command, output, code)
    return only


SAME = [
    (push("cart")[0], ("cd shop && git push 2>&1 | tail -3", 1, push("fix/tax")[0][2])),
    (
        ("gti log", 127, "bash: gti: command not found"),
        ("gti add", 1, "zsh:1: command not found: gti"),
    ),
    (("gti log", 127, "bash: gti: command not found"), ("gti status", 127, "")),
    (
        ("git show --no-stat HEAD", 128, "fatal: unrecognized argument: --no-stat"),
        ("git diff main --no-stat", 129, "usage: git diff [<options>] [<commit>]"),
    ),
    (
        ("./a.sh", 126, "bash: ./a.sh: Permission denied"),
        ("bin/b.sh --now", 126, "zsh: permission denied: bin/b.sh"),
    ),
    (
        ("python train", 2, "python: can't open file '/srv/train': [Errno 2] No such file"),
        ("python3 serve", 2, "python3: can't open file '/srv/serve': [Errno 2] No such file"),
    ),
    (("make lint", 2, ERRCHECK), ("golangci-lint run ./...", 1, ERRCHECK.replace("rows", "f"))),
    (("git push origin a", 128), ("git push origin b", 128)),
]
APART = [
    (push("cart")[0], ("git push", 1, "error: failed to push some refs to 'origin'")),
    (
        ("rm a", 1, "rm: cannot remove 'a': Is a directory"),
        ("rm a", 1, "rm: cannot remove 'a': Busy"),
    ),
    (("gti", 127), ("sl", 127)),
    (
        ("cat a", 1, "cat: a: No such file or directory"),
        ("cat b", 1, "cat: b: No such file or directory"),
    ),
    (("gh api a", 1, "gh: Failed (HTTP 404)"), ("gh api a", 1, "gh: Failed (HTTP 403)")),
    (("make", 2, "a.rs:1:1: error[E0602]: lint"), ("make", 2, "a.py:1:1: E0602: Undefined")),
]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_one_cause(one, other):
    assert cause(*one).id == cause(*other).id


@pytest.mark.parametrize(("one", "other"), APART)
def test_two_causes(one, other):
    assert cause(*one).id != cause(*other).id


@pytest.mark.parametrize(
    ("failure", "kind", "label"),
    [
        (push("cart")[0], MISTAKE, "git push: The current branch … has no upstream branch"),
        (("make lint", 2, "make: *** No rule to make target 'lint'."), MISTAKE, "make: "),
        (("eslint .", 1, "zsh:1: command not found: eslint"), MISTAKE, "eslint: command not found"),
        (("psql shop", 2, "psql: error: port 5432 failed: Connection refused"), MISTAKE, "psql"),
        (("ssh -L 80:a:80 b", 255, "bind 127.0.0.1:80 failed"), MISTAKE, "ssh"),
        (("docker build .", 1, "Cannot connect to the Docker daemon"), MISTAKE, "docker build"),
        (("eslint a.js", 2, 'No files matching the pattern "a.js" were found.'), MISTAKE, "eslint"),
        (("./ci", 1, "Tests:  1 failed, 2 passed"), CHECK, "ci"),
        (("./ci", 1, "2 passed and 1 failed"), CHECK, "ci"),
        (("black --check .", 1, "would reformat a.py"), DIAGNOSTIC, "format"),
        (("npm run lint", 1), CHECK, "npm run lint"),
        (("terraform apply", 1), MISTAKE, "terraform apply (exit 1)"),
        (("git merge a", 1, "CONFLICT (content): Merge conflict in a"), CHECK, "merge conflict"),
        (("eslint --max-warnings 0", 1, "a.js\n  1:1  warning  No  no-var"), DIAGNOSTIC, "no-var"),
        (
            (
                "gcc a.c",
                1,
                "a.c:1:1: warning: x [-Wunused]\na.c:(.text): undefined reference to `f'",
            ),
            MISTAKE,
            "gcc: … undefined reference to …",
        ),
    ],
)
def test_kind_and_label(failure, kind, label):
    assert cause(*failure).kind == kind
    assert cause(*failure).label.startswith(label)


def test_one_failure_has_a_cause_for_each_diagnostic():
    found = causes_of("make lint", ERRCHECK + GOCONST + ERRCHECK, 2)
    assert [(it.label, it.shape) for it in found] == [
        ("errcheck", "make lint"),
        ("goconst", "make lint"),
    ]


@given(
    st.text(max_size=60),
    st.text("a.go:12 ()[]`\n\x1b-eror'/", max_size=200),
    st.none() | st.integers(),
)
def test_anything_has_a_cause_with_a_one_line_label(command, output, code):
    found = causes_of(command, output, code)
    assert found and all(it.label.strip() and "\n" not in it.label for it in found)


def test_a_program_named_only_by_blanks_still_has_a_cause():
    assert len(causes_of("cd a && ' ' 2>&1", "fatal: bad branch", 1)) == 1


def test_scripts_that_fail_in_silence_are_grouped_apart():
    lines = ("python a.py", "python a.py --fast", "python b.py", "node a.js", "python a.py up")
    labels = [causes_of(line, "", 1)[0].label for line in lines]
    assert labels[0] == labels[-1] == "python a.py (exit 1)"
    assert len(set(labels)) == 4
