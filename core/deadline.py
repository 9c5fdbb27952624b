"""How long a hook may take. Lean."""

DEADLINE_VARIABLE = "LEARN_TUI_HOOK_DEADLINE"


def deadline(chosen: str | bytes | None, usual: float = 1.0) -> float:
    """In seconds, given the variable's value."""
    try:
        seconds = float(chosen or usual)
    except ValueError:
        return usual
    return seconds if 0 < seconds <= 3600 else usual
