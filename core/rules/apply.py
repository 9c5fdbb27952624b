"""Applying a rule to a failure. On the hook path, so lean."""

from functools import cached_property
from typing import NamedTuple

from ..cmdline.parse import Command, split_commands
from ..cmdline.programs import with_role
from ..cmdline.word_forms import arguments, extension, family, is_flag, mentions, spelling
from ..output.error_text import ANY, ErrorText
from .binding import OTHER_PROGRAM, DoesNotApply, bind_or_refuse, blames_operand
from .recognise import matching_lines
from .recognise import same_error as same_error
from .rule import Rule, is_habit, quotes_a_pattern
from .sites import Site, sites
from .writer import DONE_ALREADY, FixWriter, Splice, spliced

_MOST_COMMANDS = 40
# Splitting a longer line could hold up the prompt.
_LONGEST_LINE = 32_000
_WHICH_ONE = "it fits several commands of the line, and nothing says which failed"


class Failure:
    """A failed command line, parsed once for all the rules that are tried on it."""

    def __init__(self, line: str, output: str, exit_code: int | None) -> None:
        self.line = line
        self.exit_code = exit_code
        self.commands = split_commands(line)[:_MOST_COMMANDS] if len(line) <= _LONGEST_LINE else []
        typed = [word.value for each in self.commands for word in arguments(each)[:200]]
        self.error = ErrorText(output, typed)

    @cached_property
    def sites(self) -> list[Site]:
        return [site for each in enumerate(self.commands) for site in sites(*each)]

    @property
    def programs(self) -> set[str]:
        """The families of the line's programs, those behind `xargs` or `uv run` included."""
        return {family(site.command.program) for site in self.sites}


class Answer(NamedTuple):
    fix: str
    fit: tuple[int, ...]
    """Greater for a rule that is more particular to this failure."""


def apply_rule(rule: Rule, failure: Failure, *, presume: bool = False) -> Answer | None:
    """The fix that `rule` gives, if it holds. `presume` takes the error to be the rule's own."""
    try:
        return apply_or_refuse(rule, failure, presume=presume)
    except DoesNotApply:
        return None


def apply_or_refuse(rule: Rule, failure: Failure, *, presume: bool = False) -> Answer:
    """As `apply_rule`, but raises DoesNotApply with the reason."""
    by_error = bool(rule["error"] and failure.error.lines)
    lines = matching_lines(rule, failure.error) if by_error else []
    if not (by_error or presume or _enough_without_error(rule, failure)):
        raise DoesNotApply("with no error text to compare, the command does not show the mistake")
    evidence = "\n".join([failure.line, failure.error.text])
    if not all(mentions(evidence, pin) for pin in rule["pins"]):
        raise DoesNotApply("it is tied to a value that this failure does not mention")
    fix = _fix(rule, failure, "\n".join(lines) if by_error else None)
    if "[REDACTED" in fix:
        raise DoesNotApply("the fix would hold a redacted secret")
    if fix in ("", failure.line):
        raise DoesNotApply(DONE_ALREADY)
    return Answer(fix, (by_error, *_closeness(rule, failure.error, "".join(lines[:1])), len(lines)))


def _closeness(rule: Rule, error: ErrorText, main: str) -> tuple[bool, int, int]:
    """Whether the main line has the same words; how particular the rule is; what it has seen."""
    lowered = main.lower()
    same_words = all(word in lowered for line in rule["error"][:1] for word in line if word != ANY)
    fixed = sum(need["kind"] in ("word", "letters") for need in rule["needs"][1:])
    particular = fixed + len(rule["pins"]) + (9 if rule["verbatim"] else 0)
    endings = {extension(word) for word in error.typed}
    familiar = sum(value in endings or mentions(main, value) for value in rule["seen"])
    return same_words, particular, familiar


def _enough_without_error(rule: Rule, failure: Failure) -> bool:
    if failure.exit_code is not None and failure.exit_code not in rule["exit_codes"]:
        # Terraphim records 1 where it does not know, so a plain slip is taken with any code.
        return rule["self_evident"] and rule["typo"] and rule["exit_codes"] == [1]
    return rule["self_evident"] or (is_habit(rule) and not failure.error.lines)


def _fix(rule: Rule, failure: Failure, error: str | None) -> str:
    if (own := rule.get("own_fix")) and own[0] == failure.line:
        return own[1]
    if route := rule.get("route"):
        from .redirection import rerouted

        return rerouted(route, failure.line, failure.commands, failure.error.text)
    if not rule["verbatim"]:
        return _rewritten(rule, failure, error)
    if spelling(failure.line) != spelling(rule["verbatim"][0]):
        raise DoesNotApply("it holds only for the very line that taught it")
    return rule["verbatim"][1]


def _rewritten(rule: Rule, failure: Failure, error: str | None) -> str:
    mends = _mends(rule, failure, error)
    if quotes_a_pattern(rule) and error and failure.commands[1:]:
        # The shell stops at the first pattern that matches nothing, and names no other.
        mends = _mends(rule, failure, None) | mends
    mended = _at_fault(rule, failure, list(mends)) if len(mends) > 1 else mends
    return spliced(failure.line, [splice for position in mended for splice in mends[position]])


def _mends(rule: Rule, failure: Failure, error: str | None) -> dict[int, list[Splice]]:
    """The change to each command that the rule fits, under the command's position."""
    mends: dict[int, list[Splice]] = {}
    reason = OTHER_PROGRAM
    for site in failure.sites:
        is_own = rule["program"] in ("", family(site.command.program)) or rule.get("any_program")
        if is_own and site.position not in mends:
            try:
                binding = bind_or_refuse(rule, site.command, error)
                mends[site.position] = FixWriter(rule, failure, binding, error).splices(site)
            except DoesNotApply as refusal:
                reason = str(refusal)
    if not mends:
        raise DoesNotApply(reason)
    return mends


def _at_fault(rule: Rule, failure: Failure, fitting: list[int]) -> list[int]:
    """Which of several commands that the rule fits have the mistake."""
    commands, error = failure.commands, failure.error
    blamed = [at for at in fitting if _is_blamed(rule, commands[at], error)]
    if rule["before"] or rule["after"]:
        return [_to_prepare_for(rule, failure, blamed or fitting)]
    if rule["self_evident"] or quotes_a_pattern(rule):
        return fitting
    if not rule["edits"]:
        return _to_wrap(commands, fitting, blamed)
    if len(blamed) == 1 or (blamed and _each_is_named([commands[at] for at in blamed], error)):
        return blamed
    raise DoesNotApply(_WHICH_ONE)


def _to_wrap(commands: list[Command], fitting: list[int], blamed: list[int]) -> list[int]:
    acting = [at for at in fitting if not _only_looks(commands[at])] or fitting
    # Of `mkdir /opt/a && mkdir b && mkdir /opt/c`, the middle one needs no `sudo`.
    outside = [at for at in acting if _has_absolute_path(commands[at])]
    return sorted({*blamed, *outside}) if set(blamed) & set(outside) else blamed or acting


def _each_is_named(commands: list[Command], error: ErrorText) -> bool:
    """Whether the error blames, of each command, a word that the others lack."""
    words = [{word.value for word in command.words[1:]} for command in commands]
    own = (each.difference(*words[:at], *words[at + 1 :]) for at, each in enumerate(words))
    return all(blames_operand(error.text, each) for each in own)


def _to_prepare_for(rule: Rule, failure: Failure, fitting: list[int]) -> int:
    """The one that the error names; else the first, since a step prepares for the rest too."""
    commands = failure.commands
    own = [at for at in fitting if family(commands[at].program) == rule["program"]] or fitting
    said = "\n".join(line for line in failure.error.lowered if not line.startswith("hint"))
    named = [at for at in own if any(mentions(said, it.value) for it in commands[at].words[1:2])]
    taught = [at for at in own if _has_taught_subcommands(rule, commands[at])]
    if named or taught[:1] in ([], own[:1]):
        return ([at for at in named if at in taught] or named or own)[0]
    raise DoesNotApply(_WHICH_ONE)


def _only_looks(command: Command) -> bool:
    return any(word.value in with_role("look-verb") for word in command.words[1:2])


def _has_absolute_path(command: Command) -> bool:
    return any(word.value.startswith("/") for word in command.words[1:])


def _has_taught_subcommands(rule: Rule, command: Command) -> bool:
    taught = {need["text"] for need in rule["needs"] if need["kind"] == "subcommand"}
    return taught.issubset(word.value for word in command.words[1:])


def _is_blamed(rule: Rule, command: Command, error: ErrorText) -> bool:
    """Whether it has the example's own subcommand, and a word that the error repeats."""
    operands = (word.value for word in command.words[1:] if not is_flag(word.value))
    repeated = any(mentions(error.text, word) for word in operands)
    return repeated and _has_taught_subcommands(rule, command)
