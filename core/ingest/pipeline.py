"""A model at work above the ledgers, for callers that are not async."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from ..errors import LearnError
from ..knowledge.schema import Node
from ..lessons.normalize import Lesson
from ..llm.providers import endpoint
from ..llm.tokens import Tokens
from ..redaction.redact import Redactor
from ..settings import Model
from .by_model import extract_by_model
from .earlier_ingest import ModelReading
from .extraction import ExtractedNode, Extraction, MergeDecision
from .ingest import ModelSteps
from .merge import adjudicate, shortlists
from .shortlist import Shortlister

if TYPE_CHECKING:
    from ..llm.model import Client

T = TypeVar("T")


class Pipeline:
    """Loads nothing and sends nothing until a step needs the model.

    A call is given up once `is_wanted` says no, as when the app that waits for it has closed.
    """

    def __init__(
        self, setting: Model, redactor: Redactor, is_wanted: Callable[[], bool] = lambda: True
    ) -> None:
        self.endpoint = endpoint(setting)
        self._redactor = redactor
        self.tokens = Tokens()
        self.dropped: list[str] = []
        """Each claim that did not pass, with the reason."""
        self._shortlister = Shortlister()
        self._is_wanted = is_wanted

    @classmethod
    def if_chosen(
        cls, setting: Model, redactor: Redactor, is_wanted: Callable[[], bool] = lambda: True
    ) -> "Pipeline | None":
        return cls(setting, redactor, is_wanted) if setting.name.strip() else None

    @property
    def steps(self) -> ModelSteps:
        return ModelSteps(self.endpoint.name, self._extract, self.merge, self._extract)

    @property
    def notices(self) -> list[str]:
        return [self._shortlister.notice] if self._shortlister.notice else []

    def merge(self, new: Sequence[ExtractedNode], others: Sequence[Node]) -> list[MergeDecision]:
        lists = shortlists(new, others, self._shortlister)
        if not lists:
            return []
        decisions, dropped = self.call(lambda client: adjudicate(client, lists))
        self.dropped += dropped
        return decisions

    def call(self, job: Callable[["Client"], Awaitable[T]]) -> T:
        from ..llm.model import Client

        async def use_model() -> T:
            async with Client(self.endpoint, self._redactor, self.tokens) as client:
                return await job(client)

        async def while_wanted() -> T:
            task = asyncio.create_task(use_model())
            while self._is_wanted():
                if (await asyncio.wait([task], timeout=0.1))[0]:
                    return task.result()
            task.cancel()
            raise LearnError("stopped before the model had answered")

        return asyncio.run(while_wanted())

    def _extract(self, lesson: Lesson, earlier: ModelReading | None = None) -> Extraction:
        extraction, dropped = self.call(lambda client: extract_by_model(lesson, client, earlier))
        self.dropped += dropped
        return extraction
