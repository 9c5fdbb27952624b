"""Every released function and class is still where it was, and takes the calls that it took."""

import importlib
import subprocess
import sys
from functools import reduce
from itertools import takewhile
from pathlib import Path

import pytest
from public_names import parameters


def broken_calls(released, today):
    def positional(written):
        return [word.rstrip("=") for word in takewhile(lambda word: word[0] != "*", written)]

    faults = []
    if positional(today)[: len(positional(released))] != positional(released):
        faults.append("positional parameters differ")
    for word in released:
        if word != "*" and word not in today and f"{word}=" not in today:
            faults.append(f"{word} is gone or required")
    for word in today:
        if word[0] != "*" and word[-1] != "=" and word not in released:
            faults.append(f"{word} is required")
    return faults


@pytest.mark.parametrize(
    "listing", sorted(Path(__file__).parent.glob("names-*.txt")), ids=lambda path: path.stem
)
def test_released_names_take_their_released_calls(listing):
    lines = listing.read_text().splitlines()
    assert len(lines) > 769
    faults = {}
    for module, name, *released in map(str.split, lines):
        try:
            thing = reduce(getattr, name.split("."), importlib.import_module(f"learn_tui.{module}"))
        except (ImportError, AttributeError) as error:
            if error.name != "onnxruntime":  # optional, and not built for every Python
                faults[module, name] = [str(error)]
            continue
        if broken := broken_calls(released, parameters(thing)):
            faults[module, name] = broken
    assert faults == {}


@pytest.mark.parametrize(
    "today, breaks",
    [
        ("a b= * c=", False),
        ("a= b= d= * c= e=", False),
        ("b= a * c=", True),
        ("a b * c=", True),
        ("a b=", True),
        ("a b= * c= e", True),
    ],
)
def test_a_change_that_breaks_a_call_is_seen(today, breaks):
    assert bool(broken_calls(["a", "b=", "*", "c="], today.split())) == breaks


@pytest.mark.parametrize(
    "statement",
    [
        "import learn_tui.core.fixes.rule as old; from learn_tui.core.rules import rule as new",
        "from learn_tui.core import shell as old; from learn_tui.core.cmdline import parse as new",
        "import learn_tui.app.hooks.shell_hint as old, learn_tui.core.shells.answers as new",
        "from learn_tui.core.fixes.pairing import Fix as old, PairedFix as new",
    ],
)
def test_an_old_path_gives_the_same_object_in_a_fresh_process(statement):
    done = subprocess.run([sys.executable, "-c", f"{statement}; assert old is new"])
    assert done.returncode == 0
