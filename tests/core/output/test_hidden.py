import re

import pytest
from failures import happen

from learn_tui.core.capture.ending import as_it_ended
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings import catalog
from learn_tui.core.output.hidden import failed_task
from learn_tui.data import outcomes

TABLES = (outcomes.RUNNER_FAILED, outcomes.CHECK_FAILED, outcomes.GAVE_UP)
FAILED = "FAILED tests/test_a.py::test_b - assert 1 == 2\n1 failed, 3 passed in 0.1s"


def ended(command, output):
    return as_it_ended(Run(command, 0, output))


@pytest.mark.parametrize(("phrase", "sample"), [it for table in TABLES for it in table.items()])
def test_each_phrase_reveals_a_failure(phrase, sample):
    assert re.match(phrase, sample.lower().strip(), re.MULTILINE)
    assert ended("./work 2>&1 | tail", sample).inferred
    assert not ended("./work", sample).inferred
    assert not ended("cat work.log | tail", sample).inferred
    assert failed_task(sample) == ("lint" if "<task>" in phrase else "")


@pytest.mark.parametrize("passed", outcomes.PASSED.values())
def test_the_error_is_that_of_the_step_that_failed(passed):
    run = ended("make test | tail; make lint | tail", f"{passed}\nFound 2 errors.")
    assert run.output == "Found 2 errors."


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("pytest -q; echo done", FAILED + "\ndone", 1),
        ("pytest -q || true", FAILED, 1),
        ("pytest > out.log 2>&1; tail -5 out.log", FAILED, 1),
        ("psql -l | head", "zsh: command not found: psql", 127),
        ("command cat -A a.py | head", "cat: illegal option -- A\nusage: cat [-belnstuv]", 1),
        ("cargo test | tail", "error: could not find `Cargo.toml` in `/a`", 1),
        ("wrap bun run lint", 'error: script "lint" exited with code 2', 2),
    ],
)
def test_hidden_failures_are_seen(command, output, code):
    assert ended(command, output).exit_code == code


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("grep -r error logs | head", "error: disk full"),
        ("gh run view 7 --log-failed | tail", FAILED),
        ("docker compose logs web | tail", "Traceback (most recent call last):"),
        ("git show HEAD | head", FAILED),
        ("pytest -s | tail", "error: cannot reach the till\n4 passed in 0.2s"),
        ("bun test | grep fail", "error: Item 3 failed\nTask 2 failed: no"),
        ("bun test | grep -A9 FAIL", "error: file not found\n  at loads (a.test.ts)"),
        ("ruff check --fix | tail", "Found 2 errors (2 fixed, 0 remaining)."),
        ("wt list || git worktree list", "zsh: command not found: wt"),
        ("go version; node --version", "zsh: command not found: node"),
        ("make all install", "make: *** [Makefile:2: all] Error 1 (ignored)"),
        ("cat ci.log | head", "bash: protoc: command not found"),
    ],
)
def test_other_peoples_errors_and_noise_are_not(command, output):
    assert not ended(command, output).inferred


def stored(workspace):
    return catalog.learnings(workspace, catalog.Filter())


def test_an_import_stores_it_as_inferred(project):
    [learning] = stored(happen([("uv run pytest 2>&1 | tail", 0, FAILED)]))
    assert (learning.exit_code, learning.tags) == (1, ("learning", "inferred"))


def test_a_sandboxes_refusal_is_not_stored(project):
    assert not stored(happen([("touch /etc/a", 1, "touch: /etc/a: Read-only file system")]))


@pytest.mark.parametrize(
    ("output", "is_kept"),
    [
        (FAILED, False),
        ("E   FileNotFoundError: No such file\nE   assert False\n1 failed", False),
        ("pytest: error: unrecognized arguments: --timeout=3", True),
        ("E   ModuleNotFoundError: No module named 'shop'\n1 error in 0.1s", True),
    ],
)
def test_a_test_that_could_not_start_is_not_ignored_as_one_that_failed(project, output, is_kept):
    assert bool(stored(happen([("pytest -q", 1, output)]))) == is_kept
