"""The thesaurus: which words at the start of a command should be which others."""

import functools
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from .. import paths, released_names
from ..cmdline.parse import Command, split_commands

_PROJECT_FOLDERS = (".terraphim/kg", "docs/src/kg", "kg")
MOST_FILES = 10_000


class ThesaurusEntry(NamedTuple):
    concept: str
    origin: str
    """The file that says so."""
    preferred: bool = False
    """A tool preference, which wins over any curated entry."""
    is_foreign: bool = False
    """It came with the project, and this user neither wrote nor accepted it."""


class Replacement(NamedTuple):
    start: int
    end: int
    entry: ThesaurusEntry


def normalised(phrase: str) -> str:
    return " ".join(phrase.lower().split())


class Thesaurus:
    def __init__(self, entries: dict[str, ThesaurusEntry]) -> None:
        """`entries` is keyed by normalised synonym."""
        self.entries = entries
        # A concept matches too, so that `docker compose up` is not read as `docker` and more.
        self._phrases = frozenset(entries) | {normalised(e.concept) for e in entries.values()}

    def replacements(self, line: str) -> list[Replacement]:
        """What to replace in `line`: whole words where a command begins, the longest first."""
        lowered = line.lower()
        if not any(synonym.partition(" ")[0] in lowered for synonym in self.entries):
            return []
        found = (self._replacement(line, command) for command in split_commands(line))
        return [replacement for replacement in found if replacement]

    def _replacement(self, line: str, command: Command) -> Replacement | None:
        words = command.prefix + command.words
        matches: list[tuple[bool, int, int, int, ThesaurusEntry | None]] = []
        text, word_ending_at = " ", {0: -1}
        for position, word in enumerate(words):
            text += word.raw.lower() + " "
            word_ending_at[len(text) - 1] = position
        for end, phrase in _automaton(self._phrases).iter(text):
            before, last = word_ending_at.get(end - len(phrase) - 1), word_ending_at.get(end)
            # A synonym may begin with a wrapper, as `sudo apt-get` does.
            if before is not None and last is not None and before < len(command.prefix) <= last:
                entry = self.entries.get(phrase)
                preferred = bool(entry and entry.preferred)
                matches.append((preferred, last - before, before + 1, last, entry))
        if not matches:
            return None
        *_, first, last, entry = max(matches, key=lambda match: match[:3])
        start, end = words[first].start, words[last].end
        already_so = entry and f"{line[start:]} ".startswith(f"{entry.concept} ")
        if not entry or (already_so and len(entry.concept) >= end - start):
            return None
        if any(start < redirection.start < end for redirection in command.redirections):
            return None
        return Replacement(start, end, entry)

    def related(self, phrase: str) -> set[str]:
        """The other names of whatever `phrase` names."""
        phrase = normalised(phrase)
        concepts = {phrase}
        if phrase in self.entries:
            concepts.add(normalised(self.entries[phrase].concept))
        synonyms = {s for s, entry in self.entries.items() if normalised(entry.concept) in concepts}
        return (synonyms | concepts) - {phrase}


@functools.lru_cache(maxsize=32)
def _automaton(phrases: frozenset[str]) -> Any:
    import ahocorasick

    automaton = ahocorasick.Automaton()
    for phrase in phrases:
        automaton.add_word(f" {phrase} ", phrase)
    automaton.make_automaton()
    return automaton


def thesaurus_folders(cwd: str) -> list[str]:
    """The nearest project's thesaurus, then the user's own."""
    return [*nearest_thesaurus(cwd)[1], own_folder()]


def own_folder() -> str:
    return os.path.join(paths.config_dir(), "kg")


def nearest_thesaurus(cwd: str) -> tuple[str, list[str]]:
    """The nearest project that has one, and its folders."""
    for parent in paths.upwards(cwd):
        folders = [f for name in _PROJECT_FOLDERS if os.path.isdir(f := os.path.join(parent, name))]
        if folders:
            return parent, folders
    return "", []


def concept_files(folder: str) -> list[str]:
    """In an order that is the same on every machine."""
    files: list[str] = []
    seen = 0
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if name[0] not in "._")
        files += (os.path.join(parent, n) for n in sorted(names) if n.lower().endswith(".md"))
        if (seen := seen + len(names) + 1) > MOST_FILES:
            break
    return files


def with_preferences(
    curated: dict[str, ThesaurusEntry], preferences: Iterable[tuple[Any, ...]]
) -> Thesaurus:
    """`preferences` are (original, corrected, path), oldest first. `is_foreign` may follow."""
    preferred = {
        normalised(old): ThesaurusEntry(new.strip(), path, True, any(foreign))
        for old, new, path, *foreign in preferences
    }
    return Thesaurus(curated | preferred)


__getattr__ = released_names(__name__)
