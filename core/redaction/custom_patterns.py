"""Patterns from a settings file, which may be a clone's, run under a bound on their time.

Import this only where there are some: `regex` is too slow to load in every hook.
"""

import functools
import re._parser  # pyright: ignore[reportMissingImports] - the only parser that does not compile
import time
from collections.abc import Sequence
from typing import Any

import regex

from ..errors import PatternTooSlowError
from ..text import one_line, shorten

# Seconds for all the patterns on one text, and more for a long one.
_ALLOWED, _ALLOWED_A_CHARACTER = 0.2, 2e-6
# The share of that which is left to a pattern that has overrun, so that it costs little again.
_AFTER_OVERRUN = 0.02
_MOST_CHARACTERS, _MOST_PARTS = 65_536, 100_000
_overran: set[str] = set()
_compiled = functools.cache(regex.compile)


def spans(patterns: Sequence[str], text: str) -> list[tuple[int, int]]:
    """Raises PatternTooSlowError, since the text may then hold a secret that was not found."""
    found: list[tuple[int, int]] = []
    left = _ALLOWED + len(text) * _ALLOWED_A_CHARACTER
    for pattern in patterns:
        compiled, started = _compiled(pattern), time.thread_time()
        allowed = max(left * (_AFTER_OVERRUN if pattern in _overran else 1), 1e-4)
        try:
            found += (it.span() for it in compiled.finditer(text, timeout=allowed) if it[0])
        except (TimeoutError, MemoryError):
            left = 0.0
        left -= time.thread_time() - started
        if left <= 0:
            _overran.add(pattern)
            raise PatternTooSlowError(
                f"the custom pattern '{shorten(one_line(pattern), 120)}' took too long, so this "
                "text was not used; simplify it in the settings"
            )
    return found


def check(patterns: Sequence[str]) -> None:
    """Raises ValueError. Compiling has no time bound, so what would take long is refused first."""
    if sum(map(len, patterns)) > _MOST_CHARACTERS:
        raise ValueError(f"together they are longer than {_MOST_CHARACTERS:,} characters")
    parts = 0
    for number, pattern in enumerate(patterns, 1):
        try:
            parts += _parts(re._parser.parse(pattern))  # pyright: ignore[reportAttributeAccessIssue]
            if parts > _MOST_PARTS:
                raise ValueError(f"pattern {number} repeats its parts over {_MOST_PARTS:,} times")
            _compiled(pattern)
        except (re.error, regex.error, OverflowError, RecursionError) as error:
            raise ValueError(f"pattern {number} is no regular expression: {error}") from None


def _parts(node: Any) -> int:
    """How large it is once each `{n}` is written out, as `regex` does when it compiles."""
    items = getattr(node, "data", node)
    if not isinstance(items, list | tuple):
        return 0
    if len(items) == 2 and str(getattr(items[0], "name", "")).endswith("_REPEAT"):
        least, most, body = items[1]
        return (least + (most > least)) * _parts(body)
    return max(sum(map(_parts, items)), 1)
