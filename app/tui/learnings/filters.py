"""The choices in the filter menu, and the words for a filter in force."""

from ....core.learnings import catalog
from ....core.learnings.catalog import Filter
from ....core.learnings.learning import CORRECTION_TYPES
from ....core.learnings.workspace import Workspace

_NO_CORRECTION = "no correction"


def described(wanted: Filter) -> list[str]:
    words = (
        _NO_CORRECTION if wanted.correction_type == "" else wanted.correction_type,
        wanted.source and f"{wanted.source.lower()} store",
        "this project" if wanted.this_project else "",
        wanted.program,
    )
    return [word for word in words if word]


def choices(workspace: Workspace, now: Filter) -> list[tuple[Filter, str, str]]:
    """Each choice is the filter that it leads to. Choosing one that is in force lifts it."""

    def choice(label: str, count: int | None, field: str, value: object) -> tuple[Filter, str, str]:
        in_force = getattr(now, field) == value
        changed = now._replace(**{field: Filter._field_defaults[field] if in_force else value})
        return changed, f"{'✓' if in_force else ' '} {label}", "" if count is None else f"{count:,}"

    types = catalog.counts_by(workspace, "correction_type")
    sources = catalog.counts_by(workspace, "source")
    programs = catalog.counts_by(workspace, "program")
    return [
        *([(Filter(now.text, order=now.order), "  No filter", "")] if described(now) else []),
        *(
            choice(f"type: {name or _NO_CORRECTION}", types.get(name, 0), "correction_type", name)
            for name in (*CORRECTION_TYPES, "")
        ),
        *(choice(f"scope: {name.lower()} store", n, "source", name) for name, n in sources.items()),
        choice("scope: this project, in either store", None, "this_project", True),
        *(choice(f"program: {name}", n, "program", name) for name, n in programs.items() if name),
    ]
