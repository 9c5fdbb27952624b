"""`mistakes`: failures grouped by cause."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...core.learnings.workspace import Workspace
from ...core.mistakes.advice import Advice, all_advice
from ...core.mistakes.cause_index import Scope
from ...core.mistakes.groups import TREND_WEEKS, Group, Groups, KnownFix, find_groups, fix_of
from ...core.output.causes import TEST
from ...core.text import counted, one_line, shorten
from .commands import arg, command, flag, positive_number
from .opening import read_learnings
from .report import Line, Report, progress_bar

_SHOWN = 10
_LONGEST_FIX = 160
_NONE_YET = "No failures yet. `learn-tui import` brings in those of your agents and your shell."


class _Listed(NamedTuple):
    group: Group
    fix: KnownFix | None
    advice: Advice


@command(
    "mistakes",
    flag("--project", help="only what failed in this project"),
    arg(
        "--limit", type=positive_number, metavar="N", help=f"of each list; {_SHOWN}, or all in JSON"
    ),
)
def mistakes(options: Namespace) -> Report:
    """Those that came back in the most sessions are first. Checks that did their job (tests,
    lint, builds) are listed apart, by the rule or error code that they named.
    """
    workspace, scope = Workspace(), Scope(this_project=options.project)
    limit = options.limit or (None if options.json else _SHOWN)

    def read() -> Report:
        with progress_bar("Finding causes") as progress:
            groups = find_groups(workspace, scope, progress)
        found = [_listed(workspace, scope, it[:limit]) for it in (groups.mistakes, groups.checks)]
        data = {
            name: [_as_json(it) for it in listed]
            for name, listed in zip(("mistakes", "checks"), found, strict=True)
        }
        return Report(data, _lines(groups, *found), workspace.problems, crop=True)

    return read_learnings(workspace, read)


def _listed(workspace: Workspace, scope: Scope, groups: list[Group]) -> list[_Listed]:
    advice = all_advice(workspace, this_project=scope.this_project)
    return [
        _Listed(
            it, fix_of(workspace, it, scope) if it.corrected else None, advice.get(it.id, Advice())
        )
        for it in groups
    ]


def _as_json(it: _Listed) -> dict[str, Any]:
    return it.group.as_json() | it.advice.as_json() | {"fix": it.fix and it.fix.as_json()}


def _lines(groups: Groups, mistakes: list[_Listed], checks: list[_Listed]) -> Iterator[Line]:
    if not mistakes and not checks:
        yield _NONE_YET
    for title, listed, total in (
        ("Mistakes in the command", mistakes, len(groups.mistakes)),
        ("Checks that did their job", checks, len(groups.checks)),
    ):
        if listed is checks and checks and mistakes:
            yield ""
        if listed:
            yield from _section(title, listed)
        if total > len(listed):
            yield (f"and {counted(total - len(listed), 'more', 'more')}; --limit shows them", "dim")


def _section(title: str, listed: list[_Listed]) -> Iterator[Line]:
    columns = "sessions  times  " + f"{TREND_WEEKS} weeks".ljust(TREND_WEEKS + 2)
    indent = " " * len(columns)
    yield [(columns, "dim"), (title, "bold")]
    for group, fix, advice in listed:
        note = "test" if group.kind == TEST else group.language
        yield [
            f"{group.sessions:>8,}  {group.count:>5,}  ",
            (f"{group.sparkline}  ", "cyan"),
            group.label,
            (f"  {note}" if note else "", "dim"),
        ]
        if fix and fix.is_known:
            yield [
                indent,
                ("↳ ", "dim"),
                (shorten(one_line(fix.text[:1000]), _LONGEST_FIX), "green"),
            ]
        if advice.accepted:
            yield [indent, ("advice: ", "dim"), (advice.accepted, "green")]
        if advice.proposed:
            yield [indent, ("proposed, to accept in the app: ", "yellow"), advice.proposed]
