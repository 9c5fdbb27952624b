"""Hearing "use X instead of Y" in a prompt. Only the two commands ever leave this module. Lean."""

import os
import re
from collections.abc import Iterator
from itertools import islice, takewhile

from ...data.names import EVERYDAY_PROGRAMS, OTHER_PROGRAMS, WORDLIKE_PROGRAMS
from ..learnings.workspace import Workspace
from ..mistakes.wishes import propose
from ..text import head_and_tail

_READ = 2000
"""Of each end. What lies between them in a longer prompt was pasted, not typed."""
_MOST = 3
_LONGEST = 80
_OPENERS = (
    "please|always|just|no|ok|okay|and|but|so|also|remember|remember to|let's|we|you should|"
    "we should|i|i'd|i want you to|can you|could you|from now on|next time|in future|"
    r"in the future|going forward|here|in this \w+|for this \w+"
)
_SIDE = r"`[^`\n]+`|\"[^\"\n]+\"|'[^'\n]+'|[\w./=+-]+(?: [\w./=+-]+){0,3}"
# At the start of a sentence, which leaves out "don't use", "why did you use" and "should I use".
_WISH = (
    rf"(?im)(?:^[-*• ]*|[.!?;:] +)(?:(?:{_OPENERS}),? +){{0,3}}"
    rf"(?:use ({_SIDE}),? (?:instead of|rather than|and not|not|never)|"
    rf"prefer ({_SIDE}) (?:over|to|instead of|rather than)) ({_SIDE})"
)
_PROSE = (
    "a again all always an and anymore as at because but by everywhere for from going here i if "
    "in instead is it next now of on or please since so that the then there this to too unless "
    "we when whenever where which with you"
)


def propose_from(workspace: Workspace, prompt: str) -> str:
    """Returns what to tell the person, or ""."""
    return "\n".join(
        f"learn-tui: to make `{wish.original}` → `{wish.corrected}` a standing preference, "
        f"run `learn-tui rules --accept {wish.id}`."
        for pair in wishes_in(prompt)
        if (wish := propose(workspace, *pair))
    )


def wishes_in(prompt: str) -> list[tuple[str, str]]:
    """Each command that the prompt turns down, with the one that it wants."""
    typed = re.sub(r"(?ms)^ *```.*?(?:^ *```|\Z)|^ *>.*?$", "", head_and_tail(prompt, _READ))
    return list(islice(_wishes(re.sub(r"[ \t]+", " ", typed)), _MOST))


def _wishes(text: str) -> Iterator[tuple[str, str]]:
    for found in re.finditer(_WISH, text):
        new, old = found[1] or found[2], found[3]
        is_code = "`" in new + old
        if new[0] not in "`\"'" and any(word.lower() in _PROSE.split() for word in new.split()):
            continue
        wanted = _words(new)
        unwanted = _words(old) if old[0] in "`\"'" else _command_opening(old, wanted)
        if not (wanted and unwanted and wanted != unwanted):
            continue
        programs = {wanted[0], unwanted[0]}
        may_be_prose = not is_code and programs <= set(WORDLIKE_PROGRAMS.split())
        sides = " ".join(unwanted), " ".join(wanted)
        is_plain = all(len(side) <= _LONGEST and side.isprintable() for side in sides)
        if is_plain and not may_be_prose and all(map(_is_program, programs)):
            yield sides


def _words(side: str) -> list[str]:
    is_quoted = side[0] in "`\"'"
    words = (side[1:-1] if is_quoted else side).split()
    if words and not is_quoted and not words[0].startswith("./"):
        words[0] = words[0].lower()  # as people write NPM and Yarn
    return words


def _command_opening(rest: str, wanted: list[str]) -> list[str]:
    """Nothing marks where the second command ends, so it is taken to be shaped like the first."""
    words = _words(re.sub(r"\.(?: .*)?$", "", rest) or rest)
    words[1:] = takewhile(lambda word: word.lower() not in _PROSE.split(), words[1:])
    for length in range(min(len(words), len(wanted) - 1), 0, -1):
        if wanted[-length:] == words[:length]:  # uv run python instead of python
            return words[:length]
    length = sum(not word.startswith("-") for word in wanted)
    return [*words[:length], *takewhile(lambda word: word.startswith("-"), words[length:])]


def _is_program(name: str) -> bool:
    if f" {name} " in f" {EVERYDAY_PROGRAMS} {OTHER_PROGRAMS} " or name.startswith("./"):
        return True
    places = (os.path.join(folder, name) for folder in os.get_exec_path())
    return any(os.path.isfile(path) and os.access(path, os.X_OK) for path in places)
