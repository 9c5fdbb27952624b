"""The names that a project's task runners know, read from their files. Lean."""

import json
import os
import re

from .. import paths
from .disk import Disk

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
JUSTFILES = ("justfile", "Justfile", "JUSTFILE", ".justfile")
_MOST_INCLUDED = 20


def nearest(disk: Disk, folder: str, names: tuple[str, ...]) -> str:
    """The path of the first of `names` in `folder` or above it, or ""."""
    places = (os.path.join(above, name) for above in paths.upwards(folder) for name in names)
    return next(filter(disk.kind, places), "")


def npm_scripts(disk: Disk, folder: str) -> list[str]:
    path = nearest(disk, folder, ("package.json",))
    try:
        package = json.loads(disk.text(path)) if path else None
    except (ValueError, RecursionError):
        return []
    scripts = package.get("scripts") if isinstance(package, dict) else None
    return list(scripts) if isinstance(scripts, dict) else []


def make_targets(disk: Disk, folder: str, makefile: str = "") -> list[str]:
    """Those that are spelled out: no pattern, and none that a variable names."""
    path = makefile or _makefile(disk, folder)
    text = _with_included(disk, path, r"(?m)^[-s]?include[ \t]+(.+)")
    heads = re.findall(r"(?m)^([^\s:=#][^:=#\n]*)::?(?![:=])", text)
    names = (name for head in heads for name in head.split())
    return list(dict.fromkeys(name for name in names if re.fullmatch(r"\w[\w./+-]*", name)))


def just_recipes(disk: Disk, folder: str) -> list[str]:
    text = _with_included(disk, nearest(disk, folder, JUSTFILES), r"(?m)^import\??[ \t]+(.+)")
    found = re.findall(r"(?m)^(?:alias[ \t]+([\w-]+)|@?([\w-]+)(?![\w-])[^:\n]*:(?!=))", text)
    return list(dict.fromkeys(alias or recipe for alias, recipe in found))


def why_unknown(disk: Disk, folder: str, sort: str, name: str, makefile: str = "") -> str:
    """Why there is surely no such task, or "". `sort` is as in `data/needs.py`."""
    if sort == "target":
        # make builds `a` from `a.c` unasked, and a pattern or a variable may name anything.
        path = makefile or _makefile(disk, folder)
        if not path:
            is_implicit = name and any(disk.kind(f"{folder}/{name}.{it}") for it in ("c", "cpp"))
            return "" if is_implicit else "there is no makefile"
        is_open = re.search(
            r"(?m)^(?:[^\s#][^:=\n]*)?[%$]|^[-s]?include|^\.DEFAULT:", disk.text(path)
        )
        is_known = not name or is_open or name in make_targets(disk, folder, path)
    elif sort == "recipe":
        if not (path := nearest(disk, folder, JUSTFILES)):
            return "there is no justfile"
        is_open = re.search(r"(?m)^(?:mod\b|set fallback)", disk.text(path))
        is_known = not name or is_open or name in just_recipes(disk, folder)
    elif sort == "script":
        if not nearest(disk, folder, ("package.json",)):
            return "there is no package.json"
        is_known = name == "start" or name in npm_scripts(disk, folder)
    else:
        is_known = "." in name or nearest(disk, folder, ("package.json",))
    return "" if is_known else f"there is no {sort} {name}"


def _makefile(disk: Disk, folder: str) -> str:
    return next(filter(disk.kind, (os.path.join(folder, name) for name in MAKEFILES)), "")


def _with_included(disk: Disk, path: str, directive: str) -> str:
    text = disk.text(path) if path else ""
    names = " ".join(re.findall(directive, text)).split()[:_MOST_INCLUDED]
    included = (os.path.join(os.path.dirname(path), name.strip("'\"")) for name in names)
    return "\n".join([text, *map(disk.text, included)])
