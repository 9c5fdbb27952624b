"""The lint rules, error codes and failed tests that a check's output names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...data.linters import FILE_ENDINGS, LINTERS, UNCODED_ERRORS, Linter
from ..text import terminal_text

_MOST_FOUND = 12
_LINE_LENGTH = 1000
_LANGUAGES = {ending: name for name, endings in FILE_ENDINGS.items() for ending in endings.split()}

# What task runners, Docker and CI logs put before each line of the tool that they run.
_PREFIX = re.compile(
    r"(?:[^\t]+\t[^\t]+\t)?\d{4}-\d\d-\d\dT[\d:.]+Z (?:##\[\w+\])?|#\d+ [\d.]+ |\[[\w:@/. -]+\] "
    r"|[\w@/.-]+[: ](?:lint|build|test|check|typecheck)[\w:-]*: |[\w.-]+-\d+ +\| "
    r"|::(?:error|warning) .{0,600}?::"
)
_PLACE = re.compile(
    r"(?P<indent>\s*)(?:[ew]: )?(?P<path>(?:[A-Z]:|file:)?[^\s:()][^:()]{0,300}?\.(?P<ending>\w+))"
    r"(?::\[?\d+(?:[:,](?P<column>\d+))?\]?(?::| -)?|\(\d+,(?P<column2>\d+)\) ?:) +(?P<rest>.+)"
)
# eslint, stylelint and `ruff --output-format grouped` name the file once, above its findings.
_UNDER_FILE = re.compile(r"\s*\d+:\d+ +(?P<rest>.+)")
_FILE = re.compile(r"\S+\.(\w+):?$")
_ARROW = re.compile(r"\s*(?:-->|┌─) .*\.(\w+):\d+")
_SEVERITY = re.compile(
    r"(?![A-Z][a-z]+ [a-z])"  # "Error return value is not checked" is a sentence
    r"(?i:(?:fatal )?(?P<level>error|warning|note|info|help|hint))(?:\[(?P<code>[\w-]+)\])?:?\s+"
)
_CODE = r"[A-Z]{1,6}\d{3,5}"
_LEADING_CODE = re.compile(rf"(?P<code>{_CODE})(?:/[\w/-]+)?:? +(?:\[\*\] )?")
_LEADING_NAME = re.compile(
    rf"(?:[CRWEF]: (?:\[\w+\] )?(?=[A-Z]\w+/)|\[(?=(?:[a-z-]+|{_CODE})\] ))"
    r"(?P<code>[\w/-]+)[:\]] "
)
_NAME = r"[A-Za-z@][\w@/.-]{1,59}"
_BRACKETED = re.compile(
    rf" \[(?:-Werror[=,])?(?:-W)?(?:(?:Error|Warning)/)?(?P<code>{_NAME}|#[\w-]+)[=+\d]*"
    r"(?:,-[\w-]+)?\]$"
)
_IN_PARENTHESES = re.compile(rf" \((?P<code>{_NAME})\)$")
_LAST_COLUMN = re.compile(rf"  (?P<code>{_NAME})$")
_SUB_RULE = re.compile(rf"(?P<code>{_CODE}|[a-z]+(?:-[a-z]+|[A-Z][a-z]+){{0,5}}): ")
_RUST_LINT = re.compile(
    r"(?:#\[(?:allow|warn|deny|forbid)\(|note: `-[DW] )([\w:-]{1,60})[)`]|index\.html#(\w{1,60})"
)
COMPILER_ERRORS = {"import-cycle", *UNCODED_ERRORS}


class Diagnostic(NamedTuple):
    name: str
    """`errcheck`, `TS2322`, or a test's name. Empty where the message is all there is."""
    language: str
    message: str
    sub_rule: str = ""
    """`G304`, for a linter that holds many rules."""
    is_warning: bool = False
    is_test: bool = False


def diagnostics_in(output: str) -> list[Diagnostic]:
    """The first of each kind. Beside an error or a failed test, warnings failed nothing."""
    lines = [_unprefixed(line[:_LINE_LENGTH]) for line in terminal_text(output).split("\n")]
    found = list(_read(lines))
    # rustc names a lint only the first time that it fires.
    explained = {_opening(it.message) for it in found if it.name}
    distinct: dict[tuple[str, str, str], Diagnostic] = {}
    for it in [it for it in found if not it.is_warning] or found:
        if it.name or _opening(it.message) not in explained:
            it = it if it.name else it._replace(name=_name_for(it.message))
            distinct.setdefault((it.name or _opening(it.message), it.language, it.sub_rule), it)
    return list(distinct.values())[:_MOST_FOUND]


def _unprefixed(line: str) -> str:
    prefix = _PREFIX.match(line)
    return (line[prefix.end() :] if prefix else line).rstrip()


def _opening(message: str) -> str:
    return re.split(r"[`'\"‘:]", message, maxsplit=1)[0] or message


def _name_for(message: str) -> str:
    return next((name for name, it in UNCODED_ERRORS.items() if re.search(it, message, re.I)), "")


def _read(lines: list[str]) -> Iterator[Diagnostic]:
    text = "\n".join(["", *lines])  # a search for a newline is far quicker than one for `^`
    in_own_layout = {
        match.start(): _from_match(match, linter)
        for linter in LINTERS.values()
        if "patterns" in linter
        for match in _matches(linter, text)
    }
    language, start = "", 0
    for at, line in enumerate(lines):
        found = None
        if start in in_own_layout:
            found = in_own_layout[start]
        elif arrow := _ARROW.match(line):
            found = _above_arrow(lines, at, _LANGUAGES.get(arrow[1], ""))
        elif place := _PLACE.match(line):
            found = _at_place(place, lines[at + 1 : at + 12])
        elif under := _UNDER_FILE.match(line):
            found = _under_file(under["rest"], language)
        elif file := _FILE.match(line):
            language = _LANGUAGES.get(file[1], "")
        if found:
            yield found
        start += len(line) + 1


def _matches(linter: Linter, text: str) -> list[re.Match[str]]:
    def find(*patterns: str) -> list[re.Match[str]]:
        return [m for it in patterns if it for m in re.finditer(f"\n(?:{it})", text, re.M)]

    if not re.search(linter.get("only_with", ""), text):
        return []
    return find(*linter.get("patterns", [])) or find(linter.get("otherwise", ""))


def _from_match(match: re.Match[str], linter: Linter) -> Diagnostic:
    parts = match.groupdict("")
    # A test's title may be spread over lines, one for each suite around it.
    name = " › ".join(map(str.strip, parts.get("name", "").split("\n"))) or linter.get("name", "")
    language = _LANGUAGES.get(parts.get("file", "").rpartition(".")[2], linter.get("language", ""))
    if linter.get("names_tests"):
        line = match.string[match.start() : match.start() + _LINE_LENGTH].split("\n")[1].strip()
        return Diagnostic(name, language, name if " › " in name else line, is_test=True)
    message = parts.get("message") or name
    return Diagnostic(name, language, message, is_warning=bool(parts.get("warning")))


def _split_severity(text: str) -> tuple[str, str, str]:
    """The level, the code that came with it, and the rest."""
    if found := _SEVERITY.match(text):
        return found["level"].lower(), (found["code"] or "")[:60], text[found.end() :]
    return "", "", text


def _at_place(place: re.Match[str], following: list[str]) -> Diagnostic | None:
    """`file:line:column: message`, with the rule wherever the tool puts it."""
    level, code, message = _split_severity(place["rest"])
    language = _LANGUAGES.get(place["ending"], "")
    has_column = bool(place["column"] or place["column2"])
    # A test's log lines and a stack's frames begin with a place too.
    if place["indent"] and not level and not _LEADING_CODE.match(message):
        return None
    if language == "Go":
        message = _with_quoted_lines(message, following) if has_column else message
        if linter := _IN_PARENTHESES.search(message):
            return _from_golangci(linter["code"], message[: linter.start()])
    if level and place["indent"]:
        message = _with_indented_lines(message, following)
    elif level and language == "Python":
        message = _unwrapped(message, following)
    if not code:
        code, message = _split_code(message, language, is_finding=has_column or bool(level))
    if _is_remark(level, code, message) or not (code or level or (has_column and language)):
        return None
    return Diagnostic(code, language, message.strip(), is_warning=level not in ("", "error"))


def _is_remark(level: str, code: str, message: str) -> bool:
    """Whether it only adds to another finding. shellcheck's notes are findings of their own."""
    is_note = level in ("note", "info", "help", "hint") and not code.startswith("SC")
    return is_note or message == "too many errors"


def _with_quoted_lines(message: str, following: list[str]) -> str:
    """golangci-lint may quote a string of several lines, and names the linter after the last."""
    is_open = message.count("`") % 2
    return message + next((line for line in following if is_open and "`" in line), "")


def _with_indented_lines(message: str, following: list[str]) -> str:
    """pyright's rule ends the last line of its message."""
    for line in following:
        if _IN_PARENTHESES.search(message) or not line.startswith(("    ", "  \xa0")):
            break
        message += " " + line.strip()
    return message


def _unwrapped(message: str, following: list[str]) -> str:
    """`mypy --pretty` breaks a message into lines, and the last one ends in the code."""
    whole = message
    for line in following:
        if _BRACKETED.search(whole) or line[:1] in ("", " ") or _PLACE.match(line):
            break
        whole += " " + line
    return whole if _BRACKETED.search(whole) else message


def _split_code(message: str, language: str, *, is_finding: bool) -> tuple[str, str]:
    named = _IN_PARENTHESES.search(message) if is_finding else None
    if leading := _LEADING_CODE.match(message) or _LEADING_NAME.match(message):
        # pylint gives both, and people know its rules by name.
        if named and leading[0].endswith(": ") and "-" in named["code"] and language == "Python":
            return named["code"], message[leading.end() : named.start()]
        return leading["code"][:60], message[leading.end() :]
    if is_finding and (trailing := _BRACKETED.search(message)):
        option = "-W" if "[-W" in trailing[0] else ""
        return option + trailing["code"], message[: trailing.start()]
    # eslint has rules of one word, such as `eqeqeq`.
    rules = rf"^report[A-Z]|^{_CODE}$|[-/]" + ("|^[a-z]+$" if language == "JS/TS" else "")
    if named and re.search(rules, named["code"]):
        return named["code"], message[: named.start()]
    return "", message


def _from_golangci(linter: str, message: str) -> Diagnostic:
    if linter == "typecheck":  # the compiler's own errors, passed on
        return Diagnostic(_name_for(message) or linter, "Go", message)
    sub_rule = _SUB_RULE.match(message)
    return Diagnostic(linter, "Go", message, sub_rule["code"][:40] if sub_rule else "")


def _under_file(rest: str, language: str) -> Diagnostic | None:
    level, _, message = _split_severity(rest.replace("✖", "error", 1).replace("⚠", "warning", 1))
    if leading := _LEADING_CODE.match(message):
        return Diagnostic(leading["code"], language, message[leading.end() :])
    if not level:
        return None
    rule = _LAST_COLUMN.search(message) or _IN_PARENTHESES.search(message)
    name, message = (rule["code"], message[: rule.start()]) if rule else ("", message)
    return Diagnostic(name, language, message.strip(), is_warning=level != "error")


def _above_arrow(lines: list[str], at: int, language: str) -> Diagnostic | None:
    """rustc, ruff and ty put the message first, and ` --> file:line` under it."""
    level, code, message = _split_severity(lines[at - 1] if at else "")
    leading = _LEADING_CODE.match(message) or re.match(r"(?P<code>[a-z-]{4,60}): ", message)
    if leading and not level:
        return Diagnostic(leading["code"], language, message[leading.end() :])
    if level not in ("error", "warning"):
        return None
    for line in lines[at + 1 : at + 60]:
        if code or not line:
            break
        if lint := _RUST_LINT.search(line):
            code = (lint[1] or f"clippy::{lint[2]}").replace("-", "_")
    return Diagnostic(code, language, message, is_warning=level == "warning")
