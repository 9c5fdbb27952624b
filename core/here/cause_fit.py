"""Whether a fix can find what the failure missed: a module, a header, a file, an archive. Lean."""

import os
import re
from itertools import pairwise

from ...data.needs import (
    HEADER_FOLDER_OPTIONS,
    LIBRARY_SYMBOLS,
    MISSING_HEADER,
    MISSING_SYMBOL,
    MODULE_PATHS,
    NO_ARCHIVE,
    UNPACKERS,
    UNSET,
)
from ..cmdline.parse import Command, Word
from ..cmdline.word_forms import is_flag, mentions
from ..output.faults import says
from .claim import Claim, MisfitError
from .packages import missing_import
from .view import Here


def check_cause(claim: Claim, here: Here, command: Command) -> None:
    """Raises MisfitError where the command would fail just as before."""
    _check_module_path(claim, here, command)
    if not claim.is_kept(command):
        _check_header_path(claim, here, command)
        _check_library(claim, command)
        _check_joined_names(claim, here, command)
        _check_archive(claim, here, command)


def _check_module_path(claim: Claim, here: Here, command: Command) -> None:
    if not (missing := missing_import(claim.failure.error.text)):
        return
    variable = MODULE_PATHS[missing.language]
    for word in command.prefix + (command.words if command.program == "export" else []):
        if word.value.startswith(f"{variable}=") and not claim.was_typed(word.value):
            # What it held already has been searched.
            setting = re.sub(rf"^\w+=|\$\{{?{variable}\b\}}?", "", word.value)
            parts = [word._replace(value=it, raw=it) for it in setting.split(":") if it]
            folders = _folders(here, parts)
            if folders and not any(_has_module(here, it, missing.top) for it in folders):
                raise MisfitError(f"there is no module {missing.top} in {' or '.join(folders)}")


def _has_module(here: Here, folder: str, module: str) -> bool:
    if here.exists(folder) and not here.is_folder(folder):
        return True  # a zip file or a wheel, which may hold anything
    stems = (name.partition(".")[0] for name in here.names(folder))
    return here.exists(os.path.join(folder, module)) or module in stems


def _check_header_path(claim: Claim, here: Here, command: Command) -> None:
    options = HEADER_FOLDER_OPTIONS.split()
    given = [b for a, b in pairwise(command.words) if a.value in options]
    given += (
        word._replace(value=word.value.removeprefix(option))
        for word in command.words
        for option in options
        if word.value.startswith(option) and word.value != option
    )
    missing = re.search(MISSING_HEADER, claim.failure.error.text) if given else None
    if missing:
        folders, header = _folders(here, given), missing[1]
        is_new = any(not claim.was_typed(it.raw) for it in given)
        if is_new and folders and not any(here.exists(os.path.join(it, header)) for it in folders):
            raise MisfitError(f"there is no {header} in {' or '.join(folders)}")


def _check_library(claim: Claim, command: Command) -> None:
    for option in (it.value for it in command.words if it.value in LIBRARY_SYMBOLS):
        missed = re.findall(MISSING_SYMBOL, claim.failure.error.text)
        is_in_it = any(re.fullmatch(LIBRARY_SYMBOLS[option], name) for name in missed)
        if missed and not (is_in_it or claim.was_typed(option)):
            raise MisfitError(f"{missed[0]} is not in the library {option}")


def check_sourced(claim: Claim, here: Here, path: str) -> None:
    """A file of settings cures a missing variable only if it sets that one."""
    last = "".join(claim.failure.error.lines[-1:])
    missed = re.findall(r"\b[A-Z][A-Z\d]*_[A-Z\d_]+\b", last) if re.search(UNSET, last) else []
    lines = re.findall(r"(?m)^[ \t]*([^#\s].*)", here.disk.text(here.path(path))) if missed else []
    # A line that is no plain setting may read a further file.
    is_plain = lines and all(re.match(r"(?:export )?\w+=[^;&]*$", line) for line in lines)
    if is_plain and not any(f"{name}=" in line for name in missed for line in lines):
        raise MisfitError(f"{path} does not set {missed[0]}")


def _folders(here: Here, words: list[Word]) -> list[str]:
    """None at all if only a shell could tell one of them."""
    folders = [here.expanded(word) or "" for word in words]
    return folders if all(folders) else []


def _check_joined_names(claim: Claim, here: Here, command: Command) -> None:
    """Quotes around two names that were both missing help only if they are one file's."""
    for word in command.words[1:]:
        parts = word.value.split(" ")
        if not parts[1:] or claim.was_typed(word.value) or not all(map(claim.was_typed, parts)):
            continue
        missed = "\n".join(it for it in claim.failure.error.lines if says(it, "no-file"))
        path = here.expanded(word)
        if path and all(mentions(missed, it) for it in parts) and not here.exists(path):
            raise MisfitError(f"there is no file {path}")


def _check_archive(claim: Claim, here: Here, command: Command) -> None:
    """A download that saved an error page is no archive of another format either."""
    said = claim.failure.error.text
    if command.program not in UNPACKERS.split() or not re.search(NO_ARCHIVE, said):
        return
    paths = (here.expanded(word) for word in command.words[1:] if not is_flag(word.value))
    archive = next((it for it in paths if it and here.exists(it) and not here.is_folder(it)), "")
    if archive and here.disk.is_plain_text(here.path(archive)):
        raise MisfitError(f"{archive} holds plain text, and is no archive")
