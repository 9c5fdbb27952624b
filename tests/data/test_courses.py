"""The built-in courses: whole, fair, and true of the real programs."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import uv
from terminals import require

from learn_tui.core.courses.catalogue import BUILT_IN
from learn_tui.core.courses.course_file import read_course
from learn_tui.core.output.faults import proposition_behind
from learn_tui.core.redaction.redact import Redactor
from learn_tui.data.faults import PROPOSITIONS

COURSES = {path.stem: read_course(path) for path in sorted(BUILT_IN.glob("*.md"))}
ALL = {f"{c.name}/{slug}": it for c in COURSES.values() for slug, it in c.propositions.items()}
# The folder that each course's opening describes.
SCENES = {
    "git": """git init -q --bare ../origin.git; git init -q -b main; echo one > a.txt; git add .
        git commit -qm Start; git remote add origin ../origin.git; git push -qu origin main""",
    "shell": "touch a.txt b.txt",
    "python": "python3 -m venv .venv",
    "node": """echo '{"name":"app","version":"1.0.0"}' > package.json; mkdir ../greet; cd ../greet
        echo '{"name":"greet","version":"1.2.0","bin":{"greet":"index.js"}}' > package.json
        printf '#!/usr/bin/env node\\nconsole.log("hello")' > index.js
        tar -czf ../app/greet.tgz -C .. greet""",
}


def write_wheel(folder, module, version, requires=""):
    info = f"{module}_lib-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{module}_lib-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{module}.py", "")
        wheel.writestr(f"{info}/RECORD", "")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        facts = f"Metadata-Version: 2.1\nName: {module}-lib\nVersion: {version}\n{requires}"
        wheel.writestr(f"{info}/METADATA", facts)


@pytest.fixture(scope="module")
def run_in_scene(tmp_path_factory):
    """A scene is built once, and put back at the same path, which a venv depends on."""
    root = tmp_path_factory.mktemp("courses").resolve()
    (tools := root / "tools").mkdir()
    (tools / "python3").symlink_to(os.path.realpath(sys.executable))
    (tools / "uv").symlink_to(uv.find_uv_bin())
    write_wheel(tools, "greet", "1.0")
    write_wheel(tools, "greet", "2.0")
    write_wheel(tools, "shop", "1.0", "Requires-Dist: greet-lib<2\n")
    env = {"PATH": f"{tools}:{os.environ['PATH']}", "HOME": str(root), "LC_ALL": "C"}
    env |= {f"GIT_{who}_{it}": "a" for who in ("AUTHOR", "COMMITTER") for it in ("NAME", "EMAIL")}
    env |= {"GIT_CONFIG_NOSYSTEM": "1", "UV_OFFLINE": "1", "PIP_CONFIG_FILE": os.devnull}
    env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tools), "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    env |= {f"npm_config_{it}": "false" for it in ("audit", "fund", "update_notifier")}
    env |= {"npm_config_offline": "true"}
    stage = root / "stage"

    def bash(script):
        options = {"cwd": stage / "app", "env": env, "stdin": subprocess.DEVNULL, "timeout": 120}
        return subprocess.check_output(["bash", "-c", f"exec 2>&1\n{script}"], text=True, **options)

    def run(name, script):
        shutil.rmtree(stage, ignore_errors=True)
        if (root / name).exists():
            shutil.copytree(root / name, stage, symlinks=True)
        else:
            (stage / "app").mkdir(parents=True)
            bash(f"set -e\n{SCENES[name]}")
            shutil.copytree(stage, root / name, symlinks=True)
        return bash(script)

    return run


@pytest.mark.parametrize("slug", ALL)
def test_each_example_prints_what_it_shows_and_fails_only_where_it_says(slug, run_in_scene):
    name = slug.partition("/")[0]
    (block,) = re.findall(r"(?s)```console\n(.*?)```", ALL[slug].explanation)
    steps = [it.partition("\n") for it in re.split(r"(?m)^\$ ", block.replace("\n> ", " "))[1:]]
    require({"git": "git", "node": "npm"}.get(name, "bash"))
    printed = run_in_scene(name, "".join(f'{line}\necho "<<$?>>"\n' for line, _, _ in steps))
    results = re.findall(r"(?s)(.*?)<<(\d+)>>\n", printed)
    for (line, _, shown), (output, status) in zip(steps, results, strict=True):
        assert (status != "0") == line.endswith("# fails"), f"{line}\n{output}"
        pattern = ".*".join(map(re.escape, shown.strip().split("…")))
        assert re.fullmatch(pattern, output.strip(), re.DOTALL), f"{line}\n{output}"


@pytest.mark.parametrize("name", SCENES)
def test_a_course_is_whole_and_redaction_leaves_it_alone(name):
    course = COURSES[name]
    assert course.problems == []
    assert len(course.propositions) >= 20
    typed = re.findall(r"(?m)^[$>] .*", course.path.read_text())
    assert max(map(len, typed)) <= 72  # the lesson's pane, 80 columns wide
    assert course.summary.startswith("Model-written")
    assert Redactor().redact(course.path.read_text()) == course.path.read_text()


@pytest.mark.parametrize("name", SCENES)
def test_length_does_not_give_the_answers_away(name):
    quizzes = [quiz for it in COURSES[name].propositions.values() for quiz in it.quizzes]
    lengths = [[len(it.label.replace("`", "")) for it in quiz.options] for quiz in quizzes]
    # What always picking the shortest, the middle or the longest would score; chance is a third.
    for rank in range(3):
        scores = [(it[0] == sorted(it)[rank]) / it.count(sorted(it)[rank]) for it in lengths]
        assert sum(scores) <= 0.42 * len(quizzes)
    assert all(right <= max(wrong) + 10 for right, *wrong in lengths)


@pytest.mark.parametrize(
    "cue",
    [r"\bonly\b", r"[,:]", r"\bnot?\b", r"^(?!.*\b(?:always|both|all|never|restart|sudo|global))"],
)
def test_wording_does_not_give_the_answers_away(cue):
    """What picking among the options with that cue would score; chance is a third."""
    quizzes = [quiz for it in ALL.values() for quiz in it.quizzes]
    cued = [[bool(re.search(cue, it.label.lower())) for it in quiz.options] for quiz in quizzes]
    scores = [(it[0] == max(it)) / it.count(max(it)) for it in cued]
    assert sum(scores) <= 0.39 * len(quizzes)


def test_every_slug_that_is_named_exists():
    tables = "".join(path.read_text() for path in Path(BUILT_IN.parent, "starter").glob("*.py"))
    named = set(re.findall(r'"proposition": "([^"]+)"', tables))
    assert "git/upstream" in named
    assert (named | set(PROPOSITIONS)) - set(ALL) == set()


@pytest.mark.parametrize("slug", PROPOSITIONS)
def test_a_cause_names_its_proposition(slug):
    assert {proposition_behind(sample) for sample in PROPOSITIONS[slug].values()} == {slug}


def test_a_push_that_a_hook_declined_names_none():
    assert not proposition_behind("! [remote rejected] a -> a (pre-receive hook declined)")
