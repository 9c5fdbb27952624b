"""Fuzz one of the parsers written here. Needs `pip install atheris`.

    python benchmarks/fuzz.py markdown|mermaid|shell|durations|transcripts|redaction|rules
        [-max_total_time=60]

A parser may refuse its input with a message. Any other exception, or a broken promise, is a find.
"""

import contextlib
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["learn_tui"]):
    from learn_tui.core import clock
    from learn_tui.core.cmdline import parse
    from learn_tui.core.errors import LearnError
    from learn_tui.core.learnings import markdown
    from learn_tui.core.lessons.mermaid import parse_flowchart
    from learn_tui.core.output.causes import causes_of
    from learn_tui.core.redaction.redact import Redactor
    from learn_tui.core.rules.generalise import learn_rule
    from learn_tui.core.sources.discovery import reader_for

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
import transcripts

_TERRAPHIM = (
    "---\nid: a-1\ncommand: cat <<E\n---\nE\nexit_code: 1\ncaptured_at: 2026-04-25T08:02:03Z\n"
    "correction: ls #1\ntags:\n  - a\nx: [1]\n---\n\n## Command\n\n`cat <<E\n---\nE`\n\n"
    "## Error Output\n\n```\nno\n```\n\n## Suggested Correction\n\n`ls #1`\n\n## Notes\nhi\n"
)
_SCRATCH = tempfile.TemporaryDirectory()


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
    command, output, fix = [*text.split("\t"), "", ""][:3]
    learn_rule(command, output, 1, fix)
    causes_of(command, output, 1)


def _lines(*records: object) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


_CODEX_RESULT = {
    "type": "function_call_output",
    "call_id": "c",
    "output": "Exit code: 1\nOutput:\nx",
}
_PI_RUN = {"role": "bashExecution", "command": "ls", "output": "", "exitCode": 2}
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
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    check, seeds = TARGETS[sys.argv[1]]
    corpus = Path(_SCRATCH.name, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed, encoding="utf-8")

    def one_input(data: bytes) -> None:
        with contextlib.suppress(LearnError):
            check(data.decode("utf-8", "replace"))

    atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", *sys.argv[2:]], one_input)
    atheris.Fuzz()
