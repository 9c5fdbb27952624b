"""Each case teaches one fix, and then fails in a folder where that fix may or may not fit."""

import os
import subprocess

import pytest
from command_line import data, learn
from stores import captured

from learn_tui.core.cmdline.run import Run
from learn_tui.core.here.claim import Claim, MisfitError
from learn_tui.core.here.fit import check_fit
from learn_tui.core.here.view import look_at
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.rules.apply import Failure
from learn_tui.core.suggest.fitting import GUESSED
from learn_tui.core.suggest.suggest import suggest

NO_MODULE = "ModuleNotFoundError: No module named '{}'".format
VENV = """
mkdir -p .venv/bin .venv/lib/python3.12/site-packages/tabulate
touch .venv/pyvenv.cfg .venv/bin/activate .venv/bin/tabulate .venv/bin/python; chmod +x .venv/bin/*
"""
REPOSITORY = """
git init -q -b main; git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m a
git branch nav; git remote add origin .; git fetch -q; git checkout -q -b pay
"""
PLACE = """
mkdir -p docs web/node_modules/.bin empty; touch app.py README.md run.sh
touch web/node_modules/.bin/semver
echo '{"scripts": {"build": "x"}}' > web/package.json; echo 'test:' > Makefile
echo 'serve:' > justfile; touch ok.sh; chmod +x ok.sh
"""


def prepare(script):
    subprocess.run(["sh", "-ec", script], check=True)


@pytest.fixture
def environment(home):
    (home / "bin").mkdir()
    programs = "git npm npx make just python pip rm cp cat mkdir chmod touch gcc docker tar node"
    for name in programs.split():
        (home / "bin" / name).touch(0o755)
    return {"PATH": str(home / "bin"), "HOME": str(home), "MODE": "dev"}


def fit(environment, failed, fix, error="", exit_code=1, *, foreign=False, taught=""):
    claim = Claim(Failure(failed, error, exit_code), fix, taught or fix, foreign=foreign)
    try:
        check_fit(claim, look_at(os.getcwd(), environment, failed, seconds=60))
    except MisfitError as misfit:
        return f"no: {misfit}"
    return claim.fix


def table(text):
    return [[part.strip() for part in line.split(" | ")] for line in text.strip().split("\n")]


FITS = """
npm run build | cd web && npm run build
npm run build | npm --prefix web run build
nmp run build | npm run build
cd web && npm build | cd web && npm run build
cd web && semver 1 | cd web && npx semver 1
make tests | make test
just serv | just serve
python app | python app.py
tabulate a | source .venv/bin/activate && tabulate a
./run.sh | chmod +x run.sh && ./run.sh
run.sh | ./run.sh
./a | gcc app.py -o a && ./a
cd out | mkdir -p out && cd out
mkdir docs2/a | mkdir -p docs2/a
mkdir docs && cd docs | mkdir -p docs && cd docs
cp README.md | cp README.md copy.md
cp app.py out/a | mkdir out && cp app.py out/a
sort app.py -o out/a | mkdir out && sort app.py -o out/a
rm docs | rm -r docs
cat READM.md | cat README.md
git add docs/app.py | git add app.py
node app.py --log=new.md | node app.py --log new.md
git checkout cart | git checkout -b cart
git checkout -b nav | git checkout nav
git push origin master | git push origin main
git push | git push -u origin HEAD
git branch -d pay | git checkout main && git branch -d pay
git push | git checkout -b other && git push -u origin other
python app.py | MODE=test python app.py
node a | nvm use && node a
vaultctl open | vaultctl open --unlock
"""
MISFITS = """
npm run build | cd api && npm run build | there is no folder api
npm run lint | cd web && npm run lint | there is no script lint
npm run build | cd empty && npm run build | there is no package.json
npm build | npm run build | there is no package.json
make | make -C empty | there is no makefile
make tset | make check | there is no target check
just serv | just start | there is no recipe start
python main | python main.py | there is no file main.py
git add docs/gone.md | git add gone.md | there is no file gone.md
cat gone.md.txt | cat gone.md | there is no file gone.md
cat old-gone.md | cat gone.md | there is no file gone.md
python app.py | cd docs && python app.py | there is no file app.py
pip install | pip install -r requirements.txt | there is no file requirements.txt
go.sh | ./go.sh | there is no file ./go.sh
./ok.sh | chmod +x ok.sh && ./ok.sh | ok.sh is executable already
make | source .env && make | there is no file .env
npm i | bun install | bun is not installed
make | sudo make | sudo is not installed
cd dcos | mkdir -p dcos && cd dcos | the folder docs exists
cd dcos | mkdir dcos && cd dcos | the folder docs exists
. v/bin/on | mkdir -p v/bin && . v/bin/on | there is no v/bin/on
cat out/a | mkdir out && cat out/a | there is no out/a
cd out/a | mkdir -p out && cd out/a | there is no out/a
mkdir dcos/api | mkdir -p dcos/api | the folder docs exists
mkdir docs | mkdir -p docs | docs exists already
rm gone | rm -r gone | there is no folder gone
git checkout mian | git checkout -b mian | the branch main exists
git checkout nav | git checkout -b nav | the branch nav exists already
git checkout -b cart | git checkout cart | there is no branch cart
git push origin main2 | git push origin trunk | there is no branch trunk
git push | git push origin HEAD:develop | the current branch is pay, not develop
git pull | git pull origin nav | which origin lacks
git push | git pull --rebase && git push | has no upstream to pull from
git rebase | git rebase nav | the example's branch, nav
git status | git init && git status | a git repository already
git commit | git commit -m 'add tax' | it repeats add tax
git commit | git add app.py && git commit | it repeats app.py
make test | kill 4242 && make test | it repeats 4242
docker run a | docker rm 3f2a9c1d && docker run a | it repeats 3f2a9c1d
python app.py | export MODE=dev && python app.py | MODE has that value already
"""
MENDED = """
git push | git push -u origin nav | git push -u origin pay
git push | git push -u fork nav | git push -u origin pay
git push origin | git push --set-upstream origin nav | git push --set-upstream origin pay
git -C docs push | git -C docs push -u origin nav | git -C docs push -u origin pay
gp | gp -u origin nav | gp -u origin pay
python app.py | . venv/bin/activate && python app.py | . .venv/bin/activate && python app.py
"""


def test_what_fits_what_does_not_and_what_is_put_in(project, environment):
    prepare(PLACE + VENV + REPOSITORY)
    assert {fit(environment, *case) for case in table(FITS)} == {fix for _, fix in table(FITS)}
    answers = [(fit(environment, failed, fix), want) for failed, fix, want in table(MISFITS)]
    assert [it for it, want in answers if not (it.startswith("no: ") and want in it)] == []
    assert [fit(environment, *case[:2]) for case in table(MENDED)] == [
        it[2] for it in table(MENDED)
    ]


NO_HEADER = "a.c:1:10: fatal error: {}: No such file or directory".format
NO_PATHSPEC = "fatal: pathspec 'a/NEWS' did not match any files"
NOT_GZIP = "gzip: stdin: not in gzip format"


def no_files(*names):
    return "\n".join(f"cat: {name}: No such file or directory" for name in names)


@pytest.mark.parametrize(
    ("failed", "fix", "error", "objection"),
    [
        ("python a", "PYTHONPATH=lib python a", NO_MODULE("shop"), ""),
        ("python a", "PYTHONPATH=inc:$PWD/lib python a", NO_MODULE("tax.rates"), ""),
        ("python a", "PYTHONPATH=$ELSEWHERE python a", NO_MODULE("rich"), ""),
        ("python a", "PYTHONPATH=a.tar.xz python a", NO_MODULE("rich"), ""),
        ("python a", "PYTHONPATH=lib python a", NO_MODULE("rich"), "no module rich in lib"),
        ("python a", "PYTHONPATH=src python a", NO_MODULE("shop"), "no module shop in src"),
        ("python a", 'export PYTHONPATH="lib:$PYTHONPATH"; python a', NO_MODULE("x"), "module x"),
        ("docker run a", "docker run -e PYTHONPATH=/app a", NO_MODULE("rich"), ""),
        ("gcc a.c", "gcc -Iinc a.c", NO_HEADER("pay.h"), ""),
        ("gcc a.c", "gcc -I$ELSEWHERE a.c", NO_HEADER("gone.h"), ""),
        ("gcc a.c", "gcc -Iinc a.c", NO_HEADER("gone.h"), "no gone.h in inc"),
        ("gcc a.c", "gcc -I inc a.c", "fatal error: 'gone.h' file not found", "no gone.h in inc"),
        ("node a", "NODE_PATH=lib node a", "Cannot find module 'tax'", ""),
        ("node a", "NODE_PATH=lib node a", "Cannot find module 'koa'", "no module koa in lib"),
        ("gcc a.c", "gcc a.c -lm", "undefined reference to `log10f'", ""),
        ("gcc a.c", "gcc a.c -lm", "undefined reference to `login'", "not in the library -lm"),
        ("python a", ". ./.env && python a", "KeyError: 'DB_URL'", ""),
        ("python a", ". ./.env && python a", "KeyError: 'SMTP_HOST'", "does not set SMTP_HOST"),
        ("python a", ". ./all.sh && python a", "KeyError: 'SMTP_HOST'", ""),
        ("python a", ". ./.env && . ./all.sh && python a", "KeyError: 'SMTP_HOST'", ""),
        ("cat < ~/x/a", "mkdir ~/x && cat < ~/x/a", "", "whether or not its folder is made"),
        ("cat > ~/x/a", "mkdir ~/x && cat > ~/x/a", "", ""),
        ("make up", "make -f ci.mk up", "", ""),
        ("make down", "make -f ci.mk down", "", "there is no target down"),
        ("cat a/lib", "cat lib", no_files("a/lib"), ""),
        ("cat a/NEWS", "cat NEWS", no_files("a/NEWS"), "there is no file NEWS"),
        ("git add a/NEWS", "git add NEWS", NO_PATHSPEC, "there is no file NEWS"),
        ("git checkout o/nav", "git checkout nav", "pathspec 'o/nav' did not match", ""),
        ("node up.js", "node up", no_files("up.js"), "there is no file up"),
        ("sh up.sh", "make -f ci.mk up", no_files("up.sh"), ""),
        ("cat n gone.md", "cat -n gone.md", no_files("n", "gone.md"), "no file gone.md"),
        ("cat n ci.mk", "cat -n ci.mk", no_files("n"), ""),
        ("cp .env a/NEWS", "cp .env NEWS", no_files("a/NEWS"), ""),
        ("cat my list", "cat 'my list'", no_files("my", "list"), ""),
        ("cat no list", "cat 'no list'", no_files("no", "list"), "no file no list"),
        ("cat -e no list", "cat -e 'no list'", no_files("list"), ""),
        ("tar xzf a.tar.xz", "tar xf a.tar.xz", NOT_GZIP, ""),
        ("tar xzf page.tgz", "tar xf page.tgz", NOT_GZIP, "page.tgz holds plain text"),
        ("./lib", "chmod +x ./lib && ./lib", "zsh: permission denied: ./lib", "is a folder"),
        ("cd lib", "chmod +x lib && cd lib", "cd: permission denied: lib", ""),
    ],
)
def test_a_fix_must_find_what_was_missed(project, environment, failed, fix, error, objection):
    prepare(
        "mkdir -p lib/tax inc; touch lib/shop.py inc/pay.h 'my list'; tar cf a.tar.xz inc\n"
        "echo '<html>Not found</html>' > page.tgz; echo up: > ci.mk; echo '. ./more' > all.sh\n"
        "printf '# SMTP_HOST=a\\r\\n\\r\\nexport A=a DB_URL=b\\r\\n' > .env"
    )
    answer = fit(environment, failed, fix, error)
    assert answer.startswith("no: ") and objection in answer if objection else answer == fix


def test_the_error_gives_a_value_its_reason(project, environment):
    prepare(REPOSITORY + "git remote add fork .")
    fix = "git push -u origin nav"
    assert fit(environment, "git push", fix, "use: git push -u fork nav") == "git push -u fork nav"
    assert fit(environment, "make", "kill 4242 && make", "held by 4242") == "kill 4242 && make"


def test_npx_fetches_nothing_by_a_name_that_was_only_typed(project, environment):
    assert "npx would fetch it" in fit(environment, "htpo", "npx htpo", taught="npx semver 1")
    assert fit(environment, "degit a", "npx degit a", taught="npx degit b") == "npx degit a"


def test_an_upstream_is_set_for_the_current_branch(project, environment):
    prepare(REPOSITORY)
    fix = "git branch --set-upstream-to=origin/{0} {0} && git pull".format
    assert fit(environment, "git pull", fix("nav")) == "no: there is no branch origin/pay"
    prepare("git fetch -q")
    assert fit(environment, "git pull", fix("nav")) == fix("pay")


def test_an_address_stays_in_its_project(project, environment):
    fix = "DB=postgres://shop python app.py"
    assert fit(environment, "python app.py", fix) == fix
    assert "it repeats" in fit(environment, "python app.py", fix, foreign=True)


def test_the_venv_must_have_what_is_missing(project, environment):
    prepare(VENV)
    activated = "source .venv/bin/activate && {}".format
    assert "lacks rich" in fit(environment, "python a", activated("python a"), NO_MODULE("rich"))
    assert "htop is not installed" in fit(environment, "htop", activated("htop"), exit_code=127)


def hint(environment, command, error="", exit_code=1, **more):
    return suggest(Workspace(), Run(command, exit_code, error, **more), (), environment)


def test_an_earlier_push_is_repeated_for_the_current_branch(project, environment):
    prepare(REPOSITORY)
    captured("git push", "", exit_code=128, correction="git push -u origin nav")
    assert hint(environment, "git push", exit_code=128).text == "git push -u origin pay"
    elsewhere = hint(environment, "git push", exit_code=128, cwd="/not/on/this/machine")
    assert elsewhere.text == hint(None, "git push", exit_code=128).text == "git push -u origin nav"
    prepare("git config branch.pay.remote origin")
    assert hint(environment, "git push", exit_code=128) is None
    prepare("git checkout -q --detach")
    assert hint(environment, "git push", exit_code=128) is None


def test_an_active_venv_is_not_activated(project, environment):
    prepare(VENV)
    fix = "source .venv/bin/activate && python bug.py"
    captured("python bug.py", "", correction=fix)
    assert hint(environment, "python bug.py").text == fix
    assert hint(environment | {"VIRTUAL_ENV": str(project / ".venv")}, "python bug.py") is None


def teach_install():
    captured("python a.py", NO_MODULE("shoptool"), correction="pip install shoptool && python a.py")


def test_a_venv_that_has_the_module_is_activated_instead(project, environment):
    prepare(VENV + "mkdir src")
    teach_install()
    found = hint(environment, "cd src && python b.py", NO_MODULE("tabulate"))
    assert found.text == "source .venv/bin/activate && cd src && python b.py"


@pytest.mark.parametrize(
    ("module", "files", "package", "caution"),
    [
        ("yaml", {}, "pyyaml", ""),
        ("requests", {}, "requests", ""),
        ("shoptool", {}, "shoptool", ""),
        ("acme", {}, "acme", GUESSED),
        ("acme", {"requirements.txt": "\ufeff# acme\r\nPython_Acme>=2\r\n"}, "Python_Acme", ""),
        ("acme", {"pyproject.toml": '[project]\ndependencies = ["a[b]", "acme~=1"]'}, "acme", ""),
        ("acme", {"pyproject.toml": '[tool.poetry.dependencies]\npyacme = "1"'}, "pyacme", ""),
        ("acme", {"pyproject.toml": '[project]\nkeywords = ["acme"]'}, "acme", GUESSED),
        ("cv2", {"requirements.txt": "opencv-python-headless"}, "opencv-python-headless", ""),
        ("acme", {"acme.py": ""}, None, ""),
        ("tkinter", {}, None, ""),
    ],
)
def test_a_package_is_named_by_the_project_or_the_table(
    project, environment, module, files, package, caution
):
    teach_install()
    for name, text in files.items():
        (project / name).write_text(text)
    found = hint(environment, "python b.py", NO_MODULE(module))
    if package:
        assert (found.text, found.caution) == (f"pip install {package} && python b.py", caution)
        assert caution in found.hint
    else:
        assert not found or "pip" not in found.text
    told = hint(environment, "python b.py", NO_MODULE(module), actor="claude")
    assert told == (None if caution else found)


def test_only_suggest_here_looks_and_debug_says_why(project):
    error = "make: *** No targets specified and no makefile found.  Stop."
    captured("make", error, exit_code=2, correction="cd build && make")
    ask = ("suggest", "make", "--error", error)
    assert data(*ask)["suggestion"] == "cd build && make"
    assert data(*ask, "--here")["suggestion"] is None
    assert "because: there is no folder build" in learn(*ask, "--here", "--debug").stderr
