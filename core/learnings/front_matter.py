"""A learning's front matter, entry by entry.

Terraphim writes values with no quoting, so its front matter is often not YAML, or is YAML that
means something else. Each entry is therefore cut out as text, and read as YAML only where it is
written as such. That also lets a rewrite keep unknown keys and comments to the letter.
"""

import functools
import operator
import re
import reprlib
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any, NamedTuple

from ..errors import LearnError
from ..text import unescaped

FORMAT_KEY = "learn_tui"

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^---[ \t]*$\n?", re.M)
_CLOSING_BEFORE_SECTION = re.compile(r"^---[ \t]*\n(?=\s*## )", re.M)
_ENTRY_START = re.compile(r"^(?:([A-Za-z_][\w.-]*)[ \t]*:(?=\s)|(?=#))", re.M)
_COMMAND_IN_BODY = "\n---\n\n## Command\n\n`"
_CORRECTION_IN_BODY = "\n## Suggested Correction\n\n`"
_MOST_GUESSES = 20


class FrontMatter(NamedTuple):
    entries: dict[str, tuple[str, str]]
    """By lowercase key: the key as typed, and all that follows its colon."""
    literal: dict[str, str]
    """Unquoted values that the body confirmed, letter for letter."""

    def text(self, key: str) -> str:
        """A value in which ` #` and `: ` are text, as in a command."""
        if key in self.literal:
            return self.literal[key]
        if key not in self.entries:
            return ""
        written = self.entries[key][1]
        value = written.strip(" \t\n")
        if value in ("", "~", "null"):
            return ""
        if "\n" not in value and value[0] == value[-1] == "'" and value.count("'") == 2:
            return value[1:-1]
        folded = "\n" in value and not re.search(r"\n[^ \n]", value)
        if (folded or value[0] in "'\"|>") and isinstance(loaded := _load(written), str):
            return unescaped(loaded)
        return value

    def word(self, key: str) -> str:
        """A value that a YAML comment may follow."""
        return self.text(key).partition(" #")[0].strip()

    def words(self, key: str) -> tuple[str, ...]:
        written = self.entries.get(key, ("", ""))[1]
        if re.fullmatch(r"(?:\n *- [\w.:/-]+)*\s*", written):
            return tuple(written.split()[1::2])
        loaded = _load(written)
        items = loaded if isinstance(loaded, list) else self.text(key).split(",")
        # YAML's aliases let a few lines stand for a list of any size.
        texts = (item if isinstance(item, str) else reprlib.repr(item) for item in items)
        return tuple(filter(None, (unescaped(text).strip() for text in texts)))

    def other_entries(self, known: set[str]) -> list[str]:
        """The entries outside `known`, each as valid YAML."""
        kept = []
        for key, (typed, written) in self.entries.items():
            if key in known:
                continue
            if not typed:
                kept.append(re.sub(r"\n(?=[^#\n])", "\n# ", written.rstrip()))
            elif key in self.literal or "\n---" in written or _load(written) is None:
                kept.append(dump({typed: self.text(key)}))
            else:
                kept.append(f"{typed}:{written}".rstrip())
        return kept


def split(text: str) -> tuple[FrontMatter, str]:
    """The front matter and the body."""
    opening = _OPENING.match(text)
    if not opening:
        raise LearnError("it does not begin with front matter (---)")
    front, body, literal = _cut(text[opening.end() - 1 :])
    if command := literal.get("command"):
        for key in ("command", "failing_subcommand"):
            if f"\n{key}: {command}\n" in front:
                front = front.replace(f"\n{key}: {command}\n", f"\n{key}:\n", 1)
                literal[key] = command
    before, _, from_correction = front.partition("\ncorrection: ")
    if from_correction and f"\n{FORMAT_KEY}:" not in before:
        repeats = (
            _repeated_value(from_correction, body[at:])
            for at in _after_each(_CORRECTION_IN_BODY, body)
        )
        if correction := next(filter(None, repeats), ""):
            front = front.replace(f"\ncorrection: {correction}\n", "\ncorrection:\n", 1)
            literal["correction"] = correction
    if "\n<<<<<<< " in front or "\n>>>>>>> " in front:
        raise LearnError("it holds an unresolved merge conflict")

    entries: dict[str, tuple[str, str]] = {}
    pieces = _ENTRY_START.split(front)
    for number in range(1, len(pieces), 2):
        typed = pieces[number] or ""
        key = typed.lower().replace("-", "_") or f"#{number}"
        if key in entries and entries[key][1].strip() != pieces[number + 1].strip():
            raise LearnError(f"its front matter gives {key} twice")
        entries[key] = typed, pieces[number + 1]
    return FrontMatter(entries, literal), body


def _cut(text: str) -> tuple[str, str, dict[str, str]]:
    """Find the front matter's end, though a raw command in it may hold `---` lines."""
    before, _, from_command = text.partition("\ncommand: ")
    if f"\n{FORMAT_KEY}:" not in before and "\n---" not in before:
        for at in _after_each(_COMMAND_IN_BODY, from_command):
            if command := _repeated_value(from_command[:at], from_command[at:]):
                end = len(text) - len(from_command) + at - len(_COMMAND_IN_BODY)
                return text[: end + 1], text[end + len("\n---\n") :], {"command": command}
    try:
        front, body = _handler().split(f"---\n{text}")
    except ValueError:
        raise LearnError("its front matter is not closed by ---") from None
    if "\ncaptured_at" not in front.lower() and (closing := _CLOSING_BEFORE_SECTION.search(text)):
        return text[: closing.start()], text[closing.end() :], {}
    return front, body, {}


def _after_each(marker: str, text: str) -> Iterator[int]:
    return (found.end() for found in islice(re.finditer(re.escape(marker), text), _MOST_GUESSES))


def _repeated_value(front: str, body: str) -> str:
    """The value that ends a line of `front` and, in `body`, is closed by a backtick."""
    value = front.partition("\n")[0]
    if not body.startswith(value + "`"):
        value = front[: sum(takewhile(bool, map(operator.eq, front, body)))]  # their common start
    closed = front.startswith("\n", len(value)) and body.startswith("`", len(value))
    return value if closed else ""


def _load(written: str) -> Any:
    """One entry's value with every scalar as text, or None if it is no YAML."""
    import yaml

    try:
        loaded = _handler().load(f"value:{written}", Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
    return loaded["value"] if list(loaded) == ["value"] else None


class Timestamp(str):
    """Written without quotes, as Terraphim reads it."""


def dump(entries: dict[str, Any]) -> str:
    """Valid YAML, plain where YAML allows it."""
    return _handler().export(entries, Dumper=_dumper(), sort_keys=False, width=2**30)


@functools.cache
def _handler() -> Any:
    """python-frontmatter cuts, reads and writes whatever is YAML. Only `---` exactly closes it."""
    from frontmatter.default_handlers import YAMLHandler

    return YAMLHandler(fm_boundary=_CLOSING)


@functools.cache
def _dumper() -> type:
    import yaml

    def text(dumper: Any, value: str) -> Any:
        if value != value.strip() or not value.replace("\n", "").isprintable():
            style = '"'
        else:
            style = "|" if "\n" in value else None
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, style=style)

    def timestamp(dumper: Any, value: str) -> Any:
        return dumper.represent_scalar("tag:yaml.org,2002:timestamp", str(value))

    dumper: Any = type("LearningDumper", (getattr(yaml, "CSafeDumper", yaml.SafeDumper),), {})
    dumper.add_representer(str, text)
    dumper.add_representer(Timestamp, timestamp)
    return dumper
