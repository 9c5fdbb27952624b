"""A path that is not there, mended part by part. Lean."""

import os
import re
import shlex
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ....data.names import ENDINGS, PATH_TAKERS, TWIN_ENDINGS
from ...cmdline.parse import Word
from ...cmdline.programs import with_role
from ...cmdline.slips import COMMON, LIKELY, clear_winner, likely_names, near_names
from ...cmdline.word_forms import arguments, extension, family, is_flag
from ...here.disk import FOLDER, PROGRAM
from .suspect import Respelling, Suspect, respelt

# What a path must lead to. `_NEW` is one that the command would write, so only its folder counts.
_ANY, _FILE, _NEW = "any", "file", "new"
_MOST_PATHS = 8
_MOST_RIVALS = 20
_TAKERS = {name: rest for names, *rest in PATH_TAKERS for name in names.split()}


def paths_meant(suspect: Suspect) -> list[Respelling]:
    blamed = list(_blamed_paths(suspect))[:_MOST_PATHS]
    joined = list(_split_names(suspect, [word for word, kind in blamed if kind != _NEW]))
    mends = joined.copy()
    for word, kind in blamed:
        typed = suspect.here.expanded(word)
        path, *test = (typed or "").partition("::")  # as pytest names a test in a file
        is_joined = any(it.start <= word.start < it.end for it in joined)
        if not typed or is_joined or "://" in path or suspect.here.exists(path):
            continue
        mended = _mended(suspect, path, kind) or _script_below(suspect, word)
        mended = mended and mended + "".join(test)
        # After `mv a.txt aa.txt`, the same line again must not become `mv aa.txt aa.txt`.
        if mended and mended != typed and mended not in suspect.words:
            why = f"{mended} is the nearest path to {word.value}"
            mends.append(Respelling(word.start, word.end, _as_typed(word, typed, mended), why))
        elif kind != _NEW and not suspect.is_blind and suspect.blames(path, "no-file"):
            return []  # it would fail again, on this one
    return mends


def _split_names(suspect: Suspect, blamed: list[Word]) -> Iterator[Respelling]:
    """`cat Tax Return.txt`, where one file has both words for its name."""
    here, words, done = suspect.here, suspect.command.words, 0
    for first in (word for word in blamed if word in words[1:] and not here.exists(word.value)):
        following = words[words.index(first) :][:_MOST_PATHS]
        bare = list(takewhile(lambda word: word.raw == word.value, following))
        for count in range(len(bare), 1, -1):
            end = bare[count - 1].end
            name = suspect.failure.line[first.start : end]
            if first.start >= done and here.exists(name):
                yield Respelling(first.start, end, shlex.quote(name), f"{name} is one name")
                done = end


def _script_below(suspect: Suspect, word: Word) -> str:
    """A script that is not here, and that just one of this project's folders has."""
    here, name = suspect.here, word.value
    is_run = family(suspect.words[0]) in with_role("interpreter") and suspect.words[1] == name
    if not (is_run and extension(name) and here.git) or here.disk.is_crowded(here.folder):
        return ""
    places = [it for it in (f"{it}/{name}" for it in suspect.folders) if here.exists(it)]
    return places[0] if len(places) == 1 else ""


def module_meant(suspect: Suspect) -> Iterator[Respelling]:
    """`python -m shop.cil`, where `shop` is a folder here."""
    if family(suspect.words[0]) != "python" or suspect.words[1:2] != ["-m"] or suspect.is_blind:
        return
    for word in suspect.command.words[2:3]:
        missing = re.search(r"No module named '?([\w.]+)", suspect.failure.error.text)
        if missing and "." in word.value and word.value.startswith(missing[1]):
            mended = _mended(suspect, word.value.replace(".", "/") + ".py", _FILE)
            if (name := mended.removesuffix(".py").replace("/", ".")) not in ("", word.value):
                yield respelt(word, name, "module")


def _blamed_paths(suspect: Suspect) -> Iterator[tuple[Word, str]]:
    command = suspect.command
    program = command.words[0]
    if "/" in program.value and suspect.blames(program.value):
        yield program, PROGRAM
    known = _known_paths(suspect)
    for word in arguments(command)[1:100]:
        name = suspect.here.expanded(word) or word.value
        if word not in command.words:
            redirection = next(it for it in command.redirections if it.end == word.end)
            known[word] = _NEW if ">" in redirection.raw else _FILE
        if word in known:
            if suspect.blames(name) or suspect.blames(os.path.dirname(name) or name, "missing"):
                yield word, known[word]
        elif not suspect.is_blind and not is_flag(word.value) and command.program != "git":
            fault = "missing" if "/" in name or extension(name) else "no-file"
            if suspect.blames(name, fault):
                yield word, _ANY


def _known_paths(suspect: Suspect) -> dict[Word, str]:
    """The operands that are paths whatever the error says, each with what it must be."""
    operands, program = suspect.operands, family(suspect.words[0])
    if program == "git":
        # Not `checkout`, which would throw away the changes to the file that was guessed.
        is_safe = "".join(suspect.words[1:2]) in ("add", "blame", "diff", "log", "show")
        return dict.fromkeys(operands[1:], _ANY) if is_safe else {}
    kind, which = _TAKERS.get(program if program in _TAKERS else suspect.words[0], ("", ""))
    # The value of `-o`, `-m` or `-e` is no file to read.
    pairs = pairwise(suspect.command.words)
    valued = [word for option, word in pairs if option.value in ("-o", "-m", "-c", "-e")]
    existing = {
        "first": operands[:1],
        "all": operands,
        "after-first": operands[1:],
        "before-last": operands[:-1],
    }.get(which, [])
    written = {"before-last": operands[-1:], "none": operands}.get(which, [])
    known = dict.fromkeys(existing, kind) | dict.fromkeys(written, _NEW)
    return {word: kind for word, kind in known.items() if word not in valued}


def _mended(suspect: Suspect, typed: str, kind: str) -> str:
    parts, done = typed.split("/"), ""
    last = max(at for at, part in enumerate(parts) if part or not at)
    is_new = kind == _NEW and not typed.endswith("/")
    for at, part in enumerate(parts[: last + 1]):
        if is_new and at == last:
            # Never onto a file that is there: the command would write over it.
            return "" if suspect.here.exists(done + part) else done + part
        if part and not suspect.here.exists(done + part):
            rest = "" if is_new else "/".join(parts[at + 1 :])
            wanted = kind if at == last and not typed.endswith("/") else FOLDER
            if not (part := _part_meant(suspect, done, part, wanted, rest)):
                return ""
        done += part + ("/" if at < len(parts) - 1 else "")
    return "" if is_flag(done) else done


def _part_meant(suspect: Suspect, folder: str, part: str, kind: str, rest: str) -> str:
    here = suspect.here
    names = _names_in(suspect, folder, part)
    costs = {name: cost for name, cost in near_names(part, names).items() if _same_sort(part, name)}
    stem, _, ending = part.rpartition(".")
    if ending in TWIN_ENDINGS:
        costs[f"{stem}.{TWIN_ENDINGS[ending]}"] = LIKELY
    if rest:
        # The rest of the path, found under it, vouches for a looser slip: `env/bin/activate`.
        loose = near_names(part, names, lenience=2)
        few = loose if len(loose) <= _MOST_RIVALS else {}
        costs = {it: few[it] for it in few if here.exists(f"{folder}{it}/{rest}")} or costs
    elif kind in (_FILE, PROGRAM) and not ending.isdigit() and not stem:
        start = f"{part}."
        whole = (name for name in names if name.startswith(start))
        costs |= {name: COMMON for name in whole if name[len(start) :] in ENDINGS.split()}
    if len(costs) > _MOST_RIVALS:
        return ""
    fitting = {name: cost for name, cost in costs.items() if _is(suspect, folder + name, kind)}
    return clear_winner(fitting, suspect.used)


def _names_in(suspect: Suspect, folder: str, typed: str) -> list[str]:
    disk, path = suspect.here.disk, suspect.here.path(folder)
    if not disk.is_crowded(path):
        return disk.names(path)
    return disk.among(path, likely_names(typed) | {f"{typed}.{it}" for it in ENDINGS.split()})


def _same_sort(typed: str, name: str) -> bool:
    ending = extension(typed).lower()
    return ending[1:] not in ENDINGS.split() or extension(name).lower() in (ending, "")


def _is(suspect: Suspect, path: str, wanted: str) -> bool:
    found = suspect.here.disk.kind(suspect.here.path(path))
    if wanted == _FILE:
        return found not in ("", FOLDER)
    return bool(found) and wanted in (_ANY, found)


def _as_typed(word: Word, expanded: str, mended: str) -> str:
    """With the `~` or `$NAME` that the path began with."""
    head, _, tail = word.value.partition("/")
    start = expanded.removesuffix(tail)
    if head[:1] in ("~", "$") and expanded != word.value and mended.startswith(start):
        head = head if head == "~" or word.raw == word.value else f'"{head}"'
        return f"{head}/{shlex.quote(mended[len(start) :])}"
    return shlex.quote(mended)
