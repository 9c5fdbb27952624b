"""Make the README's picture from `demo`: python benchmarks/screenshot.py [docs/screenshot.png]"""

from pathlib import Path

import resvg_py
from textual.app import App


def save_png(app: App[int], path: str | Path) -> None:
    """The app's screen as it is now. Needs the DejaVu Sans Mono font."""
    svg = app.export_screenshot().replace("Fira Code", "DejaVu Sans Mono")
    Path(path).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))
