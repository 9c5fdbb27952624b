"""What an empty store shows: the three ways in."""

from textual.containers import Center
from textual.content import Content
from textual.widgets import Static

# (binding id, what it does, what that brings)
WAYS_IN = (
    ("learnings.hook_shell", "Set up", "Hook your shell and your agents, and import their history"),
    ("learnings.import", "Import your history", "Your agents' and atuin's, with no hook"),
    ("learnings.teach", "Learn a topic", "A lesson, and a map of what you know"),
)


class Welcome(Center, can_focus=True):
    DEFAULT_CSS = "Welcome { height: 1fr; align: center middle; Static { width: auto; } }"

    def __init__(self, keys: dict[str, str]) -> None:
        """`keys` gives the key of each of WAYS_IN."""
        lines = [Content.styled("A mistake made once is not made again.", "bold"), Content()]
        lines.append(
            Content.styled("Nothing is stored yet. There are three ways in:\n", "$text-muted")
        )
        for binding, title, gain in WAYS_IN:
            key = (f"{keys[binding]:>3}  ", "bold $text-accent")
            lines += (
                Content.assemble(key, (title, "bold")),
                Content.styled(f"     {gain}\n", "$text-muted"),
            )
        lines.append(
            Content.styled("To look around first, quit and run: learn-tui demo", "$text-muted")
        )
        super().__init__(Static(Content("\n").join(lines)), classes="pane")
