"""The package as a whole: its wheel, its folders, and what a command loads."""

import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("app", "core", "data", "kg", "widgets")


def test_no_folder_of_source_holds_much_over_twenty_modules():
    modules = (p for folder in FOLDERS for p in (ROOT / folder).rglob("[!_]*.py"))
    sizes = Counter(str(path.parent.relative_to(ROOT)) for path in modules)
    assert {folder: size for folder, size in sizes.items() if size > 22} == {}


def found_in_source(pattern):
    modules = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py"))
    return [it for path in modules for it in re.findall(pattern, path.read_text(), re.MULTILINE)]


def test_no_two_public_classes_share_a_name():
    names = Counter(found_in_source(r"^class ([A-Z]\w*)"))
    assert "Run" in names
    assert [name for name, count in names.items() if count > 1] == []


def test_every_error_code_is_in_the_manual():
    codes = found_in_source(r'^    code = "(\w+)"$')
    manual = (ROOT / "docs/commands.md").read_text()
    assert "usage" in codes
    assert [code for code in codes if not re.search(rf"(?m)^\| \d \|.*`{code}`", manual)] == []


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
    assert not loaded & {"textual", "rich", "pydantic", "networkx", "learn_tui.core.moved"}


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
