"""The system prompts: one Markdown file each, shipped with the package."""

from pathlib import Path
from typing import Literal

PromptName = Literal["teacher", "agent_teacher", "extract", "audit", "merge", "expand"]


def prompt(name: PromptName) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.md").read_text("utf-8")
