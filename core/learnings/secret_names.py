"""Finding a secret by the name in front of it: `DB_PASSWORD=…`, `--token …`, `"apiKey": "…"`."""

import re
from collections.abc import Iterator
from functools import lru_cache

Span = tuple[int, int]

HINTS = {"pass", "secret", "token", "key", "pw", "credential", "auth", "_pat", "sig"}
_NAME_CHARS = "abcdefghijklmnopqrstuvwxyz0123456789_.-"
_LONGEST_NAME = 80
# The patterns stay strings until needed: compiling them all would slow every hook.
_SECRET_NAME = (
    r"pass(?:words?|wd|phrase|code)|(?:secret|token)(?![a-z])|_secrets$|credentials?$"
    r"|(?:api|access|private|account|secret|encryption|signing|master|license|auth|app"
    r"|subscription|client)_?key(?![a-z])"
    r"|(?:_|ssh|store|key|db)pass$|_(?:pwd|pw|pat|auth)$|amz_signature$|goog_signature$"
)
# A name that ends so speaks about a secret without holding one.
_ABOUT_A_SECRET = (
    r"(?:^|_)no_|^(?:use|has|is|ask|skip|show|max|min|num)_|(?:^|_)public_key"
    r"|(?:file|path|dir|_url|_uri|name|_type|_length|_len|_ttl|_stdin|_count|_limit|_header"
    r"|_endpoint|_env|_var|_ref|_arn|_expiry|_expires(?:_in|_at)?|_expiration|_timeout|_size"
    r"|_policy|_prompt|_command|_cmd|_helper|_enabled|_required|_fd|_mode|_format|_version"
    r"|_store|_budget|_usage|_provider|authentication|_(?:py|rs|go|js|ts|txt|json|ya?ml|md))$"
)
_ORDINARY_KEY = (
    r"(?:^|_)(?:PUBLIC|PUB|SORT|CACHE|PRIMARY|FOREIGN|PARTITION|HASH|RANGE|OBJECT|S3|PROJECT"
    r"|ISSUE|ROUTING|IDEMPOTENCY|HOT|GPG|HOST)_KEY$"
)
_REFERENCE = (
    r"(?:[:/@_.-]?(?:\$[A-Za-z_]\w*|\$\{\{.*?\}\}|\$\{\w+(?::?\?[^}]*|:?-)?\}|\$\(.*\)|`.*`))++"
    r"|\$\d|\{\{.*\}\}|\{\w*\}|%\w+%|%s|<[\w -]+>|\*+|\.{3}|\([a-z]+ .*\)"
)
_NO_SECRET = {"true", "false", "null", "none", "nil", "undefined", "yes", "no", "on", "off"}
_NO_SECRET |= {"str", "string", "int", "bool", "bytes", "required", "missing", "unset", "0", "1"}
# What follows an option's name in an error message.
_PROSE = {"a", "an", "and", "are", "argument", "as", "can", "cannot", "flag", "for", "from"}
_PROSE |= {"if", "in", "instead", "is", "may", "must", "needs", "not", "on", "option", "or"}
_PROSE |= {"requires", "should", "the", "to", "via", "was", "when", "will", "with"}
_QUOTED = r"""\$?'[^']{0,8192}'|"(?:[^"\\]|\\.){0,8192}"|\\"[^"\n]{0,8192}\\\""""
_SUBSTITUTION = (
    r"\$\{\{[^}\n]{0,200}\}\}|\$\([^)\n]{0,400}\)|`[^`\n]{1,400}`|\([a-z]+ [^)\n]{0,400}\)"
)
# Punctuation belongs to a bare value unless a blank, the end or another setting comes next.
_BARE = (
    r"""(?:[^\s'"\\;&|,)}]|\\[^\n"]|(?<=\w)\}(?!["'])"""
    r"""|(?!&&|\|\||[;&,][\w .-]{1,40}=)[;&|,)}'"](?![;&|,)}\]'"]{0,8}(?:\s|$)|,?["']))+"""
)


def is_reference(value: str) -> bool:
    """Whether `value` only stands for a secret, as `$TOKEN` or `<password>` does."""
    return len(value) < 500 and re.fullmatch(_REFERENCE, value) is not None


def looks_random(value: str, least: int) -> bool:
    """A long enough word that mixes letters and digits, and is no path or call."""
    if len(value) < least or re.search(r"^[/~.]|[\s(]|://|\.[a-z]{1,4}(?::\d+)*:?$", value):
        return False
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def value_at(text: str, at: int) -> Span | None:
    """The value that begins at `at`, inside its quotes; None if it is empty or a reference."""
    start, end = _word_at(text, at)
    value = text[start:end]
    # Single quotes make `$ecret` literal, though `'$TOKEN'` is still a reference gone wrong.
    literal = text[start - 1 : start] == "'" and value[:1] == "$" and value[1:2].islower()
    if not value or value.lower() in _NO_SECRET or (is_reference(value) and not literal):
        return None
    return start, end


def _word_at(text: str, at: int) -> Span:
    if quoted := re.compile(_QUOTED, re.S).match(text, at):
        opening = 2 if text[at] in "$\\" else 1
        glued = re.compile(r"""(?:\\'|["']'["']|\w)[^\s;&|]*""").match(text, quoted.end())
        if glued:  # 'it'\''s' and the like
            return at, glued.end()
        return at + opening, quoted.end() - (2 if text[at] == "\\" else 1)
    at += text[at : at + 1] in ("'", '"')  # never closed
    found = re.compile(f"{_SUBSTITUTION}|{_BARE}").match(text, at)
    return found.span() if found else (at, at)


def named_secrets(text: str, lowered: str, hints: list[int]) -> Iterator[Span]:
    """`hints` are positions inside each of the HINTS that the text holds, in order."""
    done = 0
    for at in hints:
        if at < done:
            continue
        before, after = lowered[max(at - _LONGEST_NAME, 0) : at], lowered[at : at + _LONGEST_NAME]
        start = at - (len(before) - len(before.rstrip(_NAME_CHARS)))
        done = end = at + len(after) - len(after.lstrip(_NAME_CHARS))
        if _is_secret_name(text, start, end) and (span := _value_after(text, start, end)):
            yield span
            done = span[1]


@lru_cache(maxsize=4096)
def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[.-]", "_", name.lstrip("-")).lower()


def _is_secret_name(text: str, start: int, end: int) -> bool:
    name, before = text[start:end], text[start - 1 : start]
    snake = _snake_case(name)
    if snake in ("key", "sig", "signature", "auth", "pass", "pwd", "pw"):
        if before in ("?", "&", ";"):
            return text.startswith("=", end)
        if snake == "auth" and before == '"':  # docker's config.json
            return looks_random(text[slice(*_word_at(text, end + 3))], 12)
        return name in ("--pass", "--pwd", "--pw", "PASS") and text[end : end + 1] != ":"
    if name.startswith("-") and snake.endswith("_id"):
        return False
    if re.search(_SECRET_NAME, snake):
        return not re.search(_ABOUT_A_SECRET, snake)
    is_key_variable = name.isupper() and snake.endswith("_key") and text.startswith("=", end)
    is_path = text[end + 1 : end + 3].lstrip("'\"")[:1] in "/~."
    return is_key_variable and not is_path and not re.search(_ORDINARY_KEY, name)


def _value_after(text: str, start: int, end: int) -> Span | None:
    found = re.compile(r"""(\\?["']\]?)?([ \t]*)(=>|:=|=(?!=)|:(?!:)|>|,)?([ \t]*)""").match(
        text, end
    )
    if not found:
        return None
    name, (name_quote, blank, sign, _), at = text[start:end], found.groups(), found.end()
    lead = text[max(start - 200, 0) : start].rpartition("\n")[2]
    if sign == "=" and at == end + 1:
        return _assigned_value(text, at, lead)
    if sign == ">":
        element = re.compile(r"([^<\s]{1,500})</").match(text, at) if lead[-1:] == "<" else None
        return element.span(1) if element and not is_reference(element[1]) else None
    if sign == "," and not (name_quote and name.startswith("--")):  # an argv printed as a list
        return None
    if blank and text.startswith("\\\n", at):
        at += len(text[at : at + 200]) - len(text[at : at + 200].lstrip("\\\n \t"))
    if not (sign or blank) or not (span := value_at(text, at)):
        return None
    value, quoted = text[slice(*span)], span[0] > at
    if name.startswith("-") and sign in (None, ","):
        is_value = value[0] not in "-<>[|" and value.rstrip(".,:") not in _PROSE
        is_usage = value.rstrip("],") == name.lstrip("-").upper().replace("-", "_")
        return span if quoted or (is_value and not is_usage) else None
    if not sign:
        return span if _is_argument(name, value, lead, quoted) else None
    if quoted:
        is_prose = sign == ":" and name.isalpha() and not name_quote and lead[-2:-1].isalpha()
        return span if not is_prose or looks_random(value, 8) or "pass" in name.lower() else None
    return _unquoted_setting(text, name, span, lead, sign)


def _assigned_value(text: str, at: int, lead: str) -> Span | None:
    """The value in `NAME=value`, which fills the quotes in `-e "NAME=two words"`."""
    span = value_at(text, at)
    if span and span[0] == at and lead[-2:] in (' "', " '", '="', "='"):
        rest = re.compile(rf"[^{lead[-1]}\n=]{{1,200}}(?={lead[-1]})").match(text, at)
        return (at, max(span[1], rest.end())) if rest else span
    return span


def _is_argument(name: str, value: str, lead: str, quoted: bool) -> bool:
    """Whether `name value` sets a secret, as in `set -x API_TOKEN abc`, and is not prose."""
    if value[0] in "-<>|&" or value in _PROSE:
        return False
    if name.lower() in ("secret", "credential", "credentials"):
        return False
    if re.search(r"\b(?:set|setenv|setx|config)(?: +-[\w-]+)* +(?:\S*[:/])?$", lead):
        return True
    if name.lower() == "password":
        return quoted or looks_random(value, 6) or bool(re.search(r"\blogin \S+ $", lead))
    return looks_random(value, 16 if name.islower() and "_" not in name else 8)


def _unquoted_setting(text: str, name: str, span: Span, lead: str, sign: str) -> Span | None:
    """The value in YAML, an INI file or a header, told apart from prose and from source code."""
    value = text[slice(*span)]
    if value[0] in "{[|>(" or re.match(r"[A-Za-z_][\w.]*[(\[]|(?:self|this|os|process)\.", value):
        return None
    rest = text[span[1] : span[1] + 200].partition("\n")[0].rstrip()
    begins_entry = not lead.strip(" \t-<>#") or lead.rstrip()[-1] in "{,\"'"
    ends_entry = not rest or rest[0] in "\"'\\,}" or rest.lstrip()[0] == "#"
    if begins_entry and not ends_entry and sign == ":" and name.endswith(("password", "phrase")):
        return span[0], span[1] + len(re.split(r"""["']|\s#""", rest)[0])
    is_plain_word = name.isalpha() and "pass" not in name.lower()
    if ends_entry and (begins_entry or not is_plain_word):
        return span
    return span if looks_random(value, 8) else None
