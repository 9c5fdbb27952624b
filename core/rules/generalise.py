"""Learning a rule from one failure and its fix."""

from itertools import islice

from ..cmdline.parse import program_of
from ..cmdline.word_forms import distance, essence, family, spelling
from ..output.error_signature import signature, telling_lines, wording
from ..output.error_text import ErrorText
from ..redaction.redact import REDACTED
from . import edits
from .alignment import is_prose, mended_command
from .apply import Failure, apply_rule
from .draft import RuleDraft
from .reach import set_reach
from .recognise import fault_cured, shows_line_endings
from .redirection import learn_route
from .rule import Rule, templates_of
from .simpler import simpler_examples

_LONGEST_VERBATIM = 4000
_MOST_CHANGES = 8
_MOST_SIMPLER = 3
_MOST_WORDS = 4000
# Stands in for a redacted value, and behaves as it did: as one plain word.
_SECRET = "0redacted0"


def learn_rule(command: str, output: str, exit_code: int, fix: str) -> Rule | None:
    """The most general rule that gives `fix` for this failure. None for prose, or for a fix
    that holds a secret which the command could not supply."""
    command, fix = command.strip(), fix.replace("\r\n", "\n").strip()
    words = max(len(text.split()) + text.count(";") for text in (command, fix))
    if command == fix or words > _MOST_WORDS or is_prose(fix, command):
        return None
    command, output, fix = (text.replace(REDACTED, _SECRET) for text in (command, output, fix))
    failure = Failure(command, output, exit_code)
    rule = _from_simpler(failure, output, fix) or _rerouting(failure, fix)
    rule = rule or _as_it_stands(failure, output, fix)
    if rule is None or _SECRET in repr([templates_of(rule), rule["needs"], rule["verbatim"]]):
        return None
    rule["exit_codes"] = [exit_code]
    return rule


def _from_simpler(failure: Failure, output: str, fix: str) -> Rule | None:
    for line, its_fix in islice(simpler_examples(failure, fix), _MOST_SIMPLER):
        rule = _as_it_stands(Failure(line, output, failure.exit_code), output, its_fix)
        answer = rule and apply_rule(rule, failure, presume=True)
        if answer and answer.fix.replace('"', "'").split() == fix.replace('"', "'").split():
            return rule
    return None


def _rerouting(failure: Failure, fix: str) -> Rule | None:
    if not (route := learn_route(failure.line, fix)) or _SECRET in repr(route):
        return None
    rule, telling = _blank_rule(""), telling_lines(failure.error)
    files = {word.value for each in failure.commands for word in each.redirections}
    rule["route"], rule["error"] = route, signature(failure.error, telling, files)
    rule["wording"] = wording(failure.error, telling, files)
    answer = apply_rule(rule, failure, presume=True)
    said = [_without_sudo(text) for text in (fix, answer.fix if answer else "")]
    return rule if said[0] == said[1] else None


def _without_sudo(line: str) -> list[str]:
    """Whether `echo` keeps its `sudo`, and how `tee` is told to append, makes no difference."""
    words = spelling(line).replace("--append", "-a").replace(">", " > ").split()
    return [word for word in words if word != "sudo"]


def _as_it_stands(failure: Failure, output: str, fix: str) -> Rule | None:
    command, telling = failure.line, telling_lines(failure.error)
    mended = mended_command(command, fix, failure.error)
    blank = _blank_rule(mended.failed.program) if mended else None
    example = RuleDraft(blank, mended, failure, telling) if mended and blank else None
    if example and (respelt := _only_respelt(example, command)):
        rule = learn_rule(command, output, failure.exit_code or 0, respelt)
        if rule and _SECRET not in command + fix and len(command + fix) < _LONGEST_VERBATIM:
            rule["own_fix"] = [command, fix]
        return rule
    rule = _general(example, fix) if example else None
    answer = rule and apply_rule(rule, failure, presume=True)
    if not answer or not f" && {essence(answer.fix)}".endswith(f" && {essence(fix)}"):
        return _verbatim(failure, fix, telling)
    return rule


def _only_respelt(example: RuleDraft, line: str) -> str:
    """`line` with only its program mended, where the fix changed arguments too.

    A program that was not found never saw those, so they were no part of the mistake.
    """
    failed, fixed = example.mended.failed.words, example.mended.fixed.words
    was_slip = not example.ran and 0 < distance(failed[0].value, fixed[0].value) <= 1
    old, new = ([word.value for word in words[1:]] for words in (failed, fixed))
    if not was_slip or old == new or old[:1] != new[:1]:
        return ""
    return line[: failed[0].start] + fixed[0].raw + line[failed[0].end :]


def _general(example: RuleDraft, fix: str) -> Rule | None:
    rule, (failed, fixed, before, after) = example.rule, example.mended
    if len(example.changes) > _MOST_CHANGES:
        return None
    had = [word.raw for word in failed.prefix]
    rule["wrappers"] = [word.raw for word in fixed.prefix if word.raw not in had]
    # Replacements first, since an insertion may lean on a word that one of them made a variable.
    for change in sorted(example.changes, key=lambda change: not change.old):
        rule["edits"].append(
            (edits.replacement if change.old else edits.insertion)(example, change)
        )
    if before:
        joiner = {"\n": "\n", ";": "; "}.get(before[-1].joiner, f" {before[-1].joiner} ")
        rule["before"] = [*edits.steps(example, before, fix), joiner]
    if after:
        rule["after"] = [fix[fixed.end : after[0].start], *edits.steps(example, after, fix)]
    rule["holes"] = example.origins.finished_holes()
    _name_fault(rule, example.error, fix)
    set_reach(example)
    return rule if rule["edits"] or templates_of(rule) else None


def _name_fault(rule: Rule, error: ErrorText, fix: str) -> None:
    if fault := fault_cured(error, fix):
        rule["fault"] = fault
    if shows_line_endings(error):
        rule["about_line_endings"] = True


def _blank_rule(program: str) -> Rule:
    return Rule(
        program=family(program),
        needs=[],
        edits=[],
        wrappers=[],
        before=[],
        after=[],
        verbatim=[],
        error=[],
        wording="",
        about_other=False,
        gist=[],
        holes=[],
        echo=[],
        takes_more=False,
        typo=False,
        self_evident=False,
        examples=1,
        exit_codes=[],
        pins=[],
        seen=[],
        respellings={},
    )


def _verbatim(failure: Failure, fix: str, telling: list[int]) -> Rule | None:
    if max(len(failure.line), len(fix)) > _LONGEST_VERBATIM or not program_of(failure.line):
        return None
    rule = _blank_rule(program_of(failure.line))
    rule["verbatim"] = [failure.line, fix]
    _name_fault(rule, failure.error, fix)
    rule["error"] = signature(failure.error, telling, set())
    rule["wording"] = wording(failure.error, telling, set())
    return rule
