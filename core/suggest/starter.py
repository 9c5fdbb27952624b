"""Help before anything is taught: rules from the examples of common mistakes that we ship. Lean."""

import fnmatch
import os
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ..cmdline.failure import NEVER_RAN
from ..cmdline.run import HUMAN
from ..cmdline.word_forms import family, spelling
from ..learnings.store import signature
from ..learnings.workspace import Workspace
from ..output.error_text import ANY
from ..rules.apply import Failure, apply_rule
from ..rules.rule import Rule
from .candidate import STARTER, FixCandidate, Inquiry, Suggestion
from .rulebook import Rulebook

if TYPE_CHECKING:
    from ..here.view import Here

ID_PREFIX = "starter/"
ANY_PROGRAM = ""
DATA_FOLDER = os.path.normpath(os.path.join(__file__, "../../../data/starter"))
SUPPORT = 2
"""An example counts as that many when its advice wears out: it has two cases."""


class Conditions(NamedTuple):
    """What narrows an example's rule to the failures for which its fix is nearly always right."""

    when: str
    unless: str
    says: str
    starts: str
    present: str
    absent: str
    branch: str
    script: str
    variable: str
    platform: str
    people_only: bool
    in_fish: tuple[str, ...]


def starter_fixes(inquiry: Inquiry) -> Iterator[FixCandidate]:
    """Only where the folder can be looked at, so that the gates check each fix against it."""
    workspace, failure, here = inquiry.workspace, inquiry.failure, inquiry.here
    if not here or not workspace.settings.suggestions.starter:
        return
    if not failure.error.lines and failure.exit_code not in NEVER_RAN:
        return
    for rule_id, stored, rules in _derived(workspace, failure):
        fixes = (apply_rule(rule, failure) for rule in rules if _reads_alike(rule, failure))
        if not (answer := next(filter(None, fixes), None)):
            continue
        conditions, fix = Conditions(*stored), answer.fix
        if conditions.in_fish and here.shell == "fish":
            fix = fix.replace(conditions.in_fish[0], conditions.in_fish[1])
        offer = Suggestion(fix, f"a common mistake ({rule_id})", STARTER, rule_id)
        dropped = _unmet(conditions, failure, here) or _unwanted(conditions, offer, inquiry)
        yield FixCandidate(offer, dropped)


def _derived(workspace: Workspace, failure: Failure) -> Iterator[Any]:
    """The index is made anew for each version of the engine, and so is what it caches."""
    with os.scandir(DATA_FOLDER) as entries:
        stamp = sorted(signature(entry.stat()) for entry in entries if entry.is_file())

    def derive(program: str | None) -> object:
        from . import starter_examples

        if program is None:
            return starter_examples.programs()
        return starter_examples.derived_for(program)

    known = workspace.index.cached("starter programs", stamp, lambda: derive(None))
    typed = [family(command.program) for command in failure.commands if command.words]
    for name in dict.fromkeys([*typed, ANY_PROGRAM]):
        if name in known:
            yield from workspace.index.cached(f"starter: {name}", stamp, lambda it=name: derive(it))


def _reads_alike(rule: Rule, failure: Failure) -> bool:
    """Nobody here taught this rule, so it gets none of the engine's leeway for a reworded error."""
    if not failure.error.lines:
        return rule["self_evident"]
    words = [word.rstrip("s") for line in rule["error"][:1] for word in line if word != ANY]
    return any(all(word in line for word in words) for line in failure.error.lowered)


def _unmet(conditions: Conditions, failure: Failure, here: "Here") -> str:
    commands = (" ".join(word.raw for word in command.words) for command in failure.commands)
    forms = (re.search(conditions.when, text) for text in (*commands, failure.line))
    if not (form := next(filter(None, forms), None)):
        return "the command is not of the form that this example is sure of"
    if conditions.unless and re.search(conditions.unless, failure.line):
        return "the command is of a form for which this example is often wrong"
    if not (said := re.search(conditions.says, failure.error.text)):
        return "the error lacks the words that this example goes by"
    if not sys.platform.startswith(conditions.platform):
        return "it is for another operating system"
    if conditions.starts and not re.match(conditions.starts, here.disk.text(here.path(form[1]))):
        return "the script starts otherwise than its example's"
    return _unmet_here(conditions, said if conditions.says else form, here)


def _unmet_here(conditions: Conditions, names: re.Match[str], here: "Here") -> str:
    present, branch = names.expand(conditions.present), names.expand(conditions.branch)
    if present and not _is_there(here, present):
        return f"there is no {present} here"
    if conditions.absent and _is_there(here, conditions.absent):
        return f"there is a {conditions.absent} here"
    if branch and not (here.git and branch in here.git.branches + here.git.remote_branches):
        return f"there is no branch {branch} here"
    if conditions.script and conditions.script not in here.npm_scripts:
        return f"there is no script {conditions.script} here"
    if conditions.variable and not here.environment.get(conditions.variable):
        return f"{conditions.variable} is not set"
    return ""


def _is_there(here: "Here", pattern: str) -> bool:
    first, _, rest = pattern.partition("/")
    names = [first]
    if "*" in first:
        names = fnmatch.filter(here.folders() if rest else here.names(), first)
    return any(_is_there(here.at(name), rest) if rest else here.exists(name) for name in names)


def _unwanted(conditions: Conditions, offer: Suggestion, inquiry: Inquiry) -> str:
    if (offer.destructive or conditions.people_only) and inquiry.run.actor != HUMAN:
        return "it destroys or moves a person's work, so an agent is given it only once taught"
    workspace = inquiry.workspace
    return workspace.index.tolerating(lambda: _silenced(Rulebook(workspace), offer, inquiry), "")


def _silenced(book: Rulebook, offer: Suggestion, inquiry: Inquiry) -> str:
    if book.is_off(offer.rule_id):
        return "it is switched off"
    if book.strength(offer.rule_id, SUPPORT) <= 0:
        return "it is worn out: its advice has failed too often"
    # Following a starter hint teaches a rule. Whoever silences that one means this one too.
    for found in book.answers(inquiry.failure, explain=True):
        is_same = spelling(found.fix) == spelling(offer.text)
        if is_same and found.rule and book.strength(found.rule_id, found.rule["examples"]) <= 0:
            return f"rule {found.rule_id[:8]} gives the same fix, and is off or worn out"
    return ""
