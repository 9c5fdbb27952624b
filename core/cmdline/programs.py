"""Looking up `data/programs.py`. Lean."""

from functools import cache

from ...data.linters import LINTERS
from ...data.programs import OPTIONS, PROGRAMS, SUBCOMMANDS

_NAMES = {"check": [name for linter in LINTERS.values() for name in linter.get("programs", ())]}
for _names, _roles, _ in PROGRAMS + SUBCOMMANDS + OPTIONS:
    for _role in _roles.split():
        _NAMES.setdefault(_role, []).append(_names)


@cache
def with_role(*roles: str) -> frozenset[str]:
    """The names that have any of these roles. A role that no entry has is a KeyError."""
    return frozenset(name for role in roles for names in _NAMES[role] for name in names.split())
