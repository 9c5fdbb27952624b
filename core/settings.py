"""Every setting and its default. Plain tuples, so that a hook can hold them without pydantic."""

from typing import Any, Literal, NamedTuple


class Ignore(NamedTuple):
    commands: tuple[str, ...] = ("cargo test*", "npm test*", "pytest*", "yarn test*")


class Redaction(NamedTuple):
    enabled: bool = True
    custom_patterns: tuple[str, ...] = ()


class Learnings(NamedTuple):
    enabled: bool = True
    project_dir: str = ".terraphim/learnings"
    global_dir: str = ""
    unasked_store: Literal["global", "project"] = "global"
    """Where hooks and `import` write."""
    max_output_kb: int = 32
    ignore: Ignore = Ignore()
    redaction: Redaction = Redaction()


class Shell(NamedTuple):
    hints: bool = True
    read_screen: bool = True
    """Take a failure's error text from the tmux pane."""
    key: str = "alt-i"
    """What puts the fix on the command line: `alt-` or `ctrl-` and a letter, or `none`."""


class Model(NamedTuple):
    name: str = ""
    """`PROVIDER:MODEL`. While it is empty, nothing is sent anywhere."""
    base_url: str = ""
    timeout_seconds: float = 180
    """How long the model may stay silent."""
    thinking: Literal["default", "off", "minimal", "low", "medium", "high", "xhigh", "max"] = (
        "default"
    )


class Knowledge(NamedTuple):
    from_mistakes: bool = True
    new_questions_per_day: int = 10


class SuggestionSettings(NamedTuple):
    starter: bool = True
    """Suggest from the examples of common mistakes that come with learn-tui."""


class Settings(NamedTuple):
    learnings: Learnings = Learnings()
    shell: Shell = Shell()
    model: Model = Model()
    knowledge: Knowledge = Knowledge()
    keys: dict[str, str] = {}
    """A binding's id, and the keys that replace its own."""
    suggestions: SuggestionSettings = SuggestionSettings()


class LoadedSettings(NamedTuple):
    settings: Settings = Settings()
    redact_project_store: bool = True
    """A project may switch redaction off for its own store, never for the global one."""
    problems: tuple[str, ...] = ()
    blocker: str = ""
    """A problem that may hide a redaction pattern. Nothing is stored until it is mended."""


def from_json(default: Any, stored: Any) -> Any:
    """Rebuild settings that were cached as JSON, in which every tuple became a list."""
    if hasattr(default, "_fields"):
        return type(default)(*map(from_json, default, stored))
    return tuple(stored) if isinstance(default, tuple) else stored
