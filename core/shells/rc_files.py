"""Adding a line of ours to a start-up file, and taking it out so that no byte is left changed."""

import json
import os

from .. import paths
from ..errors import LearnError, explain
from ..files import write_atomic

TAG = "# learn-tui"


def contents(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def is_ours(line: bytes, script: str) -> bool:
    """Whether it loads our script of that kind: `hook` or `relay`."""
    text = line.strip()
    return (
        text.startswith(b"if ")
        and text.endswith(TAG.encode())
        and b"/%s." % script.encode() in text
    )


def has_line(path: str, script: str) -> bool:
    return any(is_ours(line, script) for line in _lines(path))


def add_line(path: str, line: str, script: str, *, first: bool = False) -> bool:
    """It replaces any other line for that script. False if it is there already."""
    lines, wanted = _lines(path), os.fsencode(line)
    if any(it.strip() == wanted for it in lines):
        return False
    kept = [it for it in lines if not is_ours(it, script)]
    at = len(kept) if not first else int(b"".join(kept[:1]).startswith(b"#!"))
    before, after = b"".join(kept[:at]), b"".join(kept[at:])
    # A blank line ends a last line that is unfinished, or continued by a backslash.
    gap = b"" if not before or before.endswith(b"\n") else b"\n"
    if (before + gap).endswith(b"\\\n"):
        gap += b"\n"
    is_new = not os.path.exists(path)
    _write(path, before + gap + wanted + b"\n" + after, f"add this line yourself: {line}")
    if is_new or gap:
        _note(_notes() | {path: "file" if is_new else gap.decode()})
    return True


def remove_line(path: str, script: str) -> bool:
    lines = _lines(path)
    kept = [line for line in lines if not is_ours(line, script)]
    if kept == lines:
        return False
    notes, text = _notes(), b"".join(kept)
    added = notes.get(path, "")
    if added == "file" and not text:
        os.unlink(os.path.realpath(path))
    else:
        # The gap stays if the user has since written below it.
        if added.isspace() and is_ours(lines[-1], script):
            text = text.removesuffix(added.encode())
        _write(path, text, f"remove the line that ends in `{TAG}` yourself")
    if added and TAG.encode() not in text:
        _note({other: what for other, what in notes.items() if other != path})
    return True


def _lines(path: str) -> list[bytes]:
    """As bytes, so that every other line is written back just as it was."""
    return contents(path).splitlines(keepends=True)


def _notes_path() -> str:
    return os.path.join(paths.user_data(), "learn-tui", "rc-files.json")


def _notes() -> dict[str, str]:
    """For each file, what was added besides our line: the `file` itself, or line breaks."""
    try:
        return {path: str(what) for path, what in json.loads(contents(_notes_path())).items()}
    except (ValueError, AttributeError):
        return {}


def _note(notes: dict[str, str]) -> None:
    if notes:
        write_atomic(_notes_path(), json.dumps(notes))
    else:
        os.unlink(_notes_path())


def _write(path: str, text: bytes, otherwise: str) -> None:
    path = os.path.realpath(path)  # often a link into a dotfiles repository
    if os.path.exists(path) and not os.stat(path).st_mode & 0o200:
        raise LearnError(f"{path} is read-only; {otherwise}")
    try:
        write_atomic(path, text, private=False)
    except OSError as error:
        raise LearnError(f"{explain(error)}; {otherwise}") from error
