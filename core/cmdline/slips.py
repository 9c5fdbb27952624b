"""Which of many names a mistyped word was meant to be: one clear winner, or none. Lean.

Edit distance alone makes `jq` of `jw` and `test2.py` of `test1.py`. So each slip is priced by how
readily a hand makes it, and the rarer slips count only in longer words.
"""

import re
from collections.abc import Callable, Collection, Iterable

# What a slip costs. A winner must be `_MARGIN` cheaper than every rival.
OTHER_CASE, LIKELY, COMMON, RARE, TWO_SLIPS = 0, 2, 3, 4, 6
_MARGIN = 2
_LONGEST = 120
_MOST_WEIGHED = 2000
_KEY_ROWS = "qwertyuiop asdfghjkl zxcvbnm"
_SEPARATORS = "-_.:/ "


def slip_cost(typed: str, meant: str, lenience: int = 0) -> int | None:
    """None if `typed` is another name. Other evidence may lend the word `lenience` letters."""
    typed, meant = typed.lower(), meant.lower()
    if typed == meant:
        return OTHER_CASE
    if re.findall(r"\d+", typed) != re.findall(r"\d+", meant):
        return None
    at = _shared_start(typed, meant)
    letters = max(_letters_around(typed, at), _letters_around(meant, at)) + lenience
    for cost, shortest, mended in _mends(typed, meant, at):
        if letters < shortest:
            continue
        if mended == meant:
            return cost
    for cost, shortest, mended in _mends(typed, meant, at) if at else ():
        then = _shared_start(mended, meant)
        size = max(_letters_around(mended, then), _letters_around(meant, then))
        for more, least, whole in _mends(mended, meant, then):
            enough = max(shortest, least, 5 if cost == more == LIKELY else 8)
            if whole == meant and cost + more <= TWO_SLIPS and min(letters, size) >= enough:
                return TWO_SLIPS
    return None


def near_names(typed: str, names: Iterable[str], lenience: int = 0) -> dict[str, int]:
    """Those that `typed` could be a slip for, each with the cost."""
    if not 1 < len(typed) <= _LONGEST:
        return {}
    least, most = len(typed) - 2, len(typed) + 2
    alike = [name for name in names if least <= len(name) <= most]
    # Cheap sieves, for a folder of 50,000 files: the same numbers, and two new letters at most.
    for number in re.findall(r"\d+", typed):
        alike = [name for name in alike if number in name]
    own = dict.fromkeys(map(ord, typed.lower() + typed.upper()))
    strange = "\0".join(alike).translate(own).split("\0")
    alike = [name for name, rest in zip(alike, strange, strict=False) if len(rest) <= 2]
    if len(alike) > _MOST_WEIGHED:
        return {}
    costs = ((name, slip_cost(typed, name, lenience)) for name in alike if name != typed)
    return {name: cost for name, cost in costs if cost is not None}


def likely_names(typed: str) -> set[str]:
    """What one of the commoner slips could have been made from, where names cannot be listed."""
    names = {typed.lower(), typed.upper(), typed.capitalize()}
    for at in range(len(typed) + 1 if len(typed) <= _LONGEST else 0):
        head, letter, tail = typed[:at], typed[at : at + 1], typed[at + 1 :]
        names |= {head + tail, head + tail[:1] + letter + tail[1:]}
        for key in _KEY_ROWS + "-_.":
            names.add(head + key + letter + tail)
            if letter and _other_letter(letter, key, 0)[0] <= COMMON:
                names.add(head + key + tail)
    return names - {""}


def clear_winner(costs: dict[str, int], *preferences: Callable[[], Collection[str]]) -> str:
    """The cheapest name, or "". Among close rivals, the first preference that names any decides."""
    cheapest = min(costs.values(), default=0)
    close = [name for name, cost in costs.items() if cost < cheapest + _MARGIN]
    for preference in preferences:
        if len(close) > 1:
            preferred = preference()
            close = [name for name in close if name in preferred] or close
    return close[0] if len(close) == 1 else ""


def _mends(typed: str, meant: str, at: int) -> list[tuple[int, int, str]]:
    """Each way to undo a slip at `at`: its cost, the shortest word it counts in, and the result."""
    head, tail, wrong, right = typed[:at], typed[at + 1 :], typed[at : at + 1], meant[at : at + 1]
    # A word's first letter is seldom missed, and often all that parts two words.
    first = 2 if not head[-1:].isalpha() else 0
    mends = []
    if tail and tail[0] == right:
        mends.append((LIKELY, 2, head + right + wrong + tail[1:]))
    if right:
        price = _lone_letter(right, head, (COMMON, 3 + first))
        mends.append((*price, head + right + wrong + tail))
    if wrong:
        brushed = any(_are_neighbours(wrong, key) for key in head[-1:] + tail[:1])
        common = brushed or (wrong == "s" and not tail[:1].isalpha())
        price = _lone_letter(wrong, head, (COMMON, 4 + first) if common else (RARE, 5 + first))
        mends.append((*price, head + tail))
    if wrong and right:
        mends.append((*_other_letter(wrong, right, first), head + right + tail))
    return mends


def _lone_letter(letter: str, head: str, otherwise: tuple[int, int]) -> tuple[int, int]:
    if letter in _SEPARATORS:
        return COMMON, 3
    return (LIKELY, 3) if head.endswith(letter) else otherwise


def _other_letter(wrong: str, right: str, first: int) -> tuple[int, int]:
    if wrong in _SEPARATORS and right in _SEPARATORS:
        return LIKELY, 0
    if _are_neighbours(wrong, right):
        return COMMON, 4 + first
    return (COMMON, 6 + first) if wrong in "aeiouy" and right in "aeiouy" else (RARE, 8 + first)


def _are_neighbours(one: str, other: str) -> bool:
    return (one + other).isalpha() and (one + other in _KEY_ROWS or other + one in _KEY_ROWS)


def _shared_start(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _letters_around(word: str, at: int) -> int:
    """The length of the run of letters at `at`: `test_a` and `test_b` differ in a word of one."""
    runs = re.finditer(r"[^\W\d_]+", word)
    return max((len(run[0]) for run in runs if run.start() <= at <= run.end()), default=0)
