"""Keeps released import paths working; `moved.py` lists them. Lean."""

import sys

TYPE_CHECKING = False  # `typing` would cost every hook its import
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_PREFIX = "learn_tui."


def released_names(module: str) -> "Callable[[str], Any]":
    """The `__getattr__` of a module that a released name has left."""

    def find(name: str) -> "Any":
        # The import system asks every module for `__path__`, which must not load the table.
        if not name.startswith("_"):
            from importlib import import_module

            from .moved import NAMES

            if place := NAMES.get(module.removeprefix(_PREFIX), {}).get(name):
                home, _, name = place.partition(":")
                return getattr(import_module(_PREFIX + home), name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


class _MovedModules:
    """Stands last on `sys.meta_path`, so it is asked only for a module that is missing."""

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if not name.startswith(_PREFIX):
            return None
        from importlib.machinery import ModuleSpec

        from .moved import EMPTIED_PACKAGES, MODULES

        if name.removeprefix(_PREFIX) in EMPTIED_PACKAGES:
            return ModuleSpec(name, None, is_package=True)
        return ModuleSpec(name, self) if name.removeprefix(_PREFIX) in MODULES else None  # pyright: ignore[reportArgumentType]

    def create_module(self, spec: "ModuleSpec") -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        from importlib import import_module

        from .moved import MODULES

        today = import_module(_PREFIX + MODULES[module.__name__.removeprefix(_PREFIX)])
        vars(today).setdefault("__getattr__", released_names(today.__name__))
        sys.modules[module.__name__] = today


sys.meta_path.append(_MovedModules())  # pyright: ignore[reportArgumentType]
