"""The secrets that this process's environment holds, and where a text echoes them. Lean.

They stay in memory. Each way in masks them itself, since the worker has another environment.
"""

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .secret_names import HINTS, Span, is_secret_variable, is_trivial

# Local services are set up with these, and errors use them as plain words.
_STOCK = ("password", "postgres", "postgresql", "changeme", "localhost", "development")
_STOCK += ("production", "disabled", "rabbitmq", "minioadmin", "keycloak", "database", "required")
_SHORTEST, _SHORTEST_LINE = 4, 16


class HeldSecret(NamedTuple):
    variable: str
    text: str
    is_word: bool
    """It may be part of other words, so it counts only where it stands alone."""
    is_ordinary: bool
    """It may well mean something else, so it counts only if the command names its variable."""


def held_secrets(environment: Mapping[str, str]) -> list[HeldSecret]:
    values = {name: _secret_in(name, value.strip()) for name, value in environment.items()}
    public = {environment[name] for name, secret in values.items() if not secret}
    found: dict[tuple[str, str], HeldSecret] = {}
    for name, value in values.items():
        for text in spellings_of(value) if len(value) >= _SHORTEST else ():
            is_plain = text.isalpha() and (text.islower() or text.isupper() or text.istitle())
            is_word = len(text) < 8 or is_plain or text.isdigit()
            is_short = len(text) < (8 if is_plain else 6)
            # `POSTGRES_PASSWORD=shop_dev` is no secret beside `POSTGRES_USER=shop_dev`.
            is_name = is_plain or re.fullmatch(r"[a-z_-]+", text) is not None
            is_ordinary = is_short or text.lower() in _STOCK or (is_name and text in public)
            found[name if is_ordinary else "", text] = HeldSecret(name, text, is_word, is_ordinary)
    return list(found.values())


def _secret_in(name: str, value: str) -> str:
    if "@" in value and (url := re.match(r"[\w+:.-]+://[^\s:/@]*:(\S+)@", value)):
        return "" if is_trivial(url[1]) else url[1]
    lowered = name.lower()
    if len(value) < _SHORTEST or not any(hint in lowered for hint in HINTS):
        return ""
    if value[0] == "/" and os.path.lexists(value):  # `PWD` and `SSH_AUTH_SOCK`, at no cost
        return ""
    return value if is_secret_variable(name, value) else ""


def spellings_of(value: str) -> set[str]:
    """As it is, and as a URL, JSON, a shell's trace, base64 or a terminal's lines would show it."""
    from binascii import b2a_base64

    raw = os.fsencode(value)
    spellings = {value}
    if len(value) >= 8:
        spellings.add(b2a_base64(raw, newline=False).decode().rstrip("="))
    if not (value.isascii() and value.isalnum()):
        import json

        for safe in (b"_.~-", b"_.~-/", b"_.~-!*'()"):
            quoted = (chr(b) if bytes([b]).isalnum() or b in safe else f"%{b:02X}" for b in raw)
            spellings |= {(url := "".join(quoted)), url.replace("%20", "+")}
        spellings |= {json.dumps(value)[1:-1], repr(value)[1:-1], value.replace("'", "'\\''")}
        spellings.add(re.sub(r"([^\w@%+=:,./-])", r"\\\1", value))
        spellings.add(re.sub(r"%([0-9A-Fa-f]{2})", lambda it: chr(int(it[1], 16)), value))
        lines = map(str.strip, value.split("\n"))
        spellings |= {it for it in lines if len(it) >= _SHORTEST_LINE and " " not in it}
    return {it for it in spellings if len(it) >= _SHORTEST}


def echoed(secrets: list[HeldSecret], text: str, command: str) -> Iterator[Span]:
    """`command` is the one that printed `text`, or ""."""
    unwrapped = text.replace("\n", "") if secrets else ""
    for variable, value, is_word, is_ordinary in secrets:
        if is_ordinary and variable not in command:
            continue
        # Some terminals give their text back with a line end wherever it was wrapped.
        if not is_word and len(value) < 500 and unwrapped.count(value) > text.count(value):
            pattern = "\n?".join(map(re.escape, value))
        elif value in text:
            pattern = re.escape(value)
        else:
            continue
        for found in re.finditer(pattern, text):
            start, end = found.span()
            before = text[max(start - 3, 0) : start]
            is_joined = before[-1:].isalnum() and not re.fullmatch(r"\W-\w", before)  # `-pVALUE`
            if not (is_word and (is_joined or text[end : end + 1].isalnum())):
                yield start, end
