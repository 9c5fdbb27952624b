"""Ingesting from inside the app, for the Knowledge and Lessons tabs."""

import os
from collections import Counter
from collections.abc import Callable, Sequence

from ....core.ingest.ingest import Ingested, find_files, ingest
from ....core.ingest.pipeline import Pipeline
from ....core.knowledge.ledger import Ledger
from ....core.knowledge.wording import subject_of
from ....core.llm.providers import chosen_model
from ....core.text import counted, printable, shorten
from ..dialogs import Ask
from ..tab import Tab
from ..workers import background, tell


def ask_and_ingest(tab: Tab, then: Callable[[], object]) -> None:
    def chosen(path: str | None) -> None:
        if path is not None:
            # A terminal puts quotes round a file that is dropped on it.
            ingest_paths(tab, [path.strip("'\"")] if path else [], then)

    prompt = (
        "A lesson (.jsonl), a mermaid plan (.mmd or .md), or a folder.\n"
        "Leave it empty for the lessons that you took here."
    )
    tab.app.push_screen(Ask("Ingest", prompt, placeholder="~/notes/syllabus.md"), chosen)


def ingest_paths(
    tab: Tab, paths: Sequence[str | os.PathLike[str]], then: Callable[[], object]
) -> None:
    shell = tab.shell

    def job() -> tuple[list[Ingested], Pipeline | None]:
        tab.workspace.require_redaction()
        ledger, results = Ledger(), list[Ingested]()
        files, redactor = find_files(ledger, paths), tab.workspace.redactor
        pipeline = Pipeline.if_chosen(chosen_model(), redactor, lambda: shell.is_running)
        shell.call_later(shell.top_bar.show_progress, "ingesting", 0, len(files))
        try:
            for result in ingest(ledger, files, redactor, pipeline.steps if pipeline else None):
                results.append(result)
                shell.call_later(shell.top_bar.show_progress, "ingesting", len(results), len(files))
                if not shell.is_running:
                    break
        finally:
            shell.call_later(shell.top_bar.show_progress, "ingesting", 0, 0)
        return results, pipeline

    def done(results: list[Ingested], pipeline: Pipeline | None) -> None:
        troubles = [_failure(result) for result in results if result.status == "failed"]
        troubles += [problem for result in results for problem in result.problems]
        if troubles:
            more = [f"and {len(troubles) - 3:,} more"] if len(troubles) > 3 else []
            tell(tab, "\n".join([*troubles[:3], *more]), error=True)
        if len(results) != 1 or results[0].status != "failed":
            tell_outcome(tab, _summary(results), pipeline)
        then()

    background(tab, job, lambda outcome: done(*outcome))


def tell_outcome(tab: Tab, summary: str, pipeline: Pipeline | None) -> None:
    """With the tokens that a model used, and the first of its claims that did not pass."""
    if pipeline is None or not (pipeline.tokens.input or pipeline.dropped or pipeline.notices):
        tell(tab, summary)
        return
    lines = [summary, str(pipeline.tokens), *pipeline.notices]
    if dropped := pipeline.dropped:
        more = f" (and {len(dropped) - 1:,} more)" if len(dropped) > 1 else ""
        lines.append(f"Dropped: {shorten(dropped[0], 200)}{more}")
    tab.app.notify(printable("\n".join(lines)), markup=False, timeout=4 * len(lines))


def _failure(result: Ingested) -> str:
    if not result.topic:
        return f"{result.path}: {result.reason}"
    subject = subject_of(result.topic)
    return f"{subject} is not in the graph yet: {result.reason}. Press i to try again."


def _news(result: Ingested) -> str:
    if ideas := result.added["nodes"]:
        return f"{counted(ideas, 'new idea')} in your graph"
    return "your graph is updated" if result.added.total() or result.superseded else "nothing new"


def _summary(results: list[Ingested]) -> str:
    if len(results) == 1:
        (result,) = results
        return f"{subject_of(result.topic) or result.path.name}: {result.reason or _news(result)}"
    statuses = Counter(result.status for result in results)
    parts = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
    return f"{counted(len(results), 'file')}: {parts}" if results else "No lessons or plans found"
