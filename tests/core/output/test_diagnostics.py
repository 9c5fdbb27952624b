import re

import pytest

from learn_tui.core.output.causes import causes_of
from learn_tui.core.output.diagnostics import diagnostics_in
from learn_tui.data.linters import LINTERS

SAMPLES = [
    pytest.param(output, names, id=f"{tool} {number}")
    for tool, linter in LINTERS.items()
    for number, (output, names) in enumerate(linter["samples"], 1)
]


def read(output):
    return [found.name or found.message for found in diagnostics_in(output)]


@pytest.mark.parametrize(("output", "names"), SAMPLES)
def test_each_tool_is_read_in_its_own_format(output, names):
    assert read(output) == names
    assert read(output.replace("\r", "").replace("\n", "\r\n")) == names


@pytest.mark.parametrize("tool", LINTERS)
def test_each_pattern_has_a_sample(tool):
    linter = LINTERS[tool]
    outputs = "\n".join(output for output, _ in linter["samples"]).replace(" \n", "\n")
    assert outputs
    for pattern in [*linter.get("patterns", []), linter.get("otherwise", "")]:
        assert re.search(f"^(?:{pattern})", outputs, re.MULTILINE), pattern


@pytest.mark.parametrize("name", [n for it in LINTERS.values() for n in it.get("programs", [])])
def test_a_listed_program_is_a_check_even_when_silent(name):
    for command in (f"{name} src", f"npx {name}", f"vendor/bin/{name}"):
        assert [cause.kind for cause in causes_of(command, "", 1)] == ["check"]


@pytest.mark.parametrize("tool", ["biome", "jest", "mocha", "phpstan", "terraform"])
def test_a_layout_of_several_lines_is_read_behind_a_task_runner(tool):
    for output, names in LINTERS[tool]["samples"]:
        assert read("".join(f"web:test: {line}\n" for line in output.splitlines())) == names


@pytest.mark.parametrize(
    "output",
    [
        "a.go:12:func total(cart Cart) int {\nb.py:3: x = f(y)\n",
        "Error: no\n    at f (/srv/a.js:3:9)\n    at /srv/b.js:1:1\n",
        "● web.service - Web\n  ● db.service loaded failed failed\n",
        "Try one of these:\n  1) Log in again:\n     tool login\n",
        "  12     rows were skipped\n",
        "Error: creating bucket (logs): 403\n\n  with aws_s3_bucket.a,\n  on a.tf line 1:\n",
    ],
)
def test_what_only_looks_like_a_finding_is_none(output):
    assert read(output) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("test till::adds ... FAILED", "    FAIL [   0.1s] shop till::adds"),
        ("e: A.kt: (1, 2): Type mismatch: Int", "e: file:///B.kt:3:4 Type mismatch: Long"),
        ("a.ts:1:1 lint/style/useConst ━━", " at b.tsx:2:2 lint/style/useConst  FIXABLE  ━━"),
        ("a.ts format ━━", " at b.json format ━━"),
    ],
)
def test_one_fault_in_two_layouts_has_one_cause(one, other):
    [first], [second] = (causes_of("make", output, 1) for output in (one, other))
    assert first.id == second.id
    assert first.kind in ("test", "diagnostic")


def test_long_test_names_that_begin_alike_stay_apart():
    suite = "a long suite › " * 10
    assert len(causes_of("jest", f"  ● {suite}adds\n  ● {suite}empties\n", 1)) == 2


def test_a_linter_of_many_rules_keeps_which():
    [found] = diagnostics_in("a.go:1:1: G304: Potential file inclusion via variable (gosec)")
    assert (found.name, found.sub_rule, found.language) == ("gosec", "G304", "Go")


def test_a_sentence_that_opens_with_error_stays_whole():
    [found] = diagnostics_in("a.go:1:1: Error return value is not checked (errcheck)")
    assert found.message == "Error return value is not checked"
