"""Histories from several languages: what one session saw cured, a later one is told."""

import os

import pytest
from failures import group, happen

from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings import catalog, library
from learn_tui.core.mistakes.digest import build_digest
from learn_tui.core.rules.signs import fixable_by
from learn_tui.core.suggest import rule_list
from learn_tui.core.suggest.live_hint import live_choices, live_hint
from learn_tui.core.suggest.suggest import suggest
from learn_tui.data.remedies import FIXABLE

RETRY = "a plain retry has cured this fault before"
RUSTFMT = "Diff in /shop/src/{}.rs:3:\n-fn main(){{}}\n+fn main() {{}}"
RUFF = "Would reformat: {}\n1 file would be reformatted"
HOOK = "ruff-format...Failed\n- hook id: ruff-format\n- exit code: 1\n\n" + RUFF.format("b.py")
REWRITTEN = "black...Failed\n- hook id: black\n- files were modified by this hook\n"
GOFMT = "{}:3:1: File is not properly formatted (gofmt)\n1 issues:"
ERRCHECK = "a.go:3:9: Error return value of `f` is not checked (errcheck)\n1 issues:"
SPOTLESS = "> The following files had format violations:\n    A.java\nBUILD FAILED in 1s"
RUBOCOP = "a.rb:1:1: C: [Correctable] {}: No.\n1 file inspected, 1 offense detected"
NO_MODULE = "Traceback (most recent call last):\nModuleNotFoundError: No module named '{}'"
UNBUILT = "Error: Cannot find module '@shop/core/dist/index.js'\nTests: 1 failed, 1 total"
CLONES = "error: Cannot find module 'x' from '/shop/tmp/clones/{}/a.test.ts'\n 3 pass\n 1 fail"
NO_DATABASE = (
    "FAILED tests/a.py::{} - x\nE   OperationalError: port 5432: Connection refused\n1 failed"
)
TIMEOUT = 'Post "https://api.example.com/graphql": net/http: TLS handshake timeout'
RESET = "fatal: unable to access 'https://example.com/a.git/': Recv failure: Connection reset"
EXPIRED = "Error when retrieving token from sso: Token has expired"
NO_KEYS = "Unable to locate credentials"
NO_OWNER = "GraphQL: Could not resolve to a Repository with the name '{}/shop'. (repository)"


def cured(command, output, *between, code=1):
    return [(command, code, output), *((it, 0, "") for it in between), (command, 0, "ok")]


def told(workspace, command, output):
    found = suggest(workspace, Run(command, 1, output, os.getcwd(), actor="claude"))
    return found.text if found else None


# fmt: off
CASES = {
    "rustfmt, met by another command": (
        [cured("cargo fmt --check", RUSTFMT.format("a"), "cargo fmt")],
        "cd api && make ci", RUSTFMT.format("b"), "cd api && cargo fmt && make ci"),
    "a formatter, met in a commit's hook, with that day's files": (
        [cured("uv run ruff format --check", RUFF.format("a.py"), "uv run ruff format a.py")],
        "git commit -m 'Add tax'", HOOK, "uv run ruff format b.py"),
    "gofmt, behind a pipe": (
        [cured("make lint 2>&1 | tail", GOFMT.format("a.go"), "gofmt -w a.go", code=0)],
        "golangci-lint run", GOFMT.format("x/b.go"), "gofmt -w x/b.go && golangci-lint run"),
    "Spotless": (
        [cured("./gradlew check", SPOTLESS, "./gradlew spotlessApply")],
        "./gradlew build", SPOTLESS, "./gradlew spotlessApply && ./gradlew build"),
    "RuboCop, for another rule": (
        [cured("bundle exec rubocop", RUBOCOP.format("Style/A"), "bundle exec rubocop -a")],
        "rake lint", RUBOCOP.format("Layout/B"), "bundle exec rubocop -a && rake lint"),
    "a formatter run out of habit": (
        [cured("make lint", ERRCHECK, "make fmt")] * 3, "make lint", ERRCHECK, None),
    "a formatter that did not help": (
        [[*cured("make lint", GOFMT.format("a.go"), "make fmt")[:2],
          ("make lint", 1, GOFMT.format("a.go"))]],
        "make ci", GOFMT.format("a.go"), None),
    "a formatter, in a terminal that gives no error text": (
        [cured("npm run lint", "", "npm run format")] * 2,
        "npm run lint", "", "npm run format && npm run lint"),
    "a check that is mostly mended in the code": (
        [cured("npm run lint", "", "npm run format")] * 2 + [cured("npm run lint", "")] * 3,
        "npm run lint", "", None),
    "an install that only happened to come between": (
        [cured("python a.py", "ValueError: bad total", "uv sync")],
        "make run", "ValueError: bad total", None),
    "a rebuild": (
        [cured("npx jest", UNBUILT, "pnpm -r build")],
        "npx vitest run", UNBUILT, "pnpm -r build && npx vitest run"),
    "a rebuild, for another module": (
        [cured("npx jest", UNBUILT, "pnpm -r build")],
        "npx vitest run", UNBUILT.replace("@shop/core/dist/index.js", "lodash"), None),
    "edits spoil one sighting": (
        [cured("npx jest", UNBUILT, "vim a.ts", "pnpm -r build")], "make test", UNBUILT, None),
    "edits do not spoil two": (
        [cured("npx jest", UNBUILT, "vim a.ts", "pnpm -r build")] * 2,
        "make test", UNBUILT, "pnpm -r build && make test"),
    "a service, whichever test needs it": (
        [cured("uv run pytest", NO_DATABASE.format("test_a"), "docker compose up -d db")],
        "make test", NO_DATABASE.format("test_b"), "docker compose up -d db && make test"),
    "leftovers with a new name": (
        [cured("bun test", CLONES.format("q6b9"), "rm -rf tmp/clones/q6b9")],
        "bun run test", CLONES.format("Zx81"), "rm -rf tmp/clones/Zx81 && bun run test"),
    "removing source is never learned": (
        [cured("bun test", CLONES.replace("tmp/", "src/").format("a1"), "rm -r src/clones/a1")] * 2,
        "make test", CLONES.replace("tmp/", "src/").format("a1"), None),
    "a package is not the remedy for another module": (
        [cured("make test", NO_MODULE.format("yaml"), "uv add pyyaml"),
         cured("make test", NO_MODULE.format("rich"), "uv add rich")],
        "tox", NO_MODULE.format("numpy"), None),
    "a launcher, seen on another line": (
        [[("python a.py", 127, "zsh: command not found: python"), ("uv run python -c 1", 0, "")]],
        "cd x && python -m build | tail", "zsh: command not found: python",
        "cd x && uv run python -m build | tail"),
    "a launcher after which the tests ran, and failed": (
        [[("rspec spec/a", 127, "bash: rspec: command not found"),
          ("bundle exec rspec spec/b", 1, "3 examples, 1 failure")]],
        "rspec -f d", "bash: rspec: command not found", "bundle exec rspec -f d"),
    "a variable, for another subcommand": (
        [[("aws s3 ls", 253, NO_KEYS), ("AWS_PROFILE=dev aws s3 ls", 0, "")]],
        "aws sts get-caller-identity", NO_KEYS,
        "AWS_PROFILE=dev aws sts get-caller-identity"),
    "a prefix dropped": (
        [[("wrap go vet", 2, "error: unrecognized subcommand 'go'"), ("go vet ./a", 0, "")]],
        "wrap go build && wrap go test", "error: unrecognized subcommand 'go'",
        "go build && go test"),
    "a login": (
        [cured("aws s3 ls", EXPIRED, "aws sso login")],
        "terraform plan", EXPIRED,
        "aws sso login && terraform plan"),
    "a wrapper script": (
        [[("mvn test", 127, "bash: mvn: command not found"), ("./mvnw -q verify", 0, "")]],
        "mvn package", "bash: mvn: command not found", "./mvnw package"),
    "an option, elsewhere in a pipeline": (
        [[("cat -A a/b.go | head", 0, "cat: illegal option -- A"),
          ("head a/b.go | cat -v", 0, "x")]],
        "sed 1q c | /bin/cat -A", "cat: illegal option -- A", "sed 1q c | /bin/cat -v"),
    "a guessed owner": (
        [[("gh pr view 1 -R kim/shop", 1, NO_OWNER.format("kim")),
          ("gh pr view 1 -R acme/shop", 0, "")]],
        "gh issue list -R corp/shop", NO_OWNER.format("corp"), "gh issue list -R acme/shop"),
    "a sibling task is no swap": (
        [[("npm run types", 1, 'npm error Missing script: "types"'), ("npm run lint", 0, "")]],
        "npm run types -- -w", 'npm error Missing script: "types"', None),
    "a network fault, in other words": (
        [cured("gh pr create --fill", TIMEOUT, "sleep 5")], "git push", RESET, RETRY),
    "a network fault that was never seen to pass": (
        [[("gh pr create --fill", 1, TIMEOUT)]], "git push", RESET, None),
    "a test that logs a network fault": (
        [cured("gh pr view", TIMEOUT)], "go test ./...", f"{TIMEOUT}\n--- FAIL: TestA", None),
    "an unknown fault that passed by itself, twice": (
        [cured("deployctl push", "error: the cluster is settling")] * 2,
        "deployctl sync", "error: the cluster is settling", RETRY),
    "a script that passed after edits that we do not see": (
        [cured("python a.py", "ValueError: bad total")] * 2,
        "python a.py", "ValueError: bad total", None),
    "a hook that rewrites files": (
        [cured("git commit -m a", REWRITTEN, "git add -u")], "git commit -m b", REWRITTEN,
        "the hook has changed files; adding them and committing again has cured this before"),
}
# fmt: on


@pytest.mark.parametrize("name", CASES)
def test_a_later_session_is_told(project, name):
    sessions, command, output, expected = CASES[name]
    assert told(happen(*sessions), command, output) == expected


@pytest.mark.parametrize("tool", FIXABLE)
def test_each_formatter_is_known_by_its_words(tool):
    assert fixable_by(FIXABLE[tool][1]) == [tool]


def test_a_remedy_is_in_the_file_and_goes_with_it(project):
    workspace = happen(cured("cargo fmt --check", RUSTFMT.format("a"), "cargo fmt"))
    [learning] = catalog.learnings(workspace, catalog.Filter())
    with open(learning.path) as file:
        assert "step: cargo fmt" in file.read()
    library.delete(workspace, [learning.path])
    assert told(workspace, "make ci", RUSTFMT.format("b")) is None


def test_a_projects_step_stays_in_that_project(project, home):
    workspace = happen(cured("make ci", RUSTFMT.format("a"), "make fmt"), cwd=home / "other")
    assert told(workspace, "make ci", RUSTFMT.format("b")) is None


def test_a_rejected_rule_does_not_come_back_as_a_remedy(project):
    error = "bash: python: command not found"
    workspace = happen([("python a.py", 127, error), ("python3 a.py", 0, "")])
    rule_list.switch_off(workspace, rule_list.list_rules(workspace)[0].id)
    found = suggest(workspace, Run("python b.py", 127, error))
    assert not found or found.source != "remedy"


def test_one_network_fault_is_one_group_and_no_mistake(project):
    workspace = happen(cured("gh pr view", TIMEOUT), cured("git push", RESET))
    found = group(workspace, "network fault")
    assert (found.kind, found.sessions) == ("circumstance", 2)
    assert "in 2 sessions; a plain retry cured it." in build_digest(workspace)


def test_a_hooks_failures_are_grouped_by_what_failed(project):
    ending = 'Warning: could not parse\nerror: script "{}" exited with code 1\n'
    ending += "husky - pre-commit script failed"
    workspace = happen(*([("git commit -m a", 1, ending.format(it))] for it in ("lint", "test")))
    assert [group(workspace, f"git commit: {it}").count for it in ("lint", "test")] == [1, 1]


def test_the_digest_puts_first_what_would_have_spared_the_most(project):
    formatting = cured("cargo fmt --check", RUSTFMT.format("a"), "cargo fmt")
    absent = [("python a.py", 127, "zsh: command not found: python"), ("uv run python a.py", 0, "")]
    assert build_digest(happen(absent, absent, *[formatting] * 3)).split("\n")[1:] == [
        "- `cargo fmt --check` failed in 3 sessions (formatting, or other fixable findings); "
        "`cargo fmt` mends them.",
        "- `python` failed in 2 sessions (command not found); "
        "`uv run python` works in its place, as in `uv run python a.py`.",
    ]


def test_a_precedent_reaches_an_agent_unasked_and_a_person_only_when_asked(project):
    error = 'npm error Missing script: "typecheck"'
    workspace = happen([("npm run typecheck", 1, error), ("npx tsc --noEmit", 0, "")])
    run = Run("npm run typecheck --silent", 1, error, "/elsewhere", actor="human")
    assert live_hint(workspace, run) is None
    assert live_choices(workspace, run)[0].text.startswith("last time")
    assert live_hint(workspace, run._replace(actor="claude")).text.startswith("last time")
