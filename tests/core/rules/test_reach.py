"""One example, and the other shapes that its mistake takes."""

import json
import re

import pytest

from learn_tui.core.rules.apply import Failure, apply_rule
from learn_tui.core.rules.describe import describe
from learn_tui.core.rules.generalise import learn_rule
from learn_tui.core.rules.identity import rule_id
from learn_tui.data.wordings import SAME_FAULTS


def upstream(branch, remote="origin"):
    said = f"fatal: The current branch {branch} has no upstream branch.\nTo push it, use\n\n"
    return f"{said}    git push --set-upstream {remote} {branch}\n"


NO_MATCH = "zsh: no matches found: {}".format
NOT_FOUND = "bash: {}: command not found".format
DENIED = "bash: {}: Permission denied".format
NO_FOLDER = "mkdir: cannot create directory ‘{}’: {}".format
IS_FOLDER = "cp: -r not specified; omitting directory '{}'".format
LOCKED = "E: Could not open lock file /var/lib/{} - open (13: Permission denied)".format
BSD_SED = 'sed: 1: "{}": {}'.format
DIRTY = "error: your local changes would be overwritten by {0}.\nfatal: {0} failed".format
UNSTAGED = "error: cannot rebase: You have unstaged changes.\nerror: Please commit or stash them."
NO_REF = "error: pathspec '{}' did not match any file(s) known to git".format
NO_FILE = "cannot open '{}': No such file or directory\n".format
NO_END = "find: missing argument to `-exec'"
NO_KEY = "Traceback (most recent call last):\nKeyError: '{}'".format
NO_OPTION = "usage: a.py [-h] {{dump,check}} ...\na.py: error: unrecognized arguments: {}".format
NO_FIELDS = "cut: you must specify a list of bytes, characters, or fields"

# Under each example (command, error, fix, exit code) stand failures, and what they are to get.
FAMILIES = {
    ("git push", upstream("tax"), "git push -u origin tax", 128): [
        ("git push", upstream("vat", "mine"), "git push -u mine vat"),
        ("git push", upstream("fix(vat)"), "git push -u origin 'fix(vat)'"),
        ("git -c a=b -C web push", upstream("vat"), "git -c a=b -C web push -u origin vat"),
        ("command git push", upstream("vat"), "command git push -u origin vat"),
        ("nocorrect git push", upstream("vat"), "nocorrect git push -u origin vat"),
    ],
    ("git -C web push", upstream("tax"), "git -C web push -u origin tax", 128): [
        ("git push", upstream("vat"), "git push -u origin vat"),
    ],
    ("./go.sh", DENIED("./go.sh"), "chmod +x go.sh && ./go.sh", 126): [
        ("bin/a.sh x", DENIED("bin/a.sh"), "chmod +x bin/a.sh && bin/a.sh x"),
        ("../a.sh", DENIED("../a.sh"), "chmod +x ../a.sh && ../a.sh"),
        ("~/a.sh", DENIED("/home/dev/a.sh"), "chmod +x ~/a.sh && ~/a.sh"),
    ],
    ("python a.py dump --dry_run", NO_OPTION("--dry_run"), "python a.py dump --dry-run", 2): [
        ("python a.py dump --max_age 5", NO_OPTION("--max_age 5"), "python a.py dump --max-age 5"),
        ("python a.py check --dry_run", NO_OPTION("--dry_run"), None),
    ],
    ("cut -d, 2 a.csv", NO_FIELDS, "cut -d, -f2 a.csv", 1): [
        ("cut -d: 14 users", NO_FIELDS, "cut -d: -f14 users"),
        ("cut -d, b.csv", NO_FIELDS, None),
    ],
    ("make package", "VERSION is required", "make package VERSION=2", 2): [
        ("make publish", "VERSION is required", "make publish VERSION=2"),
        ("make publish", "TOKEN is required", None),
    ],
    ("bin/seed", "no database. Run ./bin/init first.", "./bin/init && bin/seed", 1): [
        ("bin/report a", "no database. Run ./bin/init first.", "./bin/init && bin/report a"),
        ("bin/report a", "no database. Run ./bin/restore first.", None),
    ],
    ("up", upstream("tax"), "git push -u origin tax", 128): [
        ("up", upstream("vat", "mine"), "git push -u mine vat"),
    ],
    (
        "sed -i s/a/b/ LICENSE",
        BSD_SED("LICENSE", "invalid command code L"),
        "sed -i '' s/a/b/ LICENSE",
        1,
    ): [
        ("sed -i 2d Pipfile", BSD_SED("Pipfile", "extra characters"), "sed -i '' 2d Pipfile"),
        (
            "ls | xargs -n 1 sed -i 2d",
            BSD_SED("t.c", "undefined label"),
            "ls | xargs -n 1 sed -i '' 2d",
        ),
        ("sed -i '' k a.c", BSD_SED("k", "invalid command code k"), None),
        ("sed k a.c", BSD_SED("k", "invalid command code k"), None),
    ],
    (r"find . -exec cp {} b \;", IS_FOLDER("./a"), r"find . -exec cp -r {} b \;", 1): [
        ("cp c d", IS_FOLDER("c"), "cp -r c d"),
    ],
    ("cp a b", IS_FOLDER("a"), "cp -r a b", 1): [
        ("cp c z; cp d z", IS_FOLDER("c") + "\n" + IS_FOLDER("d"), "cp -r c z; cp -r d z"),
        ("cp c.txt z && cp d z", IS_FOLDER("d"), "cp c.txt z && cp -r d z"),
    ],
    ("gerp a b", NOT_FOUND("gerp"), "grep a b", 127): [
        ("gerp a c | gerp -v d", NOT_FOUND("gerp"), "grep a c | grep -v d"),
        (
            "find . -exec gerp a {} +",
            "find: ‘gerp’: No such file or directory",
            "find . -exec grep a {} +",
        ),
        ("mkae && gerp a b", NOT_FOUND("mkae"), None),
    ],
    ("mkae a && mkae b", NOT_FOUND("mkae"), "make a && make b", 127): [
        ("mkae -j4", NOT_FOUND("mkae"), "make -j4"),
    ],
    ("apt remove jq", LOCKED("dpkg/lock"), "sudo apt remove jq", 100): [
        (
            "apt update && apt show fd && apt upgrade",
            "E: Unable to lock directory /var/lib/apt/\n" + LOCKED("apt/lock"),
            "sudo apt update && apt show fd && sudo apt upgrade",
        ),
        ("apt install nope", "E: Unable to locate package nope", None),
    ],
    ("mkdir /opt/a", NO_FOLDER("/opt/a", "Permission denied"), "sudo mkdir /opt/a", 1): [
        (
            "mkdir /srv/b && mkdir c && mkdir /srv/d",
            NO_FOLDER("/srv/b", "Permission denied"),
            "sudo mkdir /srv/b && mkdir c && sudo mkdir /srv/d",
        ),
    ],
    ("pip install a[x]", NO_MATCH("a[x]"), "pip install 'a[x]'", 1): [
        (
            "pip install b[y] c d[z] e/*.whl",
            NO_MATCH("b[y]"),
            "pip install 'b[y]' c 'd[z]' e/*.whl",
        ),
        (
            "pip wheel b[y] && pip install .[z]",
            NO_MATCH("b[y]"),
            "pip wheel 'b[y]' && pip install '.[z]'",
        ),
        ("poetry add b[y]", NO_MATCH("b[y]"), "poetry add 'b[y]'"),
        ("pip install out/*.tar.gz", NO_MATCH("out/*.tar.gz"), None),
        ("cat log[0-9]", NO_MATCH("log[0-9]"), None),
    ],
    ("git add [id]/a.ts [id]/b.ts", NO_MATCH("[id]/a.ts"), 'git add "[id]/a.ts" "[id]/b.ts"', 1): [
        ("git diff x/[slug].ts", NO_MATCH("x/[slug].ts"), 'git diff "x/[slug].ts"'),
        (
            "git add a/[b] c a/(d)/e '[f]' [g]",
            NO_MATCH("a/[b]"),
            """git add "a/[b]" c "a/(d)/e" '[f]' "[g]\"""",
        ),
    ],
    ("find . -name *.c", NO_MATCH("*.c"), "find . -name '*.c'", 1): [
        ("find . -iname *.h -o -name *.o", NO_MATCH("*.h"), "find . -iname '*.h' -o -name '*.o'"),
        ("find lib* -name a", NO_MATCH("lib*"), None),
    ],
    ("scp box:*.log .", NO_MATCH("box:*.log"), "scp 'box:*.log' .", 1): [
        ("scp *.log box:", NO_MATCH("*.log"), None),
    ],
    ("sudo echo a > /etc/a", DENIED("/etc/a"), "echo a | sudo tee /etc/a > /dev/null", 1): [
        ("echo 'b c' >>/etc/b", DENIED("/etc/b"), "echo 'b c' | sudo tee -a /etc/b > /dev/null"),
        ("sudo cat b > /etc/b", DENIED("/etc/b"), "sudo cat b | sudo tee /etc/b > /dev/null"),
        ("cat <<E > /etc/b\nb\nE", DENIED("/etc/b"), "cat <<E | sudo tee /etc/b > /dev/null\nb\nE"),
        ("./b.sh > log", DENIED("./b.sh"), None),
        ("echo b > no/b", "bash: no/b: No such file or directory", None),
    ],
    ("echo a >> /etc/a", DENIED("/etc/a"), "echo a | sudo tee --append /etc/a", 1): [
        ("ls | sort > /etc/b", DENIED("/etc/b"), "ls | sort | sudo tee /etc/b"),
    ],
    ("echo 1 > /sys/a", DENIED("/sys/a"), 'sudo bash -c "echo 1 > /sys/a"', 1): [
        ("echo 'b c' >> /sys/b", DENIED("/sys/b"), "sudo bash -c \"echo 'b c' >> /sys/b\""),
        ("echo $b > /sys/b", DENIED("/sys/b"), None),
    ],
    ("ls > a", "zsh: file exists: a", "ls >| a", 1): [
        ("date -u > b", "zsh: file exists: b", "date -u >| b"),
    ],
    ("./ship.sh staging", DENIED("./ship.sh"), "chmod +x ship.sh && ./ship.sh staging", 126): [
        ("./save.sh", DENIED("./save.sh"), "chmod +x save.sh && ./save.sh"),
        ("./save.sh all", "", "chmod +x save.sh && ./save.sh all"),
    ],
    ("./a.sh", "env: ‘sh\\r’: No such file or directory", "dos2unix a.sh && ./a.sh", 127): [
        (
            "./b.sh",
            "zsh: ./b.sh: bad interpreter: /bin/sh^M: no such file",
            "dos2unix b.sh && ./b.sh",
        ),
        ("./b.rb", "env: ‘ruby’: No such file or directory", None),
    ],
    ("git cherry-pick a1", DIRTY("cherry-pick"), "git stash && git cherry-pick a1", 128): [
        ("git revert b2", DIRTY("revert"), "git stash && git revert b2"),
        ("git fetch && git rebase", UNSTAGED, "git fetch && git stash && git rebase"),
        ("git -C web rebase dev", UNSTAGED, "git -C web stash && git -C web rebase dev"),
        ("git rebase dve", "fatal: invalid upstream 'dve'", None),
    ],
    ("python a.py", NO_KEY("DB_URL"), "export DB_URL=dev && python a.py", 1): [
        ("flask run", NO_KEY("DB_URL"), "export DB_URL=dev && flask run"),
        ("flask run", NO_KEY("PORT"), None),
    ],
    ("python a.py", NO_KEY("DB_URL"), "source .env && python a.py", 1): [
        ("python b.py", NO_KEY("PORT"), "source .env && python b.py"),
        ("python b.py", NO_KEY("name"), None),
    ],
    ("git checkout master", NO_REF("master"), "git checkout main", 1): [
        ("git rebase master", "fatal: invalid upstream 'master'", "git rebase main"),
        ("git branch -d master", "error: branch 'master' not found", None),
    ],
    ("git checkout v2", NO_REF("v2"), "git fetch && git checkout v2", 1): [
        ("git checkout fix/tax", NO_REF("fix/tax"), "git fetch && git checkout fix/tax"),
        ("git commit a.py", NO_REF("a.py"), None),
    ],
    ("mv a b/", "mv: cannot move 'a' to 'b/': Not a directory", "mkdir -p b && mv a b/", 1): [
        (
            "cp c d/",
            "cp: cannot create regular file 'd/': Not a directory",
            "mkdir -p d && cp c d/",
        ),
    ],
    ("cat my a.md", NO_FILE("my") + NO_FILE("a.md"), "cat 'my a.md'", 1): [
        ("cat our b.md", NO_FILE("our") + NO_FILE("b.md"), "cat 'our b.md'"),
        ("cat a.md b.md", NO_FILE("a.md") + NO_FILE("b.md"), None),
    ],
    ("python json.tool", NO_FILE("json.tool"), "python -m json.tool", 2): [
        ("python http.server", NO_FILE("http.server"), "python -m http.server"),
        ("python gone.py", NO_FILE("gone.py"), None),
    ],
    ("find . -exec cat {} ;", NO_END, r"find . -exec cat {} \;", 1): [
        ("find a -exec wc {} ;", NO_END, r"find a -exec wc {} \;"),
    ],
    ("git tag v1", "致命错误：标签 'v1' 已存在", "git tag -f v1", 128): [
        ("git tag beta", "致命错误：标签 'beta' 已存在", "git tag -f beta"),
        ("git tag a..b", "致命错误：'a..b' 不是一个有效的标签名称。", None),
    ],
    ("git push", "致命错误：当前分支tax没有对应的上游分支。", "git push -u origin tax", 128): [
        ("git push", "致命错误：当前分支vat没有对应的上游分支。", "git push -u origin vat"),
    ],
    ("rm a", "rm: невозможно удалить «a»: Это каталог", "rm -r a", 1): [
        ("rm b", "rm: невозможно удалить «b»: Это каталог", "rm -r b"),
        ("rm b", "rm: невозможно удалить «b»: Отказано в доступе", None),
    ],
}
CASES = [(example, *case) for example, cases in FAMILIES.items() for case in cases]


def taught(command, error, fix, exit_code=1):
    return json.loads(json.dumps(learn_rule(command, error, exit_code, fix)))


@pytest.mark.parametrize(("example", "command", "error", "fix"), CASES, ids=[it[1] for it in CASES])
def test_one_example_reaches_its_kind_and_no_further(example, command, error, fix):
    answer = apply_rule(taught(*example), Failure(command, error, example[-1]))
    assert (answer and answer.fix) == fix


def test_a_global_option_or_an_unread_argument_makes_no_second_rule():
    push, there, *_ = FAMILIES
    assert rule_id(taught(*push)) == rule_id(taught(*there))
    lines = ("./a.sh", "./a.sh prod")
    rules = [taught(line, DENIED("./a.sh"), f"chmod +x a.sh && {line}", 126) for line in lines]
    assert rule_id(rules[0]) == rule_id(rules[1])


def test_a_rerouted_redirection_is_described():
    rule = taught("echo a > /etc/a", DENIED("/etc/a"), "echo a | sudo tee /etc/a")
    assert describe(rule) == "… > <file> → … | sudo tee <file>"


@pytest.mark.parametrize("fault", SAME_FAULTS)
def test_each_wording_fits_its_sample(fault):
    assert all(re.search(each, sample.lower()) for each, sample in SAME_FAULTS[fault].items())
