"""Masking texts that a person has named, and nothing else."""

import re
from collections.abc import Iterable

from .environment import spellings_of
from .redact import REDACTED, Redactor


class NamedText(Redactor):
    def __init__(self, texts: Iterable[str]) -> None:
        super().__init__()
        spellings = {REDACTED, *(it for text in texts for it in spellings_of(text))}
        longest_first = sorted(spellings, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)))

    def redact_together(self, *texts: str) -> list[str]:
        return [self._pattern.sub(REDACTED, text) for text in texts]
