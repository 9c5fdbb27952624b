import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learn_tui.core.capture.pairing import PATIENCE_RUNS, PATIENCE_SECONDS, PairedFix, Pairer
from learn_tui.core.cmdline.run import Run

NO_FILE = "cat: x: No such file or directory"
TESTS = "FAILED test_cart.py::test_total\n1 failed in 0.1s"
REJECTED = "! [rejected] main -> main\nhint: use 'git pull' before pushing again."


def fix_for(command, exit_code, output, *later):
    """The correction found for a failure. A later command given as plain text passed."""
    pairer = Pairer()
    pairer.feed(Run(command, exit_code, output, run_key="first"))
    runs = [Run(step, 0) if isinstance(step, str) else step for step in later]
    return dict(fix for run in runs for fix in pairer.feed(run)).get("first")


@pytest.mark.parametrize("blank", [False, True])
@pytest.mark.parametrize(
    ("command", "exit_code", "output", "later"),
    [
        ("dokcer ps", 127, "dokcer: command not found", ["docker ps"]),
        ("docker-compose up", 127, "command not found", ["which docker", "docker compose up"]),
        ("eslint .", 127, "eslint: command not found", ["npx eslint ."]),
        ("rm cache", 1, "rm: cache: is a directory", ["rm --help", "rm -r cache"]),
        ("apt install jq", 100, "Permission denied", ["sudo apt install jq"]),
        ("cat notse.md", 1, "notse.md: No such file", ["ls", "cat notes.md"]),
        ("git show --no-stat a1", 128, "unrecognized argument: --no-stat", ["git show a1"]),
        ("cd app && make docs", 1, "cd: app: No such file or directory", ["make docs"]),
        ("git push", 1, REJECTED, ["git pull --rebase && git push"]),
        ("pip install a==9", 1, "Could not find a version for a==9", ["pip install a==1"]),
        ("./sync --dry_run", 2, "unrecognized arguments: --dry_run", ["./sync --dry-run"]),
        ("sed s/a/b f", 1, "sed: unterminated `s' command", ["sed s/a/b/ f"]),
        ("pytest", 2, "a\n" * 9 + "E No module named 'app'", ["python -m pytest"]),
        ("psql --password [REDACTED] --hots db", 1, "unknown option --hots",
         ["psql --password [REDACTED] --host db"]),
    ],
)  # fmt: skip
def test_the_mended_command_is_the_fix(command, exit_code, output, later, blank):
    assert fix_for(command, exit_code, "" if blank else output, *later) == later[-1]


@pytest.mark.parametrize("blank", [False, True])
@pytest.mark.parametrize(
    ("command", "exit_code", "output", "later"),
    [
        ("pytest", 1, TESTS, ["pytest"]),
        ("pytest", 1, TESTS, ["vim cart.py", "git add cart.py", "pytest"]),
        ("pytest", 1, TESTS, ["pytest -k test_tax"]),
        ("pytest", 1, TESTS, ["pytest 2>&1 | tail -5"]),
        ("just lint", 1, "a.py:1:1: F401 unused", ["just test"]),
        ("cat a.txt", 1, NO_FILE, ["cat b.txt"]),
        ("make tset", 2, "No rule to make target 'tset'", ["rm -rf build"]),
        ("cp a b", 1, "cp: -r not specified", ["cp -f a b || true"]),
        ("git push", 1, REJECTED, ["git pull"]),
        ("git push origin cart", 1, "! [rejected] cart -> cart", ["git push origin docs"]),
        ("git gc --dry", 129, "unknown option `dry'\nusage: git gc", ["git log --grep=gc"]),
        ("go test ./a/...", 1, "--- FAIL: TestA", ["go test ./b/..."]),
        ("git add a && git am --continue", 1, "CONFLICT in b", ["git add b && git am --continue"]),
        ("sleep 99", 130, "", ["sleep 9"]),
        ("tar xf a.tar", 2, "a.tar: Cannot open", ["tar xf a.tar --help"]),
    ],
)
def test_no_fix(command, exit_code, output, later, blank):
    assert fix_for(command, exit_code, "" if blank else output, *later) is None


@pytest.mark.parametrize("output", ["", "./go.sh: Permission denied"])
def test_a_preparation_is_joined_without_the_unrelated_work(output):
    later = ["ls -l", "git commit -m wip", "chmod +x go.sh", "./go.sh"]
    assert fix_for("./go.sh", 126, output, *later) == "chmod +x go.sh && ./go.sh"


@pytest.mark.parametrize(
    ("command", "output", "later"),
    [
        ("git remote add o x", "error: remote o already exists.", "git remote remove o"),
        ("git tag v1", "fatal: tag 'v1' already exists", "git tag -d v1"),
        ("./app", "bash: ./app: No such file or directory", "gcc app.c -o app"),
        ("make", "make: *** No targets specified and no makefile found.  Stop.", "cd web"),
    ],
)
def test_a_step_that_clears_the_way_is_not_the_fix_by_itself(command, output, later):
    exit_code = 127 if "bash" in output else 2
    assert fix_for(command, exit_code, output, later) is None
    assert fix_for(command, exit_code, output, later, command) == f"{later} && {command}"


@pytest.mark.parametrize(
    ("command", "output", "later"),
    [
        ("cd src/a.py", "bash: cd: src/a.py: Not a directory", "cd src"),
        ("git git status", "git: 'git' is not a git command.", "git status"),
        ("python a.js", "SyntaxError: invalid syntax", "node a.js"),
        ("java a/B.class", "Error: Could not find or load main class a.B.class", "java a.B"),
        ("rm -old", "rm: invalid option -- 'o'", "rm ./-old"),
    ],
)
def test_the_error_shows_that_the_same_thing_was_meant(command, output, later):
    assert fix_for(command, 1, output, later) == later


@pytest.mark.parametrize(
    ("error", "fix"),
    [
        ("no database. Run ./bin/mkdb first.", "./bin/mkdb && bin/seed"),
        ("no database: did you run `bin/mkdb`?", "./bin/mkdb && bin/seed"),
        ("no database. Run ./bin/mkdb-all first.", None),
        ("./bin/mkdb: line 3: oops", None),
    ],
)
def test_a_script_that_the_error_asks_for_is_a_preparation(error, fix):
    assert fix_for("bin/seed", 1, error, "./bin/mkdb", "bin/seed") == fix


def test_a_preparation_that_did_not_help_is_left_out():
    again = Run("git push", 1, REJECTED)
    later = ["git fetch", again, "git pull", "git push"]
    assert fix_for("git push", 1, REJECTED, *later) == "git pull && git push"


def test_a_comment_cannot_swallow_the_joined_command():
    found = fix_for("./go.sh", 126, "", "chmod +x go.sh # oops", "./go.sh")
    assert found == "{ chmod +x go.sh # oops\n} && ./go.sh"


def test_a_piped_retry_counts_only_when_its_output_shows_that_it_worked():
    failure = ("git log --one", 128, "fatal: unrecognized argument: --one")
    retry = "git log --oneline | head"
    assert fix_for(*failure, Run(retry, 0, "a1b2c3 Add the cart")) == retry
    assert fix_for(*failure, Run(retry, 0, "fatal: bad object HEAD")) is None


def test_sessions_are_kept_apart_and_state_survives_as_json():
    pairer = Pairer()
    pairer.feed(Run("gti log", 127, session="a", run_key="k"))
    assert pairer.feed(Run("git log", 0, session="b")) == []
    pairer = Pairer(json.loads(json.dumps(pairer.state())))
    assert pairer.feed(Run("git log", 0, session="a")) == [PairedFix("k", "git log")]
    assert pairer.state() == {}


def test_a_failure_stops_waiting():
    assert fix_for("gti log", 127, "", *["ls"] * PATIENCE_RUNS, "git log") is None
    pairer = Pairer()
    pairer.feed(Run("gti log", 127, time=1, run_key="k"))
    assert pairer.feed(Run("git log", 0, time=2 + PATIENCE_SECONDS)) == []


WORDS = ["git", "cd", "rm", "test", "-C", "-x", "a/b", "A=1", "''", "'", "|", "&&", ";", ">", "."]
LINES = st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)
OUTPUTS = st.sampled_from(["", NO_FILE, TESTS, "usage: -x a/b test", "in use"])


@given(st.lists(st.tuples(LINES, st.sampled_from([0, 0, 1, 127]), OUTPUTS), min_size=20))
def test_any_stream_is_accepted_and_the_state_stays_small(rows):
    pairer = Pairer()
    for number, row in enumerate(rows):
        for fix in pairer.feed(Run(*row, run_key=str(number))):
            assert row[1] == 0
            assert row[0].strip() in fix.correction
        assert len(pairer.state().get("", [])) <= PATIENCE_RUNS + 1
