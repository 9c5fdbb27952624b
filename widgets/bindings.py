"""Declaring a key that the user can rebind."""

from textual.binding import Binding


def bind(
    screen: str, keys: str, action: str, tooltip: str, footer: str = "", *, priority: bool = False
) -> Binding:
    """Its id is `screen.action`. It stands in the footer if `footer` gives it a word there."""
    name = action.replace("('", "_").removesuffix("')")
    return Binding(
        keys,
        action,
        footer,
        bool(footer),
        tooltip=tooltip,
        id=f"{screen}.{name}",
        priority=priority,
    )
