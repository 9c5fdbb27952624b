"""The starter examples in `data/starter/`, and the rules that the engine learns from them.

A hook loads this only when the index has no rules yet for the program that failed.
"""

import json
import os
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from ...data.starter import archives, compilers, files, git, node, python, shell, systems
from ..cmdline.parse import split_commands
from ..cmdline.word_forms import family
from ..rules.generalise import learn_rule
from ..rules.rule import Rule
from .starter import ANY_PROGRAM, DATA_FOLDER, ID_PREFIX, Conditions

TOPICS = (shell, files, archives, git, python, node, compilers, systems)
RECORDINGS = os.path.join(DATA_FOLDER, "recorded.jsonl")
FIRST, SECOND, UNLIKE = "first", "second", "unlike"


class StarterExample(NamedTuple):
    """An entry of a table in `data/starter/`. `data/README.md` explains each field."""

    name: str
    folder: tuple[str, ...]
    kind: Literal["slip", "gap"]
    first: tuple[str, str]
    second: tuple[str, str]
    proposition: str = ""
    unlike: tuple[str, ...] = ()
    written: tuple[tuple[str, int, str, str], ...] = ()
    also: tuple[str, ...] = ()
    any_value: bool = False

    when: str = ""
    unless: str = ""
    says: str = ""
    starts: str = ""
    present: str = ""
    absent: str = ""
    branch: str = ""
    script: str = ""
    variable: str = ""
    platform: str = ""
    people_only: bool = False
    in_fish: tuple[str, ...] = ()

    recorded: bool = True
    shells: tuple[str, ...] = ("bash",)
    setup: tuple[str, ...] = ()
    lacks: str = ""
    in_venv: bool = False
    unprivileged: bool = False
    try_fix: bool = True

    @property
    def id(self) -> str:
        return ID_PREFIX + self.name

    @property
    def programs(self) -> set[str]:
        if ANY_PROGRAM in self.also:
            return {ANY_PROGRAM}
        return {family(split_commands(self.first[0])[0].program), *self.also}

    @property
    def conditions(self) -> Conditions:
        return Conditions(*(getattr(self, name) for name in Conditions._fields))


class StarterCase(NamedTuple):
    example: str
    role: str
    origin: str
    """The shell in which it was recorded, or `written:` and the system whose wording it gives."""
    command: str
    exit_code: int
    output: str


@cache
def examples() -> dict[str, StarterExample]:
    entries: Iterator[tuple[str, Any, Any]] = (
        (name, topic.FOLDER, entry) for topic in TOPICS for name, entry in topic.EXAMPLES.items()
    )
    return {name: StarterExample(name, folder, **entry) for name, folder, entry in entries}


@cache
def recordings() -> list[StarterCase]:
    with open(RECORDINGS, encoding="utf-8") as file:
        return [StarterCase(**json.loads(line)) for line in file]


def cases_of(example: StarterExample) -> list[StarterCase]:
    cases = [case for case in recordings() if case.example == example.name]
    for system, exit_code, *errors in example.written:
        for role, error in zip((FIRST, SECOND), errors, strict=True):
            command, origin = getattr(example, role)[0], f"written: {system}"
            cases.append(StarterCase(example.name, role, origin, command, exit_code, error))
    return cases


def rules_of(example: StarterExample) -> list[Rule]:
    """One for each wording of its error. Only the first case teaches."""
    rules: list[Rule] = []
    for case in (case for case in cases_of(example) if case.role == FIRST):
        rule = learn_rule(case.command, case.output, case.exit_code, example.first[1])
        if rule and example.any_value:
            rule["pins"] = []
        if rule and rule not in rules:
            rules.append(rule)
    return rules


def programs() -> list[str]:
    return sorted({program for example in examples().values() for program in example.programs})


def derived_for(program: str) -> list[tuple[str, Conditions, list[Rule]]]:
    """The id, conditions and rules of each example for that program, in the tables' order."""
    found = []
    for example in (each for each in examples().values() if program in each.programs):
        rules = rules_of(example)
        for rule in rules if program and program in example.also else ():
            rule["program"] = program
        found.append((example.id, example.conditions, rules))
    return found
