"""Every name in the table of programs does, in the real code, what its roles say."""

import pytest

from learn_tui.core.capture.pairing import Pairer
from learn_tui.core.capture.repair import repairs
from learn_tui.core.cmdline.destructive import is_destructive
from learn_tui.core.cmdline.failure import is_failure
from learn_tui.core.cmdline.launchers import with_launched
from learn_tui.core.cmdline.parse import program_of, split_commands
from learn_tui.core.cmdline.programs import with_role
from learn_tui.core.cmdline.roles import steps_of
from learn_tui.core.cmdline.run import Run
from learn_tui.core.cmdline.word_forms import essence, subcommand_at
from learn_tui.core.output.causes import CHECK, MISTAKE, causes_of
from learn_tui.core.output.complaint import Complaint
from learn_tui.core.output.error_text import ErrorText
from learn_tui.core.review.distractors import wrong_fixes
from learn_tui.core.rules.alignment import is_prose
from learn_tui.data.programs import (
    GLOBAL_OPTIONS,
    LAUNCHERS,
    OPTIONS,
    PROGRAMS,
    SUBCOMMANDS,
    WRAPPERS,
)

ENTRIES = PROGRAMS + SUBCOMMANDS + OPTIONS


def step(line):
    return steps_of(line)[-1]


def cause(line, output=""):
    return causes_of(line, output, 1)[0]


def mends(failed, output, passed):
    return repairs(step(failed), step(passed), Complaint(output, 1, steps_of(failed)))


def prepares_silent_failure(line):
    pairer = Pairer()
    pairer.feed(Run("./serve", 1, run_key="a"))
    pairer.feed(Run(line, 0))
    return bool(pairer.feed(Run("./serve", 0))) and step(line).stages


def as_any_shell(line):
    return ErrorText(line).text


def takes_bare_letters(line):
    program, letters, *_ = line.split()
    options = wrong_fixes(line, "", line.replace(f" {letters}", f" z{letters}"))
    return any(it.startswith(f"{program} {letters[:-1]}v{letters[-1]}") for it in options)


# What each role means, as a question about a sample.
MEANINGS = {
    "look": lambda line: step(line).looks and not step(line).has_subcommands,
    "filter": lambda line: step(line).filters,
    "trim": lambda line: essence(line) == "make",
    "question": lambda line: not is_failure(Run(line, 1)),
    "print": lambda line: not is_failure(Run(f"grep a b && {line}", 1)),
    "filler": lambda line: program_of(f"{line}; make") == "make" and not step(line).stages,
    "staging": lambda line: program_of(f"{line}; make") == "make" and step(line).stages,
    "change-folder": prepares_silent_failure,
    "edit": lambda line: step(line).edits,
    "edit-in-place": lambda line: step(f"{line} -i").edits and not step(line).edits,
    "file-tool": lambda line: step(line).handles_files,
    "destroy": is_destructive,
    "elevate": is_destructive,
    "forced-by-f": lambda line: is_destructive(f"{line} -f") and not is_destructive(line),
    "bare-letters": takes_bare_letters,
    "two-verbs": lambda line: cause(line).label == f"{line} (exit 1)",
    "interpreter": lambda line: "-m tool" in cause(f"{step(line).program} -m tool").label,
    "shell": lambda line: as_any_shell(f"{line.split()[0]}: oops") == "sh: oops",
    "fault-first": lambda line: as_any_shell(f"{line.split()[0]}: bad: a") == "sh: a: bad",
    "prepare": lambda line: step(line).prepares,
    "check": lambda line: cause(line).kind == CHECK,
    "build": lambda line: cause(line).kind == CHECK and cause(f"{line}_index.py").kind == MISTAKE,
    "look-verb": lambda line: step(line).looks,
    "list-verb": lambda line: step(line).looks and not step(f"{line} a").looks,
    "git-question": lambda line: not is_failure(Run(line, 1)),
    "run-verb": lambda line: cause(line).label == f"{line} (exit 1)",
    "package-verb": lambda line: cause(line).kind == MISTAKE,
    "destroy-verb": is_destructive,
    "remove-verb": lambda line: not mends("tool make web", f"failed, see `{line}`", line),
    "detour-verb": lambda line: not mends("tool make web", "", line),
    "ask-option": lambda line: step(line).asks_for_help,
    "chatter-option": lambda line: not mends("tool go", "it broke", line),
    "narrow-option": lambda line: not mends("tool go", "", line),
    "check-option": lambda line: cause(line).kind == CHECK,
    "destroy-option": is_destructive,
}


@pytest.mark.parametrize(("names", "roles", "sample"), ENTRIES)
def test_each_name_plays_its_roles(names, roles, sample):
    lines = [sample.format(name.lstrip("*")) for name in names.split()]
    assert [(it, role) for it in lines for role in roles.split() if not MEANINGS[role](it)] == []


@pytest.mark.parametrize("role", MEANINGS)
def test_an_unlisted_name_has_no_role(role):
    names, _, sample = next(entry for entry in ENTRIES if role in entry[1].split())
    assert not MEANINGS[role](sample.format("--other" if names[0] == "-" else "other"))


def test_an_interpreter_with_a_capital_opens_no_sentence():
    assert not is_prose("Rscript plot.R", "./plot.R")
    assert is_prose("Rename plot.R", "./plot.R")


def test_a_misspelt_role_is_an_error():
    with pytest.raises(KeyError):
        with_role("chekc")


@pytest.mark.parametrize("name", WRAPPERS)
def test_a_wrapper_runs_the_rest_of_its_line(name):
    sample = WRAPPERS[name][-1]
    assert sample.startswith(name)
    assert step(sample.format("make all")).words == ("make", "all")


@pytest.mark.parametrize(
    ("line", "output", "kind"),
    [
        ("cargo nextest run", "error: test run failed", CHECK),
        ("terraform validate", "", CHECK),
        ("vendor/bin/phpstan analyse", "", CHECK),
        ("./scripts/build.sh", "", CHECK),
        ("make build-docs", "", CHECK),
        ("python run_tests.py", "", CHECK),
        ("python build_index.py", "", MISTAKE),
        ("terraform validate --al", "Error: flag provided but not defined: -al", MISTAKE),
        ("cargo nextest run", "error: no such command: `nextest`", MISTAKE),
        ("pip install pytest", "error: externally-managed-environment", MISTAKE),
    ],
)
def test_what_counts_as_a_check(line, output, kind):
    assert cause(line, output).kind == kind
    assert Complaint(output, 1, steps_of(line)).is_check == (kind == CHECK)


@pytest.mark.parametrize("name", LAUNCHERS)
def test_a_launcher_starts_part_of_its_line(name):
    command = split_commands(LAUNCHERS[name][-1].format("make all"))[-1]
    assert [word.value for word in with_launched(command)[-1].words] == ["make", "all"]


@pytest.mark.parametrize("name", GLOBAL_OPTIONS)
def test_the_value_of_a_global_option_is_no_subcommand(name):
    for option in GLOBAL_OPTIONS[name].split():
        assert subcommand_at([name, option, "api", "--quiet", "push"]) == 4
