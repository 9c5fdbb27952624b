"""Standing preferences in Terraphim's two thesaurus forms: one JSON file, or concept files."""

import json
import os
import re
from typing import Any, NamedTuple

from ..errors import LearnError, NotFoundError, explain
from ..files import read_text, write_atomic
from . import catalog
from .concept_files import read_concept
from .learning import TOOL_PREFERENCE, Learning
from .thesaurus import normalised
from .workspace import Workspace

_THESAURUS_LIMIT = 64 * 2**20
_LONGEST_NAME = 200


class Exported(NamedTuple):
    files: list[str]
    skipped: list[str]


def preferences(workspace: Workspace, category: str = TOOL_PREFERENCE) -> list[Learning]:
    """The newest for each original, oldest first. An empty `category` takes every one."""
    rows = workspace.index.db.execute(
        "SELECT row FROM learnings JOIN details USING (row) WHERE category != '' "
        f"AND ?1 IN ('', category) AND {catalog.visible(workspace)} ORDER BY +captured_at, id",
        (category,),
    )
    found = catalog.load(workspace, [row for (row,) in rows]).values()
    return list({normalised(preference.command): preference for preference in found}.values())


def compiled(chosen: list[Learning], base_file: str | None) -> dict[str, Any]:
    """The preferences laid over the thesaurus in `base_file`. One concept has one id."""
    base = _read_compiled(base_file) if base_file else {"name": "learned_corrections", "data": {}}
    own = {normalised(preference.command): preference.correction for preference in chosen}
    data = {key: entry for key, entry in base["data"].items() if normalised(key) not in own}
    ids = {entry["nterm"]: entry["id"] for entry in data.values()}
    last_id = max((n for n in (e["id"] for e in data.values()) if isinstance(n, int)), default=0)
    for synonym, concept in own.items():
        if concept not in ids:
            ids[concept] = last_id = last_id + 1
        data[synonym] = {"id": ids[concept], "nterm": concept, "url": None}
    return base | {"data": data}


def _read_compiled(path: str) -> dict[str, Any]:
    try:
        thesaurus = json.loads(read_text(path, _THESAURUS_LIMIT))
    except FileNotFoundError:
        raise NotFoundError(f"{path}: no such file") from None
    except (ValueError, RecursionError, LearnError) as error:
        raise LearnError(f"{path} is no JSON thesaurus: {explain(error)}") from error
    if not isinstance(thesaurus, dict) or not isinstance(thesaurus.get("data"), dict):
        raise LearnError(f'{path} is no thesaurus: it has no "data" object')
    for synonym, entry in thesaurus["data"].items():
        if not (isinstance(entry, dict) and "id" in entry and isinstance(entry.get("nterm"), str)):
            raise LearnError(f'{path}: the entry {synonym!r} needs an "id" and an "nterm"')
    return {"name": "learned_corrections"} | thesaurus


def export_concepts(chosen: list[Learning], folder: str) -> Exported:
    """One concept file for each corrected value. A file that is there keeps its text."""
    exported = Exported([], [])
    synonyms_of: dict[str, list[str]] = {}
    for preference in chosen:
        if "," in preference.command or "\n" in preference.command + preference.correction:
            reason = "a concept file cannot hold a line break, or a comma in a synonym"
            exported.skipped.append(f"skipped {preference.short_id}: {reason}")
        else:
            concept = " ".join(preference.correction.split())
            synonyms_of.setdefault(concept, []).append(" ".join(preference.command.split()))
    for concept, synonyms in synonyms_of.items():
        try:
            exported.files.append(_write_concept(folder, concept, synonyms))
        except (LearnError, UnicodeError) as error:
            exported.skipped.append(f"skipped {concept!r}: {explain(error)}")
    return exported


def _write_concept(folder: str, concept: str, synonyms: list[str]) -> str:
    # The heading then spells the concept out, as `uv add` does in uv_add.md.
    stem = re.sub(r"[^\w-]+", "_", concept).strip("_-")
    if not stem or len(stem.encode()) > _LONGEST_NAME:
        raise LearnError("it makes no file name")
    path, text = os.path.join(folder, f"{stem}.md"), f"# {concept}\n"
    if os.path.exists(path):
        theirs, listed = read_concept(path)
        if theirs != concept:
            raise LearnError(f"{path} holds the concept {theirs!r}")
        text = read_text(path, _THESAURUS_LIMIT)
        synonyms = [synonym for synonym in synonyms if normalised(synonym) not in listed]
    if synonyms:
        write_atomic(path, f"{text.rstrip()}\n\nsynonyms:: {', '.join(synonyms)}\n", private=False)
    return path
