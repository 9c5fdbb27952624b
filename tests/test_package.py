"""The package as a whole: its wheel, and which part may import which."""

import ast
import shutil
import subprocess
import sys
import zipfile
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("app", "core", "data", "kg", "widgets")
# What opens a store, a ledger or a session. A widget is given their results.
OPENERS = ("workspace", "files", "index", "indexing", "ledger", "spool", "session_log")


def imports_of(folder):
    for path in (ROOT / folder).rglob("*.py"):
        package = ".".join(("learn_tui", *path.relative_to(ROOT).parent.parts))
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((path.name, f"{module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize(
    "folder, forbidden",
    [
        ("core", {"app", "widgets", "textual", "rich"}),
        ("widgets", {"app", "sqlite3", *OPENERS}),
        ("app/hooks", {"cli", "tui", "widgets", "textual", "rich", "pydantic"}),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    imports = list(imports_of(folder))
    assert imports
    third_party_or_own = [
        (file, name)
        for file, name in imports
        if forbidden & set(name.split(".") if name.startswith("learn_tui") else name.split(".")[:1])
    ]
    assert third_party_or_own == []


def test_every_init_file_is_empty():
    assert {
        p.stat().st_size for folder in FOLDERS for p in (ROOT / folder).rglob("__init__.py")
    } == {0}


@pytest.mark.parametrize(
    "arguments", [["capture", "make"], ["list"], ["query", "x"], ["suggest", "x"]]
)
def test_everyday_commands_import_nothing_heavy(arguments):
    script = "import sys; from learn_tui.app.cli.dispatch import dispatch; "
    script += "dispatch(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True
    )
    loaded = set(done.stdout.split())
    assert "sqlite3" in loaded
    assert not loaded & {"textual", "rich", "pydantic", "networkx"}


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    source = tmp_path / "source"
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*")
        )
    expected = {f"learn_tui/{p.relative_to(source)}" for p in source.rglob("*") if p.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        source,
    ]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall(tmp_path / "site")
    script = (
        f"import sys; sys.path.insert(0, {str(tmp_path / 'site')!r}); "
        "from learn_tui.app import main; print(main.__file__); main.main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "demo"], capture_output=True, text=True)
    assert done.stdout.startswith(str(tmp_path / "site"))
    assert "The demo holds" in done.stdout
