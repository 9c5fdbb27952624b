"""Telling whether a text quotes a learning that is gone.

A copy may be shortened, reworded or filled into a rule, so it is known by its words. A word that a
stored learning still holds is no trace: it goes when the last learning that holds it does.
"""

import re
from functools import cache

from ..learnings.index import Index
from ..learnings.learning import AUTO_SUGGESTED, Learning
from ..redaction.redact import REDACTED
from ..text import valid_unicode

# Three characters are the fewest that the index can look for.
_WORD = re.compile(r"""[^\s'"`“”…]{3,}""")
_PART = re.compile(r"\w{4,}")
_HOLDER = (
    "SELECT 1 FROM words JOIN details ON row = words.rowid JOIN learnings USING (row) "
    "WHERE words MATCH ?1 AND (instr(command, ?2) OR instr(error_output, ?2) "
    f"OR instr(correction, ?2) AND correction_type != '{AUTO_SUGGESTED}') LIMIT 1"
)
_LONGEST_SOUGHT = 60


def words_of(text: str) -> set[str]:
    """Between spaces and quotes, and their parts: `--key=abcd` holds `abcd`."""
    text = text.replace(REDACTED, " ")
    return {*_WORD.findall(text), *_PART.findall(text)}


class StoredWords:
    """The words of every indexed learning, in any project. A mere suggestion is a copy itself."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.holds = cache(self._holds)

    def _holds(self, word: str) -> bool:
        word = valid_unicode(word).replace("\0", "")
        values = ('"{}"'.format(word[:_LONGEST_SOUGHT].replace('"', '""')), word)
        return bool(self._index.tolerating(lambda: self._query(values)))

    def _query(self, values: tuple[str, str]) -> list[object]:
        return self._index.db.execute(_HOLDER, values).fetchall()


class Deleted:
    """Learnings as they are deleted. Ask it nothing before the index has followed."""

    def __init__(self, index: Index) -> None:
        self.commands: set[str] = set()
        self.lines: set[str] = set()
        """Their commands and corrections."""
        self._words: set[str] = set()
        self._stored = StoredWords(index)

    def add(self, it: Learning) -> None:
        self.commands.add(it.command)
        self.lines.update(filter(None, (it.command, it.correction)))
        self._words |= words_of(
            "\n".join((it.command, it.correction, it.cured_by, it.error_output))
        )

    def is_quoted_in(self, text: str) -> bool:
        return not all(map(self._stored.holds, self._words & words_of(text)))

    def masked(self, text: str) -> str:
        """`text` without the words that only they held."""

        def mask(found: re.Match[str]) -> str:
            return REDACTED if self.is_quoted_in(found[0]) else found[0]

        return _WORD.sub(mask, text) if self.is_quoted_in(text) else text
