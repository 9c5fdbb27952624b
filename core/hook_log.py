"""What hooks cannot tell their host, kept for `doctor`: their trouble, and when they ran. Lean."""

import os
import time
from typing import NamedTuple

from . import paths
from .errors import LearnError, explain
from .files import make_folder
from .redaction.redact import Redactor
from .text import one_line, shorten

_LOG_LIMIT = 64 * 1024
_LINE_LIMIT = 400


class Trouble(NamedTuple):
    time: float
    source: str
    message: str


def log_path() -> str:
    return os.path.join(paths.state_dir(), "trouble.log")


def log_paths() -> tuple[str, str]:
    """The older first."""
    return log_path() + ".1", log_path()


def log(source: str, problem: str | BaseException) -> None:
    """Add a redacted line. This never raises: there is nobody left to tell."""
    if isinstance(problem, BaseException):
        problem = _described(problem)
    message = shorten(one_line(Redactor().redact(problem)), _LINE_LIMIT)
    try:
        make_folder(paths.state_dir())
        with open(os.open(log_path(), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab") as file:
            file.write(f"{time.time():.0f}\t{source}\t{message}\n".encode())
            if file.tell() > _LOG_LIMIT:
                os.replace(log_path(), log_path() + ".1")
    except OSError:
        pass


class logged:
    """`with logged(source):` turns an exception into a line of the log."""

    def __init__(self, source: str) -> None:
        self._source = source

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, Exception):
            log(self._source, error)
        return isinstance(error, Exception)


def _described(error: BaseException) -> str:
    if isinstance(error, LearnError | OSError):
        return explain(error)
    place, frame = "", error.__traceback__
    while frame:
        place = f" at {os.path.basename(frame.tb_frame.f_code.co_filename)}:{frame.tb_lineno}"
        frame = frame.tb_next
    return f"{type(error).__name__}{place}: {error}"


def since(earliest: float) -> list[Trouble]:
    """Oldest first."""
    found = []
    for path in filter(os.path.isfile, log_paths()):
        with open(path, encoding="utf-8", errors="replace") as file:
            rows = [line.rstrip("\n").split("\t", 2) for line in file]
        found += (Trouble(int(r[0]), r[1], r[2]) for r in rows if r[2:] and r[0].isdecimal())
    return [trouble for trouble in found if trouble.time >= earliest]


def note_fired(hook: str) -> None:
    make_folder(paths.state_dir())
    os.close(os.open(path := _fired_path(hook), os.O_WRONLY | os.O_CREAT, 0o600))
    os.utime(path)


def last_fired(hook: str) -> float | None:
    """`hook` is a shell's or an agent's name."""
    path = _fired_path(hook)
    return os.path.getmtime(path) if os.path.exists(path) else None


def _fired_path(hook: str) -> str:
    return os.path.join(paths.state_dir(), f"fired-{hook}")
