"""The package behind an import that failed: who declares it, and which venv has it. Lean."""

import os
import re
from typing import NamedTuple

from ...data.imports import LANGUAGES, RENAMED, SAME_NAME
from .tasks import nearest
from .view import Here

PYTHON = "python"


class MissingImport(NamedTuple):
    language: str
    name: str

    @property
    def top(self) -> str:
        return self.name.partition(".")[0] if self.language == PYTHON else self.name

    @property
    def installers(self) -> list[str]:
        return LANGUAGES[self.language][1].split()


def missing_import(error: str) -> MissingImport | None:
    if "No module named" not in error and "Cannot find" not in error:
        return None
    for language, (wording, _, _) in LANGUAGES.items():
        if names := re.findall(wording, error):
            return MissingImport(language, names[-1])
    return None


def normal(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()


def package_for(missing: MissingImport, here: Here | None) -> str:
    """The name that the project declares or the table knows; "" if it could only be guessed."""
    top, is_python = missing.top, missing.language == PYTHON
    known = (RENAMED.get(missing.name) or RENAMED.get(top, "")) if is_python else ""
    spellings = [known, normal(missing.name), top]
    if is_python:
        spellings += (f"python-{top}", f"py{top}", f"{top}-python", f"{top}-py", f"{top}-binary")
        spellings.append(f"{known}-headless")
    declared = _declared(missing.language, here) if here else {}
    if found := next((declared[it] for it in map(normal, spellings) if it in declared), ""):
        return found
    return known or (top if normal(top) in map(normal, SAME_NAME[missing.language].split()) else "")


def _declared(language: str, here: Here) -> dict[str, str]:
    """The dependencies in the nearest project's files, by their `normal` names."""
    files = tuple(LANGUAGES[language][2].split())
    if not (path := nearest(here.disk, here.folder, files)):
        return {}
    folder = os.path.dirname(path).removesuffix("/requirements")
    texts = {name: here.disk.text(os.path.join(folder, name)) for name in files}
    names = (it for name, text in texts.items() for it in _requirements(name, text))
    return {normal(name): name for name in names}


def _requirements(file: str, text: str) -> list[str]:
    """Read by shape, since a TOML parser costs a hook more than all the rest."""
    if file == "package.json":
        tables = re.findall(r'"\w*[dD]ependencies"\s*:\s*\{([^}]*)', text)
        return re.findall(r'"([^"]+)"\s*:', " ".join(tables))
    text = re.sub(r"(?m)(?:^|\s)#.*", "", text)
    if file.endswith((".txt", ".in", ".yml", ".cfg")):
        return re.findall(r"(?m)^(?:[ \t]*- |[ \t]*)(\w[\w.-]*)[ \t]*(?:$|[\[<>~!;@]|==|=\d)", text)
    names = []
    for section in re.split(r"(?m)^\[", f"\n{text}"):
        title = section.partition("\n")[0]
        is_list = bool(re.search("dependenc|packages]", title)) and "setuptools" not in title
        lists = r"""(?:dependencies|_requires?)\s*=\s*[\[{]((?:"[^"]*"|'[^']*'|[^\]"'])*)"""
        listed = section if is_list else " ".join(re.findall(lists, section))
        names += re.findall(r"""["']([A-Za-z][\w.-]*)""", listed)
        names += re.findall(r"""(?m)^([\w.-]+)[ \t]*=[ \t]*["'{]""", section) if is_list else []
    return names


def has_module(here: Here, venv: str, module: str) -> bool:
    top = module.partition(".")[0]
    for version in here.names(f"{venv}/lib"):
        names = here.names(f"{venv}/lib/{version}/site-packages")
        # A package, a module, an extension, or the mark of an editable install.
        stems = (name.removeprefix("__editable__.").removeprefix("_") for name in names)
        if top in names or any(re.split(r"[.-]", it)[0] == top for it in stems if top in it):
            return True
    return False


def is_active(here: Here, venv: str) -> bool:
    active = here.active_venv
    return bool(active) and os.path.realpath(active) == os.path.realpath(here.path(venv))


def is_own_module(here: Here, module: str) -> bool:
    """Whether the project itself holds it, so that no registry is the place to get it."""
    roots = {here.folder, here.git.root if here.git else here.folder}
    places = [os.path.join(root, under, module) for root in roots for under in ("", "src")]
    return any(here.exists(f"{it}.py") or here.exists(f"{it}/__init__.py") for it in places)
