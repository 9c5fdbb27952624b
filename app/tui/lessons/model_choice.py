"""The screen on which a model is chosen. Until then, nothing is sent anywhere."""

import os
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Label, Static

from ....core.errors import LearnError
from ....core.llm.providers import PROVIDERS, Provider, choose_model, endpoint
from ....core.settings import Model
from ....core.text import one_line
from ....widgets.node_text import muted
from ....widgets.row_list import RowList, spread
from ..dialogs import Dialog
from ..workers import background

_ABOUT = (
    "The teacher is a language model. It is sent your lessons and the statements in your graph, "
    "with secrets removed. Keys come from the environment and are never stored."
)


class ModelChoice(Dialog[Model]):
    BINDINGS = [
        Binding("down", "app.focus_next", "Next field", id="dialog.down"),
        Binding("up", "app.focus_previous", "Previous field", id="dialog.up"),
    ]
    DEFAULT_CSS = """
    ModelChoice {
        RowList { height: 5; margin-bottom: 1; }
        Horizontal { height: 1; }
        Label { width: 9; color: $text-muted; }
        Input { width: 1fr; }
        #verdict { height: 2; margin-top: 1; }
    }
    """

    def __init__(self, current: Model) -> None:
        super().__init__()
        self._current = current
        self._providers = RowList[Provider](self._draw)
        self._model = Input(compact=True)
        self._address = Input(compact=True)
        self._verdict = Static(id="verdict")

    def compose(self) -> ComposeResult:
        with self.frame("Choose a model", "↑↓ move · enter accept · esc cancel"):
            yield Static(_ABOUT, classes="prompt")
            yield self._providers
            yield Horizontal(Label("Model"), self._model)
            yield Horizontal(Label("Address"), self._address)
            yield self._verdict

    def on_mount(self) -> None:
        providers = list(PROVIDERS.values())
        ranks = [(p.name == self._current_provider, _has_key(p)) for p in providers]
        self._providers.show(providers, cursor=ranks.index(max(ranks)))
        self._follow_provider()

    @property
    def _current_provider(self) -> str:
        return self._current.name.partition(":")[0].strip().lower()

    def _draw(self, provider: Provider, width: int) -> Content:
        if _has_key(provider):
            note = Content.styled(f"✓ {provider.key_variable} is set", "$text-success")
        else:
            note = muted(f"needs {provider.key_variable}" if provider.hosted else "needs no key")
        return spread(Content(provider.title), note, width)

    @on(RowList.Highlighted)
    def _follow_provider(self) -> None:
        if provider := self._providers.current:
            is_current = provider.name == self._current_provider
            model = self._current.name.partition(":")[2] if is_current else provider.example
            self._model.value = one_line(model)
            self._address.value = one_line(self._current.base_url) if is_current else ""
            self._address.placeholder = provider.url
            self._judge()

    @on(RowList.Selected)
    def _name_the_model(self) -> None:
        self._model.focus()

    @on(Input.Changed)
    def _judge(self) -> Model | None:
        """Say where lessons would go, or what stands in the way."""
        provider = self._providers.current
        if provider is None or not self._model.value.strip():
            self._object("Name a model.")
            return None
        name = f"{provider.name}:{self._model.value}"
        choice = self._current._replace(name=name, base_url=self._address.value)
        try:
            chosen = endpoint(choice)
            chosen.key()
        except LearnError as error:
            self._object(str(error))
            return None
        self._verdict.update(Content.assemble("Lessons will go to ", (chosen.host, "bold"), "."))
        return choice

    def _object(self, reason: str) -> None:
        self._verdict.update(Content.styled(one_line(reason), "$text-warning"))

    @on(Input.Submitted)
    def _accept(self) -> None:
        if choice := self._judge():
            save = partial(choose_model, choice)
            background(
                self, save, lambda _: self.dismiss(choice), latest="save", failed=self._object
            )


def _has_key(provider: Provider) -> bool:
    return bool(os.environ.get(provider.key_variable, "").strip())
