"""The few failures that came back most, with their fixes: what an import ends on."""

from typing import Any, NamedTuple

from ..learnings.workspace import Workspace
from ..text import code_span, counted, one_line, shorten
from .digest import build_digest
from .groups import Group, KnownFix, find_groups, fix_of
from .sentences import changed_part, warned

_MISTAKES = 5
_CHECKS = 3
_WIDTH = 90
_ALL_DAYS = 36_500


class CameBack(NamedTuple):
    sentences: tuple[str, ...] = ()
    """For a person, with commands between backticks."""
    groups: tuple[tuple[Group, KnownFix | None], ...] = ()

    def as_json(self) -> dict[str, Any]:
        repeated = [group.as_json() | {"fix": fix and fix.as_json()} for group, fix in self.groups]
        return {"repeated": repeated, "findings": list(self.sentences)}


def came_back(workspace: Workspace) -> CameBack:
    groups = find_groups(workspace)
    mistakes = [group for group in groups.mistakes if group.count > 1][:_MISTAKES]
    checks = [group for group in groups.checks if group.count > 1][:_CHECKS]
    fixes = (fix_of(workspace, group) for group in mistakes)
    known = [fix if fix and fix.is_known else None for fix in fixes]
    repeats = (*zip(mistakes, known, strict=True), *((group, None) for group in checks))
    # The digest knows remedies too, but has nothing to say of a short history.
    digest = build_digest(workspace, this_project=False, most_lines=_MISTAKES + 1, days=_ALL_DAYS)
    sentences = [line.removeprefix("- ") for line in digest.splitlines()[1:]]
    return CameBack(tuple(sentences or (_sentence(*it) for it in repeats[:_MISTAKES])), repeats)


def _sentence(group: Group, fix: KnownFix | None) -> str:
    told = f"{shorten(one_line(group.label), _WIDTH)}, {counted(group.count, 'time')}"
    if not fix:
        return f"{told}; no fix is known yet."
    # A command that was cut short would be another command.
    wrong, right = changed_part(fix.example.command, fix.example.correction)
    return f"{told}; after {code_span(wrong)}, {warned(right)} worked." if right else f"{told}."
