"""What a command has to say, and its two forms: lines for a person, an envelope for a program."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, TextIO

from ...core.clock import iso
from ...core.errors import LearnError
from ...core.text import printable, valid_unicode
from ...core.version import VERSION

Span = str | tuple[str, str]
"""Text, or text and its Rich style. It is never read as markup."""
Line = Span | list[Span]


class Report(NamedTuple):
    data: Any
    lines: Iterable[Line] = ()
    """Read only without `--json`, so a generator costs nothing there."""
    warnings: Sequence[str] = ()
    errors: Sequence[LearnError] = ()
    """Failures beside a partial result. The first gives the exit code."""
    crop: bool = False
    """On a terminal, cut each line at the edge instead of wrapping it."""
    verbatim: str = ""
    """A script or an export, printed as it is in place of `lines`."""
    exit_code: int = 0
    asides: Sequence[str] = ()
    """Remarks for standard error, where standard output is meant for a pipe."""


def print_envelope(report: Report, command: str, started: float) -> None:
    meta: dict[str, Any] = {
        "command": command,
        "elapsed_ms": round((time.monotonic() - started) * 1000),
        "timestamp": iso(time.time()),
        "version": VERSION,
    }
    if report.warnings:
        meta["warnings"] = list(report.warnings)
    errors = [{"code": e.code, "message": valid_unicode(str(e))} for e in report.errors]
    print(json.dumps({"success": not errors, "meta": meta, "data": report.data, "errors": errors}))


def print_lines(report: Report) -> None:
    sys.stdout.write(report.verbatim)
    write_lines(report.lines, sys.stdout, crop=report.crop)
    sys.stdout.flush()
    notes: list[Line] = [(text, "dim") for text in report.asides]
    notes += ([("warning: ", "yellow"), text] for text in report.warnings)
    notes += ([("error: ", "bold red"), str(error)] for error in report.errors)
    write_lines(notes, sys.stderr)


def write_lines(lines: Iterable[Line], stream: TextIO, *, crop: bool = False) -> None:
    rows = [
        [(s, "") if isinstance(s, str) else s for s in (line if isinstance(line, list) else [line])]
        for line in lines
    ]
    if not rows or not stream.isatty():
        stream.writelines(printable("".join(text for text, _ in row)) + "\n" for row in rows)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(file=stream)
    for row in rows:
        text = Text.assemble(*((printable(text), style) for text, style in row))
        console.print(text, soft_wrap=not crop, no_wrap=True, overflow="ellipsis" if crop else None)


def prose(text: str, style: str = "", *, indent: str = "", lead: str = "") -> list[Span]:
    """On a terminal it breaks between words, and colours what is between backticks.

    The first span is `lead`, or else `indent`.
    """
    if sys.stdout.isatty():
        import shutil
        import textwrap

        width = max(min(shutil.get_terminal_size().columns, 100) - len(indent), 20)
        lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
        text = f"\n{indent}".join(lines)
    parts = enumerate(re.split(r"(`[^`]+`)", text))
    return [lead or indent, *((part, "cyan" if n % 2 else style) for n, part in parts)]


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `advance(done, total)`. The bar shows on a terminal, once the work proves slow."""
    started = time.monotonic()
    shown: list[Callable[..., None]] = []
    with ExitStack() as stack:

        def advance(done: int, total: int) -> None:
            if (
                not shown
                and done < total
                and time.monotonic() - started > 0.15
                and sys.stderr.isatty()
            ):
                from rich.console import Console
                from rich.progress import Progress

                bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
                task = bar.add_task(label)
                shown.append(lambda **state: bar.update(task, **state))
            if shown:
                shown[0](completed=done, total=total)

        yield advance
