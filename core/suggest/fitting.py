"""Fitting a candidate to the present state: this place's values go in, or it is dropped. Lean."""

import os
import shlex
import sys
from collections.abc import Iterator

from ..cmdline.parse import Word
from ..cmdline.programs import with_role
from ..cmdline.word_forms import family
from ..here.claim import Claim, MisfitError, values
from ..here.disk import LookTooSlowError
from ..here.packages import (
    PYTHON,
    MissingImport,
    has_module,
    is_active,
    is_own_module,
    missing_import,
    normal,
    package_for,
)
from .candidate import FixCandidate, Inquiry, Suggestion
from .rulebook import Rulebook

VENV = "venv"
GUESSED = "the package's name is a guess"
# They choose an environment of their own, whichever is active.
_SELF_CONTAINED = {"uv", "uvx", "poetry", "pipenv", "pdm", "pipx", "conda", "docker", "ssh", "tox"}


def fitted_to_here(inquiry: Inquiry, candidate: FixCandidate) -> FixCandidate:
    """With no view of the folder, only a package's name is checked, against the table."""
    offer, workspace = candidate.suggestion, inquiry.workspace
    missing = missing_import(inquiry.failure.error.text)
    if not offer.is_command or not (inquiry.here or missing):
        return candidate
    taught = workspace.index.tolerating(lambda: Rulebook(workspace).example(offer.learning_id))
    example, project = taught or ("", workspace.project)
    claim = Claim(inquiry.failure, offer.text, example, foreign=project != workspace.project)
    try:
        is_guess = missing and _names_package_by_guess(inquiry, claim, missing)
        if inquiry.here:
            from ..here.fit import check_fit

            check_fit(claim, inquiry.here)
    except MisfitError as misfit:
        return candidate._replace(dropped=str(misfit))
    except LookTooSlowError:  # what cannot be checked is not vetoed, but neither is it known
        is_guess = missing and _installed_names(claim, missing)
    why = offer.why if claim.fix == offer.text else f"{offer.why}; fitted to what is here"
    offer = offer._replace(text=claim.fix, why=why, caution=GUESSED if is_guess else offer.caution)
    return candidate._replace(suggestion=offer)


def venv_with_module(inquiry: Inquiry) -> Iterator[FixCandidate]:
    """A source: the module that is missing lies in a venv here, which is not active."""
    missing = missing_import(inquiry.failure.error.text)
    if inquiry.here and missing and (venv := _idle_venv(inquiry, missing)):
        path = os.path.relpath(inquiry.here.path(venv), inquiry.here.start.folder)
        script = "activate.fish" if inquiry.here.shell == "fish" else "activate"
        fix = f"source {shlex.quote(f'{path}/bin/{script}')} && {inquiry.failure.line}"
        yield FixCandidate(Suggestion(fix, f"the venv {path} has that module", VENV))


def _idle_venv(inquiry: Inquiry, missing: MissingImport) -> str:
    here = inquiry.here
    if not here or missing.language != PYTHON:
        return ""
    for command in inquiry.failure.commands:
        first = "".join(values(command)[:1])
        is_fixed = "/" in first and family(first) == PYTHON
        is_elevated = any(word.value in with_role("elevate") for word in command.prefix)
        if is_fixed or is_elevated or first in _SELF_CONTAINED or first in ("source", "."):
            return ""
    having = [venv for venv in here.venvs if has_module(here, venv, missing.name)]
    return "" if any(is_active(here, venv) for venv in having) else "".join(having[:1])


def _installed_names(claim: Claim, missing: MissingImport) -> list[Word]:
    """The words by which the fix installs the import under its own name."""
    names = {normal(missing.name), normal(missing.top)}
    return [
        word
        for command in claim.commands
        if not claim.is_kept(command)
        and not {family(it) for it in values(command)[:3]}.isdisjoint(missing.installers)
        and not with_role("package-verb").isdisjoint(values(command))
        for word in command.words[2:]
        if normal(word.value) in names
    ]


def _names_package_by_guess(inquiry: Inquiry, claim: Claim, missing: MissingImport) -> bool:
    """Puts in the name that is known. Raises MisfitError where installing is not the cure."""
    here, words = inquiry.here, _installed_names(claim, missing)
    installs = words or any("install" in values(it) for it in claim.commands)
    if installs and "activate" not in claim.fix and (venv := _idle_venv(inquiry, missing)):
        raise MisfitError(f"the venv {venv} has {missing.top} already, and is not active")
    if not words:
        return False
    if missing.language == PYTHON and missing.top in sys.stdlib_module_names:
        raise MisfitError(f"{missing.top} is a part of Python, and no package")
    if here and missing.language == PYTHON and is_own_module(here, missing.top):
        raise MisfitError(f"{missing.top} is this project's own module")
    if all(claim.was_taught(word.value) for word in words):
        return False  # this very package was installed for it before
    package = package_for(missing, here)
    for word in words:
        if package and normal(package) != normal(word.value):
            claim.put(word, package)
    return not package
