"""The private record of where each project was seen, and of the names that projects have left.

A project is named by its remote or its path, and both can change. Its folder is known again by
what a rename keeps, so nothing is written into the project.
"""

import contextlib
import json
import os
import struct
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from . import paths
from .errors import LearnError
from .files import Lock, make_folder, read_bytes

_FILE_LIMIT = 64 * 2**20
# Made once and seldom edited. `mv` to another disk keeps their times, and a new clone does not.
_WITNESSES = (".git/description", ".terraphim/learning-capture.toml")
_AT_FDCWD, _STATX_BTIME, _STATX_SIZE, _BTIME_OFFSET = -100, 0x800, 256, 80


class Place(NamedTuple):
    folder: str
    project: str
    marks: list[str]
    seen: float
    """When it was first seen under this name."""
    left: float = 0.0
    """When another project took the folder."""


class Move(NamedTuple):
    old: str
    new: str
    until: float
    """Whatever bears the old name later than this is another project's."""
    old_folder: str
    others: list[str]
    """Other clones that still bear the old name, and keep what happened in them."""


def record_file() -> str:
    return os.path.join(paths.data_dir(), "projects.jsonl")


def moves() -> list[Move]:
    return _read()[1]


def moves_to(project: str) -> list[Move]:
    """Those by which a project came to have this name."""
    found: list[Move] = []
    for move in reversed(moves()):
        if move.new == project or any(move.new == it.old for it in found):
            found.append(move)
    return found


def name_now(known: list[Move], project: str, moment: float, folder: str) -> str:
    """What the project is called today that had this name at that moment, in that folder."""
    for move in known:
        if move.old == project and moment <= move.until:
            real = os.path.expanduser(folder)
            if not any(paths.is_inside(real, other) for other in move.others):
                project = move.new
    return project


def note(
    folder: str, project: str, unrecorded: list[str], covers: Callable[[str], bool]
) -> list[Move]:
    """Record that `project` is in `folder`, and return the moves that this reveals.

    `unrecorded` are the names that its history may bear from before there was a record of it.
    Without any, a folder that was never seen is not worth recording. `covers` says whether a
    folder inside it is a part of this project, as it is after `git init` above it.
    """
    if not (marks := _marks(folder)) or not _news(folder, project, marks, unrecorded, covers):
        return []
    make_folder(paths.data_dir())
    make_folder(turn := os.path.join(paths.state_dir(), "projects"))
    with Lock(turn, wait=2):
        news = _news(folder, project, marks, unrecorded, covers)
        lines = "".join(f"\n{json.dumps(it._asdict())}" for it in news)
        with open(os.open(record_file(), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "w") as f:
            f.write(lines)  # each begins a line, so one that a kill tore spoils no other
    return [it for it in news if isinstance(it, Move)]


def _news(
    folder: str,
    project: str,
    marks: list[str],
    unrecorded: list[str],
    covers: Callable[[str], bool],
) -> list[Place | Move]:
    places, now = _read()[0], time.time()
    # A copy has some of its original's marks, but the original is still there.
    same = [it for it in places if set(it.marks) & set(marks)]
    same = [it for it in same if it.folder == folder or not _is_there(it)]
    if [(it.folder, it.project, it.marks, it.left) for it in same] == [(folder, project, marks, 0)]:
        return []
    displaced = [it for it in places if it.folder == folder and it not in same]
    former = same or [Place(folder, name, [], now) for name in unrecorded if not displaced]
    inner = [it for it in places if it.folder != folder and paths.is_inside(it.folder, folder)]
    absorbed = [it for it in inner if covers(it.folder) and _is_there(it)]
    same, former = same + absorbed, former + absorbed
    if not same and not unrecorded:
        return []
    news: list[Place | Move] = []
    for it in former:
        if (it.project, it.folder) != (project, folder):
            clones = [p for p in places if p.project == it.project and p not in same]
            others = [p.folder for p in clones if p.folder != it.folder and _is_there(p)]
            news.append(Move(it.project, project, it.left or now, it.folder, others))
    news += (it._replace(marks=[]) for it in same)
    born = _birth(folder)
    news += (it._replace(left=born if born > it.seen else now) for it in displaced if not it.left)
    return [*news, Place(folder, project, marks, now)]


def _read() -> tuple[list[Place], list[Move]]:
    """A later line on a place replaces an earlier one, and one without marks ends it."""
    places: dict[tuple[str, float], Place] = {}
    found: list[Move] = []
    with contextlib.suppress(OSError, LearnError):
        for line in read_bytes(record_file(), _FILE_LIMIT).splitlines():
            with contextlib.suppress(ValueError, TypeError, RecursionError):
                fields = json.loads(line)
                match (Move if "old" in fields else Place)(**fields):
                    case Move(str(), str(), float(), str(), list()) as it if _are_texts(it.others):
                        found.append(it)
                    case Place(str(), str(), list(), float(), float()) as it if _are_texts(
                        it.marks
                    ):
                        places[it.folder, it.seen] = it
    return [it for it in places.values() if it.marks], found


def _are_texts(values: list[str]) -> bool:
    return all(isinstance(it, str) for it in values)


def _is_there(place: Place) -> bool:
    return bool(set(place.marks) & set(_marks(place.folder)))


def _marks(folder: str) -> list[str]:
    """An inode's number alone would not do: a new folder is given that of the last one deleted."""
    try:
        marks = [f"{os.stat(folder).st_ino} {_birth(folder) or folder}"]
    except (OSError, ValueError):
        return []
    for name in _WITNESSES:
        with contextlib.suppress(OSError):
            # Archives and build tools give many files the same whole second.
            if (made := os.stat(os.path.join(folder, name)).st_mtime_ns) % 10**9:
                marks.append(f"{name} {made}")
    return marks


def _birth(folder: str) -> float:
    """0 where the file system keeps no such time. On Linux, Python's `stat` leaves it out."""
    if sys.platform != "linux":
        return getattr(os.stat(folder), "st_birthtime", 0.0)
    import ctypes

    status = ctypes.create_string_buffer(_STATX_SIZE)
    if statx := getattr(ctypes.CDLL(None), "statx", None):
        statx(_AT_FDCWD, os.fsencode(folder), 0, _STATX_BTIME, status)
    (given,) = struct.unpack_from("I", status)
    seconds, nanoseconds = struct.unpack_from("qI", status, _BTIME_OFFSET)
    return seconds + nanoseconds / 1e9 if given & _STATX_BTIME else 0.0
