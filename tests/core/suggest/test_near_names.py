"""Near names, in a real project, with the errors that the real programs give."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest.candidate import NEAR_NAME
from learn_tui.core.suggest.suggest import candidates
from learn_tui.data import advice, names

PROGRAMS = (
    "git ls cat cp mv rm make npm npx python3 docker go sudo grep jo rgb yes gio tar htop pip"
)
FILES = [
    *("README.md", "requirements.txt", "test2.py", "test_b.py", "app.jsx", "report.py"),
    *("compose.yaml", "docs/guide.md", "src/shop/cart.py", "My Notes/a.txt", "list/a", "build.sh"),
    *("cart.txt", "cast.txt", ".venv/pyvenv.cfg", ".venv/bin/activate", "-rf.txt", "a;b c.txt"),
    *("old Report.py", "docs/fill.py", "docs/twice.py", "list/twice.py"),
]
REFUSED = (
    "usage: tool {0} [-h] [--to {{json,table}}]\n"
    "tool {0}: error: argument --to: invalid choice: '{1}' (choose from 'json', 'table')"
).format


def make_programs(folder, programs):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in programs.split():
        Path(folder, name).touch(0o755)


@pytest.fixture
def shop(tmp_path):
    folder = tmp_path / "shop"
    for name in FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    make_programs(tmp_path / "bin", PROGRAMS + " xsltproc")
    make_programs(folder, "deploy.sh")
    make_programs(folder / "tools", "mkreport")
    make_programs(folder / ".venv/bin", "tabulate")
    make_programs(folder / "node_modules/.bin", "semver")
    scripts = dict.fromkeys(["build", "lint", "test:unit", "dev"], "true")
    (folder / "package.json").write_text(json.dumps({"scripts": scripts}))
    (folder / "Makefile").write_text("release:\n\ttrue\nclean:\n\ttrue\n")
    (folder / "justfile").write_text("serve:\n\ttrue\n")
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for step in (
        "init -qb main",
        "commit -q --allow-empty -m a",
        "branch feature/login",
        "branch fix-12",
        "tag v1.2",
        "update-ref refs/remotes/origin/tax HEAD",
        "remote add origin ../origin.git",
    ):
        subprocess.run([*git, *step.split()], cwd=folder, check=True)
    return folder


def near(folder, command, code=1, error="", **told):
    environment = {"PATH": str(folder.parent / "bin"), "HOME": str(folder.parent)}
    environment |= {f"shell {name}": text for name, text in told.items()}
    run = Run(command, code, error, cwd=str(folder))
    found = candidates(Workspace(str(folder)), run, environment=environment)
    return next((it.suggestion.text for it in found if it.suggestion.source == NEAR_NAME), None)


def rows(text):
    pairs = (line.strip().partition(" => ") for line in text.strip().splitlines())
    return [(command, fix or None) for command, _, fix in pairs]


NOT_FOUND = rows("""
    gti status => git status
    gti stauts => git status
    got status => git status
    sl -l => ls -l
    LS => ls
    dokcer ps => docker ps
    pyhton3 -V => python3 -V
    pyhton -V => python3 -V
    python -V => python3 -V
    gti add . && gti commit => git add . && git commit
    cd docs && mkae => cd docs && make
    CI=1 sudo mkae => CI=1 sudo make
    gi tstatus => git status
    g it log => git log
    GTI = 1 => GTI=1
    NAME ="a b" => NAME="a b"
    GTI == 1
    GTI = 1 + 2
    cd.. => cd ..
    ls-la => ls -la
    gitstatus => git status
    xslptroc a => xsltproc a
    tabulate a => source .venv/bin/activate && tabulate a
    tabluate a => source .venv/bin/activate && tabulate a
    cat a | tabulate => cat a | .venv/bin/tabulate
    semver 1 => npx semver 1
    deploy.sh prod => ./deploy.sh prod
    mkreport a => tools/mkreport a
    deplyo.sh => ./deploy.sh
    ./delpoy.sh => ./deploy.sh
    ./deploy => ./deploy.sh
    ./report
    jq .
    rg x
    yarn
    pnpm install
    pipx list
    gt
    python2 a.py
    docker-compose up
    vmi a
    mr -rf docs
    gti reset --hard
""")


@pytest.mark.parametrize("with_text", [True, False])
def test_a_program_that_was_not_found(shop, with_text):
    def hint(command):
        absent = [it for it in command.split() if it not in [*PROGRAMS.split(), "cd", "docs", "a"]]
        name = next(it for it in absent if it not in ("&&", "|", "CI=1"))
        return near(shop, command, 127, f"bash: {name}: command not found" if with_text else "")

    assert [(command, hint(command)) for command, _ in NOT_FOUND] == NOT_FOUND


RUN_FOR_REAL = rows("""
    cd dcos => cd docs
    cd Docs/ => cd docs/
    cd scr/shpo => cd src/shop
    cd ~/shpo/docs => cd ~/shop/docs
    cd 'my notes' => cd 'My Notes'
    cd src && cat shop/crat.py => cd src && cat shop/cart.py
    cat READM.md requirments.txt => cat README.md requirements.txt
    cat readme.md => cat README.md
    cat README => cat README.md
    cat compose.yml => cat compose.yaml
    cat 'a;b c.tx' => cat 'a;b c.txt'
    wc -l < reprot.py => wc -l < report.py
    grep TODO reprot.py => grep TODO report.py
    source venv/bin/activate => source .venv/bin/activate
    cp README.md dcos/ => cp README.md docs/
    touch dcos/new.md => touch docs/new.md
    git add reprot.py => git add report.py
    git checkout mian => git checkout main
    git checkout master => git checkout main
    git switch feature/lgoin => git switch feature/login
    git log mian..fix-12 => git log main..fix-12
    git push orign main => git push origin main
    git push origin mian => git push origin main
    git show 1.2 => git show v1.2
    git merge tax => git merge origin/tax
    git show 1.3
    git stahs => git stash
    git log --onelien => git log --oneline
    git log -oneline => git log --oneline
    make relaese => make release
    ls \u2013la => ls -la
    git log \u2013oneline \u2013n 1 => git log --oneline -n 1
    find . \u2013name x => find . -name x
    grep \u2013n TODO report.py => grep -n TODO report.py
    wc -l My Notes/a.txt => wc -l 'My Notes/a.txt'
    cat old Report.py READM.md => cat 'old Report.py' README.md
    python3 fill.py -v => python3 docs/fill.py -v
    python3 twice.py
    cat fill.py
    cat test1.py
    cat test_a.py
    cat app.js
    cat .env
    cat cat.txt
    cat rf.txt
    cd reprot.py
    ls dist
    ls build
    mkdir docs
    rm nothere.txt
    rm reprot.py
    rmdir lsit
    echo a > dcos/guide.md
    git checkout fix-13
    git checkout feature/search
    git checkout reprot.py
    git branch -d feature/lgoin
    git push -f origin mian
    git push -d origin feature/lgoin
    make claen
    make docs/x
""")


@pytest.mark.parametrize("language", ["en", "de", "no text"])
def test_words_that_a_real_program_blames(shop, language):
    def hint(command):
        variables = os.environ | {"HOME": str(shop.parent), "LANGUAGE": language}
        variables["LC_ALL"] = "C.UTF-8"
        done = subprocess.run(
            ["bash", "-c", command], cwd=shop, env=variables, capture_output=True, text=True
        )
        assert done.returncode, command
        return near(shop, command, done.returncode, "" if language == "no text" else done.stderr)

    assert [(command, hint(command)) for command, _ in RUN_FOR_REAL] == RUN_FOR_REAL


@pytest.mark.parametrize(
    ("command", "error", "fix"),
    [
        ("npm run biuld", 'npm error Missing script: "biuld"', "npm run build"),
        ("npm run test-unit", "", "npm run test:unit"),
        ("npm biuld", 'Unknown command: "biuld"', "npm run build"),
        ("npm tset", 'Unknown command: "tset"\nDid you mean this?\n  npm set # Set', "npm test"),
        ("git add.", "", "git add ."),
        ("ls \u201ca b\u201d", "ls: cannot access '\u201ca': No such file", 'ls "a b"'),
        ("git commit -m \u201cdone\u201d", "nothing to commit, working tree clean", None),
        ("pytest tset_b.py::test_a", "", "pytest test_b.py::test_a"),
        ("python -m src.shop.crat", "No module named src.shop.crat", "python -m src.shop.cart"),
        ("python -m src.shop.cart", "No module named 'yaml'", None),
        ("yarn lnit", 'error Command "lnit" not found.', "yarn lint"),
        ("just sevre", "error: Justfile does not contain recipe `sevre`", "just serve"),
        ("npm run build", "src/a.ts: Cannot find module 'built'", None),
        ("npm run biuld --prefix web", 'npm error Missing script: "biuld"', None),
        ("npm install semvre", "npm error 404 'semvre@*' is not in this registry.", None),
        ("pip install reprot.py", "No such file or directory: 'reprot.py'", None),
        (
            "pip install -r requirments.txt",
            "ERROR: Could not open requirements file: No such file or directory: 'requirments.txt'",
            "pip install -r requirements.txt",
        ),
        ("docker imgaes", "docker: unknown command: docker imgaes", "docker images"),
        ("go mod tdy", "go mod: unknown command\nRun 'go help mod' for usage.", "go mod tidy"),
        ("tool --shrot", "error: unknown option `shrot'\n  -s, --short  be brief", "tool --short"),
        ("tool --short", "invalid use of --short\n  --short  be brief\n  --shorts  no", None),
        ("tool export --to JSON", REFUSED("export", "JSON"), "tool export --to json"),
        ("tool export --to parquet", REFUSED("export", "parquet"), None),
        ("tool tables --to parquet", REFUSED("tables", "parquet"), None),
        ("cat reprot.py b.py", "reprot.py: No such file\nb.py: No such file", None),
        ("docker logs dcos", "Error: No such container: dcos", None),
        ("gcc a.c && ./deplyo.sh", "", None),
        *advice.CHOICES.values(),
    ],
)
def test_tasks_and_choices(shop, command, error, fix):
    assert near(shop, command, 1, error) == fix


def test_what_was_used_before_settles_a_tie_and_vouches_for_a_rare_program(shop):
    assert near(shop, "cat cat.txt", history="vi cart.txt") == "cat cart.txt"
    assert near(shop, "deploi", 127, names="deploy deplou") is None
    assert near(shop, "deploi", 127, names="deploy deplou", history="deploy") == "deploy"
    assert near(shop, "xsltprc", 127) is None
    assert near(shop, "xsltprc", 127, history="xsltproc a.xml") == "xsltproc"


def test_no_program_that_the_tables_know_is_taken_for_a_slip(shop):
    known = {*names.EVERYDAY_PROGRAMS.split(), *names.OTHER_PROGRAMS.split()} - {"python"}
    assert {name for name in known - set(PROGRAMS.split()) if near(shop, name, 127)} == set()


def test_an_empty_folder_and_a_run_judged_by_its_text_get_nothing(shop):
    (shop.parent / "empty").mkdir()
    assert near(shop.parent / "empty", "npm run build") is None
    assert candidates(Workspace(str(shop)), Run("cd dcos", 1, cwd=str(shop))) == []


def test_a_crowded_folder_is_not_listed(shop, monkeypatch):
    listed, listdir = [], os.listdir
    monkeypatch.setattr("learn_tui.core.here.disk._CROWDED_BYTES", -1)
    monkeypatch.setattr(os, "listdir", lambda path: listed.append(path) or listdir(path))
    assert near(shop, "cat reprot.py requirments.txt") == "cat report.py requirements.txt"
    assert near(shop, "cd Docs") == "cd docs"
    assert near(shop, "cat cat.txt") is None
    assert str(shop) not in listed


def test_a_task_that_only_one_folder_of_the_project_has(shop):
    for folder, scripts in (("web", "bundle serve"), ("admin", "serve")):
        (shop / folder).mkdir()
        package = {"scripts": dict.fromkeys(scripts.split(), "true")}
        (shop / folder / "package.json").write_text(json.dumps(package))
    (shop / "docs/Makefile").write_text("html:\n\ttrue\n")

    assert near(shop, "npm run bundle") == "cd web && npm run bundle"
    assert near(shop, "make html", 2) == "cd docs && make html"
    assert near(shop, "npm run serve") is None
    assert near(shop, "npm run build") is None
    assert near(shop.parent, "npm run build") is None
