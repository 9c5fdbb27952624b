"""Every starter example, against its own cases and against the cases of all the others."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from learn_tui.core.cmdline.run import Run
from learn_tui.core.here.view import look_at
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.output.error_text import ErrorText
from learn_tui.core.rules.apply import Failure
from learn_tui.core.suggest.candidate import Inquiry
from learn_tui.core.suggest.starter import starter_fixes
from learn_tui.core.suggest.starter_examples import (
    FIRST,
    SECOND,
    UNLIKE,
    cases_of,
    examples,
    recordings,
)

EXAMPLES = examples()


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Shared, so that the rules are derived once."""
    return tmp_path_factory.mktemp("cache")


def offers(case, folder):
    run = Run(case.command, case.exit_code, case.output, str(folder))
    failure = Failure(case.command, case.output, case.exit_code)
    here = look_at(str(folder), {"VIRTUAL_ENV": "venv"}, seconds=60)
    found = starter_fixes(Inquiry(Workspace(str(folder)), run, failure, here=here))
    return {each.suggestion.rule_id: each.suggestion.text for each in found if not each.dropped}


def furnish(folder, example, case):
    """Make what the example's conditions look for."""
    folder.mkdir()
    text = ErrorText(case.output).text if example.says else case.command
    if not (said := re.search(example.says or example.when, text)):
        return folder
    if example.starts:
        subprocess.run(["sh", "-c", example.setup[0]], cwd=folder, check=True)
    if example.script:
        (folder / "package.json").write_text(json.dumps({"scripts": {example.script: "true"}}))
    if example.present:
        path = folder / said.expand(example.present).replace("*", "")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    if case.role != UNLIKE and (branch := said.expand(example.branch)):
        ref = folder / ".git/refs" / ("remotes" if "origin/" in branch else "heads") / branch
        ref.parent.mkdir(parents=True)
        ref.write_text("0" * 40)
        (folder / ".git/HEAD").write_text("ref: refs/heads/other\n")
    return folder


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_case_gets_its_own_fix_and_no_other(name, home, cache, monkeypatch):
    example = EXAMPLES[name]
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    if example.platform:
        monkeypatch.setattr(sys, "platform", example.platform)
    cases = cases_of(example)
    assert {FIRST, SECOND} <= {case.role for case in cases}
    assert {case.command for case in cases if case.role == UNLIKE} == set(example.unlike)
    for number, case in enumerate(cases):
        found = offers(case, furnish(home / str(number), example, case))
        if case.role == UNLIKE:
            assert found == {}, case
            continue
        assert example.id in found, case
        for fix in found.values():
            assert shlex.split(fix) == shlex.split(getattr(example, case.role)[1]), (case, found)
        if example.present or example.branch or example.script or example.starts:
            assert example.id not in offers(case, home)


def test_the_tables_are_whole():
    assert len(EXAMPLES) >= 150
    for example in EXAMPLES.values():
        assert example.first[0] != example.second[0] or len(example.setup) == 2, example.name
        assert example.kind in ("slip", "gap")
        assert re.fullmatch(r"((git|shell|python|node)/[a-z-]+)?", example.proposition)
        recorded = {
            (case.origin, case.command) for case in recordings() if case.example == example.name
        }
        commands = [example.first[0], example.second[0], *example.unlike]
        expected = {(shell, command) for shell in example.shells for command in commands}
        assert recorded == (expected if example.recorded else set()), example.name
    assert {case.example for case in recordings()} <= set(EXAMPLES)


def test_no_recording_names_a_real_folder_or_registry():
    text = "\n".join(case.output for case in recordings())
    assert set(re.findall(r"/(?:home|Users)/\w+|/root\b|/tmp/tmp\w+|/opt/\w+", text)) == {
        "/home/dev"
    }
    assert not re.findall(r"pypi|registry\.|index\.crates|proxy\.", text, re.IGNORECASE)
