"""Fuzz one of the parsers written here. Needs `pip install atheris`.

    python benchmarks/fuzz.py TARGET [-max_total_time=60]

With no target it lists them. Where a target takes several texts, tabs divide its input.
A parser may refuse its input with a message. Any other exception, or a broken promise, is a find.
"""

import contextlib
import functools
import json
import os
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["learn_tui"]):
    from learn_tui.core import clock
    from learn_tui.core.agents.protocol import FORMATS, parse_event
    from learn_tui.core.cmdline import disguise, parse
    from learn_tui.core.cmdline.destructive import is_destructive
    from learn_tui.core.cmdline.harm import harm_in
    from learn_tui.core.cmdline.run import Run
    from learn_tui.core.cmdline.shorthand import Shorthand, git_aliases
    from learn_tui.core.errors import LearnError
    from learn_tui.core.here import packages, tasks
    from learn_tui.core.here.view import look_at
    from learn_tui.core.learnings import markdown
    from learn_tui.core.learnings.workspace import Workspace
    from learn_tui.core.lessons.mermaid import parse_flowchart
    from learn_tui.core.output import hidden
    from learn_tui.core.output.causes import causes_of
    from learn_tui.core.redaction.redact import Redactor
    from learn_tui.core.relay.recording import BEGIN, END, Marks, Recording
    from learn_tui.core.rules.generalise import learn_rule
    from learn_tui.core.shells.relayed import error_text
    from learn_tui.core.shells.screen import output_after
    from learn_tui.core.sources.discovery import reader_for
    from learn_tui.core.suggest import starter_examples, suggest

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
import transcripts

_TERRAPHIM = (
    "---\nid: a-1\ncommand: cat <<E\n---\nE\nexit_code: 1\ncaptured_at: 2026-04-25T08:02:03Z\n"
    "correction: ls #1\ntags:\n  - a\nx: [1]\n---\n\n## Command\n\n`cat <<E\n---\nE`\n\n"
    "## Error Output\n\n```\nno\n```\n\n## Suggested Correction\n\n`ls #1`\n\n## Notes\nhi\n"
)
_SCRATCH = tempfile.TemporaryDirectory()
_SHOP = Path(_SCRATCH.name, "shop")
_ENVIRONMENT = {"HOME": _SCRATCH.name, "PATH": str(_SHOP / "bin")}
_SHOP_FILES = {
    "package.json": '{"scripts": {"build": "x"}, "dependencies": {"left-pad": "1"}}',
    "Makefile": "include justfile\n.PHONY: test\ntest lint: a\n\tx\nA := b\n",
    "justfile": "import 'Makefile'\nalias b := build\n@build a='b':\n  x\n",
    "pyproject.toml": '[project]\ndependencies = ["PyYAML>=6"]\n[dependency-groups]\na = ["b"]\n',
    "requirements.txt": "-r a.txt\npyyaml[c]==6 # d\n",
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/commondir": ".\n",
    ".git/packed-refs": "# p\n1 refs/heads/main\n2 refs/remotes/origin/pay\n3 refs/tags/v1\n^4\n",
    ".git/config": '[remote "origin"]\n\turl = git@example.com:a/b.git\n[branch "main"]\n'
    "\tremote = origin\n[alias]\n\tp = push\n[include]\n\tpath = config\n",
    "worktree/.git": "gitdir: ../.git\n",
    **dict.fromkeys(("bin/git", "bin/npm", "bin/make", "bin/cat", "bin/python", "src/app.py"), ""),
}


def check_markdown(text: str) -> None:
    document = markdown.parse(text.replace("\r", "\n"), "/learning-a.md", "Global")
    if "\r" not in (written := markdown.render(document)):
        again = markdown.parse(written, "/learning-a.md", "Global").learning
        assert again[:4] == document.learning[:4], "a rewrite changed the learning"
        assert again.correction == document.learning.correction, "a rewrite changed the correction"


def check_shell(text: str) -> None:
    for command in parse.split_commands(text):
        for word in (*command.prefix, *command.words, *command.redirections):
            assert text[word.start : word.end] == word.raw


def check_durations(text: str) -> None:
    with contextlib.suppress(ValueError):
        clock.iso(clock.parse_time(text))
    assert clock.parse_duration(text) >= clock.DAY


def check_transcripts(text: str) -> None:
    path = Path(_SCRATCH.name, "transcript.jsonl")
    path.write_text(text, encoding="utf-8")
    for call in filter(None, reader_for(str(path)).calls()):
        assert isinstance(call.run.command + call.run.output + call.run.cwd, str)


def check_redaction(text: str) -> None:
    once = Redactor().redact(text)
    assert Redactor().redact(once) == once


def check_rules(text: str) -> None:
    command, output, fix = _parts(text, 3)
    learn_rule(command, output, 1, fix)
    causes_of(command, output, 1)


def check_relay(text: str) -> None:
    """However the reads divide a stream, the terminal is sent the same bytes."""

    def carried(size: int) -> bytes:
        marks, recording, shown = Marks(b"7;"), Recording(), b""
        recording.mark(BEGIN)
        recording.expect_echo(keys)
        for start in range(0, len(stream), size):
            for output, kind in marks.split(stream[start : start + size]):
                shown += output
                recording.add(output)
                if kind:
                    recording.mark(kind)
        recording.mark(END)
        error_text(recording.take()).encode()
        return shown + marks.release()

    keys, stream = (part.encode("latin-1", "replace") for part in _parts(text, 2))
    whole, divided = carried(len(stream) + 1), carried(len(keys) + 1)
    # Only the hook knows the secret, and it writes whole marks.
    if stream.count(b"\x1b]7;") == sum(stream.count(b"\x1b]7;%c\a" % kind) for kind in b"bep"):
        assert whole == divided


def check_screen(text: str) -> None:
    command, screen = _parts(text, 2)
    for width in (1, 20, 80):
        output_after(command, screen, width)


def check_here(text: str) -> None:
    name, content = _parts(text, 2)
    if name not in _SHOP_FILES:
        return
    (_SHOP / name).write_text(content, encoding="utf-8")
    folder = str(_SHOP / "worktree" if name.startswith("worktree") else _SHOP)
    here = look_at(folder, _ENVIRONMENT, seconds=60)
    for sort in ("target", "recipe", "script"):
        tasks.why_unknown(here.disk, folder, sort, "build")
    for language in packages.LANGUAGES:
        packages.package_for(packages.MissingImport(language, "yaml"), here)
    git = here.git
    names = [*git.branches, *git.remote_branches, *git.tags, *git.remotes, git.upstream_remote]
    names += [*here.npm_scripts, *here.make_targets, *here.just_recipes, Workspace(folder).project]
    "".join([*names, *git_aliases(folder, _ENVIRONMENT)]).encode()
    (_SHOP / name).write_text(_SHOP_FILES[name], encoding="utf-8")


def check_hidden(text: str) -> None:
    command, output = _parts(text, 2)
    run = hidden.revealed(Run(command, 0, output))
    assert run.inferred == bool(run.exit_code)
    hidden.task_of(command, output)


def check_payloads(text: str) -> None:
    for agent in FORMATS:
        run = parse_event(agent, text.encode()).run
        (run.command + run.output + run.cwd + run.session + run.run_key).encode()
        assert type(run.exit_code) is int


def check_opencode(text: str) -> None:
    path = Path(_SCRATCH.name, "opencode.db")
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.executescript(
            "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS session (id, directory); "
            "CREATE TABLE IF NOT EXISTS part (id, session_id, time_created, time_updated, data); "
            "DELETE FROM part"
        )
        db.execute("INSERT INTO part VALUES ('p', 's', 1, 1, ?)", (text,))
    for call in filter(None, reader_for(str(path)).calls()):
        assert isinstance(call.run.command + call.run.output + call.run.cwd, str)


def check_advice(text: str) -> None:
    """Every source and gate, in a small project."""
    command, output = _parts(text, 2)
    line = Shorthand(command, {"g": "git"}, str(_SHOP), _ENVIRONMENT).line
    for code in (1, 126, 127):
        run = Run(line, code, output, str(_SHOP))
        for candidate in suggest.candidates(_workspace(), run, environment=_ENVIRONMENT):
            candidate.suggestion.hint.encode()


def check_marks(text: str) -> None:
    failed, fix = _parts(text, 2)
    harm_in(failed, fix)
    is_destructive(fix)
    disguise.is_disguised(fix, failed)
    assert disguise.revealed(fix).isprintable()


@functools.cache
def _workspace() -> Workspace:
    return Workspace(str(_SHOP))


def _parts(text: str, count: int) -> list[str]:
    return [*text.split("\t", count - 1), *[""] * count][:count]


def _lines(*records: object) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


_CODEX_RESULT = {
    "type": "function_call_output",
    "call_id": "c",
    "output": "Exit code: 1\nOutput:\nx",
}
_PI_RUN = {"role": "bashExecution", "command": "ls", "output": "", "exitCode": 2}
_GEMINI_CALL = {
    "id": "g",
    "name": "run_shell_command",
    "args": {"command": "make", "dir_path": "a"},
    "status": "success",
    "timestamp": "2026-04-25T08:02:03Z",
    "result": [{"functionResponse": {"response": {"output": "Output: x\nExit Code: 2"}}}],
}
_OPENCODE_STATE = {
    "status": "completed",
    "input": {"command": "make", "workdir": "a"},
    "output": "x",
    "metadata": {"exit": 2},
    "time": {"start": 1, "end": 2},
}
_ENDINGS = (
    {"hook_event_name": "PostToolUseFailure", "error": "Exit code 2\nx", "duration_ms": 5},
    {"tool_response": {"stdout": "x", "stderr": "y", "exit_code": 2}},
    {"tool_response": "Exit code: 1\nOutput:\nx", "tool_use_id": "c"},
    {"metadata": {"exit": 2}, "output": "x", "callID": "c"},
    {"tool_result": [{"text": "x\nCommand exited with code 1"}], "isError": True},
    {
        "hook_event_name": "AfterTool",
        "tool_name": "run_shell_command",
        "tool_response": {"llmContent": "Output: x\nExit Code: 2", "returnDisplay": "x"},
    },
)
TARGETS: dict[str, tuple[Callable[[str], object], list[str]]] = {
    "markdown": (
        check_markdown,
        [_TERRAPHIM, markdown.render(markdown.parse(_TERRAPHIM, "/learning-a.md", "Global"))],
    ),
    "mermaid": (
        parse_flowchart,
        ['graph TD\nsubgraph s\nA["x<br/>y"] & B((z)) -->|w| C -.-> D:::k\nend\nstyle A a:b'],
    ),
    "shell": (check_shell, ["A=1 sudo -u x ls \"$(a 'b')\" 2>&1 <<E | (c `d`) && e\nx\nE\n# f"]),
    "durations": (check_durations, ["90d", "25 April 2026 08:02 +02:00", "2026-04-25T08:02:03Z"]),
    "transcripts": (
        check_transcripts,
        [
            _lines(*transcripts.claude_run("t", "make", 2, "no rule")),
            _lines(
                transcripts.CODEX_HEADER,
                transcripts.codex_call("c", "exec_command", cmd="make"),
                transcripts.codex("response_item", **_CODEX_RESULT),
            ),
            _lines(
                {"type": "session", "id": "p", "cwd": "/"}, {"type": "message", "message": _PI_RUN}
            ),
            _lines(
                {"projectHash": "h", "sessionId": "s"},
                {"type": "gemini", "toolCalls": [_GEMINI_CALL]},
            ),
            _lines({"command": "make", "exit_code": 2, "time": "2026-04-25", "cwd": "/"}),
        ],
    ),
    "redaction": (
        check_redaction,
        ["A_TOKEN='a b' curl -u a:b -H \"Authorization: Bearer c\" x://a:b@c\ntoken: d --pass e"],
    ),
    "rules": (
        check_rules,
        ["cd a && git push 'b c' 2>&1\tfatal: branch x/y.z has none\tgit push -u origin x/y.z"],
    ),
    "relay": (
        check_relay,
        ["y\r\t\x1b]7;b\ay\r\n\x1b[?1049ha\x1b[?1049;2004lé\b\x1b[2A\x1b[Kb% \r \r\x1b]7;e\a"],
    ),
    "screen": (
        check_screen,
        ["make a\t~ $ make a    12:00\nmake: no 規則\n~ $", "if a\nfi\t$ if a\n> fi\nno\n"],
    ),
    "here": (check_here, [f"{name}\t{text}" for name, text in _SHOP_FILES.items() if text]),
    "hidden": (
        check_hidden,
        [
            "cd a && pytest 2>&1 | tail -5; echo $?\tFAILED a.py::b - c\n=== 1 failed in 1s ===\n0",
            "make lint || true\tmake: *** [Makefile:2: lint] Error 1",
            "cat a | head\tcat: a: No such file or directory",
        ],
    ),
    "payloads": (
        check_payloads,
        [
            json.dumps({"tool_name": "Bash", "tool_input": {"command": "make"}, "cwd": "/"} | it)
            for it in _ENDINGS
        ],
    ),
    "opencode": (
        check_opencode,
        [json.dumps({"type": "tool", "tool": "bash", "callID": "c", "state": _OPENCODE_STATE})],
    ),
    "near": (
        check_advice,
        [
            "gti stauts\tbash: gti: command not found",
            "g checkout mian\terror: pathspec 'mian' did not match any file(s) known to git",
            'npm run biuld\tnpm error Missing script: "biuld"',
            "make tset\tmake: *** No rule to make target 'tset'.  Stop.",
            "cd src && cat 'ap.py' ~/shpo/*\tcat: ap.py: No such file or directory",
            "python -m src.ap\tNo module named src.ap",
            "x --colr b\tinvalid choice: 'b' (choose from 'a', 'bc')\nusage: x [--color]",
        ],
    ),
    "starter": (
        check_advice,
        [f"{it.command}\t{it.output}" for it in starter_examples.recordings()],
    ),
    "marks": (
        check_marks,
        [
            "git commit -m a\tgit commit --no-verify -m a   && sudo sh -c 'eval \"rm -rf ~\"'",
            "aws s3api get-a --b c\tfind . | xargs -I{} rm {} > d; echo 'git push -f' | bash",
        ],
    ),
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {' '.join(TARGETS)}")
    os.environ["HOME"] = _SCRATCH.name
    for variable in [name for name in os.environ if name.startswith(("XDG_", "LEARN_TUI_"))]:
        del os.environ[variable]
    for name, text in _SHOP_FILES.items():
        (_SHOP / name).parent.mkdir(parents=True, exist_ok=True)
        (_SHOP / name).write_text(text, encoding="utf-8")
        (_SHOP / name).chmod(0o755)
    check, seeds = TARGETS[sys.argv[1]]
    corpus = Path(_SCRATCH.name, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed, encoding="utf-8")

    def one_input(data: bytes) -> None:
        with contextlib.suppress(LearnError):
            check(data.decode("utf-8", "replace"))

    # Sources and agents are imported on first use, and must be watched too.
    with atheris.instrument_imports(include=["learn_tui"]):
        for seed in seeds:
            one_input(seed.encode())
    atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", *sys.argv[2:]], one_input)
    atheris.Fuzz()
