"""Replacing secrets with `[REDACTED]`, before any write, log or model call."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import ahocorasick

from .disguises import in_encodings, in_lists
from .environment import HeldSecret, echoed, held_secrets
from .secret_names import HINTS, Span, named_secrets
from .secret_shapes import GATES, option_secrets, shaped_secrets

REDACTED = "[REDACTED]"
# Each echo is a pass over the text, so their number is bounded to keep the time linear.
_MOST_ECHOES = 64
# Masking one secret can uncover the start of another; real text settles in two passes.
_MOST_PASSES = 8
_LIST_SIGNS = ("',", '",', "' '-", '" "-', ", -", "- -", '- "-', "- '-")

# One pass finds which rules could apply, and most text needs none of them.
_SIGNS = ahocorasick.Automaton()
for _sign in GATES | HINTS:
    _SIGNS.add_word(_sign, _sign)
_SIGNS.make_automaton()


class Redactor:
    def __init__(
        self,
        custom_patterns: Iterable[str] = (),
        *,
        enabled: bool = True,
        environment: Mapping[str, str] = os.environ,
    ) -> None:
        """The values of `environment`'s secret-named variables are masked too."""
        self._custom_patterns = tuple(custom_patterns)
        self._environment = environment
        self.enabled = enabled

    @cached_property
    def _held(self) -> list[HeldSecret]:
        return held_secrets(self._environment)

    def redact(self, text: str) -> str:
        return self.redact_together(text)[0]

    def redact_together(self, *texts: str) -> list[str]:
        """Redact related texts, the command first: a secret in one is masked in all of them."""
        current = list(texts)
        for _ in range(_MOST_PASSES if self.enabled else 0):
            spans = [list(self._secrets(text)) for text in current]
            values = _values(current, spans)
            for position, text in enumerate(current if self._held else ()):
                spans[position] += echoed(self._held, text, texts[0] if position else "")
            if not any(spans):
                break
            masked = [
                _mask(text, [*own, *_echoes(text, values, position)])
                for position, (text, own) in enumerate(zip(current, spans, strict=True))
            ]
            if masked == current:
                break
            current = masked
        return current

    def _secrets(self, text: str) -> Iterator[Span]:
        if not text:
            return
        yield from _known_secrets(text)
        yield from in_encodings(text, _known_secrets)
        if self._custom_patterns:
            from . import custom_patterns

            yield from custom_patterns.spans(self._custom_patterns, text)


def _signs_in(text: str) -> tuple[str, set[str], list[int]]:
    """The text in lower case, the gates that it holds, and where its hints are."""
    # Lowering ASCII alone keeps every position where it is.
    lowered = text.encode("ascii", "replace").lower().decode()
    if not (signs := list(_SIGNS.iter(lowered))):
        return lowered, set(), []
    return lowered, {sign for _, sign in signs}, [at for at, sign in signs if sign in HINTS]


def _known_secrets(text: str) -> Iterator[Span]:
    lowered, gates, hints = _signs_in(text)
    if gates:
        yield from shaped_secrets(text, gates)
        yield from named_secrets(text, lowered, hints)
        if any(sign in text for sign in _LIST_SIGNS):
            yield from in_lists(text, _in_arguments)


def _in_arguments(line: str) -> Iterator[Span]:
    """Only options count, since a list of anything else may name a secret beside any word."""
    lowered, gates, hints = _signs_in(line)
    yield from option_secrets(line, gates)
    yield from named_secrets(line, lowered, hints, only_options=True)


def _values(texts: list[str], spans: list[list[Span]]) -> dict[str, int]:
    """The secrets worth seeking elsewhere, each with the position of the text that held it."""
    values: dict[str, int] = {}
    for position, (text, own) in enumerate(zip(texts, spans, strict=True)):
        for start, end in own:
            value = text[start:end]
            if len(values) < _MOST_ECHOES and 3 < len(value) < 4096 and value not in REDACTED:
                values.setdefault(value, position)
    return values


def _echoes(text: str, values: dict[str, int], position: int) -> Iterator[Span]:
    for value, held_by in values.items():
        # A password such as `postgres` is also a user, a host and a scheme in its own command.
        ordinary = len(value) < 6 or (len(value) < 12 and value.isalpha() and value.islower())
        if ordinary and (held_by or not position):
            continue
        at = text.find(value)
        while at >= 0:
            end = at + len(value)
            if not ordinary or not (text[at - 1 : at].isalnum() or text[end : end + 1].isalnum()):
                yield at, end
            at = text.find(value, end)


def _mask(text: str, spans: list[Span]) -> str:
    """One placeholder for each run of overlapping spans, earlier placeholders included."""
    if not spans:
        return text
    placeholders = (found.span() for found in re.finditer(re.escape(REDACTED), text))
    pieces: list[str] = []
    done = 0
    for start, end in sorted([*spans, *placeholders]):
        if start > done or not pieces:
            pieces += (text[done:start], REDACTED)
        done = max(done, end)
    return "".join(pieces) + text[done:]
