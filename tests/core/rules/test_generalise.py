import json
import shlex
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learn_tui.core.cmdline.destructive import is_destructive
from learn_tui.core.cmdline.parse import split_commands
from learn_tui.core.rules.alignment import is_prose
from learn_tui.core.rules.apply import Failure, apply_rule
from learn_tui.core.rules.describe import describe, describe_error
from learn_tui.core.rules.generalise import learn_rule
from learn_tui.core.rules.identity import rule_id, sharpened
from learn_tui.core.rules.own_advice import own_advice

CASES = Path(__file__).parents[3] / "benchmarks/cases"
FAMILIES = defaultdict(list)
# The unseen set stays a measure, so no test asks the engine to fit it.
for path in sorted(set(CASES.glob("fixes-*.jsonl")) - {CASES / "fixes-unseen.jsonl"}):
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        FAMILIES[f"{path.stem} {row['family']}"].append(row)
# What the engine says where that is not the recorded fix, so that any change to it shows.
KNOWN_MISSES = {
    # The error is worded otherwise.
    "mv b.md c.md notes/": None,
    "git stash pip --index": None,
    "git merge --no-ff fix/a": None,
    # The example held too little.
    "git zzzzz.": "git zzzzz .",
    'tr a-z A-Z "b c.txt"': None,
    "sleep 0.2sec": None,
    "PORT = 8080": None,
    "date > out": None,
    "git worktree add ../x -b topic old": None,
    # The options come in another order.
    "git log -3 README.md -p": "git log -p -3 README.md",
    "git clean -d": "git clean -f -d",
    # The example's error offered no word, so only this one's own advice answers.
    "npm run lnt -- --fix": None,
    "npm run buld": None,
    "npm run fromat -- --check": None,
}

NO_UPSTREAM = "fatal: The current branch {} has no upstream branch."
NO_MODULE = (
    "Traceback (most recent call last):\n  File \"a.py\"\nModuleNotFoundError: No module named '{}'"
)
NO_PARENT = "mkdir: cannot create directory ‘{}’: No such file or directory"


def taught(command, output, fix, exit_code=1):
    return json.loads(json.dumps(learn_rule(command, output, exit_code, fix)))


def fix_by(rule, command, output="", exit_code=1):
    answer = apply_rule(rule, Failure(command, output, exit_code))
    return answer and answer.fix


def push_rule(branch="cart"):
    return taught("git push", NO_UPSTREAM.format(branch), f"git push -u origin {branch}", 128)


@pytest.mark.parametrize("family", FAMILIES)
def test_one_recorded_example_answers_its_family_and_nothing_else(family):
    teach, *rows = FAMILIES[family]
    rule = taught(teach["command"], teach["output"], teach["fix"], teach["exit_code"])
    for row in [teach, *rows]:
        fix = fix_by(rule, row["command"], row["output"], row["exit_code"])
        expected = KNOWN_MISSES.get(row["command"], row["fix"])
        assert shlex.split(fix or "") == shlex.split(expected or "")


def test_each_known_miss_is_a_recorded_case_that_is_missed():
    rows = (row for family in FAMILIES.values() for row in family)
    missed = {r["command"] for r in rows if KNOWN_MISSES.get(r["command"], r["fix"]) != r["fix"]}
    assert missed == set(KNOWN_MISSES)


@pytest.mark.parametrize(
    "line",
    [
        "cd app && {} 2>&1 | tail -5",
        "sudo {}; ls",
        "CI=1 {} > /dev/null",
        "(cd 'my app' && {})",
        "ls\n{}\nls",
    ],
)
def test_a_rule_finds_its_command_in_a_longer_line(line):
    rule = taught("mkdir a/b", NO_PARENT.format("a/b"), "mkdir -p a/b")
    fix = fix_by(rule, line.format('mkdir "x y/z"'), NO_PARENT.format("x y/z"))
    assert fix == line.format('mkdir -p "x y/z"')


def test_what_surrounded_the_example_is_not_learned():
    wrapped = taught("cd app && mkdir a/b 2>&1 | tail -3", NO_PARENT.format("a/b"), "mkdir -p a/b")
    assert rule_id(wrapped) == rule_id(taught("mkdir c/d", NO_PARENT.format("c/d"), "mkdir -p c/d"))


def test_only_the_end_of_a_chain_need_be_typed_again():
    rule = taught("git add . && git push", NO_UPSTREAM.format("a1"), "git push -u origin a1", 128)
    assert rule_id(rule) == rule_id(push_rule())


def test_the_error_says_which_command_of_a_chain_to_prepare_for():
    error = "error: failed to push some refs to '../a.git'"
    rule = taught("git push", error, "git pull && git push")
    assert fix_by(rule, "git add . && git push", error) == "git add . && git pull && git push"
    rule = taught("git add a", "fatal: not a git repository", "git init && git add a")
    assert not fix_by(rule, "git status && git add b", "fatal: not a git repository")


def test_every_operand_with_the_mistake_is_mended():
    error = "touch: cannot touch '{}': No such file or directory\n"
    rule = taught('touch "a b/c.md"', error.format("a b/c.md"), 'mkdir -p "a b"; touch "a b/c.md"')
    output = "".join(map(error.format, ["d/e.py", "f/g.py", "f/h.py"]))
    line = "touch d/e.py here/i.py f/g.py f/h.py"
    assert fix_by(rule, line, output) == f"mkdir -p d f; {line}"


def test_an_error_in_other_words_counts_when_it_asks_for_the_same_option():
    rule = taught("git rm a", "error: this file has changes staged in the index", "git rm -f a")
    assert fix_by(rule, "git rm b", "error: local edits\n(use -f to force it)") == "git rm -f b"
    assert not fix_by(rule, "git rm b", "error: local edits")
    assert not fix_by(rule, "git rm", "usage: git rm\n  use -f to force it")


def test_a_name_that_starts_with_a_dash_is_told_from_a_wrong_option():
    error = "rm: invalid option -- '{}'"
    rule = taught("rm -old", error.format("o"), "rm -- -old")
    assert fix_by(rule, "rm -f -tmp.txt", error.format("t")) == "rm -f -- -tmp.txt"
    assert not fix_by(rule, "rm -z a", error.format("z"))


def test_one_misspellings_answer_is_not_given_for_another():
    error = "Missing script: 'buld'\nDid you mean this?\n  npm run build # the script"
    rule = taught("npm run buld", error, "npm run build")
    assert not fix_by(rule, "npm run deploy", "Missing script: 'deploy'")


def test_an_option_stays_beside_the_word_that_it_explains():
    error = "ERROR: file or directory not found: {}"
    rule = taught("pytest test_a", error.format("test_a"), "pytest -k test_a")
    assert fix_by(rule, "pytest -q test_b", error.format("test_b")) == "pytest -q -k test_b"
    assert not fix_by(rule, "pytest gone.py", error.format("gone.py"))


def test_words_are_joined_with_the_examples_kind_of_quote():
    error = "awk: line 2: missing } near end of file"
    rule = taught("awk {print $1}", error, "awk '{print $1}'")
    assert fix_by(rule, "awk {print $2}", error) == "awk '{print $2}'"


def test_an_operand_can_become_a_redirection():
    error = "tr: extra operand ‘{}’"
    rule = taught("tr A B in.txt", error.format("in.txt"), "tr A B < in.txt")
    assert fix_by(rule, "tr -d X 'a b.c'", error.format("a b.c")) == "tr -d X < 'a b.c'"


def test_a_word_that_the_error_offered_must_be_offered_again():
    error = "merge: {0} - not something we can merge\nDid you mean this?\n\torigin/{0}"
    rule = taught("git merge dev", error.format("dev"), "git merge origin/dev")
    assert fix_by(rule, "git merge nav", error.format("nav")) == "git merge origin/nav"
    assert not fix_by(rule, "git merge nav", error.format("nav").partition("\n")[0])


def test_a_word_from_the_error_must_resemble_the_misspelt_one():
    error = "usage: t [-h] [--batch N] [--out D]\nt: error: unrecognized arguments: {}"
    rule = taught("t --bacth", error.format("--bacth"), "t --batch")
    assert fix_by(rule, "t --btach", error.format("--btach")) == "t --batch"
    assert not fix_by(rule, "t --epochs", error.format("--epochs"))


def test_a_warning_is_not_the_error():
    error = "a.c: undefined reference to `sin'"
    rule = taught("cc a.c", f"ld: a.o: warning: not read-only\n{error}", "cc a.c -lm")
    assert fix_by(rule, "cc b.c", error) == "cc b.c -lm"


def test_a_preparing_step_goes_ahead_of_the_whole_pipeline():
    rule = taught("python a.py", NO_MODULE.format("rich"), "pip install rich\npython a.py")
    fix = fix_by(rule, "cd x && cat in | python3 b.py", NO_MODULE.format("numpy"))
    assert fix == "cd x && pip install numpy\ncat in | python3 b.py"
    assert not fix_by(rule, "true || python b.py", NO_MODULE.format("numpy"))


def test_a_rule_about_a_redirection_holds_for_any_program_but_only_there():
    error = "bash: {}: No such file or directory"
    rule = taught("date > a/b", error.format("a/b"), "mkdir -p a && date > a/b")
    assert fix_by(rule, "ls >c/d", error.format("c/d")) == "mkdir -p c && ls >c/d"
    assert not fix_by(rule, "cd c/d", error.format("cd: c/d"))


def test_a_piece_of_a_word_still_expands():
    error = "touch: cannot touch '{}': No such file or directory"
    rule = taught("touch a/b", error.format("a/b"), "mkdir -p a && touch a/b")
    fix = fix_by(rule, 'touch "$OUT/x y/z"', error.format("$OUT/x y/z"))
    assert fix == 'mkdir -p "$OUT/x y" && touch "$OUT/x y/z"'


@pytest.mark.parametrize("name", ["a;touch b", "$(touch b)", "a && b", "x|y", "a>b", "*"])
def test_text_from_an_error_stays_one_word(name):
    rule = taught("python a.py", NO_MODULE.format("rich"), "pip install rich && python a.py")
    assert fix_by(rule, "python b.py", NO_MODULE.format(name)) == (
        f"pip install {shlex.quote(name)} && python b.py"
    )


@pytest.mark.parametrize("name", ["--index-url=x", "[REDACTED]", "./local"])
def test_text_from_an_error_that_is_no_name_is_not_used(name):
    rule = taught("python a.py", NO_MODULE.format("rich"), "pip install rich && python a.py")
    assert not fix_by(rule, "python b.py", NO_MODULE.format(name))


def test_a_constant_stays_with_the_value_that_it_was_for():
    rule = taught("python a.py", NO_MODULE.format("cv2"), "pip install opencv && python a.py")
    assert (
        fix_by(rule, "python b.py", NO_MODULE.format("cv2")) == "pip install opencv && python b.py"
    )
    assert not fix_by(rule, "python b.py", NO_MODULE.format("numpy"))


def test_a_second_example_frees_a_rule_from_the_first_ones_file():
    error = "cat: {}: No such file or directory"
    one, two = (taught(f"cat {n}", error.format(n), f"cat conf/{n}") for n in ("a.ini", "b.ini"))
    assert rule_id(one) == rule_id(two)
    assert not fix_by(one, "cat c.ini", error.format("c.ini"))
    assert fix_by(sharpened(one, two), "cat c.ini", error.format("c.ini")) == "cat conf/c.ini"


def test_a_bare_verdict_is_no_kind_of_error():
    output = "# shop\npackage shop: build constraints exclude all Go files\nFAIL\tshop\nFAIL"
    rule = taught("go test ./a", output, "go test -tags=slow ./a")
    assert not fix_by(rule, "go test ./b", "--- FAIL: TestCart\nFAIL\nFAIL\tshop")
    assert fix_by(rule, "go test -run X ./b", output) == "go test -tags=slow -run X ./b"


@pytest.mark.parametrize(
    "output",
    ["zsh: command not found: gti", "sh: 1: gti: not found", "fish: Unknown command: gti", ""],
)
def test_shells_word_one_error_differently(output):
    rule = taught("gti status", "bash: line 1: gti: command not found", "git status", 127)
    assert fix_by(rule, "gti log", output, 127) == "git log"


def test_without_error_text_only_a_plain_mistake_is_answered():
    assert not fix_by(push_rule(), "git push", "", 128)
    assert not fix_by(taught("rm build", "", "rm -r build"), "rm dist")
    assert fix_by(taught("git stauts", "", "git status"), "git stauts -s") == "git status -s"
    script = taught("./a.sh", "", "chmod +x ./a.sh && ./a.sh", 126)
    assert fix_by(script, "./b.sh 1", "", 126) == "chmod +x ./b.sh && ./b.sh 1"
    assert not fix_by(script, "./b.sh 1", "", 1)
    assert not fix_by(taught("python -m a.py", "", "python -m a"), "python b.py")


def test_a_secret_is_carried_over_or_there_is_no_rule():
    error = "error: unknown option '--tokn'"
    rule = taught("deploy --tokn=[REDACTED]", error, "deploy --token=[REDACTED]")
    assert fix_by(rule, "deploy --tokn=abc x", error) == "deploy --token=abc x"
    assert not fix_by(rule, "deploy --tokn=[REDACTED]", error)
    assert taught("deploy", "error: no token", "deploy --token [REDACTED]") is None


@pytest.mark.parametrize(
    "advice",
    [
        "use bun instead",
        "Check the VPN",
        "git push needs an upstream first",
        "don't push from here",
        "run `git pull`, then push",
        "Zuerst den Branch anlegen.",
        "# nothing",
    ],
)
def test_prose_teaches_nothing(advice):
    assert taught("git push", "fatal: no", advice) is None


@pytest.mark.parametrize(
    "fix",
    ["git commit -m 'use the new one'", "CI=1 npm i", "git add .", "echo it is done > a", "A=1"],
)
def test_a_command_is_not_prose(fix):
    assert not is_prose(fix, "git push")


def test_the_readable_form():
    assert describe(push_rule()) == "git push → git push -u origin <branch>"
    assert describe_error(push_rule()) == NO_UPSTREAM.format("…")
    assert rule_id(push_rule()) == rule_id(push_rule("fix/nav-2"))


@pytest.mark.parametrize(
    ("command", "fix", "typo"),
    [
        ("gti status", "git status", True),
        ("git stauts", "git status", True),
        ("cat READM.md", "cat README.md", True),
        ("python a.py", "python3 a.py", False),
        ("git branch -d x", "git branch -D x", False),
        ("rm x", "rm -r x", False),
        ("npm i", "bun i", False),
    ],
)
def test_typos_are_told_from_other_mistakes(command, fix, typo):
    assert taught(command, "", fix, 127 if command[:3] != fix[:3] else 1)["typo"] is typo


@pytest.mark.parametrize(
    ("command", "output", "fix"),
    [
        (
            "git brnach -a",
            "git: 'brnach' is bad\nThe most similar command is\n\tbranch",
            "git branch -a",
        ),
        ("git sta", "git: 'sta' is bad\nThe most similar commands are\n\tstatus\n\tstash", None),
        (
            "x --verbos",
            "bad '--verbos'\n tip: a similar argument exists: '--verbose'",
            "x --verbose",
        ),
        ("git push -q", "fatal: no\n\n    git push -u origin a\n", "git push -u origin a -q"),
        ("git push", "fatal: no\n    git push origin a\nor\n    git push origin b", None),
        ("git push", "fatal: no\n    git push <name>", None),
        ("git push", "fatal: no\n    git push origin a; touch b", None),
        ("git push", "remote:   git push --force", None),
        ("git commit", 'nothing added (use "git add" to track)', None),
        ("python a.py", "NameError: name 'prnt' is not defined. Did you mean: 'print'?", None),
    ],
)
def test_a_programs_own_advice_counts_when_it_names_one_replacement(command, output, fix):
    advice = own_advice(Failure(command, output, 1))
    assert (advice and advice.fix) == fix


def test_destructive_fixes_are_told_from_harmless_ones():
    risky = [
        "rm -rf a",
        "git push --force",
        "ls && sudo make",
        "git reset --hard",
        "git branch -D a",
    ]
    safe = ["mkdir -p a", "tar -xf a.tar", "git commit -m 'rm -rf'", "git reset --soft HEAD"]
    assert [line for line in risky + safe if is_destructive(line)] == risky


WORDS = st.sampled_from(
    ["git", "a", "a/b.py", "b.py", "'x y'", "-f", "-m", "-xz", "--", "--k=v", "5", "*.c", "''", "."]
)
LINES = st.lists(WORDS, min_size=1, max_size=5).map(lambda words: " ".join(["tool", *words]))


@given(LINES, LINES, LINES)
def test_a_rule_reproduces_its_own_example(command, fix, said):
    output = f"error: cannot use {said}"
    rule = taught(command, output, fix)
    if rule:
        assert shlex.split(fix_by(rule, command, output)) == shlex.split(fix)
        assert "→" in describe(rule)


@given(st.text(max_size=40))
def test_no_error_text_adds_a_command(text):
    fix = fix_by(push_rule(), "git push", NO_UPSTREAM.format(text), 128)
    assert not fix or [len(command.words) for command in split_commands(fix)] == [5]


@given(st.text(max_size=30), st.text(max_size=60), st.text(max_size=30))
def test_any_text_gives_a_rule_that_can_be_stored_or_none(command, output, fix):
    rule = learn_rule(command, output, 1, fix)
    assert rule is None or rule_id(json.loads(json.dumps(rule))) == rule_id(rule)


@pytest.mark.parametrize("fix", ["git log --oneline", "git log -3 main"])
def test_what_was_changed_beside_a_mistyped_program_is_no_part_of_the_rule(fix):
    error = "bash: gti: command not found"
    rule = learn_rule("gti log", error, 127, fix)
    assert apply_rule(rule, Failure("gti status -s", error, 127)).fix == "git status -s"
    assert apply_rule(rule, Failure("gti log", error, 127)).fix == fix
