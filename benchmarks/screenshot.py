"""Make the README's picture from `demo`: python benchmarks/screenshot.py [docs/screenshot.png]"""

import asyncio
import sys
from pathlib import Path

import resvg_py
from textual.app import App

from learn_tui.app.tui.app import LearnApp
from learn_tui.core.demo import sample_home


def save_png(app: App[int], path: str | Path) -> None:
    """The app's screen as it is now. Needs the DejaVu Sans Mono font."""
    svg = app.export_screenshot().replace("Fira Code", "DejaVu Sans Mono")
    Path(path).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))


async def _picture_of_demo(path: Path) -> None:
    app = LearnApp(tab="learnings")
    async with app.run_test(size=(112, 24)) as pilot:
        while not app.syncer.has_synced:
            await pilot.pause(0.1)
        await pilot.press("j")
        await pilot.pause(1)
        save_png(app, path)


if __name__ == "__main__":
    target = Path(
        sys.argv[1] if sys.argv[1:] else Path(__file__).parents[1] / "docs/screenshot.png"
    ).resolve()
    with sample_home():
        asyncio.run(_picture_of_demo(target))
