"""`stats`: what is stored, and how much of it was avoidable."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import islice

from ....core.hint_record import HintCounts, HintRecord
from ....core.learnings import catalog
from ....core.learnings.workspace import Workspace
from ....core.mistakes.cause_index import EVERYTHING
from ....core.mistakes.repeats import Week, weekly
from ....core.text import counted, one_line, shorten
from ..commands import arg, command, positive_number
from ..opening import read_learnings
from ..report import Line, Report, progress_bar

_WEEKS_SHOWN = 12
_PROGRAMS_SHOWN = 6


@command(
    "stats",
    arg("--weeks", type=positive_number, metavar="N", help=f"{_WEEKS_SHOWN}, or all in JSON"),
)
def stats(options: Namespace) -> Report:
    """The number to watch is the repeats: mistakes made again when their fix was already known."""
    workspace = Workspace()

    def read() -> tuple[list[dict[str, int]], list[Week]]:
        columns = ("correction_type", "source", "program")
        with progress_bar("Finding causes") as progress:
            weeks = weekly(workspace, EVERYTHING, progress)
        return [catalog.counts_by(workspace, column) for column in columns], weeks

    (by_type, by_store, by_program), weeks = read_learnings(workspace, read)
    counts = {
        "by_correction_type": {name or "none": count for name, count in by_type.items()},
        "by_store": {name.lower(): count for name, count in by_store.items()},
        "by_program": {name: count for name, count in by_program.items() if name},
    }
    totals = {name: sum(getattr(week, name) for week in weeks) for name in Week._fields[1:]}
    shown = weeks[-(options.weeks or (len(weeks) if options.json else _WEEKS_SHOWN)) :]
    total = sum(by_store.values())
    data = {"total": total, **counts, **totals, "weeks": [week._asdict() for week in shown]}
    with HintRecord() as record:
        hints = record.counts()
    data["hints"] = hints._asdict()
    lines = [*_counts(total, counts), *_hints(hints), *_weeks(shown, Week("", **totals))]
    return Report(data, lines, workspace.problems)


def _counts(total: int, counts: dict[str, dict[str, int]]) -> Iterator[Line]:
    yield (counted(total, "learning"), "bold")
    for title, found in zip(("corrections", "stores", "programs"), counts.values(), strict=True):
        some = islice(found.items(), _PROGRAMS_SHOWN)
        listed = " · ".join(f"{shorten(one_line(name), 24)} {count:,}" for name, count in some)
        if listed:
            yield [(f"{title:<13}", "dim"), listed, " · …" if len(found) > _PROGRAMS_SHOWN else ""]


def _hints(hints: HintCounts) -> Iterator[Line]:
    if any(hints):
        listed = " · ".join(f"{name} {count:,}" for name, count in hints._asdict().items())
        yield [(f"{'hints':<13}", "dim"), listed]


def _weeks(weeks: list[Week], total: Week) -> Iterator[Line]:
    if not weeks:
        return
    yield ""
    of_mistakes = f"{total.repeats:,} of {counted(total.mistakes, 'mistake')}"
    yield [(of_mistakes, "bold"), " repeated one whose fix was already known."]
    if checks := total.failures - total.mistakes:
        of_checks = f"{total.repeated_diagnostics:,} of {counted(checks, 'failed check')}"
        yield [(of_checks, "bold"), " repeated a diagnostic from an earlier session."]
    yield ""
    yield ("week of     failures  mistakes  fix was known  diagnostic seen before", "dim")
    for week in weeks:
        yield [
            f"{week.week:<10}  {week.failures:>8,}  {week.mistakes:>8,}  ",
            (f"{week.repeats:>13,}", "bold yellow" if week.repeats else "dim"),
            (f"  {week.repeated_diagnostics:>22,}", "" if week.repeated_diagnostics else "dim"),
        ]
