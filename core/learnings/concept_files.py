"""Reading a thesaurus folder: one Markdown file a concept, with its `synonyms::` lines."""

import os
import re
from typing import NamedTuple

from ..errors import LearnError, explain
from ..files import read_text
from .thesaurus import MOST_FILES, ThesaurusEntry, normalised

_FILE_LIMIT = 2**20
# The worker reads a clone's thesaurus while other folders' commands wait.
_FOLDER_LIMIT = 16 * 2**20
_SYNONYMS = re.compile(r"(?:[-*][ \t]+)?synonyms[ \t]*::?(.*)", re.I)


class Curated(NamedTuple):
    entries: dict[str, ThesaurusEntry]
    problems: list[str]
    clashes: list[str]


def read_folders(files_by_folder: list[list[str]]) -> Curated:
    """An earlier folder wins over a later one."""
    curated = Curated({}, [], [])
    for files in files_by_folder:
        if len(files) > MOST_FILES:
            curated.problems.append(f"{files[MOST_FILES]}: past the limit of {MOST_FILES:,} files")
        claims: dict[str, dict[str, ThesaurusEntry]] = {}
        room = _FOLDER_LIMIT
        for path in files[:MOST_FILES]:
            try:
                if (room := room - min(os.path.getsize(path), _FILE_LIMIT)) < 0:
                    curated.problems.append(f"{path}: past the limit of {_FOLDER_LIMIT >> 20} MB")
                    break
                concept, synonyms = read_concept(path)
            except (OSError, UnicodeError, LearnError) as error:
                curated.problems.append(f"{path}: {explain(error).removeprefix(path + ': ')}")
                continue
            for synonym in synonyms:
                claims.setdefault(synonym, {}).setdefault(concept, ThesaurusEntry(concept, path))
        for synonym, claimants in claims.items():
            winner, *losers = _ranked(synonym, list(claimants.values()))
            curated.entries.setdefault(synonym, winner)
            if losers:
                names = " and ".join(os.path.basename(e.origin) for e in (winner, *losers))
                curated.clashes.append(f'{names} claim "{synonym}"; it becomes "{winner.concept}"')
    return curated


def _ranked(synonym: str, claimants: list[ThesaurusEntry]) -> list[ThesaurusEntry]:
    """The concept nearest in length keeps the command's shape: `pip install` is `uv add`."""
    words = synonym.count(" ")
    return sorted(claimants, key=lambda e: (abs(e.concept.count(" ") - words), e.concept))


def read_concept(path: str) -> tuple[str, list[str]]:
    stem = os.path.basename(path)[:-3]
    heading, synonyms, in_code, in_list = "", list[str](), False, False
    for line in map(str.strip, read_text(path, _FILE_LIMIT).split("\n")):
        if line.startswith(("```", "~~~")):
            in_code = not in_code
        elif in_code or not line:
            continue
        elif found := _SYNONYMS.fullmatch(line):
            synonyms += _listed(found[1])
            in_list = not found[1].strip()
        elif in_list and line.startswith(("- ", "* ")):
            synonyms += _listed(line[2:])
        else:
            in_list = False
            if not heading and line.startswith("#"):
                heading = " ".join(line.strip("#` \t").split())
    spelled_otherwise = heading.lower() != stem.lower() and _letters(heading) == _letters(stem)
    if spelled_otherwise:
        return heading.lower() if stem.islower() else heading, synonyms
    return stem, synonyms


def _listed(text: str) -> list[str]:
    text = text.strip()
    if text[:1] + text[-1:] == "[]":
        text = text[1:-1]
    items = (re.sub(r"""^([`'"])(.*)\1$""", r"\2", item.strip()) for item in text.split(","))
    return [normalised(item) for item in items if item.strip()]


def _letters(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
