"""Making a folder a project."""

import os
from importlib.resources import files

from .. import paths
from ..errors import UsageError
from ..files import make_folder, write_atomic
from ..settings import Ignore
from ..trust import record
from ..trust.places import objection_to
from .concept_files import read_folders
from .thesaurus import concept_files, thesaurus_folders
from .workspace import MARKER, PROJECT_SETTINGS, Workspace

_SETTINGS_TEMPLATE = f"""\
# This project's capture settings. Remove a # to change one.

[learnings]
# enabled = true

[learnings.ignore]
# commands = [{", ".join(f'"{glob}"' for glob in Ignore().commands)}]

[learnings.redaction]
# Regular expressions for secrets that the built-in rules do not know.
# custom_patterns = ['ACME-[0-9a-f]{{24}}']
"""


def initialise(folder: str) -> list[str]:
    """Add whatever `folder` lacks of a store, settings and a thesaurus. Returns what was added."""
    folder = os.path.realpath(folder)
    if folder == os.path.realpath(paths.home()):
        raise UsageError("the home folder cannot be a project; run this in a project's folder")
    marker = os.path.join(folder, MARKER)
    make_folder(marker, private=False)
    workspace, starter = Workspace(folder), os.path.join(marker, "kg")
    store = workspace.project_store
    objection = workspace.store_objection or objection_to(starter, folder)
    objection = objection or objection_to(marker, folder)
    if objection or not store:
        raise UsageError(f"{marker} or its store {objection}")
    added = []
    if not os.path.isdir(store.folder):
        make_folder(store.folder, private=False)
        added.append(store.folder)
    if not os.path.lexists(settings := os.path.join(folder, PROJECT_SETTINGS)):
        write_atomic(settings, _SETTINGS_TEMPLATE, private=False)
        added.append(settings)
    own = [kg for kg in thesaurus_folders(folder)[:-1] if paths.is_inside(kg, folder)]
    if not os.path.exists(starter) and not any(map(concept_files, own)):
        for concept in files("learn_tui.kg").iterdir():
            if concept.name.endswith(".md"):
                text = concept.read_text(encoding="utf-8")
                write_atomic(os.path.join(starter, concept.name), text, private=False)
        written = read_folders([concept_files(starter)]).entries
        record.vouch_synonyms(folder, {synonym: it.concept for synonym, it in written.items()})
        added.append(starter)
    return added
