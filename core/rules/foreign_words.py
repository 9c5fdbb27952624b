"""What somebody else's text may put in a command: no host, package or program to run. Lean."""

import re

from ...data.advice import (
    FETCHING_PROGRAMS,
    FETCHING_VERBS,
    NAMING_REFS,
    PLAIN_LETTERS,
    STEERING_PARTS,
)
from ..cmdline.destructive import is_destructive
from ..cmdline.programs import with_role
from ..cmdline.slips import slip_cost
from ..cmdline.word_forms import family, is_flag, is_near

_ADDRESS = r"://|@|\.\w+[:/]|\.(?:com|org|net|io|dev)$"


def may_respell(words: list[str], at: int, right: str) -> bool:
    """Whether an error may have `right` stand for `words[at]`. The program is `words[0]`."""
    if is_flag(right):
        same_value = right.partition("=")[2] == words[at].partition("=")[2]
        return not _steers(right) or (same_value and slip_cost(words[at], right) is not None)
    if not at or (is_flag(words[at - 1]) and _steers(words[at - 1])):
        return not at and "/" not in right
    if re.search(_ADDRESS, right):
        return False
    return not names_a_package(words, at) and not is_destructive(" ".join(words[:at]))


def names_a_package(words: list[str], at: int) -> bool:
    """Whether `words[at]` stands where the name of something to fetch or remove would."""
    verbs = with_role("package-verb").union(FETCHING_VERBS.split())
    if words[0].endswith("git"):
        verbs = {"clone"}
    fetches = family(words[0]) in FETCHING_PROGRAMS.split() or words[1:2] == ["-S"]
    runs_image = words[0] in ("docker", "podman") and "run" in words[:at]
    return fetches or runs_image or not verbs.isdisjoint(words[1:at])


def may_advise(typed: list[str], advised: list[str]) -> bool:
    """Whether an error may advise this whole command. Both begin with the program."""
    leading = NAMING_REFS.get(" ".join(advised[:2]))
    for at, word in enumerate(advised):
        if word in typed:
            continue
        if is_flag(word):
            allowed = word in (leading or "").split() or _is_plain_option(word)
        elif origin := next((it for it in typed[1:] if is_near(it, word)), ""):
            allowed = may_respell([*advised[:at], origin], at, word) and (
                leading is None or _is_ref(word)
            )
        elif leading is not None:
            option = advised[at - 1]
            allowed = _is_ref(word) and (
                not is_flag(option) or option in [*leading.split(), *typed]
            )
        else:
            allowed = _is_subcommand(advised, at, typed)
        if not allowed:
            return False
    return True


def _steers(option: str) -> bool:
    parts = option.partition("=")[0].lower().split("-")
    return option == "-c" or any(part.endswith(tuple(STEERING_PARTS.split())) for part in parts)


def _is_plain_option(word: str) -> bool:
    bare = re.fullmatch(r"--[a-z][a-z\d-]*", word) is not None
    return word in PLAIN_LETTERS.split() or (bare and not _steers(word))


def _is_ref(word: str) -> bool:
    return re.fullmatch(r"(?:HEAD:)?\w[\w./+-]*", word) is not None


def _is_subcommand(advised: list[str], at: int, typed: list[str]) -> bool:
    """A word put before all that was typed, as `run` is in `npm run build`."""
    ahead = not any(is_flag(word) or word in typed for word in advised[1:at])
    before_typed = any(
        slip_cost(it, word) is not None for it in typed[1:] for word in advised[at + 1 :]
    )
    plain = re.fullmatch(r"[a-z][a-z-]*", advised[at]) is not None
    return at < 3 and ahead and before_typed and plain and not names_a_package(advised, at + 1)
