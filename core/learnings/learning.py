"""The record: one failed command, or one standing preference."""

from typing import Any, NamedTuple

from ..cmdline.run import HUMAN

AUTO_SUGGESTED = "auto-suggested"
USER_CORRECTED = "user-corrected"
LEARNED = "learned"
IMPORTED = "imported"
CORRECTION_TYPES = (AUTO_SUGGESTED, USER_CORRECTED, LEARNED, IMPORTED)

TOOL_PREFERENCE = "tool-preference"
CATEGORIES = (
    TOOL_PREFERENCE,
    "code-pattern",
    "naming",
    "workflow-step",
    "fact-correction",
    "style-preference",
)

INFERRED = "inferred"
"""The tag of a failure that ended with exit code 0. Its `exit_code` is read from its output."""

PROJECT = "Project"
GLOBAL = "Global"


class Learning(NamedTuple):
    id: str
    command: str
    """For a preference, what was said or done at first."""
    exit_code: int | None
    error_output: str
    """For a preference, its context."""
    captured_at: float
    working_dir: str = ""
    source: str = GLOBAL
    correction: str = ""
    correction_type: str = ""
    category: str = ""
    """Set for a preference (`correction-*.md`) only."""
    tags: tuple[str, ...] = ()
    project: str = ""
    actor: str = HUMAN
    author: str = ""
    session: str = ""
    transcript: str = ""
    run_key: str = ""
    path: str = ""
    cured_by: str = ""
    """What came before the same work passed, as `rules/remedy.py` writes it."""

    @property
    def short_id(self) -> str:
        return self.id[:8]

    @property
    def has_lasting_correction(self) -> bool:
        """Only an auto-suggested correction can be worked out again."""
        return self.correction_type not in ("", AUTO_SUGGESTED)

    def as_json(self) -> dict[str, Any]:
        from ..clock import iso

        return {name: value if value != "" else None for name, value in self._asdict().items()} | {
            "type": "correction" if self.category else "learning",
            "error_output": self.error_output,
            "working_dir": self.working_dir,
            "captured_at": iso(self.captured_at),
        }


class Unreadable(NamedTuple):
    path: str
    reason: str
