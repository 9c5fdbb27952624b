"""Every question of review as a deck, in the text format that Anki imports."""

import csv
import io
from pathlib import Path

from markdown_it import MarkdownIt

from ..errors import LearnError, UsageError
from ..files import write_atomic
from ..knowledge.schema import content_id
from ..lessons.normalize import Quiz
from ..rules.alignment import is_prose
from ..text import code_span, printable
from .review import Card, Deck

_HEADER = (
    "#separator:Tab\n#html:true\n#notetype:Basic\n#deck:learn-tui\n#guid column:1\n#tags column:4\n"
)
_MARKDOWN = MarkdownIt("js-default").disable("image")


def export_deck(deck: Deck, path: Path) -> int:
    """The number of notes. Their ids are stable, so a second import updates them."""
    if path.suffix.lower() in (".apkg", ".colpkg"):
        raise UsageError(f"Anki reads this deck as text; name it {path.with_suffix('.txt')}")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_HEADER)) not in (b"", _HEADER.encode()):
                raise LearnError(f"{path} exists, and is no deck from here; name another file")
    cards = (card for concept, _ in deck.due_times() for card in deck.cards_for(concept))
    notes = {_guid(card): card for card in cards}
    if notes:
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
            (guid, _html(_front(card)), _html(_back(card)), "_".join(printable(card.topic).split()))
            for guid, card in notes.items()
        )
        write_atomic(path, _HEADER + text.getvalue())
    return len(notes)


def _guid(card: Card) -> str:
    source = card.source
    if isinstance(source, Quiz):
        return content_id("quiz", source.question, source.context, sorted(source.key))
    return content_id("fix", card.node)


def _front(card: Card) -> list[str]:
    return [card.question, card.context, "\n".join(map(_list_item, card.options))]


def _back(card: Card) -> list[str]:
    source = card.source
    if isinstance(source, Quiz):
        return [*source.key, source.explanation * (source.explanation not in source.key)]
    return [source.fix if is_prose(source.fix, source.command) else code_span(source.fix)]


def _list_item(option: str) -> str:
    return "- " + option.replace("\n", "\n  ")


def _html(blocks: list[str]) -> str:
    body = "".join(_MARKDOWN.render(printable(block)) for block in blocks)
    # Anki acts on `[sound:…]` and `[latex]` wherever they stand, and centres what is not aligned.
    return f'<div style="text-align:left">{body}</div>'.replace("[", "&#91;")
