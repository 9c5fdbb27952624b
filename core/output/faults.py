"""Looking up `data/faults.py`. Lean: a phrase is compiled when it is first asked for."""

import re
from functools import cache, lru_cache

from ...data.faults import FAULTS, PROPOSITIONS
from .phrases import possible, search

_HTTP_STATUS = (
    r"(?i:http|status|error:?|code) E?([45]\d\d)\b|\b([45]\d\d) (?:Not|Bad|Unauth|Forbid|Method)"
)
_NAMED = [(name, "|".join(phrases)) for (name, _), phrases in FAULTS.items() if name]


@lru_cache(512)  # a failure is looked at again for each command that follows it
def says(text: str, *traits: str) -> bool:
    """Whether `text` words a fault with one of these traits. An unknown trait is a KeyError."""
    text = text.lower()
    return any(search(_phrases(trait), text) for trait in traits)


@lru_cache(512)  # each remedy asks about the same few lines
def fault_in(line: str) -> str:
    """Our own words for the fault that a line reports, if we have any."""
    status = ("4" in line or "5" in line) and re.search(_HTTP_STATUS, line)
    if status and not says(line, "transient"):
        return f"HTTP {status[1] or status[2]}"
    line = line.lower()
    named = ((name, it) for name, phrases in _NAMED for it in possible(phrases, line))
    return next((name for name, phrase in named if re.search(phrase, line)), "")


def proposition_behind(error: str) -> str:
    """The slug of the course's idea that an error's cause points to, or nothing."""
    text = error.lower()
    return next(
        (slug for slug, said in PROPOSITIONS.items() if re.search("|".join(said), text)), ""
    )


@cache
def _phrases(trait: str) -> str:
    found = [it for (_, traits), each in FAULTS.items() if trait in traits.split() for it in each]
    if not found:
        raise KeyError(trait)
    return "|".join(found)
