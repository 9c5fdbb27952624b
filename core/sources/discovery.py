"""Finding history on disk, and choosing its reader."""

import os
import stat
import tomllib
from collections.abc import Iterator
from itertools import chain

from .. import paths
from ..agents import opencode
from ..agents.protocol import all_agents
from ..errors import LearnError
from ..files import read_text
from .atuin import AtuinReader
from .opencode import OpencodeReader
from .reader import LineReader, Reader, snapshot

_ENDINGS = (".jsonl", ".jsonl.zst", ".ndjson")
ATUIN_FILE = "history.db"


def usual_places() -> list[str]:
    """Where the agents and atuin keep their history, whether or not it is there."""
    histories = (agent.history(agent.own_folder()) for agent in all_agents().values())
    return [*chain.from_iterable(histories), *_atuin_databases()]


def files_in(place: str, unreadable: list[OSError]) -> Iterator[str]:
    """The file itself, or the history files anywhere under a folder."""
    if not os.path.isdir(place):
        yield place
        return
    for folder, subfolders, names in os.walk(place, onerror=unreadable.append):
        subfolders.sort()
        for name in sorted(names):
            if name.lower().endswith(_ENDINGS) or name in (ATUIN_FILE, opencode.DATABASE):
                yield os.path.join(folder, name)


def reader_for(path: str) -> Reader:
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise LearnError("not a regular file; save it to one first")
    with open(path, "rb", buffering=0) as file:
        is_database = file.read(16) == b"SQLite format 3\0"
    if not is_database:
        return LineReader(path)
    with snapshot(path, "atuin history or opencode database") as database:
        has_parts = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'part'").fetchone()
    return OpencodeReader(path) if has_parts else AtuinReader(path)


def _folder(variable: str, default: str) -> str:
    return os.path.expanduser(os.environ.get(variable) or default)


def _atuin_databases() -> list[str]:
    """In its own home, and where releases before 18.24 kept it: by XDG, on macOS too."""
    own = _folder("ATUIN_HOME", "~/.atuin")
    config = os.path.join(_folder("XDG_CONFIG_HOME", "~/.config"), "atuin")
    data = os.path.join(_folder("XDG_DATA_HOME", "~/.local/share"), "atuin")
    return [*dict.fromkeys((_atuin_database(own, f"{own}/data"), _atuin_database(config, data)))]


def _atuin_database(config: str, data: str) -> str:
    config = os.path.join(_folder("ATUIN_CONFIG_DIR", config), "config.toml")
    try:
        settings = tomllib.loads(read_text(config, 2**20))
    except (OSError, ValueError, LearnError):
        settings = {}
    default = os.path.join(str(settings.get("data_dir", data)), ATUIN_FILE)
    chosen = _folder("ATUIN_DB_PATH", os.path.expandvars(str(settings.get("db_path", default))))
    return os.path.join(paths.home(), chosen)
