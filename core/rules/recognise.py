"""Whether a failure's error is the one that a rule was learned from. On the hook path, so lean."""

import re

from ...data.wordings import LINE_ENDINGS, SAME_FAULTS
from ..cmdline.word_forms import is_flag, mentions
from ..output.error_text import ANY, ErrorLine, ErrorText
from ..output.faults import says
from .binding import DoesNotApply
from .rule import Rule, templates_of

_ADVISING_LINES = 8
_VARIABLE = r"\b[A-Z][A-Z\d_]{2,}\b"
_REFUSED = r"(?i)invalid|unknown|ambiguous|required|must be set|not something"


def matching_lines(rule: Rule, error: ErrorText) -> list[str]:
    """The lines that show it to be the rule's error, in the example's words or in others."""
    fault = rule.get("fault", "")
    # With and without a carriage return, `bad interpreter` reads the same.
    if rule.get("about_line_endings", False) == shows_line_endings(error):
        lines = same_error(_for_any_subcommand(rule), error, rule["gist"])
        if lines and _was_about_variable(rule) and not re.search(_VARIABLE, lines[0]):
            lines = None
        if lines := lines or _in_other_words(rule, fault, error):
            return lines
        if _is_advised(rule, error):
            return error.lines[:_ADVISING_LINES]
    raise DoesNotApply("it was learned from another error")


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


def fault_cured(error: ErrorText, fix: str) -> str:
    """The name in `SAME_FAULTS` of what the example's error reports and its fix cures."""
    for name, cure in SAME_FAULTS:
        if re.search(cure, fix.lower()) and _worded(name, error):
            return name
    return ""


def shows_line_endings(error: ErrorText) -> bool:
    # Every rule asks this, and a pattern costs a compilation.
    return ("^M" in error.text or "\\r" in error.text) and bool(_worded(LINE_ENDINGS, error))


def _worded(fault: str, error: ErrorText) -> list[str]:
    wordings = next((each for (name, _), each in SAME_FAULTS.items() if name == fault), None)
    pattern = "|".join(wordings or ())
    return [line for line in error.lines if pattern and re.search(pattern, line.lower())]


def _in_other_words(rule: Rule, fault: str, error: ErrorText) -> list[str]:
    if not (absent := rule.get("absent")):
        return _worded(fault, error)
    named = (line for line in error.lines if mentions(line, absent) and "denied" not in line)
    return [line for line in named if says(line, "missing") or re.search(_REFUSED, line)]


def _was_about_variable(rule: Rule) -> bool:
    """`source .env` cures `KeyError: 'DB_URL'`, but not `KeyError: 'name'`."""
    sources_a_file = any(
        isinstance(it, str) and it.startswith(("source ", ". ")) for it in rule["before"]
    )
    return sources_a_file and any(re.fullmatch(_VARIABLE, value) for value in rule["seen"])


def _for_any_subcommand(rule: Rule) -> list[ErrorLine]:
    """The rule's error, where `cherry-pick failed` may be `rebase failed`."""
    loose = {need["text"] for need in rule["needs"][1:] if need.get("loose")}
    lines = [[ANY if word in loose else word for word in line] for line in rule["error"]]
    return lines if len(set(lines[0]) - {ANY}) > 2 else rule["error"]


def _is_advised(rule: Rule, error: ErrorText) -> bool:
    """Whether an error in other words asks for the one option that the rule adds."""
    added = templates_of(rule)
    if len(added) != 1 or not isinstance(option := added[0], str) or not is_flag(option):
        return False
    if len(error.lines) > _ADVISING_LINES or any("usage:" in line for line in error.lowered):
        return False
    advice = (line for line in error.lines if re.search(r"(?i)\b(?:use|try|pass)\b", line))
    return any(mentions(line, option) for line in advice)
