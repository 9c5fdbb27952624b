"""The home folder that release 0.1.0 wrote, and the surface of a release's command line.

`tests/released/record.py` runs this module under that release too, so it uses only released names.
"""

import contextlib
import io
import json
import os
import sqlite3
import sys
from argparse import ArgumentParser
from pathlib import Path

from learn_tui.app.cli.commands import declaration, summaries
from learn_tui.app.cli.dispatch import add_arguments, dispatch

RELEASED = Path(__file__).parent.parent / "released"
HOME = RELEASED / "home-0.1.0"
INDEX_DUMP = RELEASED / "index-0.1.0.sql"
INDEX = ".cache/learn-tui/index.sqlite3"


def placeholders(home):
    return {"@PYTHON@": sys.executable, "@BIN@": os.path.dirname(sys.executable), "@HOME@": home}


def unpack(home, *, with_index=True):
    """Fill `home` as 0.1.0 left it, and return the project's folder."""

    def filled(path):
        text = path.read_text()
        for name, value in placeholders(home).items():
            text = text.replace(name, str(value))
        return text

    for source in (path for path in HOME.rglob("*") if path.is_file()):
        target = home / source.relative_to(HOME)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(filled(source))
    (home / ".local/share/terraphim/learnings").chmod(0o700)
    if with_index:
        (home / INDEX).parent.mkdir(parents=True, exist_ok=True)
        with contextlib.closing(sqlite3.connect(home / INDEX)) as db:
            db.executescript(filled(INDEX_DUMP))
    return home / "shop"


def recorded(name):
    return json.loads((RELEASED / f"{name}-0.1.0.json").read_text())


def answer(*words):
    """The envelope of a command, run in this process."""
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with contextlib.redirect_stdout(printed):
        dispatch([words[0], "--json", *words[1:]])
    printed.seek(0)
    return json.loads(printed.read())


def key_paths(value, path=""):
    """`data.rules[].id`, and so on for every key."""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, f"{path}[]")}
    if not isinstance(value, dict):
        return set()
    paths = {f"{path}.{key}".lstrip("."): item for key, item in value.items()}
    return {*paths, *(found for name, item in paths.items() for found in key_paths(item, name))}


def arguments():
    """By command, then by option or position: how many values it takes, and which."""
    found = {}
    for command in summaries():
        add_arguments(parser := ArgumentParser(), command, declaration(command))
        found[command] = {}
        positional = [action for action in parser._actions if not action.option_strings]
        for action in parser._actions:
            for name in action.option_strings or [f"#{positional.index(action) + 1}"]:
                found[command][name] = {
                    "values": 1 if action.nargs is None else action.nargs,
                    "required": action.required and action.nargs not in ("*", "?"),
                    "choices": sorted(action.choices) if action.choices else None,
                }
    return found
