import pytest

from learn_tui.core.courses.catalogue import Catalogue
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes.slip_or_gap import judge
from learn_tui.core.suggest.starter_examples import examples
from learn_tui.data.ideas import IDEAS, MENDED_BY

NO_FILE, NO_MODULE = "No such file or directory", "ModuleNotFoundError: No module named 'rich'"
SLIPS = [
    ("gti status", "gti: command not found", "git status"),
    ("sl", "sl: command not found", "ls"),
    ("kubectl get pdos", 'the server doesn\'t have a resource type "pdos"', "kubectl get pods"),
    ("git comit -m a", "git: 'comit' is not a git command.", "git commit -m a"),
    ("gits tatus", "gits: command not found", "git status"),
    ("cat notes.txt", f"cat: notes.txt: {NO_FILE}", "cat docs/notes.md"),
    ("cd api", f"cd: api: {NO_FILE}", "cd ../api"),
    ("cd api", f"cd: api: {NO_FILE}", "cd ~/code/shop && cd api"),
    ("make", "make: *** No targets specified and no makefile found.  Stop.", "make -C build"),
    ("git log", "fatal: not a git repository", "cd shop && git log"),
    ("npm test", "npm error code ENOENT", "npm --prefix web test"),
    ("docker compose up", "no configuration file: not found", "docker compose -f ops/c.yml up"),
    ("./gradlew build", f"./gradlew: {NO_FILE}", "../gradlew build"),
    ("python a.py", NO_MODULE, "source .venv/bin/activate && python a.py"),
    ("python3 a.py", NO_MODULE, ".venv/bin/python a.py"),
    ("pytest", "pytest: command not found", "uv run pytest"),
    ("node a.js", "SyntaxError: Unexpected token '?'", "nvm use 20 && node a.js"),
    ("git fetch", "fatal: Could not resolve host: a.example", "git fetch --all"),
    ("curl a.example", "curl: (28) Connection timed out", "sleep 5; curl a.example"),
    ("htop", "htop: command not found", "sudo apt install htop && htop"),
    ("git checkout mian", "error: pathspec 'mian' did not match any file(s)", "git checkout main"),
    ("ssh wbe1", "ssh: Could not resolve hostname wbe1", "ssh web1"),
    ("docker logs api", "Error: No such container: api", "docker logs shop-api-1"),
    ("kill 4312", "kill: (4312) - No such process", "kill 5977"),
    ("npm start", "Error: listen EADDRINUSE: address already in use", "kill 412 && npm start"),
]


@pytest.mark.parametrize(("command", "error", "fix"), SLIPS)
def test_a_slip(command, error, fix):
    assert judge(command, error, fix).is_slip


@pytest.mark.parametrize(
    ("command", "error", "fix", "proposition"),
    [
        ("git push", "The current branch a has no upstream branch.", "", "git/upstream"),
        ("mkdir a/b", f"mkdir: a/b: {NO_FILE}", "mkdir -p a/b", "shell/parent-folders"),
        ("rm old", "rm: cannot remove 'old': Is a directory", "rm -rf old", "shell/recursive"),
        ("ship it", "a stage must be given", "ship it --stage test", ""),
        ("ship it", "no credentials", "ship login && ship it", ""),
    ],
)
def test_a_gap(command, error, fix, proposition):
    assert judge(command, error, fix)[:2] == (False, proposition)


@pytest.mark.parametrize("slug", MENDED_BY)
def test_a_fix_names_the_proposition_behind_it(slug):
    command, fix = MENDED_BY[slug][1]
    assert judge(command, "it failed", fix).proposition == slug
    assert not judge(fix, "it failed", f"{fix} --verbose").proposition
    assert Catalogue(Workspace()).find(slug)[1]


def test_every_starter_gap_has_a_proposition_or_an_idea_in_words():
    bare = [it.name for it in examples().values() if it.kind == "gap" and not it.proposition]
    assert sorted(" ".join(IDEAS.values()).split()) == sorted(bare)
