"""`doctor`."""

from argparse import Namespace
from collections.abc import Iterator

from ...core.doctor import Check, examine
from ...core.errors import LearnError
from ...core.workspace import Workspace
from .commands import command
from .report import Line, Report, progress_bar

_GLYPHS = {"ok": ("✓ ", "green"), "warning": ("! ", "yellow"), "failed": ("✗ ", "red")}


@command("doctor")
def doctor(_: Namespace) -> Report:
    """It exits with 1 if a check failed, and with 0 if there are only warnings."""
    with progress_bar("Indexing") as progress:
        checks = list(examine(Workspace(), progress))
    errors = [LearnError(f"{c.name}: {c.summary}") for c in checks if c.status == "failed"]
    return Report({"checks": [check._asdict() for check in checks]}, _lines(checks), errors=errors)


def _lines(checks: list[Check]) -> Iterator[Line]:
    width = max(len(check.name) for check in checks)
    for check in checks:
        yield [_GLYPHS[check.status], (f"{check.name:<{width}}  ", "bold"), check.summary]
        yield from (f"    {detail}" for detail in check.details)
