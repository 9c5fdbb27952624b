"""A learning, as lines for a person."""

from collections.abc import Iterable, Iterator

from ....core import paths
from ....core.clock import ago, iso
from ....core.learnings.learning import AUTO_SUGGESTED, Learning, Unreadable
from ....core.learnings.rule_index import harm_of
from ....core.text import one_line, shorten
from ..report import Line, Span

_LONGEST_LISTED = 1000


def correction_spans(learning: Learning) -> list[Span]:
    """`auto-suggested: bun install foo`"""
    style = "yellow" if learning.correction_type == AUTO_SUGGESTED else "green"
    return [(f"{learning.correction_type}: ", style), _flat(learning.correction), *_mark(learning)]


def _mark(learning: Learning) -> list[Span]:
    return [(f"  [{harm}]", "yellow")] if (harm := harm_of(learning)) else []


def listing(learnings: Iterable[Learning]) -> Iterator[Line]:
    for learning in learnings:
        kind = learning.category or (
            "" if learning.exit_code is None else f"exit {learning.exit_code}"
        )
        facts = f"{ago(learning.captured_at):>10}  {learning.source.lower():<7}  {kind:<8}  "
        yield [(f"{learning.short_id:<8} ", "cyan"), (facts, "dim"), _flat(learning.command)]
        if learning.correction:
            yield [" " * 9, ("↳ ", "dim"), *correction_spans(learning)]


def details(learning: Learning) -> Iterator[Line]:
    facts = {
        "id": learning.id,
        "type": learning.category,
        "exit code": learning.exit_code,
        "captured": f"{iso(int(learning.captured_at))} ({ago(learning.captured_at)})",
        "folder": learning.working_dir,
        "project": learning.project,
        "actor": learning.actor,
        "file": paths.with_tilde(learning.path),
    }
    for name, value in facts.items():
        if value not in ("", None):
            yield [(f"{name:<10} ", "dim"), one_line(str(value))]
    yield ""
    yield [("was: " if learning.category else "$ ", "dim"), (learning.command, "bold")]
    if learning.error_output.strip():
        yield learning.error_output.rstrip()
    if learning.correction:
        yield from ("", [correction_spans(learning)[0], learning.correction, *_mark(learning)])


def skipped(unreadable: list[Unreadable], most: int = 5) -> list[str]:
    notes = [f"skipped {paths.with_tilde(path)}: {reason}" for path, reason in unreadable[:most]]
    if len(unreadable) > most:
        notes.append(f"skipped {len(unreadable) - most} more; `learn-tui doctor` names them all")
    return notes


def _flat(text: str) -> str:
    return shorten(one_line(text[: 2 * _LONGEST_LISTED]), _LONGEST_LISTED)
