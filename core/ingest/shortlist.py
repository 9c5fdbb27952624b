"""Which known statements might be the same as a new one.

This only proposes: a statement lies closer to its negation than to its paraphrase.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from rapidfuzz import fuzz, process, utils

from ..errors import LearnError

if TYPE_CHECKING:
    from ..llm.embeddings import Embedder

NO_EXTRA = "the `embeddings` extra is not installed"
_MOST = 5
_LEAST_COSINE = 0.4
_LEAST_WORD_SCORE = 45


class Shortlister:
    def __init__(self) -> None:
        self.notice = ""
        """Set once it has had to do without embeddings."""

    def nearest(self, statements: Sequence[str], known: Sequence[str]) -> list[list[int]]:
        """For each statement, positions in `known`, the nearest first."""
        if not statements or not known:
            return [[] for _ in statements]
        if not self._embedder:
            return nearest_by_words(statements, known)
        vectors = self._embedder.vectors([*statements, *known])
        cosines = vectors[: len(statements)] @ vectors[len(statements) :].T
        return [
            [int(at) for at in (-row).argsort(kind="stable")[:_MOST] if row[at] >= _LEAST_COSINE]
            for row in cosines
        ]

    @cached_property
    def _embedder(self) -> "Embedder | None":
        try:
            from ..llm.embeddings import Embedder

            return Embedder()
        except (ImportError, LearnError) as error:
            reason = NO_EXTRA if isinstance(error, ImportError) else error
            self.notice = f"merges were proposed by text similarity, since {reason}"
            return None


def nearest_by_words(statements: Sequence[str], known: Sequence[str]) -> list[list[int]]:
    choices = [utils.default_process(text) for text in known]
    return [
        [
            position
            for _, _, position in process.extract(
                utils.default_process(statement),
                choices,
                scorer=fuzz.token_set_ratio,
                limit=_MOST,
                score_cutoff=_LEAST_WORD_SCORE,
            )
        ]
        for statement in statements
    ]
