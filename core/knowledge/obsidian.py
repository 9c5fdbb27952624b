"""The graph as linked Markdown notes, in a folder that may hold the user's own.

Our part of a note ends with a seal over its text and its file's name. What follows the seal is the
user's, and a note whose seal does not fit is never written to.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import yaml

from ..clock import iso
from ..errors import LearnError, explain
from ..files import Lock, make_folder, read_text, write_atomic
from ..text import one_line, shorten
from .graph import Concept, Graph
from .schema import content_id
from .wording import badge, event_badge, evidence_lines, standing

_SEAL = "%% learn-tui {key} {digest}: what you write below this line is kept %%\n"
_SEALED = re.compile(r"(?m)^%% learn-tui (\w+) (\w+): .*%%$\n?")
_LARGEST_NOTE, _NAME_BYTES, _EVENTS_SHOWN = 2**22, 120, 10


@dataclass
class VaultChanges:
    notes: int = 0
    written: int = 0
    removed: int = 0
    problems: list[str] = field(default_factory=list)


class _Found(NamedTuple):
    key: str
    ours: str
    theirs: str
    is_intact: bool


def write_notes(graph: Graph, folder: Path) -> VaultChanges:
    """A note for each node and each topic. One whose node is gone is removed, if it is all ours."""
    if folder.exists() and not folder.is_dir():
        raise LearnError(f"{folder} is a file; name a folder for the notes")
    make_folder(folder, private=False)
    with Lock(folder):
        found = {path.name: it for path in sorted(folder.glob("*.md")) if (it := _read(path))}
        notes = _Notes(graph, [path.name for path in folder.iterdir()], found)
        changes = VaultChanges(len(notes.names))
        for key, text in notes.texts():
            name = f"{notes.names[key]}.md"
            old = found.pop(name, _Found(key, "", "", is_intact=True))
            if old.ours == text:
                continue
            if not old.is_intact:
                changes.problems.append(
                    f"{folder / name} was edited, so it is left as it is; remove it to renew it"
                )
                continue
            seal = _SEAL.format(key=key, digest=_digest(name, text))
            try:
                write_atomic(folder / name, text + seal + old.theirs, private=False, durable=False)
                changes.written += 1
            except OSError as error:
                changes.problems.append(explain(error))
        for name, old in found.items():
            if old.is_intact and not old.theirs.strip():
                (folder / name).unlink()
                changes.removed += 1
    return changes


def _read(path: Path) -> _Found | None:
    with suppress(LearnError, OSError, UnicodeError):  # Then it is no note of ours.
        if not path.is_symlink() and (seal := _SEALED.search(read_text(path, _LARGEST_NOTE))):
            ours, theirs = seal.string[: seal.start()], seal.string[seal.end() :]
            return _Found(seal[1], ours, theirs, seal[2] == _digest(path.name, ours))
    return None


def _digest(name: str, text: str) -> str:
    return content_id("seal", _folded(name), text)


def _folded(name: str) -> str:
    """As the strictest file system, and Obsidian's links, compare names."""
    return unicodedata.normalize("NFC", name).casefold()


class _Notes:
    def __init__(self, graph: Graph, files: list[str], found: dict[str, _Found]) -> None:
        self._graph = graph
        self._topics: dict[str, list[Concept]] = defaultdict(list)
        for concept in graph.nodes.values():
            self._topics[concept.domain or "Other"].append(concept)
        self._related: dict[str, list[str]] = defaultdict(list)
        for source, target, kind in graph.links:
            if kind != "requires":
                self._related[source].append(target)
                self._related[target].append(source)
        titles = {content_id("topic", topic): topic for topic in self._topics}
        for concept in graph.nodes.values():
            false = "False belief - " * (concept.kind == "misconception")
            titles[content_id("note", concept.id)] = false + concept.statement
        # A note keeps its name, so that the user's links to it hold. A copy comes second.
        best_last = sorted(found, key=lambda name: (found[name].is_intact, -len(name)))
        self.names = {found[it].key: it[:-3] for it in best_last if found[it].key in titles}
        taken = set(map(_folded, files))
        for key, title in titles.items():
            if key not in self.names:
                stem = _file_name(title)
                choices = chain([stem], (f"{stem} ({number})" for number in count(2)))
                self.names[key] = next(it for it in choices if _folded(f"{it}.md") not in taken)
                taken.add(_folded(f"{self.names[key]}.md"))

    def texts(self) -> Iterator[tuple[str, str]]:
        for topic, concepts in self._topics.items():
            key, rows = content_id("topic", topic), self._links(it.id for it in concepts)
            yield key, _note({"tags": ["learn-tui/topic"]}, topic, "", {"Ideas": rows})
            for concept in concepts:
                yield content_id("note", concept.id), self._of(concept, self.names[key])

    def _of(self, concept: Concept, topic: str) -> str:
        graph, word = self._graph, badge(concept).word
        sections = {
            "In truth": self._links(filter(None, [concept.replaced_by])),
            "Rests on": self._links(sorted(graph.parents.get(concept.id, ()))),
            "Leads to": self._links(sorted(graph.children.get(concept.id, ()))),
            "Related": self._links(sorted(set(self._related[concept.id]))),
            "False beliefs": self._links(concept.misconceptions),
            "Evidence": [
                f"{iso(event.timestamp / 1000)[:10]} "
                + _as_text(" · ".join((event_badge(event).word, *evidence_lines(event))))
                for event in concept.events[-_EVENTS_SHOWN:]
            ],
        }
        properties = {"node": concept.id, "tags": [f"learn-tui/{word.replace(' ', '-')}"]}
        return _note(properties, concept.statement, f"[[{topic}]] · {standing(concept)}", sections)

    def _links(self, ids: Iterable[str]) -> list[str]:
        return [
            f"[[{self.names[content_id('note', it)]}]] · {badge(self._graph.nodes[it]).word}"
            for it in ids
        ]


def _note(properties: object, title: str, lead: str, sections: dict[str, list[str]]) -> str:
    lists = ("\n- ".join((f"## {name}\n", *rows)) for name, rows in sections.items() if rows)
    blocks = (f"---\n{yaml.safe_dump(properties)}---\n# {_as_text(title)}", lead, *lists)
    return "\n\n".join(filter(None, blocks)) + "\n\n"


def _file_name(title: str) -> str:
    """Without what a link or some file system cannot hold."""
    plain = re.sub(r"[\\/:*?<>|#^\[\]%$]", " ", re.sub(r'[`"]', "", one_line(title)))
    name = " ".join(plain.split()).encode()[:_NAME_BYTES].decode(errors="ignore")
    return name.strip(". ") or "Untitled"


def _as_text(text: str) -> str:
    """Code spans stay; outside them nothing becomes a link, a tag, a comment or HTML."""
    return re.sub(
        r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|[\\`*_\[\]<>#%$=~^|&]",
        lambda found: found[0] if found[1] else f"\\{found[0]}",
        shorten(one_line(text), 2000),
    )
