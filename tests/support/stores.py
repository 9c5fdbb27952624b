"""Filling stores for tests."""

import time
from pathlib import Path

from learn_tui.core.capture import capture
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings import library
from learn_tui.core.learnings.learning import USER_CORRECTED
from learn_tui.core.learnings.workspace import Workspace


def captured(command, output="", *, exit_code=1, days_ago=0, correction="", private=False, **more):
    """A stored learning. `correction_type` may be among `more`, beside a Run's fields."""
    workspace, kind = Workspace(), more.pop("correction_type", USER_CORRECTED)
    run = Run(command, exit_code, output, time=time.time() - days_ago * 86_400, **more)
    learning = capture.capture(workspace, run, workspace.global_store if private else None)
    if correction:
        learning = library.correct(workspace, learning.path, correction, kind).learning
    return learning


def write_concept(folder, concept, synonyms):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{concept}.md").write_text(f"# {concept}\n\nsynonyms:: {synonyms}\n")


def terraphim_text(command, output="", *, chain="", correction="", number=1):
    """A learning as Terraphim writes it, with no quoting anywhere."""
    front = [
        f"id: {number:032x}-1777104123456",
        f"command: {command}",
        "exit_code: 1",
        "source: Project",
        "captured_at: 2026-04-25T08:02:03.456789123+00:00",
        "working_dir: /srv/shop",
        *[f"failing_subcommand: {command}"] * bool(chain),
        *[f"correction: {correction}"] * bool(correction),
        "tags:\n  - learning\n  - exit-1",
        "importance_total: 0.2900",
    ]
    body = [
        f"## Command\n\n`{command}`",
        *[f"### Full Chain\n\n`{chain}`"] * bool(chain),
        f"## Error Output\n\n```\n{output}\n```",
        *[f"## Suggested Correction\n\n`{correction}`"] * bool(correction),
    ]
    return "---\n" + "\n".join(front) + "\n---\n\n" + "\n\n".join(body) + "\n\n"


def write_terraphim(project, command, output="", *, number=1, **more):
    path = project / ".terraphim/learnings" / f"learning-{number:032x}-1777104123456.md"
    path.write_text(terraphim_text(command, output, number=number, **more))
    return path


def files_holding(text, folder):
    return [p for p in Path(folder).rglob("*") if p.is_file() and text.encode() in p.read_bytes()]
