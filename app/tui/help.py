"""The help screen: what this tab is for, and its keys as they are bound now."""

from collections.abc import Iterable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from .dialogs import Dialog

_GROUPS = {"list": "Lists", "app": "Everywhere"}


class Help(Dialog[None]):
    BINDINGS = [
        Binding("question_mark,q", "dismiss", "Close", id="help.close"),
        Binding("j", "scroll(1)", "Down", id="help.down"),
        Binding("k", "scroll(-1)", "Up", id="help.up"),
    ]

    def __init__(self, title: str, about: str, bindings: Iterable[Binding]) -> None:
        super().__init__()
        self._heading, self._about = title, about
        self._bound = [binding for binding in bindings if binding.id]

    def compose(self) -> ComposeResult:
        with (
            self.frame(f"Help · {self._heading}", "↑↓ scroll · esc close", classes="-large"),
            VerticalScroll(),
        ):
            yield Static(Content(self._about), classes="prompt")
            yield Static(Content("\n").join(self._lines()), classes="unwrapped")

    def _lines(self) -> Iterable[Content]:
        groups: dict[str, dict[str, list[Binding]]] = {self._heading: {}}
        for binding in self._bound:
            group = _GROUPS.get(str(binding.id).partition(".")[0], self._heading)
            groups.setdefault(group, {}).setdefault(str(binding.id), []).append(binding)
        for group, actions in groups.items():
            yield Content.styled(group, "bold")
            for binding_id, same in actions.items():
                keys = " ".join(dict.fromkeys(map(self.app.get_key_display, same)))
                what = same[0].tooltip or same[0].description
                yield Content.assemble(
                    (f" {keys:<10} ", "$text-accent"),
                    f"{what:<40} ",
                    (binding_id, "$text-disabled"),
                )
            yield Content()
        yield Content.styled(
            'To rebind one, add "ID" = "KEY" under [keys] in config.toml.', "$text-muted"
        )

    def action_scroll(self, step: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=step, animate=False)
