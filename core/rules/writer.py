"""Writing a rule's fix for one command of a line. On the hook path, so lean."""

import re
import shlex
from contextlib import suppress
from typing import TYPE_CHECKING

from ..cmdline.parse import Command, Word, split_commands
from ..cmdline.programs import with_role
from ..cmdline.word_forms import (
    Reshaping,
    extension,
    is_flag,
    is_path,
    is_respelling,
    mentions,
    reshape,
    shape,
    spelling,
)
from .binding import Binding, DoesNotApply, further_bindings
from .rule import Edit, Rule, Source, Template
from .sites import Site

if TYPE_CHECKING:
    from .apply import Failure

DONE_ALREADY = "the command has what the fix would add"
_CANNOT_RESHAPE = "a word of the command cannot be changed as its example's was"

Splice = tuple[int, int, str]
"""Where text starts and ends in the line, and what takes its place."""


def spliced(line: str, splices: list[Splice]) -> str:
    pieces, at = [], 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [line[at:start], text]
        at = max(at, end)
    return "".join([*pieces, line[at:]]).strip()


class FixWriter:
    def __init__(self, rule: Rule, failure: "Failure", binding: Binding, error: str | None) -> None:
        self._rule, self._failure, self._binding = rule, failure, binding
        self._has_error = error is not None
        self._further: list[FixWriter] = []

    def splices(self, site: Site) -> list[Splice]:
        rule, command = self._rule, site.command
        if site.is_launched and not _holds_when_launched(rule):
            raise DoesNotApply("another program starts the command, in surroundings of its own")
        if self._has_error and rule["echo"]:
            echo = " ".join(map(self._word, rule["echo"]))
            if not mentions(_unquoted(self._failure.error.text), _unquoted(echo)):
                raise DoesNotApply("its example's error spelled the fix out, and this one does not")
        error = self._failure.error if self._has_error else None
        further = further_bindings(rule, command, self._binding, error)
        self._further = [FixWriter(rule, self._failure, each, "") for each in further]
        before, after = self._steps_around(site)
        edits = self._edits(command)
        for other in self._further:
            with suppress(DoesNotApply):
                edits += [edit for edit in other._edits(command) if edit not in edits]
        if command.joiner == ";" and any(text.endswith(("\\;", "';'")) for *_, text in edits):
            # The shell took the `;` that was meant to end `find -exec`.
            edits.append((command.end, self._failure.line.index(";", command.end) + 1, ""))
        return [before, *self._wrappers(self._failure.commands[site.position]), *edits, after]

    def _steps_around(self, site: Site) -> list[Splice]:
        commands = self._failure.commands
        first = last = site.position
        while first and commands[first - 1].joiner in ("|", "|&"):
            first -= 1
        while last + 1 < len(commands) and commands[last].joiner in ("|", "|&"):
            last += 1
        steps = ("".join(map(self._each, self._rule[side])) for side in ("before", "after"))
        before, after = (_with_global_options(text, site) for text in steps)
        start, end = commands[first].start, commands[last].end
        if before:
            keywords = [word for word in commands[first].prefix if word.raw in ("if", "!", "while")]
            if keywords or (first and commands[first - 1].joiner == "||"):
                raise DoesNotApply("a step ahead of the command would change what the line means")
            if spelling(self._failure.line[:start]).endswith(spelling(before)):
                raise DoesNotApply(DONE_ALREADY)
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

    def _wrappers(self, command: Command) -> list[Splice]:
        words = [self._word(word) for word in self._rule["wrappers"]]
        if words and words[0] in [word.raw for word in command.prefix]:
            raise DoesNotApply(DONE_ALREADY)
        start = command.words[0].start
        return [(start, start, "".join(f"{word} " for word in words))]

    def _edits(self, command: Command) -> list[Splice]:
        edits, splices = self._rule["edits"], []
        replaced = [self._binding[edit["need"]] for edit in edits if edit["how"] == "replace"]
        untouched = {word.value for word in command.words}
        untouched -= {word.value for words in replaced for word in words}
        for edit in edits:
            words = [self._word(word) for word in edit["words"]]
            flags = [word for word in words if is_flag(word)]
            if edit["how"] != "replace" and flags and untouched.issuperset(flags):
                raise DoesNotApply(DONE_ALREADY)
            bound, text = self._binding[edit["need"]] or command.words[:1], " ".join(words)
            if edit["how"] == "after" and _has_empty_word(command, bound[-1], text):
                raise DoesNotApply(DONE_ALREADY)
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


def _has_empty_word(command: Command, after: Word, added: str) -> bool:
    """Whether `added` is an empty word, as in `sed -i ''`, and one stands there already."""
    following = [word.value for word in command.words if word.start > after.start]
    return added in ("''", '""') and following[:1] == [""]


def _holds_when_launched(rule: Rule) -> bool:
    """No step ahead of `uv run` or `xargs` prepares for it, and it needs no second launcher."""
    at_program = [edit for edit in rule["edits"] if not edit["need"] and edit["how"] == "before"]
    return not (rule["before"] or rule["after"] or at_program)


def _with_global_options(steps: str, site: Site) -> str:
    """`git -C api stash` goes ahead of `git -C api pull`."""
    # git's `-c` sets something for one command, and says nothing of where it works.
    options = re.sub(r" -c \S+=\S+", "", "".join(f" {word.raw}" for word in site.options))
    for command in reversed(split_commands(steps) if options else ()):
        if command.program == site.command.program:
            steps = steps[: command.words[0].end] + options + steps[command.words[0].end :]
        elif command.program in with_role("change-folder", "file-tool"):
            raise DoesNotApply("the command's own options may have it work in another folder")
    return steps


def _splice(
    edit: Edit, command: Command, bound: list[Word], text: str, *, has_option: bool
) -> Splice:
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
            raise DoesNotApply(DONE_ALREADY)
    for end in right:
        if isinstance(end, str):
            second_extension = extension(text) and shape(f"a{end}") == end
            if text.endswith(end) or (second_extension and not left and end.count(".") == 1):
                raise DoesNotApply(DONE_ALREADY)


def _quoted(text: str, quote: str) -> str:
    return shlex.quote(text) if quote == "'" else f"{quote}{text}{quote}"


def _unquoted(text: str) -> str:
    return text.replace("'", "").replace('"', "")
