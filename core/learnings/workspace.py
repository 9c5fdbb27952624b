"""What applies in one folder: its project, settings, stores, redaction and thesaurus.

Everything is worked out on first use, so a hook pays only for what it needs.
"""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from .. import paths
from ..errors import RedactionBlockedError
from ..redaction.redact import Redactor
from ..settings import LoadedSettings, Settings, from_json
from ..trust import record
from ..trust.places import objection_to
from .index import Index
from .learning import GLOBAL, PROJECT, TOOL_PREFERENCE
from .origin import checkout_of, project_of
from .store import Store, signature

if TYPE_CHECKING:
    from .thesaurus import Thesaurus, ThesaurusEntry

MARKER = ".terraphim"
PROJECT_SETTINGS = f"{MARKER}/learning-capture.toml"
_SAME_FOR_AGENTS = ("root", "project", "loaded_settings", "store_objection", "global_store")


class Workspace:
    def __init__(self, cwd: str = "", index: Index | None = None) -> None:
        self.cwd = os.path.realpath(cwd or _current_folder())
        self.index = index or Index()
        self.is_agents = False

    def for_agents(self) -> "Workspace":
        """The same without a clone's untrusted text. Every road to an agent starts here."""
        if self.is_agents:
            return self
        view = Workspace(self.cwd, self.index)
        view.is_agents = True
        vars(view).update((k, v) for k, v in vars(self).items() if k in _SAME_FOR_AGENTS)
        return view

    def trusts(self, folder: str) -> bool:
        """Whether the user has run `trust` in the project at `folder`."""
        return record.is_trusted(folder, project_of(folder, folder))

    @cached_property
    def root(self) -> str:
        """The nearest folder with `.terraphim/`, or "". The home folder's own is global."""
        home = os.path.realpath(paths.home())
        parents = (folder for folder in paths.upwards(self.cwd) if folder != home)
        return next((f for f in parents if os.path.isdir(os.path.join(f, MARKER))), "")

    @cached_property
    def project(self) -> str:
        return project_of(self.cwd, self.root or self.cwd)

    @cached_property
    def checkout(self) -> str:
        """The folder that `project` is the name of."""
        return checkout_of(self.cwd, self.root or self.cwd)[0]

    @cached_property
    def loaded_settings(self) -> LoadedSettings:
        project_file = os.path.join(self.root, PROJECT_SETTINGS) if self.root else None
        signatures = [_signature(path) for path in (paths.config_file(), project_file) if path]
        if not any(signatures):
            return LoadedSettings()

        def load() -> LoadedSettings:
            from ..settings_files import load_settings

            return load_settings(project_file)

        key = f"settings {paths.config_file()} {project_file}"
        stored = self.index.cached(key, [signatures, LoadedSettings()], load)
        return from_json(LoadedSettings(), stored)

    @property
    def settings(self) -> Settings:
        return self.loaded_settings.settings

    @property
    def problems(self) -> list[str]:
        """What is wrong with the settings, for a person to read."""
        problems = list(self.loaded_settings.problems)
        if self.store_objection:
            folder = self.settings.learnings.project_dir
            problems.append(
                f"the project's store, {folder}, {self.store_objection}; it is not used"
            )
        return problems

    def require_redaction(self) -> None:
        """Call this before storing anything new."""
        if blocker := self.loaded_settings.blocker:
            if self.is_agents:  # it quotes the file
                blocker = "A settings file has a fault, which `learn-tui doctor` names"
            raise RedactionBlockedError(
                f"{blocker}. Nothing is stored while redaction settings are unreadable"
            )

    @cached_property
    def store_objection(self) -> str:
        """Why the project's store is not used, or ""."""
        folder = os.path.join(self.root, self.settings.learnings.project_dir)
        if "\0" in folder:
            return "is no folder's name"
        if self.settings.learnings.project_dir.startswith("~"):  # or we would make a folder `~`
            return "leads outside the project"
        return objection_to(folder, self.root) if self.root else ""

    @cached_property
    def project_store(self) -> Store | None:
        if not self.root or self.store_objection:
            return None
        folder = os.path.realpath(os.path.join(self.root, self.settings.learnings.project_dir))
        return Store(folder, PROJECT, self.root, self.is_agents and not self.trusts(self.root))

    @cached_property
    def global_store(self) -> Store:
        usual = os.path.join(paths.user_data(), "terraphim", "learnings")
        chosen = os.path.expanduser(self.settings.learnings.global_dir or usual)
        return Store(os.path.realpath(os.path.join(paths.home(), chosen)), GLOBAL)

    @cached_property
    def stores(self) -> list[Store]:
        """Every store that is read here, the project's first."""
        found = [self.project_store, self.global_store]
        older = os.path.realpath(os.path.join(paths.home(), MARKER, "learnings"))
        if os.path.isdir(older):
            found.append(Store(older, GLOBAL))
        return list({store.folder: store for store in found if store}.values())

    @property
    def default_store(self) -> Store:
        """Where a person's own `capture` and `correction` write."""
        return self.project_store or self.global_store

    @property
    def unasked_store(self) -> Store:
        """Where hooks and `import` write."""
        shared = self.settings.learnings.unasked_store == "project"
        return self.default_store if shared else self.global_store

    def store_of(self, path: str) -> Store:
        folder = os.path.dirname(path)
        return next(store for store in self.stores if store.folder == folder)

    @cached_property
    def redactor(self) -> Redactor:
        """For new text bound for anywhere but the project's store."""
        redaction = self.settings.learnings.redaction
        return Redactor(redaction.custom_patterns, enabled=redaction.enabled)

    def redactor_for(self, store: Store) -> Redactor:
        if store.is_private:
            return self.redactor
        patterns = self.settings.learnings.redaction.custom_patterns
        return Redactor(patterns, enabled=self.loaded_settings.redact_project_store)

    def redactor_of_stored(self, store: Store) -> Redactor:
        """For text that is in `store` already: one project's patterns must not eat another's.

        Nor does the index depend on the environment of whichever process fills it.
        """
        if store.is_private:
            return Redactor(enabled=self.settings.learnings.redaction.enabled, environment={})
        patterns = self.settings.learnings.redaction.custom_patterns
        return Redactor(patterns, enabled=self.loaded_settings.redact_project_store, environment={})

    def thesaurus(self) -> "Thesaurus":
        """As the files and the tool preferences are now."""
        from . import thesaurus

        owner, shared = self.shared_synonyms()
        if self.is_agents and shared and not self.trusts(owner):
            shared = {synonym: it for synonym, it in shared.items() if not it.is_foreign}
        curated = self._curated([thesaurus.own_folder()]) | shared
        return thesaurus.with_preferences(curated, self.index.tolerating(self._preferences, []))

    def shared_synonyms(self) -> "tuple[str, dict[str, ThesaurusEntry]]":
        """The nearest project that has a thesaurus, and all of its entries."""
        from .thesaurus import nearest_thesaurus

        owner, folders = nearest_thesaurus(self.cwd)
        entries = self._curated(folders)
        if not entries or owner == os.path.realpath(paths.home()):
            return owner, entries
        vouched = record.vouched_synonyms(owner)
        return owner, {
            synonym: it._replace(is_foreign=vouched.get(synonym) != it.concept)
            for synonym, it in entries.items()
        }

    def _curated(self, folders: list[str]) -> "dict[str, ThesaurusEntry]":
        from . import thesaurus

        files = [thesaurus.concept_files(folder) for folder in folders]

        def read() -> dict[str, thesaurus.ThesaurusEntry]:
            from .concept_files import read_folders

            return read_folders(files).entries

        signatures = [_signature(path) for paths_in_folder in files for path in paths_in_folder]
        stored = self.index.cached(f"thesaurus {folders}", signatures, read) if signatures else {}
        return {synonym: thesaurus.ThesaurusEntry(*entry) for synonym, entry in stored.items()}

    def _preferences(self) -> list[tuple[str, str, str, int]]:
        return self.index.db.execute(
            "SELECT command, correction, 'correction ' || substr(id, 1, 8), store < 0 "
            "FROM learnings JOIN details USING (row) WHERE category != '' AND category = ? "
            f"AND store IN ({self.index.numbers(self.stores)}) ORDER BY +captured_at, id",
            (TOOL_PREFERENCE,),
        ).fetchall()


def _current_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:  # deleted under the shell
        return os.environ.get("PWD") or paths.home()


def _signature(path: str) -> int:
    try:
        return signature(os.stat(path))
    except OSError:
        return 0
