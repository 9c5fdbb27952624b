"""Make the README's picture: python benchmarks/screenshot.py [docs/screenshot.png]

A hooked zsh gets a real hint from the demo's store, and the app is then opened on that store.
It needs tmux, zsh and the DejaVu Sans Mono font.
"""

import asyncio
import io
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import resvg_py
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from learn_tui.app.tui.app import LearnApp
from learn_tui.core.demo import sample_home

COLUMNS, APP_ROWS = 124, 20
PROGRAM = str(Path(sys.executable).with_name("learn-tui"))
PROMPT = "~/shop $"
_ANSI = "121212 e06c75 8ad4a1 ffc473 57a5e2 c678dd 56b6c2 e0e0e0"
_COLOURS = [tuple(bytes.fromhex(it)) for it in _ANSI.split()]
_SET_UP = f"""
mkdir scripts && echo 'echo 3 orders exported' > scripts/export.sh
echo "PS1='%F{{blue}}%~%f $ '" > ~/.zshrc
'{PROGRAM}' shell-init zsh --install --no-relay
"""


def tmux(*arguments: str) -> str:
    command = ["tmux", "-u", "-f", os.devnull, "-S", os.path.expanduser("~/tmux"), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def type_until(ending: str, *keys: str) -> None:
    """Press the keys, and wait until the screen's end matches the pattern."""
    tmux("send-keys", *keys)
    deadline = time.monotonic() + 60
    while not re.search(rf"{ending}\s*\Z", screen := tmux("capture-pane", "-p")):
        if time.monotonic() > deadline:
            sys.exit(f"the shell never showed {ending!r}:\n{screen}")
        time.sleep(0.1)


def shell_picture() -> str:
    subprocess.run(["sh", "-ec", _SET_UP], check=True, capture_output=True)
    os.environ["LEARN_TUI_HOOK_DEADLINE"] = "30"
    tmux("new-session", "-d", f"-x{COLUMNS}", "-y30", "zsh")
    try:
        prompt = re.escape(PROMPT)
        type_until(prompt, "")
        for command, printed in (
            ("mkdir docs/guides/tax", ""),
            ("./scripts/export.sh", "exported"),
        ):
            type_until(rf"↳ .*\n{prompt}", command, "Enter")
            type_until(rf"{prompt} \w.*", "M-i")
            type_until(rf"{printed}\n{prompt}", "Enter")
        screen = tmux("capture-pane", "-p", "-e").rstrip()
    finally:
        tmux("kill-server")
    console = Console(width=COLUMNS, record=True, file=io.StringIO(), color_system="truecolor")
    console.print(Text.from_ansi(screen))
    return console.export_svg(title="zsh", theme=TerminalTheme(_COLOURS[0], _COLOURS[7], _COLOURS))


async def app_picture() -> str:
    app = LearnApp(tab="learnings")
    async with app.run_test(size=(COLUMNS, APP_ROWS)) as pilot:
        while not app.syncer.has_synced:
            await pilot.pause(0.1)
        await pilot.pause(5)
        return app.export_screenshot()


def stacked(*pictures: str) -> bytes:
    parts, width, top = [], 0.0, 0.0
    for svg in pictures:
        width, height = map(float, re.findall(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)[0])
        parts.append(svg.replace("<svg ", f'<svg y="{top}" width="{width}" height="{height}" ', 1))
        top += height + 12
    size = f'width="{width:.0f}" height="{top - 12:.0f}"'
    whole = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(parts)}</svg>'
    whole = re.sub("Fira Code|arial", "DejaVu Sans Mono", whole)
    return bytes(resvg_py.svg_to_bytes(svg_string=whole))


if __name__ == "__main__":
    target = Path(
        sys.argv[1] if sys.argv[1:] else Path(__file__).parents[1] / "docs/screenshot.png"
    ).resolve()
    with sample_home():
        target.write_bytes(stacked(shell_picture(), asyncio.run(app_picture())))
