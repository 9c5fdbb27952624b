"""The starter examples as a person sees them."""

from typing import Any, NamedTuple

from ..cmdline.destructive import is_destructive
from ..errors import NotFoundError
from ..learnings.workspace import Workspace
from .rule_list import OFF, ON, WORN_OUT
from .rulebook import Rulebook
from .starter import ID_PREFIX, SUPPORT
from .starter_examples import StarterExample, examples


class ListedStarter(NamedTuple):
    id: str
    command: str
    correction: str
    state: str
    kind: str
    """`slip`, or `gap` for a gap in understanding."""
    proposition: str
    recorded: bool
    """False where its error was written down, and not recorded from the program."""
    destructive: bool

    def as_json(self) -> dict[str, Any]:
        return self._asdict()


def is_starter_id(text: str) -> bool:
    name = text.strip().lower()
    return name.startswith(ID_PREFIX) or name in examples()


def list_starters(workspace: Workspace) -> list[ListedStarter]:
    book = Rulebook(workspace)
    return [_listed(book, example) for example in examples().values()]


def get_starter(workspace: Workspace, id_or_name: str) -> ListedStarter:
    example = examples().get(id_or_name.strip().lower().removeprefix(ID_PREFIX))
    if not example:
        raise NotFoundError(f"no starter example is called {id_or_name!r}; see `rules --starter`")
    return _listed(Rulebook(workspace), example)


def _listed(book: Rulebook, example: StarterExample) -> ListedStarter:
    in_force = book.strength(example.id, SUPPORT) > 0
    command, correction = example.first
    return ListedStarter(
        id=example.id,
        command=command,
        correction=correction,
        state=ON if in_force else OFF if book.is_off(example.id) else WORN_OUT,
        kind=example.kind,
        proposition=example.proposition,
        recorded=example.recorded,
        destructive=is_destructive(correction),
    )
