"""What a source of suggestions is asked, and what it and a gate answer. Lean."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..cmdline.destructive import is_destructive
from ..cmdline.run import Run
from ..learnings.workspace import Workspace
from ..rules.apply import Failure

if TYPE_CHECKING:
    from ..here.view import Here

RULE = "rule"
OWN_ADVICE = "own-advice"
NEAR_NAME = "near-name"
STARTER = "starter"
LAST_TIME = "last-time"
REMEDY = "remedy"
PRECEDENT = "precedent"
RETRY_ADVICE = "retry"
THESAURUS = "thesaurus"


class Suggestion(NamedTuple):
    text: str
    why: str
    source: str = THESAURUS
    rule_id: str = ""
    """The rule to weaken if this advice is followed and fails."""
    learning_id: str = ""
    is_command: bool = True
    """False for a person's advice in words, which is shown but never put on a command line."""
    caution: str = ""
    """The harm that it does, or what about it is a guess."""
    is_foreign: bool = False
    """It came with the project, and this user neither wrote nor accepted it."""

    @property
    def destructive(self) -> bool:
        return self.is_command and is_destructive(self.text)

    @property
    def marks(self) -> str:
        """What must be shown beside it, however short of room."""
        marks = (self.caution, "destructive" if self.destructive else "")
        return "".join(f"  ({mark})" for mark in marks if mark)

    @property
    def label(self) -> str:
        """What goes ahead of it, to say where it is from."""
        if self.is_foreign:
            return "from the project store: "
        return {LAST_TIME: "last time: ", OWN_ADVICE: "its own advice: "}.get(self.source, "")

    @property
    def explained(self) -> str:
        """`why`, and what the marks say."""
        origin = "it is from the project's store" if self.is_foreign else ""
        notes = (self.why, origin, self.caution, "it is destructive" if self.destructive else "")
        return "; ".join(filter(None, notes))

    @property
    def hint(self) -> str:
        """The text, claiming no more than is known."""
        return self.label + self.text + self.marks


class Inquiry(NamedTuple):
    workspace: Workspace
    run: Run
    failure: Failure
    """The run, parsed once for all sources."""
    explain: bool = False
    """A person wants to know what else there was, so near misses are worth looking up."""
    here: "Here | None" = None
    """The folder and environment of the run. None where only its text is to be judged."""


class FixCandidate(NamedTuple):
    suggestion: Suggestion
    dropped: str = ""
    """Why it is not suggested, in plain words. Empty while it is in the running."""
    is_shared_prose: bool = False
    """Advice in words from a store that other people write to."""


CandidateSource = Callable[[Inquiry], Iterator[FixCandidate]]
"""Yields its best first. It is read only as far as needed."""
Fitting = Callable[[Inquiry, FixCandidate], FixCandidate]
"""A gate that may also change a candidate, or mark it."""
Gate = Callable[[Inquiry, FixCandidate], str]
"""The reason to drop a candidate, or an empty text to let it pass."""
