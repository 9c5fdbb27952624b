"""`doctor`."""

from argparse import Namespace
from collections.abc import Iterator

from ...core.errors import LearnError
from ...core.health.doctor import Check, examine
from ...core.learnings.workspace import Workspace
from .commands import command, flag
from .report import Line, Report, progress_bar

_GLYPHS = {"ok": ("✓ ", "green"), "warning": ("! ", "yellow"), "failed": ("✗ ", "red")}


@command("doctor", flag("--fix", help="redact the secrets that stored files still hold"))
def doctor(arguments: Namespace) -> Report:
    """It exits with 1 if a check failed, and with 0 if there are only warnings."""
    workspace = Workspace()
    with progress_bar("Checking") as progress:
        checks = [*examine(workspace, progress, fix=arguments.fix), *_keys(workspace)]
    errors = [LearnError(f"{c.name}: {c.summary}") for c in checks if c.status == "failed"]
    return Report({"checks": [check._asdict() for check in checks]}, _lines(checks), errors=errors)


def _keys(workspace: Workspace) -> Iterator[Check]:
    if keymap := workspace.settings.keys:
        from ..tui.keys import keymap_problems

        problems = tuple(keymap_problems(keymap))
        yield Check("keys", "warning" if problems else "ok", f"{len(keymap)} rebound", problems)


def _lines(checks: list[Check]) -> Iterator[Line]:
    width = max(len(check.name) for check in checks)
    for check in checks:
        yield [_GLYPHS[check.status], (f"{check.name:<{width}}  ", "bold"), check.summary]
        yield from (f"    {detail}" for detail in check.details)
