"""What every command that used a model adds to its report."""

from collections.abc import Iterator
from dataclasses import asdict

from ...core.ingest.pipeline import Pipeline
from ...core.text import one_line
from .report import Line, Report

_MOST_SHOWN = 20


def with_model_use(report: Report, pipeline: Pipeline | None) -> Report:
    if pipeline is None:
        return report._replace(data=report.data | {"model": None})

    def lines() -> Iterator[Line]:
        yield from report.lines
        for claim in pipeline.dropped[:_MOST_SHOWN]:
            yield [("dropped: ", "yellow"), (one_line(claim), "dim")]
        if len(pipeline.dropped) > _MOST_SHOWN:
            yield (f"and {len(pipeline.dropped) - _MOST_SHOWN:,} more; --json lists them", "dim")
        if pipeline.tokens.input:
            yield (f"{pipeline.endpoint.name}: {pipeline.tokens}", "dim")

    used = {
        "model": pipeline.endpoint.name,
        "tokens": asdict(pipeline.tokens),
        "dropped": pipeline.dropped,
    }
    return report._replace(
        data=report.data | used, lines=lines(), warnings=[*report.warnings, *pipeline.notices]
    )
