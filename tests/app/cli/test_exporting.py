import json
import os

import pytest
from command_line import data, learn


def prefer(original, corrected, *more):
    data("correction", "--original", original, "--corrected", corrected, *more)


@pytest.fixture(autouse=True)
def preferences(project):
    prefer("npm install", "yarn add")
    prefer("NPM install", "bun install")
    prefer("pnpm install", "bun install")
    prefer("git pull", "git pull --rebase")
    prefer("colour", "../color", "--correction-type", "naming")


def test_compile_writes_the_newest_tool_preferences(project):
    data("compile", "--output", "out.json")
    assert json.loads((project / "out.json").read_text())["data"] == {
        "npm install": {"id": 1, "nterm": "bun install", "url": None},
        "pnpm install": {"id": 1, "nterm": "bun install", "url": None},
        "git pull": {"id": 2, "nterm": "git pull --rebase", "url": None},
    }


def test_compile_does_not_replace_a_pipe_or_a_device(project):
    os.mkfifo(project / "pipe")
    done = learn("compile", "--output", "pipe")
    assert (done.returncode, "name a file" in done.stderr) == (1, True)
    assert (project / "pipe").is_fifo()


def test_compile_lays_them_over_another_thesaurus(project):
    kept = {"id": 7, "nterm": "uv", "url": "https://example.org"}
    base = {"name": "Team", "data": {"pip": kept, "Git Pull": {"id": 3, "nterm": "git fetch"}}}
    (project / "base.json").write_bytes(b"\xef\xbb\xbf" + json.dumps(base).encode())
    data("compile", "--output", "base.json", "--merge-with", "base.json")
    merged = json.loads((project / "base.json").read_text())
    assert (merged["name"], merged["data"]["pip"]) == ("Team", kept)
    assert {key: entry["id"] for key, entry in merged["data"].items()} == {
        "pip": 7,
        "npm install": 8,
        "pnpm install": 8,
        "git pull": 9,
    }


@pytest.mark.parametrize("text", ["", "[]", '{"data": {"a": 1}}'])
def test_a_bad_base_is_refused_and_nothing_is_written(project, text):
    (project / "base.json").write_text(text)
    done = learn("compile", "--output", "out.json", "--merge-with", "base.json")
    assert (done.returncode, "base.json" in done.stderr) == (1, True)
    assert not (project / "out.json").exists()


def test_exported_concepts_work_as_another_projects_thesaurus(home):
    kg = home / "other/kg"
    kg.mkdir(parents=True)
    (kg / "bun_install.md").write_text("# bun install\n\nOur note.\n\nsynonyms:: npm i\n")
    prefer("a,b", "c")
    for _ in range(2):
        exported = data("export-kg", "--output", kg, "--correction-type", "all")
    assert len(exported["skipped"]) == 1
    assert sorted(path.name for path in kg.iterdir()) == [
        "bun_install.md",
        "color.md",
        "git_pull_--rebase.md",
    ]
    assert (kg / "bun_install.md").read_text().count("synonyms::") == 2
    assert "Our note." in (kg / "bun_install.md").read_text()
    suggestion = data("suggest", "git pull && npm i && pnpm install", cwd=kg.parent)["suggestion"]
    assert suggestion == "git pull --rebase && bun install && bun install"


def test_terraphims_command_lines_work(project):
    prefer("teh", "the", "--correction-type", "Spelling slip")
    assert "other:spelling-slip" in learn("query", "teh", "--semantic", "--json").stdout
    assert data("compile")["entries"] == 3
    assert "git pull" in json.loads((project / "compiled-corrections.json").read_text())["data"]
