"""Applying a rule to a failure. On the hook path, so lean."""

import re
import shlex
from contextlib import suppress
from typing import NamedTuple

from ..cmdline.parse import Command, Word, split_commands
from ..cmdline.word_forms import (
    Reshaping,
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
from .binding import OTHER_PROGRAM, Binding, DoesNotApply, bind_or_refuse, further_bindings
from .rule import Edit, Rule, Source, Template, is_habit, templates_of

_MOST_COMMANDS = 40
# Splitting a longer line could hold up the prompt.
_LONGEST_LINE = 32_000
_ADVISING_LINES = 8
_DONE_ALREADY = "the command has what the fix would add"
_CANNOT_RESHAPE = "a word of the command cannot be changed as its example's was"
# Where text starts and ends in the line, and what takes its place.
_Splice = tuple[int, int, str]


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


def apply_rule(rule: Rule, failure: Failure, *, presume: bool = False) -> Answer | None:
    """The fix that `rule` gives, if it holds. `presume` takes the error to be the rule's own."""
    try:
        return apply_or_refuse(rule, failure, presume=presume)
    except DoesNotApply:
        return None


def apply_or_refuse(rule: Rule, failure: Failure, *, presume: bool = False) -> Answer:
    """As `apply_rule`, but raises DoesNotApply with the reason."""
    by_error = bool(rule["error"] and failure.error.lines)
    lines = _matching_lines(rule, failure.error) if by_error else []
    if not (by_error or presume or _enough_without_error(rule, failure)):
        raise DoesNotApply("with no error text to compare, the command does not show the mistake")
    evidence = "\n".join([failure.line, failure.error.text])
    if not all(mentions(evidence, pin) for pin in rule["pins"]):
        raise DoesNotApply("it is tied to a value that this failure does not mention")
    fix = _fix(rule, failure, "\n".join(lines) if by_error else None)
    if "[REDACTED" in fix:
        raise DoesNotApply("the fix would hold a redacted secret")
    if fix in ("", failure.line):
        raise DoesNotApply(_DONE_ALREADY)
    return Answer(fix, (by_error, *_closeness(rule, failure.error, "".join(lines[:1])), len(lines)))


def _matching_lines(rule: Rule, error: ErrorText) -> list[str]:
    if lines := same_error(rule["error"], error, rule["gist"]):
        return lines
    if _is_advised(rule, error):
        return error.lines[:_ADVISING_LINES]
    raise DoesNotApply("it was learned from another error")


def _closeness(rule: Rule, error: ErrorText, main: str) -> tuple[bool, int, int]:
    """Whether the main line has the same words; how particular the rule is; what it has seen."""
    lowered = main.lower()
    same_words = all(word in lowered for line in rule["error"][:1] for word in line if word != ANY)
    fixed = sum(need["kind"] in ("word", "letters") for need in rule["needs"][1:])
    particular = fixed + len(rule["pins"]) + (9 if rule["verbatim"] else 0)
    endings = {extension(word) for word in error.typed}
    familiar = sum(value in endings or mentions(main, value) for value in rule["seen"])
    return same_words, particular, familiar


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
    if not rule["verbatim"]:
        return _rewritten(rule, failure, error)
    if spelling(failure.line) != spelling(rule["verbatim"][0]):
        raise DoesNotApply("it holds only for the very line that taught it")
    return rule["verbatim"][1]


def _rewritten(rule: Rule, failure: Failure, error: str | None) -> str:
    fixes, blamed, reason = [], [], OTHER_PROGRAM
    for position, command in enumerate(failure.commands):
        if command.words and rule["program"] in ("", family(command.program)):
            try:
                binding = bind_or_refuse(rule, command, error)
                fixes.append(_Writer(rule, failure, binding, error).rewrite(position))
            except DoesNotApply as refusal:
                reason = str(refusal)
                continue
            if _is_blamed(rule, command, failure.error):
                blamed.append(fixes[-1])
    if not (fixes := blamed or fixes):
        raise DoesNotApply(reason)
    if len(fixes) > 1 and not rule["self_evident"]:
        raise DoesNotApply("it fits several commands of the line, and nothing says which failed")
    return fixes[0]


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
                raise DoesNotApply("its example's error spelled the fix out, and this one does not")
        if self._has_error:
            further = further_bindings(rule, command, self._binding, self._failure.error)
            self._further = [_Writer(rule, self._failure, each, "") for each in further]
        before, after = self._steps_around(position)
        edits = self._edits(command)
        for other in self._further:
            with suppress(DoesNotApply):
                edits += [edit for edit in other._edits(command) if edit not in edits]
        changes = [before, *self._wrappers(command), *edits, after]
        pieces, at = [], 0
        for start, end, text in sorted(changes, key=lambda change: change[:2]):
            pieces += [self._failure.line[at:start], text]
            at = max(at, end)
        return "".join([*pieces, self._failure.line[at:]]).strip()

    def _steps_around(self, position: int) -> list[_Splice]:
        commands = self._failure.commands
        first = last = position
        while first and commands[first - 1].joiner in ("|", "|&"):
            first -= 1
        while last + 1 < len(commands) and commands[last].joiner in ("|", "|&"):
            last += 1
        before, after = ("".join(map(self._each, self._rule[side])) for side in ("before", "after"))
        start, end = commands[first].start, commands[last].end
        if before:
            keywords = [word for word in commands[first].prefix if word.raw in ("if", "!", "while")]
            if keywords or (first and commands[first - 1].joiner == "||"):
                raise DoesNotApply("a step ahead of the command would change what the line means")
            if spelling(self._failure.line[:start]).endswith(spelling(before)):
                raise DoesNotApply(_DONE_ALREADY)
            for word in commands[first].prefix:
                if word.raw in ("do", "then", "else", "{"):
                    start = word.end + 1
        return [(start, start, before), (end, end, after)]

    def _each(self, template: Template) -> str:
        """A word of an added step, once for each operand that has the mistake."""
        words = [self._word(template)]
        for other in self._further:
            with suppress(DoesNotApply):
                words.append(other._word(template))
        return " ".join(dict.fromkeys(words))

    def _wrappers(self, command: Command) -> list[_Splice]:
        words = [self._word(word) for word in self._rule["wrappers"]]
        if words and words[0] in [word.raw for word in command.prefix]:
            raise DoesNotApply(_DONE_ALREADY)
        start = command.words[0].start
        return [(start, start, "".join(f"{word} " for word in words))]

    def _edits(self, command: Command) -> list[_Splice]:
        edits, splices = self._rule["edits"], []
        replaced = [self._binding[edit["need"]] for edit in edits if edit["how"] == "replace"]
        untouched = {word.value for word in command.words}
        untouched -= {word.value for words in replaced for word in words}
        for edit in edits:
            words = [self._word(word) for word in edit["words"]]
            flags = [word for word in words if is_flag(word)]
            if edit["how"] != "replace" and flags and untouched.issuperset(flags):
                raise DoesNotApply(_DONE_ALREADY)
            bound, text = self._binding[edit["need"]] or command.words[:1], " ".join(words)
            if self._rule["typo"] and len(edits) == 1 and not is_respelling(bound[0].value, text):
                raise DoesNotApply("it mends a misspelling, and these words are too far apart")
            splices.append(_splice(edit, command, bound, text, has_option=bool(flags)))
        return splices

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
        index, steps = source["index"], source["steps"]
        if source["origin"] == "error":
            if not (text := reshape(self._from_error(index), steps)):
                raise DoesNotApply("the error does not give the value that the fix needs")
            if is_flag(text) and not self._rule["typo"]:
                raise DoesNotApply("a name from the error would turn into an option")
            return text, "'"
        words = self._binding[index]
        text, quote = _from_phrase(words, steps) if words[1:] else _from_word(words[0], steps)
        if not (text := reshape(text, steps)):
            raise DoesNotApply(_CANNOT_RESHAPE)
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


def _splice(
    edit: Edit, command: Command, bound: list[Word], text: str, *, has_option: bool
) -> _Splice:
    start, end = bound[0].start, bound[-1].end
    if edit["how"] == "end":
        # What follows `--` is for another program, or is not read as an option.
        values = [word.value for word in command.words]
        stop = values.index("--", 1) if has_option and "--" in values[1:] else len(values)
        end = command.words[stop - 1].end
    if edit["how"] == "before":
        return start, start, f"{text} "
    if edit["how"] != "replace":
        return end, end, f" {text}"
    if text:
        return start, end, text
    earlier = [word.end for word in command.words if word.end <= start]
    return (earlier[-1], end, "") if earlier else (start, end + 1, "")


def _from_phrase(words: list[Word], steps: list[Reshaping]) -> tuple[str, str]:
    literal = steps == [["quote", "'"]]
    if not literal and all(word.raw == word.value and "`" not in word.raw for word in words):
        return " ".join(word.raw for word in words), "" if steps else '"'
    return " ".join(word.value for word in words), "'"


def _from_word(word: Word, steps: list[Reshaping]) -> tuple[str, str]:
    if steps and steps[-1][0] == "quote":
        if word.raw != word.value:
            raise DoesNotApply(_CANNOT_RESHAPE)
        return word.raw, steps[-1][1]
    if steps and ("$(" in word.raw or "`" in word.raw):
        raise DoesNotApply(_CANNOT_RESHAPE)
    if word.raw == word.value:
        return word.raw, ""
    if word.raw == f'"{word.value}"':
        return word.value, '"'
    if word.raw == f"'{word.value}'" or not any(sign in word.raw for sign in "$~*`"):
        return word.value, "'"
    if steps:
        raise DoesNotApply(_CANNOT_RESHAPE)
    return word.raw, ""


def _check_not_done(text: str, left: list[str | Source], right: list[str | Source]) -> None:
    """Refuse to add what a word already has: `serve.py` does not become `serve.py.py`."""
    for start in left:
        if isinstance(start, str) and text.startswith("--" if start == "-" else start):
            raise DoesNotApply(_DONE_ALREADY)
    for end in right:
        if isinstance(end, str):
            second_extension = extension(text) and shape(f"a{end}") == end
            if text.endswith(end) or (second_extension and not left and end.count(".") == 1):
                raise DoesNotApply(_DONE_ALREADY)


def _quoted(text: str, quote: str) -> str:
    return shlex.quote(text) if quote == "'" else f"{quote}{text}{quote}"


def _unquoted(text: str) -> str:
    return text.replace("'", "").replace('"', "")
