import pytest

from learn_tui.core.capture.pairing import Pairer
from learn_tui.core.capture.repair import repairs
from learn_tui.core.cmdline.roles import steps_of
from learn_tui.core.cmdline.run import Run
from learn_tui.core.output.complaint import Complaint


@pytest.mark.parametrize(
    ("failed", "exit_code", "error", "passed", "mends"),
    [
        ("status", 127, "status: command not found", "git status", True),
        ("src/", 126, "bash: src/: Is a directory", "cd src/", True),
        ("copy a b", 127, "copy: command not found", "cp a b", True),
        ("git mv a b", 128, "fatal: not under version control", "mv a b", True),
        ("python a.js", 1, "NameError: name 'console' is not defined", "node a.js", True),
        ("gzip a", 2, "gzip: a is a directory -- ignored", "tar czf a.tgz a", True),
        ("bash a.sh", 1, "it broke", "sh a.sh", False),
        ("./a.sh", 127, "./a.sh: bad interpreter: /bin/sh^M", "dos2unix a.sh", False),
    ],
)
def test_another_program_may_be_the_fix(failed, exit_code, error, passed, mends):
    complaint = Complaint(error, exit_code, steps_of(failed))
    assert repairs(steps_of(failed)[0], steps_of(passed)[0], complaint) == mends


def test_an_edit_that_cures_line_endings_prepares_for_the_retry():
    pairer, cure = Pairer(), r"sed -i 's/\r$//' a.sh"
    pairer.feed(Run("./a.sh", 127, "zsh: ./a.sh: bad interpreter: /bin/sh^M: no file", run_key="a"))
    pairer.feed(Run(cure, 0))
    assert [it.correction for it in pairer.feed(Run("./a.sh", 0))] == [f"{cure} && ./a.sh"]


@pytest.mark.parametrize(("passed", "mends"), [("npm run lint", True), ("npm run build", False)])
def test_an_offered_subcommand_mends_only_with_the_offered_operand(passed, mends):
    error = 'Unknown command: "lint"\nDid you mean one of these?\n  npm link\n  npm run lint'
    complaint = Complaint(error, 1, steps_of("npm lint"))
    assert repairs(steps_of("npm lint")[0], steps_of(passed)[0], complaint) == mends


@pytest.mark.parametrize(("passed", "mends"), [("cut -f2 a.csv", True), ("cut -f2 b.md", False)])
def test_a_number_survives_as_an_options_value(passed, mends):
    failed = steps_of("cut 2 a.csv")
    complaint = Complaint("cut: you must specify a list of bytes, characters, or fields", 1, failed)
    assert repairs(failed[0], steps_of(passed)[0], complaint) == mends
