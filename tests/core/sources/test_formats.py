import json
import sys
from importlib import import_module

import pytest
from transcripts import (
    CODEX_HEADER,
    PI_HEADER,
    START,
    atuin,
    claude_call,
    claude_result,
    claude_run,
    codex,
    codex_call,
    codex_output,
    pi_entry,
    pi_run,
    write,
)

from learn_tui.core.agents.codex import find_result
from learn_tui.core.cmdline.run import Run
from learn_tui.core.errors import LearnError
from learn_tui.core.sources import reader as line_reader
from learn_tui.core.sources.discovery import reader_for


def read(path, checkpoint=None):
    reader = reader_for(str(path))
    return reader, [call for call in reader.calls(checkpoint) if call]


def outcomes(path):
    return [(call.run.command, call.run.exit_code, call.run.output) for call in read(path)[1]]


def test_claude_pairs_parallel_calls_by_id(home):
    path = write(
        home / "t",
        {"type": "summary", "summary": "Carts"},
        claude_call("a", "gti log"),
        claude_call("b", "ls"),
        claude_result("b", [{"type": "text", "text": "one\u2028line"}]),
        claude_result("a", "Exit code 127\nnot found", True),
    )
    passed, failed = (call.run for call in read(path)[1])
    assert (passed.exit_code, passed.output) == (0, "one\u2028line")
    assert failed == Run(
        "gti log", 127, "not found", "/srv/shop", START, "s1", "claude", str(path), "a"
    )


@pytest.mark.parametrize(
    ("content", "is_error", "fields", "exit_code"),
    [
        ("The user doesn't want to proceed with this tool use", True, {"version": "1.0.9"}, -1),
        ("<tool_use_error>Sibling tool call errored", True, {}, -1),
        ("Exit code 137\n[Request interrupted by user for tool use]", True, {}, -1),
        ("Exit code 143\nCommand timed out after 2m 0s", True, {}, -1),
        ("", False, {"toolUseResult": {"backgroundTaskId": "b1"}}, -1),
        ("", False, {"toolUseResult": {"returnCodeInterpretation": "No matches found"}}, -1),
        ("Blocked by a hook", True, {"version": "2.1.30"}, -1),
        ("make: no rule", True, {"version": "1.0.108"}, 1),
    ],
)
def test_claude_outcomes(home, content, is_error, fields, exit_code):
    result = claude_result("a", content, is_error, **fields)
    assert outcomes(write(home / "t", claude_call("a", "make"), result))[0][1] == exit_code


def execution(call_id, code, **fields):
    facts = {"command": ["/bin/zsh", "-lc", "make"], "exit_code": code, "aggregated_output": "no"}
    item = {"type": "CommandExecution", "id": call_id, **facts, **fields}
    return codex("event_msg", type="item_completed", item=item)


SLOW_CALL = [
    codex_call("k", "exec_command", cmd="make", workdir="app"),
    codex_output("k", "Process running with session ID 7\nOutput:\nn"),
    codex_call("poll", "write_stdin", session_id=7),
    codex_output("poll", "Process exited with code 2\nOutput:\no"),
]
CODEX_SHAPES = {
    "nested JSON": [
        codex_call("k", "shell", command=["bash", "-lc", "make"]),
        codex_output("k", json.dumps({"output": "no", "metadata": {"exit_code": 2}})),
    ],
    "header": [
        codex_call("k", "shell_command", command="make"),
        codex_output("k", [{"type": "input_text", "text": "Exit code: 2\nOutput:\nno"}]),
    ],
    "local shell": [
        codex("response_item", type="local_shell_call", call_id="k", action={"command": ["make"]}),
        codex_output("k", "Exit code: 2\nOutput:\nno"),
    ],
    "item alone": [execution("k", 2)],
    "output, then item": [
        codex_call("k", "exec_command", cmd="make"),
        codex_output("k", "Process exited with code 2\nOutput:\nno"),
        execution("k", 2),
    ],
    "item, then output": [
        codex_call("k", "exec_command", cmd="make"),
        execution("k", 2),
        codex_output("k", "Process running with session ID 7\nOutput:\n"),
    ],
}


@pytest.mark.parametrize("shape", CODEX_SHAPES)
def test_each_codex_shape_is_one_run_for_import_and_for_the_hook(home, shape):
    later = codex("event_msg", type="agent_message", message="k" * 200_000)
    path = write(home / "t", CODEX_HEADER, *CODEX_SHAPES[shape], later)
    assert outcomes(path) == [("make", 2, "no")]
    assert find_result(str(path), "k") == (2, "no")
    assert find_result(str(path), "other") is None


@pytest.mark.parametrize(
    "ending",
    [
        codex_output("k", "exec command rejected by user"),
        codex_output("k", "Exit code: 124\nOutput:\ncommand timed out after 10 milliseconds"),
        codex_output("k", "Process running with session ID 7\nOutput:\nExit code: 1"),
        execution("k", 1, status="declined"),
        execution("k", -1),
    ],
)
def test_codex_calls_that_are_no_failure(home, ending):
    path = write(home / "t", CODEX_HEADER, codex_call("k", "exec_command", cmd="make"), ending)
    assert [code for _, code, _ in outcomes(path)] == [-1]
    assert find_result(str(path), "k") is None


def test_codex_folders_and_patches(home):
    patch = [codex_call("p", "apply_patch"), codex_output("p", "Exit code: 1\nOutput:\n")]
    path = write(
        home / "t", CODEX_HEADER, *patch, *SLOW_CALL, execution("e", 2, cwd="file:///a%20b")
    )
    assert [call.run.cwd for call in read(path)[1]] == ["/srv/shop/app", "/a b"]


def test_a_compressed_rollout(home):
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    path = write(home / "t", CODEX_HEADER, *SLOW_CALL)
    header, rest = path.read_bytes().split(b"\n", 1)
    frames = zstd.compress(header + b"\n") + zstd.compress(rest)
    path.write_bytes(frames)
    assert outcomes(path) == [("make", 2, "no")]

    for damaged in (frames[:-9], frames[:4] + bytes(40 * [255])):
        path.write_bytes(damaged)
        with pytest.raises(LearnError, match="damaged or cut short"):
            outcomes(path)


PI_SESSION = [
    PI_HEADER,
    *pi_run("a", None, "gti", "not found\n\nCommand exited with code 127", True),
    *pi_run("b", "a", "grep x", "(no output)\n\nCommand exited with code 1", True),
    *pi_run("c", "a", "sleep 9", "Command aborted", True),
    pi_entry("d", "c", role="bashExecution", command="make", output="no", exitCode=2),
]


def test_pi(home):
    path = write(home / "t", *PI_SESSION)
    assert [outcome[1:] for outcome in outcomes(path)] == [
        (127, "not found"),
        (1, ""),
        (-1, "Command aborted"),
        (2, "no"),
    ]
    calls = read(path)[1]
    assert [call.starts_branch for call in calls] == [False, False, True, False]
    assert [call.run.actor for call in calls] == ["pi", "pi", "pi", "human"]


@pytest.mark.parametrize(
    "records",
    [
        [*claude_run("a", "make --token hunter2", 2), *claude_run("b", "ls")],
        [CODEX_HEADER, codex("turn_context", cwd="/srv/b"), *SLOW_CALL],
        PI_SESSION[:5],
        [*claude_run("a", "ls"), *reversed(claude_run("b", "make", 2))],
    ],
)
def test_reading_resumes_from_any_byte_without_keeping_text(home, records):
    path = write(home / "t", *records)
    whole, expected = path.read_bytes(), read(path)[1]
    for cut in range(whole.index(b"\n"), len(whole), 23):
        path.write_bytes(whole[:cut])
        reader, first = read(path)
        saved = json.dumps(reader.checkpoint())
        assert "make" not in saved
        path.write_bytes(whole)
        reader, rest = read(path, json.loads(saved))
        assert [call for call in first + rest if call.answered] == expected
        assert (reader.resumed, reader.skipped) == (True, 0)


def test_a_rewritten_file_is_read_from_its_start(home):
    reader, _ = read(write(home / "t", *claude_run("a", "ls")))
    saved = reader.checkpoint()
    assert len(read(write(home / "t", *claude_run("b", "id")), saved)[1]) == 1


def test_bad_lines_are_counted_and_hide_nothing(home, monkeypatch):
    monkeypatch.setattr(line_reader, "LONGEST_LINE", 5000)
    path = write(home / "t", claude_call("a", "make"), {"typo": "new"}, {"type": "user"}, [1])
    with path.open("ab") as file:
        file.write(b'\n{"torn\n' + b"x" * 6000 + b"\n" + b"[" * 4000 + b"\n")
        file.write(json.dumps(claude_result("a", "Exit code 2\n\ud83d", True)).encode())
    reader, calls = read(path)
    assert (reader.skipped, [call.run.exit_code for call in calls]) == (6, [2])
    assert reader.problems[3] == "line 6: not a whole JSON object"


@pytest.mark.parametrize(
    "records", [claude_run("a", "make", 2), [CODEX_HEADER, *SLOW_CALL], PI_SESSION[:3]]
)
def test_a_record_of_a_new_type_is_passed_over_in_silence(home, records):
    new = {"type": "cost-state", "payload": 3}
    reader, calls = read(write(home / "t", new, records[0], new, *records[1:]))
    assert (reader.skipped, [call.run.exit_code > 0 for call in calls]) == (0, [True])


def test_a_result_may_come_before_its_call_but_not_long_before(home):
    stale, _ = reversed(claude_run("b", "ls", 1))
    records = (*reversed(claude_run("a", "make", 2, "no")), stale, *claude_run("b", "id", at=60))
    assert outcomes(write(home / "t", *records)) == [("make", 2, "no"), ("id", 0, "")]


@pytest.mark.parametrize(
    ("shape", "skipped"),
    [
        ("{call}{result}", 0),
        ("\0\0\0{call}\n\0{result}\0\r\n", 0),
        ("{call}\n{result:.40}{result}\n", 1),
        ("{other}\n{call}{other:.190}{result}{other:.9}\n", 1),
    ],
)
def test_a_whole_record_on_a_damaged_line_is_read(home, shape, skipped):
    call, result = map(json.dumps, claude_run("a", "make", 2, 'no {"a": 1}'))
    other = json.dumps(claude_result("z", "x" * 99))
    (home / "t").write_text(shape.format(call=call, result=result, other=other))
    assert outcomes(home / "t") == [("make", 2, 'no {"a": 1}')]
    assert read(home / "t")[0].skipped == skipped


def test_pis_failure_with_an_extensions_text_after_it(home):
    run = pi_run("a", None, "make", "no\n\nCommand exited with code 1\nSee the log.", True)
    assert outcomes(write(home / "t", PI_HEADER, *run)) == [("make", 1, "no")]


def test_runs_as_people_write_them(home):
    path = home / "runs"
    path.write_bytes(
        b'\xef\xbb\xbf{"Command": "make", "exitCode": "2", "time": 1780000000000}\r\n\r\n'
        b'{"command": "caf\xe9", "exit_code": 1.0, "output": null, "actor": "Claude"}\r\n'
        b'{"command": "make"}\n{"command": "make", "exit_code": 1, "time": "01/02/2026"}'
    )
    reader, calls = read(path)
    assert [(c.run.command, c.run.exit_code, c.run.time, c.run.actor) for c in calls] == [
        ("make", 2, START, "human"),
        ("caf\ufffd", 1, 0, "claude"),
    ]
    assert reader.problems[0] == 'line 4: "exit_code" should be a whole number'
    assert "could mean several days" in reader.problems[1]


@pytest.mark.parametrize("content", [b"plain text\n", b'{"a": 1}\n', b"SQLite format 3\0 torn"])
def test_another_kind_of_file_is_refused(home, content):
    (home / "t").write_bytes(content)
    with pytest.raises(LearnError, match="not a"):
        read(home / "t")


def test_atuin_gives_late_and_newly_finished_rows(home):
    path = atuin(home / "h?.db", ("a", 5, 0, "ls"), ("b", 6, -1, "make"))
    reader, first = read(path)
    assert [call.answered for call in first] == [True, False]
    atuin(path, ("b", 6, 2, "make"), ("synced", 1, 1, "gti"))
    rest = read(path, reader.checkpoint())[1]
    assert [(c.run.command, c.run.exit_code, c.run.time) for c in rest] == [
        ("gti", 1, START + 1),
        ("make", 2, START + 6),
    ]
