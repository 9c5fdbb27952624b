"""Applying a rule to a failure. On the hook path, so lean."""

import re
import shlex
from contextlib import suppress
from typing import NamedTuple

from ..cmdline.parse import Command, Word, split_commands
from ..cmdline.word_forms import (
    arguments,
    extension,
    family,
    is_flag,
    is_path,
    is_respelling,
    mentions,
    reshape,
    shape,
    spelling,
)
from ..output.error_text import ANY, ErrorLine, ErrorText
from .binding import Binding, bind, further_bindings
from .rule import Rule, Source, Template, is_habit, templates_of

_MOST_COMMANDS = 40
# Splitting a longer line could hold up the prompt.
_LONGEST_LINE = 32_000
_ADVISING_LINES = 8


class Failure:
    """A failed command line, parsed once for all the rules that are tried on it."""

    def __init__(self, line: str, output: str, exit_code: int | None) -> None:
        self.line = line
        self.exit_code = exit_code
        self.commands = split_commands(line)[:_MOST_COMMANDS] if len(line) <= _LONGEST_LINE else []
        typed = [word.value for each in self.commands for word in arguments(each)[:200]]
        self.error = ErrorText(output, typed)


class Answer(NamedTuple):
    fix: str
    fit: tuple[int, ...]
    """Greater for a rule that is more particular to this failure."""


class _DoesNotApply(Exception):
    pass


def apply_rule(rule: Rule, failure: Failure, *, presume: bool = False) -> Answer | None:
    """The fix that `rule` gives, if it holds. `presume` takes the error to be the rule's own."""
    by_error = bool(rule["error"] and failure.error.lines)
    lines = same_error(rule["error"], failure.error, rule["gist"]) if by_error else []
    if lines is None and _is_advised(rule, failure.error):
        lines = failure.error.lines[:_ADVISING_LINES]
    if lines is None or not (by_error or presume or _enough_without_error(rule, failure)):
        return None
    evidence = "\n".join([failure.line, failure.error.text])
    if not all(mentions(evidence, pin) for pin in rule["pins"]):
        return None
    fix = _fix(rule, failure, "\n".join(lines) if by_error else None)
    if not fix or "[REDACTED" in fix or fix == failure.line:
        return None
    fixed = sum(need["kind"] in ("word", "letters") for need in rule["needs"][1:])
    particular = fixed + len(rule["pins"]) + 9 * bool(rule["verbatim"])
    endings = {extension(word) for word in failure.error.typed}
    familiar = sum(
        value in endings or mentions("".join(lines[:1]), value) for value in rule["seen"]
    )
    main = "".join(lines[:1]).lower()
    reworded = any(word not in main for line in rule["error"][:1] for word in line if word != ANY)
    return Answer(fix, (by_error, not reworded, particular, familiar, len(lines)))


def same_error(error: list[ErrorLine], text: ErrorText, gist: list[str]) -> list[str] | None:
    """The lines of `text` that show it to be that kind of error, or None if it is another."""
    main = next(text.alike(error[0]), None)
    if main is None:
        return None
    others = [next(text.alike(line), None) for line in error[1:]]
    if others.count(None) > len(error) // 3:
        said = text.text.lower()
        if not gist or sum(word in said for word in gist) < len(gist) / 2:
            return None
    return [main, *filter(None, others)]


def _is_advised(rule: Rule, error: ErrorText) -> bool:
    """Whether an error in other words asks for the one option that the rule adds."""
    added = templates_of(rule)
    if len(added) != 1 or not isinstance(option := added[0], str) or not is_flag(option):
        return False
    if len(error.lines) > _ADVISING_LINES or any("usage:" in line for line in error.lowered):
        return False
    advice = (line for line in error.lines if re.search(r"(?i)\b(?:use|try|pass)\b", line))
    return any(mentions(line, option) for line in advice)


def _enough_without_error(rule: Rule, failure: Failure) -> bool:
    if failure.exit_code is not None and failure.exit_code not in rule["exit_codes"]:
        # Terraphim records 1 where it does not know, so a plain slip is taken with any code.
        return rule["self_evident"] and rule["typo"] and rule["exit_codes"] == [1]
    return rule["self_evident"] or (is_habit(rule) and not failure.error.lines)


def _fix(rule: Rule, failure: Failure, error: str | None) -> str:
    if (own := rule.get("own_fix")) and own[0] == failure.line:
        return own[1]
    if rule["verbatim"]:
        line, fix = rule["verbatim"]
        return fix if spelling(failure.line) == spelling(line) else ""
    fixes, blamed = [], []
    for position, command in enumerate(failure.commands):
        if command.words and rule["program"] in ("", family(command.program)):
            binding = bind(rule, command, error)
            try:
                if binding:
                    fixes.append(_Writer(rule, failure, binding, error).rewrite(position))
                    blamed += fixes[-1:] * _is_blamed(rule, command, failure.error)
            except _DoesNotApply:
                continue
    # Where it fits several commands of a chain, the error or the mistake itself must say which.
    fixes = blamed or fixes
    return fixes[0] if len(fixes) == 1 or (fixes and rule["self_evident"]) else ""


def _is_blamed(rule: Rule, command: Command, error: ErrorText) -> bool:
    """Whether it has the example's own subcommand, and a word that the error repeats."""
    words = [word.value for word in command.words[1:]]
    taught = {need["text"] for need in rule["needs"] if need["kind"] == "subcommand"}
    repeated = (mentions(error.text, word) for word in words if not is_flag(word))
    return taught.issubset(words) and any(repeated)


class _Writer:
    def __init__(self, rule: Rule, failure: Failure, binding: Binding, error: str | None) -> None:
        self._rule, self._failure, self._binding = rule, failure, binding
        self._has_error = error is not None
        self._further: list[_Writer] = []

    def rewrite(self, position: int) -> str:
        rule, command = self._rule, self._failure.commands[position]
        if self._has_error and rule["echo"]:
            echo = " ".join(map(self._word, rule["echo"]))
            if not mentions(_unquoted(self._failure.error.text), _unquoted(echo)):
                raise _DoesNotApply
        if self._has_error:
            further = further_bindings(rule, command, self._binding, self._failure.error)
            self._further = [_Writer(rule, self._failure, each, "") for each in further]
        before, after = self._steps_around(position)
        edits = self._edits(command)
        for other in self._further:
            with suppress(_DoesNotApply):
                edits += [edit for edit in other._edits(command) if edit not in edits]
        changes = [before, *self._wrappers(command), *edits, after]
        pieces, at = [], 0
        for start, end, text in sorted(changes, key=lambda change: change[:2]):
            pieces += [self._failure.line[at:start], text]
            at = max(at, end)
        return "".join([*pieces, self._failure.line[at:]]).strip()

    def _steps_around(self, position: int) -> list[tuple[int, int, str]]:
        commands = self._failure.commands
        first = last = position
        while first and commands[first - 1].joiner in ("|", "|&"):
            first -= 1
        while last + 1 < len(commands) and commands[last].joiner in ("|", "|&"):
            last += 1
        before, after = ("".join(map(self._each, self._rule[side])) for side in ("before", "after"))
        start, end = commands[first].start, commands[last].end
        if before:
            # After `||` or `if`, another step would change what the line means.
            keywords = [word for word in commands[first].prefix if word.raw in ("if", "!", "while")]
            done_already = spelling(self._failure.line[:start]).endswith(spelling(before))
            if done_already or keywords or (first and commands[first - 1].joiner == "||"):
                raise _DoesNotApply
            for word in commands[first].prefix:
                if word.raw in ("do", "then", "else", "{"):
                    start = word.end + 1
        return [(start, start, before), (end, end, after)]

    def _each(self, template: Template) -> str:
        """A word of an added step, once for each operand that has the mistake."""
        words = [self._word(template)]
        for other in self._further:
            with suppress(_DoesNotApply):
                words.append(other._word(template))
        return " ".join(dict.fromkeys(words))

    def _wrappers(self, command: Command) -> list[tuple[int, int, str]]:
        words = [self._word(word) for word in self._rule["wrappers"]]
        if words and words[0] in [word.raw for word in command.prefix]:
            raise _DoesNotApply
        start = command.words[0].start
        return [(start, start, "".join(f"{word} " for word in words))]

    def _edits(self, command: Command) -> list[tuple[int, int, str]]:
        changes = []
        untouched = {word.value for word in command.words}
        for edit in self._rule["edits"]:
            if edit["how"] == "replace":
                untouched -= {word.value for word in self._binding[edit["need"]]}
        for edit in self._rule["edits"]:
            words = [self._word(word) for word in edit["words"]]
            flags = [word for word in words if is_flag(word)]
            if edit["how"] != "replace" and flags and untouched.issuperset(flags):
                raise _DoesNotApply
            text = " ".join(words)
            bound = self._binding[edit["need"]] or command.words[:1]
            respells = self._rule["typo"] and len(self._rule["edits"]) == 1
            if respells and not is_respelling(bound[0].value, text):
                raise _DoesNotApply
            start, end = bound[0].start, bound[-1].end
            if edit["how"] == "end":
                # What follows `--` is for another program, or is not read as an option.
                values = [word.value for word in command.words]
                stop = values.index("--", 1) if flags and "--" in values[1:] else len(values)
                end = command.words[stop - 1].end
            if edit["how"] == "before":
                changes.append((start, start, f"{text} "))
            elif edit["how"] != "replace":
                changes.append((end, end, f" {text}"))
            elif text:
                changes.append((start, end, text))
            else:
                earlier = [word.end for word in command.words if word.end <= start]
                changes.append((earlier[-1], end, "") if earlier else (start, end + 1, ""))
        return changes

    def _word(self, template: Template) -> str:
        if isinstance(template, str):
            return template
        texts, quotes = [], set()
        for at, part in enumerate(template):
            text, quote = (part, "'") if isinstance(part, str) else self._take(part)
            if not isinstance(part, str):
                _check_not_done(text, template[:at][-1:], template[at + 1 : at + 2])
            if quote == "'" and shlex.quote(text) == text:
                quote = ""
            texts.append((text, quote))
            quotes.add(quote)
        plain = all(quote or shlex.quote(text) == text for text, quote in texts)
        if plain and len(quotes - {""}) == 1:
            return _quoted("".join(text for text, _ in texts), max(quotes))
        return "".join(_quoted(text, quote) for text, quote in texts)

    def _take(self, source: Source) -> tuple[str, str]:
        """A part's text, and the quote to put around it."""
        if source["origin"] == "error":
            text, quote = self._from_error(source["index"]), "'"
        else:
            text, quote = _from_command(self._binding[source["index"]], source)
        if not (text := reshape(text, source["steps"])):
            raise _DoesNotApply
        if source["origin"] == "error" and is_flag(text) and not self._rule["typo"]:
            raise _DoesNotApply  # a name from an error must not turn into an option
        return text, quote

    def _from_error(self, index: int) -> str:
        hole = self._rule["holes"][index]
        if self._has_error:
            values = map(self._failure.error.value, hole["contexts"])
        else:
            known = self._rule["respellings"]
            values = (known.get(word.value, "") for words in self._binding for word in words)
        value = next(filter(None, values), hole.get("usual", ""))
        alike = hole["is_path"] or not is_path(value)
        return value if alike and value.isprintable() and "REDACTED" not in value else ""


def _from_command(words: list[Word], source: Source) -> tuple[str, str]:
    steps = source["steps"]
    if len(words) > 1:
        literal = steps == [["quote", "'"]]
        if not literal and all(word.raw == word.value and "`" not in word.raw for word in words):
            return " ".join(word.raw for word in words), "" if steps else '"'
        return " ".join(word.value for word in words), "'"
    word = words[0]
    if steps and steps[-1][0] == "quote":
        if word.raw != word.value:
            raise _DoesNotApply
        return word.raw, steps[-1][1]
    if steps and ("$(" in word.raw or "`" in word.raw):
        raise _DoesNotApply
    if word.raw == word.value:
        return word.raw, ""
    if word.raw == f'"{word.value}"':
        return word.value, '"'
    if word.raw == f"'{word.value}'" or not any(sign in word.raw for sign in "$~*`"):
        return word.value, "'"
    if steps:
        raise _DoesNotApply
    return word.raw, ""


def _check_not_done(text: str, left: list[str | Source], right: list[str | Source]) -> None:
    """Refuse to add what a word already has: `serve.py` does not become `serve.py.py`."""
    for start in left:
        if isinstance(start, str) and text.startswith("--" if start == "-" else start):
            raise _DoesNotApply
    for end in right:
        if isinstance(end, str):
            second_extension = extension(text) and shape(f"a{end}") == end
            if text.endswith(end) or (second_extension and not left and end.count(".") == 1):
                raise _DoesNotApply


def _quoted(text: str, quote: str) -> str:
    return shlex.quote(text) if quote == "'" else f"{quote}{text}{quote}"


def _unquoted(text: str) -> str:
    return text.replace("'", "").replace('"', "")
