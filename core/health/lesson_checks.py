"""What `doctor` checks for lessons. Only a chosen model is sent anything: one short request."""

from collections.abc import Callable, Iterator

from ..errors import LearnError
from ..ingest.pipeline import Pipeline
from ..ingest.shortlist import NO_EXTRA, Shortlister
from ..knowledge.graph import ledger_problems, load_graph
from ..knowledge.ledger import Ledger
from ..learnings.workspace import Workspace
from ..lessons.quiz import TOOLS
from ..llm.prompt import prompt
from ..paths import with_tilde
from ..text import counted
from .doctor import Check

_HERMETIC_TOOLS = ["quiz", "ask_user_question"]


def lesson_examiners(workspace: Workspace) -> dict[str, Callable[[], Iterator[Check]]]:
    return {
        "model": lambda: _model(workspace),
        "teacher": _teacher,
        "ledgers": _ledgers,
        "embeddings": lambda: _embeddings(needed=bool(workspace.settings.model.name.strip())),
    }


def _model(workspace: Workspace) -> Iterator[Check]:
    pipeline = Pipeline.if_chosen(workspace.settings.model, workspace.redactor)
    if pipeline is None:
        yield Check("model", "ok", "none chosen, so nothing is sent anywhere; `teach` asks for one")
        return
    chosen = pipeline.endpoint
    key = f", with the key in {chosen.provider.key_variable}" if chosen.key() else ""
    pipeline.call(lambda client: client.ping())
    yield Check("model", "ok", f"{chosen.name} answers at {chosen.host}{key}")


def _teacher() -> Iterator[Check]:
    tools, text = " and ".join(TOOLS), prompt("teacher")
    if list(TOOLS) != _HERMETIC_TOOLS:
        raise LearnError(f"its tools are {tools}, not {' and '.join(_HERMETIC_TOOLS)}")
    if not all(f"`{name}`" in text for name in TOOLS):
        raise LearnError("its prompt, teacher.md, is damaged: install learn-tui again")
    yield Check("teacher", "ok", f"two tools, {tools}; its own prompt, teacher.md")


def _ledgers() -> Iterator[Check]:
    ledger = Ledger()
    problems, nodes = ledger_problems(ledger), len(load_graph(ledger).nodes)
    state = counted(len(problems), "problem") if problems else "sound"
    summary = f"{with_tilde(str(ledger.folder))}: {counted(nodes, 'node')}, {state}"
    yield Check("ledgers", "warning" if problems else "ok", summary, tuple(problems[:20]))


def _embeddings(*, needed: bool) -> Iterator[Check]:
    try:
        from ..llm.embeddings import MODEL, is_downloaded
    except ImportError:
        summary = f"{NO_EXTRA}, so a model's merges are proposed by text similarity"
        yield Check("embeddings", "warning" if needed else "ok", summary)
        return
    if not is_downloaded():
        yield Check("embeddings", "ok", f"{MODEL} (23 MB) is downloaded at a model's first merge")
        return
    shortlister = Shortlister()
    known = ["Bread rises with yeast.", "A car needs fuel."]
    nearest = shortlister.nearest(["Automobiles run on petrol."], known)
    if nearest == [[1]] and not shortlister.notice:
        yield Check("embeddings", "ok", f"{MODEL} finds a paraphrase")
    else:
        yield Check("embeddings", "failed", shortlister.notice or f"{MODEL} misses a paraphrase")
