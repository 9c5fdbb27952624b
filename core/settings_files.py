"""Reading and changing the user's `config.toml` and a project's `learning-capture.toml`."""

import os
import re
import tomllib
from typing import Any

from pydantic import TypeAdapter, ValidationError

from . import paths
from .errors import LearnError, explain
from .files import read_text, write_atomic
from .settings import Learnings, LoadedSettings, Settings

_FILE_LIMIT = 2**20
_OUTPUT_KB_RANGE = range(1, 257)
_USER_ONLY = ("global_dir", "unasked_store")


def load_settings(project_file: str | None) -> LoadedSettings:
    """The user's settings under the project's. A bad value is reported and keeps its default."""
    reader = _Reader(paths.config_file())
    settings: Settings = reader.overlay(Settings(), reader.read())
    own, problems, blocker = settings.learnings, reader.problems, reader.blocker
    if not project_file:
        return LoadedSettings(settings, own.redaction.enabled, tuple(problems), blocker)

    reader = _Reader(project_file)
    table = reader.read()
    for name in table.keys() - {"learnings"}:
        reader.report(name, "a project can set only [learnings]")
    theirs: Learnings = reader.overlay(own, table.get("learnings", {}), "learnings")
    for name in _USER_ONLY:
        if getattr(theirs, name) != getattr(own, name):
            reader.report(f"learnings.{name}", "only your own config.toml can set this")
    patterns = dict.fromkeys(own.redaction.custom_patterns + theirs.redaction.custom_patterns)
    merged = theirs._replace(
        **{name: getattr(own, name) for name in _USER_ONLY},
        enabled=own.enabled and theirs.enabled,
        redaction=own.redaction._replace(custom_patterns=tuple(patterns)),
    )
    return LoadedSettings(
        settings._replace(learnings=merged),
        theirs.redaction.enabled,
        (*problems, *reader.problems),
        blocker or reader.blocker,
    )


def save_user_settings(section: str, **values: str | bool) -> None:
    """Change some of the user's settings, keeping the file's comments and order."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    path = os.path.realpath(paths.config_file())  # often a link into a dotfiles repository
    try:
        document = tomlkit.parse(read_text(path, _FILE_LIMIT) if os.path.exists(path) else "")
    except (TOMLKitError, UnicodeDecodeError) as error:
        raise LearnError(f"{path}: {explain(error)}") from error
    document.setdefault(section, tomlkit.table()).update(values)
    write_atomic(path, tomlkit.dumps(document))


class _Reader:
    def __init__(self, path: str) -> None:
        self.path = path
        self.problems: list[str] = []
        self.blocker = ""

    def read(self) -> dict[str, Any]:
        try:
            table = tomllib.loads(read_text(self.path, _FILE_LIMIT))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, LearnError, RecursionError) as error:
            self.blocker = f"{self.path}: {explain(error).removeprefix(self.path + ': ')}"
            self.problems.append(self.blocker)
            return {}
        return _respelled(table, {})

    def report(self, key: str, problem: str) -> None:
        self.problems.append(f"{self.path}: {key}: {problem}")
        if key.startswith("learnings.redaction"):
            self.blocker = self.problems[-1]

    def overlay(self, base: Any, table: object, section: str = "") -> Any:
        if not isinstance(table, dict):
            self.report(section, f"should be a table, such as [{section}]")
            return base
        for name, value in table.items():
            key = f"{section}.{name}".lstrip(".")
            if name not in base._fields:
                self.report(key, f"no such setting; the choices are {', '.join(base._fields)}")
            elif hasattr(getattr(base, name), "_fields"):
                base = base._replace(**{name: self.overlay(getattr(base, name), value, key)})
            else:
                try:
                    base = base._replace(**{name: _checked(base, name, value)})
                except ValidationError as error:
                    self.report(key, error.errors()[0]["msg"].replace("tuple", "list"))
                except ValueError as error:
                    self.report(key, str(error))
        return base


def _respelled(table: dict[str, Any], into: dict[str, Any]) -> dict[str, Any]:
    """`Max-Output-KB` is `max_output_kb`, and `[Learnings]` joins `[learnings.ignore]`."""
    for typed, value in table.items():
        name = typed.strip().lower().replace("-", "_")
        known = into.get(name)
        is_table = isinstance(value, dict)
        into[name] = (
            _respelled(value, known if isinstance(known, dict) else {}) if is_table else value
        )
    return into


def _checked(section: Any, name: str, value: Any) -> Any:
    if name == "keys" and isinstance(value, dict):
        value = _dotted(value)
    elif name in ("unasked_store", "thinking") and isinstance(value, str):
        value = value.strip().lower()
    value = TypeAdapter(type(section).__annotations__[name]).validate_python(value)
    if name == "max_output_kb" and value not in _OUTPUT_KB_RANGE:
        raise ValueError(f"should be from 1 to {_OUTPUT_KB_RANGE[-1]}")
    if name == "key":
        value = re.sub(r"\s*[-+ ]\s*", "-", value.strip().lower()) or "none"
        # Ctrl with the other letters is Enter, Tab, Backspace, or taken by the terminal.
        if not re.fullmatch(r"alt-[a-z]|ctrl-[abefgklnoprtuwxy]|none", value):
            raise ValueError("should be like alt-i or ctrl-g, and not the terminal's own; or none")
    if name == "custom_patterns" and value:
        from .redaction import custom_patterns

        custom_patterns.check(value)
    return value


def _dotted(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads the unquoted id `learnings.edit` as a table inside a table."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        key = prefix + name
        flat |= _dotted(value, key + ".") if isinstance(value, dict) else {key: value}
    return flat
