"""What every source yields, and what the readers of JSON Lines formats have in common."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..clock import parse_time
from ..cmdline.run import Run

UNKNOWN = -1
"""The exit code of a Run that is neither a failure nor a success: refused, cut short, running."""
_MOST_OPEN_CALLS = 200

Record = dict[str, Any]


class Call(NamedTuple):
    """One shell call in a source."""

    run: Run
    recorded_code: int | None
    """The source's own exit code, even for a call that was cut short."""
    answered: bool = True
    duration: float = 0.0
    starts_branch: bool = False
    """The conversation was rewound, so this call does not follow the one before it."""
    is_known_by_moment: bool = False
    """A hook is told no id for this call, so only its time shows that it is stored already."""


class OpenCall(NamedTuple):
    run: Run
    offsets: list[int]
    """Where the lines about it begin."""


class LineFormat:
    """Turns the records of one file into Calls. A record of the wrong shape may raise."""

    name = ""

    def __init__(self, path: str) -> None:
        self.path = path
        self.open_calls: dict[str, OpenCall] = {}
        self.context_offsets: dict[str, int] = {}

    @staticmethod
    def recognises(record: Record) -> bool:
        raise NotImplementedError

    def read(self, record: Record, offset: int) -> Iterable[Call]:
        raise NotImplementedError

    def offsets_to_replay(self) -> list[int]:
        """The lines that rebuild this state when read again, so that no text need be saved."""
        of_calls = (offset for call in self.open_calls.values() for offset in call.offsets)
        return sorted({*self.context_offsets.values(), *of_calls})

    def replayed(self) -> None:
        """Called once those lines have been read again."""

    def open(self, call_id: str, run: Run, offset: int) -> list[Call]:
        """Await a call's result. Returns the oldest call if too many are waiting."""
        self.open_calls[call_id] = OpenCall(run, [offset])
        if len(self.open_calls) <= _MOST_OPEN_CALLS:
            return []
        return [unanswered(self.open_calls.pop(next(iter(self.open_calls))).run)]


def unanswered(run: Run) -> Call:
    return Call(run, None, answered=False)


def text(value: object) -> str:
    """A field that should hold text, or nothing."""
    if value is None or isinstance(value, str):
        return value or ""
    raise ValueError(f"expected text, found {type(value).__name__}")


def time_of(record: Record) -> float:
    stamp = text(record.get("timestamp"))
    return parse_time(stamp) if stamp else 0.0


def unknown_type() -> ValueError:
    return ValueError("unknown type of record")


def type_of(record: Record) -> str:
    """Agents add types with every release, so only a record that has none is at fault."""
    if not isinstance(kind := record.get("type"), str):
        raise unknown_type()
    return kind
